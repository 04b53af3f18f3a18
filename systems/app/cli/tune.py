"""`touchline tune`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError, suggest
from touchline.systems.app.cli.options import spare_stored_work
from touchline.systems.app.cli.output import progress_bar, say


def tune(
    body: Annotated[str, typer.Argument(metavar="BODY", help="`hopper` or `jointed`.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="F.toml", help="The gains.")],
    rounds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Rounds of search, each of three generations.")
    ] = 50,
    spread: Annotated[
        float,
        typer.Option(
            min=0.001, max=0.5, metavar="S", help="The first step, as a share of each gain's range."
        ),
    ] = 0.05,
    seed: Annotated[
        int, typer.Option(min=0, metavar="N", help="For the courses and the guesses.")
    ] = 0,
    near: Annotated[
        float | None,
        typer.Option(min=-1.5, max=4, metavar="V", help="Tune only near this speed, in m/s."),
    ] = None,
) -> None:
    """Search for better gains for a simulated body."""
    from touchline.engine.dynamics import gains, tuning
    from touchline.engine.dynamics.kinds import RANGES
    from touchline.engine.formats.files import replacing
    from touchline.engine.games import load_app
    from touchline.systems.bipeds.rig_cache import rig_cache

    spare_stored_work(output, ".toml")
    if body not in RANGES:
        raise InputError(f"{body}: there is no such simulated body; {suggest(body, RANGES)}")
    if not spread > 0:
        raise InputError(f"--spread {spread}: give a share such as 0.05")
    if near is not None and math.isnan(near):
        raise InputError(f"--near {near}: give a speed from -1.5 to 4")
    library = load_app().library
    found = tuning.search(
        body, gains.shipped(body), lambda: rig_cache(library).reference(library), seed, spread, near
    )
    costs = []
    with progress_bar() as report:
        report("Tuning", 0.0)
        for done, (schedule, cost) in zip(range(1, rounds + 1), found, strict=False):
            costs.append(cost)
            with replacing(output) as temporary:  # each round, so that stopping loses nothing
                text = gains.as_content(body, schedule, "Written by `touchline tune`.")
                temporary.write_text(text, "utf-8")
            report("Tuning", done / rounds)
    say(f"Wrote {output}. A course cost {costs[0]:.1f} in the first round, {cost:.1f} in the last")

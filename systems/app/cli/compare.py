"""`touchline compare`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.support.garbage import seldom_collecting
from touchline.engine.support.wording import command_line
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import progress_bar, say, warn


def compare(
    logs: options.LogPaths,
    brains: Annotated[Path, typer.Option(metavar="DIR", help="The clones: each DIR/ROLE.brain.")],
    output: options.Report,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare with this player alone.")
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=10, max=10_000, metavar="N", help="How many the clones play.")
    ] = 200,
    seed: options.Seed = 0,
    game: options.Game = None,
) -> None:
    """Report how alike people and their clones play.

    It also writes drills for what the logs lack.
    """
    from touchline.engine.formats.drills import DRILLS_SUFFIX, write_drills
    from touchline.engine.report import comparison, layout, page

    options.spare_stored_work(output, ".html")
    layout.check_output(output)
    drills = output.with_suffix(DRILLS_SUFFIX)
    gc.freeze()  # or the rows of each round would set off a walk through every module
    with seldom_collecting(), progress_bar() as report:
        compared = comparison.compare(
            options.app_with(game),
            logs,
            brains,
            player=player,
            rounds=rounds,
            seed=seed or 0,
            progress=report,
            warn=warn,
        )
        report("Drawing", 0.95)
        scene = str(game.resolve()) if game else compared.scene.name
        command = command_line("touchline", "play", scene, "--drills", str(drills.resolve()))
        text = page.render(compared, command)
    layout.write_page(output, text)
    say(page.summary(compared))
    say(f"Report: {output}")
    if compared.situations:
        write_drills(drills, compared.scene.name, [each.drill for each in compared.situations])
        say(f"Drills: {command}")

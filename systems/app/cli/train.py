"""`touchline train`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, warn


def train(
    logs: options.LogPaths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Gets a ROLE.brain for each role.")
    ],
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="`network` (the default), `layered`, `paper` (as published) or `knn`.",
        ),
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Learn from this player alone.")
    ] = None,
    from_brains: Annotated[
        bool, typer.Option("--from-brains", help="Also learn from what brains played.")
    ] = False,
    base: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Add the logs' corrections to what each DIR/ROLE.brain knows."
        ),
    ] = None,
    game: options.Game = None,
) -> None:
    """Learn a brain for each role from control logs."""
    from touchline.engine.formats.brain_file import brains_in
    from touchline.engine.runs import training

    with progress_bar() as report:
        trained = training.train(
            options.app_with(game),
            logs,
            method=method,
            player=player,
            from_brains=from_brains,
            base=brains_in(base) if base else None,
            progress=report,
            warn=warn,
        )
    advice = " ".join(trained.advice.values())
    if not trained.brains:
        raise InputError(f"{', '.join(map(str, logs))}: no brain could be learned. {advice}")
    if advice:
        warn(advice)
    rows = []
    for role, path in trained.save(output).items():
        manifest = trained.brains[role].manifest
        accuracy = manifest.scores.get("accuracy")
        held_out = "too few games" if accuracy is None else f"{accuracy:.0%}"
        decisions = int(manifest.scores["decisions"])
        rows.append(
            (role, ", ".join(manifest.teachers), len(manifest.logs), decisions, held_out, path)
        )
    print_table(("role", "learned from", "games", "decisions", "held-out accuracy", "file"), rows)

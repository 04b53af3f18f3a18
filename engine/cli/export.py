"""`touchline export`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.cli import options
from touchline.engine.cli.output import progress_bar, warn
from touchline.engine.wording import counted


def export(
    logs: options.LogPaths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="F.csv", help="The table.")],
    transforms: Annotated[
        bool, typer.Option("--transforms", help="Each frame's positions, rotations and scales.")
    ] = False,
) -> None:
    """Write the tracks in control logs as a table."""
    from touchline.engine.formats.log_reader import read_logs
    from touchline.engine.formats.tracks import write_tracks
    from touchline.engine.formats.transforms import write_transforms

    options.spare_stored_work(output)
    with progress_bar() as report:
        games = (write_transforms if transforms else write_tracks)(
            output, read_logs(logs, warn, lambda share: report("Exporting", share))
        )
    print(f"Wrote the tracks of {counted(games, 'game')} to {output}")

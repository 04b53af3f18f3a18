"""`touchline export`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.engine.support.wording import counted
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import progress_bar, warn


def export(
    logs: options.LogPaths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="F.csv", help="The table.")],
    transforms: Annotated[
        bool, typer.Option("--transforms", help="Each frame's positions, rotations and scales.")
    ] = False,
    play_table: Annotated[
        bool, typer.Option("--play-table", help="What each player saw and did, for `clone learn`.")
    ] = False,
) -> None:
    """Write control logs as a table of tracks, or as a play table."""
    from touchline.engine.formats.log_reader import read_logs
    from touchline.engine.formats.tracks import write_tracks
    from touchline.engine.formats.transforms import write_transforms

    options.spare_stored_work(output)
    if transforms and play_table:
        raise InputError("--transforms and --play-table are different tables; give one of them")
    if play_table:
        _export_play(logs, output)
        return
    with progress_bar() as report:
        games = (write_transforms if transforms else write_tracks)(
            output, read_logs(logs, warn, lambda share: report("Exporting", share))
        )
    print(f"Wrote the tracks of {counted(games, 'game')} to {output}")


def _export_play(logs: list[Path], output: Path) -> None:
    from touchline.engine.formats.log_reader import read_logs
    from touchline.engine.learning.exporting import write_play_table
    from touchline.engine.runs.playback import recorded_scene

    app = options.app_with(None)
    with progress_bar() as report:
        found = read_logs(logs, warn, lambda share: report("Exporting", share))
        games, actions = write_play_table(output, found, lambda log: recorded_scene(app, log), warn)
    print(f"Wrote {counted(games, 'game')} to {output}; its actions are {','.join(actions)}")

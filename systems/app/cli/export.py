"""`touchline export`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.engine.support.wording import counted
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import progress_bar, say, warn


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
    from touchline.engine.formats.log_copies import read_rounds
    from touchline.engine.formats.log_reader import read_logs
    from touchline.engine.formats.tracks import write_tracks, write_transforms
    from touchline.engine.learning.exporting import write_play_table
    from touchline.engine.runs.playback import recorded_scene

    options.spare_stored_work(output)
    if transforms and play_table:
        raise InputError("--transforms and --play-table are different tables; give one of them")
    with progress_bar() as report:
        found = (read_rounds if play_table else read_logs)(logs, warn, partial(report, "Exporting"))
        if play_table:
            scene_of = partial(recorded_scene, options.app_with(None))
            games, actions = write_play_table(output, found, scene_of, warn)
            done = f"{counted(games, 'game')} to {output}; its actions are {','.join(actions)}"
        else:
            games = (write_transforms if transforms else write_tracks)(output, found)
            done = f"the tracks of {counted(games, 'game')} to {output}"
    say(f"Wrote {done}")

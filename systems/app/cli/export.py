"""`touchline export`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.engine.support.wording import counted
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import print_table, progress_bar, say, warn


def export(
    logs: options.LogPaths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="F.csv", help="The table, or Minari's folder.")
    ],
    transforms: Annotated[
        bool, typer.Option("--transforms", help="Each frame's positions, rotations and scales.")
    ] = False,
    play_table: Annotated[
        bool, typer.Option("--play-table", help="What each player saw and did, for `clone learn`.")
    ] = False,
    minari: Annotated[
        bool,
        typer.Option("--minari", help="Observations, actions and rewards, as Minari datasets."),
    ] = False,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --minari: this player alone.")
    ] = None,
    game: options.Game = None,
) -> None:
    """Write control logs as a table of tracks, a play table or Minari datasets."""
    from touchline.engine.formats.log_copies import read_rounds
    from touchline.engine.formats.log_reader import read_logs
    from touchline.engine.formats.tracks import write_tracks, write_transforms
    from touchline.engine.learning.exporting import write_play_table
    from touchline.engine.runs.playback import recorded_scene

    options.spare_stored_work(output)
    if transforms + play_table + minari > 1:
        raise InputError("--transforms, --play-table and --minari differ; give one of them")
    if minari:
        _export_datasets(logs, output, player, game)
        return
    if player is not None:
        raise InputError(f"--player {player}: tables hold everyone; leave it out, or add --minari")
    with progress_bar() as report:
        found = (read_rounds if play_table else read_logs)(logs, warn, partial(report, "Exporting"))
        if play_table:
            scene_of = partial(recorded_scene, options.app_with(game))
            games, actions = write_play_table(output, found, scene_of, warn)
            done = f"{counted(games, 'game')} to {output}; its actions are {','.join(actions)}"
        else:
            games = (write_transforms if transforms else write_tracks)(output, found)
            done = f"the tracks of {counted(games, 'game')} to {output}"
    say(f"Wrote {done}")


def _export_datasets(logs: list[Path], folder: Path, player: str | None, game: Path | None) -> None:
    from touchline.engine.formats.log_copies import read_rounds
    from touchline.engine.minari_export import write_minari

    with progress_bar() as report:
        found = read_rounds(logs, warn, partial(report, "Exporting"))
        written = write_minari(options.app_with(game), folder, found, warn, player, game)
    rows = [(it.name, ", ".join(it.players), it.episodes, it.steps) for it in written]
    print_table(("dataset", "played by", "episodes", "steps"), rows)
    warn(f"To load them, set MINARI_DATASETS_PATH to {folder.resolve()}")

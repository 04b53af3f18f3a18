"""`touchline replay`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.engine.errors import InputError, TouchlineError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import progress_bar, say, warn
from touchline.systems.app.cli.windowed import open_game_window

if TYPE_CHECKING:
    from touchline.engine.formats.control_log import Log
    from touchline.engine.plugins import App
    from touchline.engine.runs.playback import Playback
    from touchline.engine.seats import Lineup


def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A control log.")],
    verify: Annotated[
        bool, typer.Option("--verify", help="Re-simulate it and compare; needs no display.")
    ] = False,
    video: options.Video = None,
    brains: Annotated[
        Path | None, typer.Option("--brains", metavar="DIR", help="The brains to ask why.")
    ] = None,
    game: options.Game = None,
) -> None:
    """Play a log back, or check that it can be reproduced."""
    from touchline.engine.formats.log_reader import read_log
    from touchline.engine.runs.playback import Playback

    app, recorded = options.app_with(game), read_log(log, edited=verify)
    for warning in recorded.warnings:
        warn(warning)
    if not recorded.rows:
        raise InputError(f"{log}: it ends before its first tick; record the round again")
    if verify:
        _verify(app, recorded)
    if video:
        _film(Playback(app, recorded), video)
    if not verify and not video:
        playback = Playback(app, recorded)
        lineup, window = _brains_behind(playback, brains), open_game_window()
        from touchline.systems.app.screens.replaying import ReplayScreen

        window.run(lambda window: ReplayScreen(window, playback, lineup))


def _verify(app: App, log: Log) -> None:
    from touchline.engine.runs.verify import environment_change, verify

    if divergence := verify(app, log):
        cause = environment_change(log.header) or (
            "The log or its game has changed since, or another kind of processor recorded it."
        )
        raise TouchlineError(
            f"{log.path}: the replay first differs at tick {divergence.tick}: "
            f"{divergence.what}. {cause}"
        )
    if log.damage:
        raise log.damage
    say(f"{log.path}: all {len(log.rows)} ticks are reproduced exactly")


def _film(playback: Playback, path: Path) -> None:
    from touchline.systems.app.devices.display import open_hidden_window
    from touchline.systems.app.render.video import frame_rate

    frame_rate(path)
    with open_hidden_window(), progress_bar() as report:
        from touchline.systems.app.screens.filming import film_log

        film_log(playback, path, report)
    say(f"Wrote {path}")


def _brains_behind(playback: Playback, brains: Path | None) -> Lineup:
    from touchline.engine.runs.run import RunOptions
    from touchline.engine.seats import make_lineup
    from touchline.systems.app.session.seat_choices import SeatChoices

    app, scene = playback.match.app, playback.match.scene
    if brains is not None:
        return make_lineup(app, scene, brains=brains)
    with suppress(InputError):  # then there is no brain to ask, as the overlay will say
        if scene.name in app.library.names("scene"):  # or the log's word would be taken as a path
            run = RunOptions(scene.name).prepare(app)
            return SeatChoices(run, run.lineup()).behind(playback.log)
    return {}

"""Pictures and films of matches and logs, drawn with no window on show."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PIL import Image

from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import TICK, TICK_RATE, to_ticks
from touchline.systems.app.devices.display import SIZE
from touchline.systems.app.render import video
from touchline.systems.app.render.canvas import Canvas
from touchline.systems.app.render.gpu import capture
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.render.renderer import Renderer
from touchline.systems.app.screens.hud import draw_playback
from touchline.systems.app.screens.match_view import MatchView

Report = Callable[[str, float], None]

_ENDLESS_FILM = 10.0  # s of a scene that has no time limit


def photograph(canvas: Canvas, match_view: MatchView, path: Path, at: float) -> None:
    rounds, picture = match_view.rounds, match_view.picture
    for remaining in range(to_ticks(at), 0, -1):
        rounds.tick()
        if remaining < 2 * TICK_RATE:  # the camera's last moves, so that it stands as it would live
            picture.sketch(rounds.match, 1.0)
            picture.follow(SIZE, TICK)
    video.write_picture(path, _shoot(canvas, partial(match_view.draw, TICK)))
    rounds.close()


def film_match(
    canvas: Canvas, match_view: MatchView, path: Path, seconds: float | None, report: Report
) -> None:
    """For `seconds`, or else one round with its aftermath."""
    rounds, limit = match_view.rounds, match_view.rounds.run.scene.time_limit
    stride = TICK_RATE // video.frame_rate(path)
    aftermath = to_ticks(rounds.run.scene.aftermath)
    ticks = to_ticks(seconds or limit or _ENDLESS_FILM) + (0 if seconds else aftermath)

    def frames() -> Iterator[Image.Image]:
        for tick in range(0, max(1, ticks), stride):
            report("Filming", tick / max(1, ticks))
            yield _shoot(canvas, partial(match_view.draw, stride * TICK))
            if seconds is None and rounds.since_outcome + stride > aftermath:
                return
            for _ in range(stride):
                rounds.tick()

    video.write_video(path, frames())
    rounds.close()


def film_log(playback: Playback, path: Path, report: Report) -> None:
    canvas, picture = Canvas(), Picture(Renderer(), playback.match)
    stride = TICK_RATE // video.frame_rate(path)
    ticks = len(playback.log.rows) + TICK_RATE  # the last second holds on the outcome
    draw = partial(draw_playback, canvas, picture, playback, 1.0, stride * TICK)

    def frames() -> Iterator[Image.Image]:
        for tick in range(0, ticks, stride):
            report("Filming", tick / ticks)
            playback.run_to(tick)
            yield _shoot(canvas, draw)

    video.write_video(path, frames())


def _shoot(canvas: Canvas, draw: Callable[[], None]) -> Image.Image:
    def frame() -> None:
        canvas.begin(SIZE)
        draw()
        canvas.flush()

    return capture(SIZE, frame)

"""A highlight seen again: from closer, and slowed at the end."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from touchline.engine.plugins import App
from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import to_ticks
from touchline.systems.app.pacer import Pacer
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, INK, NIGHT
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.session.highlights import HighlightClip
from touchline.systems.input.controls import Controls

_SLOWED, _SLOW_SPEED = to_ticks(0.9), 0.5  # the last ticks, and their speed
_TURN = 0.3  # rad by which the camera stands to one side
_LOWER = 0.72  # a share of the scene's own tilt
_LOWEST, _STEEP = 0.3, 0.8  # rad of tilt
_ROOM = 2.4  # m that are kept in view above and beside each subject
_IGNORED_FOR = 0.3  # s in which a button that was still being played does not skip
_BAR = 64  # units high, at the top and the bottom
_BUTTONS = ("a", "b", "x", "y", "start", "back")


def caption(clip: HighlightClip) -> str:
    seats = clip.log.seats.get(clip.scorer)
    by = "" if not seats else "the computer" if seats[-1].source == "scripted" else seats[-1].name
    by = by and f" by {by}"
    return clip.name.capitalize() + by + f", from {clip.distance:.0f} m" * (clip.distance >= 2)


class HighlightView:
    """Shows one clip after another in the same picture, so that the scenery is baked once."""

    playback: Playback
    clip: HighlightClip

    def __init__(self, window: GameWindow, app: App) -> None:
        self._window, self._app = window, app
        self._picture: Picture | None = None
        self._pacer = Pacer()

    @property
    def ticks_left(self) -> int:
        return len(self.clip.log.rows) - 1 - self.playback.tick

    def open(self, clip: HighlightClip, *, upright: bool = False) -> None:
        """In an `upright` picture a low camera would show mostly what is behind the play."""
        self.clip, self.playback = clip, Playback(self._app, clip.log)
        view = self.playback.match.scene.view
        self._picture = self._picture or Picture(self._window.renderer, self.playback.match)
        tilt = max(view.tilt, _STEEP) if upright else max(view.tilt * _LOWER, _LOWEST)
        view = replace(view, yaw=view.yaw + _TURN, tilt=tilt)
        self._picture.camera = Camera(view)
        self.restart()

    def restart(self) -> None:
        assert self._picture is not None
        self.playback.run_to(self.clip.start)
        self._picture.camera.cut()

    def advance(self, seconds: float) -> None:
        speed = _SLOW_SPEED if self.ticks_left < _SLOWED else 1.0
        self.playback.run_to(self.playback.tick + self._pacer.due(seconds, speed))

    def draw(self, seconds: float, inset: float = 0.0) -> None:
        """`inset` is the share of the window's width, on the left, that is hidden."""
        picture, canvas, clip = self._picture, self._window.canvas, self.clip
        assert picture is not None
        match = self.playback.match
        sketch = picture.sketch(match, self._pacer.blend if self.ticks_left else 1.0)
        hud.ring_people(sketch, picture, match, clip.log.seats)
        places = clip.framed(picture.places) or [*picture.places.values()] or [(0.0, 0.0, 0.0)]
        if end := clip.log.rows[-1].state.get(clip.thing):
            places.append(end[:3])
        around = [(-_ROOM, 0, 0), (_ROOM, 0, 0), (0, -_ROOM, 0), (0, _ROOM, 0), (0, 0, _ROOM)]
        picture.camera.size, picture.camera.inset = canvas.pixels, inset
        picture.camera.follow(
            [(x + a, y + b, c) for x, y, _ in places for a, b, c in around], seconds
        )
        picture.draw(sketch)
        # From so low, another's tag or bar would sit on the scorer.
        named = {n: seats for n, seats in clip.log.seats.items() if clip.scorer in (n, "")}
        row, others = self.playback.row, clip.log.seats.keys() - named.keys()
        row = structs.replace(row, bars={n: bar for n, bar in row.bars.items() if n not in others})
        hud.draw_players(canvas, picture, match, named, {}, row, listed=False)

    def close(self) -> None:
        self.playback.close()


class HighlightScreen(Screen):
    """Calls `then` once it has closed, at its end or at anyone's button."""

    title = "Highlight"
    sets_up_pads = False

    def __init__(
        self, window: GameWindow, view: HighlightView, clip: HighlightClip, then: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._view, self._then = view, then
        view.open(clip)

    def update(self, seconds: float) -> None:
        self._view.advance(seconds)
        if not self._view.ticks_left:
            self.on_back()

    def draw(self, seconds: float) -> None:
        canvas, bottom = self.canvas, self.canvas.height - _BAR / 2
        self._view.draw(seconds)
        for top in (0, canvas.height - _BAR):
            canvas.panel(Box(0, top, canvas.width, _BAR + 1), NIGHT, 1, 0)
        canvas.text("REPLAY", 32, _BAR / 2, 32, ACCENT, weight="BlackIt")
        canvas.text(caption(self._view.clip), 32, bottom, 28, INK, room=canvas.width - 300)
        widgets.hints(canvas, [("{a} / {key_a}", "Skip")], canvas.width - 120, bottom, "centre")
        canvas.hotspot(Box(0, 0, canvas.width, canvas.height), self.on_back)

    def on_press(self, controls: Controls, button: str) -> None:
        if button in _BUTTONS and self.age > _IGNORED_FOR:
            self.on_back()

    def on_back(self) -> None:
        self.window.pop()
        self._then()

    def close(self) -> None:
        self._view.close()

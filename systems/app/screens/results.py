"""The end of a contest: the winner, the table, the best highlight, and what to play next."""

from collections.abc import Mapping, Sequence

from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, PANEL
from touchline.systems.app.screens import highlight, hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.highlight import HighlightView
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.widgets import Item, Menu
from touchline.systems.app.session.contest import Competitor, Contest
from touchline.systems.app.session.highlights import HighlightClip
from touchline.systems.input.controls import Controls

_IGNORED_FOR = 1.0  # s in which a button that was meant for the last round does not choose
_PANEL, _MARGIN = 648, 36
_COLUMN = 74
_MOST_ROLES = 3  # that have a column of their own
_REST = 1.2  # s on the highlight's last picture, before it starts again


class ResultsScreen(SessionScreen):
    """The last of its items is the way out."""

    title = "Full time"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        contest: Contest,
        names: Mapping[Competitor, str],
        items: Sequence[Item],
        pitch: MatchView,
    ) -> None:
        super().__init__(window, session)
        self.menu = Menu(items, window.sounds.play)
        self._contest, self._names, self._pitch = contest, names, pitch
        self._best: HighlightView | None = None
        self._rested = 0.0  # s

    def replay(self, view: HighlightView, clip: HighlightClip) -> None:
        """Over and over, in place of the pitch."""
        self._best = view
        view.open(clip, upright=True)

    def update(self, seconds: float) -> None:
        self.session.trainer.poll()
        if self._best:
            self._best.advance(seconds)
            self._rested = 0.0 if self._best.ticks_left else self._rested + seconds
            if self._rested > _REST:
                self._best.restart()

    def draw(self, seconds: float) -> None:
        canvas, room = self.canvas, _PANEL - 2 * _MARGIN
        with self.window.renderer.sparing(round(_PANEL * canvas.scale)):
            self._draw_behind(seconds, _PANEL / canvas.width)
        canvas.panel(Box(0, 0, _PANEL, canvas.height), NIGHT, 1, 0)
        winner = self._contest.table[0]
        late = self._contest.standings.went_to_sudden_death
        heading = "FULL TIME, AFTER SUDDEN DEATH" if late else "FULL TIME"
        canvas.text(heading, _MARGIN, 42, 19, ALERT if late else MUTED, weight="Bold")
        verdict = f"{self._names[winner]} {'win' if len(winner.people) > 1 else 'wins'}"
        canvas.text(verdict, _MARGIN - 2, 90, 60, ACCENT, weight="BlackIt", room=room)
        top = self._draw_table(156) + 22
        row = min(widgets.ROW, (canvas.height - top - 112) / len(self.menu.items))
        self.menu.draw(canvas, _MARGIN, top, room, row)
        keys = [("↑ ↓", "Move"), ("{a} / {enter}", "Choose")]
        widgets.hints(canvas, keys, _MARGIN, canvas.height - 32)
        hud.draw_learning(canvas, self.session.trainer, top=16)

    def on_press(self, controls: Controls, button: str) -> None:
        if self.age > _IGNORED_FOR or button in ("up", "down"):
            super().on_press(controls, button)

    def on_button(self, controls: Controls, button: str) -> None:
        self.menu.on_press("a" if button == "start" else button)

    def on_back(self) -> None:
        self.menu.selected = len(self.menu.items) - 1

    def close(self) -> None:
        self._pitch.picture.camera.inset = 0.0
        if self._best:
            self._best.close()

    def _draw_behind(self, seconds: float, inset: float) -> None:
        canvas = self.canvas
        if self._best is None:
            self._pitch.picture.camera.inset = inset
            self._pitch.draw_pitch(seconds)
            return
        self._best.draw(seconds, inset)
        box = Box(_PANEL, canvas.height - 88, canvas.width - _PANEL, 89)
        canvas.panel(box, PANEL, 0.94, 0)
        x, clip = box.x + 28, self._best.clip
        canvas.text(f"BEST {clip.name.upper()}", x, box.y + 26, 20, ACCENT, weight="BlackIt")
        canvas.text(highlight.caption(clip), x, box.y + 58, 26, room=box.width - 56)

    def _draw_table(self, top: float) -> float:
        """Returns the height below it."""
        canvas, contest, standings = self.canvas, self._contest, self._contest.standings
        keys = contest.keys if len(contest.keys) <= _MOST_ROLES else contest.keys[:1]
        heads = [*map(hud.spoken, keys), "Points", "Matches"]
        columns = [_PANEL - _MARGIN - _COLUMN * (len(heads) - n - 0.4) for n in range(len(heads))]
        for head, x in zip(heads, columns, strict=True):
            canvas.text(head, x, top, 16, MUTED, align="centre", room=_COLUMN - 6)
        pitch = min(50.0, 190 / len(contest.competitors))
        for row, competitor in enumerate(contest.table):
            box = Box(_MARGIN, top + 16 + pitch * row, _PANEL - 2 * _MARGIN, pitch - 5)
            y, points = box.y + box.height / 2, standings.points[competitor]
            canvas.panel(box, PANEL)
            if row == 0:
                canvas.panel(box, ACCENT, 1, outline=2)
            place = 1 + sum(each > points for each in standings.points.values())
            canvas.centred(str(place), box.x + 20, y, 19, MUTED)
            room = columns[0] - _COLUMN / 2 - box.x - 42
            name = widgets.fitted(canvas, self._names[competitor], 15, room)
            canvas.text(name, box.x + 40, y, 23, weight="Bold", room=room)
            for key, x in zip(keys, columns, strict=False):
                won = standings.won[competitor, key]
                canvas.centred(f"{sum(won)} of {len(won)}", x, y, 17, MUTED)
            canvas.centred(str(points), columns[-2], y, 28, INK if row else ACCENT, "Bold")
            canvas.centred(str(competitor.wins), columns[-1], y, 19)
        return top + 16 + pitch * len(contest.competitors)

"""The wait while clones are learned from the recorded rounds."""

from collections.abc import Callable, Mapping, Sequence

from touchline.engine.errors import TouchlineError
from touchline.engine.players.clones import EVERYONE
from touchline.engine.seats import role_of
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.input.controls import Controls

_FRAME_GAP = 0.15  # s; without a graphics card, drawing at full rate takes the learner's cores


class LearningScreen(SessionScreen):
    """Brings the clones of `owners` up to date, and gives way to the screen that `then` makes.

    If that makes none, it has closed this one itself.
    """

    title = "Learning"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        owners: Sequence[str],
        then: Callable[[], Screen | None],
        drills_for: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(window, session)
        self.problem = ""
        self._owners, self._then = list(dict.fromkeys(owners)), then
        if owners:
            session.trainer.refresh(self._owners, drills_for)

    def update(self, seconds: float) -> None:
        trainer = self.session.trainer
        trainer.poll(_FRAME_GAP)
        if self.problem or (self._owners and trainer.busy):
            return
        try:
            if screen := self._then():
                self.window.replace(screen)
        except TouchlineError as error:
            self.title, self.problem = "No clones yet", trainer.error or str(error)

    def draw(self, seconds: float) -> None:
        canvas, middle, trainer = self.canvas, self.canvas.width / 2, self.session.trainer
        if self.problem:
            self.draw_heading(0.0, 0.78, "No clones yet", 220)
            canvas.paragraph(self.problem, Box(middle - 400, 280, 800, 190), 22, align="centre")
        else:
            self.draw_heading(0.0, 0.78, "Learning from the recorded rounds", 270)
            canvas.panel(Box(middle - 260, 340, 520, 18), PANEL, 1, 9)
            canvas.panel(Box(middle - 260, 340, 18 + 502 * trainer.share, 18), ACCENT, 1, 9)
            canvas.centred(f"{trainer.doing}…", middle, 388, 20, MUTED)
        label = "Back" if self.problem else "Cancel ({b} / Esc)"
        box = Box(middle - 110, 480, 220, 46)
        widgets.button(canvas, box, label, self.on_back, primary=bool(self.problem))

    def on_button(self, controls: Controls, button: str) -> None:
        if self.problem and button == "a":
            self.on_back()


def watch_clones(window: GameWindow, session: PlaySession) -> Screen:
    """Each seat gets the clone of whoever played it last; if nobody has, of what did."""
    owners = session.last_players()
    if not owners and any(not each.dropped for each in session.rounds()):
        owners = dict.fromkeys(session.run.scene.roles, EVERYONE)

    def watch() -> Screen:
        # That module imports this one.
        from touchline.systems.app.screens.watching import WatchScreen

        found = {key: session.seat_choices.clone(owner, key) for key, owner in owners.items()}
        advice = " ".join(
            session.trainer.advice.get(owners[key], {}).get(role_of(session.run.scene, key), "")
            for key, seats in found.items()
            if not seats
        )
        if not any(found.values()):
            raise TouchlineError(advice or "Nothing is recorded yet. Play some rounds first.")
        lineup = session.lineup | {key: seats for key, seats in found.items() if seats}
        screen = WatchScreen(window, session, lineup)
        screen.tell(advice)
        return screen

    return LearningScreen(window, session, list(owners.values()), watch)

"""The wait while clones are learned from the recorded rounds."""

from collections.abc import Callable, Mapping, Sequence

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.players.clones import EVERYONE
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.input.controls import Controls

NOTHING_RECORDED = "Nothing is recorded yet. Play some rounds first."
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
            self.draw_heading(0.0, "No clones yet", 220)
            canvas.paragraph(self.problem, Box(middle - 400, 280, 800, 190), 22, align="centre")
        else:
            self.draw_heading(0.0, "Learning from the recorded rounds", 270)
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
    """People's clones take their places, against the opponents that they learned with.

    If no person has played, each role gets the clone of whatever did.
    """
    scene, choices = session.run.scene, session.seat_choices
    played = session.history.lineups()
    roles = {each.name: each.role for each in scene.blueprints if each.role}
    pupils = [  # of each line-up: an owner and a role
        [(seat.name, roles[a]) for a, seat in each.items() if seat.source in PEOPLE and a in roles]
        for each in played
    ]
    if not played and any(not each.dropped for each in session.rounds()):
        pupils = [[(EVERYONE, role) for role in scene.roles]]

    def advice_on(wanted: Sequence[tuple[str, str]]) -> str:
        lacking = (each for each in wanted if not choices.clone(*each))
        return " ".join(session.trainer.advice.get(o, {}).get(role, "") for o, role in lacking)

    def watch() -> Screen:
        # That module imports this one.
        from touchline.systems.app.screens.watching import WatchScreen

        ready = [n for n, wanted in enumerate(pupils) if any(choices.clone(*p) for p in wanted)]
        if not ready:
            advice = advice_on(pupils[0]).strip() if pupils else ""
            raise TouchlineError(advice or NOTHING_RECORDED)
        if played:
            lineups = [choices.as_played(played[number]) for number in ready]
        else:
            everyone = {key: choices.clone(EVERYONE, key) for key in session.lineup}
            lineups = [{**session.lineup, **{r: seats for r, seats in everyone.items() if seats}}]
        screen = WatchScreen(window, session, lineups[0], lineups)
        others = "To see them in their other roles, pause and choose Swap roles."
        screen.tell(advice_on(pupils[ready[0]]).strip() or others * (len(lineups) > 1))
        return screen

    return LearningScreen(window, session, [owner for each in pupils for owner, _ in each], watch)

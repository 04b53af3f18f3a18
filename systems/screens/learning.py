"""The wait while clones are learned from the recorded rounds."""

from collections.abc import Callable, Mapping, Sequence

from touchline.engine.errors import TouchlineError
from touchline.engine.teaching.clones import EVERYONE
from touchline.systems.devices.controls import Controls
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import ACCENT, MUTED, PANEL
from touchline.systems.screens import widgets
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting

_FRAME_GAP = 0.15  # s; without a graphics card, drawing at full rate takes the learner's cores


class LearningScreen(Screen):
    """Brings the clones of `owners` up to date, and gives way to the screen that `then` makes.

    If that makes none, it has closed this one itself.
    """

    title = "Learning"

    def __init__(
        self,
        shell: Shell,
        sitting: Sitting,
        owners: Sequence[str],
        then: Callable[[], Screen | None],
        drills_for: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(shell)
        self.sitting = sitting
        self.problem = ""
        self._owners, self._then = list(dict.fromkeys(owners)), then
        if owners:
            sitting.workshop.refresh(self._owners, drills_for)

    def update(self, seconds: float) -> None:
        workshop = self.sitting.workshop
        workshop.poll(_FRAME_GAP)
        if self.problem or (self._owners and workshop.busy):
            return
        try:
            if screen := self._then():
                self.shell.replace(screen)
        except TouchlineError as error:
            self.title, self.problem = "No clones yet", workshop.error or str(error)

    def draw(self, seconds: float) -> None:
        canvas, middle, workshop = self.canvas, self.canvas.width / 2, self.sitting.workshop
        self.sitting.draw_backdrop(0.0)
        widgets.dim(canvas, 0.78)
        if self.problem:
            widgets.heading(canvas, "No clones yet", 220)
            canvas.paragraph(self.problem, Box(middle - 400, 280, 800, 190), 22, align="centre")
        else:
            widgets.heading(canvas, "Learning from the recorded rounds", 270)
            canvas.panel(Box(middle - 260, 340, 520, 18), PANEL, 1, 9)
            canvas.panel(Box(middle - 260, 340, 18 + 502 * workshop.share, 18), ACCENT, 1, 9)
            canvas.text(f"{workshop.doing}…", middle, 388, 20, MUTED, align="centre")
        label = "Back" if self.problem else "Cancel (B / Esc)"
        widgets.button(
            canvas, Box(middle - 110, 480, 220, 46), label, self.on_back, primary=bool(self.problem)
        )

    def on_press(self, controls: Controls, button: str) -> None:
        if widgets.is_back(controls, button) or (self.problem and button == "a"):
            self.on_back()


def watch_clones(shell: Shell, sitting: Sitting) -> Screen:
    """Each seat gets the clone of whoever played it last; if nobody has, of what did."""
    owners = sitting.last_players()
    if not owners and any(not each.dropped for each in sitting.rounds()):
        owners = dict.fromkeys(sitting.setup.scene.roles, EVERYONE)

    def watch() -> Screen:
        from touchline.systems.screens.watching import WatchScreen  # which opens a LearningScreen

        found = {role: sitting.casting.clone(owner, role) for role, owner in owners.items()}
        advice = " ".join(
            sitting.workshop.advice.get(owners[role], {}).get(role, "")
            for role, seats in found.items()
            if not seats
        )
        if not any(found.values()):
            raise TouchlineError(advice or "Nothing is recorded yet. Play some rounds first.")
        lineup = sitting.machines | {role: seats for role, seats in found.items() if seats}
        return WatchScreen(shell, sitting, lineup, advice)

    return LearningScreen(shell, sitting, list(owners.values()), watch)

"""The wait while clones are learned from the recorded rounds."""

from touchline.engine.background import TrainingJob
from touchline.engine.formats.log_reader import log_files
from touchline.engine.home import brains_folder
from touchline.engine.seats import brain_seat
from touchline.systems.devices.controls import Controls
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import ACCENT, MUTED, PANEL
from touchline.systems.screens import widgets
from touchline.systems.screens.playing import MatchScreen
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting


class LearningScreen(Screen):
    """Learns from the rounds of this sitting or, before there are any, from all the stored ones."""

    title = "Learning"

    def __init__(self, shell: Shell, sitting: Sitting) -> None:
        super().__init__(shell)
        self.sitting = sitting
        self.logs = sitting.recorded or (log_files([sitting.logs]) if sitting.logs.is_dir() else [])
        self.problem = "" if self.logs else "Nothing is recorded yet. Play some rounds first."
        folder = brains_folder(sitting.setup.scene.name)
        self.job = TrainingJob(sitting.setup.recipe, self.logs, folder) if self.logs else None

    def update(self, seconds: float) -> None:
        job, setup = self.job, self.sitting.setup
        if job is None or self.problem:
            return
        job.poll()
        advice = " ".join(job.advice.values())
        if job.brains:
            clones = {
                role: [brain_seat(setup.app, setup.scene, role, path)]
                for role, path in job.brains.items()
                if role in setup.scene.roles
            }
            lineup = self.sitting.machines | clones
            self.shell.replace(MatchScreen(self.shell, self.sitting, lineup, notice=advice))
        elif job.done:
            self.title, self.problem = "No clones yet", job.error or advice

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.sitting.draw_backdrop(seconds)
        widgets.dim(canvas, 0.78)
        if self.problem or self.job is None:
            widgets.heading(canvas, "No clones yet", 220)
            canvas.paragraph(self.problem, Box(middle - 400, 280, 800, 190), 22, align="centre")
        else:
            rounds = len(self.logs)
            widgets.heading(canvas, f"Learning from {rounds} round{'s' * (rounds != 1)}", 270)
            canvas.panel(Box(middle - 260, 340, 520, 18), PANEL, 1, 9)
            canvas.panel(Box(middle - 260, 340, 18 + 502 * self.job.share, 18), ACCENT, 1, 9)
            canvas.text(f"{self.job.doing}…", middle, 388, 20, MUTED, align="centre")
        label = "Back" if self.problem else "Cancel (B / Esc)"
        widgets.button(
            canvas, Box(middle - 110, 480, 220, 46), label, self.on_back, primary=bool(self.problem)
        )

    def on_press(self, controls: Controls, button: str) -> None:
        if widgets.is_back(controls, button) or (self.problem and button == "a"):
            self.on_back()

    def close(self) -> None:
        if self.job is not None:
            self.job.close()

"""What the screens share while the game is open: the scene, the people and their rounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.formats.drills import Drill
from touchline.engine.players.archive import RecordedRound, list_rounds
from touchline.engine.players.background import BackgroundTrainer
from touchline.engine.players.home import logs_folder
from touchline.engine.runs.run import Run, fresh_seed
from touchline.systems.app.render.palette import INK
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.app.session.seat_choices import SeatChoices, first_actors
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person


class PlaySession:
    def __init__(self, window: GameWindow, run: Run, drills: Sequence[Drill] = ()) -> None:
        self.run = run
        self.drills = drills
        self.logs = run.options.logs or logs_folder(run.scene.name)
        self.people = _people_asked_for(window, run.options.seats)  # by role
        self.recorded: list[Path] = []
        self.machines = run.lineup(without=self.people)  # who plays when no person does
        self.seat_choices = SeatChoices(run, self.machines)
        self._folders = [self.logs, logs_folder(run.scene.name)]
        self.trainer = BackgroundTrainer(run.options, self._folders)
        self._series = 0
        self._backdrop = MatchView(window.renderer, window.canvas, Rounds(run, self.machines))

    def rounds(self) -> list[RecordedRound]:
        return list_rounds(self._folders, self.run.scene.name)

    def last_players(self) -> dict[str, str]:
        """By role, the person who played it last."""
        roles = {actor: role for role, actor in first_actors(self.run.scene).items()}
        return {
            roles[actor]: stored_seat.name
            for each in reversed(self.rounds())
            for actor, stored_seat in each.players.items()
            if stored_seat.source in PEOPLE and actor in roles and not each.dropped
        }

    def next_series(self) -> Run:
        """The first has the seed that was asked for. Later ones must not repeat its rounds."""
        self._series += 1
        seed = self.run.options.seed if self._series == 1 else fresh_seed()
        return replace(self.run, options=replace(self.run.options, seed=seed))

    def draw_backdrop(self, seconds: float, inset: float = 0.0) -> None:
        """The autonomous match that plays behind menus."""
        self.trainer.poll()
        self._backdrop.play_behind_a_menu(seconds, inset)

    def colour_of(self, role: str) -> str:
        actors = self._backdrop.rounds.match.world.query(Actor, Look)
        return next((look.colour for actor, look in actors if actor.role == role), INK)


def _people_asked_for(window: GameWindow, seats: Mapping[str, str]) -> dict[str, Person]:
    """Devices go to seats in order. A seat for which there is none yet waits for one."""
    free: dict[str, list[Controls]] = {
        "keyboard": list(window.keyboard.seats),
        "pad": list(window.pads.connected),
    }
    people: dict[str, Person] = {}
    for role, who in seats.items():
        if who in PEOPLE:
            controls = free[who].pop(0) if free[who] else Controls(who, "No pad", connected=False)
            people[role] = Person(f"Player {len(people) + 1}", controls)
    return people

"""What the screens share while the game is open: the scene, the people and their rounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.formats.drills import Drill
from touchline.engine.home import logs_folder
from touchline.engine.setup import Setup, fresh_seed
from touchline.engine.teaching.archive import Round, list_rounds
from touchline.engine.teaching.background import Workshop
from touchline.systems.casting import Casting, first_actors
from touchline.systems.devices.controls import Controls
from touchline.systems.devices.latching import Person
from touchline.systems.render.palette import INK
from touchline.systems.rounds import Rounds
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.shell import Shell


class Sitting:
    def __init__(self, shell: Shell, setup: Setup, drills: Sequence[Drill] = ()) -> None:
        self.setup = setup
        self.drills = drills
        self.logs = setup.recipe.logs or logs_folder(setup.scene.name)
        self.people = _people_asked_for(shell, setup.recipe.seats)  # by role
        self.recorded: list[Path] = []
        self.machines = setup.lineup(without=self.people)  # who plays when no person does
        self.casting = Casting(setup, self.machines)
        self._folders = [self.logs, logs_folder(setup.scene.name)]
        self.workshop = Workshop(setup.recipe, self._folders)
        self._series = 0
        self._backdrop = Broadcast(shell.renderer, shell.canvas, Rounds(setup, self.machines))

    def rounds(self) -> list[Round]:
        return list_rounds(self._folders, self.setup.scene.name)

    def last_players(self) -> dict[str, str]:
        """By role, the person who played it last."""
        roles = {actor: role for role, actor in first_actors(self.setup.scene).items()}
        return {
            roles[actor]: sitter.name
            for each in reversed(self.rounds())
            for actor, sitter in each.players.items()
            if sitter.source in PEOPLE and actor in roles and not each.dropped
        }

    def next_series(self) -> Setup:
        """The first has the seed that was asked for. Later ones must not repeat its rounds."""
        self._series += 1
        seed = self.setup.recipe.seed if self._series == 1 else fresh_seed()
        return replace(self.setup, recipe=replace(self.setup.recipe, seed=seed))

    def draw_backdrop(self, seconds: float, inset: float = 0.0) -> None:
        """The autonomous match that plays behind menus."""
        self.workshop.poll()
        self._backdrop.play_behind_a_menu(seconds, inset)

    def colour_of(self, role: str) -> str:
        actors = self._backdrop.rounds.match.world.query(Actor, Look)
        return next((look.colour for actor, look in actors if actor.role == role), INK)


def _people_asked_for(shell: Shell, seats: Mapping[str, str]) -> dict[str, Person]:
    """Devices go to seats in order. A seat for which there is none yet waits for one."""
    free: dict[str, list[Controls]] = {
        "keyboard": list(shell.keyboard.seats),
        "pad": list(shell.pads.connected),
    }
    people: dict[str, Person] = {}
    for role, who in seats.items():
        if who in PEOPLE:
            controls = free[who].pop(0) if free[who] else Controls(who, "No pad", connected=False)
            people[role] = Person(f"Player {len(people) + 1}", controls)
    return people

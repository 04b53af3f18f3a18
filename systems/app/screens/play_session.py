"""What the screens share while the game is open: the scene, the people and their rounds."""

from collections.abc import Sequence
from dataclasses import replace

from touchline.components.look import Look
from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.formats.drills import Drill
from touchline.engine.players.archive import RecordedRound, list_rounds
from touchline.engine.players.background import BackgroundTrainer
from touchline.engine.players.home import logs_folder
from touchline.engine.runs.run import Run, RunOptions, fresh_seed
from touchline.engine.scenes.scene import Role
from touchline.engine.seats import role_of
from touchline.systems.app.render.palette import INK
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import dim
from touchline.systems.app.session.history import PlayHistory
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.app.session.seat_choices import (
    SeatChoices,
    starting_actors,
    teams_of,
    with_team_keys,
)
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person


class PlaySession:
    def __init__(self, window: GameWindow, run: Run, drills: Sequence[Drill] = ()) -> None:
        self.run = run
        self.drills = drills
        self.logs = run.options.logs or logs_folder(run.scene.name)
        self.teams = teams_of(run.scene)
        asked = _people_asked_for(window, run)
        actors = starting_actors(run.scene, run.options.seats)
        self.people = {actors[key] if key in self.teams else key: asked[key] for key in asked}
        """By role, or by an actor's name."""
        self.lineup = with_team_keys(run.scene, run.lineup(without=asked))
        """Who plays when no person does."""
        self.seat_choices = SeatChoices(run, self.lineup)
        self.folders = [self.logs, logs_folder(run.scene.name)]
        self.trainer = BackgroundTrainer(run.options, self.folders)
        self.history = PlayHistory(self.rounds)
        self._series = 0
        self._others: dict[str, PlaySession] = {}  # by scene
        window.roster_work.options = window.roster_work.options or run.options
        self.backdrop = MatchView(window.renderer, window.canvas, Rounds(run, self.lineup))
        self.backdrop.rounds.on_tick = self.trainer.poll  # it plays behind menus

    def rounds(self) -> list[RecordedRound]:
        return list_rounds(self.folders, self.run.scene.name)

    def of_scene(self, window: GameWindow, name: str) -> "PlaySession":
        """This one, or one for another installed scene."""
        if name != self.run.scene.name and name not in self._others:
            run = RunOptions(name, fresh_seed()).prepare(self.run.app)
            self._others[name] = PlaySession(window, run)
        return self._others.get(name, self)

    def next_series(self) -> Run:
        """The first has the seed that was asked for. Later ones must not repeat its rounds."""
        self._series += 1
        seed = self.run.options.seed if self._series == 1 else fresh_seed()
        return replace(self.run, options=replace(self.run.options, seed=seed))

    def role(self, key: str) -> Role:
        return self.run.scene.roles[role_of(self.run.scene, key)]

    def colour_of(self, key: str) -> str:
        entities = (*self.run.scene.blueprints, *self.run.scene.templates.values())
        looks = (each.components.get(Look) for each in entities if key in (each.name, each.role))
        return next((Look(**look).colour for look in looks if look), INK)


class SessionScreen(Screen):
    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window)
        self.session = session

    def draw_heading(self, seconds: float, heading: str, y: float) -> None:
        """Over the match that plays behind menus."""
        self.session.backdrop.play_behind_a_menu(seconds)
        dim(self.canvas, heading, y)


def _people_asked_for(window: GameWindow, run: Run) -> dict[str, Person]:
    """Devices go to seats in order. A seat for which there is none yet waits for one."""
    free: dict[str, list[Controls]] = {
        "keyboard": list(window.keyboard.seats),
        "pad": list(window.pads.connected),
    }
    people: dict[str, Person] = {}
    for key, who in run.options.seats.items():
        if who not in PEOPLE:
            continue
        if key not in starting_actors(run.scene, run.options.seats):
            raise InputError(
                f"--seat {key}={who}: no such actor is free at the start of '{run.scene.name}'; "
                "a person can play only one that is, so choose another seat"
            )
        controls = free[who].pop(0) if free[who] else Controls(who, "No pad", connected=False)
        people[key] = Person(f"Player {len(people) + 1}", controls)
    return people

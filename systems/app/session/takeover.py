"""Whose controls take which clone over, and what becomes of the corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from touchline.engine.formats.control_log import Log
from touchline.engine.players import clones
from touchline.engine.players.archive import drop
from touchline.engine.runs import rewinding
from touchline.engine.runs.memory_log import fits_a_memory_log
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import Lineup, Seat
from touchline.systems.app.session.seat_choices import (
    SeatChoices,
    brain_of,
    first_actors,
    teachable_brain_of,
)
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, correction_seat

_NOBODY = Controls("pad", "Nobody")


class TakeoverControls:
    """Each set of controls has a chosen role, whose clone it takes over by moving."""

    def __init__(self, scene: Scene, people: Mapping[str, Person]) -> None:
        self.holders: dict[str, Person] = {}  # by role; each has the name of its clone's owner
        self.chosen = ""  # by whichever controls were used last
        self.last = _NOBODY
        self._scene = scene
        self._choices = {person.controls: role for role, person in people.items()}

    def seat(self, lineup: Lineup) -> Lineup:
        """The line-up, with a seat for corrections in front of each brain that can learn them."""
        scene, seated = self._scene, dict(lineup)
        earlier, self.holders = self.holders, {}
        for role, actor in first_actors(scene).items():
            if (brain := teachable_brain_of(lineup[role])) and fits_a_memory_log(scene):
                controls = earlier[role].controls if role in earlier else _NOBODY
                self.holders[role] = Person(clones.corrector_of(scene, brain), controls)
                seated[actor] = [correction_seat(self.holders[role]), *lineup[role]]
        if self.chosen not in self.holders:
            self.chosen = next(iter(self.holders), "")
        return seated

    def reach(self, controls: Controls) -> None:
        """The controls have moved. A clone that someone else is steering is left to them."""
        free = [
            role
            for role, holder in self.holders.items()
            if holder.controls is controls or not any(holder.controls.held_direction)
        ]
        wanted = self._choices.get(controls, self.chosen)
        if free:
            self.choose(wanted if wanted in free else free[0], controls)

    def choose(self, role: str, controls: Controls | None = None) -> None:
        self.chosen, self.last = role, controls or self.last
        self._choices[self.last] = role
        for each, holder in self.holders.items():
            if each == role:
                holder.controls = self.last
            elif holder.controls is self.last:
                holder.controls = _NOBODY

    def choose_next(self, controls: Controls | None = None) -> None:
        roles = list(self.holders)
        if roles:
            now = self._choices.get(controls or self.last)
            index = roles.index(now if now in roles else self.chosen)
            self.choose(roles[(index + 1) % len(roles)], controls)


@dataclass(frozen=True, slots=True)
class Correction:
    log: Log
    tick: int  # at which it began
    role: str  # the first to be taken over


class Corrections:
    """Those made while watching one line-up."""

    def __init__(
        self, scene: Scene, seat_choices: SeatChoices, lineup: Lineup, folder: Path
    ) -> None:
        self.before = dict(lineup)
        self.made: list[Correction] = []
        self._scene, self._seat_choices, self._folder = scene, seat_choices, folder
        self._roles = {actor: role for role, actor in first_actors(scene).items()}
        self._corrected: set[str] = set()  # roles

    def keep(self, log: Log, path: Path | None = None) -> bool:
        """Save a round if it has corrections, unless it is already at `path`."""
        ticks = rewinding.corrections_in(log)
        if not ticks:
            return False
        for role in (self._roles[actor] for actor in ticks):
            brain = brain_of(self.before[role])
            if brain and role not in self._corrected:
                clones.adopt(self._scene, role, brain)
            self._corrected.add(role)
        log.path = path or rewinding.save(log, self._folder)
        actor, tick = next(iter(ticks.items()))
        self.made.append(Correction(log, tick, self._roles[actor]))
        return True

    def undo(self) -> None:
        """The round is dropped, so the list of recorded rounds can restore it."""
        if (path := self.made[-1].log.path).exists():
            drop(path)
        self.made.pop()

    def after(self) -> dict[str, Sequence[Seat]]:
        """The line-up with all that it has learned so far."""
        lineup = {
            role: self._seat_choices.latest(role, seats) for role, seats in self.before.items()
        }
        for role in self._corrected:
            if brain := brain_of(self.before[role]):
                owner = clones.corrector_of(self._scene, brain)
                lineup[role] = self._seat_choices.clone(owner, role) or lineup[role]
        return lineup

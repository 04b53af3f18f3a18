"""Whose controls take which clone over, and what becomes of the corrections."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from touchline.engine.formats.control_log import Log
from touchline.engine.players import clones
from touchline.engine.players.archive import drop
from touchline.engine.runs import rewinding
from touchline.engine.runs.memory_log import fits_a_memory_log
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import Lineup, Seat, role_of
from touchline.systems.app.session.seat_choices import (
    SeatChoices,
    brain_of,
    starting_actors,
    teachable_brain_of,
    with_own_seats,
)
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, correction_seat

_NOBODY = Controls("pad", "Nobody")


class TakeoverControls:
    """Each set of controls has a chosen key of the line-up, whose clone it takes over by moving."""

    def __init__(self, scene: Scene, people: Mapping[str, Person]) -> None:
        self.holders: dict[str, Person] = {}  # by key; each has the name of its clone's owner
        self.chosen = ""  # by whichever controls were used last
        self.last = _NOBODY
        self._scene = scene
        self._choices = {person.controls: key for key, person in people.items()}

    def seat(self, lineup: Lineup) -> Lineup:
        """The line-up, with a seat for corrections in front of each brain that can learn them."""
        scene, seated = self._scene, {}
        earlier, self.holders = self.holders, {}
        for key, actor in starting_actors(scene, lineup).items():
            if (brain := teachable_brain_of(lineup[key])) and fits_a_memory_log(scene):
                controls = earlier[key].controls if key in earlier else _NOBODY
                self.holders[key] = Person(clones.corrector_of(scene, brain), controls)
                seated[actor] = [correction_seat(self.holders[key]), *lineup[key]]
        if self.chosen not in self.holders:
            self.chosen = next(iter(self.holders), "")
        return with_own_seats(scene, lineup, seated)

    def follow_owners(self, people: Iterable[Person]) -> None:
        """Each person's controls start on their own clone."""
        keys = {holder.name.casefold(): key for key, holder in self.holders.items()}
        for person in people:
            if key := keys.get(person.name.casefold()):
                self._choices[person.controls] = key

    def reach(self, controls: Controls) -> None:
        """The controls have moved. A clone that someone else is steering is left to them."""
        free = [
            key
            for key, holder in self.holders.items()
            if holder.controls is controls or not any(holder.controls.held_direction)
        ]
        wanted = self._choices.get(controls, self.chosen)
        if free:
            self.choose(wanted if wanted in free else free[0], controls)

    def choose(self, key: str, controls: Controls | None = None) -> None:
        self.chosen, self.last = key, controls or self.last
        self._choices[self.last] = key
        for each, holder in self.holders.items():
            if each == key:
                holder.controls = self.last
            elif holder.controls is self.last:
                holder.controls = _NOBODY

    def choose_next(self, controls: Controls | None = None) -> None:
        keys = list(self.holders)
        if keys:
            now = self._choices.get(controls or self.last)
            index = keys.index(now if now in keys else self.chosen)
            self.choose(keys[(index + 1) % len(keys)], controls)


@dataclass(frozen=True, slots=True)
class Correction:
    log: Log
    tick: int  # at which it began
    actor: str  # the first to be taken over


class Corrections:
    """Those made while watching one line-up."""

    def __init__(
        self, scene: Scene, seat_choices: SeatChoices, lineup: Lineup, folder: Path
    ) -> None:
        self.before = dict(lineup)
        self.made: list[Correction] = []
        self._scene, self._seat_choices, self._folder = scene, seat_choices, folder
        self._keys = {actor: key for key, actor in starting_actors(scene, lineup).items()}
        self._corrected: set[str] = set()  # keys

    def keep(self, log: Log, path: Path | None = None) -> bool:
        """Save a round if it has corrections, unless it is already at `path`."""
        ticks = {a: tick for a, tick in rewinding.corrections_in(log).items() if a in self._keys}
        if not ticks:
            return False
        for key in (self._keys[actor] for actor in ticks):
            brain = brain_of(self.before[key])
            if brain and key not in self._corrected:
                clones.adopt(self._scene, role_of(self._scene, key), brain)
            self._corrected.add(key)
        log.path = path or rewinding.save(log, self._folder)
        actor, tick = next(iter(ticks.items()))
        self.made.append(Correction(log, tick, actor))
        return True

    def take_back(self, log: Log, tick: int) -> bool:
        """A round is to be played again from `tick`, so what was corrected after that goes."""
        later = [each for each in self.made if each.log.header.seed == log.header.seed]
        for each in later:
            if len(each.log.rows) > tick:
                self._remove(each)
                self.keep(replace(each.log, rows=each.log.rows[:tick], outcome=None))
        return bool(later)

    @property
    def rounds(self) -> int:
        """One that was corrected, rewound and corrected again is one round."""
        return len({each.log.header.seed for each in self.made})

    def undo(self) -> None:
        """The round is dropped, so the list of recorded rounds can restore it."""
        self._remove(self.made[-1])

    def after(self) -> dict[str, Sequence[Seat]]:
        """The line-up with all that it has learned so far."""
        lineup = {key: self._seat_choices.latest(key, seats) for key, seats in self.before.items()}
        for key in self._corrected:
            if brain := brain_of(self.before[key]):
                owner = clones.corrector_of(self._scene, brain)
                lineup[key] = self._seat_choices.clone(owner, key) or lineup[key]
        return lineup

    def _remove(self, correction: Correction) -> None:
        if correction.log.path.exists():
            drop(correction.log.path)
        self.made = [each for each in self.made if each is not correction]

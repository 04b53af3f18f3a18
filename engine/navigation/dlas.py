"""Displacement Local Automata: reflexes that each manage one kind of situation.

A DLA does not know when it is needed; the controller starts it. At each look it is given the
character's surroundings and answers with an intent, or reports that it is done or has failed.
"""

import cmath
import math
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from touchline.components.intent import Act, Intent
from touchline.components.sight import Personality
from touchline.engine.navigation.senses import SORT_MASK, Points, Sort, unit
from touchline.engine.navigation.steering import (
    LEAST_MARGIN,
    margin_of,
    side_of,
    stand,
    step_toward,
    time_to_meet,
)
from touchline.engine.navigation.surroundings import SeenPerson, Surroundings

OPEN = "open"
"""The act that works a door."""

CORRIDOR_WIDTH = 3.4  # m; two obstructions that are further apart make no corridor
CROWD = 1.5  # see `crowding_ahead`
_BERTH = 0.3  # rad of detour for each unit of crowding
_CROWD_RANGE = 8.0  # m
_ARM = 0.45  # m from the body to a door that it opens
_DOOR_PATIENCE = 2.5  # s
_SQUEEZE = 0.1  # m between two bodies, where there is no room for personal space
_GLANCE: Points = np.exp(1j * np.radians(np.arange(-50, 51, 5)))
_SWEEP: Points = np.exp(1j * np.radians(np.arange(0, 181, 7.5)))


class Report(Enum):
    DONE = auto()
    FAILED = auto()


@dataclass(slots=True)
class DlaRequest:
    """What the controller asks of its DLAs. It keeps this up to date while they run."""

    personality: Personality
    aim: complex = 0j  # a few metres along the route
    speed: float = 0.0  # m/s
    slack: float = 0.0  # m short of the aim that is near enough
    doorway: complex | None = None  # the next narrow passage, when the navigator expects one soon
    opens_doors: bool = True
    leader: int = 0  # the id of someone to follow
    stalled: float = 0.0  # s for which the character has got nowhere


class Dla:
    """`subject` is the id of the object or person that it was started for, or 0."""

    def __init__(self, around: Surroundings, cue: DlaRequest, subject: int = 0) -> None:
        self.cue = cue
        self.subject = subject
        self.started = around.time
        self.side = side_of(cue.personality)
        self.margin = margin_of(cue.personality)
        self.begin(around)

    def begin(self, around: Surroundings) -> None:
        """Take in the situation, once."""

    def step(self, around: Surroundings) -> Intent | Report:
        raise NotImplementedError

    def walk(self, around: Surroundings, aim: complex, pace: float = 1.0) -> Intent:
        """A safe step toward a point, at a share of the speed asked for."""
        return step_toward(around, aim, pace * self.cue.speed, self.cue.personality)


class Walk(Dla):
    """Cross open ground."""

    def step(self, around: Surroundings) -> Intent | Report:
        if abs(self.cue.aim - around.here) < 0.05:
            return Report.DONE
        return self.walk(around, self.cue.aim)


class Between(Dla):
    """Move between two obstructions, as in a corridor, on a pavement or over a bridge."""

    def step(self, around: Surroundings) -> Intent | Report:
        way = self.cue.aim - around.here
        left, right = around.sides(self.cue.aim)
        width = left + right
        if width > CORRIDOR_WIDTH + 0.4:
            return Report.DONE
        if width < 2 * around.body.radius:
            return Report.FAILED
        caution = self.cue.personality.caution
        spare = max(0.0, width / 2 - around.body.radius - 0.35 - 0.4 * caution)
        lane = (left - right) / 2 + 0.6 * self.side * spare  # m to the left of here
        pull = 0.4 * min(1.0, max(0.0, abs(way) - 2) / 3)  # it gives way to a turn that is near
        aim = around.here + way * unit(complex(1, pull * lane))
        return self.walk(around, aim, 1 - 0.5 * caution * (width < 1.5))


class Avoid(Dla):
    """Veer past a small obstacle, or past someone who is standing still."""

    def begin(self, around: Surroundings) -> None:
        self._leaning = 0.15  # rad of further turn that it accepts to keep to `side`

    def step(self, around: Surroundings) -> Intent | Report:
        way = self.cue.aim - around.here
        ahead, reach = unit(way), around.body.radius + self.margin + 0.1
        if person := around.people.get(self.subject):
            return self._pass(around, person, reach)
        local = around.offsets[around.ids == self.subject] * ahead.conjugate()
        local = local[(local.real > 0) & (local.real < abs(way) - self.cue.slack + reach)]
        if not (np.abs(local.imag) < reach).any():
            return Report.DONE
        if self.cue.stalled > 2:
            return Report.FAILED
        bearings, widths = np.angle(local), np.arcsin(np.minimum(reach / np.abs(local), 1))
        turns = np.array([(bearings + widths).max(), (bearings - widths).min()])
        room = around.room(ahead * np.exp(1j * turns), self.margin)
        shut = room < min(abs(way), np.abs(local).min() + 0.5)
        if shut.all():
            return Report.FAILED
        costs = np.abs(turns) - self._leaning * self.side * np.sign(turns) + 9 * shut
        return self.walk(around, around.here + way * cmath.rect(1, turns[costs.argmin()]))

    def _pass(self, around: Surroundings, person: SeenPerson, reach: float) -> Intent | Report:
        """Personal space shrinks to what the walls, or an aim close to the person, leave of it."""
        cue, way = self.cue, self.cue.aim - around.here
        local = (person.position - around.here) / unit(way)
        liked = reach + person.radius + cue.personality.personal_space
        if not 0 < local.real < abs(way) - cue.slack + liked or abs(local.imag) >= liked:
            return Report.DONE
        least = around.body.radius + person.radius + _SQUEEZE
        widest = min(liked, max(least, abs(cue.aim - person.position)))
        surfaces = (around.points - person.position) / unit(way)
        beside = surfaces.imag[np.abs(surfaces.real) < least]
        options = []
        for side in (1, -1):
            gap = float((side * beside[side * beside > 0]).min(initial=np.inf))
            room = gap - around.body.radius - LEAST_MARGIN
            if room >= least:
                berth = min(widest, (least + room) / 2)
                turn = side * cmath.phase(local) + math.asin(min(1.0, berth / abs(local)))
                cost = turn + widest - berth - self._leaning * side * self.side
                options.append((cost, side, berth, max(0.0, turn)))
        if abs(way) ** 2 <= abs(local) ** 2 - widest**2:  # the aim comes before the person
            options = [(0.0, self.side, widest, 0.0)]
        if not options or cue.stalled > 2:
            return Report.FAILED
        _, self.side, berth, turn = min(options)
        self._leaning = 0.4  # a side, once taken, is not lightly changed
        space = min(cue.personality.personal_space, berth - least)
        aim = around.here + way * cmath.rect(1, self.side * turn)
        return step_toward(around, aim, cue.speed, replace(cue.personality, personal_space=space))


class GoRound(Dla):
    """Follow the edge of a large obstruction until the way to the aim is clear."""

    _LONGEST = 15.0  # s

    def begin(self, around: Surroundings) -> None:
        turns = {side: self._first_opening(around, side) for side in (self.side, -self.side)}
        self.side = min(turns, key=lambda side: turns[side])

    def step(self, around: Surroundings) -> Intent | Report:
        if not obstacle_ahead(around, self.cue):
            return Report.DONE
        turn = self._first_opening(around, self.side)
        if turn == math.inf or self.cue.stalled > 3 or around.time - self.started > self._LONGEST:
            return Report.FAILED
        ahead = unit(self.cue.aim - around.here)
        return self.walk(around, around.here + 1.2 * ahead * cmath.rect(1, self.side * turn))

    def _first_opening(self, around: Surroundings, side: int) -> float:
        """The least turn to that side that clears the obstruction."""
        way = self.cue.aim - around.here
        directions = unit(way) * (_SWEEP if side > 0 else _SWEEP.conj())
        edge = around.offsets[around.ids == self.subject]
        clears = around.room(directions, self.margin + 0.1, edge) > abs(way)
        clears &= around.room(directions, self.margin) > 1.0
        return float(np.angle(_SWEEP[clears.argmax()])) if clears.any() else math.inf


class Cross(Dla):
    """Pass other characters by stepping early to the preferred side; a crowd, by a wider berth."""

    def step(self, around: Surroundings) -> Intent | Report:
        person, crowding = person_ahead(around, self.cue), crowding_ahead(around, self.cue)
        if crowding < CROWD and (person is None or person.standing):
            return Report.DONE
        if self.cue.stalled > 4:
            return Report.FAILED
        way = self.cue.aim - around.here
        turn = min(1.4, _BERTH * crowding)
        if person and crowding < CROWD:
            local = (person.position - around.here) / unit(way)
            overtaking = (person.velocity / unit(way)).real > 0.8 * abs(person.velocity)
            # Someone who is already well to the preferred side is passed on the other.
            turn = 0.0 if overtaking or local.imag * self.side > 0.25 else max(turn, 0.2)
        turn *= min(1.0, abs(way) / 4)
        return self.walk(around, around.here + way * cmath.rect(1, self.side * turn))


class GiveWay(Dla):
    """Back out of a gap that is too narrow for two, stand aside, and let the other through."""

    _LONGEST = 20.0  # s
    _WAIT = 3.0  # s for someone who does not come

    def begin(self, around: Surroundings) -> None:
        self._gap = around.people[self.subject].position
        # The gap runs whichever way, near to that of the other, has most room.
        ways = unit(self._gap - around.here) * _GLANCE
        room = np.minimum(around.room(np.append(ways, -ways), LEAST_MARGIN), 3)
        room = room.reshape(2, -1).sum(axis=0)
        self._back = -unit(complex(ways[room >= room.max() - 0.1].sum()))
        self._clear = 2 * around.body.radius + 0.4  # m from the line through the gap
        self._other_moved = around.time
        self.side = -self.side  # it walks the other way now

    def step(self, around: Surroundings) -> Intent | Report:
        person, back = around.people.get(self.subject), self._back
        aside = ((around.here - self._gap) / back).imag
        if around.time - self.started > self._LONGEST:
            return Report.FAILED
        if abs(aside) < self._clear:
            self._other_moved = around.time
            return self._retreat(around, aside)
        if person is None:  # out of sight: turn to find them
            found = around.time - self._other_moved < 1
            return stand(self._gap - around.here) if found else Report.DONE
        if ((person.position - around.here) / back).real > 0:
            return Report.DONE
        if person.standing and abs(person.position - around.here) < 3 * around.body.radius:
            self._clear = abs(aside) + 0.3  # they are up against it, so it is still in the way
        if not person.standing:
            self._other_moved = around.time
        if around.time - self._other_moved > self._WAIT:
            return Report.FAILED
        gone = abs(person.position - self._gap) > 2 and abs(person.position - around.here) > 3.5
        return Report.DONE if gone else stand(person.position - around.here)

    def _retreat(self, around: Surroundings, aside: float) -> Intent:
        """Slantwise to a side with room enough, or else straight back."""
        nearer = self.side if abs(aside) < 0.3 else math.copysign(1, aside)
        for side in (nearer, -nearer):
            slant = self._back * complex(0.6, 0.8 * side)
            spot = around.here + slant * (self._clear - side * aside + 0.1) / 0.8
            if not around.first_in_the_way(spot, self.margin)[0]:
                return self.walk(around, around.here + slant)
        return self.walk(around, around.here + self._back)


class PassDoor(Dla):
    """Line up with a doorway, open the door if it is shut, and go through."""

    def begin(self, around: Surroundings) -> None:
        self._waiting_since = math.inf

    def step(self, around: Surroundings) -> Intent | Report:
        cue = self.cue
        blocker, distance = around.first_in_the_way(cue.aim, self.margin)
        if blocker & SORT_MASK == Sort.DOOR and distance < abs(cue.aim - around.here) - cue.slack:
            self.subject = blocker
            return self._open(around) if distance < _ARM else self.walk(around, cue.aim)
        if cue.doorway is None:
            return Report.DONE
        if cue.stalled > 5:
            return Report.FAILED
        middle = self._middle(around, cue.doorway)
        lining_up = abs(middle - around.here) > 0.7 and not cue.slack
        if lining_up and not around.first_in_the_way(middle, self.margin)[0]:
            return self.walk(around, middle)
        return self.walk(around, cue.aim, 1 - 0.5 * cue.personality.caution)

    def _open(self, around: Surroundings) -> Intent | Report:
        leaf = around.offsets[around.ids == self.subject]
        nearest = complex(leaf[np.abs(leaf).argmin()])
        if self._waiting_since == math.inf:
            self._waiting_since = around.time
        waited = around.time - self._waiting_since
        if waited > _DOOR_PATIENCE:
            return Report.FAILED
        if self.cue.opens_doors and waited < 0.25:  # long enough for any motion under way to end
            handle = around.here + nearest
            return Intent(act=Act(OPEN, (handle.real, handle.imag)))
        return stand(nearest)

    def _middle(self, around: Surroundings, expected: complex) -> complex:
        """Halfway between the jambs, as they are seen."""
        local = around.points - expected
        local = local[np.abs(local) < 1.2]
        if len(local):
            jamb = local[np.abs(local).argmin()]
            opposite = local[(local * jamb.conjugate()).real < -0.7 * np.abs(local) * abs(jamb)]
            if len(opposite):
                return expected + complex(jamb + opposite[np.abs(opposite).argmin()]) / 2
        return expected


class Follow(Dla):
    """Keep a little way behind someone, for as long as they are in plain view."""

    def step(self, around: Surroundings) -> Intent | Report:
        leader = leader_in_view(around, self.cue)
        if leader is None:
            return Report.FAILED
        way = leader.position - around.here
        spare = abs(way) - following_distance(self.cue.personality)
        if spare < 0.05:
            return stand(way)
        pace = min(1.25, (abs(leader.velocity) + spare) / self.cue.speed)
        return self.walk(around, around.here + unit(way) * max(spare, 0.5), pace)


class LookAround(Dla):
    """Turn once on the spot. With a subject, stop on seeing them, and fail if they are not seen."""

    def begin(self, around: Surroundings) -> None:
        self._facing, self._turned = around.facing, 0.0

    def step(self, around: Surroundings) -> Intent | Report:
        self._turned += self.side * cmath.phase(around.facing / self._facing)
        self._facing = around.facing
        if self.subject in around.people:
            return Report.DONE
        if self._turned >= math.tau - around.senses.image.eye.field_of_view:
            return Report.FAILED if self.subject else Report.DONE
        if around.time - self.started > 6:
            return Report.FAILED
        return stand(around.facing * cmath.rect(1, 0.5 * self.side))


def following_distance(personality: Personality) -> float:
    return 0.95 + personality.personal_space


def obstacle_ahead(around: Surroundings, cue: DlaRequest) -> int:
    """The id of the surface that stands in the next few metres of the way, or 0."""
    way = cue.aim - around.here
    reach = min(3.0, abs(way) - cue.slack)
    if reach <= 0:
        return 0
    return around.first_in_the_way(around.here + unit(way) * reach, margin_of(cue.personality))[0]


def person_ahead(around: Surroundings, cue: DlaRequest) -> SeenPerson | None:
    """Whoever would soonest come into the character's personal space if it walked straight on."""
    way = cue.aim - around.here
    velocity, space = unit(way) * cue.speed, cue.personality.personal_space + 0.1
    soonest, found = min(3.5, (abs(way) - cue.slack) / cue.speed), None
    for person in around.people.values():
        time = time_to_meet(around, person, velocity, space)
        if time < soonest and person.id != cue.leader:
            soonest, found = time, person
    return found


def crowding_ahead(around: Surroundings, cue: DlaRequest) -> float:
    """A count of those ahead, each weighted by nearness and by not going the same way."""
    way = cue.aim - around.here
    back, crowding = unit(way).conjugate(), 0.0
    reach = min(_CROWD_RANGE, abs(way) - 1)  # no detour avoids those who surround the aim
    for person in around.people.values():
        local = (person.position - around.here) * back
        if local.real > 0 and (distance := abs(local)) < reach:
            contrary = min(1.0, max(0.0, 1 - (person.velocity * back).real / cue.speed))
            crowding += contrary * (1 - distance / reach) * local.real / distance
    return crowding


def leader_in_view(around: Surroundings, cue: DlaRequest) -> SeenPerson | None:
    """The person to follow, if a straight walk would reach them."""
    leader = around.people.get(cue.leader)
    if leader is None or around.first_in_the_way(leader.position, 0.05)[0]:
        return None
    return leader

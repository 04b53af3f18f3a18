"""The thinking part: reads the scene, starts the right DLA, and deals with how it ends."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from touchline.components.intent import IDLE, Intent
from touchline.components.sight import Personality
from touchline.engine.navigation.dlas import Dla, DlaRequest, Report, following_distance
from touchline.engine.navigation.ground import NEARBY, TOO_FAR, UNKNOWN
from touchline.engine.navigation.navigator import Navigator
from touchline.engine.navigation.reflexes import Reflex
from touchline.engine.navigation.senses import SORT_MASK, Senses, Sort, unit
from touchline.engine.navigation.steering import margin_of
from touchline.engine.navigation.surroundings import Surroundings

Status = Literal["idle", "running", "arrived", "failed"]

_PATIENCE = 9.0  # s without getting nearer, after which the way counts as blocked
_MOST_SETBACKS = 6  # near one place
_BESIDE = 0.9  # m; near enough to a spot that is taken
_LAST_PACE = 1.0  # m/s
_REST = 1.5  # s before a DLA that has failed is tried again


@dataclass(slots=True)
class Errand:
    """Go to `point`; or to the place called `place`; or follow `leader`, who was at `point`."""

    point: complex | None = None
    place: str = ""
    leader: int = 0
    within: float = 0.2  # m
    opens_doors: bool = True
    insists: bool = False  # on the very point: whoever stands on it is waited for


class Controller:
    def __init__(
        self,
        navigator: Navigator,
        personality: Personality,
        speed: float,
        reflexes: Mapping[str, Reflex],
    ) -> None:
        self.navigator = navigator
        self.speed = speed  # m/s, before haste
        self.errand = Errand()
        self.status: Status = "idle"
        self.reason = ""  # for a failure
        self.active = ""  # the name of the DLA that is steering
        self.around: Surroundings | None = None
        self.cue = DlaRequest(personality)
        self._reflexes = dict(sorted(reflexes.items(), key=lambda entry: -entry[1].urgency))
        self._dla: Dla | None = None
        self._resting: dict[str, float] = {}  # until when
        self._anchor = 0j
        self._moved_at = self._gained_at = -math.inf  # s
        self._least_left = math.inf  # m
        self._setbacks: list[complex] = []  # where it was, each time
        self._fresh = False

    def send(self, errand: Errand) -> None:
        self._end("running")
        self.errand, self._fresh, self._setbacks = errand, True, []
        self.navigator.hindrances.clear()
        self.cue.leader, self.cue.opens_doors = errand.leader, errand.opens_doors

    def stop(self) -> None:
        self._end("idle")

    def seconds_left(self) -> float:
        """If its route holds. Zero without one."""
        route, speed = self.navigator.route, self.speed * self.cue.personality.haste
        return float(route.remaining[route.reached]) / speed if route else 0.0

    def think(self, senses: Senses) -> Intent | None:
        """Once for each image. It has no opinion unless an errand is running."""
        if self.around is None:
            self.around = Surroundings(senses)
        else:
            self.around.notice(senses)
        around = self.around
        self.navigator.observe(around)
        if self.status == "running":
            self._guide(around)
        return self._steer(around) if self.status == "running" else None

    def _guide(self, around: Surroundings) -> None:
        """Keep a route, and from it the cue."""
        navigator, errand, cue = self.navigator, self.errand, self.cue
        if self._fresh:
            self._set_out(around)
        if errand.leader:
            self._track_leader(around)
        elif errand.point is None and (place := navigator.graph.place_named(errand.place)):
            errand.point, navigator.route = place.centre, None
            errand.within = max(errand.within, min(1.0, place.size.real / 4, place.size.imag / 4))
        elif errand.point is None and (route := navigator.route):
            explored = navigator.graph.ground.state_at(route.points[-1]) != UNKNOWN
            navigator.route = None if explored else route
        if navigator.needs_plan(around.time) and not self._plan(around):
            return
        cue.aim, left = navigator.advance(around, margin_of(cue.personality))
        cue.speed = self.speed * cue.personality.haste
        cue.doorway = navigator.doorway_ahead()
        assert navigator.route is not None
        within = max(errand.within - navigator.route.short, min(errand.within, 0.2))
        if left < 3 and self._is_occupied(around, navigator.route.points[-1]):
            within = max(within, _BESIDE)
        cue.slack = max(0.0, within - (left - abs(cue.aim - around.here)))
        if not errand.leader:  # slow enough at the end to stop short of what it came to
            cue.speed = min(cue.speed, _LAST_PACE + 2 * max(0.0, left - within))
        if left <= within:
            self._reach_end(around)
        else:
            self._watch_progress(around, left)

    def _is_occupied(self, around: Surroundings, spot: complex) -> bool:
        if not (self.errand.insists or self.errand.leader) and any(
            person.standing and abs(person.position - spot) < around.body.radius + person.radius
            for person in around.people.values()
        ):
            return True
        furniture = around.points[around.sorts == int(Sort.FURNITURE)]
        return bool((np.abs(furniture - spot) < around.body.radius + 0.2).any())

    def _set_out(self, around: Surroundings) -> None:
        self._fresh = False
        self.navigator.revise()
        self._anchor, self._moved_at = around.here, around.time
        ground, goal = self.navigator.graph.ground, self.errand.point
        if goal is not None and not self.navigator.can_map(goal, around.here):
            return  # planning will say so, and the map must not grow to hold it
        in_plain_view = goal is not None and not around.first_in_the_way(goal, 0.1)[0]
        if not in_plain_view and (goal is None or ground.state_at(goal) == UNKNOWN):
            self._start("look_around", around, 0)

    def _track_leader(self, around: Surroundings) -> None:
        errand, leader = self.errand, around.people.get(self.errand.leader)
        if leader is None:
            errand.within = 0.4  # go to where they were last seen
            return
        errand.within = following_distance(self.cue.personality)
        if self.active == "follow":
            self._gained_at = self._moved_at = around.time
            self._setbacks = []
        if errand.point is None or abs(leader.position - errand.point) > 0.7:
            errand.point, self.navigator.route = leader.position, None

    def _plan(self, around: Surroundings) -> bool:
        navigator, errand = self.navigator, self.errand
        self._least_left, self._gained_at = math.inf, around.time
        if errand.point is None:
            if not navigator.explore(around):
                self._end("failed", f"there is no {errand.place} anywhere that it can reach")
        elif not navigator.can_map(errand.point, around.here):
            self._end("failed", f"that is too far, as {TOO_FAR}")
        elif not navigator.plan(around, errand.point, errand.within):
            barriers = navigator.hindrances
            lasting = {id_: barriers[id_] for id_ in barriers if id_ & SORT_MASK == Sort.DOOR}
            if len(lasting) < len(barriers):  # with no other way, wait and try this one again
                navigator.hindrances = lasting
                return self._plan(around)
            self._end("failed", "a door is shut in the way" if lasting else "there is no way there")
        return self.status == "running"

    def _reach_end(self, around: Surroundings) -> None:
        errand = self.errand
        if errand.leader:
            if errand.leader not in around.people and self.active != "look_around":
                self._start("look_around", around, errand.leader)
        elif errand.point is not None:
            self._end("arrived")

    def _watch_progress(self, around: Surroundings, left: float) -> None:
        if abs(around.here - self._anchor) > 0.3 or self.active == "look_around":
            self._anchor, self._moved_at = around.here, around.time
        self.cue.stalled = around.time - self._moved_at
        if left < self._least_left - 0.2:
            self._least_left, self._gained_at = left, around.time
        elif self.active == "give_way":  # time spent on courtesy does not count
            self._gained_at += 1 / around.senses.image.eye.rate
        elif around.time - self._gained_at > _PATIENCE:
            self._set_back(around, self._blocker(around))

    def _blocker(self, around: Surroundings) -> int:
        near = [p for p in around.people.values() if abs(p.position - around.here) < 2.5]
        if near:
            return min(near, key=lambda person: abs(person.position - self.cue.aim)).id
        blocker = around.first_in_the_way(self.cue.aim, 0.1)[0]
        return 0 if blocker & SORT_MASK == Sort.WALL else blocker

    def _set_back(self, around: Surroundings, blocker: int) -> None:
        """Tell the navigator what bars the way, so that its next route avoids it."""
        self._setbacks.append(around.here)
        if sum(abs(place - around.here) < NEARBY for place in self._setbacks) > _MOST_SETBACKS:
            self._end("failed", "the way stays blocked")
            return
        points = around.points[around.ids == blocker]
        if person := around.people.get(blocker):
            points = person.position + person.radius * np.array([0, 1, 1j, -1, -1j])
        elif not len(points):
            points = np.array([around.here + 0.7 * unit(self.cue.aim - around.here)])
        hindrances = self.navigator.hindrances
        hindrances[blocker] = np.concatenate([hindrances.get(blocker, points[:0]), points])
        self.navigator.route = None

    def _steer(self, around: Surroundings) -> Intent:
        """A DLA that ends hands over within the same look, so the walk never pauses for it."""
        ended: set[str] = set()
        while self.status == "running" and self.navigator.route and self._choose(around, ended):
            assert self._dla is not None
            result = self._dla.step(around)
            if isinstance(result, Intent):
                return result
            name, subject = self.active, self._dla.subject
            self._dla, self.active = None, ""
            ended.add(name)
            if result is Report.FAILED:
                self._recover(around, name, subject, ended)
        return IDLE

    def _choose(self, around: Surroundings, ended: set[str]) -> bool:
        urgency = self._reflexes[self.active].urgency if self._dla else -math.inf
        for name, reflex in self._reflexes.items():
            if reflex.urgency <= urgency:
                break
            if name not in ended and self._resting.get(name, 0.0) <= around.time:
                subject = reflex.called_for(around, self.cue)
                if subject is not None:
                    self._start(name, around, subject)
                    break
        return self._dla is not None

    def _recover(self, around: Surroundings, name: str, subject: int, ended: set[str]) -> None:
        self._resting[name] = around.time + _REST
        fallback, sort = self._reflexes[name].fallback, subject & SORT_MASK
        if name == "look_around" and subject:
            self._end("failed", "it has lost sight of whom it was following")
        elif fallback and fallback not in ended and sort != Sort.CHARACTER:
            self._start(fallback, around, subject)
        elif sort in (Sort.DOOR, Sort.FURNITURE) or name == "give_way":
            self._set_back(around, subject)

    def _start(self, name: str, around: Surroundings, subject: int) -> None:
        self._dla, self.active = self._reflexes[name].dla(around, self.cue, subject), name

    def _end(self, status: Status, reason: str = "") -> None:
        self.status, self.reason = status, reason
        self._dla, self.active, self.navigator.route = None, "", None

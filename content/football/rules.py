"""The laws of the game: who has the ball, and how a round ends."""

import functools
import math
from dataclasses import dataclass
from random import Random

from touchline.components.intent import Act, Actor, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, RigidBody, Scatter, Spatial
from touchline.components.values import NonNegative, Point, Positive
from touchline.engine.errors import InputError, suggest
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System, to_ticks
from touchline.engine.support.geometry import distance_to_segment, turned_toward

DRIBBLE_LEAD = 0.45  # m from a player to the ball at their feet
_DRIBBLE_TURN = 12.0  # rad/s at which the ball comes round when they change direction
_COLLECT_REACH = 0.6  # m
_COLLECT_AFTER = to_ticks(0.5)  # so that a striker does not collect their own shot as it leaves
_STRAY = 0.2  # m beyond the lines, from where a guard in a crowd is sent back


@dataclass(slots=True)
class Ball:
    """Starts at the striker's feet."""


@dataclass(slots=True)
class Goal:
    width: Positive


@dataclass(slots=True)
class Striker:
    shot_speed: Positive  # m/s
    shot_error: NonNegative  # rad, one standard deviation
    restarts_within: Positive | None = None  # s; if given, an outcome ends only his own attack


@dataclass(slots=True)
class Guard:
    """Wins the ball by touching it."""

    reach: Positive  # m from their centre
    outcome: str


GuardRow = tuple[Name, Guard, Spatial, Actor, Percept]
Bounds = tuple[float, float, float, float]


@functools.cache  # so that the attacks on one goal share them, in the processor's cache too
def _lines(origin: Point, bounds: Bounds) -> Bounds:
    (x, y), (left, bottom, right, top) = origin, bounds
    return left + x, bottom + y, right + x, top + y


class Attack:
    """One striker and his ball, against the guards of one goal."""

    def __init__(
        self,
        match: Match,
        striker: str,
        ball: str,
        goal: tuple[Goal, Spatial],
        guards: list[GuardRow],
        shots: Random,
    ) -> None:
        self.name = striker
        self.skill = match.get(striker, Striker)
        self.guards = guards
        self.stopper: GuardRow | None = None
        self.actor = match.get(striker, Actor)
        self._match = match
        self._random = shots
        self._striker, self._status = match.get(striker, Spatial), match.get(striker, MotorStatus)
        self._goal, self._goal_at = goal
        self._ball, self._body = match.get(ball, Spatial), match.get(ball, RigidBody)
        self.lines = _lines(match.get(striker, Percept).origin, match.scene.bounds)
        self.begin()

    def begin(self) -> None:
        self.began = self._shot_at = self._match.tick
        self.stopper = None
        self._bearing = self._striker.heading  # of the ball from its carrier
        self._carrier: Spatial | None = self._striker
        self._body.carried = True
        self.actor.facts.add("ball")
        self.carry()
        self._before: Point = (self._ball.x, self._ball.y)

    def carry(self) -> None:
        carrier = self._carrier
        if carrier is None:
            return
        # The ball follows the run, not the facing, which a person can change between motions.
        if abs(carrier.vx) + abs(carrier.vy) > 0.2:
            travel = math.atan2(carrier.vy, carrier.vx)
            self._bearing = turned_toward(self._bearing, travel, _DRIBBLE_TURN * TICK)
        ball = self._ball
        ball.x = carrier.x + DRIBBLE_LEAD * math.cos(self._bearing)
        ball.y = carrier.y + DRIBBLE_LEAD * math.sin(self._bearing)
        ball.vx, ball.vy = carrier.vx, carrier.vy

    def judge(self) -> str | None:
        """The outcome, if this tick has brought one."""
        ball, before = self._ball, self._before
        x, y = now = self._before = ball.x, ball.y
        travelled = math.dist(before, now)
        for row in self.guards:
            _, guard, at, _, _ = row
            near = guard.reach + travelled
            close = -near <= at.x - x <= near and -near <= at.y - y <= near
            if close and self._touches(row, before, now):
                return guard.outcome
        left, bottom, right, top = self.lines
        if not (left <= x <= right and bottom <= y <= top) and self._wholly_out(x, y):
            self._give(None)
            wide = abs(y - self._goal_at.y) >= self._goal.width / 2
            return "out" if wide or x <= right else "goal"
        if self._carrier is None:
            self._collect(now)
        elif self._status.elapsed == self._status.strike and self._status.act is not None:
            self._shoot(self._status.act.target or (self._goal_at.x, self._goal_at.y))
        return None

    def _give(self, carrier: Spatial | None) -> None:
        self._carrier, self._body.carried = carrier, carrier is not None
        if carrier is not None:
            self._bearing = math.atan2(self._ball.y - carrier.y, self._ball.x - carrier.x)
        (self.actor.facts.add if carrier is self._striker else self.actor.facts.discard)("ball")

    def _shoot(self, target: Point) -> None:
        ball, skill = self._ball, self.skill
        aim = math.atan2(target[1] - ball.y, target[0] - ball.x)
        aim += self._random.gauss(0, skill.shot_error)
        ball.vx, ball.vy = skill.shot_speed * math.cos(aim), skill.shot_speed * math.sin(aim)
        self._shot_at = self._match.tick
        self._give(None)
        self._match.events.append(Event("kick", self.name, strength=skill.shot_speed))

    def _collect(self, ball: Point) -> None:
        in_reach = math.dist(ball, (self._striker.x, self._striker.y)) < _COLLECT_REACH
        if in_reach and self._match.tick - self._shot_at > _COLLECT_AFTER:
            self._give(self._striker)

    def _touches(self, row: GuardRow, before: Point, now: Point) -> bool:
        """Judged along the ball's whole path, so that no shot is too fast to be touched."""
        name, guard, at, _, _ = row
        if distance_to_segment((at.x, at.y), before, now) > guard.reach:
            return False
        speed = math.hypot(self._ball.vx - at.vx, self._ball.vy - at.vy)
        robbed = self.name if self._carrier is not None else ""
        self._match.events.append(Event("touch", name.text, robbed, speed))
        self._give(at)
        self.stopper = row
        return True

    def _wholly_out(self, x: float, y: float) -> bool:
        left, bottom, right, top = self.lines
        return max(left - x, x - right, bottom - y, y - top) > self._body.radius


class Referee:
    """Judges every attack. Its outcome ends the match, or in a crowd is an event."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._attacks = _attacks(match)
        self._random = match.random("restarts")

    def __call__(self) -> None:
        match = self._match
        for attack in self._attacks:
            attack.carry()
            if match.outcome is not None:
                continue
            outcome, limit = attack.judge(), attack.skill.restarts_within
            if limit is not None:
                if outcome or (match.tick - attack.began) * TICK >= limit:
                    self._restart(attack, outcome or "timeout")
            elif outcome:
                if attack.stopper or outcome == "goal":
                    (attack.stopper[3] if attack.stopper else attack.actor).facts.add("won")
                match.finish(outcome)

    def _restart(self, attack: Attack, outcome: str) -> None:
        stopper = attack.stopper[0].text if attack.stopper else ""
        self._match.events.append(Event(outcome, attack.name, stopper))
        self._send_back(attack.name)
        left, bottom, right, top = attack.lines
        for name, _, at, _, _ in attack.guards:
            if max(left - at.x, at.x - right, bottom - at.y, at.y - top) > _STRAY:
                self._send_back(name.text)
        attack.begin()

    def _send_back(self, name: str) -> None:
        match = self._match
        at, start = match.get(name, Spatial), match.get(name, Scatter)
        at.x, at.y = self._random.uniform(*start.x), self._random.uniform(*start.y)
        at.vx = at.vy = at.heading = 0.0
        status = match.get(name, MotorStatus)
        status.ready, status.act = True, None  # or a shot that he had begun would go off here


def _attacks(match: Match) -> list[Attack]:
    """Alone, a striker has the one ball and goal; in a crowd, his own and that at his origin."""
    world, shots = match.world, match.random("shots")
    strikers = world.query(Name, Striker, Percept)
    balls = {name.text for name, *_ in world.query(Name, Ball, RigidBody)}
    goals = {(at.x, at.y): (goal, at) for goal, at in world.query(Goal, Spatial)}
    guards: dict[Point, list[GuardRow]] = {}

    def refuse(problem: str) -> InputError:
        return InputError(f"scene.{match.scene.name}.entities: {problem}")

    for row in world.query(Name, Guard, Spatial, Actor, Percept):
        if (outcome := row[1].outcome) not in match.scene.outcomes:
            raise refuse(
                f"the Guard.outcome of '{row[0].text}' is '{outcome}', which is not among the "
                f"scene's outcomes; {suggest(outcome, match.scene.outcomes)}"
            )
        guards.setdefault(row[4].origin, []).append(row)

    attacks = []
    for name, skill, percept in strikers:
        own = [*balls] if len(strikers) == 1 else [ball for ball in percept.owns if ball in balls]
        goal = next(iter(goals.values())) if len(goals) == 1 else goals.get(percept.origin)
        if len(own) != 1 or goal is None:
            break
        against = guards.get(percept.origin, [])
        if skill.restarts_within is not None:
            for player in (name, *(row[0] for row in against)):
                if world.find(match.entities[player.text], Scatter) is None:
                    raise refuse(f"'{player.text}' has nowhere to start again; add a Scatter")
        attacks.append(Attack(match, name.text, own[0], goal, against, shots))
    if not len(attacks) == len(strikers) == len(balls):
        raise refuse(
            "football needs exactly one Ball, one Striker and one Goal, or else a Ball in each "
            "Striker's Percept.owns and a Goal at his Percept.origin; add what is missing, or "
            "remove the extra ones"
        )
    return attacks


def celebrate(match: Match) -> System:
    actors = match.world.query(Actor)
    joy = Intent(act=Act("celebrate"), face=math.pi)  # toward the camera

    def after_the_whistle() -> None:
        if match.outcome is not None:
            for (actor,) in actors:
                if "won" in actor.facts:
                    actor.intent = joy

    return after_the_whistle

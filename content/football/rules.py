"""The laws of the game: who has the ball, and how a round ends."""

import math
from dataclasses import dataclass

from touchline.components.intent import Act, Actor, Intent
from touchline.components.motor import MotorStatus
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.components.values import NonNegative, Point, Positive
from touchline.engine.errors import InputError
from touchline.engine.events import Event
from touchline.engine.geometry import distance_to_segment, turned_toward
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System, to_ticks

DRIBBLE_LEAD = 0.45  # m from a player to the ball at their feet
_DRIBBLE_TURN = 12.0  # rad/s at which the ball comes round when they change direction
_COLLECT_REACH = 0.6  # m
_COLLECT_AFTER = to_ticks(0.5)  # so that a striker does not collect their own shot as it leaves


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


@dataclass(slots=True)
class Guard:
    """Wins the ball by touching it."""

    reach: Positive  # m from their centre
    outcome: str


class Referee:
    def __init__(self, match: Match) -> None:
        world = match.world
        strikers = world.query(Name, Striker, Spatial, Actor, MotorStatus)
        goals = world.query(Goal, Spatial)
        balls = world.query(Ball, Spatial, RigidBody)
        if not len(strikers) == len(goals) == len(balls) == 1:
            raise InputError(
                f"scene.{match.scene.name}.entities: football needs exactly one Ball, one Striker "
                "and one Goal; add what is missing, or remove the extra ones"
            )
        self._match = match
        self._random = match.random("shots")
        self._guards = world.query(Name, Guard, Spatial, Actor)
        name, self._skill, self._striker, self._actor, self._status = strikers[0]
        self._striker_name = name.text
        self._goal, self._goal_at = goals[0]
        _, self._ball, body = balls[0]
        self._radius = body.radius
        self._shot_at = 0
        self._bearing = self._striker.heading  # of the ball from its carrier
        self._carrier: Spatial | None = self._striker
        self._actor.facts.add("ball")
        self._carry(self._striker)
        self._before: Point = (self._ball.x, self._ball.y)

    def __call__(self) -> None:
        if self._carrier is not None:
            self._carry(self._carrier)
        if self._match.outcome is not None:
            return
        before, now = self._before, (self._ball.x, self._ball.y)
        self._before = now
        if self._touched(before, now) or self._left_the_pitch(now):
            return
        if self._carrier is None:
            self._collect(now)
        elif self._status.elapsed == self._status.strike and self._status.act is not None:
            self._shoot(self._status.act.target or (self._goal_at.x, self._goal_at.y))

    def _carry(self, carrier: Spatial) -> None:
        # The ball follows the run, not the facing, which a person can change between motions.
        if abs(carrier.vx) + abs(carrier.vy) > 0.2:
            travel = math.atan2(carrier.vy, carrier.vx)
            self._bearing = turned_toward(self._bearing, travel, _DRIBBLE_TURN * TICK)
        ball = self._ball
        ball.x = carrier.x + DRIBBLE_LEAD * math.cos(self._bearing)
        ball.y = carrier.y + DRIBBLE_LEAD * math.sin(self._bearing)
        ball.vx, ball.vy = carrier.vx, carrier.vy

    def _give(self, carrier: Spatial | None) -> None:
        self._carrier = carrier
        if carrier is not None:
            self._bearing = math.atan2(self._ball.y - carrier.y, self._ball.x - carrier.x)
        (self._actor.facts.add if carrier is self._striker else self._actor.facts.discard)("ball")

    def _shoot(self, target: Point) -> None:
        ball, skill = self._ball, self._skill
        aim = math.atan2(target[1] - ball.y, target[0] - ball.x)
        aim += self._random.gauss(0, skill.shot_error)
        ball.vx, ball.vy = skill.shot_speed * math.cos(aim), skill.shot_speed * math.sin(aim)
        self._shot_at = self._match.tick
        self._give(None)
        self._match.events.append(Event("kick", self._striker_name, strength=skill.shot_speed))

    def _collect(self, ball: Point) -> None:
        in_reach = math.dist(ball, (self._striker.x, self._striker.y)) < _COLLECT_REACH
        if in_reach and self._match.tick - self._shot_at > _COLLECT_AFTER:
            self._give(self._striker)

    def _touched(self, before: Point, now: Point) -> bool:
        """Judged along the ball's whole path, so that no shot is too fast to be touched."""
        travelled = math.dist(before, now)
        for name, guard, at, actor in self._guards:
            here = at.x, at.y
            if math.dist(here, now) > guard.reach + travelled:
                continue
            if distance_to_segment(here, before, now) <= guard.reach:
                speed = math.hypot(self._ball.vx - at.vx, self._ball.vy - at.vy)
                robbed = self._striker_name if self._carrier is not None else ""
                self._match.events.append(Event("touch", name.text, robbed, speed))
                self._give(at)
                actor.facts.add("won")
                self._match.finish(guard.outcome)
                return True
        return False

    def _left_the_pitch(self, now: Point) -> bool:
        """The whole of the ball must cross the line."""
        left, bottom, right, top = self._match.scene.bounds
        (x, y), radius = now, self._radius
        if left - radius <= x <= right + radius and bottom - radius <= y <= top + radius:
            return False
        scored = x > right and abs(y - self._goal_at.y) < self._goal.width / 2
        self._give(None)
        if scored:
            self._actor.facts.add("won")
        self._match.finish("goal" if scored else "out")
        return True


def celebrate(match: Match) -> System:
    actors = match.world.query(Actor)
    joy = Intent(act=Act("celebrate"), face=math.pi)  # toward the camera

    def after_the_whistle() -> None:
        if match.outcome is not None:
            for (actor,) in actors:
                if "won" in actor.facts:
                    actor.intent = joy

    return after_the_whistle

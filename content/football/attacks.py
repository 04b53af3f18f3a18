"""What can happen to one attack. Balls and players are given as their rows."""

import math
from random import Random

from touchline.components.motor import MotorStatus
from touchline.components.spatial import Scatter, Spatial
from touchline.content.football.components import Attack, Carrier, Chance, Guard, Striker
from touchline.content.football.halves import halves_of
from touchline.content.football.possession import possession_of
from touchline.engine.column_store import NOBODY, Index
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import to_ticks
from touchline.engine.support.geometry import distance_to_segment

COLLECT_AFTER = to_ticks(0.5)  # so that a striker does not collect their own shot as it leaves


class Attacks:
    def __init__(self, batch: MatchBatch) -> None:
        self._batch, self._halves, self._possession = batch, halves_of(batch), possession_of(batch)
        self._attack, self._carrier, self._at, self._guard, self._status = map(
            batch.world.store.fields, (Attack, Carrier, Spatial, Guard, MotorStatus)
        )

    def begin(self, ball: int) -> None:
        attack, match = self._attack, self._batch.match_at(ball)
        self._limit_time(ball)
        attack.shot_at[ball] = self._batch.clock.tick
        self._settle(ball, None, "")
        if starts_loose(match, self._batch.name_at(ball)):
            attack.shot_at[ball] -= COLLECT_AFTER + 1
        else:
            self._possession.give_to(ball, attack.striker[ball], in_front=True)
        attack.before_x[ball], attack.before_y[ball] = self._at.x[ball], self._at.y[ball]

    def begin_again(self, balls: Index) -> None:
        """After a restart, which has put back what `begin` did at tick 0 but moved the players."""
        attack, carrier, at = map(self._batch.world.columns, (Attack, Carrier, Spatial))
        attack.shot_at[balls] += self._batch.clock.tick
        passed_to = carrier.name[balls]  # by a game, as its systems were built
        for ball, player in zip(balls.tolist(), carrier.player[balls].tolist(), strict=True):
            self._limit_time(ball)
            self._possession.give(ball, player, in_front=True)
        carrier.name[balls] = passed_to
        attack.before_x[balls], attack.before_y[balls] = at.x[balls], at.y[balls]

    def shoot(self, ball: int) -> None:
        attack, at, match = self._attack, self._at, self._batch.match_at(ball)
        shooter, act = self._carrier.name[ball], self._status.act[self._carrier.player[ball]]
        if act is None or (skill := match.find(shooter, Striker)) is None:
            return
        if (target := act.target) is None:
            goal = self._halves.goal_at(match, attack.origin[ball])[1]
            target = goal.x, goal.y
        aim = math.atan2(target[1] - at.y[ball], target[0] - at.x[ball])
        aim += chance(match, "shots").gauss(0, skill.shot_error)
        at.vx[ball] = skill.shot_speed * math.cos(aim)
        at.vy[ball] = skill.shot_speed * math.sin(aim)
        attack.shot_at[ball], attack.striker[ball] = self._batch.clock.tick, shooter
        self._possession.give(ball, NOBODY)
        match.events.append(Event("kick", shooter, strength=skill.shot_speed))

    def try_to_touch(self, ball: int, guard: int) -> None:
        """Judged along the ball's whole path, so that no shot is too fast to be touched."""
        attack, at = self._attack, self._at
        path = (attack.before_x[ball], attack.before_y[ball]), (at.x[ball], at.y[ball])
        gap = distance_to_segment((at.x[guard], at.y[guard]), *path)
        if gap <= self._guard.reach[guard] and not attack.outcome[ball]:
            name = self._batch.name_at(guard)
            speed = math.hypot(at.vx[ball] - at.vx[guard], at.vy[ball] - at.vy[guard])
            event = Event("touch", name, self._carrier.name[ball], speed)
            self._batch.match_at(ball).events.append(event)
            self._possession.give_to(ball, name)
            self._settle(ball, self._guard.outcome[guard], name)

    def cross_the_line(self, ball: int) -> None:
        origin, at = self._attack.origin[ball], self._at
        goal, middle = self._halves.goal_at(self._batch.match_at(ball), origin)
        goal_line = origin[0] + self._batch.scene.bounds[2]
        if abs(at.y[ball] - middle.y) < goal.width / 2 and at.x[ball] > goal_line:
            self._settle(ball, "goal", self._carrier.name[ball] or self._attack.striker[ball])
        else:
            self._settle(ball, "out", "")
        self._possession.give(ball, NOBODY)

    def _limit_time(self, ball: int) -> None:
        skill = self._batch.match_at(ball).find(self._attack.striker[ball], Striker)
        limit, now = skill and skill.restarts_within, self._batch.clock.tick
        self._attack.restarts_at[ball] = now + to_ticks(limit) if limit else math.inf

    def _settle(self, ball: int, outcome: str | None, winner: str) -> None:
        self._attack.outcome[ball], self._attack.winner[ball] = outcome, winner


def attacks_of(batch: MatchBatch) -> Attacks:
    return batch.world.resource(Attacks, lambda: Attacks(batch))


def starts_loose(match: Match, ball: str) -> bool:
    """Whether it lies where it was placed."""
    return match.tick == 0 and match.find(ball, Scatter) is not None


def chance(match: Match, purpose: str) -> Random:
    draws = match.resource(Chance)
    if purpose not in draws:
        draws[purpose] = match.random(purpose)
    return draws[purpose]

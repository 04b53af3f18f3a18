"""A scripted team player. Places are complex numbers, x + iy, and it always attacks +x."""

import math
from dataclasses import dataclass
from random import Random

from touchline.content.duel.scripts import compass_point
from touchline.engine.perception import View
from touchline.engine.scripts import STAND, Wish

_GOAL, _MOUTH, _WALL = 12.5, 2.25, 6.0  # m from the centre
_COASTING = 0.35  # s for which its own speed carries it on
_THERE = 0.4  # m from the place that it wants
_KICKS, _PASSES = 1.0, 1.25  # m between centres, from which each will soon reach
_RANGE = 9.0  # m from the goal, for a shot
_SHOT = 4.0  # m/s toward its goal, from which the keeper expects the ball
_LANE = 1.0  # m between a rival and the path of a pass
_ROOM = 4.0  # m that it keeps from its mates


@dataclass(frozen=True, slots=True)
class _Sight:
    at: complex
    velocity: complex
    ball: complex
    rolling: complex
    mates: list[complex]  # nearest first
    rivals: list[complex]


@dataclass
class TeamPlayer:
    """The nearest to the ball plays it, the hindmost keeps goal, and the rest find room or mark."""

    SUBJECTS = 7

    random: Random
    attacks: float  # 1 toward +x, as red does, or -1
    late: float = 0.2  # s by which it sees others, and which it allows for

    def __call__(self, view: View) -> Wish:
        seen, (nearer_ball, nearer_goal, attacking) = self._sight(view), view[28:31]
        act = ""
        if not nearer_ball:
            way, act = _play_the_ball(seen)
        else:
            alone = len(seen.mates) < 2
            if not nearer_goal and not (alone and attacking and seen.ball.real > -6):
                place = _goalkeeping(seen)
            else:
                place = _opening(seen, nearer_goal) if attacking else _marking(seen)
            way = place - seen.at - _COASTING * seen.velocity
            if abs(way) < _THERE:
                way = 0j
        way = complex(self.attacks * way.real, way.imag)
        if act:
            return f"{compass_point(way)}_{act}"
        return (way.real, way.imag) if way else STAND

    def _sight(self, view: View) -> _Sight:
        own, other = ((0, 3, 4), (1, 5, 6))[:: int(self.attacks)]
        places, velocities = (
            [complex(self.attacks * view[n], view[n + 1]) for n in range(first, 28, 4)]
            for first in (0, 2)
        )
        now = [at + self.late * velocity for at, velocity in zip(places, velocities, strict=True)]
        mates, rivals = ([now[n] for n in it if now[n] == now[n]] for it in (own[1:], other))
        return _Sight(places[own[0]], velocities[own[0]], now[2], velocities[2], mates, rivals)


def _play_the_ball(seen: _Sight) -> tuple[complex, str]:
    to_ball = seen.ball - seen.at
    gap = abs(to_ball)
    ball = seen.ball + min(0.8, gap / 5) * seen.rolling
    line = _unit(complex(_GOAL + 0.3, math.copysign(1.2, ball.imag)) - ball)
    in_range = abs(_GOAL - ball) < _RANGE
    if gap < _KICKS and in_range and _on_target(seen.ball, to_ball):
        return to_ball, "kick"
    mate = _best_receiver(seen)
    if mate is not None:
        if gap < _PASSES:
            return mate - seen.at, "pass"
        return ball - seen.at - _COASTING * (seen.velocity - seen.rolling) * 0.5, ""
    offset = (seen.at - ball) / line  # real: past the ball, toward the goal
    if offset.real < -abs(offset.imag):
        aim = ball - 0.45 * line
    else:  # go round it
        aim = ball + line * complex(-1, math.copysign(0.8, offset.imag))
    way = aim - seen.at - _COASTING * seen.velocity
    pressed = any(abs(rival - ball) < 1.5 for rival in seen.rivals)
    return way, "kick" if gap < _KICKS and offset.real < -0.3 and pressed else ""


def _on_target(ball: complex, way: complex) -> bool:
    return way.real > 0 and abs(ball.imag + way.imag / way.real * (_GOAL - ball.real)) < _MOUTH


def _best_receiver(seen: _Sight) -> complex | None:
    """An open mate who is better placed, if there is one."""

    def worth(place: complex) -> float:
        space = min((abs(rival - place) for rival in seen.rivals), default=3.0)
        return 1.5 * min(space, 3.0) - abs(_GOAL - place)

    open_mates = [
        mate
        for mate in seen.mates
        if 2.5 < abs(mate - seen.ball) < 11
        and abs(mate + _GOAL) > 3  # never toward its own goal
        and all(_beside(rival, seen.ball, mate) > _LANE for rival in seen.rivals)
    ]
    best = max(open_mates, key=worth, default=None)
    return best if best is not None and worth(best) > worth(seen.ball) else None


def _goalkeeping(seen: _Sight) -> complex:
    """In the way of a shot, or else between the ball and the goal; farther out as it goes away."""
    if seen.rolling.real < -_SHOT:
        across = (
            seen.ball.imag + (1 - _GOAL - seen.ball.real) * seen.rolling.imag / seen.rolling.real
        )
        return complex(1 - _GOAL, max(-_MOUTH, min(_MOUTH, across)))
    away = seen.ball + 0.3 * seen.rolling + _GOAL
    return -_GOAL + _unit(away) * max(1.0, 0.5 * (abs(away) - 10))


def _opening(seen: _Sight, nearer_goal: float) -> complex:
    """Ahead of the ball and to one side of it, clear of mates and rivals."""
    side = math.copysign(1, seen.at.imag - 0.5 * seen.ball.imag)
    x = min(seen.ball.real + 5, _GOAL - 4)
    place = complex(x, side * min(3.5, 0.5 * (_GOAL - x)))
    return _within(place + _away(seen.at, seen.mates, _ROOM) + _away(seen.at, seen.rivals, 2.0))


def _marking(seen: _Sight) -> complex:
    """On the goal side of the nearest rival who has neither the ball nor a marker."""
    free = [
        rival
        for rival in seen.rivals
        if abs(rival - seen.ball) > 2
        and rival.real < seen.ball.real + 3
        and all(abs(mate - rival) > abs(seen.at - rival) for mate in seen.mates)
    ]
    if free:
        place = free[0] + 0.8 * _unit(-_GOAL - free[0]) + 0.6 * _unit(seen.ball - free[0])
    else:
        place = seen.ball + 3.5 * _unit(-_GOAL - seen.ball)
    return _within(place + _away(seen.at, seen.mates, _ROOM))


def _away(at: complex, others: list[complex], room: float) -> complex:
    return sum((_unit(at - each) * 2 * max(0.0, room - abs(at - each)) for each in others), 0j)


def _within(place: complex) -> complex:
    x, y = _GOAL - 1.5, _WALL - 1
    return complex(max(-x, min(x, place.real)), max(-y, min(y, place.imag)))


def _beside(place: complex, start: complex, end: complex) -> float:
    """How far a place is from a path, or infinity if it is behind the start."""
    offset = (place - start) / _unit(end - start)
    if offset.real < 0:
        return math.inf
    return abs(offset - min(offset.real, abs(end - start)))


def _unit(way: complex) -> complex:
    return way / abs(way) if way else 1 + 0j

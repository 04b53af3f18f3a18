"""Between a role's named actions and the intents that bodies take."""

import functools
import math
from collections.abc import Mapping
from dataclasses import replace

from touchline.components.intent import Act, Hold, Intent, Move, Seek, Steer
from touchline.components.values import Point
from touchline.engine.scenes.scene import Action

STANDING_SPEED = 0.3  # m/s; a slower wish than this counts as standing
STANDING_DISTANCE = 0.15  # m; and so does seeking a nearer point than this


class ActionSet:
    """A role's actions, with the intent of each for a body of the given top speed.

    Content measures targets from the actor's `origin`; intents give them in the world.
    """

    def __init__(
        self,
        actions: Mapping[str, Action],
        max_speed: float,
        origin: Point = (0.0, 0.0),
        *,
        interrupts: bool = False,
    ) -> None:
        self.names = list(actions)
        self.actions = [_moved(action, origin) for action in actions.values()]
        self.index_of = {name: index for index, name in enumerate(actions)}
        self.intents = [_intent(action, max_speed, interrupts) for action in self.actions]
        plain = [(i, action) for i, action in enumerate(self.actions) if action.act is None]
        self._by_button: dict[str, list[int]] = {}
        for index, action in enumerate(self.actions):
            for button in action.buttons:
                self._by_button.setdefault(button, []).append(index)
        self._runs = [(i, *_unit(action.direction)) for i, action in plain if action.direction]
        self._places = {a.target: i for i, a in reversed(plain) if a.target and not a.direction}
        self.stand = next((i for i, a in plain if not (a.direction or a.target)), 0)

    def toward(self, x: float, y: float) -> int:
        """The run that is nearest to a direction, or standing for (0, 0) and for NaN."""
        if not abs(x) + abs(y) > 0 or not self._runs:
            return self.stand
        return max(self._runs, key=lambda run: run[1] * x + run[2] * y)[0]

    def pressed(self, button: str, run: int) -> Intent | None:
        """What a button does during a run. Of its actions, the one most in line with that run.

        One that has no direction of its own, or is held, leaves the player running.
        """
        x, y = self.actions[run].direction or (0.0, 0.0)

        def alignment(index: int) -> tuple[float, int]:
            way = self.actions[index].direction
            return (way[0] * x + way[1] * y) / math.hypot(*way) if way else 0.0, index

        if not (bound := self._by_button.get(button)):
            return None
        action, intent = self.actions[best := max(bound, key=alignment)], self.intents[best]
        if action.act and (action.held or not action.direction):
            return replace(self.intents[run], act=intent.act)
        return intent

    def label(self, intent: Intent, position: Point) -> int:
        """The action that is most like any intent, whoever gave it."""
        run = self._run(intent.move, position)
        if act := intent.act:
            alike = [i for i, action in enumerate(self.actions) if action.act == act.name]
            if alike:
                aim, way = act.target or position, self.actions[run].direction
                alike.sort(key=lambda i: self.actions[i].direction != way)
                return min(alike, key=lambda i: math.dist(self.actions[i].target or aim, aim))
        return run

    def _run(self, move: Move, position: Point) -> int:
        if isinstance(move, Steer) and math.hypot(*move.velocity) >= STANDING_SPEED:
            return self.toward(*move.velocity)
        if isinstance(move, Seek) and move.point in self._places:
            return self._places[move.point]
        if isinstance(move, Seek) and math.dist(move.point, position) >= STANDING_DISTANCE:
            return self.toward(move.point[0] - position[0], move.point[1] - position[1])
        return self.stand


def _moved(action: Action, origin: Point) -> Action:
    if action.target is None or not any(origin):
        return action
    return replace(action, target=(action.target[0] + origin[0], action.target[1] + origin[1]))


@functools.lru_cache(maxsize=1024)  # so that a crowd shares a few intents, which stay in the cache
def _intent(action: Action, max_speed: float, interrupts: bool) -> Intent:
    act = Act(action.act, action.target) if action.act else None
    if action.direction is None:
        move = Seek(action.target) if action.target and not act else Hold()
        return Intent(move, act=act, interrupts=interrupts)
    x, y = _unit(action.direction)
    return Intent(Steer((x * max_speed, y * max_speed)), act=act, interrupts=interrupts)


def _unit(direction: Point) -> Point:
    length = math.hypot(*direction)
    return direction[0] / length, direction[1] / length

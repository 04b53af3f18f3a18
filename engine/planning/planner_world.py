"""What the planner asks of a world, and what it expects that world to become."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from touchline.engine.errors import TouchlineError
from touchline.engine.planning.knowledge import BoundMotion, covers
from touchline.engine.planning.strips import Fact


class ImpossibleError(TouchlineError):
    """No plan reaches the goal."""


class SetbackError(Exception):
    """The world was not as a plan assumed. It is worth planning again."""


class PlannerWorld(Protocol):
    def holds(self, fact: Fact) -> bool:
        """Sensed, or else remembered from add and delete lists."""

    def remember(self, add: Iterable[Fact], delete: Iterable[Fact]) -> list[Fact]:
        """Record a finished motion's effects. Returns those that the world contradicts."""

    def distance(self, one: str, other: str) -> float: ...

    def fix_spot(self, spot: str) -> None:
        """Fix where a spot is, from where its anchor is now."""

    def perform(self, primitive: BoundMotion) -> Iterator[None]:
        """Yields once for each tick that it takes. It may raise `SetbackError`."""


class PredictedWorld:
    """The world as it will be after some motions."""

    def __init__(self, world: PlannerWorld) -> None:
        self.world = world
        self.effects: list[tuple[Fact, bool]] = []  # oldest first

    def expect(self, add: Iterable[Fact], delete: Iterable[Fact]) -> None:
        self.effects += [(fact, False) for fact in delete] + [(fact, True) for fact in add]

    def holds(self, fact: Fact) -> bool:
        if fact[0] == "not":
            return not self.holds(fact[1:])
        for pattern, value in reversed(self.effects):
            if covers(pattern, fact):
                return value
        return self.world.holds(fact)

"""A motion queue for each object. Together they keep characters from undoing each other's plans."""

import bisect
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from touchline.engine.planning.goals import PlanStep


@dataclass(slots=True, eq=False)
class Booking:
    """One step's place in the queue of every object that it moves."""

    task: int  # older tasks have lower numbers, and the right of way
    step: PlanStep
    objects: Collection[str]
    running: bool = False


class MotionQueues:
    """A task only ever waits for an older one or for a running step, so nothing deadlocks."""

    def __init__(self) -> None:
        self._queues: dict[str, list[Booking]] = {}

    def of(self, name: str) -> list[Booking]:
        return self._queues.get(name, [])

    def add(self, booking: Booking) -> None:
        for name in booking.objects:
            bisect.insort(self._queues.setdefault(name, []), booking, key=lambda each: each.task)

    def remove(self, booking: Booking) -> None:
        for name in booking.objects:
            if booking in self.of(name):
                self._queues[name].remove(booking)

    def in_the_way(self, booking: Booking) -> Booking | None:
        """A step of another task that must come first: it has an object, or the two would clash."""
        for name, other in self._bookings():
            if other.task != booking.task and (other.running or other.task < booking.task):
                step = booking.step
                if name in booking.objects or step.undoes(other.step) or other.step.undoes(step):
                    return other
        return None

    def _bookings(self) -> Iterator[tuple[str, Booking]]:
        return ((name, booking) for name, queue in self._queues.items() for booking in queue)

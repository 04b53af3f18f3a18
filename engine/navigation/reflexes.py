"""How the controller reads a scene: which DLA each situation calls for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from touchline.engine.navigation import dlas
from touchline.engine.navigation.dlas import Dla, DlaRequest
from touchline.engine.navigation.senses import SORT_MASK, Sort
from touchline.engine.navigation.surroundings import Surroundings

_SMALL = 1.2  # m across; anything larger is gone round


@dataclass(frozen=True, slots=True)
class Reflex:
    """A DLA, with the controller's rule for starting it."""

    dla: type[Dla]
    called_for: Callable[[Surroundings, DlaRequest], int | None]
    """`None` if it is not; otherwise the id of its subject, or 0 if it has none."""
    urgency: int  # it interrupts any DLA that is less urgent
    fallback: str | None = None  # to start on the same subject if it fails


def _face_to_face(around: Surroundings, cue: DlaRequest) -> int | None:
    """Of two who block each other, the one with the higher id yields first."""
    if cue.stalled < 0.7 or (person := dlas.person_ahead(around, cue)) is None:
        return None
    patience = 0.7 if around.body.id > person.id else 3.5
    hemmed_in = len(around.offsets) and np.abs(around.points - person.position).min() < 1.0
    close = abs(person.position - around.here) < 1.5
    return person.id if cue.stalled >= patience and hemmed_in and close else None


def _door(around: Surroundings, cue: DlaRequest) -> int | None:
    if (around.sorts == Sort.DOOR).any():
        blocker = dlas.obstacle_ahead(around, cue)
        if blocker & SORT_MASK == Sort.DOOR:
            return blocker
    return None if cue.doorway is None else 0


def _leader(around: Surroundings, cue: DlaRequest) -> int | None:
    return cue.leader if dlas.leader_in_view(around, cue) else None


def _passer_by(around: Surroundings, cue: DlaRequest) -> int | None:
    person = dlas.person_ahead(around, cue)
    if person and not person.standing:
        return person.id
    return 0 if dlas.crowding_ahead(around, cue) >= dlas.CROWD else None


def _small_obstacle(around: Surroundings, cue: DlaRequest) -> int | None:
    if (person := dlas.person_ahead(around, cue)) and person.standing:
        return person.id if dlas.crowding_ahead(around, cue) < dlas.CROWD else None
    if blocker := _furniture(around, cue):
        outline = around.points[around.ids == blocker]
        return blocker if np.abs(outline - outline[0]).max() < _SMALL else None
    return None


def _furniture(around: Surroundings, cue: DlaRequest) -> int | None:
    if not (around.sorts == Sort.FURNITURE).any():
        return None
    blocker = dlas.obstacle_ahead(around, cue)
    return blocker if blocker & SORT_MASK == Sort.FURNITURE else None


def _corridor(around: Surroundings, cue: DlaRequest) -> int | None:
    if not len(around.offsets):
        return None
    width = sum(around.sides(cue.aim))
    return 0 if 2 * around.body.radius < width < dlas.CORRIDOR_WIDTH else None


REFLEXES = {
    "give_way": Reflex(dlas.GiveWay, _face_to_face, 90),
    "look_around": Reflex(dlas.LookAround, lambda around, cue: None, 80),  # started on purpose
    "follow": Reflex(dlas.Follow, _leader, 70),
    "avoid": Reflex(dlas.Avoid, _small_obstacle, 60, fallback="go_round"),
    "go_round": Reflex(dlas.GoRound, _furniture, 50),
    "cross": Reflex(dlas.Cross, _passer_by, 40),
    "pass_door": Reflex(dlas.PassDoor, _door, 30),
    "between": Reflex(dlas.Between, _corridor, 20),
    "walk": Reflex(dlas.Walk, lambda around, cue: 0, 0),
}
"""By the names that logs give them."""

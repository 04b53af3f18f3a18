"""Reading the component fields that a scene declares, for actors and for outside agents."""

import math
from collections.abc import Callable, Sequence

from touchline.engine.match import Match
from touchline.engine.scenes.scene import SELF

_GREATEST = 1e12  # that a log holds


def field_reader(match: Match) -> Callable[[str, Sequence[str]], tuple[float, ...]]:
    """Given an actor and its subjects. A field that is absent, or not a number, is NaN."""
    scene = match.scene
    wanted = [
        (
            None if each.of == SELF else scene.subjects.index(each.of),
            match.app.components[each.component],
            each.field,
        )
        for each in scene.fields
    ]

    def number(name: str, kind: type, field: str) -> float:
        value = getattr(match.find(name, kind), field, None)
        return float(value) if value is not None and abs(value) <= _GREATEST else math.nan

    return lambda actor, subjects: tuple(
        number(actor if slot is None else subjects[slot], kind, field)
        for slot, kind, field in wanted
    )

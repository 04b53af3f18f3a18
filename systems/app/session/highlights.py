"""The end of a round that is worth seeing again, and how good it was."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from touchline.components.values import Point3
from touchline.engine.formats.control_log import PEOPLE, Log, Row
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.spawns import actors_in
from touchline.engine.schedule import to_ticks
from touchline.systems.app.session.rounds import RoundResult

FOLLOW_THROUGH = to_ticks(0.4)  # shown after the outcome, where a log has ended
_RUN_UP = to_ticks(1.3)  # shown before the deciding event
_SHORTEST, _LONGEST = to_ticks(1.8), to_ticks(3.5)  # before the outcome
_LONG_SHOT = 12.0  # m; after a shorter one the scorer stays in the picture
_LEFT_BEHIND = 6.0  # m between the scorer and a long shot, from which the camera goes with it


@dataclass(frozen=True, slots=True)
class HighlightClip:
    result: RoundResult
    name: str  # what the scene calls it
    log: Log
    start: int  # tick
    scorer: str = ""  # an actor
    thing: str = ""  # the entity that the scorer sent on its way
    distance: float = 0.0  # m from the scorer to where that was at the outcome

    @property
    def by_a_person(self) -> bool:
        return any(seat.source in PEOPLE for seat in self.log.seats.get(self.scorer, ()))

    def framed(self, places: Mapping[str, Point3]) -> list[Point3]:
        """Of where everything is, what the camera should show."""
        own = [places[name] for name in (self.scorer, self.thing) if name in places]
        is_far = len(own) == 2 and self.distance > _LONG_SHOT and math.dist(*own) > _LEFT_BEHIND
        return own[1:] if is_far else own


def clip_of(
    scene: Scene, result: RoundResult, played: MemoryLog, afterwards: Sequence[Row]
) -> HighlightClip | None:
    """If the scene makes a highlight of the round's outcome."""
    outcome = scene.outcomes.get(result.outcome or "")
    if outcome is None or outcome.highlight is None or not len(played):
        return None
    log, end = played.log(), len(played) - 1
    extra = (
        structs.replace(row, tick=tick, labels=log.rows[end].labels, bars=log.rows[end].bars)
        for tick, row in enumerate(afterwards, end + 1)
    )
    whole = replace(log, rows=[*log.rows, *extra])
    clip = HighlightClip(result, outcome.highlight.name, whole, max(0, end - _SHORTEST))
    roles = {name: each.role for name, each in actors_in(log, scene).items()}
    deeds = [
        (row, event.actor)
        for row in log.rows[-_LONGEST:]
        for event in row.events
        if event.name == outcome.highlight.after and event.actor in row.state
    ]
    if not deeds or outcome.rewards.get(roles.get(deeds[-1][1]) or "", 0) <= 0:
        return clip  # it went in by itself, or off an opponent
    (row, scorer), last = deeds[-1], log.rows[end].state
    at = row.state[scorer][:2]
    things = [name for name in row.state if name not in roles and name in last]
    thing = min(things, key=lambda name: math.dist(at, row.state[name][:2]), default="")
    return replace(
        clip,
        start=max(0, end - _LONGEST, min(clip.start, row.tick - _RUN_UP)),
        scorer=scorer,
        thing=thing,
        distance=math.dist(at, last[thing][:2]) if thing else 0.0,
    )


def best_of(clips: Iterable[HighlightClip]) -> HighlightClip | None:
    """A person's before the computer's, and then the one from farthest away."""
    return max(clips, key=lambda each: (each.by_a_person, each.distance), default=None)

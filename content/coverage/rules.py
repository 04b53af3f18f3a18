"""A drill ends at the throw, and is judged by how near a defender is to its target."""

import math
from dataclasses import dataclass

from touchline.components.spatial import Spatial
from touchline.components.values import Positive
from touchline.content.coverage.playbook import Cover, Playbook
from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks


@dataclass(slots=True)
class Throw:
    reach: Positive  # m within which the target counts as covered


def judge_throw(match: Match) -> System | None:
    drills = match.world.query(Playbook, Throw)
    if not drills:
        return None
    drill, throw = drills[0]
    target, defenders = match.get(drill.play.target, Spatial), match.world.query(Cover, Spatial)
    last_tick, reach = to_ticks(drill.play.seconds) - 1, throw.reach

    def judge() -> None:
        if match.tick == last_tick:
            near = (math.hypot(at.x - target.x, at.y - target.y) <= reach for _, at in defenders)
            match.finish("covered" if any(near) else "open")

    return judge

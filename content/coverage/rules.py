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


def judge_throw(match: Match) -> System:
    drills, defenders = match.world.query(Playbook, Throw), match.world.query(Cover, Spatial)

    def judge() -> None:
        for playbook, throw in drills:
            if match.tick == to_ticks(playbook.play.seconds) - 1:
                target = match.find(playbook.play.target, Spatial)
                is_open = target is not None and all(
                    math.hypot(at.x - target.x, at.y - target.y) > throw.reach
                    for _, at in defenders
                )
                match.finish("open" if is_open else "covered")

    return judge

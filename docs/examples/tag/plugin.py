"""Tag: a whole game outside the packages. Run it with `touchline menu docs/examples/tag`."""

import math
from dataclasses import dataclass
from random import Random

from touchline.components.spatial import Spatial
from touchline.engine.match import Match
from touchline.engine.perception import View
from touchline.engine.plugins import App
from touchline.engine.schedule import Stage, System
from touchline.engine.scripts import Script, Wish


@dataclass
class Tagger:
    reach: float  # m


def judge(match: Match) -> System:
    tagger = match.get("chaser", Tagger)
    chaser, runner = match.get("chaser", Spatial), match.get("runner", Spatial)

    def tick() -> None:
        if math.hypot(chaser.x - runner.x, chaser.y - runner.y) < tagger.reach:
            match.finish("tagged")

    return tick


def chase(random: Random) -> Script:
    def wish(view: View) -> Wish:
        x, y, _, _, runner_x, runner_y, runner_vx, runner_vy = view
        return runner_x + 0.4 * runner_vx - x, runner_y + 0.4 * runner_vy - y

    return wish


def flee(random: Random) -> Script:
    def wish(view: View) -> Wish:
        chaser_x, chaser_y, _, _, x, y, _, _ = view
        gap = math.hypot(x - chaser_x, y - chaser_y)
        # Away from the chaser, round the yard, and back from the fence.
        return (x - chaser_x) / gap - y / 8 - x / 6, (y - chaser_y) / gap + x / 6 - y / 8

    return wish


def register(app: App) -> None:
    app.add_components(Tagger)
    app.add_system(Stage.RULES, judge, when=Tagger)
    app.scripts.update(chase=chase, flee=flee)

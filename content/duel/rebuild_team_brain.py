"""Rebuilds the team game's brain: `python -m touchline.content.duel.rebuild_team_brain`."""

import itertools
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from touchline.engine.clone.brain import Clone
from touchline.engine.formats.play_table import PlayTable, join
from touchline.engine.games import load_app, open_scene
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.network_method import by_actor, table_of
from touchline.engine.match import Match
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.training import Progress
from touchline.engine.scenes.scene import Scene, Style
from touchline.engine.scenes.tables import Location
from touchline.engine.seats import make_lineup
from touchline.systems.app.cli.output import progress_bar
from touchline.systems.brains.scripted import style_seat

ROWS = 400_000
_LONGEST = 30.0  # s of a point
_SIDES = (2, 3, 2, 4, 2, 3, 5)  # small teams give fewer rows, but more of them are on the ball
_OFF_THE_BALL = 0.4  # the weight of such a row; the few on the ball decide the game


def rebuild(output: Path = Path(__file__).parent / "brains" / "teams", rows: int = ROWS) -> None:
    with progress_bar() as report:
        clone = Clone.learn(_practice(rows, report), None, 0, partial(report, "Learning"))
    replace(clone, teachers=["scripted:passer"], games=[], learned=[]).save(output / "prior.brain")


def _practice(rows: int, report: Progress) -> PlayTable:
    app, tables = load_app(), list[PlayTable]()
    scenes = [
        open_scene(app, "teams", {"side": side, "kickoff": kickoff}, seconds=_LONGEST)
        for kickoff in ("red", "blue")
        for side in _SIDES
    ]
    for game, scene in enumerate(itertools.cycle(scenes)):
        if (done := sum(map(len, tables))) >= rows:
            break
        report("Playing", done / rows)
        lineup = make_lineup(app, scene, dict.fromkeys(scene.roles, "scripted:chaser"))
        teachers = ["red", "blue"] if game % 3 else ["red"]
        for role in teachers:
            lineup[role] = [style_seat("passer", _alert(scene, role), Location(role))]
        with Match(app, scene, lineup, game, journal=(journal := MemoryLog())) as match:
            match.play()
        examples = examples_by_role(replace(journal.log(), path=Path(str(game))), scene)
        for role in teachers:
            lesson = Lesson(scene, role, examples[role], {}, print).only(by_actor(examples[role]))
            nearer_ball = np.array([each.fields[0] for each in lesson.examples])
            tables.append(table_of(lesson, np.where(nearer_ball, _OFF_THE_BALL, 1.0)))
    return join(tables, "teams")


def _alert(scene: Scene, role: str) -> Style:
    """The passer without its delay, since a network sees the present and adds its own errors."""
    style = scene.roles[role].styles["passer"]
    return replace(style, delay=0.0, wobble=0.05, lapse=0.0, tuning=style.tuning | {"late": 0.0})


if __name__ == "__main__":
    rebuild()

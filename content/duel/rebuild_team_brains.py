"""Rebuilds the team game's brains: `python -m touchline.content.duel.rebuild_team_brains`."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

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

_PLAYERS = 48  # in the prior
_LONGEST = 30.0  # s of a point
_SIDES = (2, 3, 2, 4, 2, 3, 5)  # small teams give fewer rows, but more of them are on the ball
_OFF_THE_BALL = 0.4  # the weight of such a row; the few on the ball decide the game


_Teacher = Callable[[Scene, str, int], tuple[str, Style]]
"""The name and style of a role's players in a game of that number."""


def rebuild(output: Path = Path(__file__).parent / "brains" / "teams") -> None:
    with progress_bar() as report:
        for teacher, rows, files in (
            (_alert_passer, 400_000, ("red", "blue")),
            (_anybody, 300_000, ("prior",)),
        ):
            table = _practice(teacher, rows, report)
            clone = Clone.learn(table, None, 0, partial(report, "Learning"))
            clone = replace(clone, teachers=["scripted:passer"], games=[], learned=[])
            for name in files:
                clone.save(output / f"{name}.brain")


def _alert_passer(scene: Scene, role: str, game: int) -> tuple[str, Style]:
    """Without its delay, since a network sees the present and adds errors of its own."""
    style = scene.roles[role].styles["passer"]
    tuning = style.tuning | {"late": 0.0}
    return "passer", replace(style, delay=0.0, wobble=0.05, lapse=0.0, tuning=tuning)


def _anybody(scene: Scene, role: str, game: int) -> tuple[str, Style]:
    """A prior of one sure player would outweigh a person's first minutes of play."""
    number = Random(f"{role} {game}").randrange(_PLAYERS)
    random = Random(number)
    style = scene.roles[role].styles["passer" if number % 3 else "chaser"]
    delay = random.uniform(0, 0.25)
    tuning = style.tuning | ({"late": delay} if number % 3 else {})
    wobble, lapse = random.uniform(0, 0.3), random.uniform(0, 0.6)
    return str(number), replace(style, delay=delay, wobble=wobble, lapse=lapse, tuning=tuning)


def _practice(teacher: _Teacher, rows: int, report: Progress) -> PlayTable:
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
        taught = ["red", "blue"] if game % 3 else ["red"]
        for role in taught:
            lineup[role] = [style_seat(*teacher(scene, role, game), Location(role))]
        with Match(app, scene, lineup, game, journal=(journal := MemoryLog())) as match:
            match.play()
        examples = examples_by_role(replace(journal.log(), path=Path(str(game))), scene)
        for role in taught:
            lesson = Lesson(scene, role, examples[role], {}, print).only(by_actor(examples[role]))
            nearer_ball = np.array([each.fields[0] for each in lesson.examples])
            weights = np.where(nearer_ball, _OFF_THE_BALL, 1.0)
            tables.append(table_of(lesson, weights, named=True))
    return join(tables, "teams")


if __name__ == "__main__":
    rebuild()

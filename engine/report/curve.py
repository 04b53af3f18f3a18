"""The learning curve: clones of more and more rounds, judged on rounds that they never saw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.likeness import Likeness
from touchline.engine.learning.verdicts import judge_of
from touchline.engine.plugins import App
from touchline.engine.report.rounds import ActorRecord
from touchline.engine.report.scores import route_likeness
from touchline.engine.runs.training import MIN_EXAMPLES

MIN_GAMES = 6
LEVEL = 0.03  # a doubling that adds less agreement than this has levelled off
_STEPS = 4
_MOST_GAMES = 64  # bounds the time that the report takes
_HELD_OUT = 4  # one game in this many


class CurvePoint(NamedTuple):
    games: int
    agreement: float  # the chance that the clone does what the person did, in held-out games
    routes: Likeness | None  # when it plays by itself


def has_enough(steps: Sequence[CurvePoint]) -> bool | None:
    """Whether the last doubling added little, and the clone already runs like the person."""
    if len(steps) < 2:
        return None
    last = steps[-1]
    return last.agreement - steps[-2].agreement < LEVEL and bool(last.routes and last.routes.alike)


def learning_curves(
    app: App,
    lessons: Mapping[str, tuple[str, Lesson]],
    person: Mapping[str, Sequence[ActorRecord]],
    play: Callable[[Mapping[str, BrainFile]], Sequence[ActorRecord]],
    progress: Callable[[float], None],
) -> dict[str, list[CurvePoint]]:
    """`lessons` gives each role's method and examples; `play` has such brains play some rounds."""
    curves: dict[str, list[CurvePoint]] = {role: [] for role in lessons}
    for step in range(_STEPS):
        brains, agreements = {}, {}
        for index, (role, (method, lesson)) in enumerate(lessons.items()):
            progress((step + index / len(lessons)) / _STEPS)
            taught, asked = _split(lesson, halvings=_STEPS - 1 - step)
            if len(taught.examples) >= MIN_EXAMPLES:
                brains[role] = app.methods[method](taught)
                agreements[role] = _agreement(brains[role], asked)
        parts = play(brains) if brains else []
        for role, brain in brains.items():
            routes = route_likeness(person[role], [part for part in parts if part.role == role])
            curves[role].append(CurvePoint(len(brain.manifest.logs), agreements[role], routes))
    return curves


def _split(lesson: Lesson, halvings: int) -> tuple[Lesson, Lesson]:
    logs = list(dict.fromkeys(example.log for example in lesson.examples))
    asked = set(logs[1::_HELD_OUT])
    rest = [log for log in logs if log not in asked][:_MOST_GAMES]
    count = round(len(rest) / 2**halvings) if len(logs) >= MIN_GAMES else 0
    taught = set(rest[:count]) if count > 1 else set()
    return (
        replace(
            lesson, examples=[each for each in lesson.examples if each.log in taught], scored=False
        ),
        replace(lesson, examples=[each for each in lesson.examples if each.log in asked]),
    )


def _agreement(file: BrainFile, asked: Lesson) -> float:
    odds = judge_of(file, asked.scene, asked.role, asked.feature_kinds).foretell(asked)
    return float(odds[np.arange(len(odds)), asked.labels()].mean())

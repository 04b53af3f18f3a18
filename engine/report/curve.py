"""The learning curve: clones of more and more rounds, judged on rounds that they never saw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
    play: Callable[[Sequence[Mapping[str, BrainFile]]], Sequence[Sequence[ActorRecord]]],
    progress: Callable[[float], None],
) -> dict[str, list[CurvePoint]]:
    """`lessons` gives each role's method and examples. `play` has each step's brains play."""
    steps: list[dict[str, BrainFile]] = [{} for _ in range(_STEPS)]
    agreements: dict[str, list[float]] = {role: [] for role in lessons}
    for index, (role, (method, lesson)) in enumerate(lessons.items()):
        taught, asked = _split(lesson)
        for step, each in enumerate(taught):
            progress((index + step / _STEPS) / len(lessons))
            if len(each.examples) >= MIN_EXAMPLES:
                steps[step][role] = brain = app.methods[method](each)
                agreements[role].append(_agreement(brain, asked))
    steps = [brains for brains in steps if brains]
    curves: dict[str, list[CurvePoint]] = {role: [] for role in lessons}
    for brains, parts in zip(steps, play(steps) if steps else [], strict=True):
        for role, brain in brains.items():
            routes = route_likeness(person[role], [part for part in parts if part.role == role])
            agreement = agreements[role][len(curves[role])]
            curves[role].append(CurvePoint(len(brain.manifest.logs), agreement, routes))
    return curves


def _split(lesson: Lesson) -> tuple[list[Lesson], Lesson]:
    """A lesson for each step, with twice the games of the one before; and the held-out one."""
    logs = list(dict.fromkeys(example.log for example in lesson.examples))
    asked = logs[1::_HELD_OUT]
    rest = [log for number, log in enumerate(logs) if number % _HELD_OUT != 1][:_MOST_GAMES]

    def of_games(games: Iterable[str]) -> Lesson:
        chosen = set(games)
        examples = [each for each in lesson.examples if each.log in chosen]
        return replace(lesson, examples=examples, scored=False)

    counts = [round(len(rest) / 2**halvings) for halvings in reversed(range(_STEPS))]
    enough = len(logs) >= MIN_GAMES
    return [of_games(rest[:n] if enough and n > 1 else ()) for n in counts], of_games(asked)


def _agreement(file: BrainFile, asked: Lesson) -> float:
    odds = judge_of(file, asked.scene, asked.role, asked.feature_kinds).foretell(asked)
    return float(odds[np.arange(len(odds)), asked.labels()].mean())

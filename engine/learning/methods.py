"""The ways of turning one role's examples into a brain: the choices of `train --method`."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile, Manifest
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.frames.scene import Scene
from touchline.engine.learning import layered, paper
from touchline.engine.learning.examples import Example
from touchline.engine.learning.features import Feature, FeatureKind, compile_features
from touchline.engine.learning.svm import Floats, Integers


@dataclass(frozen=True, slots=True)
class Lesson:
    """What there is to learn one role from."""

    scene: Scene
    role: str
    examples: Sequence[Example]
    feature_kinds: Mapping[str, FeatureKind]
    progress: Callable[[float], None]

    @property
    def actions(self) -> list[str]:
        return list(self.scene.roles[self.role].actions)

    def labels(self) -> Integers:
        actions = self.actions
        return np.array([actions.index(example.action) for example in self.examples])

    def games(self) -> Integers:
        """The number of the game that each example came from."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(each.log, len(numbers)) for each in self.examples])

    def points(self, features: Sequence[Feature], delay: int = 0) -> Floats:
        measure = compile_features(features, self.scene.observe, self.feature_kinds)
        return np.array([measure(example.view(delay)) for example in self.examples])

    def brain(
        self,
        kind: str,
        method: str,
        features: Sequence[Feature],
        scores: dict[str, float],
        stored: tuple[dict[str, Any], dict[str, NDArray[Any]]],
    ) -> BrainFile:
        teachers = {
            each.name if each.source in PEOPLE else f"{each.source}:{each.name}"
            for each in {example.teacher for example in self.examples}
        }
        manifest = Manifest(
            kind=kind,
            method=method,
            scene=self.scene.name,
            role=self.role,
            teachers=sorted(teachers),
            features=list(features),
            actions=self.actions,
            logs=[Path(log).name for log in dict.fromkeys(each.log for each in self.examples)],
            scores={"decisions": len(self.examples), **scores},
            model=stored[0],
        )
        return BrainFile(manifest, stored[1])


def learn_as_the_paper(lesson: Lesson) -> BrainFile:
    players = [kind for kind in lesson.scene.observe if kind in lesson.scene.roles]
    if lesson.role not in players:
        raise InputError(
            f"scene.{lesson.scene.name}.observe: '{lesson.role}' is not listed, so a brain could "
            "not see itself; add it and record again"
        )
    features = paper.position_features(players, lesson.scene.bounds)
    layers = paper.table_one(players, lesson.role)
    points, labels = lesson.points(features), lesson.labels()
    held_out = lesson.games() % 5 == 4
    fits, total = itertools.count(1), len(layers) * len(paper.GAMMAS) * (1 + held_out.any())

    def fitted_one() -> None:
        lesson.progress(next(fits) / total)

    scores = {}
    if held_out.any():  # The score comes from a trial model; the brain learns from every game.
        trial = paper.fit_paper(points[~held_out], labels[~held_out], layers, fitted_one)
        answers = trial.decide(points[held_out].tolist(), [Random(0)] * int(held_out.sum()))
        scores["accuracy"] = float(np.mean(answers == labels[held_out]))
    model = paper.fit_paper(points, labels, layers, fitted_one)
    return lesson.brain(layered.KIND, "paper", features, scores, model.store())


METHODS: dict[str, Callable[[Lesson], BrainFile]] = {"paper": learn_as_the_paper}
DEFAULT_METHOD = "paper"

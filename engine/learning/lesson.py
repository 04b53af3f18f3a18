"""One role's examples, in the shapes that methods of learning ask for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile, Manifest
from touchline.engine.formats.control_log import CORRECTION, PEOPLE, StoredSeat
from touchline.engine.learning.brain import STEADY
from touchline.engine.learning.examples import Example
from touchline.engine.learning.feature_sets import FeatureSet
from touchline.engine.learning.features import Feature, FeatureKind, compile_features
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.scenes.scene import Scene

CORRECTION_WEIGHT = 3.0  # of an ordinary example


def teacher_name(stored_seat: StoredSeat) -> str:
    """As a manifest lists it: a person by name, and anything else as SOURCE:NAME."""
    by_hand = stored_seat.source in (*PEOPLE, CORRECTION)
    return stored_seat.name if by_hand else f"{stored_seat.source}:{stored_seat.name}"


@dataclass(frozen=True, slots=True)
class Lesson:
    """What there is to learn one role from."""

    scene: Scene
    role: str
    examples: Sequence[Example]
    feature_kinds: Mapping[str, FeatureKind]
    progress: Callable[[float], None]
    senses: FeatureSet = field(default_factory=FeatureSet)
    base: Manifest | None = None  # of the brain whose remembered examples are among these
    prior: BrainFile | None = None  # of many players, for a method that can start from one
    scored: bool = True  # or else a method may skip what serves only its held-out scores

    @property
    def actions(self) -> list[str]:
        return list(self.scene.roles[self.role].actions)

    def delays(self, usual: Sequence[int]) -> Sequence[int]:
        """Those to try. A brain remembers its examples at one, so building on it keeps that."""
        return usual if self.base is None else [int(self.base.model.get("delay", 0))]

    def features(self) -> list[Feature]:
        return self.senses.of_role(self.scene, self.role)

    def only(self, rows: Iterable[int]) -> Self:
        return replace(self, examples=[self.examples[row] for row in rows])

    def players(self) -> list[str]:
        """The observed roles, among which this one must be."""
        players = [kind for kind in self.scene.subjects if kind in self.scene.roles]
        if self.role not in players:
            raise InputError(
                f"scene.{self.scene.name}.observe: '{self.role}' is not listed, so a brain could "
                "not see itself; add it and record again"
            )
        return players

    def corrected(self) -> NDArray[np.bool_]:
        return np.array([example.teacher.source == CORRECTION for example in self.examples])

    def weights(self) -> Floats:
        return np.where(self.corrected(), CORRECTION_WEIGHT, 1.0)

    def labels(self) -> Integers:
        actions = self.actions
        return np.array([actions.index(example.action) for example in self.examples])

    def games(self) -> Integers:
        """The number of the game that each example came from."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(each.log, len(numbers)) for each in self.examples])

    def views(self, delay: int = 0) -> Floats:
        examples, views = self.examples, np.empty((len(self.examples), len(self.scene.columns)))
        # In order of time, so that a crowd's snapshot is read once for all its actors.
        ticks = np.array([each.tick for each in examples])
        for row in np.lexsort((ticks, self.games())).tolist():
            views[row] = examples[row].view(delay)
        return views

    def points(self, features: Sequence[Feature], delay: int = 0) -> Floats:
        return self.measure(features, self.views(delay))

    def measure(self, features: Sequence[Feature], views: Floats) -> Floats:
        measure = compile_features(features, self.scene, self.feature_kinds)
        points = np.empty((len(views), len(features)))
        for point, view in zip(points, views, strict=True):  # as lists, all would take 4× the room
            point[:] = measure(view.tolist())
        return points

    def brain(
        self,
        kind: str,
        method: str,
        features: Sequence[Feature],
        scores: dict[str, float],
        stored: tuple[dict[str, Any], dict[str, NDArray[Any]]],
    ) -> BrainFile:
        stored_seats = {example.teacher for example in self.examples}
        teachers = {teacher_name(each) for each in stored_seats if each.name}
        teachers.update(self.base.teachers if self.base else ())
        steady = 2 * sum(example.steady for example in self.examples) > len(self.examples)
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
            model=stored[0] | ({STEADY: True} if steady else {}),
        )
        return BrainFile(manifest, stored[1])

"""Learning from a player's mirror image, for players who have no favourite side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from touchline.components.values import Point
from touchline.engine.learning.examples import Example
from touchline.engine.learning.lesson import Lesson
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.perception import subjects_in
from touchline.engine.scenes.scene import Action, Scene

LOPSIDED = 1.9  # standard errors of a lean, over games, from which it counts as a habit
MAX_MIRRORED = 2000  # with more than this, the player's own examples are enough
MIRROR_WEIGHT = 0.6  # of a real example


@dataclass(frozen=True, slots=True)
class Mirror:
    scene: Scene
    axis: int  # 0 flips x and 1 flips y
    middle: float
    twins: Integers  # the mirror image of each action

    @classmethod
    def of(cls, scene: Scene, role: str, coordinate: str | None) -> Self | None:
        """`None` if the game declares no symmetry, or if some action has no mirror image."""
        if coordinate is None:
            return None
        axis = "xy".index(coordinate)
        middle = (scene.bounds[axis] + scene.bounds[axis + 2]) / 2
        twins = _twins(scene.roles[role].actions, axis, middle)
        return None if twins is None else cls(scene, axis, middle, twins)

    def views(self, views: Floats) -> Floats:
        flipped = views.copy()
        subjects = subjects_in(self.scene, flipped)
        subjects[..., self.axis] = 2 * self.middle - subjects[..., self.axis]
        subjects[..., self.axis + 2] *= -1
        return flipped

    def examples(
        self, examples: Sequence[Example], actions: Sequence[str], views: Floats
    ) -> list[Example]:
        """With their actions mirrored, and these views."""
        twins = {name: actions[twin] for name, twin in zip(actions, self.twins, strict=True)}
        return [
            replace(
                each,
                remembered=view,
                action=twins[each.action],
                previous=twins.get(each.previous or ""),
            )
            for each, view in zip(examples, views.tolist(), strict=True)
        ]

    def is_lopsided(self, places: Floats, labels: Integers, games: Integers) -> bool:
        """Whether game after game leans one way, in where the player goes or in any action."""
        across = places[:, self.axis] - self.middle
        # Whoever follows a lopsided opponent leans too; that costs a mirror, and loses no habit.
        leans = [across] + [
            (labels == action).astype(float) - (labels == twin)
            for action, twin in enumerate(self.twins)
            if action < twin
        ]
        by_game = np.array([np.bincount(games, lean) for lean in leans])
        errors = np.sqrt((by_game * by_game).sum(axis=1))
        return bool((np.abs(by_game.sum(axis=1)) > LOPSIDED * errors).any())


def fair_mirror(lesson: Lesson, views: Floats, labels: Integers, games: Integers) -> Mirror | None:
    """The game's mirror, unless it has none or these examples show a favourite side."""
    mirror = Mirror.of(lesson.scene, lesson.role, lesson.senses.mirror)
    places = views[:, lesson.scene.start_of(lesson.role) :][:, :2]
    if mirror is None or not len(views) or mirror.is_lopsided(places, labels, games):
        return None
    return mirror


def _twins(actions: Mapping[str, Action], axis: int, middle: float) -> Integers | None:
    def flip(point: Point | None, about: float) -> Point | None:
        if point is None:
            return None
        return (point[0], 2 * about - point[1]) if axis else (2 * about - point[0], point[1])

    plain = [replace(action, buttons=()) for action in actions.values()]
    images = [
        replace(each, direction=flip(each.direction, 0), target=flip(each.target, middle))
        for each in plain
    ]
    if not all(image in plain for image in images):
        return None
    return np.array([plain.index(image) for image in images])

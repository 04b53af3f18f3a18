"""A scene's views and actions as the columns of a play table, in learning, play and export."""

from collections.abc import Sequence

import numpy as np

from touchline.engine.errors import InputError
from touchline.engine.learning.examples import Example
from touchline.engine.learning.mirroring import Mirror
from touchline.engine.models.arrays import Floats
from touchline.engine.models.schema import SELF, Value
from touchline.engine.perception import subjects_in
from touchline.engine.scenes.scene import VIEW_PARTS, Scene

RIVAL, MATE = "rival", "mate"


class TableColumns:
    """For one role. A table always has its player at the first of a scene's two `sides`."""

    def __init__(self, scene: Scene, role: str) -> None:
        form = scene.table
        self.readings = form.readings
        self._scene = scene
        self._turned = role in form.sides[1:]
        called = {role: SELF}
        if role in form.sides:
            called = _by_side(scene)
        things = [called.get(subject, subject) for subject in scene.subjects]
        self.names = [f"{thing}_{part}" for thing in things for part in VIEW_PARTS]
        self._units: Floats = np.array([form.units] * len(self.names) + [1.0] * len(scene.fields))
        self.names += [each.name for each in scene.fields]
        self.absent = [f"{role}_{part}" for part in VIEW_PARTS if role not in form.sides]
        """What other roles' rows call this player."""
        cells = _action_cells(scene, role)
        twins = _change_of_ends(scene).twins if self._turned else range(len(cells))
        self.actions: list[dict[str, Value]] = [cells[twin] for twin in twins]
        """The cells of each of the role's actions."""
        names = [*scene.roles[role].actions]
        self.whole_actions: list[dict[str, Value]] = [{"action": names[twin]} for twin in twins]
        """Likewise, in one column even where acts are held."""

    def state(self, views: Floats) -> Floats:
        """The columns in `names`."""
        return self._units * (other_side(self._scene, views) if self._turned else views)


def _by_side(scene: Scene) -> dict[str, str]:
    """The first side's subjects are `self`, `mate`, `mate2`…, and the other's `rival`, `rival2`…"""
    own, other = scene.table.sides
    called = {own: SELF, other: RIVAL, f"{own}2": MATE}
    for rank in range(2, scene.observe.count(own) + 1):
        called |= {f"{other}{rank}": f"{RIVAL}{rank}", f"{own}{rank + 1}": f"{MATE}{rank}"}
    return called


def other_side(scene: Scene, views: Floats) -> Floats:
    """The same moments, with the two `sides` having changed ends."""
    order = [*map(scene.columns.index, scene.columns_of_other_side)]
    turned: Floats = np.ascontiguousarray(views[:, order])
    subjects = subjects_in(scene, turned)
    subjects *= (-1, 1, -1, 1)
    subjects[..., 0] += scene.bounds[0] + scene.bounds[2]
    return turned


def from_other_side(scene: Scene, examples: Sequence[Example]) -> list[Example]:
    """One side's examples, as if the other had played them."""
    if not examples:
        return []
    names = list(scene.roles[scene.table.sides[0]].actions)
    views = other_side(scene, np.array([each.view() for each in examples]))
    return _change_of_ends(scene).examples(examples, names, views)


def _change_of_ends(scene: Scene) -> Mirror:
    mirror = Mirror.of(scene, scene.table.sides[0], "x")
    if mirror is None:
        raise InputError(f"scene.{scene.name}.table.sides: an action has no mirror image; add one")
    return mirror


def _action_cells(scene: Scene, role: str) -> list[dict[str, Value]]:
    """One column, `action`; or, where acts are held while running, `move` and one for each act.

    That is named after the first action that holds it.
    """
    actions = scene.roles[role].actions
    held = {each.act: name for name, each in reversed(actions.items()) if each.held and each.act}
    if not held:
        return [{"action": name} for name in actions]
    runs = {each.direction: name for name, each in reversed(actions.items()) if not each.act}
    return [
        {"move": runs.get(each.direction, name) if each.held else name}
        | {column: int(each.held and each.act == act) for act, column in held.items()}
        for name, each in actions.items()
    ]

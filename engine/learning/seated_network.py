"""A network's file, made ready to answer for one role of a scene."""

import math
from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from touchline.engine.clone.brain import Clone
from touchline.engine.clone.player import Codes
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.play_table import plain
from touchline.engine.learning.brain import STEADY, misfit
from touchline.engine.learning.columns import TableColumns
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.heads import Allowed
from touchline.engine.models.schema import SELF, Value
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import to_ticks

FENCES = "fences"
"""In a manifest's `model`: by action, as `RunLimits` has them."""

_Fence = tuple[float, float, float, float]
_OPEN = (math.inf,) * 4


class SeatedNetwork:
    """It translates views into the network's columns, and its choices into the role's actions."""

    def __init__(self, file: BrainFile, scene: Scene, role: str) -> None:
        self.network = Clone.of(file).network
        # In single precision, a row's last bits would depend on how many are asked at once.
        self.network.weights = {key: it.astype(float) for key, it in self.network.weights.items()}
        manifest, schema = file.manifest, self.network.schema
        steady = manifest.model.get(STEADY) or not manifest.scene
        self.every = max(1, to_ticks(1 / schema.rate)) if steady else 0
        """Ticks between decisions, or 0 for one as each motion ends."""
        try:
            if role not in scene.roles or not scene.roles[role].actions:
                raise ValueError("the scene declares no actions for that role")
            if role not in scene.observe:
                raise ValueError("the scene's `observe` does not list that role")
            self._columns = TableColumns(scene, role)
            offered = {*scene.roles[role].actions}
            self._plainer = manifest.role == role and {*manifest.actions} > offered
            """It learned this role with more actions, and plays it without them."""
            self._find_columns()
            self._find_actions()
        except ValueError as error:
            raise misfit(file, scene, role, error) from error
        try:
            fences = msgspec.convert(manifest.model.get(FENCES, {}), dict[str, _Fence])
        except msgspec.ValidationError as error:
            raise file.damaged(error) from error
        self._fences = np.array([fences.get(name, _OPEN) for name in scene.roles[role].actions])
        own = scene.start_of(role)
        self._own, self._corner = slice(own, own + 2), np.array(scene.bounds[:2])
        self._size = scene.bounds[2:] - self._corner

    def state(self, views: Floats, readings: Sequence[Mapping[str, Value]]) -> Floats:
        state = self._columns.state(views).take(self._places, axis=1)
        for index, name, words in self._others:
            cells = [each.get(name) for each in readings]
            state[:, index] = [words[cell] for cell in cells] if words else np.array(cells, float)
        return state

    def barred(self, views: Floats) -> NDArray[np.bool_]:
        """For each view and action: whether it would cross a line further than its teacher did."""
        places = (views[:, self._own] - self._corner) / self._size
        beyond = np.hstack([places, -places])[:, None] > self._fences
        return np.asarray(beyond.any(axis=2))

    def allowed(self, closed: NDArray[np.bool_]) -> Allowed:
        """Given, for each player, the actions of the role that cannot start now."""
        if not (closed.any() or self._plainer):
            return ()
        masks = [(~closed).dot(each) > 0 for each in self._members]
        return [mask | ~mask.any(axis=1, keepdims=True) for mask in masks]

    def labels(self, done: Floats) -> Integers:
        """The role's action for each row of the network's."""
        labels: Integers = self._labels[tuple(done.astype(int).T)]
        return labels

    def odds(self, outputs: Floats, last: Floats, allowed: Allowed = ()) -> Floats:
        """Of each of the role's actions."""
        known = np.isfinite(self.codes).all(axis=1)
        odds = np.zeros((len(outputs), len(self.codes)))
        odds[:, known] = self.network.joint_odds(
            outputs, last, self.codes[known].astype(int), allowed
        )
        return odds

    def _find_columns(self) -> None:
        columns = self._columns
        places = {plain(name): place for place, name in enumerate(columns.names)}
        others = {plain(name): name for name in (*columns.readings, *columns.absent)}
        self._places, self._others = [], []
        for index, column in enumerate(self.network.schema.columns):
            name = plain(column.name)
            self._places.append(places.get(name, 0))
            never_there = others.get(name) in columns.absent and not column.optional
            unseen = name not in places and name not in others
            if unseen and self._plainer and name.startswith(plain(f"{SELF}_")):
                self._others.append((index, name, Codes(())))  # such as the stamina that they spend
                continue
            if unseen or (name not in places and never_there):
                raise ValueError(f"it looks at '{column.name}', which that seat is not shown")
            if name not in places:
                self._others.append((index, others[name], Codes(column.words)))

    def _find_actions(self) -> None:
        actions, cells = self.network.schema.actions, self._columns.actions
        if [plain(each.name) for each in actions] == ["action"] and "action" not in cells[0]:
            cells = self._columns.whole_actions  # it learned where nothing was held
        elif self._plainer and "action" in cells[0] and len(actions) > 1:
            released: dict[str, Value] = {each.name: 0 for each in actions}
            cells = [released | {"move": each["action"]} for each in cells]
        names = {plain(name): name for name in cells[0]}
        if any(each.amount for each in actions) or names.keys() != {plain(a.name) for a in actions}:
            raise ValueError(
                f"it chooses {', '.join(a.name for a in actions)}, and the seat takes "
                + ", ".join(names.values())
            )
        books = [(Codes(action.values), names[plain(action.name)]) for action in actions]
        self.codes = np.array([[book[each[name]] for book, name in books] for each in cells])
        """The network's action for each of the role's, or NaN."""
        self._members = [
            (column[:, None] == np.arange(len(action.values))).astype(float)
            for action, column in zip(actions, self.codes.T, strict=True)
        ]
        for action, members in zip(actions, self._members, strict=True):
            foreign = [v for v, at in zip(action.values, members.T, strict=True) if not at.any()]
            if foreign and not self._plainer:
                raise ValueError(f"that role cannot {', '.join(map(str, foreign))}")
        # A combination that the role lacks gets the first action with the same move.
        self._labels = np.zeros([len(action.values) for action in actions], int)
        whole = [
            (n, tuple(row.astype(int)))
            for n, row in enumerate(self.codes)
            if not math.isnan(row.sum())
        ]
        for length in (1, len(actions)):
            for label, codes in reversed(whole):
                self._labels[codes[:length]] = label

"""What a brain makes of views that it is asked about outside a match, whatever its kind."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from touchline.engine.clone.samples import TableArrays
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning import layered, network_method
from touchline.engine.learning.brain import open_brain
from touchline.engine.learning.columns import MATE, RIVAL
from touchline.engine.learning.examples import Example
from touchline.engine.learning.features import FeatureKind
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.seated_network import SeatedNetwork
from touchline.engine.models.arrays import Floats, Singles
from touchline.engine.models.inputs import ROWS_REMEMBERED
from touchline.engine.models.layered import Verdicts
from touchline.engine.models.schema import Value
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import SELF, Scene

EXPLAINED = (network_method.METHOD, layered.KIND)
"""The kinds of brain that have a judge."""


class Context(NamedTuple):
    """What led up to a view. Only a network has a use for it."""

    earlier: Sequence[Example] = ()  # the actor's decisions, oldest first
    readings: Mapping[str, Value] | None = None


class Reasons(NamedTuple):
    under_way: int | None  # the action whose momentum counts
    barred: list[int]
    heeds: dict[str, float]  # how far the odds rest on each thing, as shares


class SvmJudge:
    def __init__(
        self, file: BrainFile, scene: Scene, role: str, kinds: Mapping[str, FeatureKind]
    ) -> None:
        self._brain, self._actions = open_brain(file, scene, role, kinds), file.manifest.actions
        self._model = model = self._brain.model
        names = list(scene.roles[role].actions)
        self._to_role = np.eye(len(names))[[names.index(name) for name in self._actions]]
        self._remembered: Floats | None = None
        self.delay = model.delay  # ticks
        self.layers = [layer.name for layer in model.layers]
        self.gammas = sorted({svm.gamma for layer in model.layers for svm in layer.svms})

    def judge(self, views: Floats, context: Context, gamma: float | None = None) -> Verdicts:
        verdicts = self._model.judge(self._measure(views), len(self._actions), gamma)
        return verdicts._replace(odds=verdicts.odds.dot(self._to_role))

    def reasons(self, view: Floats, context: Context) -> Reasons:
        limits, point = self._model.limits, self._measure(view)
        places = self._to_role.argmax(axis=1)
        if limits is None:
            return Reasons(None, [], {})
        barred = limits.barred(point)[0] & (self._model.judge(point, len(places)).odds[0] == 0)
        return Reasons(int(places[limits.under_way(point)[0]]), places[barred].tolist(), {})

    def distances(self, view: Floats, remembered: Floats, depth: int) -> Floats:
        if self._remembered is None:
            self._remembered = self._measure(remembered)
        layer = self._model.layers[depth]
        offsets = (self._remembered - self._measure(view))[:, layer.columns] * layer.scales
        distances: Floats = np.linalg.norm(offsets, axis=1)
        return distances

    def foretell(self, lesson: Lesson) -> Floats:
        """The odds of each action, for each of the examples."""
        return self.judge(lesson.views(self.delay), Context()).odds

    def _measure(self, views: Floats) -> Floats:
        return self._brain.measure.of_all(views)


def _topic(column: str) -> str:
    """In plain words. A player's own readings count as one thing, and so does each team."""
    if team := re.fullmatch(rf"(?:nearest )?({MATE}|{RIVAL}) ?\d*", column):
        return "own side" if team[1] == MATE else "other side"
    return SELF if column.startswith(f"{SELF}_") else column.replace("_", " ")


class NetworkJudge:
    def __init__(self, file: BrainFile, scene: Scene, role: str) -> None:
        self._brain = SeatedNetwork(file, scene, role)
        self._network = network = self._brain.network
        self._action_set = ActionSet(scene.roles[role].actions, 1.0)
        self._own = scene.start_of(role)
        topics = [_topic(each.about[-1]) for each in network.encoder.inputs]
        self._topics = np.where(network.encoder.own_actions, "own keys", topics)
        self._remembered: Singles | None = None
        self.delay, self.layers = 0, ["network"]
        self.gammas: list[float] = []

    def judge(self, views: Floats, context: Context, gamma: float | None = None) -> Verdicts:
        inputs, last = self._encode(views, context)
        return Verdicts(
            np.zeros(len(views), int), np.zeros(len(views)), self._odds(inputs, last, views)
        )

    def reasons(self, view: Floats, context: Context) -> Reasons:
        """A thing is heeded as far as the odds change when it is replaced by its average."""
        inputs, last = self._encode(view, context)
        topics = list(dict.fromkeys(self._topics.tolist()))
        blind = np.vstack([inputs, *(inputs * (self._topics != topic) for topic in topics)])
        odds = self._odds(blind, last.repeat(len(blind), axis=0), view)
        shifts = np.abs(odds[1:] - odds[0]).sum(axis=1)
        shares = (shifts / max(shifts.sum(), 1e-9)).tolist()
        under_way = None if np.isnan(last).any() else int(self._brain.labels(last)[0])
        return Reasons(
            under_way,
            np.flatnonzero(self._brain.barred(view)).tolist(),
            dict(sorted(zip(topics, shares, strict=True), key=lambda it: -it[1])),
        )

    def distances(self, view: Floats, remembered: Floats, depth: int) -> Floats:
        """In its inputs, each weighted by how much the first layer makes of it."""
        first = self._network.weights["first"]
        weights = np.linalg.norm(first, axis=1) * ~self._network.encoder.own_actions
        if self._remembered is None:
            self._remembered = self._encode(remembered, Context())[0]
        offsets = (self._remembered - self._encode(view, Context())[0]) * weights
        distances: Floats = np.linalg.norm(offsets, axis=1)
        return distances

    def foretell(self, lesson: Lesson) -> Floats:
        order, network = network_method.by_actor(lesson.examples), self._network
        views = lesson.views()
        table = network_method.table_of(lesson.only(order), views=views[order])
        samples = TableArrays.of(network.schema, table).samples(table, network)
        own = samples.at(np.flatnonzero(table.weights)[order.argsort()])
        return self._odds(own.inputs, own.last, views)

    def _odds(self, inputs: Singles, last: Floats, views: Floats) -> Floats:
        allowed = self._brain.allowed(self._brain.barred(views))
        return self._brain.odds(self._network.outputs(inputs), last, allowed)

    def _encode(self, views: Floats, context: Context) -> tuple[Singles, Floats]:
        """With no earlier decisions, it is taken to have been running as it now moves."""
        brain, network = self._brain, self._network
        last, memory = network.start(1)
        for each in context.earlier[-ROWS_REMEMBERED:]:
            memory = network.encode(
                brain.state(np.array([each.view()]), [each.readings]), last, memory
            )[1]
            last = brain.codes[None, self._action_set.index_of[each.action]]
        last, memory = (each.repeat(len(views), axis=0) for each in (last, memory))
        if context.readings is None and not context.earlier:
            speeds = views[:, self._own + 2 : self._own + 4].round().tolist()
            last = brain.codes[[self._action_set.toward(*each) for each in speeds]]
        state = brain.state(views, [context.readings or {}] * len(views))
        return network.encode(state, last, memory)[0], last


def judge_of(
    file: BrainFile, scene: Scene, role: str, kinds: Mapping[str, FeatureKind]
) -> SvmJudge | NetworkJudge:
    if file.manifest.kind == layered.KIND:
        return SvmJudge(file, scene, role, kinds)
    if file.manifest.kind == network_method.METHOD:
        return NetworkJudge(file, scene, role)
    raise InputError(
        f"{file.path}: only a network or a layered SVM can be explained, and this is a "
        f"'{file.manifest.kind}' brain; train one with the default method"
    )

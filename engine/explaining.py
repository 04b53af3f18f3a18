"""Why did it do that? What a layered SVM makes of a view, and of every place on the field."""

from dataclasses import dataclass

import numpy as np

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.frames.scene import Scene
from touchline.engine.learning import layered
from touchline.engine.learning.brain import open_brain
from touchline.engine.learning.memory import Memory
from touchline.engine.learning.svm import Floats, Integers
from touchline.engine.perception import VALUES_PER_SUBJECT, View
from touchline.engine.plugins import App

_CARRIED = 2.0  # m; a carried thing is seen late, so it can seem this far from its carrier


@dataclass(frozen=True, slots=True)
class Moment:
    """A recorded decision that the brain learned from."""

    view: View  # x, y, vx, vy of each of `scene.observe`, as the player saw them
    action: str
    log: str
    tick: int
    corrected: bool
    distance: float  # from the view asked about, in the features of the layer in use


@dataclass(frozen=True, slots=True)
class Explanation:
    layer: str  # whom it heeds, such as "offence + keeper"
    depth: int  # 0 is the layer with every feature
    gamma: float
    odds: dict[str, float]  # of every action, in the role's order; a paper brain is always sure
    moments: list[Moment]  # nearest first, each from a different game
    under_way: str | None  # the action whose momentum counts, for a brain that has any
    barred: list[str]  # runs that would take it further over a line than its teacher went


@dataclass(frozen=True, slots=True)
class DecisionMap:
    """What the actor would do at each place, all else as it is. Grids are indexed [y, x]."""

    xs: Floats  # the centres of the columns
    ys: Floats
    actions: Integers  # the likeliest, into `Explainer.actions`
    confidence: Floats  # its odds
    depths: Integers  # into `Explainer.layers`
    gammas: Floats


class Explainer:
    """Ask it about the view that the brain had: `perception.recall(…, explainer.delay)`."""

    def __init__(self, app: App, scene: Scene, file: BrainFile) -> None:
        manifest = file.manifest
        if manifest.kind != layered.KIND:
            raise InputError(
                f"{file.path}: only a layered SVM can be explained, and this is a "
                f"'{manifest.kind}' brain; train one with the default method"
            )
        self._scene, self._manifest = scene, manifest
        self._brain = open_brain(file, scene, manifest.role, app.features)
        self._memory = Memory.of(file, scene)
        self._remembered = self._measure(self._memory.views) if self._memory else np.zeros((0, 0))
        model = self._brain.model
        self.actions = manifest.actions
        self.delay = model.delay  # ticks
        self.layers = [layer.name for layer in model.layers]
        self.gammas = sorted({svm.gamma for layer in model.layers for svm in layer.svms})

    def explain(self, view: View, moments: int = 5) -> Explanation:
        point = self._measure(np.array([view]))
        depths, gammas, odds = self._brain.model.judge(point, len(self.actions))
        depth, course = int(depths[0]), self._brain.model.course
        barred = course.barred(point)[0] & (odds[0] == 0) if course else []
        return Explanation(
            self.layers[depth],
            depth,
            float(gammas[0]),
            dict(zip(self.actions, odds[0].tolist(), strict=True)),
            self._nearest(point[0], depth, moments),
            self.actions[course.under_way(point)[0]] if course else None,
            [self.actions[index] for index in np.flatnonzero(barred)],
        )

    def decision_map(
        self, view: View, gamma: float | None = None, columns: int = 48, rows: int = 40
    ) -> DecisionMap:
        """With adaptive γ, or with each layer's nearest to `gamma`. What it carries goes along."""
        left, bottom, right, top = self._scene.bounds
        xs = left + (np.arange(columns) + 0.5) * (right - left) / columns
        ys = bottom + (np.arange(rows) + 0.5) * (top - bottom) / rows
        subjects = np.array(view).reshape(-1, VALUES_PER_SUBJECT)
        own = self._scene.observe.index(self._manifest.role)
        shifts = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 1, 2) - subjects[own, :2]
        views = np.tile(subjects, (rows * columns, 1, 1))
        views[:, self._moving_with(own, subjects[:, :2]), :2] += shifts
        points = self._measure(views.reshape(rows * columns, -1))
        depths, gammas, odds = self._brain.model.judge(points, len(self.actions), gamma)
        odds = odds.reshape(rows, columns, -1)
        serving = depths.reshape(rows, columns), gammas.reshape(rows, columns)
        return DecisionMap(xs, ys, odds.argmax(axis=2), odds.max(axis=2), *serving)

    def _measure(self, views: Floats) -> Floats:
        return np.array([self._brain.measure(view) for view in views.tolist()])

    def _distances(self, point: Floats, depth: int) -> Floats:
        layer = self._brain.model.layers[depth]
        offsets = (self._remembered - point)[:, layer.columns] * layer.scales
        distances: Floats = np.sqrt((offsets * offsets).sum(axis=1))
        return distances

    def _nearest(self, point: Floats, depth: int, count: int) -> list[Moment]:
        memory = self._memory
        if memory is None:
            return []
        distances = self._distances(point, depth)
        order = distances.argsort(kind="stable")
        firsts = np.sort(np.unique(memory.logs[order], return_index=True)[1])
        return [
            Moment(
                memory.views[row].tolist(),
                self.actions[memory.actions[row]],
                self._manifest.logs[memory.logs[row]],
                int(memory.ticks[row]),
                bool(memory.corrected[row]),
                float(distances[row]),
            )
            for row in order[firsts[:count]]
        ]

    def _moving_with(self, own: int, places: Floats) -> list[int]:
        observe = self._scene.observe
        players = [index for index, kind in enumerate(observe) if kind in self._scene.roles]
        gaps = np.linalg.norm(places[:, None] - places, axis=2)
        return [own] + [
            thing
            for thing in range(len(observe))
            if thing not in players and gaps[thing, own] <= min(_CARRIED, *gaps[thing, players])
        ]

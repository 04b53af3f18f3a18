"""Why did it do that? What a brain makes of a view, and of every place on the field."""

from dataclasses import dataclass, field

import numpy as np

from touchline.components.spatial import RigidBody
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.control_log import CORRECTION
from touchline.engine.learning.memory import has_memory, remembered_examples
from touchline.engine.learning.verdicts import Context, judge_of
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.perception import View, subjects_in
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene

_CARRIED = 2.0  # m; a carried thing is seen late, so it can seem this far from its carrier


@dataclass(frozen=True, slots=True)
class Moment:
    """A recorded decision that the brain learned from."""

    view: View  # as the player had it
    action: str
    log: str
    tick: int
    corrected: bool
    distance: float  # from the view asked about, in the features of the layer in use


@dataclass(frozen=True, slots=True)
class Explanation:
    layer: str  # whom it heeds, such as "offence + keeper"; a network has one, "network"
    depth: int  # 0 is the layer with every feature
    gamma: float  # 0 for a network
    odds: dict[str, float]  # of every action, in the role's order; a paper brain is always sure
    moments: list[Moment]  # nearest first, each from a different game
    under_way: str | None  # the action whose momentum counts, for a brain that has any
    barred: list[str]  # runs that would take it further over a line than its teacher went
    heeds: dict[str, float] = field(default_factory=dict)
    """For a network: how far the odds rest on each thing, as shares, the greatest first."""


@dataclass(frozen=True, slots=True)
class DecisionMap:
    """What the actor would do at each place, all else as it is. Grids are indexed [y, x]."""

    xs: Floats  # the centres of the columns
    ys: Floats
    actions: Integers  # the likeliest, into `Explainer.actions`
    confidence: Floats  # its odds
    depths: Integers  # into `Explainer.layers`
    gammas: Floats


_AFRESH = Context()


class Explainer:
    """Ask it about the view that the brain had: `perception.recall(…, explainer.delay)`.

    `role` is the seat that it is in, if that is not the one that it learned.
    """

    def __init__(self, app: App, scene: Scene, file: BrainFile, role: str | None = None) -> None:
        self._scene, self._role = scene, role or file.manifest.role or next(iter(scene.roles), "")
        self._judge = judge = judge_of(file, scene, self._role, app.features)
        self._examples = remembered_examples(file, scene, self._role) if has_memory(file) else []
        self._views = np.array([each.view() for each in self._examples])
        self.actions = list(scene.roles[self._role].actions)
        self.delay = judge.delay  # ticks
        self.layers, self.gammas = judge.layers, judge.gammas

    def explain(self, view: View, moments: int = 5, context: Context = _AFRESH) -> Explanation:
        asked = np.array([view], float)
        depths, gammas, odds = self._judge.judge(asked, context)
        depth, reasons = int(depths[0]), self._judge.reasons(asked, context)
        return Explanation(
            self.layers[depth],
            depth,
            float(gammas[0]),
            dict(zip(self.actions, odds[0].tolist(), strict=True)),
            self._nearest(asked, depth, moments),
            None if reasons.under_way is None else self.actions[reasons.under_way],
            [self.actions[index] for index in reasons.barred],
            reasons.heeds,
        )

    def decision_map(
        self,
        view: View,
        gamma: float | None = None,
        columns: int = 48,
        rows: int = 40,
        context: Context = _AFRESH,
    ) -> DecisionMap:
        """With adaptive γ, or with each layer's nearest to `gamma`. What it carries goes along."""
        left, bottom, right, top = self._scene.bounds
        xs = left + (np.arange(columns) + 0.5) * (right - left) / columns
        ys = bottom + (np.arange(rows) + 0.5) * (top - bottom) / rows
        views = np.tile(np.array(view, float), (rows * columns, 1))
        subjects, own = subjects_in(self._scene, views), self._scene.observe.index(self._role)
        shifts = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 1, 2) - subjects[0, own, :2]
        subjects[:, self._moving_with(own, subjects[0, :, :2]), :2] += shifts
        depths, gammas, odds = self._judge.judge(views, context, gamma)
        odds = odds.reshape(rows, columns, -1)
        serving = depths.reshape(rows, columns), gammas.reshape(rows, columns)
        return DecisionMap(xs, ys, odds.argmax(axis=2), odds.max(axis=2), *serving)

    def _nearest(self, view: Floats, depth: int, count: int) -> list[Moment]:
        if not self._examples:
            return []
        distances = self._judge.distances(view, self._views, depth)
        moments: dict[str, Moment] = {}
        for row in distances.argsort(kind="stable").tolist():
            if len(moments) == count:
                break
            each = self._examples[row]
            if each.log not in moments:
                corrected = each.teacher.source == CORRECTION
                moments[each.log] = Moment(
                    each.view(), each.action, each.log, each.tick, corrected, float(distances[row])
                )
        return list(moments.values())

    def _moving_with(self, own: int, places: Floats) -> list[int]:
        observe = self._scene.observe
        players = [index for index, kind in enumerate(observe) if kind in self._scene.roles]
        gaps = np.linalg.norm(places[:, None] - places, axis=2)
        portable = {k for b in self._scene.blueprints if RigidBody in b.components for k in b.kinds}
        return [own] + [
            thing
            for thing, kind in enumerate(observe)
            if kind in portable
            and thing not in players
            and gaps[thing, own] <= min(_CARRIED, *gaps[thing, players])
        ]

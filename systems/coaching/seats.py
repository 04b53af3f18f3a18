"""KNN tables in play: a coverage brain that seeks a point, and a role's table of decisions."""

import math
from dataclasses import dataclass

import msgspec
import numpy as np

from touchline.components.intent import IDLE, Actor, Decider, Intent, Seek
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, Spatial
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.frames.scene import Scene
from touchline.engine.learning.brain import check_actions, misfit
from touchline.engine.learning.features import compile_features
from touchline.engine.learning.knn import Examples, KnnTable
from touchline.engine.match import Match
from touchline.engine.perception import recall
from touchline.engine.plugins import App
from touchline.engine.schedule import ROW, System
from touchline.engine.seats import Seat, is_due, repertoire_of
from touchline.systems.coaching.brain import LAG, TICKS_A_SAMPLE, CoverBrain, Defender
from touchline.systems.coaching.drill import OFFENCE, Cover, top_speed

_BACKPEDAL = 4.0  # m/s; any faster, a defender turns and runs
_DOUBT = 0.3  # of the likeliest action's weight; less likely ones are never drawn


@dataclass(slots=True)
class Covering:
    """One actor's use of a coverage brain. It keeps watching while someone else is in control."""

    defender: Defender
    at: Spatial
    watched: list[Spatial]
    intent: Intent | None = None

    def toward(self, seek: Seek) -> Intent:
        """Eyes on the offence for as long as it can keep up that way."""
        at, man = self.at, self.watched[0]
        vx = seek.velocity[0] + (seek.point[0] - at.x) / LAG
        vy = seek.velocity[1] + (seek.point[1] - at.y) / LAG
        if math.hypot(vx, vy) * self.defender.scale > _BACKPEDAL:
            return Intent(seek, math.atan2(vy, vx))
        return Intent(seek, math.atan2(man.y - at.y, man.x - at.x))


def coverage_of(scene: Scene, role: str) -> set[str]:
    """`man` or `zone` for each of a role's actors, or `none` for one with no assignment."""
    return {
        Cover(**each.components[Cover]).coverage if Cover in each.components else "none"
        for each in scene.blueprints
        if each.components.get(Actor, {}).get("role") == role
    }


def cover_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    brain = CoverBrain.restore(file)
    if coverage_of(scene, role) - {brain.coverage}:
        raise InputError(
            f"{file.path}: this table plays {brain.coverage} coverage, which is not the job of "
            f"{role} in '{scene.name}'; seat it as the defender in {file.manifest.scene}"
        )
    return seat_for(brain, file.manifest.label)


def seat_for(brain: CoverBrain, name: str) -> Seat:
    def build(match: Match, actor: str) -> Decider:
        cover = match.get(actor, Cover)
        players = {name.text: (name.kinds, at) for name, at in match.world.query(Name, Spatial)}
        watched = [
            at
            for name, (kinds, at) in players.items()
            if (OFFENCE in kinds if cover.man is None else name == cover.man)
        ]
        if not watched:
            wanted = cover.man or OFFENCE
            raise InputError(
                f"scene.{match.scene.name}: {actor} covers '{wanted}', and there is none; "
                + suggest(wanted, players)
            )
        speed = top_speed(match.app, match.get(actor, Motor))
        defender = Defender(brain, speed, cover.zone or (0.0, 0.0))
        covering = Covering(defender, match.get(actor, Spatial), watched)
        match.world.add(match.entities[actor], covering)
        return lambda: covering.intent

    return Seat("brain", name, build)


def cover(match: Match) -> System:
    coverings = match.world.query(Covering)

    def decide() -> None:
        if match.tick % TICKS_A_SAMPLE or match.outcome is not None:
            return
        for (covering,) in coverings:
            me, *offence = [(at.x, at.y, at.vx, at.vy) for at in (covering.at, *covering.watched)]
            covering.defender.look(me, offence)
            seek = covering.defender.decide()
            covering.intent = None if seek is None else covering.toward(seek)

    return decide


class _Model(msgspec.Struct):
    neighbours: int
    delay: int
    weights: list[float] = []  # of the features; without them, all count alike
    steady: bool = False


def table_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    """Each action is drawn by its neighbours' weight: their mean would be no one's choice."""
    manifest = file.manifest
    try:
        model = msgspec.convert(manifest.model, _Model)
        examples = Examples.restore(file.arrays, "recorded")
        widths = len(manifest.features), len(manifest.actions), 0
        weights = np.array(model.weights or [1.0] * widths[0])
        if examples.widths != widths or len(weights) != widths[0] or model.delay < 0:
            raise ValueError("its examples do not fit its features and actions")
        if (examples.actions < 0).any() or not examples.actions.any(axis=1).all():
            raise ValueError("an example has no action")
        table = KnnTable(examples, None, model.neighbours)
    except (LookupError, ValueError) as error:
        raise file.damaged(error) from error
    try:
        check_actions(file, scene, role)
        measure = compile_features(manifest.features, scene.observe, app.features)
    except ValueError as error:
        raise misfit(file, scene, role, error) from error

    def build(match: Match, actor: str) -> Decider:
        repertoire = repertoire_of(match, actor, interrupts=model.steady)
        random = match.random(f"brain of {actor}")
        intents = [repertoire.intents[repertoire.index_of[name]] for name in manifest.actions]
        percept, status = match.get(actor, Percept), match.get(actor, MotorStatus)
        intent = IDLE

        def decide() -> Intent:
            nonlocal intent
            if is_due(status, match.tick, ROW) if model.steady else status.ready:
                view = recall(actor, percept.subjects, match.history, model.delay, percept.origin)
                if answer := table.query(weights * measure(view)):
                    odds = answer.action * (answer.action >= _DOUBT * answer.action.max())
                    (intent,) = random.choices(intents, odds.tolist())
            return intent

        return decide

    return Seat("brain", manifest.label, build)

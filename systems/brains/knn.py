"""A role's table of recorded decisions, in play."""

import msgspec
import numpy as np

from touchline.components.intent import IDLE, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.learning.brain import measure_of
from touchline.engine.match import Match
from touchline.engine.models.knn import Examples, KnnTable
from touchline.engine.perception import recall
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import ROW
from touchline.engine.seats import Seat, action_set_of, brain_random, is_due

_DOUBT = 0.3  # of the likeliest action's weight; less likely ones are never drawn


class _StoredKnn(msgspec.Struct):
    neighbours: int
    delay: int
    weights: list[float] = []  # of the features; without them, all count alike
    steady: bool = False


def table_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    """Each action is drawn by its neighbours' weight: their mean would be no one's choice."""
    manifest = file.manifest
    try:
        model = msgspec.convert(manifest.model, _StoredKnn)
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
    measure = measure_of(file, scene, role, app.features)

    def build(match: Match, actor: str) -> Decider:
        action_set = action_set_of(match, actor, interrupts=model.steady)
        random = brain_random(match, actor)
        intents = [action_set.intents[action_set.index_of[name]] for name in manifest.actions]
        percept, status = match.get(actor, Percept), match.get(actor, MotorStatus)
        intent = IDLE

        def decide() -> Intent:
            nonlocal intent
            if is_due(status, match.tick, ROW if model.steady else 0):
                view = recall(actor, percept, match.history, model.delay)
                if answer := table.query(weights * measure(view)):
                    odds = answer.action * (answer.action >= _DOUBT * answer.action.max())
                    (intent,) = random.choices(intents, odds.tolist())
            return intent

        return decide

    return Seat("brain", manifest.label, build, batched=True)

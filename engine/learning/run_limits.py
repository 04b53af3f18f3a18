"""Fitting a role's `RunLimits` to its scene and its teacher."""

import math

import numpy as np

from touchline.engine.learning.features import AXES, Feature, position_features
from touchline.engine.models.arrays import Floats, Integers
from touchline.engine.models.run_limits import RunLimits
from touchline.engine.scenes.actions import STANDING_SPEED, ActionSet
from touchline.engine.scenes.scene import Scene

_SECTORS = 16  # of the compass; eight runs then have two each
_LOOK_AHEAD = 0.36  # s: one run, and a ball at the runner's feet
_STILL = 1 / 3  # of the player's usual pace; any slower is standing
_OUTWARD = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])  # of each side of the field
_ANYWHERE = 1e6  # fields away, since JSON has no infinity


def bearing_features(scene: Scene, role: str) -> list[Feature]:
    """What `RunLimits` reads: the role's own place, and then its velocity in plain m/s."""
    return position_features([role], scene.bounds) + [
        Feature(name=f"own_v{axis}", kind="velocity", of=role, axis=axis, low=0, high=1, unit="m/s")
        for axis in AXES
    ]


def directions_of(scene: Scene, role: str) -> Floats:
    """A unit vector for each action that is a run, and zeros for the others."""
    actions = scene.roles[role].actions.values()
    ways = np.array([(not each.act and each.direction) or (0, 0) for each in actions], float)
    directions: Floats = ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-9)
    return directions


def fit_limits(scene: Scene, role: str, points: Floats, labels: Integers) -> RunLimits:
    """A run may take a clone up to a line, or as far over it as a run took its teacher."""
    speeds = np.hypot(*points[:, -2:].T)
    moving = speeds[speeds > STANDING_SPEED]
    pace = float(np.median(moving)) if len(moving) else STANDING_SPEED
    size = np.subtract(scene.bounds[2:], scene.bounds[:2])
    strides = (directions_of(scene, role) * pace * _LOOK_AHEAD / size).dot(_OUTWARD.T)
    reached = np.where(strides[labels] > 0, points[:, :2].dot(_OUTWARD.T) + strides[labels], -1)
    lines = np.maximum([1, 1, 0, 0], reached.max(axis=0))
    fences = np.where(strides > 0, lines - strides + 1e-6, _ANYWHERE)
    action_set = ActionSet(scene.roles[role].actions, 1.0)
    middles = (np.arange(_SECTORS) + 0.5) * math.tau / _SECTORS - math.pi
    runs = [action_set.toward(math.cos(angle), math.sin(angle)) for angle in middles]
    return RunLimits(_STILL * pace, action_set.stand, runs, [tuple(row) for row in fences.tolist()])

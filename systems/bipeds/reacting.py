"""Hit and react for figures that are posed, not simulated. It never changes the play."""

import math

import numpy as np

from touchline.components.biped import POSES
from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.dynamics.reaction import HitRecovery
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.schedule import TICK
from touchline.systems.animation.clip_cache import DEFAULT_SKELETON, clip_cache

_FELT = 0.3  # m/s of closing speed
_SHARE = 0.6  # of the closing speed, that each of two bodies takes as a blow

_Struck = tuple[Pose, list[complex]]
"""A figure, and the angles of its `HitRecovery`."""


def feel(match: Match) -> None:
    """Any event between two figures is a hit, as hard as its `strength` in m/s."""
    for event in match.events:
        if event.other and event.strength > _FELT:
            _land(match, event)


def _land(match: Match, event: Event) -> None:
    names = event.actor, event.other
    if not all(name in match.entities for name in names):
        return
    poses = [match.world.find(match.entities[name], Pose) for name in names]
    if None in poses:
        return
    one, other = (match.get(name, Spatial) for name in names)
    bearing = math.atan2(one.y - other.y, one.x - other.x)
    for pose, way in zip(poses, (1, -1), strict=True):
        assert pose is not None
        size = way * _SHARE * event.strength
        pose.blows.append((size * math.cos(bearing), size * math.sin(bearing)))


class HitReactions:
    """Bends the poses of figures that are reeling from their `blows`."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._posed = match.world.query(Name, Pose)
        self._reeling: dict[str, HitRecovery] = {}
        self._skeletons = match.app.library.names("skeleton")
        self._replay = match.is_playback
        self._tick = match.tick

    def __call__(self) -> None:
        match = self._match
        if not 0 <= match.tick - self._tick <= 1:  # a replay has been wound on or back
            self._reeling.clear()
        self._tick = match.tick
        simulated = match.notes.get(POSES)
        by_skeleton: dict[str, list[_Struck]] = {}
        for name, pose in self._posed:
            if pose.blows and not (isinstance(simulated, dict) and name.text in simulated):
                reeling = self._reeling.setdefault(name.text, HitRecovery())
                for blow in pose.blows:
                    reeling.hit(blow)
            pose.blows.clear()
            if self._reeling and name.text in self._reeling:
                by_skeleton.setdefault(pose.skeleton, []).append((pose, self._sampled(name.text)))
        library = match.app.library
        for skeleton, figures in by_skeleton.items() if match.clock.shown else ():
            known = skeleton in self._skeletons
            _bend(clip_cache(library, skeleton if known else DEFAULT_SKELETON).body, figures)
        if self._replay:  # no rules run, and the row's events are here already
            feel(match)

    def _sampled(self, name: str) -> list[complex]:
        reeling = self._reeling[name]
        reeling.advance(TICK)
        if reeling.settled:
            del self._reeling[name]
        return reeling.angles


def _bend(body: Humanoid, figures: list[_Struck]) -> None:
    """All at once, since a crowd costs numpy little more than one figure does."""
    poses = [pose for pose, _ in figures]
    scales = np.array([pose.height / body.height if pose.height else 1.0 for pose in poses])
    rotations = np.array([pose.rotations for pose in poses])
    pelvises = np.array([pose.joints[0] for pose in poses]) / scales[:, None]
    leans = np.array([angles for _, angles in figures]).T  # a lean along x is a turn about y
    trunk, head, arms = np.stack([-leans.imag, leans.real, np.zeros(leans.shape)], axis=-1)
    bent = [body.spine, body.chest, body.neck, *body.shoulders]
    turns = np.stack([0.6 * trunk, 0.4 * trunk, head, -arms, -arms], axis=1)  # arms hang down
    # The pelvis's axes are near enough to each parent's.
    turns = quat.rotate(quat.inverse(rotations[:, :1]), turns)
    rotations[:, bent] = quat.multiply(quat.from_vector(turns), rotations[:, bent])
    turned, placed = body.placed(rotations, pelvises)
    limbs, joints = body.limbs(turned, placed, scales), placed * scales[:, None, None]
    reaches = joints[:, body.wrists] - np.array([pose.joints for pose in poses])[:, body.wrists]
    for row, pose in enumerate(poses):
        pose.palms += reaches[row]
        pose.rotations[:], pose.joints[:], pose.limbs[:] = rotations[row], joints[row], limbs[row]

"""Hit and react for figures that are posed, not simulated. It never changes the play."""

import math
from dataclasses import dataclass, field

import numpy as np

from touchline.components.biped import POSES
from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.dynamics.reaction import HitRecovery
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System
from touchline.systems.animation.clip_cache import DEFAULT_SKELETON, clip_cache

_FELT = 0.3  # m/s of closing speed
_SHARE = 0.6  # of the closing speed, that each of two bodies takes as a blow

_Struck = tuple[Pose, list[complex]]
"""A figure, and the angles of its `HitRecovery`."""


@dataclass(slots=True)
class Recoveries:
    """A resource: the figures that are recovering from their `blows`."""

    tick: int  # at which they were last advanced
    by_name: dict[str, HitRecovery] = field(default_factory=dict)


def feel(match: Match) -> None:
    """Any event between two figures is a hit, as hard as its `strength` in m/s."""
    for event in match.events:
        if event.other and event.strength > _FELT:
            names = event.actor, event.other
            poses = [pose for name in names if (pose := match.find(name, Pose))]
            if len(poses) == 2:
                one, other = (match.get(name, Spatial) for name in names)
                bearing = math.atan2(one.y - other.y, one.x - other.x)
                for pose, way in zip(poses, (1, -1), strict=True):
                    size = way * _SHARE * event.strength
                    pose.blows.append((size * math.cos(bearing), size * math.sin(bearing)))


def react(match: Match) -> System:
    world, library = match.world, match.app.library
    posed, skeletons = world.query(Name, Pose), library.names("skeleton")
    state = world.resource(Recoveries, lambda: Recoveries(match.tick))
    recoveries = state.by_name
    world.watch(posed, removed=lambda row: recoveries.pop(row[0].text, None))

    def bend() -> None:
        if not 0 <= match.tick - state.tick <= 1:  # a replay has been wound on or back
            recoveries.clear()
        state.tick = match.tick
        simulated = match.notes.get(POSES)
        by_skeleton: dict[str, list[_Struck]] = {}
        for name, pose in posed:
            if pose.blows and not (isinstance(simulated, dict) and name.text in simulated):
                for blow in pose.blows:
                    recoveries.setdefault(name.text, HitRecovery()).hit(blow)
            pose.blows.clear()
            if recoveries and (recovery := recoveries.get(name.text)):
                recovery.advance(TICK)
                if recovery.settled:
                    del recoveries[name.text]
                by_skeleton.setdefault(pose.skeleton, []).append((pose, recovery.angles))
        for skeleton, figures in by_skeleton.items() if match.clock.shown else ():
            known = skeleton if skeleton in skeletons else DEFAULT_SKELETON
            _bend(clip_cache(library, known).body, figures)
        if match.is_playback:  # no rules run, and the row's events are here already
            feel(match)

    return bend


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

"""From the keys that content declares to a clip."""

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Channel, Clip, Track
from touchline.engine.animation.declared import ClipPlan, Key
from touchline.engine.animation.humanoid import FLIP, SIDES, Humanoid
from touchline.engine.animation.quaternions import Array
from touchline.engine.errors import suggest

TOE_OUT = 0.12  # rad by which each foot points outward

_FRAME = 1 / 60  # s
_ANGLE = 0.002  # rad by which the keys of a leg may stray from its IK


def keyed_clip(body: Humanoid, plan: ClipPlan) -> Clip:
    """Raises a `ValueError` for an unknown joint. Turns are held within the joints' limits."""
    keys: dict[Channel, list[tuple[float, Array]]] = {}
    for key in plan.keys:
        if key.pelvis is not None:
            keys.setdefault((0, "translation"), []).append((key.time, np.array(key.pelvis)))
        for joint, turn in _turns(body, key).items():
            keys.setdefault((joint, "rotation"), []).append((key.time, quat.from_vector(turn)))
    tracks = {channel: _track(rows, plan.loop) for channel, rows in keys.items()}
    clip = Clip(body.skeleton, tracks, 0.0, plan.keys[-1].time)
    return _with_feet(body, plan, clip)


def _track(rows: list[tuple[float, Array]], loop: bool) -> Track:
    times, values = zip(*rows, strict=True)
    return Track.through(np.array(times), np.array(values), loop=loop)


def _turns(body: Humanoid, key: Key) -> dict[int, Array]:
    names, limits = body.skeleton.names, body.skeleton.limits
    assert limits is not None
    pairs = {f"{name[5:]}s": n for n, name in enumerate(names) if name.startswith("left_")}
    turns = {}
    for name, degrees in key.turn.items():
        turn = np.radians(degrees)
        if name in names:
            turns[names.index(name)] = turn
        elif name in pairs:
            turns[pairs[name]], turns[body.twins[pairs[name]]] = turn, -turn * FLIP
        else:
            raise ValueError(f"there is no joint '{name}'; {suggest(name, [*names, *pairs])}")
    return {joint: np.clip(turn, *limits[:, joint]) for joint, turn in turns.items()}


def _with_feet(body: Humanoid, plan: ClipPlan, clip: Clip) -> Clip:
    """Solve each leg whose foot has keys of its own, or would go through the floor."""
    take = clip.sampled(_FRAME)
    stance = body.stance_of(take)
    joints: list[int] = []
    for side in (0, 1):
        places = [(key.time, (key.left_foot, key.right_foot)[side]) for key in plan.keys]
        rows = [(time, np.array(place)) for time, place in places if place is not None]
        leg = [int(pair[side]) for pair in (body.hips, body.knees, body.ankles, body.toes)]
        lifts = stance.points[:, 1 + side, 2]
        if rows or ((leg[0], "rotation") in clip.tracks and lifts.min() < 0):
            joints += leg
            lifts[lifts < 0] = 0.0
        if not rows:
            continue
        path = _track([(time, place[:3]) for time, place in rows], plan.loop)
        pitch = _track([(time, np.radians(place[3:])) for time, place in rows], plan.loop)
        stance.points[:, 1 + side] = path.at(take.times)
        stance.rotations[:, body.ankles[side]] = quat.multiply(
            quat.about(quat.Z, TOE_OUT * SIDES[side]),
            quat.about(quat.Y, pitch.at(take.times)[:, 0]),
        )
    solved = body.skeleton.clamp(body.solved(stance))
    return clip.with_tracks(
        {(j, "rotation"): Track.fitted(take.times, solved[:, j], _ANGLE) for j in joints}
    )

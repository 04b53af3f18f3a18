"""Watching the poses of whole matches."""

from dataclasses import dataclass, field

import numpy as np

from support.playing import SCRIPTED
from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import TICK, Stage
from touchline.systems.animation.clip_cache import clip_cache

BALL_RADIUS = 0.16  # m, as drawn
TOUCHING = 0.01  # m; the ball of a foot that is lower than this is on the ground


@dataclass
class Watched:
    """Distances are from the ball's surface at the tick of the event."""

    foot_speeds: list = field(default_factory=list)  # of feet on the ground, judged by height alone
    kicks: list = field(default_factory=list)
    saves: list = field(default_factory=list)
    tackles: list = field(default_factory=list)
    jolts: list = field(default_factory=list)  # the trunk's change of velocity in a tick, m/s
    arm_jolts: list = field(default_factory=list)  # the same, of elbows and wrists
    palm_heights: list = field(default_factory=list)
    clips: set = field(default_factory=set)


def watch(games, seats=SCRIPTED, aftermath=60, first=0):
    run = RunOptions(seats=seats).prepare()
    body, lineup, seen = clip_cache(run.app.library).body, run.lineup(), Watched()
    for game in range(first, first + games):
        with run.match(lineup, game, None, frozenset(Stage)) as match:
            _watch_match(match, body, seen, aftermath)
    return seen


def _watch_match(match, body, seen, aftermath):
    figures, ball = match.world.query(Name, Pose, Spatial), match.get("ball", Spatial)
    local, roots = [], []
    while aftermath:
        aftermath -= match.outcome is not None
        centre = (ball.x + ball.vx * TICK, ball.y + ball.vy * TICK, BALL_RADIUS)
        match.step()
        local.append([pose.joints.copy() for _, pose, _ in figures])
        roots.append([[(at.x, at.y, 0)] for *_, at in figures])
        seen.palm_heights += [pose.palms[:, 2].min() for _, pose, _ in figures]
        seen.clips |= {pose.cue.clip for _, pose, _ in figures if pose.cue}
        for event in match.events:
            if event.name in ("kick", "touch"):
                pose, at = match.get(event.actor, Pose), match.get(event.actor, Spatial)
                points = pose.palms if event.actor == "keeper" else pose.joints[body.toes]
                gap = np.linalg.norm(points + np.array((at.x, at.y, 0)) - centre, axis=1).min()
                kind = {"offence": seen.kicks, "keeper": seen.saves, "defence": seen.tackles}
                kind[event.actor].append(gap - BALL_RADIUS)
    local = np.array(local)
    toes = (local + roots)[:, :, body.toes]
    down = (toes[..., 2] - body.sole < TOUCHING) & (local[:, :, :1, 2] > 0.4)
    speeds = np.linalg.norm(np.diff(toes[..., :2], axis=0), axis=-1) / TICK
    seen.foot_speeds.extend(speeds[down[1:] & down[:-1]])
    trunk = np.diff(local[:, :, [0, body.chest]], 2, axis=0)
    seen.jolts.extend(np.linalg.norm(trunk, axis=-1).max(axis=-1).ravel() / TICK)
    arms = np.diff(local[:, :, [*body.elbows, *body.wrists]], 2, axis=0)
    seen.arm_jolts.extend(np.linalg.norm(arms, axis=-1).max(axis=-1).ravel() / TICK)

"""Gives each figure its shape, from its motion, its cue and its goals, once for each picture."""

import math
from dataclasses import dataclass
from typing import get_args

import numpy as np

from touchline.components.intent import Actor, Steer
from touchline.components.motor import Motor, MotorStatus
from touchline.components.pose import Effector, Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.animation.crowd import Crowd, FigureStates
from touchline.engine.animation.sampled_clips import BLANK
from touchline.engine.errors import suggest
from touchline.engine.match import Match
from touchline.engine.scenes.tables import Location
from touchline.engine.schedule import TICK
from touchline.systems.animation.clip_cache import DEFAULT_SKELETON, clip_cache

_EFFECTORS = {name: number for number, name in enumerate(get_args(Effector))}


@dataclass(slots=True)
class _PosedFigure:
    pose: Pose
    at: Spatial
    actor: Actor | None
    status: MotorStatus | None
    top_speed: float
    scale: float
    idle: int  # clips, by their places on the reel
    travel: int
    acts: dict[str, int]  # by motion


class Poser:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._posed = match.world.query(Name, Pose, Spatial)
        self._groups: list[_FigureGroup] = []
        self._tick = match.tick
        self._owed = 0  # ticks since the figures were last posed
        self._afresh = False
        self._stale = True
        match.world.watch(self._posed, self._note_change, self._note_change)
        self()

    def _note_change(self, row: object) -> None:
        self._stale = True

    def __call__(self) -> None:
        match = self._match
        if self._stale:
            self._cast()
        self._afresh |= not 0 <= match.tick - self._tick <= 1  # a replay was wound on or back
        self._tick = match.tick
        self._owed += 1
        for group in self._groups:
            if not group.posed or (match.clock.shown and group.in_use):
                group.pose(self._owed, self._afresh)
        if match.clock.shown:
            self._owed, self._afresh = 0, False

    def _cast(self) -> None:
        self._stale = False
        by_skeleton: dict[str, list[str]] = {}
        for name, pose, _ in self._posed:
            by_skeleton.setdefault(pose.skeleton, []).append(name.text)
        self._groups = [_FigureGroup(self._match, *group) for group in by_skeleton.items()]


class _FigureGroup:
    """The figures that share a skeleton."""

    def __init__(self, match: Match, skeleton: str, names: list[str]) -> None:
        self.posed = False
        self._library = library = match.app.library
        # A log is shown without its game, whose own skeletons and clips may not be here.
        self._forgiving = match.is_playback
        if self._forgiving and skeleton not in library.names("skeleton"):
            skeleton = DEFAULT_SKELETON
        self._clip_names = set(library.names("clip"))
        self._cue_place = Location(f"scene.{match.scene.name}")
        self._clip_cache = clip_cache(library, skeleton, _declared(match, names[0], "skeleton"))
        self._figures = figures = [self._figure(match, name) for name in names]
        self._crowd = crowd = Crowd(
            self._clip_cache.sampled,
            np.array([figure.scale for figure in figures]),
            np.array([figure.idle for figure in figures]),
            np.array([figure.travel for figure in figures]),
            self._clip_cache.number_if_any(library, "stoop"),
        )
        for cue in dict.fromkeys(cue for figure in figures for cue in figure.pose.rehearsed):
            if cue.clip in self._clip_names:
                self._clip_cache.number(library, cue.clip, self._cue_place, cue.mirrored)
        for row, figure in enumerate(figures):
            pose = figure.pose
            pose.limbs, pose.joints, pose.palms = (
                crowd.limbs[row],
                crowd.joints[row],
                crowd.palms[row],
            )
            pose.rotations, pose.planted = crowd.rotations[row], crowd.planted[row]

    @property
    def in_use(self) -> bool:
        """Not once a later system, such as a simulated body's, has given everyone other limbs.

        A log's joints may be wanted though they are not drawn, for a motion file.
        """
        crowd = self._crowd
        return any(
            pose.limbs.base is crowd.limbs or (self._forgiving and pose.joints.base is crowd.joints)
            for pose in (figure.pose for figure in self._figures)
        )

    def pose(self, ticks: int, afresh: bool) -> None:
        self.posed = True
        self._crowd.goals.wanted[:] = False
        values: list[float] = []
        for row, figure in enumerate(self._figures):
            values += self._read(figure, ticks)
            if figure.pose.goals:
                self._ask_for_goals(row, figure)
        columns = np.fromiter(values, float, len(values)).reshape(len(self._figures), -1)
        places, velocities, wishes = columns[:, 0:2], columns[:, 2:4], columns[:, 4:6]
        top_speeds, headings, facings, clips, restarts = columns[:, 6:].T
        sticks = wishes / np.maximum(top_speeds, np.hypot(*wishes.T))[:, None]
        told = FigureStates(
            places, velocities, sticks, headings, facings, clips.astype(int), restarts > 0
        )
        self._crowd.pose(told, ticks * TICK, afresh=afresh)

    def _read(self, figure: _PosedFigure, ticks: int) -> tuple[float, ...]:
        at, status = figure.at, figure.status
        clip, restart, facing = BLANK, False, math.nan
        if (cue := figure.pose.cue) and not self._missing(cue.clip):
            clip = self._clip_cache.number(self._library, cue.clip, self._cue_place, cue.mirrored)
            facing = math.nan if cue.heading is None else cue.heading
        elif status is not None and (clip := figure.acts.get(status.motion, BLANK)):
            restart = 0 < status.elapsed <= ticks and not self._clip_cache.sampled.loops[clip]
        move = figure.actor.intent.move if figure.actor else None
        x, y = move.velocity if isinstance(move, Steer) else (at.vx, at.vy)
        return at.x, at.y, at.vx, at.vy, x, y, figure.top_speed, at.heading, facing, clip, restart

    def _ask_for_goals(self, row: int, figure: _PosedFigure) -> None:
        goals, at, scale = self._crowd.goals, figure.at, figure.scale
        for effector, reach in figure.pose.goals.items():
            slot, (x, y, z) = (row, _EFFECTORS[effector]), reach.point
            goals.asked[slot] = (x - at.x) / scale, (y - at.y) / scale, z / scale
            goals.wanted[slot], goals.seconds[slot] = True, reach.seconds

    def _missing(self, clip: str) -> bool:
        return self._forgiving and clip not in self._clip_names

    def _figure(self, match: Match, name: str) -> _PosedFigure:
        world, entity, library = match.world, match.entities[name], self._library
        pose, motor = world.get(entity, Pose), world.find(entity, Motor)
        idle, travel = (motor.tree.idle, motor.tree.travel) if motor else ("stand", "run")
        clips = {}
        for motion in motor.tree.motions if motor else (idle, travel):
            named = pose.clips.get(motion)
            if named is None or self._missing(named):
                clips[motion] = self._clip_cache.number_if_any(library, motion)
            else:
                place = _declared(match, name, "clips")
                clips[motion] = self._clip_cache.number(library, named, place)
        if strangers := sorted(pose.clips.keys() - clips.keys()):
            raise _declared(match, name, "clips").error(
                f"its tree has no motion '{strangers[0]}'; {suggest(strangers[0], clips)}"
            )
        return _PosedFigure(
            pose,
            world.get(entity, Spatial),
            world.find(entity, Actor),
            world.find(entity, MotorStatus),
            max(1.0, motor.max_speed if motor else 0.0),
            pose.height / self._clip_cache.body.height if pose.height else 1.0,
            clips[idle],
            clips[travel],
            {motion: clip for motion, clip in clips.items() if motion not in (idle, travel)},
        )


def _declared(match: Match, name: str, key: str) -> Location:
    """Where content gave a key of an entity's `Pose`."""
    entities = match.scene.resolved["entities"]
    entity = entities.get(name) or entities.get(name.rpartition("_")[0])
    if entity is None:
        return Location(f"scene.{match.scene.name}", f"{name}.components.Pose.{key}")
    place: Location = entity.table("components").table("Pose").place_of(key)
    return place

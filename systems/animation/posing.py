"""Gives each figure its shape, from its motion, its cue and its goals, once for each picture."""

import math
from dataclasses import dataclass, field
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
from touchline.engine.schedule import TICK, System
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
    idle: int  # clips, by their numbers
    travel: int
    acts: dict[str, int]  # by motion
    row: int | None = None  # in the crowd, once it has been posed


@dataclass(slots=True)
class FigureGroups:
    """A resource: the figures, and when they were last posed."""

    tick: int
    by_skeleton: dict[str, "_FigureGroup"] = field(default_factory=dict)
    owed: int = 0  # ticks since then
    afresh: bool = False  # a replay has been wound on or back since then


def pose_figures(match: Match) -> System:
    world, clock = match.world, match.clock
    state = world.resource(FigureGroups, lambda: FigureGroups(clock.tick))
    groups = state.by_skeleton

    def add(row: tuple[Name, Pose, Spatial]) -> None:
        name, skeleton = row[0].text, row[1].skeleton
        if skeleton not in groups:
            groups[skeleton] = _FigureGroup(match, skeleton, _declared(match, name, "skeleton"))
        groups[skeleton].add(match, name)

    def drop(row: tuple[Name, Pose, Spatial]) -> None:
        for group in groups.values():
            group.changed |= group.figures.pop(row[0].text, None) is not None

    def pose() -> None:
        state.afresh |= not 0 <= clock.tick - state.tick <= 1
        state.tick = clock.tick
        state.owed += 1
        if clock.shown:
            for group in groups.values():
                if group.figures and (group.changed or group.in_use):
                    group.pose(state.owed, state.afresh)
            state.owed, state.afresh = 0, False

    world.watch(world.query(Name, Pose, Spatial), add, drop)
    pose()  # for a picture from before the first step
    return pose


class _FigureGroup:
    """The figures that share a skeleton."""

    def __init__(self, match: Match, skeleton: str, asked_at: Location) -> None:
        self.figures: dict[str, _PosedFigure] = {}  # oldest first
        self.changed = False  # some have come or gone since they were last posed
        self._library = library = match.app.library
        # A log is shown without its game, whose own skeletons and clips may not be here.
        self._forgiving = match.is_playback
        if self._forgiving and skeleton not in library.names("skeleton"):
            skeleton = DEFAULT_SKELETON
        self._clip_names = set(library.names("clip"))
        self._cue_place = Location(f"scene.{match.scene.name}")
        self._clip_cache = clip_cache(library, skeleton, asked_at)
        self._crowd = self._crowd_of([])

    @property
    def in_use(self) -> bool:
        """Not once a later system, such as a simulated body's, has given everyone other limbs.

        A log's joints may be wanted though they are not drawn, for a motion file.
        """
        crowd = self._crowd
        return any(
            pose.limbs.base is crowd.limbs or (self._forgiving and pose.joints.base is crowd.joints)
            for pose in (figure.pose for figure in self.figures.values())
        )

    def pose(self, ticks: int, afresh: bool) -> None:
        if self.changed:
            self._regroup()
        self._crowd.goals.wanted[:] = False
        values: list[float] = []
        for row, figure in enumerate(self.figures.values()):
            values += self._read(figure, ticks)
            if figure.pose.goals:
                self._ask_for_goals(row, figure)
        columns = np.fromiter(values, float, len(values)).reshape(len(self.figures), -1)
        places, velocities, wishes = columns[:, 0:2], columns[:, 2:4], columns[:, 4:6]
        top_speeds, headings, facings, clips, restarts = columns[:, 6:].T
        sticks = wishes / np.maximum(top_speeds, np.hypot(*wishes.T))[:, None]
        told = FigureStates(
            places, velocities, sticks, headings, facings, clips.astype(int), restarts > 0
        )
        self._crowd.pose(told, ticks * TICK, afresh=afresh)

    def _crowd_of(self, figures: list[_PosedFigure]) -> Crowd:
        return Crowd(
            self._clip_cache.sampled,
            np.array([figure.scale for figure in figures]),
            np.array([figure.idle for figure in figures]),
            np.array([figure.travel for figure in figures]),
            self._clip_cache.number_if_any(self._library, "stoop"),
        )

    def _regroup(self) -> None:
        """Resize the crowd's arrays, once for all the changes since the last picture."""
        figures, self.changed = [*self.figures.values()], False
        crowd = self._crowd_of(figures)
        crowd.carry_on_from(self._crowd, [each.row for each in figures if each.row is not None])
        self._crowd = crowd
        for row, figure in enumerate(figures):
            pose = figure.pose
            for cue in pose.rehearsed if figure.row is None else ():
                if cue.clip in self._clip_names:
                    self._clip_cache.number(self._library, cue.clip, self._cue_place, cue.mirrored)
            figure.row, pose.limbs, pose.joints = row, crowd.limbs[row], crowd.joints[row]
            pose.rotations, pose.palms = crowd.rotations[row], crowd.palms[row]
            pose.planted = crowd.planted[row]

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

    def add(self, match: Match, name: str) -> None:
        pose, motor, library = match.get(name, Pose), match.find(name, Motor), self._library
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
        self.changed = True
        self.figures[name] = _PosedFigure(
            pose,
            match.get(name, Spatial),
            match.find(name, Actor),
            match.find(name, MotorStatus),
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

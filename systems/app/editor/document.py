"""What the editor edits. Each change makes a new `Draft`, and undo goes back to an old one."""

import itertools
from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from touchline.components.values import Point
from touchline.engine.animation import footskate, ik
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Channel, Clip, Track, cubic_step
from touchline.engine.animation.limbs import Limb
from touchline.engine.animation.plants import Plant, find_plants, merged
from touchline.engine.animation.quaternions import Array
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.animation.walking import PlannedWalk, perform, plan_walk
from touchline.engine.formats.bvh import BVH_SUFFIX
from touchline.engine.formats.plants_file import read_plants, write_plants
from touchline.engine.schedule import TICK
from touchline.systems.app.editor.sources import Source, check_bvh_name, game_body

_ANGLE, _DISTANCE = 0.009, 0.003  # rad and m within which keys follow the frames
_FALLOFF = 0.35  # s either side of a dragged limb's frame, over which the change fades
_MOST_UNDOS, _UNDO_BYTES = 100, 500_000_000


@dataclass(frozen=True, slots=True)
class WalkRoute:
    points: tuple[Point, ...] = ()
    stones: tuple[Point, ...] = ()
    speeds: tuple[float, ...] = (1.3,) * 5  # m/s, spread evenly along it

    def plan(self) -> PlannedWalk:
        return plan_walk(game_body(), self.points, self.speeds, self.stones)


@dataclass(frozen=True, slots=True, eq=False)
class Draft:
    """`take` stands on the floor z = 0. Tracks that nobody edits keep their frames exactly."""

    source: Source
    ground: float  # the height of that floor in the source
    take: SampledMotion
    clip: Clip
    plants: tuple[Plant, ...]
    route: WalkRoute

    @classmethod
    def of(cls, source: Source, route: WalkRoute) -> Self:
        ground, anatomy = source.ground(), source.anatomy
        take = source.limited().moved(quat.IDENTITY, -ground * quat.Z)
        plants = find_plants(take, anatomy) if anatomy.legs else []
        return cls(source, ground, take, Clip.fitted(take, _ANGLE, _DISTANCE), tuple(plants), route)

    def with_tracks(self, tracks: dict[Channel, Track]) -> Self:
        rotations, translations = self.take.rotations.copy(), self.take.translations.copy()
        for (joint, kind), track in tracks.items():
            (rotations if kind == "rotation" else translations)[:, joint] = track.at(
                self.take.times
            )
        take = self.take.changed(rotations, translations)
        return replace(self, take=take, clip=self.clip.with_tracks(tracks))

    def with_key(self, channel: Channel, frame: int) -> Self:
        track, time = self.clip.tracks[channel], frame * self.take.frame_time
        return self.with_tracks({channel: track.with_key(time, track.at(np.array([time]))[0])})

    def with_plants(self, plants: list[Plant]) -> Self:
        return replace(self, plants=tuple(merged(plants)))

    def reaching(self, limb: Limb, frame: int, goal: Array) -> SampledMotion:
        """One frame, with a wrist or an ankle taken to a goal. A foot stays turned as it was."""
        pose, skeleton = self.take[frame : frame + 1], self.take.skeleton
        chain = ik.Chain.of(skeleton, limb.top, limb.end)
        rotations = ik.solve(chain, pose.rotations[0], pose.translations[0], goal, restarts=0)
        if limb in self.source.anatomy.legs:
            shin = skeleton.place(rotations, pose.translations[0])[0][skeleton.parents[limb.end]]
            rotations[limb.end] = quat.relative(shin, pose.world[0][0, limb.end])
            rotations[limb.end] = skeleton.clamp(rotations)[limb.end]
        return pose.changed(rotations[None], pose.translations)

    def with_pose(self, frame: int, pose: SampledMotion) -> Self:
        """Key a pose. The frames round it follow, since capture has keys too close to leave be."""
        take, time = self.take, frame * self.take.frame_time
        changes = quat.to_vector(quat.relative(take.rotations[frame], pose.rotations[0]))
        shares = 1 - cubic_step(np.abs(take.times - time) / _FALLOFF)[:, None]
        tracks: dict[Channel, Track] = {}
        for joint in np.flatnonzero(quat.length(changes) > 1e-6).tolist():
            turns = quat.multiply(
                take.rotations[:, joint], quat.from_vector(changes[joint] * shares)
            )
            track = Track.fitted(take.times, turns, _ANGLE / 2)
            tracks[joint, "rotation"] = track.with_key(time, turns[frame])
        return self.with_tracks(tracks)

    def cleaned(self) -> Self:
        self.source.anatomy.need_legs()
        take = footskate.clean(self.take, self.source.anatomy, self.plants)
        return replace(self, take=take, clip=Clip.fitted(take, _ANGLE, _DISTANCE))

    def walked(self) -> Self:
        """The game's figure walking the route, in place of the motion."""
        return self.of(Source.made(self.source.name, perform(self.route.plan(), TICK)), self.route)


class Document:
    def __init__(self, source: Source, output: Path | None, plants: Path | None = None) -> None:
        # Without being told to, it writes over nothing.
        self.output = output or _unused(Path(source.name), "edited")
        check_bvh_name(self.output)
        self.draft = Draft.of(source, WalkRoute())
        if plants is not None:
            self.draft = self.draft.with_plants(read_plants(plants, len(source.take)))
        self._saved = self.draft
        size = source.take.rotations.nbytes + source.take.translations.nbytes
        self._past: deque[Draft] = deque(maxlen=min(_MOST_UNDOS, 2 + _UNDO_BYTES // size))
        self._future: list[Draft] = []

    @property
    def unsaved(self) -> bool:
        return self.draft.take is not self._saved.take or self.draft.plants != self._saved.plants

    def commit(self, draft: Draft) -> None:
        if draft is not self.draft:
            self._past.append(self.draft)
            self._future.clear()
            self.draft = draft

    def undo(self) -> None:
        if self._past:
            self._future.append(self.draft)
            self.draft = self._past.pop()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.draft)
            self.draft = self._future.pop()

    def save(self, path: Path | None = None) -> Path:
        """Writes the motion, and its plants beside it as NAME.plants.csv."""
        draft, path = self.draft, path or self.output
        draft.source.save(path, draft.take.moved(quat.IDENTITY, draft.ground * quat.Z))
        write_plants(path.with_suffix(".plants.csv"), draft.plants)
        self._saved = draft
        return path

    def rescue(self) -> Path:
        return self.save(_unused(self.output, "unsaved"))


def _unused(beside: Path, word: str) -> Path:
    endings = (f"-{number}" if number > 1 else "" for number in itertools.count(1))
    paths = (beside.with_name(f"{beside.stem}-{word}{end}{BVH_SUFFIX}") for end in endings)
    return next(path for path in paths if not path.exists())

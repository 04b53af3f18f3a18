"""Motion from a file, the content library or a log, and back out to BVH."""

import functools
import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from touchline.components.pose import Pose
from touchline.components.spatial import Name, Spatial
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.anatomy import AXES, UNITS, Anatomy, rebased, recognise, with_hinges
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.animation.plants import Floor, find_plants, sole_points
from touchline.engine.animation.skeleton import SampledMotion
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.bvh import BVH_SUFFIX, BvhLayout, read_bvh
from touchline.engine.formats.bvh_writer import write_bvh
from touchline.engine.formats.control_log import Log
from touchline.engine.games import load_app
from touchline.engine.runs.playback import Playback
from touchline.engine.scenes.tables import Location
from touchline.engine.schedule import TICK
from touchline.systems.animation.clip_cache import DEFAULT_SKELETON, clip_cache

_app = functools.cache(load_app)
_SOLE = 0.025  # m from the ground up to the ball of a foot that rests on it


@dataclass(frozen=True, slots=True)
class Source:
    """A take in metres with z up, with what is needed to write it as it came."""

    name: str
    take: SampledMotion
    anatomy: Anatomy
    layout: BvhLayout | None = None
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def made(cls, name: str, take: SampledMotion) -> "Source":
        """The game's own motion, written in centimetres with y up, as most tools expect."""
        return cls(name, take, replace(recognise(take, 1.0, "z"), metres=0.01, up="y", lead=0))

    @property
    def motion(self) -> SampledMotion:
        """Without the reference pose that may lead it."""
        return self.take[self.anatomy.lead :]

    def ground(self) -> float:
        """The height of the floor where the motion starts."""
        if self.layout is None:  # the game's own
            return 0.0
        if not self.anatomy.legs:
            return float(self.take.world[1][..., 2].min())
        soles = sole_points(self.take, self.anatomy)
        floor = Floor.under(soles, find_plants(self.take, self.anatomy))
        start = soles[self.anatomy.lead, 0, 0]
        return float(start[2] - floor.clearance(start)) - _SOLE

    def limited(self) -> SampledMotion:
        """With joint limits: the game's if it has the game's joints, or else hinges of its own."""
        own, game = self.take.skeleton, game_body().skeleton
        if set(own.names) != set(game.names) or game.limits is None:
            return with_hinges(self.take, self.anatomy)
        limits = game.limits[:, [game.index(name) for name in own.names]]
        turns = quat.to_vector(self.take.rotations)  # a retargeted capture may pass the limits
        limits = np.stack(
            [np.minimum(limits[0], turns.min(0)), np.maximum(limits[1], turns.max(0))]
        )
        return replace(self.take, skeleton=replace(own, limits=limits))

    def save(self, path: Path, take: SampledMotion) -> None:
        check_bvh_name(path)
        write_bvh(path, self.anatomy.native(take), self.layout)


@contextmanager
def about(*names: object) -> Iterator[None]:
    """Put the names of these motions in front of any complaint about them."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{', '.join(map(str, names))}: {error}") from error


def game_body() -> Humanoid:
    return clip_cache(_app().library).body


def check_bvh_name(path: Path) -> None:
    if path.suffix.lower() != BVH_SUFFIX:
        raise InputError(f"{path}: motion is written as BVH; end the name in {BVH_SUFFIX}")


def open_motion(
    name: str, units: str | None = None, up: str | None = None, feet: str | None = None
) -> Source:
    """A BVH file, or else a clip of the library. The options override what is recognised."""
    path = Path(name)
    if not path.exists() and not path.suffix:
        library = _app().library
        if name not in (clips := library.names("clip")):
            raise InputError(f"{name}: there is no such file or clip; {suggest(name, clips)}")
        clip = clip_cache(library).playable(library, name, Location(name)).clip
        return Source.made(name, clip.sampled(TICK))
    if up is not None and (up := up.lower().lstrip("+")) not in AXES:
        raise InputError(f"--up {up}: there is no such axis; {suggest(up, AXES)}")
    ankles = [joint.strip() for joint in feet.split(",")] if feet else []
    if len(ankles) not in (0, 2):
        raise InputError(f"--feet {feet}: two ankles are needed; write --feet LEFT,RIGHT")
    metres, file = _metres(units), read_bvh(path)
    with about(path):
        anatomy = recognise(file.take, metres, up, ankles)
    return Source(name, anatomy.standard(file.take), anatomy, file.layout, file.warnings)


def take_from_log(log: Log, actor: str | None, progress: Callable[[float], None]) -> Source:
    """One figure as the replay shows it, a frame a tick. By default it is the first figure."""
    with closing(Playback(_app(), log)) as playback:
        match = playback.match
        names = [name.text for name, _ in match.world.query(Name, Pose)]
        actor = actor or next(iter(names), "")
        if actor not in names:
            raise InputError(f"{log.path}: there is no figure '{actor}'; {suggest(actor, names)}")
        pose, at = match.get(actor, Pose), match.get(actor, Spatial)
        rotations, roots = [], []
        for tick in range(len(log.rows)):
            progress(tick / len(log.rows))
            playback.run_to(tick)
            rotations.append(pose.rotations.copy())
            roots.append(np.add(pose.joints[0], (at.x, at.y, 0.0)))
    library = _app().library
    known = pose.skeleton in library.names("skeleton")
    body = clip_cache(library, pose.skeleton if known else DEFAULT_SKELETON).body
    scale = pose.height / body.height if pose.height else 1.0
    take = SampledMotion.rigid(body.skeleton, TICK, np.array(rotations), np.array(roots) / scale)
    return Source.made(actor, rebased(take, scale))


def _metres(units: str | None) -> float | None:
    if units is None or units.lower() in UNITS:
        return UNITS.get((units or "").lower())
    try:
        metres = float(units)
    except ValueError:
        metres = math.nan
    if not 1e-6 <= metres <= 1e3:
        raise InputError(f"--units {units}: give the metres in one unit, or {', '.join(UNITS)}")
    return metres

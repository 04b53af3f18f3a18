"""The skeletons and clips of the content library, each built once and kept between matches."""

from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

from touchline.engine.animation.anatomy import recognise
from touchline.engine.animation.clip import Clip
from touchline.engine.animation.compose import looped
from touchline.engine.animation.declared import ClipPlan, SkeletonPlan
from touchline.engine.animation.humanoid import Humanoid
from touchline.engine.animation.keyframes import keyed_clip
from touchline.engine.animation.retarget import on_the_spot, retarget
from touchline.engine.animation.sampled_clips import BLANK, Playable, SampledClips
from touchline.engine.errors import InputError
from touchline.engine.formats.bvh import read_bvh
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.tables import Location, Table
from touchline.engine.scenes.validation import build

T = TypeVar("T")

DEFAULT_SKELETON = "humanoid"


class ClipCache:
    """One skeleton, and the clips that have been fitted to it so far."""

    def __init__(self, library: Library, frame: Table) -> None:
        self.frame = frame
        try:
            self.body = Humanoid(_plan(library, SkeletonPlan, frame))
        except ValueError as error:
            raise frame.place.error(str(error)) from error
        self.sampled = SampledClips(self.body)
        self._playables: dict[str, Playable] = {}
        self._numbers: dict[tuple[str, bool], int] = {}

    def playable(self, library: Library, name: str, asked_at: Location) -> Playable:
        frame = library.frame("clip", name, asked_at)
        plan = _plan(library, ClipPlan, frame)
        if plan.file is not None:
            return self._captured(plan, frame.place_of("file"))
        try:
            return Playable(keyed_clip(self.body, plan), plan.loop, plan.fade)
        except ValueError as error:
            raise frame.place_of("keys").error(str(error)) from error

    def number(
        self, library: Library, name: str, asked_at: Location, mirrored: bool = False
    ) -> int:
        """The number by which `sampled` plays a clip."""
        if (name, mirrored) not in self._numbers:
            if name not in self._playables:
                self._playables[name] = self.playable(library, name, asked_at)
            self._numbers[name, mirrored] = self.sampled.add(
                self._playables[name], mirrored=mirrored
            )
        return self._numbers[name, mirrored]

    def _captured(self, plan: ClipPlan, place: Location) -> Playable:
        """A BVH file, retargeted to this skeleton and put on the spot."""
        try:
            motion = read_bvh(Path(place.file).parent / str(plan.file)).take
            anatomy = recognise(motion)
            motion = retarget(anatomy.standard(motion), anatomy, self.body)
        except InputError as error:
            raise place.error(str(error)) from error
        if plan.seconds is not None:
            first, last = (round(time / motion.frame_time) - anatomy.lead for time in plan.seconds)
            if not max(first, 0) < min(last, len(motion) - 1):
                raise place.error(
                    f"the file lasts {motion.duration:.2f} s; give `seconds` within it"
                )
            motion = motion[max(first, 0) : last + 1]
        motion, speed = on_the_spot(looped(motion) if plan.loop else motion)
        return Playable(Clip.fitted(motion), plan.loop, plan.fade, speed)

    def number_if_any(self, library: Library, name: str) -> int:
        return (
            self.number(library, name, Location(name)) if name in library.names("clip") else BLANK
        )


_CACHES: WeakKeyDictionary[Library, dict[str, ClipCache]] = WeakKeyDictionary()


def clip_cache(
    library: Library, skeleton: str = DEFAULT_SKELETON, asked_at: Location | None = None
) -> ClipCache:
    frame = library.frame("skeleton", skeleton, asked_at or Location(skeleton))
    kept = _CACHES.setdefault(library, {})
    # Loading another game makes new frames, and any clip may have been replaced.
    if skeleton not in kept or kept[skeleton].frame is not frame:
        kept[skeleton] = ClipCache(library, frame)
    return kept[skeleton]


def _plan(library: Library, schema: type[T], frame: Table) -> T:
    return build(schema, library.expand(frame, {}, frame.place))

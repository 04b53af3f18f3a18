"""Rigs and reference clips for a content library, each made once and kept between matches."""

from weakref import WeakKeyDictionary

from touchline.engine.animation.clip import Clip
from touchline.engine.dynamics.gains import Schedule
from touchline.engine.dynamics.kinds import RigMaker, rig_maker
from touchline.engine.dynamics.reference import Reference, Sample
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.tables import Location
from touchline.systems.animation.clip_cache import ClipCache, clip_cache

Gesture = list[tuple[Sample, Sample]]
"""The left side and the right, at each tick of a clip."""


class RigCache:
    """The jointed figure tracks the clips of the `humanoid` skeleton."""

    def __init__(self) -> None:
        self._reference: Reference | None = None
        self._makers: dict[str, RigMaker] = {}
        self._gestures: dict[str, Gesture] = {}

    def reference(self, library: Library) -> Reference:
        if self._reference is None:
            stand, kick = _clip(library, "stand"), _clip(library, "kick")
            self._reference = Reference(clip_cache(library).body, stand, kick)
        return self._reference

    def maker(self, library: Library, kind: str, changes: Schedule) -> RigMaker:
        key = f"{kind} {changes}"
        if key not in self._makers:
            self._makers[key] = rig_maker(kind, changes, lambda: self.reference(library))
        return self._makers[key]

    def gesture(self, library: Library, name: str) -> Gesture:
        """Empty if there is no such clip."""
        if name not in self._gestures:
            self._gestures[name] = []
            if name in library.names("clip"):
                clip, view = _clip(library, name), self.reference(library).side_view
                self._gestures[name] = list(zip(view(clip, 0), view(clip, 1), strict=True))
        return self._gestures[name]


_CACHES: WeakKeyDictionary[ClipCache, RigCache] = WeakKeyDictionary()


def rig_cache(library: Library) -> RigCache:
    # A new cache of clips means that they may have changed.
    return _CACHES.setdefault(clip_cache(library), RigCache())


def _clip(library: Library, name: str) -> Clip:
    return clip_cache(library).playable(library, name, Location(name)).clip

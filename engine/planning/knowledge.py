"""The knowledge base: a scene's objects, the motion frames, and frames bound to objects."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from touchline.engine.errors import suggest
from touchline.engine.planning.strips import Fact
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.motions import SPOKEN_ROLES, MotionFrame, MotionPart, parse_fact
from touchline.engine.scenes.tables import MAX_DEPTH, Location, placed
from touchline.engine.scenes.validation import build

ANY = "any"
"""In a fact, whatever object makes it true; in a delete list, every object."""

_DELETED = ("deleted_object",)  # kinds that suit no role

fact_of = cache(parse_fact)


@dataclass(frozen=True, slots=True)
class Spot:
    """A place that is given by a direction. It counts as an object of the kind `spot`."""

    anchor: str
    direction: str  # one of the six, or `beside`
    axes: str  # whose front and left are meant; if empty, the world's
    distance: float | None = None  # m
    angle: float | None = None  # rad from the front, instead of the direction's own
    mover: str = ""  # who is to get there


@dataclass(frozen=True, slots=True)
class SceneObject:
    name: str
    kinds: tuple[str, ...]  # most specific first
    label: str  # as a sentence has it: "the kit room door"
    words: tuple[str, ...] = ()  # names for it alone, and for its kinds
    spot: Spot | None = None

    def remoteness(self, wanted: str | tuple[str, ...]) -> int | None:
        """How far up its IS-A line the first wanted kind is; `None` if it is none of them."""
        wanted = (wanted,) if isinstance(wanted, str) else wanted
        return next((n for n, kind in enumerate(self.kinds) if kind in wanted), None)


@dataclass(frozen=True, slots=True)
class BoundMotion:
    """A motion or a primitive, with objects in its roles and its timing."""

    motion: str
    roles: Mapping[str, str]
    duration: float | None = None  # s, at a pace of 1
    speed: float | None = None
    pace: float = 1.0
    part: MotionPart = field(default=MotionPart(do="wait"))  # a primitive's arguments

    @property
    def performer(self) -> str:
        return self.roles.get("agent") or self.roles["subj"]

    def term(self, term: str) -> str:
        """The object that `subj`, `ref.door` or a plain name stands for."""
        role, dot, path = term.partition(".")
        return self.roles.get(role, role) + dot + path

    def fact(self, text: str) -> Fact:
        words = fact_of(text)
        first = 2 if words[0] == "not" else 1
        return (*words[:first], *map(self.term, words[first:]))


class Motions:
    """Every motion frame, with its inheritance resolved and its references checked."""

    def __init__(
        self,
        library: Library,
        parameters: Mapping[str, object],
        primitives: Collection[str],
        predicates: Mapping[str, int],
    ) -> None:
        """`predicates` are those that are sensed, each with its number of arguments."""
        self.frames: dict[str, MotionFrame] = {}
        self.variants: dict[str, list[str]] = {}  # descendants that keep a motion's words
        self._places: dict[str, Location] = {}
        lines = {
            name: library.inherit("motion", placed({"is_a": name}, Location(name)))[1][1:]
            for name in library.names("motion")
        }
        files = [library.frame("motion", name, Location(name)).place.file for name in lines]
        self.recency = {name: files.index(file) for name, file in zip(lines, files, strict=True)}
        """Greater for a file that was loaded later, so that a game's own verb comes first."""
        for name in sorted(lines, key=lambda name: len(lines[name])):  # parents first
            table = library.frame("motion", name, Location(name))
            self._places[name] = table.place
            frame = build(MotionFrame, library.expand(table, parameters, table.place))
            if frame.words is None or table.place_of("words") != table.place.at("words"):
                frame = replace(frame, words=self._unstated_words(name, frame, lines[name]))
            if frame.roles:
                self.frames[name] = frame
        self.affecting: dict[str, list[str]] = {}  # by predicate, the motions that change it
        for name, frame in self.frames.items():
            for predicate in {positive(fact_of(text))[0] for text in frame.add + frame.delete}:
                self.affecting.setdefault(predicate, []).append(name)
            self._check(name, primitives, predicates)

    def _unstated_words(
        self, name: str, frame: MotionFrame, ancestors: tuple[str, ...]
    ) -> tuple[str, ...] | None:
        """With other roles than its parent's it is that verb for other kinds; else a new one."""
        line = [ancestor for ancestor in ancestors if ancestor in self.frames]
        if not line or self.frames[line[0]].roles == frame.roles:
            return (plain(name),)
        words = self.frames[line[0]].words
        for ancestor in line:
            if self.frames[ancestor].words == words:
                self.variants.setdefault(ancestor, []).append(name)
        return words

    def _check(self, name: str, primitives: Collection[str], sensed: Mapping[str, int]) -> None:
        frame, place = self.frames[name], self._places[name]
        if name in primitives:
            raise place.error("a primitive has this name; rename it, and keep the verb in `words`")
        for part in _parts_of(frame):
            if part.do is not None and part.do not in self.frames and part.do not in primitives:
                known = [*self.frames, *primitives]
                raise place.error(f"unknown motion '{part.do}'; {suggest(part.do, known)}")
        for need in frame.needs:
            if need.do is not None and need.do not in self.frames:
                raise place.error(f"unknown motion '{need.do}'; {suggest(need.do, self.frames)}")
        stated = (*frame.where, *frame.add, *frame.delete, *(i.when for i in frame.interactions))
        for text in (*stated, *(need.fact for need in frame.needs if need.fact)):
            predicate, *terms = positive(fact_of(text))
            if sensed.get(predicate, len(terms)) != len(terms):
                raise place.error(f"{text}: give {predicate} {sensed[predicate]} arguments")
            for role in {term.partition(".")[0] for term in terms} - frame.roles.keys():
                if role in SPOKEN_ROLES:
                    raise place.error(f"{text}: '{role}' is not among its `roles`; add it there")
        self._check_ends((name,), set())

    def _check_ends(self, trail: tuple[str, ...], sound: set[str]) -> None:
        for part in _parts_of(self.frames[trail[-1]]):
            if part.do in trail or len(trail) > MAX_DEPTH:
                circle = " -> ".join((*trail, part.do or ""))
                raise self._places[trail[0]].error(f"its steps go round ({circle}); remove one")
            if part.do in self.frames and part.do not in sound:
                self._check_ends((*trail, part.do), sound)
                sound.add(part.do)


class Knowledge:
    def __init__(self, motions: Motions) -> None:
        self.motions = motions
        self.frames = motions.frames
        self.things: dict[str, SceneObject] = {}  # spots join them as commands mention them
        self.spot_numbers = itertools.count()
        self._members: dict[str | tuple[str, ...], list[str]] = {}

    def learn(self, thing: SceneObject) -> None:
        self.things[thing.name] = thing
        self._members.clear()

    def forget(self, name: str) -> None:
        """It keeps its label, for messages. The spots that were measured from it go with it."""
        for thing in self.things.values():
            spot = thing.spot
            if thing.name == name or (spot and name in (spot.anchor, spot.axes, spot.mover)):
                self.learn(SceneObject(thing.name, _DELETED, thing.label))

    def is_deleted(self, name: str) -> bool:
        return name in self.things and self.things[name].kinds == _DELETED

    def has(self, name: str) -> bool:
        return name in self.things and not self.is_deleted(name)

    def lost(self, action: BoundMotion) -> str | None:
        """A clause that says so, if one of its objects has been deleted."""
        names = filter(self.is_deleted, action.roles.values())
        return next((f"{self.label(name)} is no longer there" for name in names), None)

    def of_kind(self, kinds: str | tuple[str, ...]) -> list[str]:
        if kinds not in self._members:
            self._members[kinds] = [
                name
                for name, thing in self.things.items()
                if thing.spot is None and thing.remoteness(kinds) is not None
            ]
        return self._members[kinds]

    def misfit(self, motion: str, roles: Mapping[str, str]) -> int | None:
        """How loosely a frame's kinds describe these objects; `None` if they do not."""
        wanted, total = self.frames[motion].roles, 0
        for role, name in roles.items():
            if role in wanted:
                thing = self.things.get(name)
                if thing is None or (steps := thing.remoteness(wanted[role])) is None:
                    return None
                total += steps
        return total

    def specialised(self, motion: str, roles: Mapping[str, str]) -> str:
        """The motion, or its descendant for more specific kinds: a robot stands in its own way."""
        fits = [
            (misfit, name)
            for name in (motion, *self.motions.variants.get(motion, ()))
            if (misfit := self.misfit(name, roles)) is not None
        ]
        return min(fits, key=lambda fit: fit[0])[1] if fits else motion

    def label(self, name: str) -> str:
        return self.things[name].label if name in self.things else plain(name)

    def describe(self, action: BoundMotion) -> str:
        frame = self.frames.get(action.motion)
        if frame and frame.says:

            def filled(slot: re.Match[str]) -> str:
                thing = self.things.get(action.roles.get(slot[2], ""))
                if thing is not None and thing.spot is not None:  # "go behind", not "go to behind"
                    return thing.label
                return (slot[1] or "") + (thing.label if thing else "something")

            return re.sub(r"(\bto |\bat )?\{(\w+)\}", filled, frame.says)
        objects = [name for role in ("subj", "ref") if (name := action.roles.get(role))]
        verb = frame.words[0] if frame and frame.words else plain(action.motion)
        return " ".join([verb, *(self.label(name) for name in objects if name != action.performer)])

    def written(self, fact: Fact) -> str:
        predicate, *names = positive(fact)
        terms = ", ".join(self.label(name).removeprefix("the ") for name in names)
        return f"{'not ' * (fact[0] == 'not')}{predicate}({terms})"

    def parts(
        self, action: BoundMotion, parts: tuple[MotionPart, ...], *, parallel: bool
    ) -> list[BoundMotion]:
        """Bind steps to objects, and fit them into their parent's duration if it has one."""
        actions = [self._bind(action, part) for part in parts]
        if action.duration is None:
            return actions
        counted = [each.duration for each in actions if not each.part.repeat]
        stated = [duration for duration in counted if duration]
        total = max(stated, default=0.0) if parallel else sum(stated)
        unstated = len(counted) - len(stated)
        if unstated and total < action.duration:
            stretch, share = (
                1.0,
                action.duration if parallel else (action.duration - total) / unstated,
            )
        else:
            stretch, share = action.duration / (total or 1.0), None
        return [
            replace(each, duration=each.duration * stretch if each.duration else share)
            if not each.part.repeat
            else each
            for each in actions
        ]

    def _bind(self, parent: BoundMotion, part: MotionPart) -> BoundMotion:
        given = {role: parent.term(term) for role in SPOKEN_ROLES if (term := getattr(part, role))}
        speed = part.speed or parent.speed
        if part.do is None:
            return BoundMotion("together", parent.roles, part.duration, speed, parent.pace, part)
        frame = self.frames.get(part.do)
        performer = frame.performer if frame else "subj"
        inherited = {**parent.roles, performer: parent.performer}
        if performer == "agent" and "agent" not in parent.roles:  # what it acts on is the ref
            inherited = {"agent": parent.performer}
            if "ref" in parent.roles:
                inherited["subj"] = parent.roles["ref"]
        wanted = frame.roles if frame else ("subj", "ref")
        roles = {role: name for role, name in inherited.items() if role in wanted} | given
        if frame is None:
            return BoundMotion(part.do, roles, part.duration, speed, parent.pace, part)
        motion = self.specialised(part.do, roles)
        frame = self.frames[motion]
        duration, speed = part.duration or frame.duration, part.speed or frame.speed or speed
        return BoundMotion(motion, roles, duration, speed, parent.pace * frame.pace, part)


def positive(fact: Fact) -> Fact:
    return fact[1:] if fact[0] == "not" else fact


def covers(pattern: Fact, fact: Fact) -> bool:
    return len(pattern) == len(fact) and all(
        wanted in (ANY, word) for wanted, word in zip(pattern, fact, strict=True)
    )


def plain(name: str) -> str:
    return re.sub(r"[_.]", " ", name)


def _parts_of(frame: MotionFrame) -> Iterator[MotionPart]:
    waiting = [*frame.steps, *(part for each in frame.interactions for part in each.add)]
    while waiting:
        yield (part := waiting.pop())
        waiting += part.together

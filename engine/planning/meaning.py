"""From clauses to actions: which objects are meant, and which frame of the verb suits them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from touchline.engine.errors import InputError
from touchline.engine.planning.english import MAX_REPEATS, Clause, Mention
from touchline.engine.planning.knowledge import BoundMotion, Knowledge, SceneObject, Spot, plain
from touchline.engine.planning.lexicon import EVERYONE
from touchline.engine.planning.planner_world import PredictedWorld
from touchline.engine.planning.unknown_words import listed

_RELATIONS = {
    "front": "in front of", "back": "behind", "left": "left of", "right": "right of",
    "top": "above", "bottom": "below", "beside": "next to",
}  # fmt: skip
_WAYS = {"front": "forward", "top": "up", "bottom": "down"}
_COMPASS = {"east": "front", "north": "left", "west": "back", "south": "right"}  # in world axes
_SPOT = SceneObject("", ("spot", "object"), "a direction")
_QUALIFIERS = ("of", "from", "in", "inside", "to")  # "the bench in the corridor"


@dataclass(slots=True)
class Conversation:
    """What later commands may leave unsaid."""

    performers: list[str] = field(default_factory=list)
    mentioned: list[str] = field(default_factory=list)  # latest first

    def copy(self) -> "Conversation":
        return Conversation(self.performers.copy(), self.mentioned.copy())


class Interpreter:
    def __init__(
        self, knowledge: Knowledge, conversation: Conversation, predicted: PredictedWorld
    ) -> None:
        self.knowledge, self.conversation, self.predicted = knowledge, conversation, predicted

    def actions(self, clause: Clause) -> list[BoundMotion]:
        """One for each who is addressed."""
        conversation = self.conversation
        groups = [self._addressed(mention) for mention in clause.addressees]
        if any(mention.text == EVERYONE for mention in clause.addressees):
            groups = [[name] for name in self.knowledge.of_kind("character")]
        last = filter(self.knowledge.has, conversation.performers)
        groups = groups or [[name] for name in last] or self._unaddressed(clause)
        if any(mention.which == "every" for mention in clause.addressees):
            groups = [[name] for group in groups for name in group]
        actions = [self._action(each, group) for group in groups for each in self._singly(clause)]
        conversation.performers = [*dict.fromkeys(action.performer for action in actions)]
        for action in actions:
            for role in (self.knowledge.frames[action.motion].performer, "ref", "subj"):
                if thing := self.knowledge.things.get(action.roles.get(role, "")):
                    name = thing.spot.anchor if thing.spot else thing.name
                    conversation.mentioned = [*dict.fromkeys([name, *conversation.mentioned])]
        return actions

    def _addressed(self, mention: Mention) -> list[str]:
        names = self._named(mention)
        exact = [n for n in names if self._thing(n).label.removeprefix("the ") == mention.text]
        if mention.which == "other":
            latest = self.conversation.performers or names[:1]
            return [name for name in names if name not in latest] or names
        return names if mention.which == "every" else exact or names

    def _singly(self, clause: Clause) -> list[Clause]:
        """ "Close all the doors" is a clause for each door."""
        every = next((it for it in clause.objects if it.which == "every"), None)
        if every is None:
            return [clause]
        if len(names := self._named(every)) > MAX_REPEATS:
            raise InputError(f"there are {len(names):,} of those; name them a few at a time")
        return [
            replace(clause, objects=[one if it is every else it for it in clause.objects])
            for one in (
                replace(every, text=self._thing(name).words[0], which="", name=name)
                for name in names
            )
        ]

    def _unaddressed(self, clause: Clause) -> list[list[str]]:
        """Before anyone has been named, "stop" is for all, and the rest for the first character."""
        frames = [self.knowledge.frames[motion] for motion, _ in self._readings(clause)]
        able = [n for f in frames for n in self.knowledge.of_kind(f.roles[f.performer])]
        able = [name for name in dict.fromkeys(able) if "part" not in self._thing(name).kinds]
        people = [name for name in able if "character" in self._thing(name).kinds]
        if people and all(frame.urgent for frame in frames):
            return [[name] for name in people]
        objects = [names for it in clause.objects if len(names := self._named(it)) == 1]
        free = [name for name in people if [name] not in objects] or people
        if not (chosen := free[:1] or able or self.knowledge.of_kind("character")[:1]):
            raise InputError(f"nothing here can {clause.verb}")
        return [list(chosen)]

    def _readings(self, clause: Clause) -> list[tuple[str, str]]:
        """Motions that the verb can mean, each with the particle that it uses up."""
        readings = [
            (motion, particle)
            for particle in (*clause.particles, "")
            for motion, frame in self.knowledge.frames.items()
            if f"{clause.verb} {particle}".strip() in (word.lower() for word in frame.words or ())
        ]
        if not readings:
            words = (word for frame in self.knowledge.frames.values() for word in frame.words or ())
            longer = sorted({f"'{word}'" for word in words if word.startswith(f"{clause.verb} ")})
            raise InputError(f"'{clause.verb}' needs another word; did you mean {listed(longer)}?")
        return readings

    def _action(self, clause: Clause, performers: list[str]) -> BoundMotion:
        knowledge, readings = self.knowledge, self._readings(clause)
        able = [
            (motion, particle, name)
            for motion, particle in readings
            for name in performers
            if knowledge.misfit(motion, {knowledge.frames[motion].performer: name}) is not None
        ]
        if not able:
            verb = f"{clause.verb} {readings[0][1]}".strip()
            variants = {name for names in knowledge.motions.variants.values() for name in names}
            frames = [knowledge.frames[motion] for motion, _ in readings if motion not in variants]
            kinds = dict.fromkeys(_kinds(frame.roles[frame.performer]) for frame in frames)
            who = (
                clause.addressees[0].text
                if len(clause.addressees) == 1
                else self._sort(performers[0])
            )
            present = any(knowledge.of_kind(frame.roles[frame.performer]) for frame in frames)
            absent = "" if present else ", and this scene has none"
            raise InputError(f"{_a(who)} cannot {verb}; only {listed([*kinds])} can{absent}")
        if len(names := [*dict.fromkeys(name for _, _, name in able)]) > 1:
            if not any(mention.indefinite for mention in clause.addressees):
                raise InputError(f"who should {clause.verb}? Say {self._choices(names)}")
            able = [each for each in able if each[2] == names[0]]

        fits, objections = [], []
        for motion, particle, performer in able:
            try:
                candidates, spot = self._fill(clause, motion, particle, performer)
            except _MismatchError as objection:
                objections.append(objection)
                continue
            sample = {role: names[0] for role, (_, names) in candidates.items()}
            own = {knowledge.frames[motion].performer: performer}
            rank = not particle, knowledge.misfit(motion, own), knowledge.misfit(motion, sample)
            fits.append(
                ((*rank, -knowledge.motions.recency[motion]), motion, performer, candidates, spot)
            )
        if not fits:
            raise InputError(str(max(objections, key=lambda objection: objection.insight)))
        _, motion, performer, candidates, spot = min(fits, key=lambda fit: fit[0])

        frame = knowledge.frames[motion]
        roles = {frame.performer: performer}
        for role, (mention, names) in candidates.items():
            roles[role] = self._single(
                mention, names, performer, partial(self._changes, motion, roles, role)
            )
        if spot is not None:
            roles["ref"] = self._spot(spot, clause, roles)
        seconds = clause.amounts.get("seconds", None if spot else clause.amounts.get("number"))
        duration = seconds * frame.pace * clause.pace if seconds else frame.duration
        return BoundMotion(motion, roles, duration, frame.speed, frame.pace * clause.pace)

    def _fill(
        self, clause: Clause, motion: str, particle: str, performer: str
    ) -> tuple[dict[str, tuple[Mention, list[str]]], str | None]:
        """Who could take each spoken role; and the direction, if the reference is a spot."""
        frame = self.knowledge.frames[motion]
        verb = f"{clause.verb} {particle}".strip()
        slots = [
            role for role in ("subj", "ref") if role in frame.roles and role != frame.performer
        ]
        objects = self._qualified(clause.objects, len(slots))
        if len(objects) == 2 and not any(m.preposition or m.relation for m, _ in objects):
            objects.reverse()  # "give the keeper the ball"
        if len(slots) == 2 and len(objects) == 1 and "subj" in frame.implied:
            first = objects[0][0]
            if first.relation or first.preposition not in ("", particle):
                slots = ["ref"]  # "pass to the keeper"
        if len(objects) > len(slots):
            extra, who = objects[len(slots)][0], _a(self._sort(performer))
            if not slots:
                how = _RELATIONS.get(extra.relation, extra.preposition)
                what = " ".join(filter(None, (clause.verb, how, _a(extra.text))))
                raise _MismatchError(f"{who} cannot {what}; say just '{verb}'", 0)
            raise _MismatchError(f"'{verb}' has no use for '{extra.text}'; leave it out", 0)

        filled: dict[str, tuple[Mention, list[str]]] = {}
        spot = None
        for role, (mention, names) in zip(slots, objects, strict=False):
            kinds = frame.roles[role]
            if mention.relation:
                if role != "ref" or _SPOT.remoteness(kinds) is None:
                    raise _MismatchError(f"'{verb}' takes {_kinds(kinds)}, not a direction", 2)
                spot, kinds = mention.relation, "object"
            others = [name for name in names if name != performer]
            suited = [name for name in others if self._thing(name).remoteness(kinds) is not None]
            flat = any("room" in self._thing(name).kinds for name in suited)
            if mention.text == "there" and not suited:
                raise _MismatchError("which place is 'there'? Name it", 3)
            if suited and not flat and clause.verb == "stand" and _is_on(mention):
                problem = f"{_a(self._sort(performer))} cannot stand on {_a(mention.text)}"
                raise _MismatchError(f"{problem}; say 'stand next to' it", 5)
            if suited:
                filled[role] = mention, suited
            else:
                acting = f"{verb} anything" if role == "ref" and len(slots) == 2 else verb
                raise self._objection(acting, performer, mention, names, kinds, role)

        ways = [way for word, way in clause.directions.items() if word != particle]
        if not ways and clause.amounts.keys() & {"distance", "angle"}:
            ways = ["left" if "angle" in clause.amounts else "front"]
        if ways and "ref" not in filled and (ways != ["back"] or "ref" in frame.roles):
            if _SPOT.remoteness(frame.roles.get("ref", ())) is None or len(set(ways)) > 1:
                how = "one direction at a time" if len(ways) > 1 else "no direction"
                raise _MismatchError(f"'{verb}' takes {how}; leave it out", 1)
            spot = ways[0]
        for role in slots:
            if role not in (*filled, *frame.implied) and not (role == "ref" and spot):
                kinds = frame.roles[role]
                question = "what" if role == "subj" else "where" if kinds == "object" else "which"
                wanted = "a place or a direction" if kinds == "object" else _kinds(kinds)
                raise _MismatchError(
                    f"{verb} {question}? Add {wanted}", 1 + (kinds == "object") / 2
                )
        return filled, spot

    def _objection(
        self,
        verb: str,
        performer: str,
        mention: Mention,
        names: list[str],
        kinds: str | tuple[str, ...],
        role: str,
    ) -> "_MismatchError":
        if mention.pronoun and not set(names) - {performer}:
            return _MismatchError(f"I do not know what '{mention.text}' is; name it", 3)
        who = _a(self._sort(performer))
        if mention.preposition and not verb.endswith(mention.preposition):
            verb = f"{verb} {mention.preposition}"
        if names == [performer]:
            return _MismatchError(f"{who} cannot {verb} itself; name something else", 3)
        what = _a(self._sort(names[0]) if mention.pronoun else mention.text)
        problem = f"{who} cannot {verb} {what}; that takes {_kinds(kinds)}"
        return _MismatchError(problem, 3 + (role == "ref"))

    def _qualified(self, mentions: list[Mention], slots: int) -> list[tuple[Mention, list[str]]]:
        """Each mention with what it could name, once "in the kit room" has narrowed that down."""
        objects: list[tuple[Mention, list[str]]] = []
        for mention in mentions:
            names = self._named(mention)
            spare = len(objects) >= slots or mention.preposition in ("of", "from")
            if objects and spare and mention.preposition in _QUALIFIERS:
                earlier, choices = objects[-1]
                within = [
                    choice
                    for choice in choices
                    for name in names
                    for predicate in ("inside", "part_of")
                    if self.predicted.holds((predicate, choice, name))
                ]
                if within or mention.preposition == "from":
                    objects[-1] = earlier, [*dict.fromkeys(within)] or choices
                    continue
            objects.append((mention, names))
        return objects

    def _named(self, mention: Mention) -> list[str]:
        things = self.knowledge.things
        if mention.name:
            return [mention.name]
        if mention.text == EVERYONE:
            return list(self.knowledge.of_kind("character"))
        if not mention.pronoun:
            return [name for name, thing in things.items() if mention.text in thing.words]
        held = [name for name in things if not self.predicted.holds(("loose", name))]
        known = [*filter(self.knowledge.has, dict.fromkeys([*self.conversation.mentioned, *held]))]
        if mention.text == "him":
            people = [name for name in known if "character" in things[name].kinds]
            everyone = self.knowledge.of_kind("character")
            return [*dict.fromkeys([*people, *(everyone if len(everyone) == 2 else ())])]
        return sorted(known, key=lambda name: "character" in things[name].kinds)

    def _changes(self, motion: str, roles: dict[str, str], role: str, name: str) -> bool:
        """Whether the motion has anything to do, with that object in the role."""
        action = BoundMotion(motion, roles | {role: name})
        added = self.knowledge.frames[motion].add
        return (
            role == "ref"
            or not added
            or not all(self.predicted.holds(action.fact(each)) for each in added)
        )

    def _single(
        self, mention: Mention, names: list[str], performer: str, changes: Callable[[str], bool]
    ) -> str:
        if len(names) == 1 or mention.pronoun:
            return names[0]
        holds = self.predicted.holds
        rooms = [r for r in self.knowledge.of_kind("room") if holds(("inside", performer, r))]
        here = [name for name in names if any(holds(("inside", name, room)) for room in rooms)]
        if mention.which == "other":
            own = [name for name in names if name in (*rooms, *here)][:1]
            if len(others := [name for name in names if name not in own]) == 1:
                return others[0]
            raise InputError(f"which other {mention.text}? Say {self._choices(others)}")
        if mention.indefinite:
            return min(
                here or names, key=lambda name: self.predicted.world.distance(performer, name)
            )
        exact = [n for n in names if self._thing(n).label.removeprefix("the ") == mention.text]
        spoken = [n for n in self.conversation.mentioned if "room" in self._thing(n).kinds][:1]
        for obvious in (
            [name for name in names if name in rooms and mention.text == "room"],
            here if exact else [name for name in here if holds(("near", performer, name))],
            exact,
            [name for name in self.conversation.mentioned if name in names],
            [name for name in names for room in spoken if holds(("inside", name, room))],
            [name for name in here if len(here) == 1 and changes(name)],
        ):
            if len(obvious) == 1:
                return obvious[0]
        raise InputError(f"which {mention.text}? Say {self._choices(names)}")

    def _spot(self, direction: str, clause: Clause, roles: dict[str, str]) -> str:
        mover = roles.get("subj") or roles["agent"]
        distance = clause.amounts.get("distance", clause.amounts.get("number"))
        angle = clause.amounts.get("angle")
        label = f"{distance:g} m " if distance else ""
        if anchor := roles.get("ref"):
            axes = anchor
            label += (
                f"{_RELATIONS.get(direction, f'{direction} of')} {self.knowledge.label(anchor)}"
            )
        else:  # a ball has no front of its own, so its kicker's is meant
            anchor = mover
            axes = mover if "solid" in self._thing(mover).kinds else roles.get("agent", mover)
            label += _WAYS.get(direction, direction)
        name = f"*{next(self.knowledge.spot_numbers)}"
        if direction in _COMPASS:
            axes, direction = "", _COMPASS[direction]
        spot = Spot(anchor, direction, axes, distance, angle, mover)
        self.knowledge.things[name] = replace(_SPOT, name=name, label=label, spot=spot)
        return name

    def _thing(self, name: str) -> SceneObject:
        return self.knowledge.things[name]

    def _sort(self, name: str) -> str:
        return plain(self._thing(name).kinds[0])

    def _choices(self, names: list[str]) -> str:
        return listed([self.knowledge.label(name) for name in names if self._thing(name).words])


class _MismatchError(Exception):
    def __init__(self, problem: str, insight: float) -> None:
        super().__init__(problem)
        self.insight = insight  # of all the readings' objections, the highest is reported


def _is_on(mention: Mention) -> bool:
    return mention.relation == "top" or (mention.preposition == "on" and not mention.relation)


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _kinds(kinds: str | tuple[str, ...]) -> str:
    names = [kinds] if isinstance(kinds, str) else kinds
    spoken = {"spot": "direction", "portable": "portable object", "solid": "solid object"}
    return listed([_a(spoken.get(kind, plain(kind))) for kind in names])

"""What `[motion.*]` and `[noun.*]` tables declare. `docs/directing.md` describes each key."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from touchline.components.values import NonNegative, Point3, Positive

SPOKEN_ROLES = ("agent", "subj", "ref")
Direction = Literal["front", "back", "left", "right", "top", "bottom"]

_FACT = re.compile(r"\s*(not\s+)?(\w+)\s*\(\s*([\w.]+(?:\s*,\s*[\w.]+)*)?\s*\)\s*")


def parse_fact(text: str) -> tuple[str, ...]:
    """`near(subj, ref.door)` as its words. A negated fact starts with `not`."""
    if not (found := _FACT.fullmatch(text)):
        raise ValueError(f"'{text}' is not a fact; write it like near(subj, ref)")
    negation, predicate, terms = found.groups()
    return (*(["not"] if negation else []), predicate, *re.findall(r"[\w.]+", terms or ""))


@dataclass(frozen=True, slots=True)
class Need:
    """A state; a motion to do first; or both, for a state that only that motion may supply."""

    fact: str | None = None
    do: str | None = None
    priority: Annotated[int, Meta(ge=1, le=9)] = 1  # 1 is planned for first

    def __post_init__(self) -> None:
        if self.fact is None and self.do is None:
            raise ValueError("a precondition needs a `fact`, a motion to `do`, or both")
        if self.fact is not None:
            parse_fact(self.fact)


@dataclass(frozen=True, slots=True)
class MotionPart:
    do: str | None = None  # a motion or a primitive
    together: "tuple[MotionPart, ...]" = ()
    label: str = ""
    agent: str | None = None
    subj: str | None = None
    ref: str | None = None
    start: NonNegative = 0.0  # s after its parent began, at the earliest
    duration: Positive | None = None  # s
    speed: Positive | None = None  # m/s, or rad/s
    repeat: bool = False  # for as long as the parts beside it last
    by: Point3 | None = None
    to: Point3 | None = None
    direction: Direction | None = None
    name: str = ""  # of a clip, an act, an event or an outcome

    def __post_init__(self) -> None:
        if (self.do is None) == (not self.together):
            raise ValueError("a step is either a motion to `do` or a list `together`; give one")
        if self.do == "scale" and min(self.by or self.to or (-1,)) < 0:
            raise ValueError("scale needs `by` or `to`, with no factor below zero")
        if self.do in ("pose", "act", "signal", "finish") and not self.name:
            raise ValueError(f"{self.do} needs a `name`; add one")


@dataclass(frozen=True, slots=True)
class Interaction:
    """Tested every tick while its motion runs, and acted on once."""

    when: str
    remove: Literal["all"] | tuple[str, ...] = ()  # the labels of steps
    add: tuple[MotionPart, ...] = ()

    def __post_init__(self) -> None:
        parse_fact(self.when)


@dataclass(frozen=True, slots=True)
class MotionFrame:
    words: tuple[str, ...] | None = None  # by default its own name
    says: str = ""  # in the plan, such as "open {subj}"
    example: str = ""  # a command to offer in scenes that have its words
    roles: dict[str, str | tuple[str, ...]] = field(default_factory=dict)  # the kinds for each
    implied: tuple[str, ...] = ()  # roles that a command may leave to the planner
    where: tuple[str, ...] = ()  # fixed facts that the roles must satisfy
    needs: tuple[Need, ...] = ()
    order: Literal["sequential", "parallel"] = "sequential"
    steps: tuple[MotionPart, ...] = ()
    interactions: tuple[Interaction, ...] = ()
    add: tuple[str, ...] = ()
    delete: tuple[str, ...] = ()
    duration: Positive | None = None
    speed: Positive | None = None
    pace: Positive = 1.0  # of the whole plan, when this motion is what was commanded
    lasting: bool = False  # its preconditions are kept true until the next command
    urgent: bool = False  # it empties its performer's queue instead of joining it

    def __post_init__(self) -> None:
        for fact in (*self.where, *self.add, *self.delete):
            parse_fact(fact)
        if self.roles and "subj" not in self.roles:
            raise ValueError("`roles` has no subj; say what kind of object shows the motion")
        for role in (*self.implied, *re.findall(r"\{(\w*)\}", self.says)):
            if role not in self.roles:
                raise ValueError(f"'{role}' is not among its `roles`; add it there")

    @property
    def performer(self) -> str:
        return "agent" if "agent" in self.roles else "subj"


@dataclass(frozen=True, slots=True)
class Noun:
    """What directing adds to a kind of object, or to one entity, that is defined elsewhere."""

    words: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # that it counts as, besides its own
    facts: tuple[str, ...] = ()  # true of it at the start, such as "seated"

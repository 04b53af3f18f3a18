"""What a scene declares. `docs/content.md` describes each key."""

import copy
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from touchline.components.intent import Actor
from touchline.components.percept import Percept
from touchline.components.values import Colour, Fraction, Point, Positive
from touchline.engine.scenes.tables import Table

SELF = "self"
VIEW_PARTS = ("x", "y", "vx", "vy")  # of each subject
VALUES_PER_SUBJECT = len(VIEW_PARTS)
MAX_ENTITIES = 40_000
MAX_SECONDS = 1e6
MAX_DELAY = 0.5  # s; how far back a decider can look
_MUTABLE = {list, dict, set, Table}
_NARROWEST = 0.001  # m; learning divides by the size of the bounds


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that a role can choose: the labels of learning, and the buttons of a pad."""

    direction: Point | None = None  # to run in, at top speed
    act: str | None = None
    target: Point | None = None  # of the act, or else the place to run to
    buttons: tuple[str, ...] = ()
    held: bool = False  # the act goes on for as long as its button is down

    def __post_init__(self) -> None:
        if self.direction == (0, 0):
            raise ValueError("[0, 0] is no direction; leave `direction` out to stand")


@dataclass(frozen=True, slots=True)
class Style:
    """A scripted player, and the flaws that make it more like a person."""

    script: str
    delay: Annotated[float, Meta(ge=0, le=MAX_DELAY)] = 0.2  # s before it sees what others do
    wobble: Annotated[float, Meta(ge=0)] = 0.15  # rad of error in the direction that it means
    lapse: Fraction = 0.05  # the share of decisions in which it just carries on
    tuning: dict[str, float] = field(default_factory=dict)
    interrupts: bool = False  # it decides ten times a second and cuts its runs short, as people do


@dataclass(frozen=True, slots=True)
class Role:
    actions: dict[str, Action] = field(default_factory=dict)  # their order numbers them
    styles: dict[str, Style] = field(default_factory=dict)
    about: str = ""
    seat: str | None = None  # who sits here by default, if not a bundled brain or a script


@dataclass(frozen=True, slots=True)
class Highlight:
    """Marks an outcome that people are shown again."""

    name: str  # a noun, such as "goal"
    after: str = ""  # the event that brings it about. The best is the one from farthest away


@dataclass(frozen=True, slots=True)
class Outcome:
    caption: str = ""
    side: str | None = None  # who scores by it
    sound: str | None = None
    rewards: dict[str, float] = field(
        default_factory=dict
    )  # by role; above 0 wins a person a point
    then: dict[str, Any] = field(default_factory=dict)  # parameters of the next round in the window
    highlight: Highlight | None = None


@dataclass(frozen=True, slots=True)
class View:
    yaw: float = 0.0  # the heading that is up on the screen, and on the stick
    tilt: Annotated[float, Meta(gt=0.05, lt=1.56)] = 0.55  # rad below the horizon
    nearest: Positive = 12.0  # m; the camera comes no closer
    keep: tuple[Point, ...] = ()  # places that stay in the picture
    sky: Colour = "#101a2c"
    sides: dict[str, Colour] = field(default_factory=dict)  # of the scoreboard, left to right
    sounds: dict[str, str] = field(default_factory=dict)  # by event


@dataclass(frozen=True, slots=True)
class TableForm:
    """How the scene is written as a play table, which is also how its clones see it."""

    units: Positive = 1.0  # of the table, to a metre
    sides: tuple[str, ...] = ()  # two roles that are one part, played from opposite ends
    readings: tuple[str, ...] = ()  # further columns, from each actor's `Percept.readings`
    steady: bool = False  # its bodies never wait for a motion to end, whoever plays


@dataclass(frozen=True, slots=True)
class ObservedField:
    """A number in a component, which actors observe."""

    component: str
    field: str
    of: str = SELF  # or one of the scene's subjects
    low: float = 0.0  # its usual range, by which features are scaled
    high: float = 1.0

    def __post_init__(self) -> None:
        if not self.high - self.low >= _NARROWEST:
            raise ValueError("its range is empty; make `high` above `low`")

    @property
    def name(self) -> str:
        """What features and play tables call it."""
        return f"{self.of}_{self.component.lower()}_{self.field}"


@dataclass(frozen=True, slots=True)
class Entity:
    components: dict[str, dict[str, Any]] = field(default_factory=dict)
    kinds: tuple[str, ...] = ()
    count: Annotated[int, Meta(ge=0, le=MAX_ENTITIES)] | None = None  # numbered from NAME_1


@dataclass(frozen=True, slots=True)
class Blueprint:
    """An entity whose components have been checked, so that spawning it is only construction."""

    name: str
    kinds: frozenset[str]
    components: dict[type, dict[str, Any]]

    @property
    def role(self) -> str | None:
        role: str | None = self.components.get(Actor, {}).get("role")
        return role

    @property
    def origin(self) -> Point:
        origin: Point = self.components.get(Percept, {}).get("origin", (0.0, 0.0))
        return origin

    def instances(self) -> dict[type, Any]:
        """Its components, sharing no list or table with another entity's or another match's."""
        return {kind: kind(**_unshared(values)) for kind, values in self.components.items()}


def _unshared(values: dict[str, Any]) -> dict[str, Any]:
    return values if _MUTABLE.isdisjoint(map(type, values.values())) else copy.deepcopy(values)


@dataclass(slots=True)
class Scene:
    name: str
    bounds: tuple[float, float, float, float]  # least x, least y, greatest x, greatest y
    entities: dict[str, Entity]
    title: str = ""
    time_limit: Annotated[float, Meta(gt=0, le=MAX_SECONDS)] | None = (
        None  # s; then the outcome is `timeout`
    )
    observe: tuple[str, ...] = ()  # the kinds of entity in every actor's percept
    fields: tuple[ObservedField, ...] = ()
    top_speed: Positive | None = None  # m/s; it bounds what outside agents observe
    roles: dict[str, Role] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    view: View = field(default_factory=View)
    parameters: dict[str, Any] = field(default_factory=dict)
    table: TableForm = field(default_factory=TableForm)
    first_to: Annotated[int, Meta(ge=1)] | None = None  # points that win a match in the window
    aftermath: Annotated[float, Meta(ge=0, le=60)] = 1.5  # s shown after a round's outcome
    drills: bool = True  # whether a round can start with its actors placed anywhere
    body: str | None = None  # a `Motor.kind` for every actor, as `--body` gives
    blueprints: list[Blueprint] = field(default_factory=list, init=False)
    templates: dict[str, Blueprint] = field(default_factory=dict, init=False)  # to spawn from
    subjects: list[str] = field(default_factory=list, init=False)
    """A name for each of `observe`: `barrel`, and where that kind is named again, `barrel2`."""
    columns: list[str] = field(default_factory=list, init=False)  # a name for each value of a view
    columns_of_other_side: list[str] = field(default_factory=list, init=False)  # sides swapped
    resolved: dict[str, Any] = field(default_factory=dict, init=False)  # as a log stores it
    bundled_brains: Path | None = field(default=None, init=False)
    warnings: list[str] = field(default_factory=list, init=False)  # from its generator

    def __post_init__(self) -> None:
        if min(self.bounds[2] - self.bounds[0], self.bounds[3] - self.bounds[1]) < _NARROWEST:
            raise ValueError("`bounds` has no area; give [least x, least y, most x, most y]")
        seen: Counter[str] = Counter()
        for kind in self.observe:
            seen[kind] += 1
            self.subjects.append(f"{kind}{seen[kind]}" if seen[kind] > 1 else kind)
        sides = self.table.sides
        self.columns = self._columns({})
        self.columns_of_other_side = self._columns(dict(zip(sides, sides[::-1], strict=True)))
        if twice := [name for name, count in Counter(self.columns).items() if count > 1]:
            raise ValueError(f"two things in `observe` or `fields` are '{twice[0]}'; rename one")
        if sides and not (
            len(set(sides)) == len(sides) == 2
            and all(side in self.roles and side in self.observe for side in sides)
            and self.roles[sides[0]].actions == self.roles[sides[1]].actions
            and set(self.columns_of_other_side) == set(self.columns)
        ):
            raise ValueError(
                "`table.sides` must be two roles with the same actions, observed in the same way"
            )

    def start_of(self, subject: str) -> int:
        """Where its values start in a view."""
        return self.subjects.index(subject) * VALUES_PER_SUBJECT

    def _columns(self, swaps: dict[str, str]) -> list[str]:
        called = {
            subject: swaps.get(kind, kind) + subject.removeprefix(kind)
            for kind, subject in zip(self.observe, self.subjects, strict=True)
        }
        return [
            *(f"{called[each]}_{part}" for each in self.subjects for part in VIEW_PARTS),
            *(replace(each, of=called.get(each.of, each.of)).name for each in self.fields),
        ]

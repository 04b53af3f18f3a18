"""What a scene declares. `docs/content.md` describes each key."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from touchline.components.values import Colour, Fraction, Point, Positive

MAX_ENTITIES = 20_000
MAX_SECONDS = 1e6
MAX_DELAY = 0.5  # s; how far back a decider can look
_NARROWEST = 0.001  # m; learning divides by the size of the bounds


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that a role can choose: the labels of learning, and the buttons of a pad."""

    direction: Point | None = None  # to run in, at top speed
    act: str | None = None
    target: Point | None = None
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
class Outcome:
    caption: str = ""
    side: str | None = None  # who scores by it
    sound: str | None = None
    rewards: dict[str, float] = field(default_factory=dict)  # by role, for outside agents
    then: dict[str, Any] = field(default_factory=dict)  # parameters of the next round in the window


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
    roles: dict[str, Role] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    view: View = field(default_factory=View)
    parameters: dict[str, Any] = field(default_factory=dict)
    table: TableForm = field(default_factory=TableForm)
    first_to: Annotated[int, Meta(ge=1)] | None = None  # points that win a match in the window
    aftermath: Annotated[float, Meta(ge=0, le=60)] = 1.5  # s shown after a round's outcome
    drills: bool = True  # whether a round can start with its actors placed anywhere
    blueprints: list[Blueprint] = field(default_factory=list, init=False)
    resolved: dict[str, Any] = field(default_factory=dict, init=False)  # as a log stores it
    bundled_brains: Path | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if min(self.bounds[2] - self.bounds[0], self.bounds[3] - self.bounds[1]) < _NARROWEST:
            raise ValueError("`bounds` has no area; give [least x, least y, most x, most y]")
        sides = self.table.sides
        if sides and not (
            len(set(sides)) == len(sides) == 2
            and all(side in self.roles and side in self.observe for side in sides)
            and self.roles[sides[0]].actions == self.roles[sides[1]].actions
        ):
            raise ValueError("`table.sides` must be two observed roles with the same actions")

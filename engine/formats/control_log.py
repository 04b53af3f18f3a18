"""The lines of a control log. `docs/formats.md` describes the file."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Protocol, Self

import numpy as np
from msgspec import Meta, Struct

from touchline.components.intent import Act, Hold, Intent, Move, Seek, Steer
from touchline.components.readout import Bar, Label
from touchline.engine.errors import InputError
from touchline.engine.events import Event
from touchline.engine.formats.files import MB
from touchline.engine.schedule import TICK

LOG_VERSION = 3
LOG_SUFFIX = ".jsonl"
MAX_LOG_BYTES = 2000 * MB  # over a hundred hours of football
MAX_LINE = 32_000_000  # characters, or unpacked bytes; the largest crowd's header has 5 million
MAX_NUMBER = 1e12

PEOPLE = ("pad", "keyboard")
"""The sources that are a person at the controls."""

CORRECTION = "correction"
"""The source of a person who has taken a brain's character over."""

TRANSFORMS = "transforms"
"""In a row's notes: roll, pitch, yaw and three scales of whatever has more than a heading."""

Number = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
"""Beyond any that play gives, and small enough that arithmetic on it cannot overflow."""

_Point = tuple[Number, Number]
Six = tuple[Number, Number, Number, Number, Number, Number]


class StoredSeat(Struct, frozen=True):
    source: str
    name: str


class StoredEntity(Struct, frozen=True, omit_defaults=True):
    """One that came in mid-match. Its components are written as in content."""

    kinds: list[str]
    components: dict[str, dict[str, Any]]
    seats: list[StoredSeat] = []


class Header(Struct, tag="touchline-log"):
    version: int
    simulation: int
    platform: str
    libraries: dict[str, str]
    created: str  # ISO 8601, for lists of rounds; nothing in a match depends on it
    seed: int
    seats: dict[str, list[StoredSeat]]  # by actor, in order of precedence
    scene: dict[str, Any]


class PackedHeader(Header, tag="touchline-log"):
    """As it is stored. From version 3 the scene is packed, and `scene` has only its name."""

    packed_scene: bytes | None = None


class StoredIntent(Struct, frozen=True, omit_defaults=True, gc=False):
    """An intent, with every digit that was applied, and who gave it."""

    source: str
    velocity: _Point | None = None
    point: _Point | None = None
    face: Number | None = None
    act: str | None = None
    target: _Point | None = None
    interrupts: bool = False

    @classmethod
    def of(cls, intent: Intent, source: str) -> Self:
        move, act = intent.move, intent.act
        return cls(
            source,
            None if isinstance(move, Hold) else move.velocity,
            move.point if isinstance(move, Seek) else None,
            intent.face,
            act.name if act else None,
            act.target if act else None,
            intent.interrupts,
        )

    def restore(self) -> Intent:
        move: Move = Hold()
        if self.point is not None:
            move = Seek(self.point, self.velocity or (0.0, 0.0))
        elif self.velocity is not None:
            move = Steer(self.velocity)
        act = Act(self.act, self.target) if self.act else None
        return Intent(move, self.face, act, self.interrupts)


class PadValues(Struct, frozen=True, omit_defaults=True):
    """A device as it was held, before the dead zone. Up is +y."""

    stick: _Point = (0.0, 0.0)
    dpad: _Point = (0.0, 0.0)
    buttons: tuple[str, ...] = ()


class Row(Struct, tag="tick", omit_defaults=True, gc=False):
    """The state before a tick, the intents in it, and what followed."""

    tick: int
    state: dict[str, Six]  # x, y, z, heading, vx and vy
    intents: dict[str, StoredIntent]
    pads: dict[str, PadValues] = {}
    started: dict[str, str] = {}  # motions, by actor
    events: list[Event] = []
    notes: dict[str, Any] = {}
    readings: dict[str, dict[str, str | Number | None]] = {}  # by actor, from before the tick
    fields: dict[str, tuple[Number | None, ...]] = {}  # likewise: the scene's `fields`
    spawned: dict[str, StoredEntity] = {}  # since the row before
    deleted: list[str] = []
    labels: dict[str, Label] = {}  # by entity
    bars: dict[str, Bar] = {}


class PackedRows(Struct, tag="ticks"):
    """Up to a second of rows, as `log_packing` makes them. JSON has bytes in base64."""

    tick: int  # of the first
    rows: bytes
    state: bytes


class Checksum(Struct, tag="check"):
    crc32: int  # of the lines since the last checksum, without their line endings


class End(Struct, tag="end"):
    outcome: str
    ticks: int


class Cut(Struct, frozen=True, omit_defaults=True):
    """A stretch that nothing learns from. It is no line of the log, which is never changed."""

    start: Annotated[int, Meta(ge=0, le=10**9)]  # its first tick
    stop: Annotated[int, Meta(ge=0, le=10**9)]  # the tick after its last
    actor: str = ""  # or else everyone

    def __post_init__(self) -> None:
        if self.start >= self.stop:
            raise ValueError("a cut must stop after it starts")

    def __str__(self) -> str:
        whose = f" ({self.actor})" if self.actor else ""
        return f"{self.start * TICK:.2f} to {self.stop * TICK:.2f} s{whose}"

    def of(self, actor: str) -> "Cut":
        return Cut(self.start, self.stop, actor)

    def touches(self, actor: str, start: int, stop: int) -> bool:
        return self.actor in ("", actor) and self.start < stop and start < self.stop


class Journal(Protocol):
    """Wherever a match's rows go."""

    def begin(self, header: Header) -> None: ...

    def write(self, row: Row) -> None: ...

    def end(self, outcome: str) -> None:
        """Called at the outcome, and again when the match is closed."""


class SparseJournal:
    """Marks a journal that needs only some rows.

    They are the first and last of each tenth of a second, those that start a motion, and the final.
    """


@dataclass
class Log:
    path: Path
    header: Header
    rows: Sequence[Row]  # a list, unless the log is long
    outcome: str | None  # `None` when the log has no end row
    warnings: list[str] = field(default_factory=list)
    damage: InputError | None = None
    turnover: Sequence[int] | None = None  # the ticks with spawns or deletions, if they are known
    cuts: Sequence[Cut] = ()  # once it is read for learning

    def turnover_rows(self) -> Iterator[Row]:
        """Those with spawns or deletions."""
        if self.turnover is None:
            return (row for row in self.rows if row.spawned or row.deleted)
        return (self.rows[tick] for tick in self.turnover if tick < len(self.rows))

    @functools.cached_property
    def seats(self) -> dict[str, list[StoredSeat]]:
        """Those of the header, and of each actor that was spawned later."""
        return self.header.seats | {
            name: each.seats
            for row in self.turnover_rows()
            for name, each in row.spawned.items()
            if each.seats
        }


def plain_number(value: object) -> object:
    """For msgspec, which does not know the numbers that a game's numpy code leaves behind."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a log cannot hold a {type(value).__name__}; use plain data")

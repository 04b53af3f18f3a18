"""A game's own words for its players' habits: its `[habits.SCENE]` table."""

import re
import string
from dataclasses import dataclass, field
from typing import Literal

from touchline.engine.scenes.library import Library
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.tables import Location
from touchline.engine.scenes.validation import build

SECTION = "habits"
_GENERAL = "general"  # the table of a scene that has none
_BLANKS = {"value", "in_ten"}


@dataclass(frozen=True, slots=True)
class HabitWording:
    """`docs/content.md` describes each measure."""

    says: str
    measure: Literal["choice", "rate", "range", "holding", "zone", "distance", "idle", "turns"]
    usual: float  # a value that nobody would remark on
    striking: float  # and one that anybody would
    roles: tuple[str, ...] = ()  # or else all
    act: str = ""
    actions: tuple[str, ...] = ()
    to: str = ""  # an entity
    zone: tuple[float, float, float, float] | None = None  # as `bounds`

    def __post_init__(self) -> None:
        needs = {
            "choice": ("act", "actions"),
            "rate": ("act",),
            "range": ("act",),
            "holding": ("act",),
            "zone": ("zone",),
            "distance": ("to",),
        }
        for key in needs.get(self.measure, ()):
            if not getattr(self, key):
                raise ValueError(f"the measure '{self.measure}' needs `{key}`; add it")
        if self.usual == self.striking:
            raise ValueError("`striking` is the same as `usual`; change one")
        parts = string.Formatter().parse(self.says)
        if any(name is not None and (name not in _BLANKS or a or b) for _, name, a, b in parts):
            raise ValueError("`says` may have only {value} and {in_ten} in braces; change it")

    def salience(self, value: float) -> float:
        """0 for the usual value, and 1 for the striking one."""
        return (value - self.usual) / (self.striking - self.usual)

    def sentence(self, value: float) -> str:
        shown = f"{value:.0f}" if value >= 9.95 else f"{value:.1f}".removesuffix(".0")
        text = self.says.format(value=shown, in_ten=round(10 * value))
        text = text.replace(" 10 seconds in 10", " nearly all the time")
        text = re.sub(" (only )?0 times a (minute|second)", " hardly ever", text)
        return text.replace(" 1 times ", " once ").replace(" 1 seconds ", " 1 second ")


@dataclass(frozen=True, slots=True)
class HabitList:
    wordings: dict[str, HabitWording] = field(default_factory=dict)
    mirrored: tuple[str, ...] = ()  # roles that play toward −x, for whom each `zone` is flipped


def habit_list_of(library: Library, scene: Scene) -> HabitList:
    name = scene.name if scene.name in library.names(SECTION) else _GENERAL
    frame = library.frame(SECTION, name, Location(name))
    return build(HabitList, library.expand(frame, {}, frame.place))

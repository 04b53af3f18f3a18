"""Seeing, being seen, and finding the way."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from touchline.components.values import Fraction, Point, Positive


@dataclass(frozen=True, slots=True)
class Eye:
    """What a character's image is like. One that has no `Eye` sees with these defaults."""

    field_of_view: Annotated[float, Meta(ge=0.5, le=math.tau)] = 3.5  # rad, from side to side
    range: Annotated[float, Meta(ge=1, le=100)] = 10.0  # m
    height: Positive = 1.65  # m above the ground
    columns: Annotated[int, Meta(ge=8, le=512)] = 96
    rows: Annotated[int, Meta(ge=8, le=64)] = 16
    rate: Literal[10, 12, 15] = 10  # images a second
    blindfolded: bool = False


@dataclass(frozen=True, slots=True)
class Silhouette:
    """How an `Obstacle` appears to eyes. One that has none is a wall, or a post if it is round."""

    height: Positive = 2.6  # m
    sort: Literal["wall", "furniture"] = "wall"  # walls go on maps; reflexes cope with furniture
    filled: bool = False  # its points outline a block, which nobody is ever inside


@dataclass(frozen=True, slots=True)
class Personality:
    caution: Fraction = 0.3  # keeps further from walls, and slows where there is little room
    personal_space: Annotated[float, Meta(ge=0, le=2)] = 0.25  # m liked between two bodies
    haste: Annotated[float, Meta(ge=0.2, le=3)] = 1.0  # multiplies the walking speed
    side: Literal["left", "right"] = "right"  # to keep to, and to step to


@dataclass(slots=True)
class Wayfinder:
    """What a character knows and wants when the `vision` seat has it."""

    speed: Positive = 1.3  # m/s
    knows_building: bool = False  # starts with every wall and room on its map
    errands: tuple[str, ...] = ()  # rooms or things to go to, in turn
    load_map: str = ""  # a saved map to start with
    save_map: str = ""  # where to write its map when the match ends


@dataclass(slots=True)
class Destination:
    """The match ends as `arrived` once everyone who has one has come `within` reach of it."""

    point: Point
    within: Positive = 0.5  # m

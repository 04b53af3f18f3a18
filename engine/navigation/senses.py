"""All that reaches a sighted character: an image, touch, and the state of its own body.

These are frozen numbers and read-only arrays. Nothing in them leads back to the world.
"""

import functools
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from touchline.components.sight import Eye
from touchline.engine.models.arrays import Floats

Points = NDArray[np.complex128]
Ids = NDArray[np.int32]

SORT_BITS = 3
SORT_MASK = (1 << SORT_BITS) - 1


class Sort(IntEnum):
    """What a glance tells about an object. It is the low bits of the object's id."""

    NOTHING = 0
    WALL = 1
    FURNITURE = 2
    DOOR = 3
    CHARACTER = 4
    ITEM = 5  # such as a ball, which is in nobody's way


def object_id(number: int, sort: Sort) -> int:
    return number << SORT_BITS | sort


@dataclass(frozen=True, slots=True)
class Image:
    """Rows run from the top down and columns from left to right, each an equal angle."""

    eye: Eye
    depth: Floats  # m along the ground; infinite where there is only floor or sky
    ids: Ids  # 0 there


@dataclass(frozen=True, slots=True)
class Touch:
    direction: complex  # of the contact from the body's centre; a unit vector
    id: int


@dataclass(frozen=True, slots=True)
class BodyState:
    id: int
    position: complex  # as dead reckoning without error would give it
    heading: float
    velocity: complex
    radius: float


@dataclass(frozen=True, slots=True)
class Senses:
    time: float  # s
    image: Image
    touches: tuple[Touch, ...]
    body: BodyState


@functools.cache
def column_rays(eye: Eye) -> Points:
    """The direction of each column for a heading of zero."""
    shares = 0.5 - (np.arange(eye.columns) + 0.5) / eye.columns
    rays: Points = np.exp(1j * eye.field_of_view * shares)
    rays.flags.writeable = False
    return rays


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j

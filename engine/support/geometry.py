"""Plane geometry on bare floats, which is far quicker than numpy for a single point."""

import math

from touchline.components.spatial import Spatial
from touchline.components.values import Point


def rotated(x: float, y: float, angle: float) -> Point:
    cos, sin = math.cos(angle), math.sin(angle)
    return x * cos - y * sin, x * sin + y * cos


def to_world(frame: Spatial, local: Point) -> Point:
    x, y = rotated(*local, frame.heading)
    return frame.x + x, frame.y + y


def capped(x: float, y: float, limit: float) -> Point:
    """The vector, shortened if it is longer than `limit`."""
    length = math.hypot(x, y)
    return (x, y) if length <= limit else (x * limit / length, y * limit / length)


def turned_toward(heading: float, wanted: float, step: float) -> float:
    """`heading` after turning at most `step` the short way round."""
    gap = math.remainder(wanted - heading, math.tau)
    return wanted if abs(gap) <= step else heading + math.copysign(step, gap)


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    along_x, along_y = end[0] - start[0], end[1] - start[1]
    x, y = point[0] - start[0], point[1] - start[1]
    squared_length = along_x * along_x + along_y * along_y
    share = (
        min(1.0, max(0.0, (x * along_x + y * along_y) / squared_length)) if squared_length else 0
    )
    return math.hypot(x - share * along_x, y - share * along_y)

"""A camera that follows play. It never turns, so that up on the stick stays up on the screen."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.components.values import Point, Point3
from touchline.engine.frames.scene import View

NEAR, FAR = 0.5, 2000.0  # m
_TAN_HALF_FOV = math.tan(math.radians(15))  # vertical; a long lens keeps the far keeper large
_SIDE, _TOP, _BOTTOM = 0.8, 0.62, 0.66  # the share of each half of the picture that play may use
_SETTLE = 2.6  # 1/s


class Camera:
    def __init__(self, view: View) -> None:
        self.view = view
        self.size = (1280, 720)  # pixels
        self.inset = 0.0  # the share of the width, on the left, that a menu covers
        self._position: NDArray[np.float64] | None = None
        cos, sin = math.cos(view.yaw), math.sin(view.yaw)
        level, drop = math.cos(view.tilt), math.sin(view.tilt)
        self.axes = np.array(  # right, up and back
            [[sin, -cos, 0.0], [cos * drop, sin * drop, level], [-cos * level, -sin * level, drop]]
        )

    @property
    def position(self) -> NDArray[np.float64]:
        return self.axes[2] * self.view.nearest if self._position is None else self._position

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return self.size[1] / 2 / _TAN_HALF_FOV

    def follow(self, points: Sequence[Point3], seconds: float) -> None:
        """Ease toward the nearest place from which all the points are in the picture."""
        right, up, back = self.axes @ np.array(points).T
        wide = _TAN_HALF_FOV * self.size[0] / self.size[1]
        spans = (
            (right, wide * (_SIDE - 2 * self.inset), wide * _SIDE),
            (up, _TAN_HALF_FOV * _BOTTOM, _TAN_HALF_FOV * _TOP),
        )
        # Each edge of the picture is a plane; slide it in until it meets the outermost point.
        edges = [
            ((side - low * back).min(), (side + high * back).max()) for side, low, high in spans
        ]
        distance = max(
            back.mean() + self.view.nearest,
            *((b - a) / (low + high) for (a, b), (_, low, high) in zip(edges, spans, strict=True)),
        )
        centre = [
            (a + b + (low - high) * distance) / 2
            for (a, b), (_, low, high) in zip(edges, spans, strict=True)
        ]
        wanted = np.array([*centre, distance]) @ self.axes
        if self._position is None:
            self._position = wanted
        self._position += (wanted - self._position) * (1 - math.exp(-_SETTLE * seconds))

    def view_matrix(self) -> NDArray[np.float64]:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes, -self.axes @ self.position
        return matrix

    def projection_matrix(self) -> NDArray[np.float64]:
        matrix = np.zeros((4, 4))
        matrix[0, 0], matrix[1, 1] = 2 * self.focal_length / np.array(self.size)
        matrix[2, 2:] = (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)
        matrix[3, 2] = -1
        return matrix

    def to_ground(self, x: float, y: float) -> Point:
        """The place on the ground that is seen at a pixel."""
        ray = np.array([x - self.size[0] / 2, self.size[1] / 2 - y, -self.focal_length]) @ self.axes
        ground = self.position - ray * self.position[2] / min(ray[2], -1.0)
        return float(ground[0]), float(ground[1])

    def to_pixels(self, point: Point3) -> Point:
        """From the top left corner."""
        right, up, back = self.axes @ (point - self.position)
        scale = self.focal_length / max(NEAR, -back)
        return float(self.size[0] / 2 + right * scale), float(self.size[1] / 2 - up * scale)

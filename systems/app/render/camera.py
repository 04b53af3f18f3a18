"""A camera that follows play. It never turns, so that up on the stick stays up on the screen."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from touchline.components.values import Point, Point3
from touchline.engine.animation import quaternions as quat
from touchline.engine.scenes.scene import View

NEAR, FAR = 0.5, 2000.0  # m
_TAN_HALF_FOV = math.tan(math.radians(15))  # vertical; a long lens keeps the far keeper large
_SIDE, _TOP, _BOTTOM = 0.8, 0.62, 0.66  # the share of each half of the picture that play may use
_SETTLE = 2.6  # 1/s
_ARRIVED = 0.1  # pixels; from this near it stops dead, so that the scenery need not be redrawn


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

    def follow(self, points: ArrayLike, seconds: float, home: ArrayLike | None = None) -> None:
        """Ease toward the nearest place from which all the points are well inside the picture.

        It would rather rest on the points of `home` alone, if the others can be seen from there.
        """
        wanted = None if home is None else self._framing(home)
        if wanted is None or not self._shows(points, wanted):
            wanted = self._framing(points)
        gap = wanted - self.position
        arrived = np.abs(gap).max() < _ARRIVED * self.view.nearest / self.focal_length
        if self._position is None or arrived:
            self._position = wanted
        else:
            self._position = self._position + gap * (1 - math.exp(-_SETTLE * seconds))

    def _shows(self, points: ArrayLike, position: NDArray[np.float64]) -> bool:
        right, up, back = self.axes @ np.subtract(points, position).T
        half_width, half_height = np.outer(self.size, -back / 2 / self.focal_length)
        clear = right > (2 * self.inset - 1) * half_width
        return bool((clear & (right < half_width) & (np.abs(up) < half_height)).all())

    def _framing(self, points: ArrayLike) -> NDArray[np.float64]:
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
        position: NDArray[np.float64] = np.array([*centre, distance]) @ self.axes
        return position

    def cut(self) -> None:
        """Let the next `follow` go straight to its place."""
        self._position = None

    def grain_at(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """The metres that a pixel covers at each point."""
        depths: NDArray[np.float64] = np.maximum(NEAR, (self.position - points) @ self.axes[2])
        return depths / self.focal_length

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

    def sees_only(self, outline: NDArray[np.float32]) -> bool:
        """Whether a convex patch of ground fills the picture. Give it closed and anticlockwise."""
        (width, height), ahead = self.size, -2 * self.focal_length
        rays = np.array([(x, y, ahead) for x in (-width, width) for y in (-height, height)])
        corners = outline - self.position
        outward = quat.cross(corners[:-1], corners[1:])
        return bool((rays.dot(self.axes).dot(outward.T) < 0).all())

    def to_pixels(self, point: Point3) -> Point:
        """From the top left corner."""
        right, up, back = self.axes @ (point - self.position)
        scale = self.focal_length / max(NEAR, -back)
        return float(self.size[0] / 2 + right * scale), float(self.size[1] / 2 - up * scale)

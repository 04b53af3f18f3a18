"""Draws sketches in four passes: grass, marks on the ground, flat surfaces, then capsules."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.image import Texture

from touchline.engine.match import Match
from touchline.systems.app.render import textures
from touchline.systems.app.render.camera import FAR, NEAR, Camera
from touchline.systems.app.render.gpu import Drawer, in_software, repeating_texture
from touchline.systems.app.render.palette import rgba
from touchline.systems.app.render.sketch import QUAD_OUTLINE, SUN, Material, Sketch, shadows_of
from touchline.systems.app.render.still import Still

Matrix = NDArray[np.float64]

_UPSIDE_DOWN = np.diag([1.0, -1.0, 1.0, 1.0])
_SURFACE = {"position": 3, "coordinates": 2, "colour": 3}
_FRINGE = 0.8  # pixels round a mark, for its soft edge
_GRAZING = 0.2  # the sine of the least tilt for which that is allowed in full


@dataclass(frozen=True, slots=True, eq=False)
class Baked:
    """A sketch as arrays. Scenery is baked once and drawn many times."""

    capsules: NDArray[np.float32]
    marks: NDArray[np.float32]
    surfaces: dict[Material, NDArray[np.float32]]
    see_through: list[NDArray[np.float32]]

    @classmethod
    def of(cls, sketch: Sketch) -> Self:
        capsules = sketch.capsule_rows()
        marks = np.concatenate([sketch.mark_rows(), shadows_of(capsules)])
        surfaces = {key: np.array(rows, np.float32) for key, rows in sketch.surfaces.items()}
        return cls(capsules, marks, surfaces, sketch.see_through)


class Renderer:
    def __init__(self) -> None:
        self._grass = Drawer("grass", "grass", _SURFACE, quads=False)
        self._surfaces = Drawer("surface", "surface", _SURFACE, quads=False)
        self._plains = Drawer("surface", "plain", _SURFACE, quads=False)
        self._depths = Drawer("surface", "depth", _SURFACE, quads=False)
        self._marks = Drawer("mark", "mark", {"ends": 4, "shape": 3, "colour": 4}, quads=True)
        self._capsules = Drawer(
            "capsule", "capsule", {"start": 4, "end": 4, "colour": 4}, quads=True
        )
        self.subject: Match | None = None  # the match last sketched, for overlays on any screen
        self._textures: dict[Material, Texture] = {}
        self._spared = 0
        self._still: Still | None = None
        self._last_shot: object = None  # all that decides how the scenery looks
        self._still_shot: object = None

    def draw(
        self, camera: Camera, scenery: Baked, bake_moving: Callable[[], Baked] | None = None
    ) -> None:
        """Software GL shades the scenery on other cores while `bake_moving` works on this one."""
        gl.glViewport(0, 0, *camera.size)
        gl.glClearColor(*rgba(camera.view.sky))
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        view = camera.view_matrix()
        transform = camera.projection_matrix() @ view
        self._draw_scenery(camera, transform, scenery)
        capsules, see_through = scenery.capsules, []
        if bake_moving is not None:
            gl.glFlush()
            moving = bake_moving()
            self._draw_flat_things(camera, transform, moving, first=False)
            capsules = np.concatenate([capsules, moving.capsules])
            see_through = moving.see_through
        self._draw_capsules(camera, view, capsules)
        if see_through:
            gl.glDepthFunc(gl.GL_GREATER)
            gl.glDepthMask(gl.GL_FALSE)
            self._draw_capsules(camera, view, np.concatenate(see_through))
            gl.glDepthMask(gl.GL_TRUE)
            gl.glDepthFunc(gl.GL_LESS)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glFlush()

    @contextmanager
    def sparing(self, pixels: int) -> Iterator[None]:
        """Meanwhile, leave out this much on the left, which something opaque will cover."""
        self._spared = pixels
        try:
            yield
        finally:
            self._spared = 0

    def _draw_scenery(self, camera: Camera, transform: Matrix, scenery: Baked) -> None:
        """While the camera rests, its flat things are copied from a still."""
        shot = scenery, transform.tobytes(), camera.size, camera.view.sky
        resting, self._last_shot = shot == self._last_shot, shot
        if not (resting and Still.can_be_shown()):
            turfs = (rows for key, rows in scenery.surfaces.items() if key.kind == "grass")
            no_sky = any(camera.sees_only(rows[QUAD_OUTLINE, :3]) for rows in turfs)
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT | (0 if no_sky else gl.GL_COLOR_BUFFER_BIT))
            self._spare(camera)
            self._draw_flat_things(camera, transform, scenery)
            return
        if self._still is None or self._still.size != camera.size:
            if self._still is not None:
                self._still.delete()
            self._still = Still(camera.size)
        if shot != self._still_shot:
            self._still_shot = shot
            with self._still.drawn_upside_down():
                gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
                self._draw_flat_things(camera, _UPSIDE_DOWN @ transform, scenery)
        self._still.show()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        self._spare(camera)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glColorMask(False, False, False, False)
        if solid := [rows for key, rows in scenery.surfaces.items() if key.kind != "grass"]:
            self._depths.draw(np.concatenate(solid), view_projection=_columns(transform))
        gl.glColorMask(True, True, True, True)

    def _spare(self, camera: Camera) -> None:
        """Only after clearing, which software GL does faster in whole than in part."""
        if self._spared:
            gl.glScissor(self._spared, 0, *camera.size)
            gl.glEnable(gl.GL_SCISSOR_TEST)

    def _draw_flat_things(
        self, camera: Camera, transform: Matrix, layer: Baked, *, first: bool = True
    ) -> None:
        """Nothing is below the ground, so the first layer's needs no depth."""
        columns = _columns(transform)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_BLEND)
        for material, rows in layer.surfaces.items():
            if material.kind == "grass":
                lighter, darker = rgba(material.colour)[:3], rgba(material.trim)[:3]
                self._grass.draw(rows, view_projection=columns, lighter=lighter, darker=darker)
        if not first:
            gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_BLEND)
        gl.glDepthMask(gl.GL_FALSE)
        fringe = _FRINGE / camera.focal_length / max(camera.axes[2, 2], _GRAZING)
        self._marks.draw(layer.marks, view_projection=columns, fringe=fringe)
        gl.glDepthMask(gl.GL_TRUE)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        for material, rows in layer.surfaces.items():
            if material.kind == "plain":
                self._plains.draw(rows, view_projection=columns)
            elif material.kind != "grass":
                self._texture(material).bind()
                self._surfaces.draw(rows, view_projection=columns)

    def _draw_capsules(self, camera: Camera, view: Matrix, capsules: NDArray[np.float32]) -> None:
        """Far to near, so that each soft edge blends over what is behind it."""
        gl.glEnable(gl.GL_BLEND)
        nearness = capsules @ np.array([*camera.axes[2], 0] * 2 + [0] * 4, np.float32)
        self._capsules.draw(
            capsules.take(nearness.argsort(kind="stable"), axis=0),
            view=_columns(view),
            lens=(camera.size[0] / 2, camera.size[1] / 2, camera.focal_length),
            sun=(camera.axes @ SUN).tolist(),
            depth_terms=(FAR / (FAR - NEAR), -FAR * NEAR / (FAR - NEAR)),
        )

    def _texture(self, material: Material) -> Texture:
        if material not in self._textures:
            smooth = material.kind != "crowd" or not in_software()
            self._textures[material] = repeating_texture(textures.paint(material), smooth=smooth)
        return self._textures[material]


def _columns(matrix: Matrix) -> list[float]:
    columns: list[float] = matrix.T.ravel().tolist()
    return columns

"""Draws sketches in three passes: the ground and its marks, flat surfaces, then capsules."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.image import Texture

from touchline.engine.match import Match
from touchline.systems.render import textures
from touchline.systems.render.camera import FAR, NEAR, Camera
from touchline.systems.render.gpu import Drawer, repeating_texture
from touchline.systems.render.palette import rgba
from touchline.systems.render.sketch import SUN, Material, Sketch, shadows_of

_SURFACE = {"position": 3, "coordinates": 2, "colour": 3}


@dataclass(frozen=True, slots=True)
class Baked:
    """A sketch as arrays. Scenery is baked once and drawn many times."""

    capsules: NDArray[np.float32]
    marks: NDArray[np.float32]
    surfaces: dict[Material, NDArray[np.float32]]

    @classmethod
    def of(cls, sketch: Sketch) -> Self:
        capsules = sketch.capsule_rows()
        marks = np.concatenate([sketch.mark_rows(), shadows_of(capsules)])
        surfaces = {key: np.array(rows, np.float32) for key, rows in sketch.surfaces.items()}
        return cls(capsules, marks, surfaces)


class Renderer:
    def __init__(self) -> None:
        self._grass = Drawer("surface", "grass", _SURFACE, quads=False)
        self._surfaces = Drawer("surface", "surface", _SURFACE, quads=False)
        self._marks = Drawer("mark", "mark", {"ends": 4, "shape": 3, "colour": 4}, quads=True)
        self._capsules = Drawer(
            "capsule", "capsule", {"start": 4, "end": 4, "colour": 4}, quads=True
        )
        self.subject: Match | None = None  # the match last sketched, for overlays on any screen
        self._textures: dict[Material, Texture] = {}

    def draw(self, camera: Camera, *layers: Baked) -> None:
        width, height = camera.size
        view = camera.view_matrix()
        transform = (camera.projection_matrix() @ view).T.ravel().tolist()
        surfaces = [surface for layer in layers for surface in layer.surfaces.items()]
        gl.glViewport(0, 0, width, height)
        gl.glClearColor(*rgba(camera.view.sky))
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)

        # Nothing is below the ground, so it needs no depth, which spares most of the screen.
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_BLEND)
        for material, rows in surfaces:
            if material.kind == "grass":
                stripe = np.divide(rgba(material.trim), np.maximum(rgba(material.colour), 1e-3))
                self._grass.draw(rows, view_projection=transform, stripe=stripe[:3].tolist())
        gl.glEnable(gl.GL_BLEND)
        self._marks.draw(
            np.concatenate([layer.marks for layer in layers]), view_projection=transform
        )

        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_BLEND)
        for material, rows in surfaces:
            if material.kind != "grass":
                self._texture(material).bind()
                self._surfaces.draw(rows, view_projection=transform)

        # Far to near, so that each soft edge blends over what is behind it.
        capsules = np.concatenate([layer.capsules for layer in layers])
        nearness = (capsules[:, 0:3] + capsules[:, 4:7]) @ camera.axes[2]
        gl.glEnable(gl.GL_BLEND)
        self._capsules.draw(
            capsules[nearness.argsort(kind="stable")],
            view=view.T.ravel().tolist(),
            lens=(width / 2, height / 2, camera.focal_length),
            sun=(camera.axes @ SUN).tolist(),
            depth_terms=(FAR / (FAR - NEAR), -FAR * NEAR / (FAR - NEAR)),
        )
        gl.glDisable(gl.GL_DEPTH_TEST)

    def _texture(self, material: Material) -> Texture:
        if material not in self._textures:
            self._textures[material] = repeating_texture(textures.paint(material))
        return self._textures[material]

"""A match as it looks at one moment between two ticks."""

import functools
import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from touchline.components.building import WallGrid
from touchline.components.look import Look
from touchline.components.pose import Pose
from touchline.components.solid import Facets
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.components.values import Point3
from touchline.engine.match import Match
from touchline.engine.navigation.wall_cells import Cells
from touchline.engine.players.profile import colours_of
from touchline.systems.app.render.balls import Balls
from touchline.systems.app.render.camera import Camera
from touchline.systems.app.render.facets import sketch_facets
from touchline.systems.app.render.figures import Figure, sketch_figures
from touchline.systems.app.render.palette import KITS, Rgba, rgba
from touchline.systems.app.render.renderer import Baked, Renderer
from touchline.systems.app.render.shapes import sketch_shape
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.render.wall_grids import cells_in_view, sketch_wall_grid

_HEAD_ROOM = 2.0  # m above each actor that the camera keeps in view
_RING_WIDTH = 0.04  # m
_ORIGIN = (0.0, 0.0, 0.0)
_FINE = 1 / 128  # m to a pixel, for which scenery is baked while the camera is near
_FAR = 1 / 16  # m to a pixel, from which it is baked again for each doubling


class Picture:
    """Draws the matches of one scene. Whatever is not `Tracked` is scenery, and is kept baked."""

    def __init__(self, renderer: Renderer, match: Match) -> None:
        self.camera = Camera(match.scene.view)
        self.places: dict[str, Point3] = {}  # of tracked entities, as last drawn
        self._renderer = renderer
        self._match: Match | None = None
        self._scenery: list[tuple[Look, Spatial]] = []
        self._added: list[tuple[Name, Look, Spatial]] = []  # untracked, but not there at the start
        self._walls: list[tuple[WallGrid, Cells]] = []  # as they are baked
        self._stale = True
        kits = [b.components.get(Look, {}).get("colour") for b in match.scene.blueprints if b.role]
        self._kits = [*dict.fromkeys([*match.scene.view.sides.values(), *filter(None, kits)])]
        self._kept = [(x, y, 0.0) for x, y in match.scene.view.keep]
        self._ground = _with_head_room(self._kept) if len(self._kept) > 2 else None  # its outline
        self._baked: dict[tuple[float, bytes], Baked] = {}  # by grain and the camera's axes
        self._rolling = Balls()
        self._figures: list[Figure] = []
        self._figure_of: dict[str, int] = {}  # by name, its place among them
        self.colours_of = functools.cache(functools.partial(colours_of, match.scene.name))
        self._balls: dict[str, tuple[Look, Point3]] = {}

    @property
    def ball_places(self) -> list[Point3]:
        return [place for _, place in self._balls.values()]

    def sketch(self, match: Match, blend: float) -> Sketch:
        """Whatever moves, `blend` of the way through the latest tick. Callers may add to it.

        Figures and balls join it in `draw`, when the camera has settled how large they look.
        """
        sketch = Sketch(axes=self.camera.axes)
        self._renderer.subject = match
        self._survey(match)
        KITS.show(self._kits)
        for _, look, at in self._added:
            sketch_shape(sketch, look, at)
        before = match.history[0] if match.history else {}
        poses = {name.text: pose for name, pose in match.world.query(Name, Pose)}
        self.places, self._figures, self._figure_of, self._balls = {}, [], {}, {}
        for name, look, at, _ in match.world.query(Name, Look, Spatial, Tracked):
            was = before.get(name.text) or (at.x, at.y)
            x, y = was[0] + blend * (at.x - was[0]), was[1] + blend * (at.y - was[1])
            place = self.places[name.text] = (x, y, at.z)
            if look.ring:
                sketch.ring((x, y), look.ring - _RING_WIDTH, _RING_WIDTH, rgba(look.ring_colour))
            if look.shape == "figure" and (pose := poses.get(name.text)) and len(pose.limbs):
                self._figure_of[name.text] = len(self._figures)
                self._figures.append((pose, look, (x, y)))
            elif look.shape == "ball":
                self._balls[name.text] = look, place
            else:
                sketch_shape(sketch, look, replace(at, x=x, y=y))
        for name, facets, at in match.world.query(Name, Facets, Spatial):
            x, y, z = before.get(name.text, (at.x, at.y, at.z))[:3]
            place = x + blend * (at.x - x), y + blend * (at.y - y), z + blend * (at.z - z)
            self.places[name.text] = place
            sketch_facets(sketch, facets, place)
        return sketch

    def ring(self, sketch: Sketch, name: str, radius: float, width: float, colour: Rgba) -> None:
        """Round the feet of an entity, if it is there."""
        if name in self.places:
            sketch.ring(self.places[name][:2], radius, width, colour)

    def dress(self, name: str, owner: str) -> None:
        """Put a figure of the latest sketch in a person's colours."""
        if (index := self._figure_of.get(name)) is not None:
            (pose, look, place), colours = self._figures[index], self.colours_of(owner)
            self._figures[index] = (
                pose,
                replace(look, trim=colours.shorts, hair=colours.hair),
                place,
            )

    def follow(self, size: tuple[int, int], seconds: float) -> None:
        everything = _with_head_room([*self.places.values(), *self._kept] or [_ORIGIN])
        self.camera.size = size
        self.camera.follow(everything, seconds, self._ground)

    def draw(self, sketch: Sketch) -> None:
        seen = (
            np.array([*self.places.values()] or [_ORIGIN]) if self._ground is None else self._ground
        )
        sketch.grain = float(self.camera.grain_at(seen).min())

        def bake_moving() -> Baked:
            if self._figures:
                sketch_figures(sketch, self._figures)
            self._rolling.sketch(sketch, self._balls, self._figures, self.camera)
            return Baked.of(sketch)

        self._renderer.draw(self.camera, self._baked_scenery(sketch.grain), bake_moving)

    def _survey(self, match: Match) -> None:
        """Find the scenery of a new match, or again if any has come or gone."""
        rows = match.world.query(Name, Look, Spatial)
        if match is not self._match:
            self._match, self._stale = match, True
            self.colours_of.cache_clear()
            match.world.watch(rows, self._note_change, self._note_change)
            match.world.watch(match.world.query(Tracked), self._note_change, self._note_change)
        if not self._stale:
            return
        self._stale, starters = False, {each.name for each in match.scene.blueprints}
        untracked = [row for row in rows if not match.find(row[0].text, Tracked)]
        self._added = [row for row in untracked if row[0].text not in starters]
        scenery = [(look, at) for name, look, at in untracked if name.text in starters]
        if scenery != self._scenery:
            self._scenery = [(replace(look), replace(at)) for look, at in scenery]
            self._baked.clear()

    def _note_change(self, row: object) -> None:
        self._stale = True

    def _baked_scenery(self, grain: float) -> Baked:
        grain = _FINE if grain < _FAR else 2.0 ** round(math.log2(grain))
        grids = self._match.world.query(WallGrid) if self._match else []
        walls = [(grid, cells_in_view(self.camera)) for (grid,) in grids]
        if walls != self._walls:
            self._walls = walls
            self._baked.clear()
        if (key := (grain, self.camera.axes.tobytes())) not in self._baked:
            sketch = Sketch(grain, self.camera.axes)
            for look, at in self._scenery:
                sketch_shape(sketch, look, at)
            for grid, cells in walls:
                sketch_wall_grid(sketch, grid, cells)
            self._baked[key] = Baked.of(sketch)
        return self._baked[key]


def _with_head_room(places: list[Point3]) -> NDArray[np.float64]:
    """The ground below each place, and a point above it."""
    feet, heads = points = np.tile(np.array(places, float), (2, 1, 1))
    heads[:, 2] = np.where(feet[:, 2] > _HEAD_ROOM, feet[:, 2], 0.0) + _HEAD_ROOM
    feet[:, 2] = 0.0
    return points.reshape(-1, 3)

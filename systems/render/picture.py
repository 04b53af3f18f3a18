"""A match as it looks at one moment between two ticks."""

import functools
import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from touchline.components.look import Look
from touchline.components.pose import Pose
from touchline.components.solid import Facets
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.components.values import Point3
from touchline.engine.match import Match
from touchline.systems.render.camera import Camera
from touchline.systems.render.facets import sketch_facets
from touchline.systems.render.palette import rgba
from touchline.systems.render.renderer import Baked, Renderer
from touchline.systems.render.shapes import sketch_shape
from touchline.systems.render.sketch import Sketch

_HEAD_ROOM = 2.0  # m above each actor that the camera keeps in view
_PATCHED = 0.002  # rad; the patches of a ball that looks smaller would be under a pixel
_BOOTS = "#1a1c22"
_GOLDEN = (1 + math.sqrt(5)) / 2
_PATCHES = np.array(  # a football's twelve, on the corners of an icosahedron
    [np.roll((0, a, b * _GOLDEN), turn) for a in (-1, 1) for b in (-1, 1) for turn in range(3)]
) / math.hypot(1, _GOLDEN)


class Picture:
    """Draws the matches of one scene. Whatever is not `Tracked` is scenery, and is baked once."""

    def __init__(self, renderer: Renderer, match: Match) -> None:
        self.camera = Camera(match.scene.view)
        self.places: dict[str, Point3] = {}  # of tracked entities, as last drawn
        self._renderer = renderer
        self._patches: dict[str, NDArray[np.float64]] = {}
        scenery = Sketch()
        for name, look, at in match.world.query(Name, Look, Spatial):
            if match.world.find(match.entities[name.text], Tracked) is None:
                sketch_shape(scenery, look, at)
        self._scenery = Baked.of(scenery)

    def sketch(self, match: Match, blend: float) -> Sketch:
        """Whatever moves, `blend` of the way through the latest tick. Callers may add to it."""
        sketch = Sketch()
        self._renderer.subject = match
        before = match.history[0] if match.history else {}
        poses = {name.text: pose for name, pose in match.world.query(Name, Pose)}
        last_places, self.places = self.places, {}
        figures: list[tuple[Pose, Look, tuple[float, ...]]] = []
        eye = self.camera.position.tolist()
        for name, look, at, _ in match.world.query(Name, Look, Spatial, Tracked):
            x, y = before.get(name.text, (at.x, at.y))[:2]
            x, y = x + blend * (at.x - x), y + blend * (at.y - y)
            self.places[name.text] = (x, y, at.z)
            if look.shape == "figure" and (pose := poses.get(name.text)):
                figures.append((pose, look, (x, y, 0.0, 0.0) * 2))
                continue
            sketch_shape(sketch, look, replace(at, x=x, y=y))
            if look.shape == "ball" and look.radius > _PATCHED * math.dist(eye, (x, y, at.z)):
                self._roll(sketch, name.text, look, last_places.get(name.text, (x, y, 0)))
        if figures:
            sketch.capsule_blocks.append(_limbs(figures))
        for name, facets, at in match.world.query(Name, Facets, Spatial):
            x, y, z = before.get(name.text, (at.x, at.y, at.z))[:3]
            place = x + blend * (at.x - x), y + blend * (at.y - y), z + blend * (at.z - z)
            self.places[name.text] = place
            sketch_facets(sketch, facets, place)
        return sketch

    def follow(self, size: tuple[int, int], seconds: float) -> None:
        places = [(x, y, z) for x, y, _ in self.places.values() for z in (0.0, _HEAD_ROOM)]
        places += [(x, y, z + _HEAD_ROOM) for x, y, z in self.places.values() if z > _HEAD_ROOM]
        places += [(x, y, z) for x, y in self.camera.view.keep for z in (0.0, _HEAD_ROOM)]
        self.camera.size = size
        self.camera.follow(places or [(0.0, 0.0, 0.0)], seconds)

    def draw(self, sketch: Sketch) -> None:
        self._renderer.draw(self.camera, self._scenery, Baked.of(sketch))

    def _roll(self, sketch: Sketch, name: str, look: Look, was: Point3) -> None:
        """Patches that turn with the distance covered, so that a ball is seen to roll."""
        x, y, z = self.places[name]
        patches = self._patches.get(name, _PATCHES)
        if distance := math.hypot(x - was[0], y - was[1]):
            ahead, up = np.array([x - was[0], y - was[1], 0]) / distance, np.array([0, 0, 1.0])
            cos, sin = math.cos(distance / look.radius), math.sin(distance / look.radius)
            along, height = patches @ ahead, patches[:, 2]
            patches = patches + np.outer(along * (cos - 1) + height * sin, ahead)
            patches = self._patches[name] = patches + np.outer(height * (cos - 1) - along * sin, up)
        rows = np.empty((len(patches), 12), np.float32)
        rows[:, 0:3] = rows[:, 4:7] = patches * 0.66 * look.radius + (x, y, max(z, look.radius))
        rows[:, 3] = rows[:, 7] = 0.39 * look.radius
        rows[:, 8:] = rgba(look.trim, 0.99)  # short of opaque, so that they cast no shadows
        sketch.capsule_blocks.append(rows)


def _limbs(figures: list[tuple[Pose, Look, tuple[float, ...]]]) -> NDArray[np.float32]:
    """The capsules of all the figures, each moved by its offset."""
    poses, looks, offsets = zip(*figures, strict=True)
    limbs = np.concatenate([pose.limbs for pose in poses])
    owners = np.repeat(np.arange(len(poses)), [len(pose.limbs) for pose in poses])
    paints = np.array([_paints(look.colour, look.trim, look.skin, look.hair) for look in looks])
    rows = np.empty((len(limbs), 12), np.float32)
    rows[:, :8] = limbs[:, :8] + np.array(offsets, np.float32)[owners]
    rows[:, 8:] = paints[owners, limbs[:, 8].astype(int)]
    return rows


@functools.cache
def _paints(*colours: str) -> NDArray[np.float32]:
    """In the order of `Paint`."""
    return np.array([rgba(colour) for colour in (*colours, _BOOTS)], np.float32)

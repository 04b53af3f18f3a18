"""The PART-OF hierarchy in motion: each part follows its parent, within its joint's limits."""

import math
from dataclasses import dataclass, field

import numpy as np

from touchline.components.building import Room
from touchline.components.look import Look
from touchline.components.solid import Joint, Solid
from touchline.components.spatial import Name, RigidBody, Spatial
from touchline.components.values import Point3
from touchline.engine.formats.control_log import TRANSFORMS
from touchline.engine.match import Match
from touchline.engine.scenes import shapes
from touchline.engine.scenes.shapes import Array, Extent, rotation
from touchline.engine.schedule import System

Transform = tuple[float, float, float, float, float, float]
"""Roll, pitch, yaw and three scales, in the world's axes."""

UNSCALED: Point3 = (1.0, 1.0, 1.0)


@dataclass(slots=True, eq=False)
class TreePart:
    """An entity that can be moved, turned and scaled."""

    name: str
    at: Spatial
    joint: Joint
    solid: Solid | None
    triangles: Array
    angles: Point3  # a root's last is always 0, since its `Spatial` has its heading
    scale: Point3
    parent: "TreePart | None" = None
    offset: Array = field(default_factory=lambda: np.zeros(3))  # in its parent's frame
    bearing: float = 0.0  # its heading there, at rest
    parts: list["TreePart"] = field(default_factory=list)
    radius: float = field(init=False)  # of a sphere round its own triangles

    def __post_init__(self) -> None:
        self.radius = float(np.linalg.norm(self.triangles, axis=2).max(initial=0.0))

    @property
    def position(self) -> Array:
        return np.array([self.at.x, self.at.y, self.at.z])

    @property
    def axes(self) -> Array:
        """Its front, left and top, as columns."""
        if self.parent is None:
            return rotation(self.angles[0], self.angles[1], self.at.heading)
        return np.asarray(self.parent.axes @ self.turned)

    @property
    def turned(self) -> Array:
        """A part's axes within its parent's."""
        roll, pitch, yaw = self.angles
        return rotation(roll, pitch, yaw + self.bearing)

    @property
    def size(self) -> Array:
        """Its scale, with that of everything above it."""
        return np.asarray(np.multiply(self.scale, self.parent.size if self.parent else 1.0))

    @property
    def span(self) -> float:
        """Nothing of it or of its parts is further than this from its origin."""
        parts = (math.hypot(*part.offset) + part.span for part in self.parts)
        return max(self.scale) * max([self.radius, *parts])

    def family(self) -> list["TreePart"]:
        return [self, *(member for part in self.parts for member in part.family())]

    def surface(self) -> Array:
        """Its own triangles, in the world."""
        return np.asarray((self.triangles * self.size) @ self.axes.T + self.position)

    def move(self, by: Point3) -> None:
        if self.parent is None:
            self.at.x, self.at.y, self.at.z = (self.position + by).tolist()
        else:
            self.offset += by @ self.parent.axes / np.maximum(self.parent.size, 1e-6)

    def turn(self, by: Point3) -> None:
        limits = self.joint.x, self.joint.y, self.joint.z
        x, y, z = (
            min(most, max(least, angle + step))
            for angle, step, (least, most) in zip(self.angles, by, limits, strict=True)
        )
        if self.parent is None:
            self.at.heading, z = self.at.heading + z, 0.0
        self.angles = x, y, z


class PartTree:
    """A resource. A solid's parts are deleted with it."""

    def __init__(self, match: Match) -> None:
        self._match, world = match, match.world
        self._members: dict[str, TreePart] = {}
        self.transforms: dict[str, Transform] = {}
        world.watch(world.query(Name, Solid, Spatial), self._add)
        world.watch(world.query(Name), removed=lambda row: self._remove(row[0].text))
        self.update()

    def member(self, name: str) -> TreePart:
        if name not in self._members:
            self._members[name] = self._enrol(name)
        return self._members[name]

    def update(self) -> None:
        self.transforms = {}
        for member in self._members.values():
            if member.parent is None:
                self._follow(member, member.axes, member.size)

    def extent(self, name: str) -> Extent:
        """Of an object with all its parts, as they now are."""
        member = self.member(name)
        world = np.concatenate([each.surface() for each in member.family()])
        return shapes.extent_of((world - member.position) @ member.axes)

    def touching(self, one: str, other: str) -> bool:
        """Whether a corner of either is inside the other. An object never touches its own parts."""
        first, second = self.member(one).family(), self.member(other).family()
        reach = sum(
            m.span * (m.parent.size.max() if m.parent else 1) for m in (first[0], second[0])
        )
        apart = math.dist(first[0].position, second[0].position) > reach
        if apart or first[0] in second or second[0] in first:
            return False
        surfaces = [
            [(each, each.surface()) for each in family if len(each.triangles) and each.size.all()]
            for family in (first, second)
        ]
        return any(
            _overlap(a_surface, b_surface) and (_pierces(a_surface, b) or _pierces(b_surface, a))
            for a, a_surface in surfaces[0]
            for b, b_surface in surfaces[1]
        )

    def _follow(self, member: TreePart, axes: Array, size: Array) -> None:
        """Note a member's transform if its `Spatial` does not say it all, and place its parts."""
        angles = shapes.angles_of(axes)
        roll, pitch, yaw, x, y, z = (round(value, 5) + 0.0 for value in (*angles, *size.tolist()))
        if roll or pitch or any(member.angles) or (x, y, z) != UNSCALED:
            self.transforms[member.name] = roll, pitch, yaw, x, y, z
        if member.parent is not None:
            member.at.heading = angles[2]
        for part in member.parts:
            at = part.at
            at.x, at.y, at.z = (member.position + axes @ (size * part.offset)).tolist()
            at.vx, at.vy = member.at.vx, member.at.vy
            self._follow(part, axes @ part.turned, size * part.scale)

    def _add(self, row: tuple[Name, Solid, Spatial]) -> None:
        member = self.member(row[0].text)
        self._follow(member, member.axes, member.size)

    def _remove(self, name: str) -> None:
        if (member := self._members.get(name)) is None:
            return
        if member.parent:
            member.parent.parts.remove(member)
        entities = self._match.entities
        for each in member.family():
            del self._members[each.name]
            self.transforms.pop(each.name, None)
            if name not in entities and each.name in entities:
                self._match.world.delete(entities[each.name])

    def _enrol(self, name: str) -> TreePart:
        match, whole = self._match, name.rpartition(".")[0]
        at = match.find(name, Spatial) or Spatial()
        solid, joint = match.find(name, Solid), match.find(name, Joint) or Joint()
        scale = (solid.scale,) * 3 if solid else UNSCALED
        triangles = shapes.triangles_of(solid or self._stand_in(name, at))
        member = TreePart(name, at, joint, solid, triangles, joint.angles, scale)
        if solid and match.find(whole, Solid):
            above = self.member(whole)
            member.parent, member.bearing = above, at.heading - above.at.heading
            member.offset = (member.position - above.position) @ rotation(0, 0, above.at.heading)
            above.parts.append(member)
        else:
            member.turn((0.0, 0.0, 0.0))
        return member

    def _stand_in(self, name: str, at: Spatial) -> Solid:
        """The shape of an object that has no `Solid`, from whatever else says how big it is."""
        match = self._match
        look, body = match.find(name, Look), match.find(name, RigidBody)
        if room := match.find(name, Room):
            return Solid("box", (*room.size, 1e-3))
        if look and look.shape == "box":
            return Solid("box", look.size, (0.0, 0.0, look.size[2] / 2))
        if body:
            height = max(2 * body.radius, 2 * at.z if look and look.shape == "figure" else 0.0)
            return Solid("cylinder", (2 * body.radius, 2 * body.radius, height))
        return (
            Solid("ellipsoid", (2 * look.radius,) * 3) if look and look.shape == "ball" else Solid()
        )


def tree_of(match: Match) -> PartTree:
    return match.world.resource(PartTree, lambda: PartTree(match))


def place_parts(match: Match) -> System:
    tree = tree_of(match)
    tree.update()

    def place() -> None:
        """A row's notes, like its state, are from before the step."""
        if tree.transforms:
            match.notes[TRANSFORMS] = tree.transforms
        else:
            match.notes.pop(TRANSFORMS, None)
        tree.update()

    return place


def _overlap(one: Array, other: Array) -> bool:
    boxes = [(each.min(axis=(0, 1)), each.max(axis=(0, 1))) for each in (one, other)]
    return bool((boxes[0][0] <= boxes[1][1]).all() and (boxes[1][0] <= boxes[0][1]).all())


def _pierces(surface: Array, member: TreePart) -> bool:
    local = (surface.reshape(-1, 3) - member.position) @ member.axes / member.size
    return shapes.encloses(member.solid or Solid(), member.triangles, local)

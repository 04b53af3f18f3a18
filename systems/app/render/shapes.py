"""How each `Look.shape` of the scenery is sketched."""

import math
from collections.abc import Callable

import numpy as np

from touchline.components.look import Look
from touchline.components.spatial import Spatial
from touchline.components.values import Point3
from touchline.engine.models.arrays import Floats
from touchline.engine.support.geometry import rotated, to_world
from touchline.systems.app.render.palette import rgba
from touchline.systems.app.render.sketch import SUN, Material, Sketch

_MESH = 0.22  # m between the cords of a net
_CROWD_TILE = 9.0  # m that the crowd's picture covers
_STAND_ASIDE, _STAND_ABOVE = 0.4, 0.15  # tangents of where a stand is seen, off the camera's axis
_FRONT_ROW, _BACK_ROW = (0.95, 0.95, 1.0), (0.3, 0.32, 0.42)  # the light on a crowd
BOARD_ASPECT = 6.0  # of one advertisement
_FINEST_MESH = 4  # pixels; from further off, a net has fewer and thicker cords
_ARC_STEPS = 32  # at most


def sketch_shape(sketch: Sketch, look: Look, at: Spatial) -> None:
    _PAINTERS[look.shape](sketch, look, at)


def _placed(points: tuple[Point3, ...], at: Spatial) -> list[Point3]:
    return [(*to_world(at, (x, y)), at.z + z) for x, y, z in points]


def _bar(sketch: Sketch, look: Look, at: Spatial) -> None:
    sketch.bar(_placed(look.points, at), look.radius, rgba(look.colour))


def _ball(sketch: Sketch, look: Look, at: Spatial) -> None:
    centre = (at.x, at.y, max(at.z, look.radius))
    sketch.bar((centre, centre), look.radius, rgba(look.colour))


def _line(sketch: Sketch, look: Look, at: Spatial) -> None:
    sketch.stroke([point[:2] for point in _placed(look.points, at)], look.radius, rgba(look.colour))


def _dashes(sketch: Sketch, look: Look, at: Spatial) -> None:
    """Separate strokes, each from one point to the next."""
    points = [point[:2] for point in _placed(look.points, at)]
    for index in range(0, len(points), 2):
        sketch.stroke(points[index : index + 2], look.radius, rgba(look.colour))


def _arc(sketch: Sketch, look: Look, at: Spatial) -> None:
    radius, (first, last) = look.size[0], look.angles
    steps = _ARC_STEPS
    if sketch.grain:  # enough to stay within an eighth of a pixel
        steps = min(steps, 1 + int(abs(last - first) * math.sqrt(radius / sketch.grain)))
    turns = np.linspace(first, last, steps + 1)
    points = [to_world(at, rotated(radius, 0, turn)) for turn in turns]
    sketch.stroke(points, look.radius, rgba(look.colour))


def _net(sketch: Sketch, look: Look, at: Spatial) -> None:
    a, b, c, d = np.array(_placed(look.points, at))
    mesh = max(_MESH, _FINEST_MESH * sketch.grain)
    for start, end, other_start, other_end in ((a, b, d, c), (a, d, b, c)):
        cords = max(1, min(200, round(math.dist(start, end) / mesh)))
        for index, share in enumerate(np.linspace(0, 1, cords + 1)):
            cord = start + share * (end - start), other_start + share * (other_end - other_start)
            thickness = 0.018 if index in (0, cords) else 0.007 * mesh / _MESH
            sketch.bar([tuple(tip) for tip in cord], thickness, rgba(look.colour, 0.9))


def _grass(sketch: Sketch, look: Look, at: Spatial) -> None:
    """`size` is its length, its width and the width of a mown stripe."""
    length, width, stripe = look.size
    along, across = (0.5 + look.beyond / (side or math.inf) for side in (length, width))
    shares = ((-along, -across), (along, -across), (along, across), (-along, across))
    corners = _placed(tuple((u * length, v * width, 0.0) for u, v in shares), at)
    stripes = [(x / (stripe or math.inf), y / (stripe or math.inf)) for x, y, _ in corners]
    material = Material("grass", look.colour, look.trim)
    sketch.quad(material, corners, stripes, [(u, v, 0.0) for u, v in shares])


def _board(sketch: Sketch, look: Look, at: Spatial) -> None:
    corners = _placed(look.points, at)
    length, height = math.dist(*corners[:2]), math.dist(*corners[1:3])
    repeats = max(1, round(length / (BOARD_ASPECT * height or 1)))
    uvs = [(0.0, 0.0), (repeats, 0.0), (repeats, 1.0), (0.0, 1.0)]
    sketch.quad(Material("board", look.colour, look.trim, look.text), corners, uvs, [(1, 1, 1)] * 4)


def _crowd(sketch: Sketch, look: Look, at: Spatial) -> None:
    corners = _placed(look.points, at)
    tiers = [(corners, _FRONT_ROW, _BACK_ROW)]
    if look.beyond:  # along its sides, so that stands which meet at a corner go on meeting
        left, right, back_right, back_left = corners
        share = look.beyond / (
            math.dist(np.add(left, right), np.add(back_left, back_right)) / 2 or 1
        )
        far = (_past(right, back_right, share), _past(left, back_left, share))
        tiers.append(([back_left, back_right, *far], _BACK_ROW, _BACK_ROW))
    to_uv = _crowd_projection(np.array(corners), sketch.axes)
    for points, front, back in tiers:
        uvs, tints = (np.array(points) @ to_uv).tolist(), [front, front, back, back]
        sketch.quad(Material("crowd", look.colour, look.trim), points, uvs, tints)


def _crowd_projection(corners: Floats, axes: Floats) -> Floats:
    """From the world to a stand's picture, along the line of sight, so that people look upright."""
    right, up, back = axes
    outward = (corners[2] + corners[3] - corners[0] - corners[1])[:2]
    along = (corners[1] - corners[0])[:2]
    outward -= along * (outward @ along) / (along @ along or 1)
    aside = _STAND_ASIDE * (outward @ right[:2]) / (math.hypot(*outward) or 1)
    picture_axes: Floats = np.array([right + aside * back, up + _STAND_ABOVE * back])
    return picture_axes.T / _CROWD_TILE


def _past(start: Point3, end: Point3, share: float) -> Point3:
    x, y, z = (b + share * (b - a) for a, b in zip(start, end, strict=True))
    return x, y, z


def _box(sketch: Sketch, look: Look, at: Spatial) -> None:
    """It stands on its origin."""
    x, y, height = look.size[0] / 2, look.size[1] / 2, look.size[2]
    plan = ((-x, -y), (x, -y), (x, y), (-x, y))
    floor = _placed(tuple((*corner, 0.0) for corner in plan), at)
    top = _placed(tuple((*corner, height) for corner in plan), at)
    faces = [(top, SUN[2])]
    for side in range(4):
        normal = rotated(0, -1, at.heading + side * math.pi / 2)
        faces.append(([floor[side], floor[side - 3], top[side - 3], top[side]], SUN[:2] @ normal))
    red, green, blue, _ = rgba(look.colour)
    for corners, facing in faces:
        light = 0.66 + 0.42 * facing
        tint = (red * light, green * light, blue * light)
        sketch.quad(Material("plain"), corners, [(0.0, 0.0)] * 4, [tint] * 4)


def _mannequin(sketch: Sketch, look: Look, at: Spatial) -> None:
    """A figure that has no pose."""
    sketch.bar([(at.x, at.y, 0.25), (at.x, at.y, 1.25)], 0.22, rgba(look.colour))
    sketch.bar([(at.x, at.y, 1.62)] * 2, 0.13, rgba(look.skin))


_PAINTERS: dict[str, Callable[[Sketch, Look, Spatial], None]] = {
    "arc": _arc,
    "ball": _ball,
    "bar": _bar,
    "board": _board,
    "box": _box,
    "crowd": _crowd,
    "dashes": _dashes,
    "figure": _mannequin,
    "grass": _grass,
    "line": _line,
    "net": _net,
}

"""How direction looks: clips, hands on things, and solids. It reads only what a log holds."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from touchline.components.look import Look
from touchline.components.pose import Cue, Effector, Pose, Reach
from touchline.components.solid import Facets, Solid
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.components.values import Point3
from touchline.engine.formats.control_log import TRANSFORMS
from touchline.engine.match import Match
from touchline.engine.scenes.shapes import rotation
from touchline.engine.schedule import System
from touchline.engine.support.geometry import rotated
from touchline.systems.directing.orders import ORDERED_POSES, Poses, read_note
from touchline.systems.directing.part_tree import UNSCALED, Transform, TreePart, tree_of

_CARRYING = "carry"
_HANDS: dict[Effector, int] = {"left_hand": 1, "right_hand": -1}
_REACH_SECONDS = {"hand": 0.3, "foot": 0.1}


@dataclass(slots=True)
class Unscaled:
    """The size of a `Look` before any order scaled it."""

    radius: float
    size: Point3
    scale: tuple[float, ...] = UNSCALED  # at which it is shown


class OrderedFigures(set[str]):
    """A resource: those whose poses were set by orders at the last tick."""


def pose_orders(match: Match) -> System:
    """Cues clips, and gives hands and feet the goals that inverse kinematics then reaches."""
    world, clips = match.world, set(match.app.library.names("clip"))
    looks, before = world.query(Name, Look, Unscaled), world.resource(OrderedFigures)

    def measure(row: tuple[Name, Look, Tracked]) -> None:
        world.add(match.entities[row[0].text], Unscaled(row[1].radius, row[1].size))

    def pose() -> None:
        poses = read_note(match.notes, ORDERED_POSES, Poses, Poses())
        posed = {*poses.clips, *poses.holding, *(touch.name for touch in poses.touches)}
        for name in posed | before:
            _pose(match, name, poses, clips)
        before.clear()
        before.update(posed)
        transforms = _transforms(match)
        for each, look, own in looks:
            scale = transforms[each.text][3:] if each.text in transforms else UNSCALED
            if scale != own.scale:
                own.scale = x, y, z = scale
                look.radius = own.radius * max(x, y, z)
                look.size = own.size[0] * x, own.size[1] * y, own.size[2] * z

    world.watch(world.query(Name, Look, Tracked), measure)
    return pose


def _pose(match: Match, name: str, poses: Poses, clips: set[str]) -> None:
    pose, at, held = match.find(name, Pose), match.find(name, Spatial), poses.holding.get(name)
    if pose is None or at is None:
        return
    clip = poses.clips.get(name, _CARRYING if held else "")
    pose.cue = Cue(clip) if clip in clips else None
    pose.goals.clear()
    if held in match.entities:
        thing, extent = tree_of(match).member(held).at, tree_of(match).extent(held)
        for hand, side in _HANDS.items():
            x, y = rotated(0, side * (extent.high[1] + 0.05), at.heading)
            pose.goals[hand] = Reach((thing.x + x, thing.y + y, thing.z + extent.centroid[2]))
    for touch in poses.touches:
        for limb in get_args(Effector):
            if (touch.name, touch.limb) == (name, limb):
                pose.goals[limb] = Reach(touch.point, _REACH_SECONDS[limb.partition("_")[2]])


def shape_solids(match: Match) -> System:
    """Each solid that is no part of another has the `Facets` of all its parts."""
    world, tree = match.world, tree_of(match)
    shaped = world.query(Name, Facets, Solid)

    def add(row: tuple[Name, Solid, Spatial]) -> None:
        if (root := tree.member(row[0].text)).parent is None:
            world.add(match.entities[root.name], facets := Facets())
            _shape(root, facets, _transforms(match))

    def shape() -> None:
        transforms = _transforms(match)
        for name, facets, _ in shaped:
            _shape(tree.member(name.text), facets, transforms)

    world.watch(world.query(Name, Solid, Spatial), add)
    return shape


def _shape(root: TreePart, facets: Facets, transforms: dict[str, Transform]) -> None:
    triangles, colours = [np.zeros((0, 3, 3))], [np.zeros((0, 4))]
    for member in root.family():
        transform = transforms.get(member.name, (0, 0, member.at.heading, *UNSCALED))
        if member.solid and all(transform[3:]):
            turned = (member.triangles * transform[3:]) @ rotation(*transform[:3]).T
            triangles.append(turned + (member.position - root.position))
            paint = [*bytes.fromhex(member.solid.colour[1:]), 255 * member.solid.glows]
            colours.append(np.tile(np.array(paint) / 255, (len(turned), 1)))
    facets.triangles = np.concatenate(triangles, dtype=np.float32)
    facets.colours = np.concatenate(colours, dtype=np.float32)


def _transforms(match: Match) -> dict[str, Transform]:
    if match.is_playback:
        return read_note(match.notes, TRANSFORMS, dict[str, Transform], {})
    return tree_of(match).transforms

"""How direction looks: clips, hands on things, and solids. It reads only what a log holds."""

from dataclasses import replace
from typing import get_args

import numpy as np

from touchline.components.look import Look
from touchline.components.pose import Cue, Effector, Pose, Reach
from touchline.components.solid import Facets
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.formats.control_log import TRANSFORMS
from touchline.engine.match import Match
from touchline.engine.scenes.shapes import rotation
from touchline.engine.support.geometry import rotated
from touchline.systems.directing.orders import STAGECRAFT, Poses, read_note
from touchline.systems.directing.part_tree import UNSCALED, PartTree, Transform, rig_of

_CARRYING = "carry"
_HANDS: dict[Effector, int] = {"left_hand": 1, "right_hand": -1}
_REACH_SECONDS = {"hand": 0.3, "foot": 0.1}


class OrderPoses:
    """Cues clips, and gives hands and feet the goals that inverse kinematics then reaches."""

    def __init__(self, match: Match) -> None:
        self._match, self._rig = match, rig_of(match)
        self._figures = match.world.query(Name, Pose, Spatial)
        self._clips = set(match.app.library.names("clip"))
        self._looks = {
            n.text: (look, replace(look)) for n, look, _ in match.world.query(Name, Look, Tracked)
        }
        self._posed: set[str] = set()
        self._scaled: set[str] = set()

    def __call__(self) -> None:
        poses = read_note(self._match.notes, STAGECRAFT, Poses, Poses())
        posed = {*poses.clips, *poses.holding, *(touch.name for touch in poses.touches)}
        for name, pose, at in self._figures:
            if name.text in posed or name.text in self._posed:
                self._pose(name.text, pose, at, poses)
        self._posed = posed
        self._scale_looks()

    def _pose(self, name: str, pose: Pose, at: Spatial, poses: Poses) -> None:
        held = poses.holding.get(name)
        clip = poses.clips.get(name, _CARRYING if held else "")
        pose.cue = Cue(clip) if clip in self._clips else None
        pose.goals.clear()
        if held in self._match.entities:
            thing, extent = self._rig.member(held).at, self._rig.extent(held)
            for hand, side in _HANDS.items():
                x, y = rotated(0, side * (extent.high[1] + 0.05), at.heading)
                pose.goals[hand] = Reach((thing.x + x, thing.y + y, thing.z + extent.centroid[2]))
        for touch in poses.touches:
            for limb in get_args(Effector):
                if (touch.name, touch.limb) == (name, limb):
                    pose.goals[limb] = Reach(touch.point, _REACH_SECONDS[limb.partition("_")[2]])

    def _scale_looks(self) -> None:
        transforms = _transforms(self._match, self._rig)
        scaled = transforms.keys() & self._looks.keys()
        for name in scaled | self._scaled:
            look, original = self._looks[name]
            x, y, z = transforms[name][3:] if name in scaled else UNSCALED
            look.radius = original.radius * max(x, y, z)
            look.size = original.size[0] * x, original.size[1] * y, original.size[2] * z
        self._scaled = scaled


class Solids:
    def __init__(self, match: Match) -> None:
        self._match, self._rig = match, rig_of(match)
        self._shown = [(root, root.family(), Facets()) for root in self._rig.roots]
        for root, _, facets in self._shown:
            match.world.add(match.entities[root.name], facets)
        match.world.flush()
        self()

    def __call__(self) -> None:
        transforms = _transforms(self._match, self._rig)
        for root, family, facets in self._shown:
            triangles, colours = [np.zeros((0, 3, 3))], [np.zeros((0, 4))]
            for member in family:
                transform = transforms.get(member.name, (0, 0, member.at.heading, *UNSCALED))
                if member.solid and all(transform[3:]):
                    turned = (member.triangles * transform[3:]) @ rotation(*transform[:3]).T
                    triangles.append(turned + (member.position - root.position))
                    paint = [*bytes.fromhex(member.solid.colour[1:]), 255 * member.solid.glows]
                    colours.append(np.tile(np.array(paint) / 255, (len(turned), 1)))
            facets.triangles = np.concatenate(triangles, dtype=np.float32)
            facets.colours = np.concatenate(colours, dtype=np.float32)


def _transforms(match: Match, rig: PartTree) -> dict[str, Transform]:
    if rig.transforms is not None:
        return rig.transforms
    return read_note(match.notes, TRANSFORMS, dict[str, Transform], {})

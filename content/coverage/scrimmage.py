"""Eleven against eleven: who runs which route, and whom the four table defenders cover.

`defence_1` to `defence_4` cover `offence_1` to `offence_4`. Everyone else runs a route.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from touchline.content.coverage.drill_scene import calling, field_with, untracked_scene
from touchline.content.coverage.plays import Play, Route
from touchline.engine.errors import InputError

SIDE, COVERED = 11, 4


def build(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """`play` is a name in the playbook, a play's own file, a pairs file or a tracking file."""
    if (scene := untracked_scene(str(parameters["play"]), parameters["pair"])) is None:
        from touchline.content.coverage.tracking.tracked_plays import open_restaged

        path = Path(parameters["play"])
        tracked = open_restaged(path, parameters["pair"])
        scene = field_with(calling(tracked.name, full_teams(tracked.play, path)), tracked.scrimmage)
        scene["warnings"] = tracked.warnings
    for number in range(1, SIDE + 1):
        scene["entities"][f"offence_{number}"] = {"is_a": "scrimmage_offence"}
        scene["entities"][f"defence_{number}"] = (
            {"is_a": "scrimmage_cover", "components": {"Cover": {"man": f"offence_{number}"}}}
            if number <= COVERED
            else {"is_a": "scrimmage_defence"}
        )
    return scene


def full_teams(tracked: Play, path: Path) -> Play:
    """A tracked pair is the first; then the three who run furthest, each with his nearest man."""
    offence, defence = (
        [route for name, route in tracked.routes.items() if name.startswith(f"{side}_")]
        for side in ("offence", "defence")
    )
    if min(len(offence), len(defence)) < COVERED - 1:
        raise InputError(
            f"{path}: this play tracks {len(offence) + 1} of the offence and {len(defence) + 1} of "
            f"the defence; a scrimmage needs {COVERED} of each, so choose another with --set pair=N"
        )
    offence.sort(key=lambda route: -np.linalg.norm(np.diff(route.points, axis=0), axis=1).sum())
    covering = []
    for receiver in offence[: COVERED - 1]:
        gaps = [_mean_gap(receiver, defender) for defender in defence]
        covering.append(defence.pop(gaps.index(min(gaps))))
    routes: dict[str, Route] = {}
    for side, team, depth in (
        ("offence", [tracked.routes["receiver"], *offence], -0.7),
        ("defence", [tracked.routes["defender"], *covering, *defence], 0.7),
    ):
        # Some seasons' tracking leaves the linemen out. They stand on the line.
        middle = tracked.routes["ball"].points[0][1] if "ball" in tracked.routes else 0.0
        missing = SIDE - len(team)
        team += [Route(((depth, middle + 1.3 * (n - (missing - 1) / 2)),)) for n in range(missing)]
        routes |= {f"{side}_{n}": route for n, route in enumerate(team[:SIDE], 1)}
    return replace(tracked, routes=routes, target="offence_1")


def _mean_gap(one: Route, other: Route) -> float:
    frames = min(len(one.points), len(other.points))
    offsets = np.subtract(one.points[:frames], other.points[:frames])
    return float(np.linalg.norm(offsets, axis=1).mean())

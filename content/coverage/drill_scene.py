"""The part of a drill that depends on its `play`: the field's place, and who else is on it."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from touchline.content.coverage.gridiron import gridiron
from touchline.content.coverage.plays import Play, read_play
from touchline.content.coverage.tracking.tables import YARD
from touchline.engine.errors import InputError

_OWN_THIRTY = -20 * YARD  # m from midfield, where a made-up play starts
_LEATHER = "#7a3f1d"
_MUTED = {"offence": "#b9655f", "defence": "#5f86b9"}


def build(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """`play` is a name in the playbook, a drawn play's file, a pairs file or a tracking file."""
    asked = str(parameters.get("play", ""))
    if scene := untracked_scene(asked, parameters.get("pair", 0)):
        return scene
    if "pair" not in parameters:
        raise InputError(f"--set play={asked}: tracked plays are run in man_drill; use that scene")

    from touchline.content.coverage.tracking.tracked_plays import BALL, GHOST, open_restaged

    tracked = open_restaged(Path(asked), parameters["pair"])
    looks: dict[str, dict[str, Any]] = {
        GHOST: {"shape": "arc", "size": (0.5, 0, 0)},
        BALL: {"shape": "ball", "radius": 0.18, "colour": _LEATHER, "trim": _LEATHER},
    }
    scene = field_with(calling(tracked.name, tracked.play), tracked.scrimmage)
    scene["warnings"] = tracked.warnings
    del scene["entities"][BALL]
    for name in tracked.play.routes:
        side = name.partition("_")[0]
        if side in _MUTED:
            components = {
                "Look": {"colour": _MUTED[side], "hair": _MUTED[side]},
                "Spatial": {"heading": math.pi * (side == "defence")},
            }
            scene["entities"][name] = {"is_a": "bystander", "components": components}
        elif name in looks:
            scene["entities"][name] = {"is_a": "mobile", "components": {"Look": looks[name]}}
    return scene


def untracked_scene(asked: str, pair: int) -> dict[str, Any] | None:
    """For a name in the playbook, or a drawn play's file."""
    path = Path(asked)
    named = not (path.suffix or path.parent.name or path.is_file())
    if not named and path.suffix.lower() != ".toml":
        return None
    if pair:
        raise InputError(
            f"--set pair={pair}: pair must be 0 for a play that is not tracked; "
            "add --set play=FILE, with a pairs file or a tracking file"
        )
    return field_with({"call": asked} if named else calling(*read_play(path)))


def calling(name: str, play: Play) -> dict[str, Any]:
    # Under a key of its own, so that it cannot merge with a namesake in the playbook.
    key = name if play.source == "tracked" else f"{name} (file)"
    return {"call": key, "plays": {key: msgspec.to_builtins(play)}}


def field_with(drill: dict[str, Any], scrimmage: float = _OWN_THIRTY) -> dict[str, Any]:
    points = [(-0.3, 0, 0.1), (-0.15, 0, 0.1)]
    ball = {"shape": "bar", "colour": _LEATHER, "radius": 0.11, "points": points}
    entities = {
        "drill": {"components": {"Drill": drill}},
        "ball": {"components": {"Spatial": {}, "Look": ball}},
    }
    return {"entities": gridiron(scrimmage) | entities}

"""What people are shown for a role's actions: plain words and colours, as the screen has them."""

import math
from collections import Counter

from touchline.components.values import Point
from touchline.engine.scenes.scene import Action, Scene

_WAYS = ("up", "up-left", "left", "down-left", "down", "down-right", "right", "up-right")
# Runs are cool: lighter up the screen, violet to the left and teal to the right. Acts are warm.
_RUNS = ("#8fbfe6", "#98a2e3", "#827cc9", "#605c9e", "#41628f", "#2c7586", "#3d9ca0", "#6cc0c0")
_ACTS = ("#f0a830", "#f8e3a3", "#e8734f", "#e895b5", "#b5763a")
_STANDING = "#4a5261"
_HELD_SHARE = 0.25  # of a run's colour, in that of an act that is held while running


def action_labels(scene: Scene, role: str) -> dict[str, str]:
    """By name: `run_315` is "Run up-right" where +x is up the screen. No two are the same."""
    actions, labels = scene.roles[role].actions, {}
    for name, action in actions.items():
        labels[name] = "Stand" if action == Action() else _spoken(name)
        if action.direction and (not action.act or action.held or name[-1].isdigit()):
            verb = _spoken(_act_name(actions, action.act)) if action.act else "Run"
            labels[name] = f"{verb} {_WAYS[_way(scene, action.direction)]}"
    uses = Counter(labels.values())
    return {name: _spoken(name) if uses[label] > 1 else label for name, label in labels.items()}


def action_colours(scene: Scene, role: str) -> dict[str, str]:
    colours, actions = {}, scene.roles[role].actions
    acts = [*dict.fromkeys(_act_group(name, it) for name, it in actions.items() if it.act)]
    for name, action in actions.items():
        colours[name] = _RUNS[_way(scene, action.direction)] if action.direction else _STANDING
        if action.act:
            warm = _ACTS[acts.index(_act_group(name, action)) % len(_ACTS)]
            running = action.held and action.direction
            colours[name] = mixed(warm, colours[name], _HELD_SHARE) if running else warm
    return colours


def mixed(colour: str, other: str, share: float) -> str:
    """With that share of the other."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


def _way(scene: Scene, direction: Point) -> int:
    """Eighths of a turn anticlockwise from up the screen."""
    return round(8 * (math.atan2(direction[1], direction[0]) - scene.view.yaw) / math.tau) % 8


def _act_name(actions: dict[str, Action], act: str) -> str:
    plain = (name for name, action in actions.items() if action.act == act and not action.direction)
    return next(plain, act)


def _act_group(name: str, action: Action) -> str | None:
    return action.act if action.held else name


def _spoken(name: str) -> str:
    return name.replace("_", " ").capitalize()

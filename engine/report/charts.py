"""The report's pictures, each as SVG. They need no display."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from touchline.components.look import Look
from touchline.components.spatial import Spatial
from touchline.engine.explaining import DecisionMap
from touchline.engine.models.arrays import Floats
from touchline.engine.perception import View, subjects_in
from touchline.engine.report.coverage import Situation
from touchline.engine.report.curve import CurvePoint
from touchline.engine.report.layout import CLONE, FAINT, INK, PERSON, chart, svg
from touchline.engine.report.rounds import ActorRecord
from touchline.engine.scenes.scene import Action, Scene
from touchline.engine.support.geometry import to_world

_GRASS = "#f3f7f1"
_RUNS = ("#cfe8c8", "#bfe3e0", "#c3d7f2", "#d3cdf0", "#e8cbe8", "#f2cdd3", "#f5dcc0", "#eeeab8")
_ACTS = ("#c2183c", "#f2a100", "#6a2fb8", "#00798c", "#7a4a1e")
_STAND = "#e2e4e8"
_LEAP = 2.0  # m between kept places: a player who starts again, not one who ran
_ARROW_EVERY = 4  # cells of a decision map


def action_colours(actions: Mapping[str, Action]) -> dict[str, str]:
    """Pale for runs, by their direction, and strong for acts."""
    acts = [name for name, action in actions.items() if action.act]
    colours = {name: _ACTS[index % len(_ACTS)] for index, name in enumerate(acts)}
    for name, action in actions.items():
        if name not in colours and action.direction:
            turn = np.arctan2(action.direction[1], action.direction[0]) / (2 * np.pi)
            colours[name] = _RUNS[round(turn * len(_RUNS)) % len(_RUNS)]
    return {name: colours.get(name, _STAND) for name in actions}


def heat_map(scene: Scene, shares: Floats, most: float, colour: str) -> bytes:
    axes = _field(scene)
    shades = LinearSegmentedColormap.from_list("", [_GRASS, colour, INK])
    _cover(axes, scene, shades(0.8 * np.sqrt(shares / most)))
    return svg(axes)


def routes(scene: Scene, parts: Sequence[ActorRecord], colour: str) -> bytes:
    axes = _field(scene)
    for part in parts:
        leaps = np.linalg.norm(np.diff(part.route, axis=0), axis=1) > _LEAP
        broken = np.insert(part.route, np.flatnonzero(leaps) + 1, np.nan, axis=0)
        axes.plot(*broken.T, color=colour, alpha=0.5, linewidth=1)
    ends = np.array([part.route[-1] for part in parts])
    axes.scatter(ends[:, 0], ends[:, 1], s=7, color=colour)
    return svg(axes)


def shots(scene: Scene, parts: Sequence[ActorRecord], colours: Mapping[str, str]) -> bytes:
    axes = _field(scene)
    taken = [shot for part in parts for shot in part.shots]
    shades = [colours[shot.action] for shot in taken]
    axes.scatter([s.x for s in taken], [s.y for s in taken], s=16, c=shades, alpha=0.7, linewidth=0)
    return svg(axes)


def decisions(
    scene: Scene, role: str, names: Sequence[str], view: View, chosen: DecisionMap
) -> bytes:
    axes, actions = _field(scene), scene.roles[role].actions
    colours = action_colours(actions)
    _cover(axes, scene, to_rgba_array([colours[name] for name in names])[chosen.actions])
    ways = np.array([actions[name].direction or (np.nan, np.nan) for name in names])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    some = slice(_ARROW_EVERY // 2, None, _ARROW_EVERY)
    arrows = ways[chosen.actions[some, some]].transpose(2, 0, 1)
    axes.quiver(
        chosen.xs[some], chosen.ys[some], *arrows, pivot="mid", scale=24, width=0.004, alpha=0.55
    )
    subjects = subjects_in(scene, np.array([view]))[0]
    for kind, (x, y, *_) in zip(scene.subjects, subjects, strict=True):
        if kind in scene.roles and kind != role and np.isfinite(x):
            _player(axes, scene, kind, x, y, labelled=True)
    return svg(axes)


def situation(scene: Scene, shown: Situation) -> bytes:
    axes, places = _field(scene), shown.drill.places
    for (actor, (x, y)), (known_x, known_y) in zip(places.items(), shown.nearest, strict=True):
        axes.plot([x, known_x], [y, known_y], color=INK, linewidth=0.7, linestyle=":")
        axes.scatter(known_x, known_y, s=45, facecolor="none", edgecolor=_colour_of(scene, actor))
        _player(axes, scene, actor, x, y, labelled=len(places) <= len(scene.roles))
    return svg(axes)


def agreement_curve(steps: Sequence[CurvePoint]) -> bytes:
    axes = _curve(steps, "Does what the person did")
    axes.plot([step.games for step in steps], [step.agreement for step in steps], "o-", color=CLONE)
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return svg(axes)


def route_curve(steps: Sequence[CurvePoint]) -> bytes:
    axes = _curve(steps, "Gap between routes (m)")
    scored = [(step.games, step.routes) for step in steps if step.routes]
    if scored:
        axes.axhspan(0, scored[-1][1].limit, color=PERSON, alpha=0.15, linewidth=0)
    axes.plot([games for games, _ in scored], [gap.clone for _, gap in scored], "o-", color=CLONE)
    axes.set_ylim(0, 1.15 * axes.get_ylim()[1])
    return svg(axes)


def _curve(steps: Sequence[CurvePoint], label: str) -> Axes:
    return chart(xlabel="Rounds learned from", ylabel=label, xticks=[step.games for step in steps])


def _field(scene: Scene) -> Axes:
    left, bottom, right, top = scene.bounds
    margin = 0.04 * max(right - left, top - bottom)
    shape = np.array([right - left, top - bottom]) + 2 * margin
    axes = Figure(figsize=tuple(3.6 * shape / shape.max()), facecolor=_GRASS).add_axes((0, 0, 1, 1))
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin))
    axes.set_axis_off()
    axes.plot([left, right, right, left, left], [bottom, bottom, top, top, bottom], FAINT, lw=0.8)
    for shape_name, points in _markings(scene):
        bar = shape_name == "bar"
        axes.plot(*points.T, color=INK if bar else FAINT, linewidth=2.5 if bar else 0.8)
    return axes


def _markings(scene: Scene) -> Iterator[tuple[str, Floats]]:
    """Painted lines, and bars such as a goal's, seen from above."""
    for blueprint in scene.blueprints:
        look = blueprint.components.get(Look, {})
        if look.get("shape") in ("line", "bar") and look.get("points"):
            at = Spatial(**blueprint.components.get(Spatial, {}))
            yield look["shape"], np.array([to_world(at, point[:2]) for point in look["points"]])


def _cover(axes: Axes, scene: Scene, colours: Floats) -> None:
    left, bottom, right, top = scene.bounds
    extent = left, right, bottom, top
    axes.imshow(colours, origin="lower", extent=extent, interpolation="none", aspect="auto")


def _player(axes: Axes, scene: Scene, name: str, x: float, y: float, *, labelled: bool) -> None:
    axes.scatter(x, y, s=60, color=_colour_of(scene, name), edgecolor=INK, zorder=3)
    if labelled:  # in turn above and below, so that two players side by side stay legible
        lift = -13 if name in list(scene.roles)[1::2] else 6
        style: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "size": 8}
        axes.annotate(name, (x, y), (0, lift), parse_math=False, **style)


def _colour_of(scene: Scene, name: str) -> str:
    entities = (*scene.blueprints, *scene.templates.values())
    found = (each for each in entities if name == each.name or name in each.kinds)
    return next((str(b.components.get(Look, {}).get("colour", FAINT)) for b in found), FAINT)

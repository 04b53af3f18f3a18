"""The report's pictures, each as SVG. They need no display."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from touchline.components.look import Look
from touchline.components.spatial import Spatial
from touchline.engine.explaining import DecisionMap
from touchline.engine.models.arrays import Floats
from touchline.engine.perception import View, subjects_in
from touchline.engine.report.coverage import Situation
from touchline.engine.report.curve import CurvePoint
from touchline.engine.report.layout import CLONE, FAINT, INK, PERSON, chart, svg
from touchline.engine.report.rounds import ActorRecord
from touchline.engine.scenes.legend import action_colours, mixed
from touchline.engine.scenes.scene import Scene
from touchline.engine.support.geometry import to_world

_GRASS = "#f3f7f1"
_PALER = 0.45  # the share of white in a decision map's colours, so that marks show on it
_QUARTER = np.array([[0, 1], [-1, 0]])  # turns a row (x, y) anticlockwise
_LEAP = 2.0  # m between kept places: a player who starts again, not one who ran
_ARROW_EVERY = 4  # cells of a decision map


def map_colours(scene: Scene, role: str) -> dict[str, str]:
    """Those of the game's own decision map, with all but the acts paler."""
    actions = scene.roles[role].actions
    return {
        name: colour if actions[name].act else mixed(colour, "#ffffff", _PALER)
        for name, colour in action_colours(scene, role).items()
    }


def as_on_screen(scene: Scene, points: ArrayLike) -> Floats:
    """Points or directions, by the last axis, turned so that up is up in the game."""
    turned: Floats = np.asarray(points, float) @ np.linalg.matrix_power(_QUARTER, _quarters(scene))
    return turned


def _quarters(scene: Scene) -> int:
    """Anticlockwise. A camera that looks at a slant counts as looking along the nearer axis."""
    return round(1 - scene.view.yaw / (np.pi / 2)) % 4


def _extent(scene: Scene) -> tuple[float, float, float, float]:
    """Left, right, bottom and top, as on the screen."""
    (left, bottom), (right, top) = np.sort(as_on_screen(scene, np.reshape(scene.bounds, (2, 2))), 0)
    return left, right, bottom, top


def heat_map(scene: Scene, shares: Floats, most: float, colour: str) -> bytes:
    axes = _field(scene)
    shades = LinearSegmentedColormap.from_list("", [_GRASS, colour, INK])
    _cover(axes, scene, shades(0.8 * np.sqrt(shares / most)))
    return svg(axes)


def routes(scene: Scene, parts: Sequence[ActorRecord], colour: str) -> bytes:
    axes = _field(scene)
    lines = []
    for part in parts:
        leaps = np.linalg.norm(np.diff(part.route, axis=0), axis=1) > _LEAP
        lines += np.split(as_on_screen(scene, part.route), np.flatnonzero(leaps) + 1)
    axes.add_collection(LineCollection(lines, color=colour, alpha=0.5, linewidth=1), autolim=False)
    ends = as_on_screen(scene, [part.route[-1] for part in parts])
    axes.scatter(ends[:, 0], ends[:, 1], s=7, color=colour)
    return svg(axes)


def shots(scene: Scene, parts: Sequence[ActorRecord], colours: Mapping[str, str]) -> bytes:
    axes = _field(scene)
    taken = [shot for part in parts for shot in part.shots]
    shades = [colours[shot.action] for shot in taken]
    places = as_on_screen(scene, np.reshape([(shot.x, shot.y) for shot in taken], (-1, 2)))
    axes.scatter(
        places[:, 0], places[:, 1], s=18, c=shades, alpha=0.85, edgecolor=INK, linewidth=0.3
    )
    return svg(axes)


def decisions(
    scene: Scene, role: str, names: Sequence[str], view: View, chosen: DecisionMap
) -> bytes:
    axes, actions = _field(scene), scene.roles[role].actions
    colours = map_colours(scene, role)
    _cover(axes, scene, to_rgba_array([colours[name] for name in names])[chosen.actions])
    ways = np.array([actions[name].direction or (np.nan, np.nan) for name in names])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    some = slice(_ARROW_EVERY // 2, None, _ARROW_EVERY)
    arrows = as_on_screen(scene, ways[chosen.actions[some, some]]).transpose(2, 0, 1)
    places = as_on_screen(scene, np.stack(np.meshgrid(chosen.xs[some], chosen.ys[some]), axis=-1))
    axes.quiver(*places.transpose(2, 0, 1), *arrows, pivot="mid", scale=24, width=0.004, alpha=0.55)
    subjects = subjects_in(scene, np.array([view]))[0]
    for kind, (x, y, *_) in zip(scene.subjects, subjects, strict=True):
        if kind in scene.roles and kind != role and np.isfinite(x):
            _player(axes, scene, kind, *as_on_screen(scene, (x, y)), labelled=True)
    return svg(axes)


def situation(scene: Scene, shown: Situation) -> bytes:
    axes, places = _field(scene), shown.drill.places
    drilled, known = as_on_screen(scene, [*places.values()]), as_on_screen(scene, shown.nearest)
    for actor, (x, y), (known_x, known_y) in zip(places, drilled, known, strict=True):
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
    left, right, bottom, top = _extent(scene)
    margin = 0.04 * max(right - left, top - bottom)
    shape = np.array([right - left, top - bottom]) + 2 * margin
    axes = Figure(figsize=tuple(3.6 * shape / shape.max()), facecolor=_GRASS).add_axes((0, 0, 1, 1))
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin))
    axes.set_axis_off()
    axes.plot([left, right, right, left, left], [bottom, bottom, top, top, bottom], FAINT, lw=0.8)
    for shape_name, points in _markings(scene):
        bar = shape_name == "bar"
        axes.plot(
            *as_on_screen(scene, points).T,
            color=INK if bar else FAINT,
            linewidth=2.5 if bar else 0.8,
        )
    return axes


def _markings(scene: Scene) -> Iterator[tuple[str, Floats]]:
    """Painted lines, and bars such as a goal's, seen from above."""
    for blueprint in scene.blueprints:
        look = blueprint.components.get(Look, {})
        if look.get("shape") in ("line", "bar") and look.get("points"):
            at = Spatial(**blueprint.components.get(Spatial, {}))
            yield look["shape"], np.array([to_world(at, point[:2]) for point in look["points"]])


def _cover(axes: Axes, scene: Scene, colours: Floats) -> None:
    turned = np.rot90(colours, -_quarters(scene))  # its first row is the lowest
    axes.imshow(turned, origin="lower", extent=_extent(scene), interpolation="none", aspect="auto")


def _player(axes: Axes, scene: Scene, name: str, x: float, y: float, *, labelled: bool) -> None:
    axes.scatter(x, y, s=60, color=_colour_of(scene, name), edgecolor=INK, zorder=3)
    if labelled:  # in turn above and below, so that two players side by side stay legible
        lift = -13 if name in list(scene.roles)[::2] else 6
        style: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "size": 8}
        axes.annotate(name, (x, y), (0, lift), parse_math=False, **style)


def _colour_of(scene: Scene, name: str) -> str:
    entities = (*scene.blueprints, *scene.templates.values())
    found = (each for each in entities if name == each.name or name in each.kinds)
    return next((str(b.components.get(Look, {}).get("colour", FAINT)) for b in found), FAINT)

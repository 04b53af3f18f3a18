"""Paths with time marks, as in the paper's Figures 8 to 11."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from touchline.content.coverage.tracking.tables import FRAME_RATE
from touchline.content.coverage.tracking.tracked_pairs import TrackedPair
from touchline.engine.errors import InputError
from touchline.engine.formats.files import replacing
from touchline.engine.models.arrays import Floats

SUFFIXES = (".png", ".svg", ".pdf")
MAX_PANELS = 24
_COLUMNS = 4
_MARK_EVERY = FRAME_RATE // 2  # frames
_STYLES = (("#6b7280", "^"), ("#111827", "o"), ("#dc2626", "s"), ("#2563eb", "*"), ("#059669", "D"))

Panel = tuple[str, Mapping[str, Floats]]
"""A title, and paths by label: metres at each frame, with the offence attacking +x."""


def check_plot_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: plots are {', '.join(SUFFIXES)} files; end the name with one")


def plot_pairs(
    path: Path, pairs: Sequence[TrackedPair], tried: Mapping[str, Sequence[Floats]]
) -> None:
    """The first pairs, each with every table's try at it."""
    panels = [
        (
            f"Pair {tracked.number}: {tracked.about}",
            {"receiver": tracked.receiver, "real defender": tracked.defender}
            | {name: paths[index] for name, paths in tried.items()},
        )
        for index, tracked in enumerate(pairs[:MAX_PANELS])
    ]
    plot_paths(path, panels)


def plot_paths(path: Path, panels: Sequence[Panel]) -> None:
    columns = min(_COLUMNS, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(
        figsize=(max(7, 4.2 * columns), max(4.5, 3.1 * rows + 0.8)), layout="constrained"
    )
    for index, (title, paths) in enumerate(panels):
        _draw(figure.add_subplot(rows, columns, index + 1), title, paths)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    figure.supxlabel("metres down the field; a mark every half second", fontsize="medium")
    figure.supylabel("metres from the middle of the field", fontsize="medium")
    with replacing(path) as temporary:
        figure.savefig(temporary, dpi=110)


def _draw(axes: Axes, title: str, paths: Mapping[str, Floats]) -> None:
    start = next(iter(paths.values()))[0, 0]
    for (label, places), (colour, marker) in zip(paths.items(), _STYLES, strict=False):
        x, y = places[:, 0] - start, places[:, 1]
        axes.plot(x, y, color=colour, marker=marker, markevery=_MARK_EVERY, ms=5, label=label)
    axes.set_title(title, fontsize="small")
    axes.set_aspect("equal", adjustable="datalim")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)

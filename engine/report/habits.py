"""The part of a likeness report that sets a clone's keys beside its person's."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import PercentFormatter

from touchline.engine.clone.habits import LONGEST, Habits, distance, labels
from touchline.engine.models.schema import ActionColumn
from touchline.engine.report import layout
from touchline.engine.report.layout import CLONE, FAINT, PERSON, SIDES, band, picture, svg, track
from touchline.engine.report.markup import Content, table

_INKS = {"person": PERSON, "clone": CLONE}


def holds(action: ActionColumn, habits: Mapping[str, Habits], rate: float) -> Content:
    """`habits` has the `person`'s, the `clone`'s, and those of any baseline."""
    axes = layout.chart(xlabel="Seconds held", ylabel="Share of holds")
    lengths, width = np.arange(1, LONGEST + 1), 0.8 / len(habits)
    for place, (who, each) in enumerate(habits.items()):
        shift = (place - (len(habits) - 1) / 2) * width
        axes.bar(lengths + shift, each.holds, width, color=_INKS.get(who, FAINT), label=who)
    names = [f"{length / rate:.2g}" + "+" * (length == LONGEST) for length in lengths.tolist()]
    axes.set_xticks(lengths, names, size=8)
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.legend(frameon=False, loc="upper center")
    gaps = (
        f"{who} {distance(habits['person'].holds, each.holds):.2f}"
        for who, each in habits.items()
        if who != "person"
    )
    return picture(svg(axes), f"{action.name}. Distance from the person: {', '.join(gaps)}.")


def use(action: ActionColumn, habits: Mapping[str, Habits]) -> Content:
    shares = np.array([each.use for each in habits.values()])
    rows: list[list[Content]] = []
    for name, column in zip(labels(action), shares.T, strict=True):
        if column.max() > 0:
            bands = (band(s, 0, at / shares.max()) for s, at in zip(SIDES, column, strict=False))
            rows.append([name, *(f"{share:.1%}" for share in column), list(map(track, bands))])
    return table((action.name, *(who.capitalize() for who in habits), ""), rows)

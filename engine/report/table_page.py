"""The likeness report on play tables, which `clone report` writes."""

from collections.abc import Iterator

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from touchline.engine.clone.habits import Habits
from touchline.engine.clone.likeness import TAKE_SECONDS, FieldMap, TableLikeness
from touchline.engine.models.arrays import Floats
from touchline.engine.models.schema import ActionColumn
from touchline.engine.report import habits
from touchline.engine.report.layout import CLONE, INK, PERSON, badge, page, picture, svg
from touchline.engine.report.markup import Content, table, tag
from touchline.engine.support.wording import counted

_MOST_NAMED = 4
_AMPLE = 10  # minutes


def render(found: TableLikeness) -> str:
    players = found.table.players
    who = ", ".join(players) if len(players) <= _MOST_NAMED else f"{len(players)} players"
    parts: list[tuple[str, Content]] = [
        ("How well it predicts", _predictions(found)),
        ("How long keys are held", _holds(found)),
        ("How often each action is used", [habits.use(*each) for each in _habits(found)]),
        ("Where on the field the two differ", _field(found.field)),
        ("What to record next", _advice(found)),
    ]
    return page(f"Likeness report: {who}", _introduction(found), parts)


def summary(found: TableLikeness) -> str:
    choices = [each for each in found.predictions if each.agreement]
    sentences = [
        f"A draw of {each.action.name} misses the person's by {each.clone:.3g} (median)."
        for each in found.predictions
        if not each.agreement
    ]
    if choices:
        ours, theirs = sum(p.clone for p in choices), sum(p.baseline for p in choices)
        sentences.insert(
            0,
            f"The clone predicts {'better' if ours < theirs else 'no better'} than the key table: "
            f"its log-loss is {ours:.3f} nats a row, against {theirs:.3f}.",
        )
    return " ".join(sentences)


def caveat(found: TableLikeness) -> str:
    if found.seen:
        return (
            "The brain learned from every one of these games, so the figures flatter it. "
            "Record another game, and report on that."
        )
    left_out = f"Left out, because the brain learned from them: {counted(found.left_out, 'game')}."
    return left_out if found.left_out else ""


def _introduction(found: TableLikeness) -> Iterator[Content]:
    minutes = len(found.table) / found.table.rate / 60
    yield tag(
        "p.note",
        tag("b.person", f"{counted(len(found.table.games), 'game')} ({minutes:.1f} minutes)"),
        " beside " if found.seen else " that the brain did not learn from, beside ",
        tag("b.clone", found.clone.file().manifest.label),
        ". " + caveat(found) * (not found.seen),
    )
    yield tag("p.verdict", tag("b", f"{caveat(found)} ") if found.seen else "", summary(found))


def _predictions(found: TableLikeness) -> Iterator[Content]:
    yield tag(
        "p",
        "Log-loss is how surprised a model is by what the person did next; lower is better. The "
        "key table is the baseline. It knows only which keys followed which in the play that the "
        "clone learned from, and sees nothing of the game.",
    )
    rows: list[list[Content]] = []
    for each in found.predictions:
        measure, digits = (
            ("log-loss, nats a row", ".3f") if each.agreement else ("median miss", ".3g")
        )
        baseline = [
            format(each.baseline, digits),
            "" if each.agreement else tag("small", " if left as it was"),
        ]
        verdict = badge(each.clone < each.baseline, "better", "no better", "")
        rows.append([each.action.name, measure, format(each.clone, digits), baseline, verdict])
        if each.agreement:
            rows.append(["", "favourite was right", *(f"{s:.1%}" for s in each.agreement), ""])
    yield table(("Action", "Measure", "Clone", "Key table", ""), rows)
    if (sharpness := found.clone.scores.get("sharpness", 1)) > 1:
        yield tag(
            "p.note",
            f"This clone was made {sharpness:.2f} times as decisive as predicts best, because it "
            "then keeps its place in play more as its person does.",
        )


def _habits(found: TableLikeness) -> Iterator[tuple[ActionColumn, dict[str, Habits]]]:
    """The key table has no amounts."""
    for action, every in found.habits:
        kept = {who: it for who, it in every.items() if who != "key table" or not action.amount}
        yield action, kept


def _holds(found: TableLikeness) -> Iterator[Content]:
    yield tag(
        "p",
        f"Here and in the next part, the clone takes over for {TAKE_SECONDS:g} s from each of many "
        "recorded moments. It feeds on its own keys and moves its own body, and all else is as "
        "recorded. A distance is half the summed difference: 0 is the same, 1 nothing in common.",
    )
    yield tag(
        "div.pictures.wide", [habits.holds(*each, found.table.rate) for each in _habits(found)]
    )


def _field(field: FieldMap | None) -> Iterator[Content]:
    if field is None:
        yield tag("p", "The table has no place for the player. Add self_x and self_y to see it.")
        return
    yield tag(
        "p",
        "In each cell, the mix of actions that the person chose is set against the mix that the "
        "clone would have, at the same moments. Blank cells have too few rows to tell, and cells "
        "that the person seldom visits differ partly by chance.",
    )
    yield tag(
        "div.pictures.wide",
        picture(_grid(field, field.time, PERSON), "The person's share of time"),
        picture(_grid(field, field.difference, CLONE), "How far their actions differ"),
    )


def _grid(field: FieldMap, values: Floats, colour: str) -> bytes:
    axes = Figure(figsize=(4.6, 2.9), layout="constrained").add_subplot()
    shades = LinearSegmentedColormap.from_list("", ["#f3f7f1", colour, INK])
    most = 1.25 * max(0.01, np.nan_to_num(values).max())
    image = axes.imshow(
        values,
        shades,
        aspect="auto",
        interpolation="none",
        vmin=0,
        vmax=most,
        origin="lower",
        extent=field.extent,
    )
    axes.set_xlabel(field.axes[0], parse_math=False)
    axes.set_ylabel(field.axes[1], parse_math=False)
    axes.figure.colorbar(image, format=PercentFormatter(1, 0))
    return svg(axes)


def _advice(found: TableLikeness) -> Iterator[Content]:
    minutes = found.clone.scores.get("decisions", 0) / found.table.rate / 60
    more = f"A clone grows more like its person up to about {_AMPLE} minutes, so play on."
    yield tag(
        "p",
        f"It learned from {minutes:.1f} minutes. ",
        more if minutes < _AMPLE else "More of the same will add little.",
    )
    if not found.situations:
        yield tag("p", "No kind of situation surprises it more than the others do.")
        return
    yield tag(
        "p",
        "It is most often surprised in these situations. Play them on purpose, and learn again:",
    )
    rows = [[each.name, f"{each.seconds:.0f} s", f"{each.excess:.2f}"] for each in found.situations]
    yield table(("When", "In these games", "Extra surprise, nats a row"), rows)

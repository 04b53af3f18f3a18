"""The likeness report on control logs, which `compare` writes."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from touchline.engine.clone.habits import habits_of
from touchline.engine.learning.likeness import MIN_ROUNDS, wilson_interval
from touchline.engine.models.schema import ActionColumn
from touchline.engine.report import charts, habits
from touchline.engine.report.comparison import Comparison, Maps, RoleComparison
from touchline.engine.report.curve import MIN_GAMES, has_enough
from touchline.engine.report.layout import (
    CLONE,
    PERSON,
    SIDES,
    badge,
    band,
    mark,
    page,
    picture,
    track,
)
from touchline.engine.report.markup import Content, Html, table, tag
from touchline.engine.report.rounds import ActorRecord
from touchline.engine.report.scores import Score, heat
from touchline.engine.scenes.legend import action_labels
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import ROW, TICK_RATE

_HEAT_BINS = 32
_MOST_ROUTES = 40
_ABOUT_GAMMA = (
    "A small γ smooths small regions away; a large one forgets wide ones. The brain picks a γ for "
    "each part of the field. Far from the logs a later layer answers, with the nearest γ that "
    "it keeps."
)


def render(compared: Comparison, drill_command: str) -> str:
    names = list(dict.fromkeys(name for role in compared.roles.values() for name in role.teachers))
    title = f"Likeness report: {', '.join(names)}"
    parts = [("Outcomes", _outcomes(compared)), ("Likeness", _scores(compared))]
    parts += [
        (f"As {role}", _role(compared.scene, role, it)) for role, it in compared.roles.items()
    ]
    parts += [("Have I recorded enough?", _curves(compared))]
    parts += [("What to record next", _drills(compared, drill_command))]
    return page(title, _introduction(compared), parts)


def summary(compared: Comparison) -> str:
    judged = [(who, score) for who, score in _every_score(compared) if score.alike is not None]
    if not judged:
        return f"Too few rounds to score: record at least {MIN_ROUNDS}."
    unlike = [f"{score.measure.lower()} ({who})" for who, score in judged if not score.alike]
    return (
        f"The clones are within the person's own variation on {len(judged) - len(unlike)} of "
        f"{len(judged)} measures." + f" They differ in {', '.join(unlike)}." * bool(unlike)
    )


def _every_score(compared: Comparison) -> list[tuple[str, Score]]:
    by_role = [(role, score) for role, each in compared.roles.items() for score in each.scores]
    return [("everyone", score) for score in compared.scores] + by_role


def _introduction(compared: Comparison) -> Iterator[Content]:
    others = [f"{role}: {', '.join(who) or 'nobody'}" for role, who in compared.others.items()]
    yield tag(
        "p.note",
        f"{compared.scene.title or compared.scene.name}: ",
        tag("b.person", f"{len(compared.person)} recorded rounds"),
        " beside ",
        tag("b.clone", f"{len(compared.clone)} fresh rounds that the clones played by themselves"),
        f". Their other players were {'; '.join(others)}." if others else ".",
    )
    if any(n.startswith("scripted:") for role in compared.roles.values() for n in role.teachers):
        yield tag("p.note", "A name that starts with “scripted:” is a script, not a person.")
    yield tag("p.verdict", summary(compared))


def _outcomes(compared: Comparison) -> Iterator[Content]:
    sides = [[r for r in rounds if r.outcome] for rounds in (compared.person, compared.clone)]
    if not sides[0]:
        yield tag("p", "No recorded round was played to its end.")
        return
    counts = [Counter(each.outcome or "" for each in side) for side in sides]
    rows: list[list[Content]] = []
    for outcome in dict.fromkeys([*compared.scene.outcomes, *counts[0], *counts[1]]):
        cells, bars = [], []
        for side, count in zip(SIDES, counts, strict=True):
            share = count[outcome] / count.total()
            low, high = wilson_interval(count[outcome], count.total())
            cells.append([tag(f"b.{side}", f"{share:.0%} "), tag("small", f"{low:.0%}–{high:.0%}")])
            bars.append(track(band(side, low, high), mark(side, share)))
        rows.append([outcome, *cells, bars])
    lengths = [f"{np.mean([each.seconds for each in side]):.1f} s" for side in sides]
    yield table(("Outcome", "Person", "Clone", "0 to 100%"), [*rows, ["mean length", *lengths, ""]])
    yield tag("p.note", "Ranges are 95% intervals. They narrow as more rounds are recorded.")


def _scores(compared: Comparison) -> Iterator[Content]:
    yield tag(
        "p",
        "Nobody plays the same way twice. The recorded rounds are split into random halves many "
        "times, and the gap between the halves is the person's own variation (the blue band holds "
        "four splits in five). The orange mark is the gap from one half to as many clone rounds.",
    )
    rows: list[list[Content]] = []
    for who, score in _every_score(compared):
        cells: list[Content] = ["", "", ""]
        if gaps := score.likeness:
            widest = max(2 * gaps.limit, 1.05 * gaps.clone, 1e-9)
            cells = [
                [f"{gaps.own:.2f} {score.unit} ", tag("small", f"up to {gaps.limit:.2f}")],
                f"{gaps.clone:.2f} {score.unit}",
                track(band("person", 0, gaps.limit / widest), mark("clone", gaps.clone / widest)),
            ]
        verdict = badge(score.alike, "alike", "differs", "too few rounds")
        rows.append([who, score.measure, *cells, verdict])
    yield table(("Who", "Measure", "Person to person", "Person to clone", "", ""), rows)


def _role(scene: Scene, role: str, compared: RoleComparison) -> Iterator[Content]:
    manifest, sides = compared.brain.manifest, (compared.person, compared.clone)
    idle = [np.mean([part.idle for part in parts]) for parts in sides]
    yield tag(
        "p",
        tag("b.person", " & ".join(compared.teachers)),
        f" (idle {idle[0]:.0%} of the time) and ",
        tag("b.clone", manifest.label),
        f" (idle {idle[1]:.0%}), learned from {len(manifest.logs)} rounds by the ",
        f"{manifest.method} method.",
    )
    heats = [heat(scene, parts, _HEAT_BINS) for parts in sides]
    most, shown = max(each.max() for each in heats), min(_MOST_ROUTES, *map(len, sides))
    inks = PERSON, CLONE
    columns = {
        "heat map": [charts.heat_map(scene, heats[n], most, inks[n]) for n in (0, 1)],
        f"{shown} routes": [charts.routes(scene, sides[n][:shown], inks[n]) for n in (0, 1)],
    }
    colours = charts.map_colours(scene, role)
    taken = {shot.action for parts in sides for part in parts for shot in part.shots}
    if taken:
        columns["shot positions"] = [charts.shots(scene, parts, colours) for parts in sides]
    pictures = (
        picture(image, f"{side.capitalize()}: {name}")
        for name, pair in columns.items()
        for side, image in zip(SIDES, pair, strict=True)
    )
    yield tag("div.pictures.pairs" if taken else "div.pictures.four", pictures)
    yield _key(scene, role, taken)
    yield _habits(scene, role, sides)
    if compared.maps:
        yield _decision_maps(scene, role, compared.maps)


def _habits(scene: Scene, role: str, sides: Sequence[Sequence[ActorRecord]]) -> Iterator[Content]:
    action = ActionColumn("Action", tuple(action_labels(scene, role).values()))
    both = {
        who: habits_of(action, [part.actions for part in parts])
        for who, parts in zip(SIDES, sides, strict=True)
    }
    yield tag("h3", "How long actions are held, and how often each is used")
    yield tag("div.pictures.wide", habits.holds(action, both, TICK_RATE / ROW))
    yield habits.use(action, both)


def _decision_maps(scene: Scene, role: str, maps: Maps) -> Iterator[Content]:
    yield tag("h3", "Decision maps")
    yield tag(
        "p",
        "What the clone would most likely do at each place, with its own pace and the others' "
        "places as in one recorded moment. ",
        _ABOUT_GAMMA * bool(maps.fixed),
    )
    named = {"Adaptive γ" if maps.fixed else "The likeliest action": maps.adaptive}
    named |= {f"Fixed γ = {gamma:g}": each for gamma, each in maps.fixed.items()}
    images = (charts.decisions(scene, role, maps.actions, maps.view, m) for m in named.values())
    yield tag("div.pictures", map(picture, images, named))
    used = {maps.actions[index] for chosen in named.values() for index in np.unique(chosen.actions)}
    yield _key(scene, role, used)


def _curves(compared: Comparison) -> Iterator[Content]:
    yield tag(
        "p",
        "Clones were learned again from more and more of the rounds. Left: how often each does "
        "what the person did, in rounds kept from it. Right: how far its routes are from the "
        "person's when it plays by itself; the blue band is the person's own variation.",
    )
    for role, each in compared.roles.items():
        enough, steps = has_enough(each.curve), each.curve
        yield tag("h3", f"{role} ", badge(enough, "enough", "record more", "cannot tell"))
        if enough is None:
            yield tag(
                "p", f"A curve needs a network or a layered SVM, and {MIN_GAMES} rounds or more."
            )
            continue
        last, before = steps[-1], steps[-2]
        inside = "within" if last.routes and last.routes.alike else "outside"
        yield tag(
            "p",
            f"From {before.games} rounds to {last.games}, agreement went from "
            f"{before.agreement:.0%} to {last.agreement:.0%}, and the routes are {inside} the "
            "person's own variation. ",
            "More of the same will add little; try the drills below."
            if enough
            else f"Record about {len(each.person)} more rounds, and compare again.",
        )
        yield tag(
            "div.pictures.wide",
            picture(charts.agreement_curve(steps), "Agreement on held-out rounds"),
            picture(charts.route_curve(steps), "Routes in the clone's own play"),
        )


def _drills(compared: Comparison, command: str) -> Iterator[Content]:
    if not compared.situations:
        yield tag("p", "No drills: they need one player in each role, and room to play.")
        return
    yield tag(
        "p",
        "These situations are the farthest from anything recorded; rings show the nearest moment "
        "that was. Play them as drills, and then train again:",
    )
    yield tag("pre", command)
    pictures = []
    for each in compared.situations:
        cause = "The clones got here." if each.reached else "Other opponents could lead here."
        caption = f"{each.drill.name}: {each.gap:.1f} m a player from the logs. {cause}"
        pictures.append(picture(charts.situation(compared.scene, each), caption))
    yield tag("div.pictures", pictures)


def _key(scene: Scene, role: str, shown: Collection[str]) -> Html:
    labels, colours = action_labels(scene, role), charts.map_colours(scene, role)
    swatches = (
        (tag("i", style=f"background:{colours[name]}"), label)
        for name, label in labels.items()
        if name in shown
    )
    return tag("p.note", ([tag("span.key", each), " "] for each in swatches))

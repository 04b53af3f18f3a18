"""How like real people their clones are, on the open recordings in ../shared/data/people.

uv run python tests/benchmarks/real_people.py [--pupils judged|tuning] [--methods …] [--keep DIR]

The prior learns from everyone but the eight pupils. Each pupil is cloned from one match and judged
on their others, three times over with a different match. Clones play the `duel` scene against the
prior. The network alone takes about ten minutes; `--keep` spares learning the prior again.
"""

import argparse
import csv
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import duels
from touchline.engine import clone
from touchline.engine.clone.habits import distance, hold_shares
from touchline.engine.clone.likeness import log_losses
from touchline.engine.clone.samples import TableArrays
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.formats.play_table import read_play_tables
from touchline.engine.learning.examples import Example
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.verdicts import judge_of
from touchline.engine.models.knn import Examples, KnnTable
from touchline.systems.app.cli.output import print_table, progress_bar

DATA = Path(__file__).parents[3] / "shared/data/people"
PUPILS = {  # every third of the 24 people who have three matches or more
    "judged": [f"p{number:02}" for number in range(3, 25, 3)],  # never tune on these
    "tuning": [f"p{number:02}" for number in range(2, 25, 3)],
}
METHODS = ("network", "network, no prior", "layered", "paper", "knn")
ACTIONS = ["move", "kick"]
TWO_MINUTES = 1200  # rows
STRETCHES = 10  # of two minutes, that each clone plays
SLIP = 0.02  # spread over all actions, for the methods that give some no odds at all
APP, SCENE = duels.APP, duels.SCENES["red"]


def listed(name):
    with (DATA / name).open() as file:
        return {row[next(iter(row))]: row for row in csv.DictReader(file)}


def split(table, fold, matches):
    """Two games, beginning with the person's nth match, and all games of their other matches."""
    match_of = [matches[segment.game.partition(":")[2]]["match"] for segment in table.segments]
    first = match_of.index(list(dict.fromkeys(match_of))[fold])
    first = min(first, len(match_of) - 2)
    taught = match_of[first : first + 2]
    others = [
        segment
        for segment, match in zip(table.segments, match_of, strict=True)
        if match not in taught
    ]
    return table.only(table.segments[first : first + 2]), table.only(others)


def lesson_of(table):
    rows = duels.Rows.of(table)
    names, teacher = list(SCENE.roles["red"].actions), StoredSeat("pad", "pupil")
    views, labels = (
        (rows.state[:, [0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7]] / 40).tolist(),
        rows.labels,
    )
    examples = [
        Example(
            s.game,
            6 * (row - s.start),
            "red",
            teacher,
            names[labels[row]],
            (),
            (),
            views[row],
            steady=True,
        )
        for s in table.segments
        for row in range(s.start, s.stop)
    ]
    return Lesson(SCENE, "red", examples, APP.features, lambda share: None)


def learn(method, table, prior):
    if method.startswith("network"):
        return clone.Clone.learn(
            table, prior if method == "network" else None, 0, lambda s: None
        ).file()
    return APP.methods[method](lesson_of(table))


def log_loss(brain, table):
    """Of `move` plus that of `kick`. For a network, also its key table's."""
    if brain.manifest.kind == "network":
        learned = clone.Clone.of(brain)
        network, play = learned.network, TableArrays.of(learned.network.schema, table)
        inputs = play.samples(table, network).inputs
        both = network.odds(network.outputs(inputs), play.last), learned.key_table.odds(play.last)
        return [sum(log_losses(o[n], play.done[:, n]).mean() for n in (0, 1)) for o in both]
    lesson = lesson_of(table)
    lesson = lesson.only(range(0, len(table), 5))
    if brain.manifest.kind == "knn":
        model = brain.manifest.model
        points = lesson.points(brain.manifest.features) * model["weights"]
        knn = KnnTable(Examples.restore(brain.arrays, "recorded"), None, model["neighbours"])
        odds = np.array([knn.query(point).action for point in points])
        odds /= odds.sum(axis=1, keepdims=True)
    else:
        odds = judge_of(brain, SCENE, "red", APP.features).foretell(lesson)
    odds, labels = ((1 - SLIP) * odds + SLIP / 18).reshape(-1, 2, 9), lesson.labels()
    return [
        log_losses(odds.sum(axis=1), labels % 9).mean()
        + log_losses(odds.sum(axis=2), labels // 9).mean(),
        np.nan,
    ]


def stretches(table):
    """Two minutes each, without the pauses after goals, in which a scene lets nobody play."""
    games = [duels.Rows.of(table.only([segment])).in_play() for segment in table.segments]
    return [part for game in games for part in game.cut(TWO_MINUTES)]


def habits(rows):
    """For the judge: hold lengths, turn angles, use of each key, and distance from the ball."""
    move, kick = rows.labels % 9, rows.labels // 9
    before, after = (move[np.flatnonzero(np.diff(move)) + shift] for shift in (0, 1))
    turns = np.minimum((before - after) % 8, (after - before) % 8)[(before > 0) & (after > 0)]
    apart = np.hypot(*(rows.state[:, 0:2] - rows.state[:, 4:6]).T)
    return np.r_[
        hold_shares([move])[:6],
        np.bincount(turns, minlength=5)[1:] / max(1, len(before)),
        np.bincount(move, minlength=9) / len(move),
        kick.mean(),
        (np.diff(kick) > 0).mean(),
        np.quantile(apart, (0.25, 0.5, 0.75)),
    ]


def holds(parts):
    return hold_shares([part.labels % 9 for part in parts])


def the_prior(pupils, keep):
    if not (path := keep / f"prior-{pupils[0]}.brain").exists():
        start = time.process_time()
        others = [file for file in sorted(DATA.glob("tables/*")) if file.name[:3] not in pupils]
        clone.learn(others, ACTIONS).save(path)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(f"The prior took {time.process_time() - start:.0f} CPU s and {megabytes:.0f} MB.")
    return clone.load(path)


def run(pupils, methods, folds, keep):
    prior, people, matches = the_prior(pupils, keep), listed("people.csv"), listed("games.csv")
    tables = {p: read_play_tables([DATA / f"tables/{p}.csv.gz"], ACTIONS) for p in pupils}
    found = {method: [] for method in methods}
    with progress_bar() as report:
        for fold in range(folds):
            parts = {pupil: split(table, fold, matches) for pupil, table in tables.items()}
            known = {pupil: stretches(others) for pupil, (_, others) in parts.items()}
            judge = make_pipeline(
                StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=2000)
            )
            judge.fit(
                [habits(s) for p in pupils for s in known[p]], [p for p in pupils for _ in known[p]]
            )
            for number, (pupil, (taught, others)) in enumerate(parts.items()):
                report("Cloning", (fold + number / len(pupils)) / folds)
                own, usual = stretches(taught), holds(known[pupil])
                brief = taught.only([taught.segments[0]._replace(stop=TWO_MINUTES)])
                for method in methods:
                    loss, key_table = log_loss(learn(method, brief, prior), others)
                    start = time.process_time()
                    brain = learn(method, taught, prior)
                    seconds = time.process_time() - start
                    rows, strikes = duels.play(brain, prior.file(), STRETCHES * TWO_MINUTES, fold)
                    played = rows.cut(TWO_MINUTES)
                    found[method].append(
                        {
                            "pupil": pupil,
                            "log-loss": loss,
                            "key table": key_table,
                            "prior": log_loss(prior.file(), others)[0],
                            "strikes": strikes / float(people[pupil]["strikes_per_min"]),
                            "of the rows'": strikes
                            / duels.Rows.of(tables[pupil]).strikes_a_minute(),
                            "holds": distance(holds(played), usual) - distance(holds(own), usual),
                            "clone named": np.mean(judge.predict([*map(habits, played)]) == pupil),
                            "person named": np.mean(judge.predict([*map(habits, own)]) == pupil),
                            "learning s": seconds,
                        }
                    )
    return found, prior, next(iter(tables.values()))


def show(label, groups):
    names = [name for name in next(iter(groups.values()))[0] if name != "pupil"]
    means = {
        key: [np.mean([row[name] for row in rows]) for name in names]
        for key, rows in groups.items()
    }
    print_table((label, *names), [(key, *(f"{v:.3f}" for v in row)) for key, row in means.items()])


def act_time(brain, table):
    states = [
        {name: cells.value(cells.values[row]) for name, cells in table.state.items()}
        for row in range(5000)
    ]
    player, start = brain.player(), time.process_time()
    for state in states:
        player.act(state)
    return (time.process_time() - start) / len(states)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pupils", choices=PUPILS, default="judged")
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=METHODS)
    parser.add_argument("--folds", type=int, choices=(1, 2, 3), default=3)
    parser.add_argument("--keep", type=Path, help="A folder for the prior.")
    asked = parser.parse_args()
    if not DATA.is_dir():
        sys.exit("The recordings in ../shared/data/people are not here.")
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        pupils = PUPILS[asked.pupils]
        found, prior, table = run(pupils, asked.methods, asked.folds, asked.keep or Path(scratch))
        show("method", found)
        first = found[asked.methods[0]]
        show("pupil", {pupil: [row for row in first if row["pupil"] == pupil] for pupil in pupils})
        print(f"One act takes {act_time(prior, table) * 1e6:.0f} µs.")


if __name__ == "__main__":
    main()

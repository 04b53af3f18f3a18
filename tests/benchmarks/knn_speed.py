"""One query of the table beside scikit-learn's, and what coaching adds to a frame.

uv run python tests/benchmarks/knn_speed.py

The examples are real features of generated plays, so that they lie along paths as real ones do.
"""

import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np
from sklearn.neighbors import KNeighborsRegressor
from threadpoolctl import threadpool_limits

from touchline.content.coverage.brain import CoverBrain, Defender
from touchline.content.coverage.coaching.session import CoachingSession
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.senses import RouteMan
from touchline.engine.match import UNSEEN
from touchline.engine.models.knn import Examples, KnnTable, moment_of
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import TICK
from touchline.systems.app.cli.output import print_table

SIZES = (3_000, 300_000)
QUERIES, REPEATS = 200, 7


def features(run, count, random):
    drill = next(b.components[Playbook] for b in run.scene.blueprints if Playbook in b.components)
    plays, brain, rows = list(drill["plays"].values()), CoverBrain.empty("man"), []
    while len(rows) < count:
        play, defender = random.choice(plays).varied(random), Defender(brain)
        me = (*play.routes["defender"].points[0], 0.0, 0.0)
        for receiver in play.routes["receiver"].path(play.seconds)[::2].tolist():
            defender.look(me, [receiver])
            rows.append(defender.reading.features)
    return np.array(rows[:count])


def microseconds(ask, queries):
    started = time.process_time()
    for query in queries:
        ask(query)
    return 1e6 * (time.process_time() - started) / len(queries)


def compare(examples, neighbours, queries):
    table = KnnTable(examples, None, neighbours)
    peer = KNeighborsRegressor(neighbours, weights=lambda d: 1 / d**2)
    peer.fit(examples.points, examples.actions)
    np.testing.assert_allclose(
        [table.query(query).action for query in queries], peer.predict(queries), atol=1e-6
    )
    lists, rows = queries.tolist(), queries[:, None]
    times = [
        (microseconds(table.query, lists), microseconds(peer.predict, rows)) for _ in range(REPEATS)
    ]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    return len(examples), neighbours, f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}×"


def frames_while_dragging(run, examples, folder):
    """The session's share of each frame, with its autosave writing meanwhile."""
    brain = CoverBrain.empty("man")
    brain.plays = ["generated"]
    brain.table = KnnTable(examples, None, RouteMan.neighbours, RouteMan.priority)
    session = CoachingSession(run, brain, folder / f"{len(examples)}.brain", stages=UNSEEN)
    cpu, wall = [], []
    for _ in range(4):
        session.speed, session.ready = 1.0, 0.0
        session.press((5.0, 10.0))
        while not session.attempt.over:
            started = time.thread_time(), time.perf_counter()
            session.advance(TICK)
            cpu.append(time.thread_time() - started[0])
            wall.append(time.perf_counter() - started[1])
            time.sleep(TICK)
        session.release()
        session.next_play()
    session.close()
    figures = np.median(cpu), max(cpu), np.percentile(wall, 99), max(wall)
    return len(examples), *(f"{1e3 * each:.1f}" for each in figures)


def main():
    run, random = RunOptions("man_drill").prepare(), Random(0)
    points = features(run, max(SIZES), random)
    actions = np.random.default_rng(0).normal(size=(len(points), 2))
    queries = features(run, 20 * QUERIES, random)[::20]
    tables = [
        Examples.recorded(points[:size], actions[:size], [moment_of(0, n) for n in range(size)])
        for size in SIZES
    ]
    with threadpool_limits(1):
        rows = [compare(each, k, queries) for each in tables for k in (10, RouteMan.neighbours)]
    print_table(("examples", "K", "table (µs)", "KNeighborsRegressor (µs)", "ratio"), rows)
    print(f"\nA tick while dragging, in ms of a {1e3 * TICK:.1f} ms frame")
    with tempfile.TemporaryDirectory() as folder:
        rows = [frames_while_dragging(run, each, Path(folder)) for each in tables]
    print_table(("examples", "median CPU", "worst CPU", "wall, 99%", "worst wall"), rows)


if __name__ == "__main__":
    main()

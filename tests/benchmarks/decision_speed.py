"""One decision by the numpy evaluator, beside `SVC.predict` on the same machine and queries.

uv run python tests/benchmarks/decision_speed.py
"""

import statistics
import time

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from touchline.engine.learning.paper import fit_svm
from touchline.systems.app.cli.output import print_table

SAMPLES = 700  # about what twenty rounds give a role
REPEATS = 7


def microseconds(decide, queries):
    start = time.process_time()
    for query in queries:
        decide(query)
    return (time.process_time() - start) / len(queries) * 1e6


def compare(classes):
    random = np.random.default_rng(classes)
    labels = random.integers(classes, size=SAMPLES)
    points = random.random((classes, 6))[labels] + random.normal(0, 0.3, (SAMPLES, 6))
    fitted = SVC(C=10, gamma=10).fit(points, labels)
    svm, queries = fit_svm(points, labels, 10, 10), random.random((500, 1, 6))
    lists = queries[:, 0].tolist()
    runs = [
        (microseconds(fitted.predict, queries), microseconds(svm.predict_one, lists))
        for _ in range(REPEATS)
    ]
    theirs, ours = map(statistics.median, zip(*runs, strict=True))
    return classes, len(svm.vectors), f"{theirs:.0f}", f"{ours:.1f}", f"{theirs / ours:.1f}×"


if __name__ == "__main__":
    with threadpool_limits(1):
        columns = ("classes", "support vectors", "SVC.predict µs", "numpy µs", "ratio")
        print_table(columns, [compare(classes) for classes in (2, 9, 12)])

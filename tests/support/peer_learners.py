"""KNN, a random forest and an MLP in a clone's seat.

They get the default method's features, the scripts' true delay and sampling from their own odds.
scikit-learn fits them; numpy evaluates them, since it is many times quicker for one decision.
"""

import warnings

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.engine.learning.features import compile_features
from touchline.engine.models.sampling import draw
from touchline.engine.perception import recall
from touchline.engine.seats import Seat, action_set_of

DELAY = 12  # ticks
FLOOR = 0.1  # of the favourite's odds; anything less is doubt, and is never drawn


def knn(points, labels, neighbours=5):
    fitted = KNeighborsClassifier(neighbours).fit(points, labels)
    classes, squares = np.searchsorted(fitted.classes_, labels), (points * points).sum(axis=1)

    def odds(point):
        nearest = (squares - 2 * points.dot(point)).argpartition(neighbours)[:neighbours]
        return np.bincount(classes[nearest], minlength=len(fitted.classes_)) / neighbours

    return fitted, odds


def forest(points, labels):
    fitted = RandomForestClassifier(50, random_state=0).fit(points, labels)
    trees = [each.tree_ for each in fitted.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    columns, limits, values = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "value")
    )
    left, right = (
        np.concatenate([getattr(t, name) + root for t, root in zip(trees, roots, strict=True)])
        for name in ("children_left", "children_right")
    )
    leaves = np.flatnonzero(columns < 0)
    left[leaves], right[leaves], columns[leaves] = leaves, leaves, 0
    depth = max(tree.max_depth for tree in trees)

    def odds(point):
        onward, nodes = np.where(point.astype(np.float32)[columns] <= limits, left, right), roots
        for _ in range(depth):
            nodes = onward[nodes]
        return values[nodes, 0].sum(axis=0) / len(trees)

    return fitted, odds


def mlp(points, labels):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = MLPClassifier((64,), learning_rate_init=0.01, alpha=0.01, random_state=0)
        fitted.fit(points, labels)
    (first, second), (first_bias, second_bias) = fitted.coefs_, fitted.intercepts_

    def odds(point):
        logits = np.maximum(point.dot(first) + first_bias, 0).dot(second) + second_bias
        shares = np.exp([0, logits[0]] if len(logits) == 1 else logits - logits.max())
        return shares / shares.sum()

    return fitted, odds


PEERS = {"plain-knn": knn, "forest": forest, "mlp": mlp}


def peer_seat(name, lesson):
    features = lesson.features()
    measure = compile_features(features, lesson.scene, lesson.feature_kinds)
    points = lesson.points(features, DELAY)
    middle, spread = points.mean(axis=0), points.std(axis=0) + 1e-9
    points = (points - middle) / spread
    fitted, odds = PEERS[name](points, lesson.labels())
    if name != "plain-knn":  # whose ties between equal moments fall either way
        assert np.allclose([odds(p) for p in points[:9]], fitted.predict_proba(points[:9]))

    def build(match, actor):
        percept, status = match.get(actor, Percept), match.get(actor, MotorStatus)
        intents = np.array(action_set_of(match, actor).intents)[fitted.classes_]
        random, intent = match.random(f"peer of {actor}"), None

        def decide():
            nonlocal intent
            if status.ready:
                view = recall(actor, percept, match.history, DELAY)
                shares = odds((measure(view) - middle) / spread).tolist()
                least = FLOOR * max(shares)
                intent = intents[draw([share * (share >= least) for share in shares], random)]
            return intent

        return decide

    return Seat("brain", name, build)

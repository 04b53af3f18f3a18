import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from touchline.content.coverage.tracking.learn_from_tracking import fit_trend
from touchline.engine.models.knn import Examples, KnnTable, moment_of
from touchline.engine.models.nearest import NearestPoints


def line(neighbours=2, priority=1.0):
    """Examples at 0, 1 and 3, whose actions are ten times their places."""
    points = np.array([[0.0], [1.0], [3.0]])
    return KnnTable(Examples.recorded(points, 10 * points, [0, 1, 2]), None, neighbours, priority)


@pytest.mark.parametrize("neighbours", [1, 7, 60])
@pytest.mark.parametrize("recorded", [0, 40, 60])
def test_it_agrees_with_scikit_learn_however_the_examples_came(neighbours, recorded):
    random = np.random.default_rng(0)
    points, actions, queries = (random.normal(size=s) for s in ((60, 4), (60, 2), (9, 4)))
    examples = Examples.recorded(points[:recorded], actions[:recorded], range(recorded))
    table = KnnTable(examples, None, neighbours)
    for row in range(recorded, 60):
        table.add(points[row], actions[row], row)
    peer = KNeighborsRegressor(neighbours, weights=lambda d: d**-2).fit(points, actions)
    np.testing.assert_allclose([table.query(q).action for q in queries], peer.predict(queries))


def test_an_exact_match_wins_and_an_empty_table_has_no_answer():
    assert line().query([1.0]).action == pytest.approx([10.0])
    assert KnnTable(Examples.blank(1, 1), None, 5).query([0.0]) is None


def test_the_answer_tells_coaching_from_data():
    table = line(priority=4.0)
    table.add([-2.0], [5.0], moment_of(1, 0))
    answer = table.query([-1.0])
    assert answer.coached_share == pytest.approx(0.8)
    assert answer.action == pytest.approx([4.0])


def test_two_maps_are_as_far_apart_as_the_bits_that_differ():
    table = KnnTable(Examples.blank(1, 1, words=1), None, 2)
    table.add([0.0], [0.0], 0, np.array([0b0001], np.uint64))
    table.add([0.0], [4.0], 1, np.array([0b1110], np.uint64))
    assert table.query([0.0], np.zeros(1, np.uint64)).weights == pytest.approx([0.9, 0.1])


def test_a_stroke_replaces_the_same_moments_until_it_is_undone():
    table = line()
    for action in (-1.0, -2.0):
        table.add([1.0], [action], 1)
        table.end_stroke()
    answers = [table.query([1.0]).action[0]]
    for move in (table.undo, table.undo, table.redo):
        assert move() == 1
        answers.append(table.query([1.0]).action[0])
    assert answers == pytest.approx([-2, -1, 10, -1])
    reopened = KnnTable(table.recorded, table.coached(), 2)
    assert reopened.query([1.0]).action == pytest.approx([-1])
    table.add([5.0], [0.0], 9)
    assert table.redo() == 0


def test_the_trend_is_not_bent_by_wild_examples():
    terms = np.linspace(1, 2, 100)[:, None]
    actions = np.hstack([2 * terms, -terms])
    actions[::10] += 30
    assert fit_trend(terms, actions, 0.01, 0.05)[0] == pytest.approx([2, -1], abs=0.05)


@pytest.mark.parametrize("size", [700, 20_001])
@pytest.mark.parametrize("count", [1, 10, 700])
def test_the_search_is_exact_and_a_tie_goes_to_the_earlier_row(size, count):
    random = np.random.default_rng(0)
    points = random.integers(0, 12, (size, 3)) / 4 + 1000  # many ties, and far from the origin
    search = NearestPoints(points)
    for point in [*points[-5:], *points[:20] + 0.125, np.zeros(3)]:
        squares = ((points - point) ** 2).sum(axis=1)
        rows = squares.argsort(kind="stable")[:count]
        np.testing.assert_array_equal(search.find(point, count), (squares[rows], rows))


def test_only_finite_points_are_searched():
    with pytest.raises(ValueError, match="finite"):
        NearestPoints(np.array([[np.nan]]))
    with pytest.raises(ValueError, match="finite"):
        line().query([np.inf])

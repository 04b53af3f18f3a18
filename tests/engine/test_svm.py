"""The numpy evaluator against scikit-learn, and the paper's procedure."""

import io
import zipfile

import numpy as np
import pytest
from sklearn.svm import SVC

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.learning import paper
from touchline.engine.learning.paper import fit_svm


def clouds(classes, dimensions, count=240):
    random = np.random.default_rng(classes)
    labels = random.integers(classes, size=count)
    centres = random.random((classes, dimensions))
    return centres[labels] + random.normal(0, 0.15, (count, dimensions)), 3 * labels + 1


@pytest.mark.parametrize("gamma", paper.GAMMAS)
@pytest.mark.parametrize(("classes", "dimensions"), [(2, 2), (3, 4), (12, 6)])
def test_every_answer_is_scikit_learns(classes, dimensions, gamma):
    points, labels = clouds(classes, dimensions)
    queries = np.vstack([points, np.random.default_rng(0).uniform(-0.5, 1.5, (300, dimensions))])
    expected = SVC(C=10, gamma=gamma).fit(points, labels).predict(queries).tolist()
    svm = fit_svm(points, labels, gamma, 10)
    assert svm.predict(queries).tolist() == expected
    assert [svm.predict_one(query) for query in queries.tolist()] == expected


def test_one_class_is_always_the_answer():
    points, labels = clouds(1, 2)
    svm = fit_svm(points, labels, 1.0, 10)
    assert svm.predict(points + 5).tolist() == [1] * len(points)
    assert svm.predict_one([0.5, 0.5]) == 1


def test_the_layers_are_the_papers_table_1():
    layers = paper.table_one(["offence", "defence", "keeper"], "defence")
    assert list(layers.values()) == [[2, 3, 0, 1, 4, 5], [2, 3, 0, 1], [2, 3, 4, 5], [2, 3]]


def test_a_lower_layer_answers_where_the_top_one_has_no_data():
    points = np.random.default_rng(0).random((200, 4)) * (1, 1, 0.2, 0.2)
    labels = (points[:, 0] > 0.5).astype(int)
    model = paper.fit_paper(points, labels, {"both": [0, 1, 2, 3], "own": [0, 1]}, lambda: None)
    verdicts = model.judge(np.array([[0.9, 0.4, 0.1, 0.1], [0.9, 0.4, 0.9, 0.9]]), actions=2)
    assert verdicts.depths.tolist() == [0, 1]
    assert verdicts.odds.argmax(axis=1).tolist() == [1, 1]


def test_a_finely_divided_cell_takes_a_larger_gamma_than_a_plain_one():
    points = np.random.default_rng(0).random((500, 2)) * (0.5, 0.25)
    stripes = (points[:, 0] * 32).astype(int) % 2
    labels = np.where(points[:, 0] < 0.25, stripes, 0)
    cells = paper.fit_paper(points, labels, {"own": [0, 1]}, lambda: None).layers[0].cells
    assert cells[0, 0].gamma >= 1000
    assert cells[1, 0].gamma <= 1


def test_a_brain_holding_a_pickle_is_refused(football, tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{"any": "object"}]), allow_pickle=True)
    path = tmp_path / "keeper.brain"
    path.write_bytes((football.bundled_brains / "keeper.brain").read_bytes())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("extra.npy", pickled.getvalue())
    with pytest.raises(InputError, match=r"keeper\.brain: this is not a whole brain"):
        read_brain(path)

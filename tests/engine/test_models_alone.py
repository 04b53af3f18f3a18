"""Each kind of released brain answers the same in a process that has only numpy."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from touchline.engine.clone import load
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.learning.layered import restore_layered
from touchline.engine.models.knn import Examples

FIXTURES = Path(__file__).parents[1] / "fixtures"

ONLY_NUMPY = """
import pickle, sys

class OnlyNumpy:
    def find_spec(self, name, path, target=None):
        top = name.partition(".")[0]
        models = "touchline.engine.models"
        if not (
            top in {"numpy", *sys.stdlib_module_names}
            or f"{name}.".startswith(f"{models}.")
            or models.startswith(f"{name}.")
        ):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumpy())
for name in ("scipy", "sklearn", "msgspec"):
    try:
        __import__(name)
    except ModuleNotFoundError:
        continue
    sys.exit(f"{name} was imported")
code, parts = pickle.load(sys.stdin.buffer)
exec(code)
pickle.dump(answers, sys.stdout.buffer)
"""

LAYERED = """
import numpy as np
from random import Random
from touchline.engine.models.layered import LayeredSvm
model = LayeredSvm(*parts[1:])
points = np.random.default_rng(0).random((64, parts[0]))
answers = model.decide(points, [Random(0)] * 64) + [model.decide_one(points[0], Random(0))]
"""

KNN = """
import numpy as np
from touchline.engine.models.knn import KnnTable
table = KnnTable(parts, None, 8)
table.add(parts.points[0] + 0.1, parts.actions[-1], -1)
answers = [tuple(table.query(point + 0.05).action) for point in parts.points]
"""

NETWORK = """
import numpy as np
from touchline.engine.models.network import Network
network, random = Network(*parts), np.random.default_rng(0)
last, memory = network.start(64)
inputs, _ = network.encode(random.random((64, len(network.schema.columns))), last, memory)
actions = network.draw(network.outputs(inputs), last, random.random((*last.shape, 3)))
answers = list(map(tuple, actions.tolist()))
"""


def layered_parts(file):
    features, actions = len(file.manifest.features), len(file.manifest.actions)
    model = restore_layered(file.manifest.model, file.arrays, features, actions)
    return features, model.layers, model.delay, model.sampling, model.limits


def knn_parts(file):
    return Examples.restore(file.arrays, "recorded")


def network_parts(file):
    network = load(file.path).network
    return network.schema, network.arrays


@pytest.mark.parametrize(
    ("brain", "parts_of", "code"),
    [
        pytest.param("release-0.1/brains/paper/offence.brain", layered_parts, LAYERED, id="votes"),
        pytest.param("sampling-v1.brain", layered_parts, LAYERED, id="pairwise"),
        pytest.param("joint-v1.brain", layered_parts, LAYERED, id="joint"),
        pytest.param("knn-v1.brain", knn_parts, KNN, id="knn"),
        pytest.param("network-v1.brain", network_parts, NETWORK, id="network"),
    ],
)
def test_a_brain_is_evaluated_with_numpy_alone(brain, parts_of, code):
    here = {"parts": parts_of(read_brain(FIXTURES / brain))}
    asked = pickle.dumps((code, here["parts"]))
    alone = subprocess.run([sys.executable, "-c", ONLY_NUMPY], input=asked, capture_output=True)
    assert alone.returncode == 0, alone.stderr.decode()
    exec(code, here)
    assert pickle.loads(alone.stdout) == here["answers"]
    assert len(set(here["answers"])) > 1

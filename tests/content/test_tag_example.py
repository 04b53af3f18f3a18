"""A game outside the packages gets the whole loop with no edit to the engine."""

import csv
from collections import Counter

from support.desktop import ROOT

TAG = ROOT / "docs/examples/tag"


def outcomes(path):
    return Counter(row["outcome"] for row in csv.DictReader(path.read_text().splitlines()))


def test_tag_is_played_recorded_learned_and_verified(cli, tmp_path):
    logs, brains, results = tmp_path / "logs", tmp_path / "brains", tmp_path / "results.csv"
    assert cli("check", TAG).status == 0
    assert cli("simulate", TAG, "--games", 8, "--logs", logs, "--results", results).status == 0
    assert outcomes(results)["tagged"] >= 4
    assert cli("train", logs, "-o", brains).status == 0

    clone = f"chaser={brains / 'chaser.brain'}"
    cli("simulate", TAG, "--games", 20, "--seed", 5, "--seat", clone, "--results", results)
    assert outcomes(results)["tagged"] >= 8

    log = min(logs.iterdir())
    assert cli("replay", log, "--verify", "--game", TAG).status == 0
    unloaded = cli("replay", log, "--verify")
    assert unloaded.status == 2
    assert "--game" in unloaded.err


def test_a_parameter_of_the_scene_reaches_its_component(cli, tmp_path):
    cli("simulate", TAG, "--set", "reach=30", "--results", tmp_path / "results.csv")
    assert (tmp_path / "results.csv").read_text().splitlines()[1] == "0,0,tagged,0.0167"

"""The default method in a scene: the examples that it takes, and the clone that they make."""

import itertools

import numpy as np
import pytest

from support.desktop import ROOT
from touchline.components.intent import Actor
from touchline.engine import clone
from touchline.engine.explaining import Explainer
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_app, open_scene
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.match import Match
from touchline.engine.players import archive, clones
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.training import train
from touchline.engine.seats import brain_seat, make_lineup
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, correction_seat, person_seat

APP = load_app()
SCENE = open_scene(APP, settings={"time_limit": 4})


@pytest.fixture(scope="module")
def zigzags(tmp_path_factory):
    """Rounds in which a simulated pad swaps between two diagonals ten times a second."""
    folder, pad = tmp_path_factory.mktemp("zigzags"), Controls("pad", "Simulated")
    lineup = {"offence": [person_seat(Person("Ada", pad))]}
    for seed in range(8):
        with Match(APP, SCENE, lineup, seed, journal=LogWriter(folder)) as match:
            while match.outcome is None:
                pad.move_stick((-1) ** ((match.tick + 3) // 6), 1)
                match.step()
    return folder


def changes_a_second(seat):
    with Match(APP, SCENE, {"offence": [seat]}, 99) as match:
        actor, moves = match.get("offence", Actor), []
        while match.outcome is None:
            match.step()
            moves.append(actor.intent.move)
    return sum(one != other for one, other in itertools.pairwise(moves)) / match.seconds


def test_a_persons_examples_are_the_keys_at_the_end_of_each_row(zigzags):
    examples = examples_by_role(read_log(min(zigzags.iterdir())), SCENE)["offence"]
    assert [each.tick for each in examples] == list(range(0, 240, 6))
    assert [(each.previous, each.action) for each in examples[:2]] == [
        (None, "run_45"),
        ("run_45", "run_315"),
    ]


@pytest.mark.parametrize("method", [None, "layered", "knn"])
def test_a_clone_decides_as_often_as_its_person(zigzags, method):
    brain = train(APP, [zigzags], method=method, player="Ada").brains["offence"]
    assert brain.manifest.method == (method or "network")
    seat = APP.brains[brain.manifest.kind](APP, SCENE, "offence", brain)
    assert brain.manifest.model["steady"]
    assert changes_a_second(seat) > (9 if method is None else 1)  # the others lack its last keys


def test_an_exported_table_teaches_a_brain_that_takes_the_same_seat(cli, zigzags, tmp_path):
    assert cli("export", zigzags, "--play-table", "-o", tmp_path / "t.csv").status == 0
    clone.learn(tmp_path / "t.csv", "action", player="Ada").save(tmp_path / "ada.brain")
    assert changes_a_second(brain_seat(APP, SCENE, "offence", tmp_path / "ada.brain")) > 9


def test_a_network_is_explained_and_keeps_to_the_pitch(zigzags):
    explainer = Explainer(APP, SCENE, train(APP, [zigzags], player="Ada").brains["offence"])
    inside, at_the_line = (
        explainer.explain([-15, y, 2.3, -2.3, -10, 0, 0, 0, -1, 0, 0, 0, -15, y, 2, -2])
        for y in (0, 9.9)
    )
    assert (inside.under_way, max(inside.odds, key=inside.odds.get)) == ("run_315", "run_45")
    assert (sum(inside.odds.values()), sum(inside.heeds.values())) == pytest.approx((1, 1))
    assert len({moment.log for moment in inside.moments}) == 5
    assert (at_the_line.barred, at_the_line.odds["run_45"]) == (["run_45", "run_90", "run_135"], 0)


def test_the_chosen_method_relearns_a_clone_and_nothing_else_does(zigzags):
    def method():
        clones.refresh(APP, SCENE, "Ada", archive.list_rounds([zigzags], "football"))
        path = clones.clone_file(SCENE, "Ada", "offence")
        return read_brain(path).manifest.method, path.stat().st_mtime_ns

    assert method() == method()
    clones.choose_method("paper")
    assert method()[0] == "paper"


@pytest.mark.parametrize("tick", [30, 33, 35])
def test_a_tap_over_a_brain_that_waits_for_its_motions_is_a_correction(tick):
    pad, lineup, memory_log = Controls("pad", "Simulated"), make_lineup(APP, SCENE), MemoryLog()
    lineup["offence"].insert(0, correction_seat(Person("Ada", pad)))
    with Match(APP, SCENE, lineup, journal=memory_log) as match:
        for _ in range(tick):
            match.step()
        pad.press("b")
        pad.release("b")
        for _ in range(30):
            match.step()
    examples = examples_by_role(memory_log.log(), SCENE)["offence"]
    (tap,) = (each for each in examples if each.teacher.source == "correction")
    assert (tap.tick, tap.action, tap.previous is None) == (30, "shoot_right", False)


def test_a_clone_that_keeps_no_examples_is_corrected_from_its_own_play(tmp_path):
    scene, pad = open_scene(APP, "duel", seconds=12), Controls("pad", "Simulated")
    lineup = make_lineup(APP, scene)
    hands = lineup | {"blue": [correction_seat(Person("Ada", pad)), *lineup["blue"]]}
    for seed in range(4):
        with Match(APP, scene, hands, seed, journal=LogWriter(tmp_path)) as match:
            while match.outcome is None:
                pad.move_stick(0, 0.5 * (match.tick < 60))
                match.step()
    base = {"blue": lineup["blue"][0].brain.path}
    corrected = train(APP, [tmp_path], player="Ada", base=base).brains["blue"]

    def start(seat, seed):
        with Match(APP, scene, lineup | {"blue": [seat]}, seed) as match:
            for _ in range(60):
                match.step()
            return match.history[0]["blue"][1]

    seats = lineup["blue"][0], APP.brains["network"](APP, scene, "blue", corrected)
    before, after = (np.mean([start(seat, seed) for seed in range(10, 18)]) for seat in seats)
    assert before < 0.7 < 1.5 < after


def test_a_stored_network_gives_the_odds_that_it_gave():
    player = clone.load(ROOT / "tests/fixtures/network-v1.brain").player()
    state = {"self_x": 1, "self_y": 2, "mood": "calm", "heat": 0, "heading": 1.0}
    state |= {"foe1_x": 3, "foe1_y": -1, "foe2_x": None, "foe2_y": None}
    player.observe(state, {"move": "left", "aim": 0.5})
    assert player.odds(state | {"foe1_x": 2})["move"]["left"] == pytest.approx(0.64362, abs=1e-4)

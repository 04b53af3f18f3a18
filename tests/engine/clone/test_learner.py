"""The stand-alone learner, on a game that is nothing like football."""

import cmath
import math
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from support import gallery
from support.desktop import ROOT
from touchline.engine import clone
from touchline.engine.clone.descent import Descent, FitPlan
from touchline.engine.clone.initial import blank
from touchline.engine.clone.losses import losses
from touchline.engine.clone.samples import EncodedRows
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import write_brain
from touchline.engine.models.inputs import Encoder
from touchline.engine.models.network import Network
from touchline.engine.models.schema import ActionColumn, Column, Schema


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    for name, seeds, seconds in (("ada", (0, 1), 60), ("later", (2,), 30)):
        with clone.Recorder(folder / f"{name}.csv", gallery.ACTIONS, player="Ada") as recorder:
            for seed in seeds:
                gallery.play(gallery.gunner(seed), seed, seconds, recorder)
    clone.learn([folder / "ada.csv"], gallery.ACTIONS).save(folder / "ada.brain")
    return folder


@pytest.fixture
def gunner(folder):
    return clone.load(folder / "ada.brain")


@pytest.fixture
def state():
    return gallery.play(gallery.gunner(0), 7, 5)[1][-1][0]


def record(path, rows, actions, player=None):
    with clone.Recorder(path, actions, player) as recorder:
        for number, (state, action) in enumerate(rows):
            recorder.add(1, number / 10, state, action)
    return path


def test_two_minutes_teach_it_to_aim_wait_and_heed_a_word(gunner):
    player = gunner.player(seed=1)
    taught, _ = gallery.play(gallery.gunner(9), 99, 120)
    played, rows = gallery.play(lambda game: player.act(game.state(), game.allowed()), 99, 120)
    assert played.hits == pytest.approx(taught.hits, rel=0.2)
    assert played.hits / played.shots > 0.8
    assert played.jams == 0
    stepping = {
        shield: np.mean([done["step"] != "stay" for seen, done in rows if seen["shield"] == shield])
        for shield in ("up", "down")
    }
    assert stepping["up"] < 0.05 < 0.7 < stepping["down"]
    assert {type(value) for value in rows[-1][1].values()} == {float, bool, str}


def test_it_minds_its_cooldown_unasked_and_holds_fire_at_nothing(gunner):
    player = gunner.player(seed=1)
    played, rows = gallery.play(lambda game: player.act(game.state()), 99, 90)
    cooling = sum(seen["cooldown"] > 0 for seen, _ in rows)
    assert played.jams < 0.05 * cooling
    empty = [done["fire"] for seen, done in rows if sum(v is None for v in seen.values()) == 20]
    assert (len(empty) > 50, np.mean(empty) < 0.02) == (True, True)


def test_a_mask_bars_what_it_leaves_out_and_nothing_else(gunner, state):
    player, allowed = gunner.player(), {"step": ["left", "RIGHT", "jump"], "fire": [1]}
    odds = player.odds(state | {"shield": "up", "cooldown": 0.5}, allowed)
    assert (odds["step"]["stay"], odds["fire"]) == (0, {False: 0, True: pytest.approx(1)})
    assert min(odds["step"][each] for each in ("left", "right", "jump")) > 0
    assert sum(odds["step"].values()) == pytest.approx(1)
    assert {player.act(state, allowed)["step"] for _ in range(50)} <= {"left", "right"}
    assert player.act(state, {"step": ["jump"]})["step"] == "jump"
    for wrong, said in (({"stp": []}, "did you mean 'step'"), ({"step": []}, "at least one")):
        with pytest.raises(InputError, match=said):
            player.act(state, wrong)


def test_asking_for_odds_changes_nothing_and_a_seed_repeats(gunner):
    rows = gallery.play(gallery.gunner(0), 7, 4)[1]
    first, second, watcher = gunner.player(3), gunner.player(3), gunner.player(4)
    for seen, _ in rows:
        assert watcher.odds(seen) == second.odds(seen)
        done = first.act(seen)
        assert done == second.act(seen)
        watcher.observe(seen, done)
    first.reset()
    assert first.odds(seen) == gunner.player().odds(seen) != second.odds(seen)


def test_a_state_that_does_not_fit_is_named(gunner, state):
    player = gunner.player()
    assert player.odds({name.upper(): value for name, value in state.items()}) == player.odds(state)
    with pytest.raises(InputError, match="no column 'cooldown'"):
        player.act({name: value for name, value in state.items() if name != "cooldown"})
    for odd in ("soon", math.inf, [1]):
        with pytest.raises(InputError, match="'cooldown' is"):
            player.act(state | {"cooldown": odd})
    assert player.act(state | {"shield": "melted", "self_x": None})["step"] in gallery.STEPS


def test_actions_that_go_together_are_drawn_together(tmp_path):
    random = Random(0)
    sticks = [cmath.rect(1, random.gauss(random.choice((0.8, -2.3)), 0.05)) for _ in range(600)]
    rows = [
        ({}, {"x": s.real, "y": s.imag, "up": int(s.imag > 0), "down": int(s.imag < 0)})
        for s in sticks
    ]
    names = list(rows[0][1])
    player = clone.learn(record(tmp_path / "t.csv", rows, names), names).player()
    drawn = [player.act({}) for _ in range(300)]
    assert np.mean([each["up"] != each["down"] for each in drawn]) > 0.9
    assert np.mean([each["x"] * each["y"] > 0.3 for each in drawn]) > 0.9
    assert np.mean([each["up"] for each in drawn]) == pytest.approx(0.5, abs=0.15)


def test_degrees_rests_and_empty_cells_come_back_as_they_were(tmp_path):
    random, rows = Random(0), []
    for row in range(600):
        foe, armed = cmath.rect(5, row / 9), random.random() < 0.7
        compass = round(90 - math.degrees(cmath.phase(foe)) + random.gauss(0, 2)) % 360
        state = {"self_x": 0, "self_y": 0, "foe_x": foe.real, "foe_y": foe.imag, "armed": armed}
        rows.append((state, {"aim": compass, "power": random.uniform(2, 3) if armed else None}))
    player = clone.learn(record(tmp_path / "t.csv", rows, "aim,power"), "aim,power").player()
    pairs = [(player.act(state), done) for state, done in rows]
    assert np.median([abs(math.remainder(a["aim"] - b["aim"], 360)) for a, b in pairs]) < 5
    assert {type(a["aim"]) for a, _ in pairs} == {int}
    assert np.mean([(a["power"] is None) == (b["power"] is None) for a, b in pairs]) > 0.95
    assert all(2 <= a["power"] <= 3 for a, _ in pairs if a["power"] is not None)


def test_a_clone_leaves_its_prior_as_its_play_grows(tmp_path):
    def play(name, count, keys):
        random = Random(count)
        rows = [({"mood": random.random()}, {"key": random.choice(keys)}) for _ in range(count)]
        return record(tmp_path / f"{name}.csv", rows, "key")

    everyone = clone.learn([play(f"p{n}", 200 + n, "aaab") for n in range(3)], "key")
    last = clone.learn(play("long", 1500, "abbbc"), "key", prior=everyone)
    shares = [
        np.mean([player.act({"mood": n % 10 / 10})["key"] == "a" for n in range(500)])
        for brain in (
            everyone,
            clone.learn(play("brief", 24, "abb"), "key", prior=everyone),
            last,
        )
        for player in [brain.player()]
    ]
    assert shares[0] > 0.65
    assert shares[1] > 0.5 > 0.3 > shares[2]
    assert last.player().odds({"mood": 0.5})["key"]["c"] > 0.05  # which the prior never met


def test_a_person_may_go_beyond_what_the_prior_met(tmp_path):
    def play(name, keys, reach):
        random = Random(0)
        rows = [
            ({}, {"key": random.choice(keys), "x": random.uniform(-reach, reach)})
            for _ in range(240)
        ]
        return record(tmp_path / f"{name}.csv", rows, "key,x")

    prior = clone.learn(play("all", "ab", 1), "key,x")
    player = clone.learn(play("me", "abc", 3), "key,x", prior=prior).player()
    drawn = [player.act({}, {"key": None}) for _ in range(400)]
    assert np.mean([each["key"] == "c" for each in drawn]) == pytest.approx(1 / 3, abs=0.1)
    assert 1.2 < max(each["x"] for each in drawn) <= 3


def test_a_report_keeps_to_the_teacher_and_to_games_that_only_begin_alike(cli, tmp_path):
    def write(name, lengths):
        with clone.Recorder(tmp_path / f"{name}.csv", "key") as recorder:
            for game, (player, rows) in enumerate(lengths):
                for n in range(rows):
                    recorder.add(
                        game, n / 10, {"n": n * rows * (n > 2)}, {"key": "ab"[n % 2]}, player
                    )
        return tmp_path / f"{name}.csv"

    first = write("first", [("Ada", 2), ("Ada", 40), ("Bo", 50)])
    clone.learn(first, "key", player="Ada").save(tmp_path / "a.brain")
    for table, flattered in ((first, True), (write("later", [("Ada", 60)]), False)):
        ran = cli("clone", "report", tmp_path / "a.brain", table, "-o", tmp_path / "r.html")
        assert ("flatter" in ran.err) is flattered
        assert "<h1>Likeness report: Ada</h1>" in (tmp_path / "r.html").read_text("utf-8")


def test_a_prior_of_another_game_is_refused(gunner, tmp_path, state):
    rows = [(state, {"aim": 0.1 * n, "fire": False, "step": "stay"}) for n in range(40)]
    with pytest.raises(InputError, match=r"t\.csv: its rate is 10 .* 15"):
        clone.learn(
            record(tmp_path / "t.csv", rows, gallery.ACTIONS), gallery.ACTIONS, prior=gunner
        )
    slower = replace(
        gunner, network=Network(replace(gunner.network.schema, rate=10), gunner.network.arrays)
    )
    with pytest.raises(InputError, match="prior's actions are aim,fire,step"):
        clone.learn(tmp_path / "t.csv", "aim,fire", prior=slower)
    rows = [({"self_x": 0}, action) for _, action in rows]
    with pytest.raises(InputError, match="no column 'self_y'"):
        clone.learn(
            record(tmp_path / "u.csv", rows, gallery.ACTIONS), gallery.ACTIONS, prior=slower
        )


def test_the_slopes_are_those_of_the_loss():
    actions = ActionColumn("a", (0, 1, 2)), ActionColumn("b", ("x", "y"), partner=0)
    schema, random = Schema(10, (Column("c"),), actions), np.random.default_rng(0)
    count = len(Encoder(schema).inputs)
    empty = blank(schema, (np.zeros(count), np.ones(count)), width=5, styles=1)
    arrays = empty.arrays | {n: random.normal(0, 0.4, w.shape) for n, w in empty.weights.items()}
    last, done = random.integers(0, (3, 2), (2, 30, 2)).astype(float)
    inputs = random.normal(size=(30, count)).astype(np.float32)
    samples = EncodedRows(inputs, last, done, np.ones(30), np.zeros(30, int))
    descent = Descent(Network(schema, arrays), empty, 1, 0)
    descent._find_slopes(samples, FitPlan(steps=1))
    for name in arrays.keys() - {"means", "scales", "styles"}:
        step = 1e-3 * random.normal(size=arrays[name].shape)
        up, down = (
            losses(Network(schema, arrays | {name: arrays[name] + s}), samples)
            for s in (step, -step)
        )
        assert (up - down).mean() / 2 == pytest.approx(
            (descent._slope[name] * step).sum(), rel=0.05
        )


@pytest.mark.slow
def test_the_report_judges_only_games_that_the_brain_never_saw(cli, folder, tmp_path):
    page = tmp_path / "report.html"
    ran = cli("clone", "report", folder / "ada.brain", folder, "-o", page)
    assert (ran.status, "learned from them: 2 games" in ran.err) == (0, True), ran.err
    ours, keys = map(
        float, re.search(r"is ([\d.]+) nats a row, against (\d+\.\d+)", ran.out).groups()
    )
    assert ours < keys
    for heading in ("predicts", "keys are held", "action is used", "on the field", "record next"):
        assert heading in page.read_text("utf-8")
    assert "1 game (0.5 minutes)" in page.read_text("utf-8")

    (tmp_path / "copy.csv").write_text((folder / "ada.csv").read_text().replace("Ada", "<b>Bo"))
    again = cli("clone", "report", folder / "ada.brain", tmp_path / "copy.csv", "-o", page)
    assert "flatter" in again.err
    assert "&lt;b&gt;Bo" in page.read_text("utf-8")
    assert "<b>Bo" not in page.read_text("utf-8")


def test_the_command_learns_one_player_the_same_way_each_time(cli, tmp_path):
    random = Random(0)
    for name, keys in (("Ada", "a"), ("Bo", "bc")):
        rows = [({"n": random.random()}, {"key": random.choice(keys)}) for _ in range(40)]
        record(tmp_path / "both.csv", rows, "key", name)
    for copy in ("1.brain", "2.brain"):
        ran = cli(
            "clone", "learn", tmp_path, "--actions", "key", "--player", "bo", "-o", tmp_path / copy
        )
        assert "Clone of Bo" in ran.out
    assert (tmp_path / "1.brain").read_bytes() == (tmp_path / "2.brain").read_bytes()
    player = clone.load(tmp_path / "1.brain").player()
    assert set(Counter(player.act({"n": 0.5})["key"] for _ in range(50))) == {"b", "c"}
    assert "sound brain" in cli("check", tmp_path / "1.brain").out
    kept = cli("clone", "learn", tmp_path, "--actions", "key", "-o", tmp_path / "both.csv")
    assert (kept.status, "me.brain" in kept.err) == (2, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda model, arrays: arrays.pop("link1"),
        lambda model, arrays: arrays.update(first=arrays["first"][1:]),
        lambda model, arrays: arrays.update(keys0=arrays["keys0"][1:]),
        lambda model, arrays: arrays.update(second=np.zeros(())),
        lambda model, arrays: model["schema"]["actions"][1].update(partner=1),
        lambda model, arrays: model["schema"]["things"][0].update(place=["nothing", None]),
        lambda model, arrays: model["schema"].update(stride=0),
    ],
)
def test_a_damaged_brain_is_refused(gunner, tmp_path, damage):
    file = gunner.file()
    damage(file.manifest.model, file.arrays)
    write_brain(tmp_path / "bad.brain", file)
    with pytest.raises(InputError, match=r"bad\.brain: this is not a whole brain"):
        clone.load(tmp_path / "bad.brain")


def test_a_brain_of_another_kind_is_sent_to_compare():
    with pytest.raises(InputError, match="touchline compare"):
        clone.load(ROOT / "tests/fixtures/joint-v1.brain")


def test_playing_imports_no_game_and_no_fitting(folder, state):
    script = (
        "import sys\nfrom touchline.engine import clone\n"
        f"clone.load({str(folder / 'ada.brain')!r}).player().act({state!r})\nprint(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", script], capture_output=True, text=True
    ).stdout
    assert "touchline.engine.clone" in loaded
    assert not re.findall(
        r"sklearn|scipy|pyglet|esper|pymunk|touchline\.(?:content|systems|engine\.match)", loaded
    )

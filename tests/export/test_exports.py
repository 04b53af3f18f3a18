"""Exported clones and recorders in the programs that they are for, beside Python's."""

import csv
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec

import numpy as np
import pytest

from support.desktop import ROOT
from support.runtimes import SCRIPTS, Onnx, Script, needed
from support.shooter import ACTIONS, persons_rows, shooter_rows
from touchline.engine import clone
from touchline.engine.export.files import export_clone, export_recorder
from touchline.engine.formats.play_cells import key_of

pytestmark = pytest.mark.slow
ROWS = 1000
MASK = {"weapon": ["BOW", "sling"], "fire": [False]}


def learned(folder, rows, actions):
    with clone.Recorder(folder / "table.csv", actions) as recorder:
        for number, (state, action) in enumerate(rows):
            recorder.add(number // 500, number % 500 / 10, state, action)
    return clone.learn([folder / "table.csv"], actions)


@pytest.fixture(scope="module")
def shooter(tmp_path_factory):
    made = learned(tmp_path_factory.mktemp("shooter"), shooter_rows(1500, 0), ACTIONS)
    schema = made.network.schema
    assert [bool(each.amount) for each in schema.actions] == [True, True, True, False, False]
    assert schema.actions[1].amount.period
    assert any(thing.family for thing in schema.things)
    return made


@pytest.fixture(params=["shooter", "person"])
def game(request):
    """A clone, rows that it has not seen, and a mask."""
    if request.param == "shooter":
        return request.getfixturevalue("shooter"), list(shooter_rows(ROWS, 1)), MASK
    table = request.getfixturevalue("shared_data") / "people/tables/p01.csv.gz"
    prior = clone.load(ROOT / "content/duel/brains/prior.brain")
    return prior, list(persons_rows(table, ROWS)), {"move": ["N", "none", "E"]}


@pytest.fixture(scope="module", params=SCRIPTS)
def script(request, shooter, tmp_path_factory):
    return Script(request.param, shooter, tmp_path_factory.mktemp(request.param))


def by_key(odds):
    return {(name, key_of(value)): p for name, each in odds.items() for value, p in each.items()}


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_scripts_odds_are_pythons_row_after_row(language, game, tmp_path):
    made, rows, mask = game
    calls = []
    for number, (state, action) in enumerate(rows):
        calls += [["odds", state, mask if number % 7 == 0 else None], ["observe", state, action]]
    calls += [["reset"], ["odds", rows[0][0]]]
    script, player = Script(language, made, tmp_path), made.player()
    answers = script.call([["new", 0], *calls])[1:]
    for (name, *given), answer in zip(calls, answers, strict=True):
        if expected := getattr(player, name)(*given):
            assert by_key(answer) == pytest.approx(by_key(expected), abs=1e-4)
    assert script.file.stat().st_size < 1_000_000
    assert "ERROR" not in script.errors


def test_onnx_gives_pythons_odds_for_a_batch(game, tmp_path):
    made, rows, mask = game
    model = Onnx(made, tmp_path)
    assert [each.name for each in model.session.get_inputs()] == ["state", "last", "memory"]
    players, games = [made.player(), made.player()], [rows, rows[::-1]]
    last, memory = model.start(2)
    for number, both in enumerate(zip(*games, strict=True)):
        states, actions = zip(*both, strict=True)
        allowed = mask if number % 7 == 0 else {}
        masks = {
            f"allowed_{name}": np.array(
                [[key_of(each) in map(key_of, listed) for each in model.about["values"][name]]] * 2,
                np.float32,
            )
            for name, listed in allowed.items()
        }
        out = model.run(state=model.coded(states, "state"), last=last, memory=memory, **masks)
        for row, player in enumerate(players):
            for name, odds in player.odds(states[row], allowed).items():
                assert out[f"odds_{name}"][row] == pytest.approx([*odds.values()], abs=1e-3)
            player.observe(*both[row])
        last, memory = model.coded(actions, "actions"), out["memory_out"]
    assert model.file.stat().st_size < 1_000_000


def test_onnx_draws_as_python_does_from_the_same_dice(shooter, tmp_path):
    model, network = Onnx(shooter, tmp_path), shooter.network
    states, actions = zip(*shooter_rows(ROWS, 2), strict=True)
    state, last = model.coded(states, "state"), model.coded(actions, "actions")
    memory = model.start(ROWS)[1]
    dice = np.random.default_rng(0).random((ROWS, len(ACTIONS), 3), np.float32)
    drawn = model.run(state=state, last=last, memory=memory, dice=dice.reshape(ROWS, -1))["action"]
    state, last = (each.astype(float).round(3) for each in (state, last))
    inputs, _ = network.encode(state, last, memory.astype(float))
    expected = network.draw(network.outputs(inputs), last, dice.astype(float))
    assert np.isclose(drawn, expected, atol=2e-3).mean() > 0.995  # rounding may tip a few


def test_onnx_has_only_core_operators_of_opset_13(shooter, tmp_path):
    file = Onnx(shooter, tmp_path).file
    import onnx

    model = onnx.load(file)
    onnx.checker.check_model(model, full_check=True)
    assert [(each.domain, each.version) for each in model.opset_import] == [("", 13)]
    assert {node.domain for node in model.graph.node} == {""}


def dice_of(seed):
    """The scripts' own generator."""
    modulus = 2**31 - 1
    for _ in range(8):
        seed = (seed * 48271 + (seed ^ seed >> 13) + 1) % modulus
    while True:
        seed = seed * 48271 % modulus
        yield seed / modulus


def test_a_script_draws_as_python_does_and_a_seed_repeats_its_play(script, shooter):
    states = [state for state, _ in shooter_rows(150, 3)]
    calls = [["act", state, MASK if n % 2 else None] for n, state in enumerate(states)]
    answers = script.call([each for seed in (5, 5, 6) for each in (["new", seed], *calls)])
    first, again, other = (answers[start + 1 : start + 151] for start in (0, 151, 302))
    assert first == again != other

    player, dice = shooter.player(), dice_of(5)

    class Dice:
        def random(self, shape):
            return np.array([next(dice) for _ in range(np.prod(shape))]).reshape(shape)

    player._random = Dice()
    for (_, *given), answer in zip(calls, first, strict=True):
        expected = player.act(*given)
        assert answer == pytest.approx(expected, abs=1e-3)
        assert all(type(answer[name]) is type(expected[name]) for name in ACTIONS[2:])


def test_a_script_takes_other_spellings_and_values_that_it_never_saw(script, shooter):
    state = next(shooter_rows(1, 0))[0] | {"weather": " RAIN", "ammo": "3"}
    state = {name.upper().replace("_", " "): value for name, value in state.items()}
    masks = [{"weapon": ["axe", "club"]}, {"Weapon": ["axe", "bow"], "fire": [1]}, {"fire": None}]
    answers = script.call(
        [["new", 0], *(["odds", state, each] for each in masks), *[["act", state, masks[0]]] * 60]
    )
    for mask, answer in zip(masks, answers[1:], strict=False):
        assert by_key(answer) == pytest.approx(by_key(shooter.player().odds(state, mask)), abs=1e-4)
    chosen = Counter(each["weapon"] for each in answers[4:])
    assert (chosen.keys(), min(chosen.values()) > 15) == ({"axe", "club"}, True)


def test_a_script_names_what_is_wrong(script):
    state = next(shooter_rows(1, 0))[0]
    lacking = {name: value for name, value in state.items() if name != "ammo"}
    wrong = [lacking], [state | {"self_x": "far"}], [state, {"aim": [1]}], [state, {"fire": []}]
    script.call([["new", 0], *(["act", *each] for each in wrong)])
    for message in ("no column 'ammo'", "'self_x' is far", "'aim' is not", "listed for 'fire'"):
        assert message in script.errors


def test_a_decision_in_c_sharp_allocates_only_its_result(shooter, tmp_path):
    states = [state for state, _ in shooter_rows(20, 0)]
    cost = Script("cs", shooter, tmp_path).call([["new", 0], ["time", states, 1, MASK]])[1]
    assert 0 < cost["bytes"] <= cost["result"]


def test_a_recorders_table_is_pythons_and_trains(script, cli, tmp_path):
    rows = [(state | {"note": '=a "b",\nc'}, action) for state, action in shooter_rows(120, 4)]
    adds = [["add", n // 60, n % 60 / 10, *row] for n, row in enumerate(rows)]
    opened, odd = ["record", "me.csv", ACTIONS], ["add", 9, 0, {"other": 1}, rows[0][1]]
    script.call([opened, *adds[:60], ["close"], opened, odd, *adds[60:], ["close"]])
    assert "but the table has" in script.errors
    with clone.Recorder(tmp_path / "python.csv", ACTIONS) as recorder:
        for _, *row in adds:
            recorder.add(*row)
    theirs, ours = (
        [{name: key_of(cell) for name, cell in row.items()} for row in csv.DictReader(lines)]
        for path in (script.folder / "me.csv", tmp_path / "python.csv")
        for lines in [path.read_text("utf-8").splitlines()]
    )
    assert theirs == ours
    learn = "clone", "learn", script.folder / "me.csv", "--actions", ",".join(ACTIONS)
    assert cli(*learn, "-o", tmp_path / "me.brain").status == 0


ODD = [
    '"; throw 1; //',
    "a\\",
    "*/ </script>",
    "<<WEIGHTS>>",
    "é\u2028\u202e😀",
    "__proto__",
    "%s{0}$",
]


@pytest.mark.parametrize("language", [*SCRIPTS, "onnx"])
def test_a_tables_words_stay_data(language, tmp_path):
    rows = [
        (dict.fromkeys(ODD[:3], ODD[n % 7]) | {"n": n % 7}, {ODD[5]: ODD[(n + 1) % 7]})
        for n in range(70)
    ]
    rows = [
        (state, {ODD[5]: word.replace("\u2028", "")}) for state, a in rows for word in a.values()
    ]
    made, state = learned(tmp_path, rows, [ODD[5]]), rows[0][0]
    expected = made.player().odds(state)[ODD[5]]
    if language == "onnx":
        model = Onnx(made, tmp_path)
        last, memory = model.start(1)
        odds = model.run(state=model.coded([state], "state"), last=last, memory=memory)
        found = dict(zip(model.about["values"][ODD[5]], odds[f"odds_{ODD[5]}"][0], strict=True))
    else:
        found = Script(language, made, tmp_path).call([["new", 0], ["odds", state]])[1][ODD[5]]
    assert len(expected) == len(ODD)
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_clone_of_one_amount_plays(language, tmp_path):
    rows = [({"sun": n % 23 / 7}, {"tilt": n % 23 / 9}) for n in range(80)]
    script = Script(language, learned(tmp_path, rows, ["tilt"]), tmp_path)
    _, odds, action = script.call([["new", 0], ["odds", {"sun": 1}], ["act", {"sun": 1}]])
    assert (odds, 0 <= action["tilt"] <= 22 / 9) == ({}, True)


@pytest.mark.parametrize("language", SCRIPTS)
def test_a_choice_may_be_empty(language, tmp_path):
    rows = [({"n": n % 5}, {"pick": ("x", None, "y", None)[n // 2 % 4]}) for n in range(120)]
    made = learned(tmp_path, rows, ["pick"])
    calls = [call for row in rows[:12] for call in (["observe", *row], ["odds", row[0]])]
    player, answers = made.player(), Script(language, made, tmp_path).call([["new", 0], *calls])
    for (name, *given), answer in zip(calls, answers[1:], strict=True):
        if expected := getattr(player, name)(*given):
            assert None in expected["pick"]
            assert by_key(answer) == pytest.approx(by_key(expected), abs=1e-4)


def test_godot_4s_grammar_takes_every_script(shooter, tmp_path):
    needed("gdtoolkit", find_spec("gdtoolkit"))
    export_clone(shooter.file(), tmp_path / "clone.gd")
    export_recorder(tmp_path / "recorder.gd")
    files = [*tmp_path.glob("*.gd"), *ROOT.glob("docs/examples/godot/*.gd")]
    command = sys.executable, "-m", "gdtoolkit.parser", *files
    parsed = subprocess.run(command, capture_output=True, text=True)
    assert (len(files) >= 3, parsed.returncode) == (True, 0), parsed.stderr


def test_the_header_says_what_it_takes_and_gives(cli, shooter, tmp_path):
    shooter.save(tmp_path / "me.brain")
    assert cli("clone", "export", tmp_path / "me.brain", "-o", tmp_path / "My Clone.CS").status == 0
    source = (tmp_path / "My Clone.CS").read_text("utf-8")
    for part in ("10 times a second", '"weather": one of', '"push": a number from -1 to 1'):
        assert part in source.partition("namespace Touchline.My_Clone")[0]


@pytest.mark.parametrize(
    ("brain", "output", "remedy"),
    [
        ("football/brains/keeper.brain", "k.js", "--method network"),
        ("duel/brains/prior.brain", "k.py", ".onnx, .gd, .cs, .js"),
        ("duel/duel.toml", "k.js", "duel.toml"),
    ],
)
def test_what_cannot_be_exported_is_refused(cli, tmp_path, brain, output, remedy):
    ran = cli("clone", "export", ROOT / "content" / brain, "-o", tmp_path / output)
    assert (ran.status, remedy in ran.err, (tmp_path / output).exists()) == (2, True, False)


def test_onnx_without_its_extra_says_how_to_add_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("touchline.engine.export.files.find_spec", lambda name: None)
    brain = ROOT / "content/duel/brains/prior.brain"
    ran = cli("clone", "export", brain, "-o", tmp_path / "k.onnx")
    assert (ran.status, "install" in ran.err, '"onnx' in ran.err) == (2, True, True)

"""People's clones, and taking them over. The people here are scripts that hold real `Controls`."""

import math
from collections import Counter

import pytest

from support.playing import play_seeds
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.formats.drills import Drill, write_drills
from touchline.engine.formats.log_reader import log_files, read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.match import game_seed
from touchline.engine.players import archive, clones
from touchline.engine.players.drilling import drills_for
from touchline.engine.players.weak_spots import weak_spots
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.rewinding import corrections_in, resume
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.training import by_teacher
from touchline.engine.runs.verify import verify
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.app.session.seat_choices import SeatChoices, with_own_seats
from touchline.systems.app.session.takeover import Corrections, TakeoverControls
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat

LEFT, RIGHT = 2.2, -2.2


@pytest.fixture
def run(app):
    return RunOptions().prepare(app)


@pytest.fixture
def pad():
    return Controls("pad", "Pad 1")


def play(run, lineup, game, each_tick=lambda match: None, journal=None):
    memory_log = MemoryLog(journal)
    with run.match(lineup, game, memory_log) as match:
        while match.outcome is None:
            each_tick(match)
            match.step()
    return memory_log.log()


def shoots(pad, button, beyond):
    """A hand that taps the button once the attacker is past x = `beyond`."""

    def hand(match):
        kicked = match.get("ball", Spatial).vx > 5
        if match.get("offence", Spatial).x > beyond and not kicked:
            pad.press(button)
            pad.release(button)
        else:
            pad.forget_taps()

    return hand


def record(run, name, folder, games):
    """Someone who runs straight on and always shoots left, with nobody to tackle them."""
    pad = Controls("pad", "Pad 1")
    pad.move_stick(0, 1)
    lineup = {"offence": [person_seat(Person(name, pad))]}
    for game in range(games):
        play(run, lineup, game, shoots(pad, "x", -14), LogWriter(folder))


def refresh(run, owner, folder):
    return clones.refresh(run.app, run.scene, owner, archive.list_rounds([folder], "football"))


def first_shots(run, lineup):
    seeds = [game_seed(0, game) for game in range(100, 130)]
    logs = (each.journal for each in play_seeds(run.app, run.scene, lineup, seeds, recorded=True))
    aims = ([row.intents["offence"].target for row in log.rows] for log in logs)
    return Counter(next((aim[1] for aim in each if aim), None) for each in aims)


def test_a_stick_takes_over_and_letting_go_hands_back(run, pad):
    takeover = TakeoverControls(run.scene, {"keeper": Person("Ada", pad)})
    lineup = takeover.seat(run.lineup())
    pad.on_press = lambda controls, button: takeover.reach(controls)
    log = play(run, lineup, 0, lambda match: pad.move_stick(30 <= match.tick < 90, 0))
    taken = [row.tick for row in log.rows if row.intents["keeper"].source == "correction"]
    assert taken == list(range(30, 90))
    assert log.rows[80].state["keeper"][5] == pytest.approx(-2.8)
    assert list(corrections_in(log)) == ["keeper"]
    assert log.header.seats["keeper"][0] == StoredSeat("correction", clones.HOUSE)
    assert verify(run.app, log) is None


def test_a_second_pad_leaves_a_steered_clone_alone(run, pad):
    takeover, other = TakeoverControls(run.scene, {}), Controls("pad", "Pad 2")
    takeover.seat(run.lineup())
    pad.move_stick(0, 1)
    takeover.reach(pad)
    takeover.reach(other)
    assert [takeover.holders[role].controls for role in ("offence", "defence")] == [pad, other]


def test_a_rewound_round_repeats_exactly_and_its_repeat_teaches_nothing(run, pad):
    first = play(run, run.lineup(), 3)
    takeover, memory_log = TakeoverControls(run.scene, {}), MemoryLog()
    with resume(run.app, first, 120, takeover.seat(run.lineup()), memory_log) as match:
        pad.move_stick(-1, 0)
        takeover.reach(pad)
        assert match.play() == "out"
    second = memory_log.log()
    assert [row.state for row in second.rows[:121]] == [row.state for row in first.rows[:121]]
    assert {row.intents["offence"].source for row in second.rows[:120]} == {"replay"}
    examples = examples_by_role(second, run.scene)["offence"]
    assert min(each.tick for each in by_teacher(examples, None, from_brains=True)) >= 120
    assert verify(run.app, second) is None


def test_a_directed_take_is_rewound_exactly(app):
    run, memory_log = RunOptions("matchday", seconds=1).prepare(app), MemoryLog()
    first = play(run, run.lineup(), 0)
    with resume(app, first, 50, run.lineup(), memory_log) as match:
        match.play()
    assert first.rows[50].state["striker"] != first.rows[0].state["striker"]
    assert [row.state for row in memory_log.log().rows[:51]] == [
        row.state for row in first.rows[:51]
    ]


@pytest.mark.slow
def test_ten_corrected_rounds_cure_a_habit_and_undoing_them_brings_it_back(run, pad, tmp_path):
    record(run, "Ada", tmp_path, 20)
    assert set(refresh(run, "Ada", tmp_path)) == {"defence", "keeper"}
    seat_choices = SeatChoices(run, run.lineup())
    lineup = {"offence": seat_choices.clone("ada", "offence"), "defence": [], "keeper": []}
    original = lineup["offence"][0].brain.path.read_bytes()
    assert first_shots(run, lineup)[LEFT] >= 29

    takeover, corrections = (
        TakeoverControls(run.scene, {}),
        Corrections(run.scene, seat_choices, lineup, tmp_path),
    )
    seated = takeover.seat(lineup)
    takeover.reach(pad)
    for game in range(20, 50):  # in some rounds the clone shoots before the hand does
        if len(corrections.made) < 10:
            corrections.keep(play(run, seated, game, shoots(pad, "b", -14.2)))
    assert len(corrections.made) == 10
    refresh(run, "Ada", tmp_path)
    alone = {"defence": [], "keeper": []}
    assert first_shots(run, corrections.after() | alone)[RIGHT] >= 27
    assert corrections.after()["offence"][0].name == "Clone of Ada"

    while corrections.made:
        corrections.undo()
    refresh(run, "Ada", tmp_path)
    assert lineup["offence"][0].brain.path.read_bytes() == original


def test_a_bundled_brain_is_corrected_in_a_copy(run, pad, tmp_path):
    lineup = run.lineup()
    takeover = TakeoverControls(run.scene, {})
    corrections = Corrections(run.scene, SeatChoices(run, lineup), lineup, tmp_path)
    seated = takeover.seat(lineup)
    assert not corrections.keep(play(run, seated, 0))
    assert not log_files([tmp_path])
    takeover.choose("keeper", pad)
    pad.move_stick(1, 0)
    assert corrections.keep(play(run, seated, 0))
    refresh(run, clones.HOUSE, tmp_path)
    after = corrections.after()
    assert after["keeper"][0].name == "Clone of a script, corrected"
    assert after["keeper"][0].brain.path != lineup["keeper"][0].brain.path
    assert after["offence"] == lineup["offence"]
    corrections.undo()
    refresh(run, clones.HOUSE, tmp_path)
    assert corrections.after() == lineup


def test_each_name_gets_a_clone_that_follows_its_rounds(run, tmp_path, home):
    logs, names = tmp_path / "logs", ["Zoë", "../up"]
    for name in names:
        record(run, name, logs, 2)
    (logs / "junk.jsonl").write_bytes(b"\xff{")
    rounds = archive.list_rounds([logs], "football")
    assert clones.owners_in(rounds) == names[::-1]
    for name in names:
        refresh(run, name, logs)
    seat_choices = SeatChoices(run, run.lineup())
    offered = {seats[0].name for seats in seat_choices.choices("offence")}
    assert offered >= {"Clone of Zoë", "Clone of ../up", "winger"}
    assert len(list(home.glob("brains/football/*/offence.brain"))) == 2

    zoe = seat_choices.clone("Zoë", "offence")
    refresh(run, "Zoë", logs)
    assert seat_choices.latest("offence", zoe) is zoe  # nothing changed, so nothing was learned
    dropped = [archive.drop(each.path) for each in rounds if each.teaches == ["Zoë"]]
    assert len(log_files([logs])) == 3
    refresh(run, "Zoë", logs)
    assert seat_choices.clone("Zoë", "offence") == []
    for path in dropped:
        archive.restore(path)
    refresh(run, "Zoë", logs)
    assert seat_choices.clone("Zoë", "offence")[0].brain.manifest == zoe[0].brain.manifest


def test_restoring_a_round_overwrites_nothing(one_log):
    content = one_log.read_bytes()
    dropped = archive.drop(one_log)
    one_log.write_text("another")
    assert archive.restore(dropped).read_bytes() == content
    assert one_log.read_text() == "another"


def test_weak_spots_lie_away_from_the_recorded_rounds(run, tmp_path):
    record(run, "Ada", tmp_path, 2)
    rounds = archive.list_rounds([tmp_path], "football")
    with pytest.raises(TouchlineError, match="no clone"):
        weak_spots(run, {"offence": "Ada"}, rounds, lambda doing, share: None)
    refresh(run, "Ada", tmp_path)
    drill, *_ = weak_spots(run, {"offence": "Ada"}, rounds, lambda doing, share: None)
    stood = [read_log(each.path).rows[0].state["defence"][:2] for each in rounds]
    assert min(math.dist(drill.places["defence"], at) for at in stood) > 2


def test_rounds_start_from_each_drill_in_turn(run, tmp_path):
    places = [(-8.0, 6.0), (-15.0, -7.5)]
    write_drills(tmp_path / "d.json", "football", [Drill("wide", {"offence": at}) for at in places])
    drills = drills_for(run.scene, tmp_path / "d.json")
    rounds = Rounds(run, run.lineup(), tmp_path, drills=drills)
    while len(rounds.recorded) < 3:
        rounds.tick()
    rounds.close()
    logs = [read_log(path) for path in rounds.recorded]
    assert [log.rows[0].state["offence"][:2] for log in logs] == [*places, places[0]]
    assert verify(run.app, logs[1]) is None


@pytest.mark.parametrize(
    ("scene", "places", "said"),
    [
        ("tag", {}, "are for 'tag'"),
        ("football", {"ofence": (-5, 0)}, "did you mean 'offence'"),
        ("football", {"offence": (50, 0)}, "off the field"),
    ],
)
def test_a_drill_that_does_not_fit_is_refused(football, tmp_path, scene, places, said):
    write_drills(tmp_path / "d.json", scene, [Drill("odd", places)])
    with pytest.raises(InputError, match=said):
        drills_for(football, tmp_path / "d.json")


def test_an_actors_own_seat_stays_behind_its_corrections(app, pad, tmp_path):
    brain = RunOptions().prepare(app).lineup()["defence"][0].brain.path
    seats = {"defence_1": "scripted:blocker", "defence_3": str(brain)}
    run = RunOptions("football_crowd", seats=seats, seconds=0.5).prepare(app)
    lineup, takeover = run.lineup(), TakeoverControls(run.scene, {})
    corrections = Corrections(run.scene, SeatChoices(run, lineup), lineup, tmp_path)
    seated = takeover.seat(lineup)
    takeover.choose("defence_3", pad)
    pad.move_stick(1, 0)
    log = play(run, seated, 0)
    sources = [[seat.source for seat in log.seats[f"defence_{n}"]] for n in (1, 2, 3)]
    assert sources == [["scripted"], ["correction", "brain"], ["correction", "brain"]]
    assert corrections.keep(log)
    assert corrections.made[0].actor == "defence_3"
    clones.refresh(
        app,
        run.scene,
        takeover.holders["defence_3"].name,
        archive.list_rounds([tmp_path], "football_crowd"),
    )
    after = corrections.after()
    assert after["defence_3"][0].name.endswith("corrected")
    assert after["defence_1"] == lineup["defence_1"]


def test_an_actor_named_as_its_role_keeps_its_seat_to_itself(app, pad, tmp_path):
    (tmp_path / "two.toml").write_text("""
        [scene.two]
        is_a = "football"
        entities.mate = { is_a = "character", components.Actor.role = "defence" }
    """)
    run = RunOptions(str(tmp_path / "two.toml")).prepare(app)
    own = {"defence": [person_seat(Person("Ada", pad))]}
    with run.match(with_own_seats(run.scene, run.lineup(), own), 0, None) as match:
        assert [match.seats[name][0].source for name in ("defence", "mate")] == ["pad", "brain"]

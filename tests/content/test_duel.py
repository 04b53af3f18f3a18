"""The duel's rules, and clones of real people in it."""

import csv
import math

import numpy as np
import pytest

from support import duels
from support.playing import advance, puppet
from touchline.components.intent import IDLE, Act, Actor, Intent, Steer
from touchline.components.percept import Percept
from touchline.components.spatial import Spatial
from touchline.content.duel.components import Restart
from touchline.engine import clone
from touchline.engine.env import parallel_env
from touchline.engine.explaining import Explainer
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.play_table import read_play_tables
from touchline.engine.match import Match, game_seed
from touchline.engine.players import archive, clones
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.rewinding import resume
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import verify
from touchline.engine.seats import action_set_of, brain_seat, bundled_opponents
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.app.session.seat_choices import SeatChoices
from touchline.systems.app.session.takeover import Corrections, TakeoverControls
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat

APP, SCENE = duels.APP, duels.SCENES["red"]
PRIOR = SCENE.bundled_brains / "prior.brain"
KICK = Act("arm")


def placed(decide=lambda match: IDLE, **places):
    """After the kick-off. Places and velocities are in the recordings' units."""
    match = Match(APP, SCENE, {"red": puppet(decide)})
    match.get("ball", Restart).taken = True
    for name, values in places.items():
        at = match.get(name, Spatial)
        at.x, at.y, at.vx, at.vy = np.pad(values, (0, 4 - len(values))) / 40
    return match


def units(match, name):
    at = match.get(name, Spatial)
    return 40 * np.array([at.x, at.y, at.vx, at.vy])


@pytest.mark.parametrize(("act", "push"), [(None, 0.1), (KICK, 0.07)])
def test_keys_push_a_player_less_while_the_kick_is_armed(act, push):
    match = placed(lambda match: Intent(Steer((-1, 1)), act=act))
    advance(match, 1)
    assert math.hypot(*units(match, "red")[2:]) == pytest.approx(60 * push * 0.96)


def test_a_held_kick_strikes_once_and_only_within_reach():
    match = placed(lambda match: Intent(act=KICK if match.tick != 9 else None), red=(-29.1, 0))
    assert advance(match, 3) == []
    match.get("red", Spatial).x = -28.9 / 40
    assert [event.name for event in advance(match, 1)] == ["strike"]
    assert units(match, "ball")[2:] == pytest.approx([60 * 5 * 0.99, 0])
    ball = match.get("ball", Spatial)
    ball.x = ball.vx = 0.0
    assert advance(match, 6) == []
    assert [event.name for event in advance(match, 1)] == ["strike"]


@pytest.mark.parametrize(
    ("ball", "outcome", "rebound"),
    [
        ((355, 0, 300, 0), "red", 0.05),
        ((-355, 30, -300, 0), "blue", 0.05),
        ((355, 120, 300, 0), None, 0.5),
    ],
)
def test_the_ball_scores_between_the_posts_and_rebounds_elsewhere(ball, outcome, rebound):
    match = placed(ball=ball)
    advance(match, 10)
    assert match.outcome == outcome
    assert units(match, "ball")[2] == pytest.approx(-rebound * ball[2] * 0.99**10)


@pytest.mark.parametrize(("side", "nearest"), [("red", 25), ("blue", 90)])
def test_only_the_side_kicking_off_may_enter_the_circle(side, nearest):
    match = Match(APP, duels.SCENES[side], {"red": puppet(lambda match: Intent(Steer((1, 0))))})
    while not match.get("ball", Restart).taken and match.tick < 300:
        match.step()
    assert units(match, "red")[0] == pytest.approx(-nearest, abs=2)
    assert match.get("red", Percept).readings == {
        "phase": "my_kickoff" if side == "red" else "their_kickoff"
    }


def test_nobody_crosses_the_halfway_line_before_the_kick_off():
    match = Match(APP, SCENE, {"red": puppet(lambda match: Intent(Steer((1, 1))))})
    advance(match, 400)
    assert units(match, "red")[:2] == pytest.approx([-15, 185])


def test_the_recordings_follow_its_laws(shared_data):
    """Rows in which neither person changed keys, played again from their recorded start."""
    rows = duels.Rows.of(
        read_play_tables([shared_data / "people/tables/p79.csv.gz"], ["move", "kick"])
    )
    steady = (np.diff(rows.labels) == 0) & (rows.labels[1:] < 9) & ~rows.paused[1:]
    misses = []
    for row in np.flatnonzero(steady[:-1])[::3] + 1:
        own, ball, rival = rows.state[row].reshape(3, 4)
        if math.dist(ball[:2], rival[:2]) > 80 and math.dist(own[:2], rival[:2]) > 60:
            label = rows.labels[row]
            match = placed(
                lambda m, n=label: action_set_of(m, "red").intents[n],
                red=own,
                ball=ball,
                blue=rival,
            )
            advance(match, 6)
            misses.append(
                np.abs(
                    np.r_[units(match, "red"), units(match, "ball")] - rows.state[row + 1, :8]
                ).max()
            )
            match.close()
    assert len(misses) > 100
    assert np.mean(np.array(misses) < 3) > 0.9


def test_the_bundled_clones_play_at_either_end_and_score():
    opponents = [read_brain(path) for path in bundled_opponents(SCENE)]
    assert len({brain.manifest.label for brain in opponents}) >= 4
    for role, end in (("red", 1), ("blue", -1)):
        lineup = {role: [brain_seat(APP, SCENE, role, opponents[-1].path)]}
        with Match(APP, duels.SCENES[role], lineup, game_seed(0, 1)) as match:
            while match.outcome is None and match.seconds < 90:
                match.step()
            assert (match.outcome, end * match.get("ball", Spatial).x > 9) == (role, True)


def test_a_persons_table_becomes_a_brain_that_beats_the_key_table_and_plays(
    cli, shared_data, tmp_path
):
    table = shared_data / "people/tables/p60.csv.gz"
    first = read_play_tables([table], ["move", "kick"])
    brief = first.only([first.segments[0]._replace(stop=1200)])
    clone.Clone.learn(brief, None, 0, lambda share: None).save(tmp_path / "p60.brain")
    report = cli("clone", "report", tmp_path / "p60.brain", table, "-o", tmp_path / "r.html")
    assert "predicts better than the key table" in report.out
    rows, _ = duels.play(read_brain(tmp_path / "p60.brain"), read_brain(PRIOR), 300, 0)
    assert np.mean(np.diff(rows.labels % 9) != 0) == pytest.approx(0.316, abs=0.12)


def test_a_match_goes_to_three_and_the_side_that_conceded_kicks_off():
    run = RunOptions("duel").prepare(APP)
    rounds, kick_offs = Rounds(run, {}), []
    for scorer in (1, -1, 1, 1):
        assert rounds.winner is None
        kick_offs.append(rounds.match.get("ball", Restart).side)
        match, rounds.match.get("ball", Spatial).x = rounds.match, scorer * 9.5
        rounds.tick()
        standing = rounds.winner, dict(rounds.score)
        while rounds.match is match:
            rounds.tick()
    assert kick_offs == ["red", "blue", "red", "blue"]
    assert standing == ("Red", {"Red": 3, "Blue": 1})
    assert (rounds.score, rounds.match.get("ball", Restart).side) == ({}, "red")


def test_a_pads_points_become_a_table_and_a_clone_for_the_other_end(cli, tmp_path):
    run = RunOptions("duel", seconds=6).prepare(APP)
    pad = Controls("pad", "Simulated")
    rounds = Rounds(run, run.lineup() | {"blue": [person_seat(Person("Ada", pad))]}, tmp_path)
    while rounds.number < 4:  # she runs for her own right touchline, holding the kick
        pad.move_stick(-1, 1)
        pad.press("a")
        rounds.tick()
    rounds.close()
    assert verify(APP, read_log(rounds.recorded[0])) is None

    assert cli("export", *rounds.recorded, "--play-table", "-o", tmp_path / "t.csv").status == 0
    hers = [row for row in csv.DictReader((tmp_path / "t.csv").open()) if row["player"] == "Ada"]
    assert {(row["move"], row["kick"]) for row in hers} == {("NE", "1")}
    assert [hers[0][name] for name in ("self_x", "rival_x", "phase")] == [
        "-277.5",
        "277.5",
        "their_kickoff",
    ]

    assert clones.refresh(APP, run.scene, "Ada", archive.list_rounds([tmp_path], "duel")) == {}
    (seat,) = SeatChoices(run, run.lineup()).clone("Ada", "red")
    with Match(APP, SCENE, {"red": [seat]}) as match:
        advance(match, 90)
        intent = match.get("red", Actor).intent
        assert (seat.name, intent.act, np.sign(intent.move.velocity).tolist()) == (
            "Clone of Ada",
            KICK,
            [1, 1],
        )
    (moment, *_) = (
        Explainer(APP, SCENE, seat.brain, "blue")
        .explain([0, 0, 0, 0, 5, 1, -2, 2, 0, 0, 0, 0])
        .moments
    )
    assert (moment.action, moment.view[4] > 0) == ("NW_kick", True)


def test_a_bundled_opponent_is_rewound_taken_over_and_corrected_in_a_copy(tmp_path):
    run, pad = RunOptions("duel", seconds=5).prepare(APP), Controls("pad", "Simulated")
    seat_choices = SeatChoices(run, run.lineup())
    lineup = {role: seat_choices.choices(role)[0] for role in run.scene.roles}
    hands, corrections = (
        TakeoverControls(run.scene, {}),
        Corrections(run.scene, seat_choices, lineup, tmp_path),
    )
    seated, first, second = hands.seat(lineup), MemoryLog(), MemoryLog()
    with run.match(seated, 0, first) as match:
        match.play()
    with resume(APP, first.log(), 100, seated, second) as match:
        hands.choose("blue", pad)
        pad.move_stick(0, 1)
        match.play()
    assert second.log().rows[100].state == first.log().rows[100].state
    assert corrections.keep(second.log())
    clones.refresh(
        APP, run.scene, hands.holders["blue"].name, archive.list_rounds([tmp_path], "duel")
    )
    after = corrections.after()
    assert after["blue"][0].name == f"{lineup['blue'][0].name}, corrected"
    assert after["red"] == lineup["red"]


def test_an_outside_agent_holds_its_kick_as_it_runs():
    env = parallel_env("duel")
    env.reset(seed=0)
    seen, *_ = env.step({"red": env.action_names("red").index("N_kick")})
    assert seen["red"][3] == pytest.approx(sum(6.3 / 60 * 0.96**n for n in range(1, 7)))
    env.close()


def test_a_brain_of_another_game_and_another_body_are_refused(cli, football):
    assert (
        cli("tournament", "bundled", "scripted", "--scene=duel", "--games=1", "--seconds=1").status
        == 0
    )
    foreign = cli("simulate", "football", "--seat", f"offence={PRIOR}")
    assert (foreign.status, "looks at 'rival_x'" in foreign.err) == (2, True)
    assert "--body hopper" in cli("simulate", "duel", "--body", "hopper").err

"""The team game: passing, the bundled players, and clones in any seat."""

import csv
import math
from collections import Counter

import pytest

from support import team_play
from support.playing import advance, puppet
from touchline.components.intent import Act, Actor, Intent, Steer
from touchline.components.spatial import Spatial
from touchline.content.duel.components import Restart
from touchline.engine.env import parallel_env
from touchline.engine.explaining import Explainer
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.players import archive, cards, clones
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.rewinding import resume
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import verify
from touchline.engine.seats import action_set_of
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.app.session.seat_choices import SeatChoices, with_team_keys
from touchline.systems.app.session.takeover import Corrections, TakeoverControls
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat

APP = team_play.APP


@pytest.mark.parametrize("side", [2, 5])
def test_outside_agents_see_the_same_values_at_any_size(side):
    env = parallel_env("teams", settings={"side": side})
    seen, infos = env.reset(seed=0)
    assert env.agents == [f"{role}_{n}" for role in ("red", "blue") for n in range(1, side + 1)]
    assert {each.shape for each in seen.values()} == {(31,)}
    assert infos["red_1"].get("absent", []) == ["red3", "blue3"] * (side == 2)
    assert seen[f"red_{side}"][0] < -9 < 9 < seen[f"blue_{side}"][4]  # each keeper sees itself
    assert seen[f"blue_{side}"][28:30].tolist() == [side - 1, 0]
    assert env.step({"red_1": 1})[0]["red_1"][2] > 0.5
    env.close()


@pytest.mark.parametrize("side", ["1", "6", "2.5"])
def test_other_sizes_are_refused(cli, side):
    ran = cli("simulate", "teams", "--set", f"side={side}")
    assert (ran.status, "from 2 to 5" in ran.err) == (2, True)


@pytest.mark.parametrize(("way", "receiver"), [((1, 1), "red_2"), ((-1, 0), "red_3")])
def test_a_pass_finds_the_mate_that_way_even_behind_the_passer(way, receiver):
    passing = Intent(Steer(way), act=Act("pass"), interrupts=True)
    with Match(APP, open_scene(APP, "teams"), {"red_1": puppet(lambda match: passing)}) as match:
        match.get("ball", Restart).taken = True
        places = {"red_1": (-0.9, 0), "red_2": (2, 5), "red_3": (-6, 2), "blue_1": (3, -4)}
        for name, (x, y) in places.items():
            match.get(name, Spatial).x, match.get(name, Spatial).y = x, y
        events = [(each.name, {each.actor, each.other}) for each in advance(match, 100)]
        assert events[:2] == [("strike", {"red_1", receiver}), ("contact", {receiver, "ball"})]


def test_a_pass_to_the_keeper_stops_short_of_the_goal():
    scene, passing = open_scene(APP, "teams", {"side": 2}), Intent(act=Act("pass"))
    with Match(APP, scene, {"red_1": puppet(lambda match: passing)}) as match:
        ball, keeper = match.get("ball", Spatial), match.get("red_2", Spatial)
        match.get("ball", Restart).taken = True
        ball.x, match.get("red_1", Spatial).x, match.get("red_1", Spatial).y = -9, -8.2, 0
        keeper.x, keeper.y = -11.5, 0
        advance(match, 1)
        keeper.y = 5  # who is not there to stop it
        assert ball.vx < -1
        advance(match, 200)
        assert match.outcome is None


@pytest.mark.parametrize("who", ["scripted:passer", None], ids=["script", "clone"])
def test_bundled_teams_spread_out_and_pass_where_chasers_crowd_the_ball(who):
    """Who wins takes many points to tell, so `benchmarks/teams.py` measures that."""
    team, chasers = team_play.play(who, "scripted:chaser", 3, points=2, seed=3, seconds=12)
    assert team.passes > 1 + chasers.passes
    assert team.mean("spacing") > 2 * chasers.mean("spacing")
    assert team.mean("crowding") < chasers.mean("crowding") / 2


def test_with_the_ball_lost_one_goes_for_it_one_marks_and_one_keeps_goal():
    run = RunOptions("teams", seats={"red": "scripted"}).prepare(APP)
    with Match(APP, run.scene, {"red": run.lineup()["red"]}) as match:
        match.get("ball", Restart).taken = True
        places = {"blue_1": (-4, 4), "blue_2": (-7, -3), "ball": (-4.7, 4), "red_1": (3, 4)}
        for name, (x, y) in places.items():
            match.get(name, Spatial).x, match.get(name, Spatial).y = x, y
        match.get("red_2", Spatial).x = -1.0
        advance(match, 130)
        at = {name: each[:2] for name, each in match.history[0].items()}
    assert math.dist(at["red_1"], at["ball"]) < 2.5
    assert math.dist(at["red_2"], at["blue_2"]) < 2
    assert math.dist(at["red_3"], (-12.5, 0)) < 2


def test_one_persons_points_make_a_clone_that_fills_a_larger_team_at_the_other_end(cli, tmp_path):
    run = RunOptions("teams", seconds=5, settings={"side": "2"}).prepare(APP)
    pad = Controls("pad", "Simulated")
    rounds = Rounds(run, {"blue_2": [person_seat(Person("Ada", pad))]}, tmp_path)
    while rounds.number < 3:  # she runs up the screen and away from her goal, tapping pass
        pad.move_stick(-1, 1)
        (pad.press if rounds.match.tick % 36 < 18 else pad.release)("x")
        rounds.tick()
    rounds.close()
    assert verify(APP, read_log(rounds.recorded[0])) is None

    assert cli("export", *rounds.recorded, "--play-table", "-o", tmp_path / "t.csv").status == 0
    hers = [row for row in csv.DictReader((tmp_path / "t.csv").open()) if row["player"] == "Ada"]
    assert {row["move"] + row["kick"] + row["pass"] for row in hers} == {"NE00", "NE01"}
    places = [float(hers[0][f"{thing}_x"]) for thing in ("self", "mate", "rival", "rival2")]
    assert places == pytest.approx([-10, -4, 4, 10], abs=0.5)
    assert hers[0]["mate2_x"] == ""

    assert clones.refresh(APP, run.scene, "Ada", archive.list_rounds([tmp_path], "teams")) == {}
    larger = RunOptions("teams", settings={"side": "4"}).prepare(APP)
    seats, done = SeatChoices(larger, {"red": []}).clone("Ada", "red"), Counter()
    with Match(APP, larger.scene, {"red": seats}) as match:
        actions = action_set_of(match, "red_1")
        for _ in range(25):
            advance(match, 6)
            intents = (match.get(f"red_{n}", Actor).intent for n in range(1, 5))
            done.update(actions.names[actions.label(each, (0, 0))] for each in intents)
    assert done["NE"] + done["NE_pass"] > 35, done  # the bundled clone has about 2
    assert done["NE_pass"]


def test_any_player_of_a_team_is_rewound_and_taken_over(tmp_path):
    assert fits_a_memory_log(open_scene(APP, "teams", {"side": 5}))
    run = RunOptions("teams", seconds=2, settings={"side": "2"}).prepare(APP)
    lineup, pad = with_team_keys(run.scene, run.lineup()), Controls("pad", "Simulated")
    hands = TakeoverControls(run.scene, {})
    seated, first, second = hands.seat(lineup), MemoryLog(), MemoryLog()
    assert [*hands.holders] == ["red_1", "red_2", "blue_1", "blue_2"]
    with run.match(seated, 0, first) as match:
        match.play()
    with resume(APP, first.log(), 60, seated, second) as match:
        hands.choose("blue_2", pad)
        pad.move_stick(0, 1)
        match.play()
    assert second.log().rows[60].state == first.log().rows[60].state
    assert second.log().rows[-1].state["blue_2"][5] > 3
    corrections = Corrections(run.scene, SeatChoices(run, lineup), lineup, tmp_path)
    assert corrections.keep(second.log())
    assert corrections.made[0].actor == "blue_2"


def test_what_a_clone_heeds_is_told_in_plain_words():
    scene = open_scene(APP, "teams")
    explainer = Explainer(APP, scene, read_brain(scene.bundled_brains / "red.brain"))
    heeds = explainer.explain([math.sin(n) for n in range(28)] + [0, 1, 1]).heeds
    assert heeds.keys() == {"self", "ball", "own side", "other side", "own keys", "phase"}


def test_the_bundled_clones_card_counts_its_rounds_and_has_a_held_out_figure():
    (card,) = cards.cards_of(open_scene(APP, "teams"))
    assert (card.learned_from, 0.5 < card.foresight < 1) == ("432 rounds", True)

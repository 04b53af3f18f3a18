import itertools
import math
import statistics

import pytest

from support.playing import SCRIPTED, advance, play_seeds, puppet
from touchline.components.intent import IDLE, Act, Actor, Intent, Steer
from touchline.components.motor import MotorStatus
from touchline.components.spatial import Spatial
from touchline.content.football.components import Striker
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.seats import make_lineup

AWAY = {"defence": (-20, 9), "keeper": (-20, -9)}


def staged(app, intent, **places):
    """The offence holds one intent, and shoots without error. The others stand where put."""
    x, y = places.pop("offence", (-6.0, 0.0))
    scene = open_scene(app, "football", {"offence_x": [x, x], "offence_y": [y, y]})
    match = Match(app, scene, {"offence": puppet(lambda match: intent)})
    match.get("offence", Striker).shot_error = 0
    for name, place in (AWAY | places).items():
        match.get(name, Spatial).x, match.get(name, Spatial).y = place
    return match


def shot(y):
    return Intent(act=Act("shoot", (0, y)))


@pytest.mark.parametrize(("name", "side"), [("left", 2.2), ("centre", 0), ("right", -2.2)])
def test_each_shot_scores_where_it_is_aimed(app, football, name, side):
    action = football.roles["offence"].actions[f"shoot_{name}"]
    match = staged(app, Intent(act=Act(action.act, action.target)))
    assert match.play() == "goal"
    assert match.get("ball", Spatial).y == pytest.approx(side, abs=0.15)


def test_the_net_stops_the_ball(app):
    match = staged(app, shot(1))
    match.play()
    advance(match, 90)
    assert 0 < match.get("ball", Spatial).x < 1.6


def test_a_wide_shot_is_out(app):
    assert staged(app, shot(3.6)).play() == "out"


def test_dribbling_over_a_touchline_is_out(app):
    assert staged(app, Intent(Steer((0, -3.2)))).play() == "out"


def test_doing_nothing_runs_out_of_time(app):
    match = staged(app, IDLE)
    assert (match.play(), match.seconds) == ("timeout", 15)


@pytest.mark.parametrize(("guard", "outcome"), [("defence", "tackled"), ("keeper", "saved")])
@pytest.mark.parametrize("intent", [shot(0), Intent(Steer((3.2, 0)))], ids=["shot", "dribble"])
def test_a_touch_wins_the_ball(app, guard, outcome, intent):
    assert staged(app, intent, **{guard: (-3, 0.4)}).play() == outcome


def test_no_shot_is_too_fast_to_touch(app):
    for offset in range(10):
        match = staged(app, shot(0), defence=(-3 + offset / 10, 0.53))
        match.get("offence", Striker).shot_speed = 90
        assert match.play() == "tackled"


@pytest.mark.parametrize("speed", [11, 30, 100])
def test_the_ball_rebounds_from_a_post(app, speed):
    match = staged(app, shot(3.06), offence=(-6.0, 3.06))
    match.get("offence", Striker).shot_speed = speed
    while not any("goal.left_post" in (e.actor, e.other) for e in advance(match, 1)):
        assert match.outcome is None
    assert match.get("ball", Spatial).vx < -0.5 * speed


def test_the_striker_can_collect_a_rebound(app):
    match = staged(app, shot(3.06), offence=(-4.0, 3.06))
    assert [event.name for event in advance(match, 150)].count("kick") >= 2


def test_a_shot_without_the_ball_is_refused(app):
    match = staged(app, shot(0), offence=(-20.0, 0.0))
    assert [event.name for event in advance(match, 60)].count("shoot") == 1
    assert match.get("offence", MotorStatus).outcome == "refused"
    assert "ball" not in match.get("offence", Actor).facts


def test_a_loose_ball_rolls_to_a_stop(app):
    match = staged(app, shot(0), offence=(-20.0, 0.0))
    match.get("offence", Striker).shot_speed = 4
    advance(match, 300)
    ball = match.get("ball", Spatial)
    assert (ball.vx, ball.x) == (0, pytest.approx(-19.55 + 4**2 / (2 * 1.2), abs=0.1))


def played(app, football, styles, games, recorded=False):
    lineup = make_lineup(app, football, {role: f"scripted:{s}" for role, s in styles.items()})
    return play_seeds(app, football, lineup, range(1000, 1000 + games), recorded)


def test_scripted_match_ups_are_balanced(app, football):
    every = itertools.product(*(role.styles for role in football.roles.values()))
    games = [
        (ending.outcome, ending.seconds)
        for styles in every
        for ending in played(app, football, dict(zip(SCRIPTED, styles, strict=True)), 20)
    ]
    assert len(games) == 8 * 20
    assert 0.35 <= statistics.mean(outcome == "goal" for outcome, _ in games) <= 0.60
    assert 5 <= statistics.mean(seconds for _, seconds in games) <= 7


@pytest.mark.parametrize(
    ("role", "trait", "gap"),
    [
        ("offence", lambda at: abs(at[1]), 1.5),
        ("defence", lambda at: at[0], 3),
        ("keeper", lambda at: math.hypot(*at[:2]), 0.8),
    ],
)
def test_the_two_styles_of_a_role_play_in_different_places(app, football, role, trait, gap):
    usual = {name: next(iter(each.styles)) for name, each in football.roles.items()}
    first, second = (
        statistics.mean(
            trait(row.state[role])
            for ending in played(app, football, usual | {role: style}, 8, recorded=True)
            for row in ending.journal.rows
        )
        for style in football.roles[role].styles
    )
    assert abs(first - second) > gap


def test_the_bundled_brains_say_that_they_learned_from_scripts(app, football):
    seats = [seat for seats in make_lineup(app, football).values() for seat in seats]
    assert [(seat.source, seat.name) for seat in seats] == [("brain", "Clone of a script")] * 3

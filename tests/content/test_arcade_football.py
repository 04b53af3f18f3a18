import math
from collections import Counter

import pytest

from support.playing import SCRIPTED, advance, puppet
from touchline.components.intent import IDLE, Act, Actor, Intent, Steer
from touchline.components.motor import MotorStatus
from touchline.components.readout import Bar
from touchline.components.spatial import Spatial
from touchline.content.football.components import Guard, Striker
from touchline.content.football.stamina import Stamina
from touchline.engine.env import parallel_env
from touchline.engine.games import open_scene
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.match import Match, can_play_together, play_together
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.verify import verify
from touchline.engine.seats import bundled_brain, bundled_prior, make_lineup
from touchline.systems.app.devices.sound import SOUNDS
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat

AWAY = {"offence": (-20, 0), "defence": (-20, 9), "keeper": (-20, -9)}


@pytest.fixture
def arcade(app):
    return open_scene(app, "football_arcade")


def staged(app, role, others=None, journal=None, **places):
    """A match, and the controls of the person in one role. Shots are exact."""
    x, y = (AWAY | places)["offence"]
    scene = open_scene(app, "football_arcade", {"offence_x": [x, x], "offence_y": [y, y]})
    controls = Controls("pad", "Pad 1")
    lineup = {role: [person_seat(Person("Ada", controls))]} | (others or {})
    match = Match(app, scene, lineup, journal=journal)
    match.get("offence", Striker).shot_error = 0
    for name in ("defence", "keeper"):
        match.get(name, Spatial).x, match.get(name, Spatial).y = (AWAY | places)[name]
    advance(match, 1)
    return match, controls


def tap(controls, button):
    controls.press(button)
    controls.release(button)


def speed_of(match, actor):
    return math.hypot(match.get(actor, Spatial).vx, match.get(actor, Spatial).vy)


@pytest.mark.parametrize(("role", "top"), [("offence", 3.2), ("defence", 2.8), ("keeper", 2.8)])
def test_a_sprint_is_fast_until_the_bar_is_empty_and_then_slow(app, role, top):
    match, controls = staged(app, role)
    bar = match.get(role, Bar)
    fresh = bar.colour
    controls.press("righttrigger")
    assert (advance(match, 30), bar.value) == ([], 1)  # standing costs nothing
    controls.move_stick(0, 1)
    events = advance(match, 45)
    assert speed_of(match, role) == pytest.approx(1.4 * top)
    assert bar.value == pytest.approx(0.5, abs=0.03)
    events += advance(match, 75)
    assert speed_of(match, role) == pytest.approx(0.8 * top)
    assert [event.name for event in events] == ["sprint", "winded"]
    assert bar.colour != fresh
    controls.release("righttrigger")
    advance(match, 90)
    assert (speed_of(match, role), bar.colour) == (pytest.approx(top), fresh)


@pytest.mark.parametrize(("presses", "outcome"), [(0, None), (1, "tackled")])
def test_a_lunge_wins_a_ball_that_is_out_of_reach(app, presses, outcome):
    match, controls = staged(app, "defence", defence=(-18.2, 1.3))
    for _ in range(presses):
        tap(controls, "a")
    assert [event.name for event in advance(match, 20)].count("lunge") == presses
    assert match.outcome == outcome


def test_a_defender_who_misses_is_beaten_however_he_mashes_the_button(app):
    run = {"offence": puppet(lambda match: Intent(Steer((3.2, 0))))}
    match, controls = staged(app, "defence", run, defence=(-16, 0.9))
    events = []
    for _ in range(5):
        tap(controls, "a")
        events += advance(match, 4)
    match.get("defence", Spatial).y = 0.42  # the ball passes within his usual reach
    events += advance(match, 100)
    assert [event.name for event in events].count("lunge") == 1
    assert match.outcome is None
    assert match.get("offence", Spatial).x > match.get("defence", Spatial).x + 2
    assert match.get("defence", Guard).reach == 0.45


@pytest.mark.parametrize("side", [2.2, -2.2])
@pytest.mark.parametrize(("button", "saves"), [("x", 2.2), ("b", -2.2), ("a", None)])
def test_a_dive_saves_only_a_shot_on_its_own_side(app, side, button, saves):
    shot = {"offence": puppet(lambda match: Intent(act=Act("shoot", (0, side))))}
    match, controls = staged(app, "keeper", shot, offence=(-7, 0), keeper=(-1, 0))
    advance(match, 15)
    tap(controls, button)
    assert match.play() == ("saved" if side == saves else "goal")


@pytest.mark.parametrize("wait", range(6))
def test_a_shot_out_of_a_sprint_is_learned_from(app, wait):
    match, controls = staged(app, "offence", journal=(log := MemoryLog()), offence=(-9, 0))
    controls.move_stick(0, 1)
    controls.press("righttrigger")
    advance(match, 30 + wait)
    tap(controls, "x")
    match.play()
    done = Counter(each.action for each in examples_by_role(log.log(), match.scene)["offence"])
    assert (done["shoot_left"], done["sprint_0"] >= 5) == (1, True)


def together(app, scene, seats, games):
    lineup = make_lineup(app, scene, seats)
    assert can_play_together(app, scene, lineup)
    journals = [MemoryLog() for _ in range(games)]
    with play_together(app, scene, [(lineup, *each) for each in enumerate(journals)]) as batch:
        while batch.in_play.any():
            batch.step()
    return [each.log() for each in journals]


@pytest.mark.parametrize("seats", [SCRIPTED, {}], ids=["scripts", "bundled clones"])
def test_they_use_every_button_alone_as_together_and_their_logs_verify(app, arcade, seats):
    logs = together(app, arcade, seats, 16)
    events = {(each.actor, each.name) for log in logs for row in log.rows for each in row.events}
    assert events >= {("defence", "lunge"), ("keeper", "dive")} | {(r, "sprint") for r in AWAY}
    for log in logs[:2]:
        assert verify(app, log) is None
        with Match(
            app,
            arcade,
            make_lineup(app, arcade, seats),
            log.header.seed,
            journal=(alone := MemoryLog()),
        ) as match:
            match.play()
        assert [(row.state, row.events, row.bars) for row in alone.log().rows] == [
            (row.state, row.events, row.bars) for row in log.rows
        ]


def test_a_match_that_restarts_in_a_batch_is_fresh(app, arcade):
    lineup = make_lineup(app, arcade, SCRIPTED)
    with play_together(app, arcade, [(lineup, seed, None) for seed in (0, 1)]) as batch:
        first, again = batch.matches
        while again.get("keeper", MotorStatus).motion != "dive":
            batch.step()
            assert batch.clock.tick < 900
        batch.restart([(first, 5, None), (again, 5, None)])
        batch.step()
        assert again.get("keeper", Actor).facts == {"breath", "footing"}
        assert (again.get("keeper", Guard).reach, again.get("offence", Stamina).left) == (0.7, 1)


@pytest.mark.parametrize("brain_of", [bundled_brain, bundled_prior], ids=["layered", "network"])
def test_brains_of_the_papers_rules_play_without_the_buttons(app, football, arcade, brain_of):
    logs = together(app, arcade, {role: str(brain_of(football, role)) for role in AWAY}, 6)
    motions = {motion for log in logs for row in log.rows for motion in row.started.values()}
    assert motions == {"stand", "run", "shoot"}


def test_arcade_clones_play_by_the_papers_rules(app, football, arcade):
    logs = together(app, football, {role: str(bundled_brain(arcade, role)) for role in AWAY}, 4)
    assert {log.outcome for log in logs} <= {"goal", "tackled", "saved"}
    for log in logs:  # the defender still presses
        assert min(math.dist(r.state["defence"][:2], r.state["ball"][:2]) for r in log.rows) < 2.5


def test_each_button_has_a_sound_of_its_own(arcade):
    sounds = {arcade.view.sounds[event] for event in ("sprint", "winded", "lunge", "dive", "kick")}
    assert len(sounds & SOUNDS.keys()) == 5


def test_the_papers_rules_run_none_of_this(app, football, arcade):
    def systems(scene):
        with Match(app, scene, {"offence": puppet(lambda match: IDLE)}) as match:
            return {entry.name for entry in match.batch.built}

    added = systems(arcade) - systems(football)
    assert added == {"spend_stamina", "show_stamina", "pace_runners", "carry_out_leaps"}


def test_an_outside_agent_sprints_and_sees_its_stamina():
    env = parallel_env("football_arcade")
    env.reset(seed=0)
    sprint = [*env.scene.roles["offence"].actions].index("sprint_0")
    for _ in range(6):
        seen = env.step({"offence": sprint, "defence": 0, "keeper": 0})[0]["offence"]
    assert (seen[2], seen[16]) == pytest.approx((1.4 * 3.2, 0.6), abs=0.02)
    env.close()

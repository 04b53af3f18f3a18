"""Entities come and go at any tick, and everything that reads a match follows them."""

import copy
import csv
import functools
import math
import shutil
from dataclasses import dataclass

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

from support.desktop import ROOT
from support.playing import SCRIPTED, advance, hurry, puppet
from touchline.components.intent import Act, Actor, Intent, Seek, Steer
from touchline.components.look import Look
from touchline.components.motor import Motor
from touchline.components.percept import ABSENT, Percept
from touchline.components.readout import Bar, Label
from touchline.components.spatial import Name, Obstacle, Scatter, Spatial, Tracked
from touchline.content.football.components import Carrier
from touchline.engine.env import parallel_env, single_env, vector_env
from touchline.engine.errors import InputError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_app, load_game, open_scene
from touchline.engine.learning.examples import examples_by_role
from touchline.engine.match import Match
from touchline.engine.perception import recall
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.playback import Playback, recorded_scene
from touchline.engine.runs.rewinding import resume
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import Stage
from touchline.engine.seats import make_lineup
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat

BARRELS = ROOT / "tests/fixtures/barrels"


def at_tick(tick, do):
    def build(match):
        return lambda: do(match) if match.tick == tick else None

    return build


def delete(name):
    return lambda match: match.world.delete(match.entities[name])


def game(tmp_path, content, plugin=""):
    """The barrels, with more content and more of `register`."""
    folder = shutil.copytree(BARRELS, tmp_path / "game")
    with (folder / "barrels.toml").open("a") as file:
        file.write(content)
    with (folder / "plugin.py").open("a") as file:
        file.write(plugin)
    return folder


def rewritten(tmp_path, old, new, content=""):
    file = game(tmp_path, content) / "barrels.toml"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    return file.parent


@pytest.fixture(scope="module")
def barrel_logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("barrels")
    list(simulate(RunOptions(str(BARRELS), logs=folder).prepare(), games=12))
    return folder


@pytest.fixture
def barrel_log(barrel_logs):
    return read_log(next(barrel_logs.glob("*seed0.jsonl")))


@pytest.mark.slow
def test_a_clone_learns_to_dodge_what_is_spawned(cli, barrel_logs, tmp_path):
    def survived(**options):
        run = RunOptions(str(BARRELS), 9, **options).prepare()
        return sum(each.outcome == "timeout" for each in simulate(run, 30))

    assert cli("train", barrel_logs, "-o", tmp_path).status == 0
    assert survived(brains=tmp_path) >= 27
    app = load_app()
    assert Match(app, open_scene(app, str(BARRELS)), {}).play() == "hit"


@pytest.mark.parametrize("method", ["layered", "knn"])
def test_other_methods_learn_from_absent_things_and_fields(cli, barrel_logs, tmp_path, method):
    logs = sorted(barrel_logs.iterdir())[:5]
    assert cli("train", *logs, "-o", tmp_path, "--method", method).status == 0
    run = RunOptions(str(BARRELS), 9, brains=tmp_path).prepare()
    features = {each.of for each in run.lineup()["dodger"][0].brain.manifest.features}
    assert features == {"dodger", "barrel", "barrel2", "self_health_points"}
    assert np.mean([each.seconds for each in simulate(run, 8)]) > 4  # standing lasts about 2 s


def test_training_sees_what_the_player_saw(app):
    scene, journal, seen = open_scene(app, str(BARRELS), {"every": 40}), MemoryLog(), {}

    def watch(match):
        seen[match.tick] = recall("dodger", match.get("dodger", Percept), match.history, 6)

    app.add_system(Stage.DECIDE, lambda match: functools.partial(watch, match))
    Match(app, scene, make_lineup(app, scene), journal=journal).play()
    examples = examples_by_role(journal.log(), scene)["dodger"]
    assert {each.subjects.count(ABSENT) for each in examples} == {0, 1, 2}
    for each in examples:
        np.testing.assert_array_equal(each.view(6), seen[each.tick])


def test_a_log_of_spawns_verifies_and_is_rewound(app, barrel_log):
    load_game(app, BARRELS)
    assert verify(app, barrel_log) is None
    match = resume(app, barrel_log, 200, {})
    match.step()
    assert match.history[0] == barrel_log.rows[200].state


def test_a_replay_has_each_ticks_things_without_the_game(app, barrel_log):
    playback = Playback(app, barrel_log)
    for tick in (0, 31, 32, 500, 100, 599, 30, 147, 146, 0):
        playback.run_to(tick)
        shown = playback.match.world.query(Name, Look, Spatial)
        barrels = {name.text: at.x for name, look, at in shown if look.shape == "ball"}
        state = barrel_log.rows[tick].state
        assert barrels == {name: state[name][0] for name in state if name != "dodger"}
    assert barrel_log.rows[100].labels == {"thrower": Label("Barrels: 2")}
    assert barrel_log.rows[100].bars["dodger"].value == 1


def test_a_journal_that_forgets_its_start_keeps_what_was_spawned_then(app):
    scene, journal = open_scene(app, str(BARRELS)), MemoryLog(room=40)
    Match(app, scene, make_lineup(app, scene), journal=journal).play()
    playback = Playback(app, journal.log())
    assert not journal.whole
    assert playback.match.entities.keys() - {"thrower", "yard"} == journal.rows[0].state.keys()


def test_spawned_things_are_exported(cli, barrel_log, tmp_path):
    def exported(*flags):
        assert cli("export", barrel_log.path, *flags, "-o", tmp_path / "out.csv").status == 0
        return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))

    assert {"dodger", "barrel", "barrel_1"} <= {row["actor"] for row in exported()}
    first, *_, last = exported("--play-table")
    assert (first["barrel_x"], first["barrel2_x"], first["self_health_points"]) == ("", "", "1.0")
    assert float(last["barrel_vx"]) < -5


def test_an_agent_observes_the_nearest_the_next_and_its_fields():
    env = parallel_env(BARRELS, settings={"points": 3})
    observations, infos = env.reset(seed=1)
    assert infos["dodger"]["absent"] == ["barrel", "barrel2"]
    assert observations["dodger"][4:].tolist() == [24, 18, 0, 0] * 2 + [3]
    both, health = 0, set()
    while env.agents:
        observations, *_, infos = env.step({"dodger": 0})
        seen = observations["dodger"]
        assert env.observation_space("dodger").contains(seen)
        health.add(seen[-1])
        if "absent" not in infos["dodger"]:
            both += 1
            assert math.dist(seen[:2], seen[4:6]) < math.dist(seen[:2], seen[8:10])
    assert (both > 5, health) == (True, {3, 2, 1, 0})


MATES = """
[scene.barrels.entities.mate]
is_a = "character"
count = 0
components.Actor = { role = "dodger" }
components.Scatter = { x = [0, 1], y = [4, 5] }
"""
COMING_AND_GOING = """
    def change(match):
        def tick():
            if match.tick in (10, 20):
                match.spawn("mate")
            if match.tick == 40:
                match.world.delete(match.entities["mate_1"])
        return tick

    app.add_system(Stage.RULES, change)
"""


def test_agents_join_when_spawned_and_leave_when_deleted(tmp_path):
    env = parallel_env(game(tmp_path, MATES, COMING_AND_GOING))
    env.reset(seed=0)
    present, ended = [], []
    for _ in range(8):
        observations, _, terminated, *_ = env.step(dict.fromkeys(env.agents, 1))
        present.append(len(env.agents))
        ended += [agent for agent, done in terminated.items() if done]
    assert (present, ended) == ([1, 2, 2, 3, 3, 3, 2, 2], ["mate_1"])
    assert observations["mate_2"][2] > 2  # it runs as it is told
    env.step({"mate_1": 0})
    parallel_api_test(env, num_cycles=30)


def test_in_a_vector_an_agent_waits_for_its_actor_and_its_game_ends_with_it(tmp_path):
    folder = game(tmp_path, MATES, COMING_AND_GOING)
    envs = vector_env(folder, matches=2, agents=["mate_1"])
    envs.reset(seed=0)
    steps = [envs.step({"mate_1": [1, 0]}) for _ in range(7)]
    assert [each[2]["mate_1"].all() for each in steps] == [False] * 4 + [True, False, False]
    assert (steps[3][0]["mate_1"][:, 2] > 2).tolist() == [True, False]


def test_ones_own_kind_twice_is_oneself_and_the_nearest_mate(app, tmp_path):
    folder = rewritten(tmp_path, '"barrel", "barrel"]', '"dodger"]', MATES)
    match = Match(app, open_scene(app, str(folder)), {})
    match.step()
    assert match.get("dodger", Percept).subjects == ("dodger", ABSENT)
    for x in (7, -3, 6):
        match.spawn("mate", Spatial(x))
    advance(match, 7)
    assert match.get("dodger", Percept).subjects == ("dodger", "mate_2")
    assert match.get("mate_1", Percept).subjects == ("mate_1", "mate_3")


def test_a_spawned_defender_is_seated_tackles_and_teaches(app, football):
    app.add_system(Stage.RULES, at_tick(5, delete("defence")))
    app.add_system(Stage.RULES, at_tick(20, lambda match: match.spawn("defender", Spatial(-15))))
    seats = {"offence": "scripted", "defence": "scripted"}
    lineup = make_lineup(app, football, seats) | {"offence": puppet(lambda match: Intent())}
    match = Match(app, football, lineup, journal=(journal := MemoryLog()))
    assert match.play() == "tackled"
    assert match.get("ball", Carrier).name == "defender_1"
    log = journal.log()
    assert verify(app, log) is None
    taught = examples_by_role(log, recorded_scene(load_app(), log))["defence"]
    assert {(each.actor, each.teacher.name) for each in taught if each.tick > 5} == {
        ("defender_1", "presser")
    }


@pytest.mark.parametrize("who", [SCRIPTED, {}], ids=["scripts", "brains"])
@pytest.mark.parametrize("name", ["offence", "defence", "keeper", "ball"])
def test_football_goes_on_without_anyone(app, football, who, name):
    app.add_system(Stage.RULES, at_tick(30, delete(name)))
    journal = MemoryLog()
    lineup = make_lineup(app, football, who)
    match = Match(app, football, lineup, journal=journal, stages=frozenset(Stage))
    advance(match, 40)
    hurry(match, lambda: match.outcome)
    assert not any(name in row.state or name in row.intents for row in list(journal.rows)[31:])
    assert verify(app, journal.log()) is None


def test_a_deleted_defender_does_not_tackle(app, football):
    def outcome(*, deleted):
        run = puppet(lambda match: Intent(Seek((-5, 0))))
        match = Match(app, football, {"offence": run})
        match.get("offence", Spatial).y = match.get("defence", Spatial).y = 0
        if deleted:
            delete("defence")(match)
        return match.play()

    assert (outcome(deleted=False), outcome(deleted=True)) == ("tackled", "timeout")


def test_any_system_can_pass_the_ball(app, football):
    shoot = puppet(lambda match: Intent(act=Act("shoot", (0, 0))) if match.tick > 9 else None)
    match = Match(app, football, {"offence": shoot})
    match.spawn("attacker", Spatial(-3, 2), name="winger")
    delete("keeper")(match)
    match.get("ball", Carrier).name = "winger"
    assert [event.actor for event in advance(match, 60) if event.name == "kick"] == ["winger"]
    assert (match.outcome, match.get("offence", Actor).facts) == ("goal", set())


@pytest.mark.parametrize("replaced", [False, True])
def test_a_rule_can_pass_to_a_player_in_the_tick_in_which_it_spawns_him(football, replaced):
    def substitute(match):
        def tick():
            if match.tick == 5:
                match.spawn("attacker", Spatial(-9, 8), name="winger")
                if replaced:
                    match.world.add(match.entities["ball"], Carrier())
                match.get("ball", Carrier).name = "winger"

        return tick

    app = load_app()
    app.add_system(Stage.DECIDE, substitute)
    match = Match(app, football, {})
    advance(match, 8)
    ball, facts = match.get("ball", Spatial), match.get("offence", Actor).facts
    assert math.dist((ball.x, ball.y), (-9, 8)) < 0.5
    assert (match.get("winger", Actor).facts, facts) == ({"ball"}, set())


def test_a_spawned_wall_stops_a_runner_until_it_is_deleted(app, football):
    match = Match(app, football, {"keeper": puppet(lambda match: Intent(Steer((0, 2))))})
    wall = match.world.spawn(Spatial(y=3), Obstacle(0.1, ((-5, 0), (0, 0))))
    advance(match, 180)
    assert match.get("keeper", Spatial).y == pytest.approx(2.6, abs=0.01)
    match.world.delete(wall)
    advance(match, 60)
    assert match.get("keeper", Spatial).y > 4


def test_a_kind_of_body_moves_from_when_it_appears(app, football):
    match = Match(app, football, {"late": puppet(lambda match: Intent(Steer((2, 0))))})
    advance(match, 5)
    motor = Motor(match.get("defence", Motor).tree, "point_mass")
    match.spawn("defender", Spatial(-9, 8), motor, name="late")
    advance(match, 60)
    assert match.get("late", Spatial).vx == pytest.approx(2, abs=0.01)


@dataclass
class Flag:
    pass


def test_a_system_starts_when_its_component_appears(app, football):
    ran = []
    app.add_system(Stage.RULES, at_tick(3, lambda match: match.world.spawn(Flag())))
    app.add_system(Stage.INPUT, lambda match: lambda: ran.append(match.tick), when=Flag)
    advance(Match(app, football, {}), 6)
    assert ran == [4, 5]


def test_two_systems_from_one_factory_both_run_and_reopening_replaces_them(app, tmp_path):
    more = """
    def noting(word):
        return lambda match: lambda: match.notes.setdefault("ran", []).append(word)

    app.add_system(Stage.RULES, noting("one"))
    app.add_system(Stage.RULES, noting("other"))
"""
    folder = str(game(tmp_path, "", more))
    open_scene(app, folder)
    match = Match(app, open_scene(app, folder), {})
    match.step()
    assert match.notes["ran"] == ["one", "other"]


def test_matches_share_no_list_that_content_gave(app, tmp_path):
    more = """
    @dataclass
    class Bag:
        items: list[str]

    app.add_components(Bag)
"""
    content = '[scene.barrels.entities.bag.components]\nBag = { items = ["a"] }\n'
    scene = open_scene(app, str(game(tmp_path, content, more)))
    first, second = (Match(app, scene, {}).get("bag", app.components["Bag"]) for _ in range(2))
    first.items.append("b")
    assert second.items == ["a"]


def test_an_actor_can_have_a_seat_of_its_own(cli, tmp_path):
    options = "--seat=defence_2=scripted:blocker", "--seconds=0.2", "--logs", tmp_path
    assert cli("simulate", "football_crowd", *options).status == 0
    seats = read_log(next(tmp_path.glob("*.jsonl"))).header.seats
    assert (seats["defence_2"][0].name, seats["defence_1"][0].source) == ("blocker", "brain")
    ran = cli("simulate", "football_crowd", "--seat=defense_2=scripted")
    assert (ran.status, "did you mean 'defence_2'" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("role", "file", "reason"),
    [
        ("defence", "keeper.brain", "take 'keeper' for itself"),
        ("defence", "keeper.prior.brain", "looks at 'defence_x'"),
        ("keeper", "offence.brain", "cannot shoot_centre"),
    ],
)
def test_a_brain_in_another_roles_seat_is_refused(app, football, role, file, reason):
    with pytest.raises(InputError, match=reason):
        make_lineup(app, football, {role: str(football.bundled_brains / file)})


@pytest.mark.parametrize("method", ["network", "knn"])
def test_a_brain_that_needs_more_subjects_is_refused(cli, barrel_logs, tmp_path, method):
    cli("train", *sorted(barrel_logs.iterdir())[:2], "-o", tmp_path / "b", "--method", method)
    fewer = rewritten(tmp_path, '"barrel", "barrel"]', '"barrel"]')
    ran = cli("simulate", fewer, "--brains", tmp_path / "b")
    assert (ran.status, "barrel2" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('field = "points"', 'field = "point"', r"fields\[0\].field: .* did you mean 'points'"),
        ('"Health", field = "points"', '"Look", field = "colour"', "only a number"),
        ("high = 2", 'of = "barrel3"', r"fields\[0\].of: unknown subject"),
        ("high = 2", "high = -1", "range is empty"),
        ('["dodger", ', '["doger", ', "did you mean 'dodger'"),
    ],
)
def test_a_wrong_observation_is_named(app, tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        open_scene(app, str(rewritten(tmp_path, old, new)))


def test_what_cannot_be_spawned_or_found_is_named(app, football):
    match = Match(app, football, make_lineup(app, football))
    with pytest.raises(KeyError, match="did you mean 'defender'"):
        match.spawn("defnder")
    with pytest.raises(KeyError, match="did you mean 'keeper'"):
        match.get("keper", Spatial)
    assert match.find("keper", Spatial) is match.find("keeper", Flag) is None


ACTIONS = """
[role.dodger.actions]
dash_left = { act = "run", direction = [0, 1], buttons = ["a"] }
dash_right = { act = "run", direction = [0, -1], buttons = ["a"] }
back = { direction = [-4, 3], buttons = ["b"] }
home = { target = [3, 3], buttons = ["x"] }
"""
WANTED = {
    "dash_right": ("a", Steer((0, -4)), Act("run")),
    "back": ("b", Steer((-3.2, 2.4)), None),
    "home": ("x", Seek((3, 3)), None),
}


@pytest.mark.parametrize("action", WANTED)
def test_an_action_keeps_every_field_for_agents_and_people(app, tmp_path, action):
    folder, (button, move, act) = game(tmp_path, ACTIONS), WANTED[action]
    env = parallel_env(folder, tmp_path / "logs")
    env.reset(seed=0)
    env.step({"dodger": env.action_names("dodger").index(action)})
    env.close()
    log = read_log(next((tmp_path / "logs").iterdir()))
    intent = log.rows[0].intents["dodger"].restore()
    assert (intent.move, intent.act) == (move, act)
    assert examples_by_role(log, env.scene)["dodger"][0].action == action

    pad = Controls("pad", "Simulated")
    match = Match(app, open_scene(app, str(folder)), {"dodger": [person_seat(Person("Ada", pad))]})
    pad.press(button)
    match.step()
    intent = match.get("dodger", Actor).intent
    assert (intent.move, intent.act) == (move, act)


@dataclass
class Odd:
    holds: object = None


def test_whatever_code_puts_in_a_component_the_log_stays_whole(app, football, tmp_path):
    def spawn(match):
        circular = Odd()
        circular.holds = circular
        for odd in (circular, Odd({(1, 2): 3}), Odd(np.zeros(2)), Odd(np.float32(1))):
            match.world.spawn(Spatial(np.float64(1)), Tracked(), odd)
        match.world.spawn(Name("decoy", ("ball",)), Spatial(), Actor("keeper"), Look("box", "red"))
        match.world.spawn(Label(7, "#f00"), Bar(math.nan, 0, "red"))

    app.add_components(Odd)
    app.add_system(Stage.RULES, at_tick(2, spawn))
    with Match(app, football, make_lineup(app, football), journal=LogWriter(tmp_path)) as match:
        advance(match, 9)
    log = read_log(next(tmp_path.glob("*.jsonl")))
    assert verify(app, log) is None
    (playback := Playback(app, log)).run_to(8)
    assert playback.match.get("decoy", Look) == Look("box")
    assert [*playback.row.labels.values()] == [Label("7")]


def test_a_copy_of_an_actor_gets_a_seat_of_its_own(app, football):
    def double(match):
        parts = copy.deepcopy(match.world.components(match.entities["defence"]))
        parts[Spatial].y += 6
        match.world.spawn(*parts.values())

    app.add_system(Stage.RULES, at_tick(30, double))
    match = Match(
        app, football, make_lineup(app, football, SCRIPTED), journal=(kept := MemoryLog())
    )
    advance(match, 90)
    assert match.get("defence_1", Spatial).vy < 0  # toward the ball, and not beside its original
    assert verify(app, kept.log()) is None


def test_decisions_are_filed_under_the_role_of_the_moment(app, football):
    swap = at_tick(60, lambda match: match.world.add(match.entities["defence"], Actor("keeper")))
    app.add_system(Stage.RULES, swap)
    match = Match(
        app, football, make_lineup(app, football, SCRIPTED), journal=(kept := MemoryLog())
    )
    advance(match, 120)
    taught = {
        (role, each.teacher.name, each.tick > 60, each.subjects[2])
        for role, examples in examples_by_role(kept.log(), football).items()
        for each in examples
        if each.actor == "defence"
    }
    assert taught == {("defence", "presser", False, "keeper"), ("keeper", "line", True, "defence")}


def test_the_ball_follows_a_carrier_whose_place_is_replaced(app, football):
    match = Match(app, football, {})
    match.world.add(match.entities["offence"], Spatial(-5, 7))
    match.spawn("defender", Scatter((-20, -20), (9, 9)))
    match.step()
    assert match.get("ball", Spatial).y == pytest.approx(7, abs=0.5)
    assert match.get("defender_1", Spatial).x == -20


KIDS = """
[object.kid]
is_a = "character"
components.Actor = { role = "dodger" }
"""


def changing(tick, code):
    return f"""
    def change(match):
        def tick():
            if match.tick == {tick}:
                {code}
        return tick

    app.add_system(Stage.RULES, change)
"""


def test_an_actor_from_an_object_can_be_seated_and_sees_itself(app, tmp_path):
    folder = game(tmp_path, KIDS, changing(20, 'match.spawn("kid")'))
    run = RunOptions(str(folder), seats={"kid_1": "scripted:careful"}).prepare()
    advance(match := run.match(run.lineup(), 0, None), 25)
    assert match.get("kid_1", Percept).subjects[0] == "kid_1"
    observation, _ = single_env(folder, "kid_1").reset(seed=0)  # which waits for it
    assert observation[:2].tolist() == [0, 0]


def test_an_agent_named_after_its_role_does_not_take_its_spawned_mates(tmp_path):
    env = parallel_env(
        game(tmp_path, MATES, COMING_AND_GOING), tmp_path / "logs", agents=["dodger"]
    )
    env.reset(seed=0)
    for _ in range(4):
        env.step({})
    env.close()
    seats = read_log(next((tmp_path / "logs").iterdir())).seats
    assert (env.possible_agents, seats["mate_1"][0].source) == (["dodger"], "scripted")


@pytest.mark.parametrize("tick", [12, 17])
def test_the_last_agent_to_go_is_told_the_outcome(tmp_path, tick):
    ending = changing(tick, 'match.world.delete(match.entities["dodger"])')
    env = single_env(
        game(tmp_path, "", ending + changing(tick + 1, 'match.finish("hit")')), "dodger"
    )
    env.reset(seed=0)
    *_, (_, reward, terminated, _, info) = (env.step(0) for _ in range(3))
    assert (reward, terminated, info["outcome"]) == (-1, True, "hit")

"""A match plays the same alone, in any batch, and in rows that another match has used."""

import copy
import dataclasses
import gc
import pickle
from dataclasses import astuple

import numpy as np
import pytest

from support.playing import SCRIPTED, advance
from touchline.components.columnar import columnar
from touchline.components.intent import IDLE, Actor, Intent, Steer
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import RigidBody, Spatial
from touchline.content.football.components import Carrier, Striker
from touchline.content.football.rules import WON
from touchline.engine import kernels
from touchline.engine.agent_orders import take_orders
from touchline.engine.dynamics import handles
from touchline.engine.dynamics.broad_phase import DiscPairs
from touchline.engine.env.copying import positions
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match, can_play_together, play_together
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import play_out, simulate, whole_log
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import LAST, Detail, Stage
from touchline.engine.seats import Seat
from touchline.engine.world import World
from touchline.systems import physics

GAMES = {
    "brains": (RunOptions(), 40, 18),
    "scripts": (RunOptions(seats=SCRIPTED), 14, 12),
    "point masses": (RunOptions(body="point_mass", seconds=3), 6, 4),
    "crowds": (RunOptions("football_crowd", settings={"characters": "40"}, seconds=3), 3, 2),
    "networks": (RunOptions("duel", seconds=2), 8, 6),
}


def alone(run, lineup, seed):
    log = MemoryLog(room=np.inf)
    with Match(run.app, run.scene, lineup, seed, journal=log) as match:
        match.play()
    return log.log()


@pytest.mark.parametrize("name", GAMES)
def test_a_batch_records_the_games_that_are_played_alone(app, name):
    options, count, size = GAMES[name]
    run = options.prepare(app)
    lineup = run.lineup()
    assert can_play_together(app, run.scene, lineup)
    endings = list(play_out(app, [(run.scene, lineup)], lambda n: n + 5, count, size, whole_log))
    for ending in (*endings[:2], *endings[-2:]):  # the last ones have second-hand rows
        together, expected = ending.journal.log(), alone(run, lineup, ending.seed)
        assert (together.outcome, together.rows) == (expected.outcome, expected.rows)
    assert verify(app, together) is None


def assert_as_alone(app, seats=SCRIPTED):
    run = RunOptions(seats=seats, seconds=0.5).prepare(app)
    lineup = run.lineup()
    for ending in play_out(app, [(run.scene, lineup)], lambda game: game, 4, 2, whole_log):
        together, expected = ending.journal.log(), alone(run, lineup, ending.seed)
        assert (together.outcome, together.rows) == (expected.outcome, expected.rows)
    return together


@pytest.mark.parametrize("stage", [Stage.DECIDE, Stage.FLUSH])
@pytest.mark.parametrize("seats", [SCRIPTED, RunOptions().seats], ids=["scripts", "brains"])
def test_a_match_may_be_finished_at_any_stage(stage, seats):
    def judge(batch):
        def tick():
            for match in batch.matches:
                if match.tick == 3 + match.seed:
                    at, other = match.get("keeper", Spatial), match.get("defence", Spatial)
                    at.x, at.y = other.x + 0.1, other.y  # so that the last tick has a contact
                    match.finish("out")

        return tick

    app = load_app()
    app.add_batched_system(stage, judge)
    assert assert_as_alone(app, seats).outcome == "out"


def test_a_restart_keeps_the_deciders_that_a_game_gave():
    def take_over(batch):
        for match in batch.matches:
            match.get("keeper", Actor).deciders = [("game", lambda: Intent(Steer((0.0, 1.0))))]
            match.get("defence", Actor).deciders.insert(0, ("game", lambda: IDLE))

    app = load_app()
    app.add_batched_system(Stage.RULES, take_over)
    assert assert_as_alone(app).rows[0].intents["keeper"].source == "game"


def draw_a_time_limit(batch):
    def draw(matches):
        for match in matches:
            match.get("offence", Striker).restarts_within = match.random("limit").uniform(0.1, 0.3)

    draw(batch.matches)
    batch.on_restart(draw)


def pass_at_once(batch):
    for match in batch.matches:
        match.get("ball", Carrier).name = "keeper"


def reward_the_winner(batch):
    def reward():
        for match in batch.matches:
            match.notes["won"] = WON in match.get("keeper", Actor).facts

    pass_at_once(batch)
    return reward


@pytest.mark.parametrize(
    ("stage", "rule"),
    [
        (Stage.INPUT, draw_a_time_limit),
        (Stage.RULES, pass_at_once),
        (Stage.RULES, reward_the_winner),
    ],
)
def test_a_rule_that_builds_on_football_plays_as_alone_after_a_restart(stage, rule):
    app = load_app()
    app.add_batched_system(stage, rule, order=LAST)
    assert_as_alone(app)


@pytest.mark.parametrize("scene", ["football", "football_arcade", "football_crowd", "teams"])
def test_a_batch_that_keeps_fewer_details_plays_the_same(app, scene):
    run = RunOptions(scene, seconds=4).prepare(app)

    def play(journal):
        games = [(run.lineup(), seed, journal()) for seed in range(2)]
        with play_together(app, run.scene, games) as batch:
            while batch.in_play.any():
                batch.step()
                yield [match.events.copy() for match in batch.matches]
            yield positions(batch).tolist()

    assert list(play(lambda: None)) == list(play(lambda: MemoryLog(room=np.inf)))


@pytest.mark.parametrize("reads", [{}, {"reads": Detail.NONE}], ids=["unsaid", "nothing"])
def test_a_batch_of_agents_keeps_details_unless_no_system_reads_them(football, reads):
    app = load_app()
    app.add_batched_system(Stage.RULES, lambda batch: None, **reads)
    lineup = {role: [Seat("agent", "", take_orders, batched=True)] for role in football.roles}
    with play_together(app, football, [(lineup, seed, None) for seed in range(2)]) as batch:
        batch.step()
        keeper, kept = batch.matches[1].get("keeper", Spatial), not reads
        assert (keeper.heading != np.pi, len(batch.matches[1].history)) == (kept, kept)


def test_brains_stop_soon_after_their_match_has_ended(app):
    run = RunOptions().prepare(app)
    with play_together(app, run.scene, [(run.lineup(), seed, None) for seed in (0, 1)]) as batch:
        for tick in range(60):
            batch.step()
            if tick == 30:
                batch.matches[0].finish("out")
        assert [bool(match.get("offence", Spatial).vx) for match in batch.matches] == [False, True]


def test_matches_take_turns_with_a_few_spaces_which_are_freed(app, football, monkeypatch):
    freed, free = [], handles.free
    monkeypatch.setattr(handles, "free", lambda space: freed.append(free(space)))
    with play_together(app, football, [({}, seed, None) for seed in range(4)]) as batch:
        for match in batch.matches:
            at, other = match.get("keeper", Spatial), match.get("defence", Spatial)
            at.x, at.y = other.x + 0.1, other.y
            batch.step()
            assert batch.eventful == [match]
            assert [event.name for event in match.events] == ["contact"]
            batch.restart([(match, 9, None)])
    assert len(freed) == 1
    gc.collect(0)  # its shapes outlive it


def test_a_used_space_gives_the_same_bits_as_a_new_one(app):
    scene = RunOptions("football_crowd", settings={"characters": "30"}).prepare(app).scene
    players = [each.name for each in scene.blueprints if each.role]

    def pile_up(batch, count, seed):
        random, (match,) = np.random.default_rng(seed), batch.matches
        batch.restart([(match, 0, None)])
        for name in players[:count]:
            at = match.get(name, Spatial)
            at.x, at.y, at.vx, at.vy = random.uniform((-12, 0, -4, -4), (-11, 1, 4, 4))
        contacts = []
        for _ in range(3):
            batch.step()
            contacts += match.events
        assert contacts
        return contacts, [astuple(match.get(name, Spatial)) for name in players]

    for seed in range(3):
        with play_together(app, scene, [({}, 0, None)]) as new:
            expected = pile_up(new, 16, seed)
        with play_together(app, scene, [({}, 0, None)]) as used:
            pile_up(used, 30, 99)
            assert pile_up(used, 16, seed) == expected


def test_a_disc_that_grows_in_one_match_changes_no_other(app, monkeypatch):
    monkeypatch.setattr(physics, "_FEW", 0)  # as with many obstacles, when the grid alone decides
    scene = open_scene(app, "football")

    def held_by_pymunk(radius):
        with play_together(app, scene, [({}, 0, None), ({}, 1, None)]) as batch:
            for match in batch.matches:
                match.get("keeper", Spatial).y = 11.5  # 0.9 m from the fence
            batch.matches[0].get("keeper", RigidBody).radius = radius
            batch.step()
            return set(physics.ground_of(batch)._pool.lent)

    assert (held_by_pymunk(0.3), held_by_pymunk(1.0)) == (set(), {0})


def test_series_that_end_in_any_order_leave_the_garbage_collector_as_it_was(app):
    run, usual = RunOptions(seconds=0.1).prepare(app), gc.get_threshold()
    assert len(list(zip(simulate(run, 2), simulate(run, 2), strict=True))) == 2
    assert gc.get_threshold() == usual


def test_a_rule_may_change_what_an_actor_owns(app):
    with Match(app, open_scene(app, "football"), {}) as match:
        match.spawn("ball", Spatial(-20.0, 9.0), name="far")
        percept, seen = match.get("keeper", Percept), []
        for owns in ((), ("far",), ["ball"], ["far"], ()):
            percept.owns = owns
            advance(match, 20)
            seen.append("far" in percept.subjects)
    assert seen == [False, True, False, True, False]


def test_a_batchs_logs_sort_in_the_order_of_their_games(app, tmp_path):
    results = list(simulate(RunOptions(logs=tmp_path, seconds=0.1).prepare(app), 12))
    seeds = [read_log(path).header.seed for path in sorted(tmp_path.iterdir())]
    assert seeds == [result.seed for result in results]


def test_kernels_give_the_same_bits_on_columns_and_row_by_row(app, monkeypatch):
    run = RunOptions("football_crowd", seconds=5).prepare(app)
    logs = []
    for few in (0, 1000):
        monkeypatch.setattr(kernels, "FEW", few)
        logs.append(alone(run, run.lineup(), 1).rows)
    assert logs[0] == logs[1]
    assert {"contact", "kick", "touch"} <= {event.name for row in logs[0] for event in row.events}


def test_a_crowds_pairs_include_all_that_are_within_reach():
    random = np.random.default_rng(0)
    matches, rows = np.repeat([0, 1], 300), np.arange(600)
    finder = DiscPairs(rows, matches, 0.62)
    for _ in range(3):
        x, y = random.uniform(-8, 8, (2, 600))
        close = (np.hypot(x - x[:, None], y - y[:, None]) <= 0.62) & (matches == matches[:, None])
        found = {frozenset(pair) for pair in zip(*finder.near(x, y), strict=True)}
        assert {frozenset(pair) for pair in np.argwhere(np.triu(close, 1))} <= found
        assert all(len(set(matches[[*pair]])) == 1 for pair in found)


def test_a_system_that_goes_entity_by_entity_keeps_matches_apart(football):
    app = load_app()
    assert can_play_together(app, football, {})
    app.add_system(Stage.RULES, lambda match: None)
    assert not can_play_together(app, football, {})


def test_a_batched_system_may_not_spawn(football):
    app = load_app()
    app.add_batched_system(Stage.RULES, lambda batch: lambda: batch.matches[0].spawn("ball"))
    with (
        play_together(app, football, [({}, 0, None), ({}, 1, None)]) as batch,
        pytest.raises(TouchlineError, match="add_system"),
    ):
        batch.step()


def test_a_decider_put_before_a_brain_takes_over_at_any_tick(app):
    run, wish = RunOptions().prepare(app), Intent(Steer((0.0, 1.0)))
    with run.match(run.lineup(), 0, None) as match:
        actor = match.get("keeper", Actor)
        deciders = actor.deciders
        advance(match, 7)
        deciders.insert(0, ("mine", lambda: wish))
        advance(match, 1)
        assert (actor.intent, actor.source) == (wish, "mine")
        deciders.clear()
        advance(match, 1)
        assert actor.intent == IDLE


@columnar
@dataclasses.dataclass
class Fuel:
    left: float = 1.0
    kind: str = "coal"


def test_a_component_and_its_columns_are_one_thing_as_the_world_grows():
    world, first = World(), Fuel(0.5)
    burning, fuel = world.select(Fuel), world.columns(Fuel)
    entity = world.spawn(first)
    for _ in range(50):
        world.spawn(Spatial(), Fuel(kind="oil"))
        world.flush()
    fuel.left[burning.rows] -= 0.25
    first.kind = "peat"
    assert (first, fuel.kind[burning.rows].tolist()[:2]) == (Fuel(0.25, "peat"), ["peat", "oil"])
    world.delete(entity)
    world.flush()
    world.spawn(Fuel(9.0))  # in the same row
    world.flush()
    assert (first.left, len(burning), fuel.left[burning.rows][-1]) == (0.25, 51, 9.0)


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, dataclasses.replace, lambda it: pickle.loads(pickle.dumps(it))],
)
def test_a_copy_of_a_component_has_values_of_its_own(duplicate):
    world, at = World(), Spatial(1.0, 2.0)
    world.spawn(at)
    world.flush()
    twin = duplicate(at)
    twin.x = 5.0
    assert (at, twin) == (Spatial(1.0, 2.0), Spatial(5.0, 2.0))


def test_entities_given_one_component_get_a_row_each():
    world, body = World(), RigidBody(radius=0.2, mass=3.0)
    entities = world.spawn(body), world.spawn(body)
    world.flush()
    world.get(entities[1], RigidBody).mass = 4.0
    assert world.columns(RigidBody).mass[world.select(RigidBody).rows].tolist() == [3.0, 4.0]


@pytest.mark.parametrize("heir", [0, 1, 2, None], ids=["older", "same", "younger", "new"])
@pytest.mark.parametrize("deleted", [False, True])
def test_a_component_that_is_handed_on_is_not_copied(heir, deleted):
    world, fuel = World(), Fuel(0.5)
    entities = world.spawn(Fuel()), world.spawn(fuel), world.spawn(Fuel())
    world.flush()
    world.delete(entities[1]) if deleted and heir != 1 else world.remove(entities[1], Fuel)
    entity = world.spawn(fuel) if heir is None else entities[heir]
    world.add(entity, fuel)
    world.flush()
    fuel.left /= 2
    assert world.get(entity, Fuel) is fuel
    assert world.columns(Fuel).left[world.select(Fuel).rows].tolist().count(0.25) == 1


def test_a_new_component_is_not_taken_for_one_that_was_thrown_away():
    world = World()
    entity = world.spawn()
    for _ in range(20):  # Python soon gives a new one the address of an old one
        world.add(entity, fuel := Fuel())
        assert world.get(entity, Fuel) is fuel


def test_a_value_that_a_column_cannot_hold_is_refused_by_its_field():
    world, status, at = World(), MotorStatus(), Spatial()
    world.spawn(status, at)
    world.flush()
    status.duration = 12 * 1.5
    assert status.duration == 18
    with pytest.raises(TypeError, match=r"MotorStatus\.duration cannot hold 1\.5"):
        status.duration = 1.5
    with pytest.raises(TypeError, match=r"Spatial\.z cannot hold None"):
        at.z = None


@pytest.mark.parametrize("origin", [(5, 6, 7), (5, None)])
def test_a_refused_value_leaves_its_numbers_as_they_were(origin):
    world, percept = World(), Percept(origin=(1, 2))
    world.spawn(percept)
    world.flush()
    with pytest.raises(TypeError, match=r"Percept\.origin cannot hold"):
        percept.origin = origin
    assert world.columns(Percept).origin_x[world.select(Percept).rows].tolist() == [1]


def test_a_field_may_not_have_the_name_of_a_column_of_numbers():
    @columnar
    @dataclasses.dataclass
    class Clown(Actor):
        face: float = 0.0

    with pytest.raises(TypeError, match=r"Clown\.face.*rename"):
        World().columns(Clown)

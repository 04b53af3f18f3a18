"""Actors and things come and go in mid-match, in every built-in technique."""

import math
import statistics
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest

from support.playing import SCRIPTED, advance, hurry
from touchline.components.biped import POSES
from touchline.components.building import Door
from touchline.components.intent import Actor
from touchline.components.pose import Pose
from touchline.components.sight import Destination, Wayfinder
from touchline.components.solid import Facets, Solid
from touchline.components.spatial import Spatial
from touchline.content.coverage.playbook import Playbook
from touchline.content.football.sighted import Beliefs
from touchline.engine.errors import InputError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.verify import verify
from touchline.engine.schedule import Stage
from touchline.systems.app.session.takes import under_direction
from touchline.systems.directing.directed_match import directed_of
from touchline.systems.navigation.walker import NOTE, walker_of
from touchline.systems.perception.sight import Sight, id_of

SHOWN = frozenset(Stage)


def spawn(what, *place, more=tuple, name=None):
    return lambda match: match.spawn(what, Spatial(*place), *more(), name=name)


def delete(name):
    return lambda match: match.world.delete(match.entities[name])


@pytest.fixture
def play(app, tmp_path):
    """A posed match in which a system makes `changes`, by tick. Its log must verify and replay."""

    @contextmanager
    def play(scene, changes, commands=None, **options):
        def change(match):
            return lambda: changes.get(match.tick, id)(match)

        app.add_system(Stage.RULES, change)
        run = RunOptions(scene, **options).prepare(app)
        if commands is not None:
            run = under_direction(run, commands, ends=False)
        writer = LogWriter(tmp_path)
        with run.match(run.lineup(), 0, writer, SHOWN) as match:
            first = drawn(match)
            yield match
            match.step()
            last = drawn(match)
        log = read_log(writer.path)
        assert verify(app, log) is None
        with closing(Playback(app, log)) as playback:
            around_changes = [tick + offset for tick in changes for offset in (-1, 2)]
            for tick in sorted({*range(0, len(log.rows), 30), *around_changes, len(log.rows)}):
                playback.run_to(tick)
            assert drawn(playback.match) == last
            playback.run_to(0)
            assert drawn(playback.match) == first

    return play


def drawn(match):
    """How many limbs or triangles each figure and solid has."""
    match.flush()
    shapes = {name: match.find(name, Pose) or match.find(name, Facets) for name in match.entities}
    return {
        name: len(shape.limbs if isinstance(shape, Pose) else shape.triangles)
        for name, shape in shapes.items()
        if shape
    }


def place(match, name):
    at = match.get(name, Spatial)
    return at.x, at.y


def sees(match, seer, id_):
    return id_ in match.get(seer, Sight).senses.image.ids


def finish(match, task):
    hurry(match, lambda: task.over)
    return task.failure


@pytest.mark.parametrize(
    ("scene", "options", "what", "where", "leaver"),
    [
        *(
            (scene, {"body": body, **options}, *rest)
            for body in ("motion_tree", "hopper", "jointed")
            for scene, options, *rest in (
                ("sprint", {}, "runner", (0, 3), "runner"),
                ("football", {"seats": SCRIPTED}, "defender", (-4, 7), "defence"),
            )
        ),
        (
            "football",
            {"seats": SCRIPTED | {"defence": "vision"}},
            "defender",
            (-8, 6, 0.9, math.pi),
            "defence",
        ),
        ("circle_swap", {"settings": {"agents": "4"}}, "agent_1", (2, 2), "agent_2"),
        ("floorplan", {}, "walker", (2.5, 1.5), "walker"),
        ("duel", {"seats": {"red": "scripted", "blue": "scripted"}}, "red", (-4, 3), "red"),
        ("man_drill", {}, "defender", (9, 0), "defender"),
        ("man_drill", {}, "receiver", (-1, 0), "receiver"),
        ("zone_drill", {}, "defender", (9, 0), "halfback"),
        ("scrimmage", {}, "defence_1", (9, 0), "offence_2"),
    ],
    ids=str,
)
def test_a_spawned_actor_plays_and_a_deleted_one_is_gone(play, scene, options, what, where, leaver):
    changes = {10: spawn(what, *where, name=f"{what}_1"), 30: delete(leaver)}
    with play(scene, changes, **options) as match:
        advance(match, 30)
        pose, left = match.get(f"{what}_1", Pose), match.get(leaver, Spatial)
        limbs = pose.limbs.copy()
        match.step()
        left_at = left.x, left.y
        events = advance(match, 70)

        assert match.get(f"{what}_1", Actor).source
        assert math.dist(place(match, f"{what}_1"), where[:2]) > 0.4
        assert np.abs(pose.limbs - limbs).max() > 0.05
        assert (left.x, left.y) == left_at
        assert leaver not in {*match.seats, *match.history[0], *drawn(match)}
        assert leaver not in {*match.notes.get(POSES, ()), *match.notes.get(NOTE, ())}
        assert not [event for event in events if leaver in (event.actor, event.other)]
        if options.get("body") in ("hopper", "jointed") or scene == "scrimmage":
            assert f"{what}_1" in match.notes[POSES]


@pytest.mark.parametrize("body", ["motion_tree", "jointed"])
def test_the_others_keep_their_stride(app, body):
    def strides(changing):
        run = RunOptions("sprint", body=body).prepare(app)
        with run.match(run.lineup(), 0, None, SHOWN) as match:
            match.spawn("runner", Spatial(0, 5, 0.9))
            for tick in range(90):
                if changing and tick == 40:
                    match.spawn("runner", Spatial(0, 10, 0.9))
                if changing and tick == 60:
                    delete("runner")(match)
                match.step()
                yield match.get("runner_1", Pose).limbs.copy()

    np.testing.assert_allclose([*strides(True)], [*strides(False)], atol=1e-5)


def test_a_spawn_or_a_deletion_among_600_posed_figures_costs_under_two_ticks(app):
    run = RunOptions("football_crowd", settings={"characters": "600"}).prepare(app)
    with run.match(run.lineup(), 0, None, SHOWN) as match:

        def two_ticks(change):
            began = time.process_time()
            change(match)
            advance(match, 2)
            return time.process_time() - began

        changes = id, spawn("defender", -5, 0, name="extra"), delete("extra")
        times = [[*map(two_ticks, changes)] for _ in range(7)]
    plain, spawning, deleting = map(statistics.median, zip(*times, strict=True))
    assert max(spawning, deleting) < 2 * plain


@pytest.mark.parametrize("what", ["clubhouse.bench", "door", "loose_ball", "striker"])
def test_a_thing_is_seen_while_it_is_there(play, what):
    changes = {10: spawn(what, -15.5, -3, 0, 2.2, name="thing"), 30: delete("thing")}
    with play("clubhouse", changes) as match:
        advance(match, 30)
        id_ = id_of(match, "thing")
        assert sees(match, "keeper", id_)
        advance(match, 10)
        assert not sees(match, "keeper", id_)


def test_a_footballer_believes_in_a_spawned_player_and_forgets_a_deleted_one(play):
    changes = {0: delete("defence"), 5: spawn("defence", -3, 4), 30: delete("defence_1")}
    seats = SCRIPTED | {"keeper": "vision"}
    with play("football", changes, seats=seats, body="hopper") as match:
        beliefs = match.get("keeper", Beliefs)
        advance(match, 30)
        believed = beliefs.now(beliefs.noticed, match.seconds)["defence"].position
        assert abs(believed - complex(*place(match, "defence_1"))) < 0.5
        advance(match, 70)
        assert "defence" not in beliefs.now(beliefs.noticed, match.seconds)


def test_a_match_waits_for_a_spawned_traveller_and_not_for_a_deleted_one(play):
    late = spawn("swapper", 0, 3, more=lambda: [Destination((12, 3))])
    changes = {5: late, 6: delete("agent_1"), 7: delete("agent_2")}
    with play("circle_swap", changes, settings={"agents": "2"}) as match:
        assert match.play() == "arrived"
        assert math.dist(place(match, "swapper_1"), (12, 3)) <= 0.5


def test_an_errand_to_something_deleted_fails(play):
    runner = spawn("keeper", -17, -4, more=lambda: [Wayfinder(errands=("keeper", "ball"))])
    with play("clubhouse", {2: runner, 4: delete("ball")}) as match:
        assert match.play() == "unreachable"
        assert walker_of(match, "keeper_1").reason == "ball has gone"


def test_the_throw_is_judged_by_those_who_are_there(play):
    with play("man_drill", {60: delete("defender")}) as match:
        assert match.play() == "open"
        assert match.seconds == pytest.approx(match.get("drill", Playbook).play.seconds)


def test_what_is_spawned_can_be_named_in_a_command(play):
    changes = {2: spawn("loose_ball", -16, 4, 0.11), 3: spawn("keeper", -18, 3.5, name="ada")}
    with play("clubhouse", changes, commands=[]) as match:
        directed = directed_of(match)
        with pytest.raises(InputError):
            directed.command("Ada, pick up loose ball 1")
        advance(match, 5)
        (task,) = directed.command("Ada, pick up loose ball 1")
        assert finish(match, task) is None
        assert match.get("loose_ball_1", Spatial).z > 1
        assert directed.holds(("holds", "ada", "loose_ball_1"))


@pytest.mark.slow
def test_a_spawned_bench_is_a_seat(play):
    with play("clubhouse", {2: spawn("clubhouse.bench", -16, 3, name="pew")}, commands=[]) as match:
        advance(match, 5)
        (task,) = directed_of(match).command("striker, sit on the pew")
        assert finish(match, task) is None
        assert directed_of(match).holds(("seated", "striker"))
        assert math.dist(place(match, "striker"), (-16, 3)) < 1.2


def test_a_spawned_door_opens_on_command(play):
    with play("clubhouse", {2: spawn("door", -16, 4)}, commands=[]) as match:
        advance(match, 5)
        (task,) = directed_of(match).command("striker, open door 1")
        assert finish(match, task) is None
        assert place(match, "door_1") == (-16 + match.get("door_1", Door).width, 4)


@pytest.mark.parametrize("leaver", ["ball", "striker"])
@pytest.mark.parametrize("tick", [60, 1100])
def test_a_command_fails_when_its_object_is_deleted(play, leaver, tick):
    with play("clubhouse", {tick: delete(leaver)}, commands=[]) as match:
        directed = directed_of(match)
        tasks = directed.command("striker, pick up the ball, then kick it to the keeper")
        hurry(match, lambda: match.tick == tick)
        assert directed.holds(("holds", "striker", "ball")) == (tick > 1000)
        advance(match, 3)
        failures = [str(task.failure) for task in tasks if task.failure]
        assert f"the {leaver} is no longer there" in failures[0]
        assert directed.holds(("loose", "ball")) == (leaver != "ball")
        assert directed.holds(("empty_handed", "striker")) == (leaver != "striker")
        (task,) = directed.command("keeper, go 1 m forward")
        assert finish(match, task) is None


@pytest.mark.slow
def test_a_story_goes_on_without_a_deleted_door_or_bystander(play):
    changes = {30: delete("clubhouse.changing_room_door"), 40: delete("team_mate")}
    changes[50] = spawn("defender", -6, 5, 0.9)
    with play("matchday", changes) as match:
        hurry(match, lambda: "matchday" in match.notes)
        advance(match, 40)
        assert directed_of(match).failure is None
        assert math.dist(place(match, "defender_1"), (-6, 5)) > 0.5


def test_a_spawned_solid_is_drawn_and_moved_and_a_deleted_one_takes_its_parts(play):
    crate = spawn("solid", 5, 5, more=lambda: [Solid("box", scale=2.0)], name="crate")
    with play("rocket", {2: crate, 100: delete("missile")}, commands=[]) as match:
        directed = directed_of(match)
        advance(match, 3)
        assert match.get("crate", Facets).triangles.max() == pytest.approx(1.0)
        (flight,) = directed.command("missile, fly to the moon")
        (task,) = directed.command("crate, move 2 m forward")
        assert finish(match, task) is None
        assert place(match, "crate") == pytest.approx((7, 5))
        assert "the missile is no longer there" in str(finish(match, flight))
        assert not [name for name in match.entities if name.startswith("missile")]

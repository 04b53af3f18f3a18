"""One or two walkers among walls and furniture."""

import numpy as np
import pytest

from support.walking import play, start, walk
from touchline.engine.formats.grid_map import read_grid_map
from touchline.engine.navigation.dlas import Dla, Report
from touchline.engine.navigation.reflexes import Reflex
from touchline.systems.navigation.walker import walker_of
from touchline.systems.perception.sight import id_of

DOORWAY = [".....@.....", ".....@.....", "...........", ".....@.....", ".....@....."]
LONG_GAP = ["....@@@@...", "....@@@@...", "...........", "....@@@@...", "....@@@@..."]
TWO_DOORS = [".....@.....", "...........", *[".....@....."] * 4, "..........."]
DEAD_END = ["...........", ".@@@@@@@@..", "........@..", "@@@@@@@.@..", "........@.."]
CORNER = [".........", ".........", "@@@@@@...", "@@@@@@...", "@@@@@@...", "@@@@@@...", "@@@@@@..."]
HALL = ["." * 11] * 7
CORRIDOR = ["." * 16] * 3

ONCOMING = """other.is_a = "walker"
other.components.Spatial = { x = 9.5, y = 2.5, heading = 3.14 }
other.components.Destination.point = [0.5, 2.5]"""


@pytest.fixture
def plan(tmp_path):
    """The arguments that start a floor plan with these rows, and any more entities."""

    def write(rows, start, goal, entities="", **settings):
        (tmp_path / "plan.map").write_text("\n".join(rows))
        scene = tmp_path / "plan.toml"
        scene.write_text(f'[scene.plan]\nis_a = "floorplan"\n[scene.plan.entities]\n{entities}')
        return {
            "scene": scene,
            "map": str(tmp_path / "plan.map"),
            "start": start,
            "goal": goal,
            **settings,
        }

    return write


@pytest.mark.parametrize("known", [True, False])
def test_a_real_problem_is_walked_without_touching_a_wall(app, shared_data, known):
    path = shared_data / "maps" / "room-32-32-4.map"
    fields = (
        (shared_data / "maps" / "room-32-32-4-random-1.scen").read_text().splitlines()[101].split()
    )
    ends = {"start": ",".join(fields[4:6]), "goal": ",".join(fields[6:8])}
    trip = play(app, "floorplan", map=str(path), known=known, **ends)
    assert trip.outcome == "arrived"
    assert trip.wall_clearance(read_grid_map(path).rows) > 0.3
    assert not known or trip.length < 1.1 * float(fields[8])


@pytest.mark.parametrize("known", [True, False])
def test_every_body_passes_a_narrow_door(app, plan, known):
    for body in ("motion_tree", "point_mass"):
        trip = play(app, **plan(DOORWAY, "1,0", "9,4", known=known), body=body)
        assert (trip.outcome, trip.contacts) == ("arrived", 0)
        assert not known or "pass_door" in trip.dlas["walker"]


def test_a_second_trip_with_the_saved_map_leaves_out_the_dead_end(app, plan, tmp_path):
    saved = str(tmp_path / "saved.json")
    first = play(app, **plan(DEAD_END, "0,2", "10,4", save_map=saved))
    second = play(app, **plan(DEAD_END, "0,2", "10,4", load_map=saved))
    assert first.outcome == second.outcome == "arrived"
    assert second.length < 0.8 * first.length


def test_the_map_grows_step_by_step(app):
    with start(app, "floorplan") as match:
        walker, counts = walker_of(match, "walker"), []
        while match.outcome is None:
            walk(match, seconds=7)
            counts.append(len(walker.navigator.graph.places))
        assert counts[0] < counts[-1]
        assert walker.navigator.graph.passages
        assert walker.place is not None


def test_a_hidden_obstacle_changes_nothing_until_it_is_seen(app, plan):
    hamper = 'hamper = { is_a = "hamper", components.Spatial = { x = 7.0, y = 4.6 } }'
    without = play(app, **plan(CORNER, "0,0", "7,6", known=True)).tracks
    with start(app, **plan(CORNER, "0,0", "7,6", hamper, known=True)) as match:
        sight, id_ = walker_of(match, "walker").sight, id_of(match, "hamper")
        before = walk(match, until=lambda: sight.senses and id_ in sight.senses.image.ids)
        after = walk(match)
    ticks = len(before.tracks) - 1
    assert ticks > 120
    assert (before.tracks[:ticks] == without[:ticks]).all()
    assert (after.outcome, after.contacts) == ("arrived", 0)
    assert "avoid" in after.dlas["walker"]
    assert np.abs(without - (7 + 4.6j)).min() < 0.5  # it did stand in the way


def test_a_long_obstruction_is_gone_round(app, plan):
    bench = 'bench = { is_a = "bench", components.Spatial = { x = 5.5, y = 3.5, heading = 1.57 } }'
    trip = play(app, **plan(HALL, "1,3", "9,3", bench))
    assert (trip.outcome, trip.contacts) == ("arrived", 0)
    assert "go_round" in trip.dlas["walker"]
    assert trip.length < 9


@pytest.mark.parametrize("kind", ["hamper", "walker", "door"])
def test_it_replans_when_the_way_is_blocked(app, plan, kind):
    blocker = f'it.is_a = "{kind}"\nit.components.Spatial = {{ x = 5.5, y = 1.5, heading = 1.57 }}'
    if kind == "door":
        blocker += "\nit.components.Door.locked = true"
    trip = play(app, **plan(TWO_DOORS, "1,1", "9,1", blocker, known=True))
    assert (trip.outcome, trip.contacts) == ("arrived", 0)
    assert trip.tracks[:, 0].imag.max() > 6


@pytest.mark.parametrize("known", [True, False])
def test_an_unreachable_goal_ends_clearly(app, plan, known):
    trip = play(app, **plan(["....@..", "....@..", "....@.."], "0,0", "6,2", known=known))
    assert trip.outcome == "unreachable"
    assert trip.seconds < (1 if known else 20)


def test_the_only_way_blocked_for_good_also_ends(app, plan):
    hamper = 'hamper = { is_a = "hamper", components.Spatial = { x = 5.5, y = 2.5 } }'
    trip = play(app, **plan(DOORWAY, "3,2", "9,2", hamper, known=True))
    assert (trip.outcome, trip.contacts) == ("unreachable", 0)


@pytest.mark.parametrize("rows", [DOORWAY, LONG_GAP])
def test_two_who_meet_in_a_doorway_sort_it_out(app, plan, rows):
    trip = play(app, **plan(rows, "1,2", "10,2", ONCOMING))
    assert (trip.outcome, trip.contacts) == ("arrived", 0)
    assert trip.seconds < 30
    assert rows is DOORWAY or "give_way" in trip.dlas["walker"] + trip.dlas["other"]


def test_personality_changes_the_walk(app, plan):
    def lane_and_time(**personality):
        trip = play(app, **plan(CORRIDOR, "0,1", "15,1", known=True, **personality))
        assert "between" in trip.dlas["walker"]
        return trip.tracks[len(trip.tracks) // 2, 0].imag - 1.5, trip.seconds

    right, usual = lane_and_time(caution=0.0)
    left, hasty = lane_and_time(caution=0.0, side="left", haste=1.5)
    cautious, _ = lane_and_time(caution=1.0)
    assert right < -0.35 < cautious < 0.35 < left
    assert hasty < 0.7 * usual


def test_a_plugin_can_add_a_dla(app, plan):
    class Dawdle(Dla):
        def step(self, around):
            return self.walk(around, self.cue.aim, 0.5) if around.here.real < 6 else Report.DONE

    usual = play(app, **plan(HALL, "1,3", "9,3"))
    app.dlas["dawdle"] = Reflex(
        Dawdle, lambda around, cue: 0 if 4 < around.here.real < 6 else None, 10
    )
    slowed = play(app, **plan(HALL, "1,3", "9,3"))
    assert slowed.dlas["walker"] == ["walk", "dawdle", "walk"]
    assert slowed.seconds > usual.seconds + 1


@pytest.mark.parametrize(
    ("setting", "problem"),
    [
        ("start=5,0", "is a wall"),
        ("goal=99,0", "outside"),
        ("map=none.map", "cannot be read"),
        ("side=up", "side"),
    ],
)
def test_wrong_settings_are_refused(cli, setting, problem):
    ran = cli("simulate", "floorplan", "--set", setting)
    assert ran.status == 2
    assert problem in ran.err

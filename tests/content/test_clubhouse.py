import math

import pytest

from support.playing import advance, puppet
from support.walking import start, walk
from touchline.components.building import Door
from touchline.components.intent import Act, Intent, Steer
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError
from touchline.engine.formats.log_reader import read_log
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.systems.navigation.building import Building
from touchline.systems.navigation.walker import walker_of

KIT_ROOM_DOOR = "clubhouse.kit_room_door"


def place(match, name):
    at = match.get(name, Spatial)
    return at.x, at.y


def send(match, actor, target, **options):
    walker = walker_of(match, actor)
    walker.go_to(target, **options)
    return walker, walk(match, until=lambda: walker.status != "running", seconds=120)


def puppeteer(app, decide, x, y):
    match = Match(app, open_scene(app, "clubhouse"), {"striker": puppet(decide)})
    at = match.get("striker", Spatial)
    at.x, at.y = x, y
    return match, at


def test_the_layout(app):
    with start(app, "clubhouse") as match:
        building = Building(match)
        assert math.dist(place(match, "striker"), place(match, "keeper")) >= 4
        assert building.room_at(place(match, "ball")) == "clubhouse.kit_room"
        assert building.joins[KIT_ROOM_DOOR] == ("clubhouse.kit_room", "clubhouse.corridor")
        assert not match.get(KIT_ROOM_DOOR, Door).open
        graph = walker_of(match, "keeper").navigator.graph
        passages = {frozenset(passage.joins) for passage in graph.passages}
        assert {place.name for place in graph.places} == set(building.rooms)
        assert passages >= {frozenset(rooms) for rooms in building.joins.values()}


def test_a_door_blocks_until_it_is_opened_and_does_not_shut_on_anyone(app):
    intent = Intent(Steer((0.0, 1.0)))
    match, at = puppeteer(app, lambda match: intent, -9, 0.5)
    door = match.get(KIT_ROOM_DOOR, Door)
    with match:
        advance(match, 120)
        assert at.y < 1.25
        intent = Intent(act=Act("open"))
        assert "door_opened" in [event.name for event in advance(match, 60)]
        at.y, intent = 1.5, Intent(act=Act("close"))
        advance(match, 90)
        assert (door.open, door.slid) == (False, door.width)
        intent = Intent(Steer((0.0, 1.0)))
        advance(match, 120)
        assert door.slid == 0
        intent = Intent(Steer((0.0, -1.0)))
        advance(match, 180)
        assert at.y > 1.75


def test_the_striker_opens_the_kit_room_only_if_allowed_to(app):
    with start(app, "clubhouse") as match:
        walker, trip = send(match, "striker", "ball", opens_doors=False)
        assert (walker.status, walker.reason) == ("failed", "a door is shut in the way")
        assert "go_round" in trip.dlas["striker"]
        walker, trip = send(match, "striker", "ball")
        assert (walker.status, walker.place, trip.contacts) == ("arrived", "clubhouse.kit_room", 0)
        assert math.dist(place(match, "striker"), place(match, "ball")) < 1.5


def test_a_stranger_explores_until_it_finds_the_room(app):
    with start(app, "clubhouse", known=False) as match:
        walker, trip = send(match, "striker", "kit_room", speed=2.0)
        assert (walker.status, trip.contacts) == ("arrived", 0)
        assert trip.dlas["striker"][0] == "look_around"
        assert walker.building.room_at(place(match, "striker")) == "clubhouse.kit_room"


def test_following_through_doors_and_stopping(app):
    with start(app, "clubhouse") as match:
        keeper = walker_of(match, "keeper")
        keeper.follow("striker", speed=1.8)
        walk(match, until=lambda: keeper.controller.active == "follow", seconds=20)
        _, trip = send(match, "striker", "gym")
        rest = walk(match, seconds=5)
        assert trip.contacts == rest.contacts == 0
        assert (keeper.status, keeper.controller.active) == ("running", "follow")
        assert math.dist(place(match, "striker"), place(match, "keeper")) < 1.6
        keeper.stop()
        _, trip = send(match, "striker", "corridor")
        assert keeper.status == "idle"
        assert abs(trip.tracks[-1, 1] - trip.tracks[0, 1]) < 0.1


def test_an_unknown_place_gets_the_nearest_name(app):
    with start(app, "clubhouse") as match, pytest.raises(InputError, match="'kit_room'"):
        walker_of(match, "striker").go_to("kitroom")


@pytest.mark.parametrize(
    ("arguments", "dla"),
    [
        (["clubhouse", "--set", "striker_to=ball", "--seconds", 11], "pass_door"),
        (["circle_swap", "--set", "agents=3", "--seed", 4], "cross"),
        (["floorplan", "--set", "goal=2,5"], "between"),
    ],
)
def test_logs_name_the_active_dla_and_verify(cli, tmp_path, arguments, dla):
    assert cli("simulate", *arguments, "--logs", tmp_path).status == 0
    (path,) = tmp_path.glob("*.jsonl")
    assert any(dla in row.notes.get("dla", {}).values() for row in read_log(path).rows)
    assert cli("replay", path, "--verify").status == 0


def test_giving_up_verifies_too(cli, tmp_path):
    (tmp_path / "split.map").write_text(".@.\n")
    ran = cli("simulate", "floorplan", "--set", f"map={tmp_path / 'split.map'}", "--logs", tmp_path)
    assert "unreachable" in ran.out
    assert cli("replay", *tmp_path.glob("*.jsonl"), "--verify").status == 0


@pytest.mark.parametrize(
    ("here", "standing", "goal", "miss"),
    [
        ((-5.5, 0), (-3, 0), (2, 0), 0.25),  # in the middle of the tunnel
        ((-14, 3), (-13.2, 5.5), (-12.6, 6), 0.25),  # between them and a wall
        ((3, 0), (6, 0), (6, 0), 1.0),  # on the very spot
    ],
)
def test_someone_standing_in_the_way_costs_little_time(app, here, standing, goal, miss):
    with start(app, "clubhouse") as match:
        for name, point in (("keeper", here), ("striker", standing)):
            at = match.get(name, Spatial)
            at.x, at.y = point
        walker, trip = send(match, "keeper", goal)
        assert (walker.status, trip.contacts) == ("arrived", 0)
        assert math.dist(place(match, "keeper"), goal) < miss
        assert trip.seconds < math.dist(here, goal) + 2


def test_a_simulation_ends_when_the_last_errand_is_done(cli, tmp_path):
    sent = ["--set", "striker_to=corridor", "--set", "keeper_to=lounge"]
    assert "arrived" in cli("simulate", "clubhouse", *sent, "--seconds", 20, "--logs", tmp_path).out
    (path,) = tmp_path.glob("*.jsonl")
    assert math.dist(read_log(path).rows[-1].state["striker"][:2], (-13, 0)) < 1.5
    assert cli("replay", path, "--verify").status == 0


@pytest.mark.parametrize(("awaits_orders", "outcome"), [(False, "unreachable"), (True, None)])
def test_a_failed_errand_ends_the_match_unless_orders_are_awaited(app, awaits_orders, outcome):
    with start(app, "clubhouse", keeper_to="lounge") as match:
        walker = walker_of(match, "keeper")
        walker.awaits_orders = awaits_orders
        walker.go_to((-3, 5))  # outside the building
        assert walk(match, seconds=2).outcome == outcome

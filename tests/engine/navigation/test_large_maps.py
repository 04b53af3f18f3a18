"""Maps too large to be searched, seen or made solid all at once."""

import numpy as np
import pytest

from support.large_maps import write_map
from support.playing import advance, puppet
from support.walking import play, start, walk
from touchline.components.building import WallGrid
from touchline.components.intent import Intent, Steer
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError
from touchline.engine.formats.map_file import read_graph
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.navigation import ground
from touchline.engine.navigation.ground import OPEN, SPACING, UNKNOWN, WALLED, spread
from touchline.engine.navigation.long_routes import long_way
from touchline.engine.navigation.wall_cells import blocked_cells, distance_to_wall, sides_in
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import play_games
from touchline.systems.navigation.walker import walker_of


def test_sides_part_each_open_cell_from_each_wall_beside_it():
    cells = np.where(np.random.default_rng(0).random((13, 21)) < 0.4, "#", ".")
    grid = WallGrid(tuple(map("".join, cells)))
    blocked, found = blocked_cells(grid), []
    for x in (-8, 0, 8, 16, 24):
        for first, last in zip(*sides_in(grid, (x, -8, x + 8, 40)), strict=True):
            step = (last - first) / abs(last - first)
            middles = first + step * np.arange(0.5, abs(last - first))
            found += [(each - 0.5j * step, each + 0.5j * step) for each in middles]
    expected = {
        (x + 0.5 + (y + 0.5) * 1j, x + dx + 0.5 + (y + dy + 0.5) * 1j)
        for y, x in np.argwhere(cells == ".")
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))
        if blocked[y + dy + 1, x + dx + 1]
    }
    assert (len(found), set(found)) == (len(expected), expected)
    hall = WallGrid(("....", "...#", "...."))
    assert [distance_to_wall(hall, point) for point in (2.25 + 1.5j, 3.5 + 1.5j)] == [0.75, 0]


@pytest.mark.parametrize("walled", [0.0, 0.2, 0.38, 0.5])
def test_a_long_way_is_found_when_there_is_one_and_is_nearly_the_shortest(walled):
    random = np.random.default_rng(1)
    states = np.where(random.random((150, 203)) < walled, WALLED, OPEN).astype(np.uint8)
    first = 75 * 203 + 5
    states[70:80, :10] = OPEN
    least = spread(np.where(states == OPEN, 1.0, np.inf), np.array([first]))[0]
    for last in random.choice(states.size, 6):
        way = long_way(states, 1.1, first, np.array([last]), np.zeros(1))
        assert (way is None) == np.isinf(least[last])
        if way is not None:
            steps = np.hypot(*np.diff(np.divmod(way, 203)))
            assert (way[0], way[-1]) == (first, last)
            assert steps.max() < 1.5
            assert (states.flat[way] == OPEN).all()
            assert SPACING * steps.sum() < 1.1 * least[last]


def test_the_largest_map_is_crossed_at_its_far_corner_and_saved(app, tmp_path):
    rows = ["." * 2048] * 2046 + ["." * 2044 + "@..."] * 2
    (path := tmp_path / "a.map").write_text("\n".join(rows))
    saved = tmp_path / "saved.json"
    trip = play(app, "floorplan", map=str(path), start="2042,2047", save_map=str(saved))
    assert (trip.outcome, trip.contacts) == ("arrived", 0)
    assert read_graph(saved).ground.state_at(2044 + 2047j) == WALLED
    with start(app, "floorplan", map=str(path)) as match:
        assert walk(match, seconds=5).outcome is None
        assert walker_of(match, "walker").navigator.route.remaining[0] > 2890


@pytest.fixture
def all_large(monkeypatch):
    monkeypatch.setattr(ground, "_LARGE", 0)


@pytest.mark.parametrize("known", [True, False])
def test_rooms_are_crossed_in_the_way_of_large_maps(app, tmp_path, all_large, known):
    path = write_map(tmp_path / "a.map", "rooms", 36)
    with start(app, "floorplan", map=str(path), known=known, start="10,10", goal="22,22") as match:
        trip = walk(match)
        assert (trip.outcome, trip.contacts) == ("arrived", 0)
        assert walker_of(match, "walker").place
    assert not known or "pass_door" in trip.dlas["walker"]


@pytest.mark.parametrize("known", [True, False])
def test_no_way_is_still_no_way(app, tmp_path, all_large, known):
    (path := tmp_path / "a.map").write_text("..@.\n..@.")
    assert play(app, "floorplan", map=str(path), known=known).outcome == "unreachable"


def test_unknown_ground_is_sought_far_away(app, tmp_path, all_large):
    (path := tmp_path / "a.map").write_text("." * 90)
    with start(app, "floorplan", map=str(path), known=True) as match:
        walker = walker_of(match, "walker")
        walk(match, seconds=0.2)
        known = walker.navigator.graph.ground
        known.part(80 + 0.5j, 2).states[:] = UNKNOWN
        assert walker.navigator.explore(walker.controller.around)
        assert abs(walker.navigator.route.points[-1] - 78) < 2


def test_walls_stop_a_body_far_from_where_it_started(app, tmp_path):
    (path := tmp_path / "a.map").write_text("." * 20 + "@.")
    scene = open_scene(app, "floorplan", {"map": str(path)})
    with Match(app, scene, {"walker": puppet(lambda match: Intent(Steer((3.0, 0.0))))}) as match:
        advance(match, 600)
        assert match.get("walker", Spatial).x == pytest.approx(19.75, abs=0.01)


def test_progress_follows_the_route_and_not_the_time_limit(app, tmp_path):
    (path := tmp_path / "a.map").write_text("." * 14)
    run, shares = RunOptions("floorplan", settings={"map": str(path)}).prepare(app), []
    list(play_games(run, run.lineup(), range(1), None, shares.append))
    assert shares[-1] > 0.8


def test_a_goal_too_far_to_map_names_the_limit(app, tmp_path):
    (scene := tmp_path / "far.toml").write_text(
        '[scene.far]\nis_a = "floorplan"\n'
        'entities.other = { is_a = "walker", components.Destination.point = [3000, 0] }'
    )
    with pytest.raises(InputError, match="2,400 m"):
        start(app, scene)
    with start(app, "floorplan") as match:
        walker_of(match, "walker").go_to((3000, 0))
        walk(match, seconds=0.3)
        assert "2,400 m" in walker_of(match, "walker").reason

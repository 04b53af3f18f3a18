import json
from pathlib import Path

import pytest

from touchline.engine.errors import InputError
from touchline.engine.formats.grid_map import read_grid_map
from touchline.engine.formats.map_file import read_graph, write_graph

FIXTURE = Path(__file__).parents[2] / "fixtures" / "map-v1.json"
HEADER = "type octile\nheight 2\nwidth 3\nmap\n"


@pytest.mark.parametrize(
    "text",
    [
        "Office\n" + HEADER + "..@\nT..\n",
        "..@\nT..",
        (HEADER + "..@\nT..\n\n").replace("\n", "\r\n"),
    ],
)
def test_a_grid_is_read_with_or_without_its_header(tmp_path, text):
    (path := tmp_path / "a.map").write_bytes(text.encode())
    grid = read_grid_map(path)
    assert (grid.rows, grid.warnings) == (("..#", "#.."), ())
    assert grid.first_and_last_open() == [(0, 0), (2, 1)]


def test_unknown_letters_are_walls_and_are_named(cli, tmp_path):
    (path := tmp_path / "a.map").write_text(HEADER + "g.s\nExE")
    assert read_grid_map(path).rows == ("...", "###")
    for ran in (cli("check", path), cli("simulate", "floorplan", "--set", f"map={path}")):
        assert ran.status == 0
        assert (
            "line 6, column 1: the unknown terrain 'E' is taken to be a wall (2 cells)" in ran.err
        )
        assert "'x'" in ran.err


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("", 1, "empty"),
        (HEADER + "...\n..\n", 6, "has 2 cells"),
        (HEADER + ". .\n...\n", 5, "column 2"),
        (HEADER + "...\n", 6, "ends after 1 rows"),
        (HEADER + "...\n...\n...\n", 7, "over 2 rows"),
        ("type octile\nheight two\n", 2, "number"),
        ("type octile\nheight 2\nwidth 99999\nmap\n", 3, "at most 2,048"),
        ("type octile\nheight 2049\n", 2, "at most 2,048"),
        ("type octile\nheight 2\nmap\n...\n", 3, "width N"),
        ("type octile\nheight 2\nwidth 3\n...\n", 4, "`map`"),
        ("...\n....\n", 2, "give it 3"),
    ],
)
def test_a_malformed_grid_gets_its_line_number(tmp_path, text, line, problem):
    (path := tmp_path / "bad.map").write_text(text)
    with pytest.raises(InputError, match=f"bad.map, line {line}: .*{problem}"):
        read_grid_map(path)


def test_a_version_1_map_opens_whole_and_saves_the_same(tmp_path):
    graph = read_graph(FIXTURE)
    way = graph.way(graph.place_named("clubhouse.gym").centre, graph.place_named("pitch").centre)
    assert way == ["clubhouse.gym", "clubhouse.corridor", "clubhouse.tunnel", "pitch"]
    write_graph(tmp_path / "again.json", graph)
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(FIXTURE.read_text())


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"version": 2}, "upgrade"),
        ({"ground": ["..", "."]}, r"ground\[1\]"),
        ({"origin": [1e9, 0]}, "origin"),
        ({"format": "other"}, "format"),
    ],
)
def test_a_damaged_saved_map_is_refused(tmp_path, change, problem):
    (path := tmp_path / "map.json").write_text(json.dumps(json.loads(FIXTURE.read_text()) | change))
    with pytest.raises(InputError, match=problem):
        read_graph(path)


def test_a_map_replaces_no_other_kind_of_file(tmp_path):
    (path := tmp_path / "notes.json").write_text("my notes")
    with pytest.raises(InputError, match="will not be replaced"):
        write_graph(path, read_graph(FIXTURE))
    assert path.read_text() == "my notes"

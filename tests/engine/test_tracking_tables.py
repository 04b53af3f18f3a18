import gzip
import math

import numpy as np
import pytest

from support.tracking import (
    CORNER,
    LAYOUTS,
    PAIRS_HEADER,
    SNAP,
    THROW,
    WIDE_OUT,
    place,
    rows_of,
    write_play,
    write_table,
)
from touchline.content.coverage.tracking.tables import read_tracking
from touchline.content.coverage.tracking.tracked_pairs import gather_pairs
from touchline.engine.errors import InputError
from touchline.engine.formats.tabular import open_sheet

COLUMNS = {"id": ("player_id",), "x": ("x",)}


@pytest.mark.parametrize(
    "content",
    [
        b"player_id,x\n7,1.5\n8,\n",
        b"Week 1\r\n\r\nX ; Player ID\r\n1,5;7\r\n;\r\nNA;8,0\r\n",
        b'# a note\nplayer_id, x,\n 7.0, "1,5",\nplayer_id, x,\n8\n',
        "PLAYER.ID\tx\n7\t1.5\n8\tNone".encode("utf-16"),
        gzip.compress(b"\xef\xbb\xbfplayerId|x\r7|15e-1\r8|nan\r", mtime=0),
    ],
    ids=["plain", "spreadsheet", "typed", "utf-16", "gzip"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "table.csv").write_bytes(content)
    with open_sheet(path, COLUMNS) as sheet:
        (seven, x), (eight, blank) = ((sheet.key(r, "id"), sheet.number(r, "x")) for r in sheet)
    assert (seven, x, eight) == ("7", 1.5, "8")
    assert math.isnan(blank)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"player_id,z\n", "line 1: the header has no column 'x'"),
        (b"player_id,x\n7,1\n7,far\n", "line 3: x is 'far'"),
        (b"player_id,x\n7,1,5\n", "line 2: the row has 3 cells"),
        (gzip.compress(b"player_id,x\n" + b"7,1\n" * 99, mtime=0)[:-9], "damaged"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, content, words):
    (path := tmp_path / "table.csv").write_bytes(content)

    def read():
        with open_sheet(path, COLUMNS) as sheet:
            sheet.require("x")
            return [sheet.number(row, "x") for row in sheet]

    with pytest.raises(InputError, match=f"table.csv.*{words}"):
        read()


@pytest.mark.parametrize("leftward", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_pair_in_metres(tmp_path, layout, leftward):
    pairs = write_play(tmp_path, layout, leftward)
    (listed,), (found,) = gather_pairs([pairs]).pairs, gather_pairs([tmp_path]).pairs
    assert found.name == listed.name == "game 1 play 7, 21 on 11 from frame 4"
    yards = np.array([place(WIDE_OUT, frame) for frame in range(SNAP, THROW + 1)])
    np.testing.assert_allclose(found.receiver, (yards - (60, 80 / 3)) * 0.9144, atol=1e-3)
    assert tuple(listed.to_yards(listed.defender)[0]) == pytest.approx(
        place(CORNER, SNAP, leftward)
    )


def test_pairs_are_found_without_a_players_file(tmp_path):
    path, warnings = write_table(tmp_path / "play.csv", rows_of("2019")), []
    (tracked,) = gather_pairs([path, path], warn=warnings.append).pairs
    assert (tracked.pair.defender, tracked.pair.receiver) == ("21", "11")
    assert "gives no positions" in warnings[0]


def test_a_tracking_file_that_the_pairs_leave_out_is_named(tmp_path):
    pairs, warnings = write_play(tmp_path), []
    other = write_table(tmp_path / "other.csv", rows_of("2021", play=8))
    gather_pairs([pairs, tmp_path / "play.csv", other], warn=warnings.append)
    assert [warning.partition(": ")[0] for warning in warnings] == [f"Skipped {other}"]


def test_a_missing_event_column_is_given_as_the_cause(tmp_path):
    rows = [row | {"frame_id": 3 * row["frame_id"]} for row in rows_of("2026")]
    with pytest.raises(InputError, match=r"play\.csv.*no 'event' column"):
        gather_pairs([write_table(tmp_path / "play.csv", rows)])


def test_plays_of_an_unnamed_game_are_different_sources(tmp_path):
    rows = [row | {"gameId": ""} for row in rows_of("2021") + rows_of("2021", play=8)]
    first, second = gather_pairs([write_table(tmp_path / "play.csv", rows)]).pairs
    assert first.name != second.name


def test_the_ball_is_aligned_by_time(tmp_path):
    write_play(tmp_path, "ngs")
    (play,) = read_tracking(tmp_path / "play.tsv.gz")
    assert play.ball.between(SNAP, SNAP + 1).tolist() == [[39.6, 26.0], [34.9, 26.0]]


def test_a_short_gap_is_bridged_and_a_long_one_ends_the_track(tmp_path):
    missing = {10, 11, *range(20, 27)}
    rows = [row for row in rows_of("2021") if row["frameId"] not in missing]
    (play,) = read_tracking(write_table(tmp_path / "play.csv", rows))
    expected = [place(WIDE_OUT, frame) for frame in range(SNAP, 20)]
    np.testing.assert_allclose(play.players["11"].run(SNAP, THROW), expected)


def test_a_play_labelled_zone_has_no_pairs(tmp_path):
    write_play(tmp_path, "2023")
    label = {"gameId": 1, "playId": 7, "possessionTeam": "home", "pff_passCoverageType": "Zone"}
    write_table(tmp_path / "plays.csv", [label])
    with pytest.raises(InputError, match=r"play\.csv: there is no usable pair.*1 labelled zone"):
        gather_pairs([tmp_path / "play.csv"])


def test_real_files_give_the_reference_pairs(shared_data):
    folder = shared_data / "tracking"
    files = sorted(folder.glob("ngs_highlights/2018_[CN]*"))
    lines = (folder / "pairs.csv").read_text().splitlines()
    expected = {line for line in lines if any(file.name in line for file in files)}
    found = {
        f"ngs_highlights/{p.file.name},{p.defender},{p.receiver},{p.first},{p.last}"
        for p in (tracked.pair for tracked in gather_pairs(files).pairs)
    }
    assert found == expected
    assert len(gather_pairs([folder / "formats"]).pairs) == 4


@pytest.mark.parametrize("layout", ["ngs", "2021", "2026"])
@pytest.mark.parametrize("leftward", [False, True])
def test_a_play_that_was_turned_round_is_not_turned_again(tmp_path, layout, leftward):
    (true,) = gather_pairs([write_table(tmp_path / "a.csv", rows_of(layout))]).pairs
    column = "play_direction" if layout == "2026" else "playDirection"
    rows = [row | {column: "right" if leftward else "left"} for row in rows_of(layout, leftward)]
    warnings = []
    (turned,) = gather_pairs([write_table(tmp_path / "b.csv", rows)], warn=warnings.append).pairs
    np.testing.assert_allclose(turned.defender, true.defender, atol=1e-3)
    assert ["b.csv" in each and "playDirection" in each for each in warnings] == [True]


@pytest.mark.parametrize(("layout", "doubts"), [("2021", 0), ("2026", 1)])
def test_a_trailing_defender_does_not_turn_a_play(tmp_path, layout, doubts):
    write_play(tmp_path, layout)
    rows = rows_of(layout)
    for row in rows:  # the corner is beaten from frame 10 on
        if row.get("nflId", row.get("nfl_id")) == CORNER:
            row["x"] -= 8 * (row.get("frameId", row.get("frame_id")) >= 10)
    write_table(tmp_path / "play.csv", rows)
    (pairs := tmp_path / "pairs.csv").write_text(f"{PAIRS_HEADER}play.csv,21,11,12,{THROW}")
    warnings = []
    assert gather_pairs([pairs], warn=warnings.append).pairs[0].facing == 1
    assert sum("playDirection" in each for each in warnings) == doubts


@pytest.mark.parametrize(
    ("file", "column", "zone", "man"),
    [
        ("train/plays.csv", "team_coverage_man_zone", "ZONE_COVERAGE", "MAN_COVERAGE"),
        ("supplementary_data.csv", "team_coverage_type", "COVER_2_ZONE", "COVER_2_MAN"),
        ("train/charting.csv", "pff_passCoverage", "Cover-3 Seam", "Red Zone"),
        ("train/week.csv", "Defense Man Zone Type", " zone coverage", "Man-to-man"),
    ],
)
def test_coverage_labels_are_read_wherever_and_however_written(tmp_path, file, column, zone, man):
    (tmp_path / "train").mkdir()
    labels, warnings = {1: zone, 2: man, 3: "Cloudy", 4: "NA"}, []
    tracks = [row for play in labels for row in rows_of("2026", play=play)]
    week = write_table(tmp_path / "train" / "week.csv", tracks)
    rows = tracks if tmp_path / file == week else [{"game_id": 1, "play_id": n} for n in labels]
    write_table(tmp_path / file, [row | {column: labels[row["play_id"]]} for row in rows])
    found = gather_pairs([week], warn=warnings.append)
    assert [tracked.pair.play for tracked in found.pairs] == ["2", "4"]
    assert ["'Cloudy' is unknown" in each for each in warnings] == [True]

    (pairs := tmp_path / "pairs.csv").write_text(
        f"play_id,{PAIRS_HEADER}1,train/week.csv,21,11,{SNAP},{THROW}"
    )
    assert len(gather_pairs([pairs], warn=warnings.append).pairs) == 1
    assert f"labelled '{zone.strip()}'" in warnings[-1]


def test_a_damaged_plays_file_stops_only_the_search_for_pairs(tmp_path):
    pairs = write_play(tmp_path)
    (tmp_path / "plays.csv").write_bytes(b"PK\x03\x04")
    assert len(gather_pairs([pairs]).pairs) == 1
    with pytest.raises(InputError, match=r"plays\.csv: this is a workbook"):
        gather_pairs([tmp_path / "play.csv"])

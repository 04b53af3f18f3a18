"""Play tables as people save them, and the recorder that writes them."""

import gzip
import subprocess
import sys

import numpy as np
import pytest

from touchline.engine.clone import Recorder
from touchline.engine.errors import InputError
from touchline.engine.formats import play_table
from touchline.engine.formats.play_table import plain, read_play_tables

HEADER = "game,time,player,self_x,self_y,health,kick,move"
ROWS = [
    f"{game},{row / 10},{who},{row * 1.25},{-row},{'' if row % 5 else 7},{row % 2},"
    + ("none", "NE", "-x")[row % 3]
    for game in (1, 2)
    for who in ("Ada", "Zoë")
    for row in range(60)
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
ACTIONS = ["move", "kick"]


def read(tmp_path, content, warn=lambda message: None, **options):
    (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_play_tables([tmp_path / "t.csv"], ACTIONS, warn=warn, **options)


def contents(table):
    columns = {
        plain(name): [str(cells.value(each)).casefold() for each in cells.values]
        for name, cells in (table.state | table.actions).items()
    }
    return table.rate, columns, [(s.player.casefold(), s.start, s.stop) for s in table.segments]


def interleaved():
    rows = sorted(ROWS, key=lambda row: (row[0], float(row.split(",")[1])))
    return "\n".join([HEADER, *rows])


def test_a_clean_table_has_its_types(tmp_path):
    table = read(tmp_path, CLEAN)
    assert (table.rate, table.players, len(table.segments)) == (10, ["Ada", "Zoë"], 4)
    assert table.actions["move"].distinct() == ["-x", "NE", "none"]
    assert [type(each) for each in table.actions["kick"].distinct()] == [int, int]
    assert table.state["health"].distinct() == [7, None]
    assert table.state["self_x"].values[3] == 3.75
    assert len(read(tmp_path, CLEAN, player="ZOË")) == 120


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode()),
        "Tuesday's league, pitch 2\n\n" + CLEAN,
        "sep=,\n" + CLEAN.replace("\n", ",,\n") + ",,,,,,,,,\n",
        CLEAN.upper(),
        CLEAN.replace("self_x", "Self X").replace(",NE\n", ",ne\n", 3),
        CLEAN.replace(",,", ",NA,").replace("-x", "'-x"),
        interleaved(),
        CLEAN + "2,6.0,Zoë,75",
        CLEAN + "2,6.0,Zoë,75,-60,,0,",
        CLEAN + "2,6.0,Zoë,75,-60,,0,no",
        CLEAN + "2,6.0,Zoë,-",
        CLEAN + "2,6",
    ],
    ids=lambda saved: "",
)
def test_a_table_as_people_save_it_reads_alike(tmp_path, saved):
    assert contents(read(tmp_path, saved)) == contents(read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CLEAN.replace("kick", "kik"), "line 1: .* no action column 'kick'; did you mean 'kik'"),
        (CLEAN.replace("time", "when"), "line 1: .* no column 'time'"),
        (CLEAN.replace("health", "Self_X"), "line 1: two columns are called 'self_x'"),
        (
            "\n".join([HEADER, *ROWS[:20], *ROWS[20:60:2], *ROWS[60:]]),
            "line 23: the rate is uneven.* 2 to 2.2",
        ),
        ("\n".join([HEADER, *ROWS[:9], ROWS[5], *ROWS[9:]]), "line 11: the rate is uneven"),
        (interleaved().replace("Zoë", "Ada"), "line 3: the rate is uneven.*`player` column"),
        (CLEAN.replace("1,0.3,", "1,,", 1), "line 5: time is empty"),
        (CLEAN.replace("3.75", "3.7x", 1), "line 5: self_x is '3.7x' in a column of numbers"),
        (CLEAN.replace("3.75", "1e99", 1), "line 5: self_x is '1e99', beyond"),
        (CLEAN.replace(",7,", ',"7,000",'), "line 2: health is '7,000', in which ',' may mark"),
        (CLEAN.replace(",7,", ",(0.7),"), "line 2: health is .* in a column of numbers"),
        (HEADER, "too few rows"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, said):
    with pytest.raises(InputError, match=rf"t\.csv.*{said}"):
        read(tmp_path, content)


def test_a_pause_and_a_game_number_used_again_begin_new_segments(tmp_path):
    warnings = []
    table = read(
        tmp_path, "\n".join([HEADER, *ROWS[:20], *ROWS[30:60], *ROWS[:60]]), warnings.append
    )
    assert [(segment.start, segment.stop) for segment in table.segments] == [
        (0, 20),
        (20, 50),
        (50, 110),
    ]
    assert "line 22" in warnings[0]


def test_grouped_numbers_rounded_times_and_a_rare_word_are_read_as_meant(tmp_path):
    rows = [f'1,{n / 60:.2f},"1,227.5",{n % 3 if n != 70 else "quit"},0' for n in range(200)]
    table = read(tmp_path, "\n".join(["game,time,score,move,kick", *rows]))
    assert (round(table.rate), table.state["score"].distinct()) == (60, [1227.5])
    assert table.actions["move"].distinct() == ["0", "1", "2", "quit"]


def test_files_that_name_nobody_are_one_players(tmp_path):
    for name in ("monday", "tuesday"):
        text = "\n".join([HEADER, *ROWS[:60]]).replace("player,", "").replace("Ada,", "")
        (tmp_path / f"{name}.csv").write_text(text)
    assert read_play_tables([tmp_path], ACTIONS).players == ["monday"]
    assert read_play_tables([tmp_path], ACTIONS, "Tuesday").games == ["tuesday.csv:1"]


def test_a_bad_file_in_a_folder_is_skipped_and_unlike_ones_are_refused(tmp_path, monkeypatch):
    (tmp_path / "people.csv").write_text("player,games\nAda,2\n")
    (tmp_path / "t.csv").write_text(CLEAN, "utf-8")
    warnings = []
    assert len(read_play_tables([tmp_path], ACTIONS, warn=warnings.append)) == 240
    assert "people.csv" in warnings[0]
    with pytest.raises(InputError, match="did you mean 'Ada'"):
        read_play_tables([tmp_path], ACTIONS, "Adda")
    (tmp_path / "u.csv").write_text(CLEAN.replace("health", "armour"), "utf-8")
    with pytest.raises(InputError, match=r"u\.csv: there is no column 'health'"):
        read_play_tables([tmp_path], ACTIONS)
    monkeypatch.setattr(play_table, "MAX_ROWS", 300)
    with pytest.raises(InputError, match="over 300 rows"):
        read_play_tables([tmp_path], ACTIONS)


@pytest.mark.parametrize("name", ["me.csv", "me.csv.gz"])
def test_a_killed_recorder_loses_under_a_second_and_is_carried_on(tmp_path, name):
    script = (
        "import os, sys\nfrom touchline.engine.clone import Recorder\n"
        "recorder = Recorder(sys.argv[1], ['move', 'kick'])\n"
        "for n in range(95): recorder.add(1, n / 10, {'n': n}, {'move': 'N', 'kick': n % 2})\n"
        "os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", script, tmp_path / name]).returncode == 9
    kept = len(read_play_tables([tmp_path / name], ACTIONS))
    assert kept >= 86
    if name.endswith(".csv"):
        with (tmp_path / name).open("a") as file:
            file.write("1,9.5")
    with Recorder(tmp_path / name, ACTIONS) as recorder:
        for n in range(10):
            recorder.add(game=2, time=n / 10, state={"n": n}, action={"kick": 1, "move": "S"})
    assert len(read_play_tables([tmp_path / name], ACTIONS)) == kept + 10


def test_a_recorder_keeps_values_as_they_were_and_text_as_text(tmp_path):
    with Recorder(tmp_path / "t.csv", ACTIONS) as recorder:
        for n in range(4):
            state = {"x": np.float32(0.5) if n % 2 else None, "say": ("=1+1", 'a,"b"')[n % 2]}
            recorder.add(1, n / 10, state, {"move": "N", "kick": np.bool_(n % 2)})
        for state, said in (
            ({"x": 1}, "lacks the column 'say'"),
            ({"x": (1, 2), "say": ""}, "'x' is"),
        ):
            with pytest.raises(InputError, match=said):
                recorder.add(1, 0.4, state, {"move": "N", "kick": 0})
    assert ",=" not in (tmp_path / "t.csv").read_text()
    table = read_play_tables([tmp_path / "t.csv"], ACTIONS)
    assert [cells.distinct() for cells in table.state.values()] == [[0.5, None], ["=1+1", 'a,"b"']]
    assert table.actions["kick"].kind is bool

    before = (tmp_path / "t.csv").read_bytes()
    with (
        Recorder(tmp_path / "t.csv", ACTIONS) as recorder,
        pytest.raises(InputError, match="lacks"),
    ):
        recorder.add(1, 0, {"y": 1}, {"move": "N", "kick": 0})
    assert (tmp_path / "t.csv").read_bytes() == before

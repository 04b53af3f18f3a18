"""Packed logs, logs too long for memory, and lists of many."""

import base64
import copy
import gzip
import json
import math
import shutil
import struct
import tempfile
import tracemalloc
import zlib
from collections import deque
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.inputs import FIXTURES
from support.logs import as_version_1
from touchline.components.motor import MotorStatus
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats import log_packing, log_spool
from touchline.engine.formats.control_log import Log, PadValues, Row, StoredEntity, StoredSeat
from touchline.engine.formats.log_packing import RowPacker, encode, unpack
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.tracks import write_tracks
from touchline.engine.players import archive
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.rewinding import save
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import verify

SAMPLE = FIXTURES / "log-v2.jsonl"
NUMBERS = st.floats(-1e12, 1e12)
TILTS = st.floats(-2, 2) | st.integers(-32767, 32767).map(lambda steps: steps / 32767)
STATES = st.dictionaries(st.sampled_from("abé"), st.tuples(*[NUMBERS] * 6))
PADS = st.dictionaries(st.sampled_from("ab"), st.builds(PadValues, st.tuples(TILTS, TILTS)))

both_versions = pytest.mark.parametrize("stored", [as_version_1, Path], ids=["text", "packed"])


@pytest.fixture
def all_logs_are_long(monkeypatch):
    monkeypatch.setattr(log_spool, "SHORT", 20_000)


def lengthened(path, ticks, folder):
    log = read_log(path)
    rows = (replace(log.rows[tick % len(log.rows)], tick=tick) for tick in range(ticks))
    return save(Log(path, log.header, rows, log.outcome), folder)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(STATES, st.integers(1, 4), PADS), min_size=1, max_size=15))
def test_packing_keeps_every_bit_of_the_state(spans):
    rows, packer = [], RowPacker()
    for state, count, pads in spans:
        for _ in range(count):
            rows.append(Row(7 + len(rows), state, {}, pads))
            packer.add(rows[-1])
    unpacked = unpack(packer.packed())[0]
    assert unpacked == rows
    assert [repr(row.state) for row in unpacked] == [repr(row.state) for row in rows]


def rows_by_the_manual(line):
    """A reader written from docs/formats.md, with the standard library alone."""

    def bits(number):
        return struct.unpack("<Q", struct.pack("<d", number))[0]

    text, state = (zlib.decompress(base64.b64decode(line[key])) for key in ("rows", "state"))
    layout, *rows = map(json.loads, text.split(b"\n"))
    sticks, stored = iter(layout.get("sticks", [])), struct.iter_unpack("<Q", state)
    for tick, row in enumerate(rows, line["tick"]):
        row["tick"] = tick
        for pad in row.get("pads", {}).values():
            if stick := next(sticks):
                pad["stick"] = [steps / 32767 for steps in stick]
    waiting = iter(rows)
    for count, names in layout["spans"]:
        parts = [[[next(stored)[0] for _ in range(count)] for _ in names] for _ in range(6)]
        for part in (2, 3, 4, 5, 0, 1):
            for entity, series in enumerate(parts[part]):
                total = 0
                for t, change in enumerate(series):
                    if part < 2 and t:
                        before = series[0] if t == 1 else forecast  # noqa: F821
                        forecast = before + parts[part + 4][entity][t - 1] * (1 / 60)
                        total += bits(forecast) - bits(before)
                    total = (total + change) % 2**64
                    series[t] = struct.unpack("<d", struct.pack("<Q", total))[0]
        for t in range(count):
            state = {name: [part[e][t] for part in parts] for e, name in enumerate(names)}
            yield next(waiting) | {"state": state}


def test_a_version_2_log_opens_whole_and_as_the_manual_says():
    log, lines = read_log(SAMPLE), map(json.loads, SAMPLE.read_text().splitlines())
    assert (log.header.version, len(log.rows), log.outcome, log.warnings) == (2, 90, "timeout", [])
    assert log.rows[80].pads["offence"].stick == (1600 / 32767, 1.0)
    assert (list(log.rows[20].spawned), log.rows[70].deleted) == (["football_1"], ["football_1"])
    theirs = [row for line in lines if line["type"] == "ticks" for row in rows_by_the_manual(line)]
    assert theirs == json.loads(encode(log.rows))


def test_a_version_3_log_opens_whole_and_as_the_manual_says():
    path = FIXTURES / "log-v3.jsonl"
    log, older, line = read_log(path), read_log(SAMPLE), json.loads(path.read_text().split("\n")[0])
    assert (log.header, log.rows) == (replace(older.header, version=3), older.rows)
    assert json.loads(zlib.decompress(base64.b64decode(line["packed_scene"]))) == log.header.scene
    assert line["scene"] == {"name": log.header.scene["name"]}


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (lambda: b"{}", "does not unpack"),
        (lambda: zlib.compress(b"{}")[:-2], "cut short"),
        (lambda: zlib.compress(b"[]"), "Expected `object`"),
        (lambda: zlib.compress(b"\xff"), "utf-8"),
        (lambda: zlib.compress(b"[" * 200), "nested over 100"),
        (lambda: zlib.compress(bytes(33_000_000), 1), "unpacks to 32,000,000 bytes"),
    ],
)
def test_a_damaged_scene_is_reported(tmp_path, scene, words):
    header = json.loads((FIXTURES / "log-v3.jsonl").read_text().split("\n")[0])
    (path := tmp_path / "bad.jsonl").write_bytes(encode(header | {"packed_scene": scene()}))
    with pytest.raises(InputError, match=f"bad.jsonl, line 1: the log is damaged .*{words}"):
        read_log(path)


@pytest.mark.parametrize(("scene", "games"), [("football", 5), ("duel", 2), ("football_crowd", 1)])
def test_a_log_takes_under_a_fifth_of_its_text(app, tmp_path, scene, games):
    list(simulate(RunOptions(scene, logs=tmp_path, seconds=10).prepare(app), games))
    packed = sum(path.stat().st_size for path in tmp_path.iterdir())
    assert packed < sum(as_version_1(path).stat().st_size for path in tmp_path.iterdir()) / 5


def test_a_crowds_second_takes_several_lines(one_log, tmp_path, monkeypatch):
    monkeypatch.setattr(log_packing, "_FULL", 5000)
    log = read_log(one_log)
    path = save(log, tmp_path)
    assert path.read_text().count('"type":"ticks"') > len(log.rows) / 15
    assert read_log(path).rows == log.rows


def test_a_log_cut_at_any_byte_keeps_its_whole_seconds(tmp_path):
    whole, rows, path = SAMPLE.read_bytes(), read_log(SAMPLE).rows, tmp_path / "cut.jsonl"
    ends = [whole.index(line) + len(line) for line in whole.splitlines() if b'"rows":' in line]
    for cut in [*range(whole.index(b"\n"), len(whole) - 1, 23), *ends, ends[0] - 1]:
        path.write_bytes(whole[:cut])
        log = read_log(path)
        assert (log.rows, log.outcome) == (rows[: 60 * sum(end <= cut for end in ends)], None)


def repacked(key, change):
    def spoil(line):
        content = change(zlib.decompress(base64.b64decode(line[key])))
        return {key: base64.b64encode(zlib.compress(content)).decode()}

    return spoil


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda line: {"tick": 1}, "tick 1 stands where tick 0"),
        (lambda line: {"rows": "?"}, "base64"),
        (lambda line: {"state": "AAAA" + line["state"]}, "does not unpack"),
        (lambda line: {"state": line["state"][:400]}, "cut short"),
        (repacked("state", lambda state: state[:-8]), "does not fit the entities"),
        (repacked("state", lambda state: struct.pack("<d", math.nan) + state[8:]), "not within"),
        (repacked("state", lambda state: bytes(9_000_000)), "unpacks to 8,000,000 bytes"),
        (repacked("rows", lambda text: bytes(33_000_000)), "unpacks to 32,000,000 bytes"),
        (repacked("rows", lambda text: text + b"{}," * 2_000_000), "4,000,000 values"),
        (repacked("rows", lambda text: text.rpartition(b"\n")[0]), "not as many as their spans"),
        (repacked("rows", lambda text: text.replace(b'"keeper"', b'"x"', 1)), "has no state"),
        (repacked("rows", lambda text: text.replace(b'ks":[', b'ks":[null,')), "as the pads"),
        (repacked("rows", lambda text: text[:-1] + b',"notes":' + b"[" * 200), "nested over 100"),
    ],
)
def test_a_damaged_line_is_reported_by_its_number(tmp_path, spoil, words):
    lines = SAMPLE.read_text().splitlines()
    lines[2] = json.dumps(json.loads(lines[2]) | spoil(json.loads(lines[2])))
    (tmp_path / "bad.jsonl").write_text("\n".join(lines))
    with pytest.raises(InputError, match=f"bad.jsonl, line 3: the log is damaged .*{words}"):
        read_log(tmp_path / "bad.jsonl")


@both_versions
def test_a_long_log_reads_like_a_list_after_its_file_has_gone(one_log, stored, monkeypatch):
    listed = read_log(stored(one_log)).rows
    one_log.write_bytes(gzip.compress(one_log.read_text().encode("utf-16")))
    monkeypatch.setattr(log_spool, "SHORT", 50_000)
    rows = read_log(one_log).rows
    archive.drop(one_log).unlink()
    assert (type(listed), type(rows)) == (list, log_spool.SpooledRows)
    assert rows == listed == list(rows) == copy.deepcopy(rows) != listed[:-1]
    for index in (200, 0, 59, 60, -1, -61, slice(50, 130), slice(None, None, -7), slice(999, None)):
        assert rows[index] == listed[index]
    for index in (len(listed), -len(listed) - 1):
        with pytest.raises(IndexError):
            rows[index]


@both_versions
def test_a_long_log_verifies_and_plays_back(app, one_log, stored, monkeypatch):
    short = read_log(stored(one_log))
    monkeypatch.setattr(log_spool, "SHORT", 20_000)
    long = read_log(one_log)
    assert verify(app, long) is None
    with closing(Playback(app, long)) as playback:
        for tick in (999, 3, 190, 185, 0, 70):
            playback.run_to(tick)
            match, earlier = playback.match, short.rows[: playback.tick + 1]
            start = next(row for row in reversed(earlier) if "keeper" in row.started)
            status = match.get("keeper", MotorStatus)
            assert status.motion == start.started["keeper"]
            assert status.elapsed == len(earlier) - start.tick
            assert match.get("ball", Spatial).x == earlier[-1].state["ball"][0]
            assert match.outcome == (short.outcome if tick == 999 else None)


def test_a_long_log_knows_who_came_later(one_log, tmp_path, all_logs_are_long):
    log, seats = read_log(one_log), [StoredSeat("pad", "Ada")]
    log.rows = list(log.rows)
    log.rows[130].spawned = {"guest": StoredEntity([], {}, seats)}
    assert read_log(save(log, tmp_path)).seats["guest"] == seats


def test_a_missing_temporary_folder_is_explained(one_log, monkeypatch, all_logs_are_long):
    monkeypatch.setattr(tempfile, "tempdir", str(one_log.parent / "gone"))
    with pytest.raises(TouchlineError, match=r"game\.jsonl: a long log needs room.*TMPDIR"):
        read_log(one_log)


@both_versions
def test_memory_does_not_grow_with_a_logs_length(app, one_log, stored, tmp_path, all_logs_are_long):
    def peak(ticks):
        path = stored(lengthened(one_log, ticks, tmp_path))
        tracemalloc.start()
        log = read_log(path)
        write_tracks(tmp_path / "tracks.csv", [log])
        with closing(Playback(app, log)) as playback:
            deque(map(playback.run_to, range(0, ticks, 100)), 0)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(60)  # which fills the caches
    assert peak(1800) < peak(600) + 500_000  # in a list, 1,200 rows take 2.7 MB


def test_listing_rounds_opens_none_that_has_its_own_name(scripted_logs, tmp_path, monkeypatch):
    paths = [Path(shutil.copy(path, tmp_path)) for path in sorted(scripted_logs.iterdir())]
    paths[3] = archive.drop(paths[3])
    with monkeypatch.context() as patch:
        patch.delattr(Path, "open")
        rounds = archive.list_rounds([tmp_path, tmp_path / archive.DROPPED], "football")[::-1]
    assert [each.path for each in rounds] == [path.resolve() for path in paths]
    assert [index for index, each in enumerate(rounds) if each.dropped] == [3]
    log = read_log(paths[0])
    assert (rounds[0].created, rounds[0].end.ticks) == (log.header.created, len(log.rows))


def test_a_renamed_round_is_listed_by_its_header(scripted_logs, tmp_path):
    paths = [Path(shutil.copy(path, tmp_path)) for path in sorted(scripted_logs.iterdir())[:4]]
    paths[1] = paths[1].rename(tmp_path / "best.JSONL")
    paths[1].write_bytes(paths[1].read_text().encode("utf-16"))
    paths[2].write_text("spoiled")
    paths.pop().write_text("")
    shutil.copy(FIXTURES / "take-v1.jsonl", tmp_path)
    rounds = archive.list_rounds([tmp_path], "football")[::-1]
    assert [each.path.name for each in rounds] == [path.name for path in paths]
    assert [(each.readable, len(each.players)) for each in rounds] == [(1, 3), (1, 3), (0, 0)]

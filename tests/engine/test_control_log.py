import json

import pytest

from support.desktop import ROOT
from support.logs import as_version_1
from support.playing import SCRIPTED, advance, in_a_process, puppet
from touchline.components.intent import Act, Intent, Seek
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.events import Event
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.match import Match
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import verify
from touchline.engine.seats import make_lineup


def edit(path, number, change):
    lines = path.read_bytes().splitlines(keepends=True)
    lines[number - 1] = change(lines[number - 1])
    path.write_bytes(b"".join(lines))


def test_a_row_holds_the_state_from_before_its_tick(app, football, tmp_path):
    intent = Intent(Seek((1 / 3, 0.1), (0.7, 0)), face=0.3, act=Act("shoot", (0, 1 / 7)))
    log = LogWriter(tmp_path)
    with Match(app, football, {"offence": puppet(lambda match: intent)}, journal=log) as match:
        start = match.get("offence", Spatial).x
        advance(match, 20)
    read = read_log(log.path)
    assert read.rows[0].state["offence"][0] == start
    assert read.rows[0].intents["offence"].restore() == intent
    assert read.rows[0].started["offence"] == "shoot"
    assert [event.name for event in read.rows[5].events] == ["shoot", "kick"]
    assert (read.outcome, len(read.rows), verify(app, read)) == ("abandoned", 20, None)


def test_recording_does_not_change_play(app, football, one_log):
    with Match(app, football, make_lineup(app, football, SCRIPTED)) as match:
        assert match.play() == read_log(one_log).outcome
    assert match.history[0] == read_log(one_log).rows[-1].state


def test_a_log_verifies_in_another_process_with_another_hash_seed(tmp_path):
    in_a_process("simulate", "--logs", tmp_path / "logs", "--seed", 7, PYTHONHASHSEED="1")
    (log,) = (tmp_path / "logs").iterdir()
    ran = in_a_process("replay", log, "--verify", PYTHONHASHSEED="2")
    assert (ran.status, "reproduced exactly" in ran.out) == (0, True)


def test_verify_names_the_first_tick_that_differs(cli, one_log, tmp_path):
    original, forged = read_log(one_log), LogWriter(tmp_path / "forged")
    x, *rest = original.rows[100].state["keeper"]
    original.rows[100].state["keeper"] = (x + 1e-12, *rest)
    forged.begin(original.header)
    for row in original.rows:
        forged.write(row)
    forged.end(original.outcome)
    ran = cli("replay", forged.path, "--verify")
    assert ran.status == 1
    assert "tick 100: keeper's x" in ran.err


def test_verify_notices_a_wrong_outcome(app, one_log):
    log = read_log(one_log)
    log.outcome = "timeout"
    assert "outcome" in verify(app, log).what


def test_verify_says_why_it_cannot_judge_another_simulation_version(cli, one_log):
    header, _, *rows = one_log.read_bytes().splitlines(keepends=True)[:3]
    one_log.write_bytes(header.replace(b'"simulation":', b'"simulation":99') + b"".join(rows))
    ran = cli("replay", one_log, "--verify")
    assert (ran.status, "still plays back" in ran.err) == (1, True)


def test_an_older_versions_log_is_judged_only_as_far_as_it_agrees(app, one_log):
    log = read_log(one_log)
    log.header.simulation = 1
    assert verify(app, log) is None
    log.rows[30].state["ball"] = log.rows[0].state["ball"]
    with pytest.raises(TouchlineError, match="cannot be judged from tick 30 on"):
        verify(app, log)


def test_a_contact_verifies_whichever_body_is_named_first(app, tmp_path):
    options = RunOptions("football_crowd", seconds=2, logs=tmp_path)
    list(simulate(options.prepare(app), 1))
    log = read_log(next(tmp_path.glob("*.jsonl")))
    row = next(row for row in log.rows if row.events and row.events[0].name == "contact")
    contact = row.events[0]
    row.events[0] = Event("contact", contact.other, contact.actor, contact.strength)
    assert verify(app, log) is None
    row.events[0] = Event("contact", contact.other, "nobody", contact.strength)
    assert verify(app, log).tick == row.tick


def test_a_version_1_log_cut_at_any_byte_keeps_its_whole_rows(one_log):
    whole, rows = as_version_1(one_log).read_bytes(), read_log(one_log).rows
    for cut in range(whole.index(b"\n") + 1, len(whole) - 2, 4001):
        one_log.write_bytes(whole[:cut])
        log = read_log(one_log)
        complete = whole[: whole.rindex(b"\n", 0, cut + 1)].count(b'"type":"tick"')
        assert (log.rows, log.outcome) == (rows[:complete], None)
        assert "no end row" in log.warnings[-1]


@pytest.mark.parametrize(
    ("number", "change", "message"),
    [
        (40, lambda line: line[:50] + b"\n", "line 40: the log is damaged"),
        (40, lambda line: b"", "line 40: .*tick 38 stands where tick 37"),
        (40, lambda line: line.replace(b"0.95", b"0.96", 1), "lines 3-63: .*checksum"),
        (1, lambda line: line.replace(b'"version":1', b'"version":9'), "upgrade Touchline"),
        (1, lambda line: b'{"name": "not a log"}\n', "line 1: this is not the header"),
    ],
)
def test_damage_is_reported_by_line(one_log, number, change, message):
    edit(as_version_1(one_log), number, change)
    with pytest.raises(InputError, match=f"game.jsonl.*{message}"):
        read_log(one_log)


def test_windows_line_endings_and_a_byte_order_mark_change_nothing(one_log):
    rows = read_log(one_log).rows
    one_log.write_bytes(b"\xef\xbb\xbf" + one_log.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert read_log(one_log).rows == rows


def test_at_most_a_second_is_ever_off_the_disk(app, football, tmp_path):
    log = LogWriter(tmp_path)
    match = Match(app, football, {}, journal=log)
    for _ in range(14):
        advance(match, 17)
        assert match.tick - len(read_log(log.path).rows) < 60


def test_play_goes_on_when_the_log_cannot_be_written(app, football, one_log):
    log = LogWriter(one_log / "not a folder")
    with Match(app, football, make_lineup(app, football, SCRIPTED), journal=log) as match:
        assert match.play() == read_log(one_log).outcome
    assert "cannot be written" in str(log.failure)


def test_playback_reads_the_stored_state_in_any_order(app, one_log):
    playback = Playback(app, read_log(one_log))
    for tick in (200, 3, 10, 199):
        playback.run_to(tick)
        assert playback.match.get("ball", Spatial).x == playback.log.rows[tick].state["ball"][0]


def test_a_log_names_no_folder_of_the_machine_that_recorded_it(one_log):
    assert ROOT.as_posix() not in json.dumps(read_log(one_log).header.scene)


def test_a_version_1_log_opens_whole(app):
    log = read_log(ROOT / "tests/fixtures/log-v1.jsonl")
    assert (len(log.rows), log.outcome, log.warnings) == (66, "timeout", [])
    playback = Playback(app, log)
    playback.run_to(65)
    assert playback.match.get("offence", Spatial).x == log.rows[65].state["offence"][0]


def test_verify_finds_the_tick_of_an_edit_that_also_broke_a_checksum(cli, one_log):
    edit(as_version_1(one_log), 40, lambda line: line.replace(b"0.95", b"0.96", 1))
    ran = cli("replay", one_log, "--verify")
    assert (ran.status, "tick 37: offence's z" in ran.err) == (1, True)

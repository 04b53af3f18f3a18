"""Cutting and pooling recorded rounds. A script plays under a person's name."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest

from support.owners import record_as, rounds_in
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.control_log import Cut
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.play_table import read_play_tables
from touchline.engine.players import clones
from touchline.engine.players.archive import list_rounds, round_at
from touchline.engine.report.rounds import Round
from touchline.engine.runs.rewinding import save
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.training import gather, train


def copy_of(logs, folder, which):
    folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(path, folder)) for path in sorted(logs.iterdir())[which]]


def taught(app, *paths, warn=lambda message: None):
    examples = gather(app, paths, lambda doing, share: None, warn)[1]
    return {role: [(it.tick, it.action) for it in found] for role, found in examples.items()}


def test_a_cut_stretch_is_not_learned_and_the_log_is_untouched(cli, app, one_log):
    content, whole = one_log.read_bytes(), taught(app, one_log)
    ran = cli("rounds", "cut", one_log, "--from", "0,5", "--to", "0:01.5", "--actor", "Offence")
    assert "0.50 to 1.50 s (offence)" in ran.out
    left = [each for each in whole["offence"] if not 30 <= each[0] < 90]
    assert len(left) < len(whole["offence"])
    renamed = one_log.rename(one_log.with_name("best.jsonl"))
    assert taught(app, renamed) == whole | {"offence": left}

    cli("rounds", "cut", renamed, "--from", 2)
    cli("rounds", "uncut", renamed, "--actor", "keeper", "--to", 100)
    assert taught(app, renamed)["keeper"] == whole["keeper"]
    assert taught(app, renamed)["offence"] == [each for each in left if each[0] < 120]
    cli("rounds", "uncut", renamed)
    assert (taught(app, renamed), renamed.read_bytes()) == (whole, content)
    assert not list(renamed.parent.glob("*.cuts"))


def test_the_report_measures_only_what_was_not_cut(football, one_log):
    log = read_log(one_log)
    whole = Round.of(football, log)
    before = {part.actor: part for part in whole.parts}
    log.cuts = [Cut(30, 90, "offence")]
    cut = Round.of(football, log)
    after = {part.actor: part for part in cut.parts}
    route = before["offence"].route.tolist()
    assert after["offence"].route.tolist() == route[:5] + route[15:]
    assert after["keeper"].route.tolist() == before["keeper"].route.tolist()
    assert (cut.outcome, after["offence"].unbroken) == (log.outcome, 5)

    log.cuts = [Cut(before["offence"].shots[0].tick, len(log.rows)), Cut(0, 10**6, "keeper")]
    cut = Round.of(football, log)
    assert cut.outcome is None
    assert {part.actor: part.shots for part in cut.parts} == {"offence": [], "defence": []}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ((), "rounds drop"),
        (("--from", 99), "lasts only"),
        (("--from", 2, "--to", 1), "must end after it starts"),
        (("--to", "nan"), "give seconds"),
        (("--actor", "keper"), "did you mean 'keeper'"),
    ],
)
def test_a_wrong_cut_is_explained(cli, one_log, options, complaint):
    ran = cli("rounds", "cut", one_log, *options)
    assert (ran.status, complaint in ran.err) == (2, True), ran.err


def test_a_round_with_damaged_cuts_is_skipped_by_name(app, scripted_logs, tmp_path):
    first, second = copy_of(scripted_logs, tmp_path, slice(2))
    first.with_suffix(".cuts").write_text('{"version": 1, "cuts": [{"start": 9, "stop": 3}]}')
    warnings = []
    assert taught(app, tmp_path, warn=warnings.append) == taught(app, second)
    assert str(first.with_suffix(".cuts")) in warnings[0]


def test_a_round_is_learned_once_however_it_was_copied(app, scripted_logs, tmp_path):
    ours = copy_of(scripted_logs, tmp_path / "a", slice(4))
    plain, resaved, early, again = copy_of(scripted_logs, tmp_path / "b", slice(4))
    plain.rename(plain.with_name("Copy of it.JSONL"))
    resaved.write_bytes(resaved.read_text().replace("\n", "\r\n").encode("utf-16"))
    early.write_text("\n".join(early.read_text().splitlines()[:4]))
    log = read_log(again)
    log.header.created = "2020-01-01T00:00:00.000+00:00"
    again.unlink()
    save(log, tmp_path / "b")
    warnings = []
    both = tmp_path / "b", tmp_path / "a"
    assert taught(app, *both, warn=warnings.append) == taught(app, *ours)
    assert [each.partition(" found")[0] for each in warnings] == ["4 rounds"]

    round_at(resaved).keep_cuts([Cut(0, 10_000)])
    round_at(ours[0]).moved(dropped=True)
    assert taught(app, *both[::-1]) == taught(app, *ours[2:])


def test_other_play_from_the_same_seed_is_another_round(app, home):
    run = RunOptions().prepare()
    record_as(run, {"offence": ("Ada", "direct")}, [0])
    record_as(run, {"offence": ("Ada", "winger")}, [0])
    one, other = (taught(app, each.path)["offence"] for each in rounds_in(run))
    assert sorted(taught(app, home)["offence"]) == sorted(one + other)


def test_a_clone_follows_cuts_and_a_base_knows_a_renamed_round(app, home, tmp_path):
    run = RunOptions().prepare()
    record_as(run, {"offence": ("Ada", "direct")}, range(3))
    clones.choose_method("paper")
    file = clones.clone_file(run.scene, "Ada", "offence")

    def decisions():
        clones.refresh(app, run.scene, "Ada", rounds_in(run))
        return read_brain(file).manifest.scores["decisions"]

    whole, latest = decisions(), rounds_in(run)[0]
    renamed = Path(shutil.copy(latest.path, latest.path.with_name("mine.jsonl")))
    assert (len(rounds_in(run)), decisions()) == (3, whole)
    built_on = train(app, [renamed], player="Ada", base={"offence": file}).brains["offence"]
    assert built_on.manifest.scores["decisions"] == whole
    latest.keep_cuts([Cut(0, 60)])
    assert decisions() == whole - 5  # a script decides every 0.2 s


def test_play_tables_leave_out_cuts_and_count_a_game_once(cli, scripted_logs, tmp_path):
    logs = copy_of(scripted_logs, tmp_path / "a", slice(2))
    round_at(logs[0]).keep_cuts([Cut(30, 60), Cut(90, 100)])
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    both, one = tmp_path / "both.csv", tmp_path / "one.csv"
    cli("export", tmp_path / "a", tmp_path / "b", "--play-table", "-o", both)
    cli("export", logs[1], "--play-table", "-o", one)
    rows = list(csv.DictReader(both.read_text().splitlines()))
    times = {float(row["time"]) for row in rows if row["game"].startswith(logs[0].stem)}
    assert sorted(times)[:12] == [0, 0.1, 0.2, 0.3, 0.4, 1, 1.1, 1.2, 1.3, 1.4, 1.7, 1.8]
    warnings = []
    table = read_play_tables([one, both], ["action"], warn=warnings.append)
    assert (len(table), len(table.games)) == (len(rows), 4)
    assert [each.partition(" found")[0] for each in warnings] == ["1 game"]


def test_two_machines_pool_their_rounds(cli, app, scripted_logs, home, tmp_path):
    laptop, pack = tmp_path / "laptop", tmp_path / "laptop.zip"
    theirs = copy_of(scripted_logs, laptop, slice(5))
    copy_of(scripted_logs, home / "logs/football", slice(2))
    cli("rounds", "drop", 1)
    cli("rounds", "drop", 5, "--logs", laptop)
    for number in (2, 3):
        cli("rounds", "cut", number, "--to", 1, "--logs", laptop)
    assert "4 rounds" in cli("rounds", "export", "--logs", laptop, "-o", pack).out
    with zipfile.ZipFile(pack, "a") as spoiled:
        spoiled.writestr("notes.jsonl", "not a log")

    ran = cli("rounds", "import", pack)
    assert ran.out == "Added 2 rounds of football. 2 rounds were here already.\n"
    assert f"Skipped {pack / 'notes.jsonl'}" in ran.err
    assert cli("rounds", "import", laptop).out.startswith("Added no rounds. 4 rounds")
    here = list_rounds([home], "football")[::-1]
    assert [each.path.read_bytes() for each in here] == [path.read_bytes() for path in theirs[:4]]
    assert [each.dropped for each in here] == [True, False, False, False]
    assert taught(app, home) == taught(app, *theirs[1:4])
    assert cli("rounds", "list").out.count("0.00 to 1.00 s") == 2
    cli("rounds", "restore", 1)
    assert taught(app, home) == taught(app, laptop)

    pack.write_bytes(pack.read_bytes()[:500])
    ran = cli("rounds", "import", pack)
    assert (ran.status, f"{pack}: this ZIP file cannot be unpacked" in ran.err) == (2, True)

import csv

import numpy as np
import pytest

from support.desktop import ROOT
from support.playing import advance, puppet
from support.tracking import (
    CORNER,
    PAIRS_HEADER,
    SNAP,
    THROW,
    WIDE_OUT,
    place,
    rows_of,
    write_play,
    write_table,
)
from touchline.components.intent import Intent, Seek
from touchline.components.spatial import Spatial
from touchline.content.coverage.brain import MASS, PERSON, CoverBrain, Defender
from touchline.content.coverage.tracking import learn_from_tracking
from touchline.content.coverage.tracking.tracked_pairs import gather_pairs
from touchline.engine.dynamics.point_mass import advance_alone
from touchline.engine.formats.brain_file import BrainFile, read_brain, write_brain
from touchline.engine.games import open_scene
from touchline.engine.match import Match

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture
def pairs(tmp_path):
    return write_play(tmp_path, leftward=True)


@pytest.fixture
def table(cli, pairs, tmp_path):
    assert cli("coach", "learn", pairs, "-o", tmp_path / "man.brain").status == 0
    return tmp_path / "man.brain"


def simulated(cli, table, pairs):
    assert cli("coach", "test", table, pairs, "-o", pairs.with_name("out.csv")).status == 0
    with pairs.with_name("out.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header == ["pair", "frame", "x", "y"]
    return np.array(rows, float)


# With nothing to tell it the time, the paper's method runs ahead of its own play and then waits.
@pytest.mark.parametrize(("method", "yards"), [("default", 0.1), ("paper", 2.0)])
def test_a_table_retraces_its_own_play_in_the_files_units(cli, pairs, tmp_path, method, yards):
    cli("coach", "learn", pairs, "-o", tmp_path / "a.brain", "--method", method)
    real = [(0, frame, *place(CORNER, frame, True)) for frame in range(SNAP, THROW + 1)]
    np.testing.assert_allclose(simulated(cli, tmp_path / "a.brain", pairs), real, atol=yards)


def test_a_test_sees_neither_the_real_defender_nor_the_future(cli, table, pairs):
    whole = simulated(cli, table, pairs)
    rows = [
        row | {"x": 50} if row["nflId"] == WIDE_OUT and row["frameId"] > 20 else row
        for row in rows_of("2021", leftward=True)
        if row["nflId"] != CORNER or row["frameId"] in (SNAP, SNAP + 1)
    ]
    write_table(pairs.with_name("play.csv"), rows)
    blind = simulated(cli, table, pairs)
    np.testing.assert_array_equal(blind[: 21 - SNAP], whole[: 21 - SNAP])
    assert not np.allclose(blind[-1], whole[-1], atol=1)


def test_a_test_does_not_know_how_long_the_window_is(cli, table, pairs):
    whole = simulated(cli, table, pairs)
    pairs.write_text(f"{PAIRS_HEADER}play.csv,{CORNER},{WIDE_OUT},{SNAP},15")
    np.testing.assert_array_equal(simulated(cli, table, pairs), whole[: 16 - SNAP])


@pytest.mark.parametrize("lost", [CORNER, WIDE_OUT])
def test_a_ragged_end_is_told_and_every_frame_is_still_written(cli, table, pairs, lost):
    whole = simulated(cli, table, pairs)
    rows = [r for r in rows_of("2021", leftward=True) if r["nflId"] != lost or r["frameId"] <= 18]
    write_table(pairs.with_name("play.csv"), rows)
    assert f"{lost}'s track ends at frame 18" in cli("coach", "test", table, pairs).err
    ragged = simulated(cli, table, pairs)
    np.testing.assert_array_equal(ragged[:, :2], whole[:, :2])
    np.testing.assert_allclose(ragged[: 24 - SNAP], whole[: 24 - SNAP], atol=0.01)


def test_no_output_replaces_what_was_read(cli, table, pairs, tmp_path):
    tracks, other = pairs.with_name("play.csv"), tmp_path / "other.brain"
    other.write_bytes(table.read_bytes())
    before = tracks.read_bytes(), other.read_bytes()
    for arguments in (
        ("test", table, pairs, "-o", tracks),
        ("test", table, pairs, "--against", other, "-o", other),
        ("learn", tmp_path, "-o", other, "--save-pairs", tracks),
        ("learn", pairs, "-o", other, "--save-pairs", other),
        ("learn", pairs, "-o", tmp_path / "both", "--save-pairs", tmp_path / "both"),
    ):
        ran = cli("coach", *arguments)
        assert (ran.status, "write to another file" in ran.err) == (2, True)
    assert (tracks.read_bytes(), other.read_bytes()) == before


def test_another_play_of_a_learned_game_is_not_called_unseen(cli, table, tmp_path):
    rows = rows_of("2021", play=8)
    same = write_table(tmp_path / "same.csv", rows)
    other = write_table(tmp_path / "other.csv", [row | {"gameId": 2} for row in rows])
    assert "the games of 1 of these" in cli("coach", "test", table, same, other).err


def test_the_lone_point_mass_is_the_one_in_a_match(app):
    seek = Seek((9.0, 3.0), (1.0, 0.0))
    lineup = {"defender": puppet(lambda match: Intent(seek))}
    with Match(app, open_scene(app, "man_drill"), lineup) as match:
        at = match.get("defender", Spatial)
        alone = Spatial(at.x, at.y)
        advance(match, 40)
    for _ in range(40):
        advance_alone(seek, alone, PERSON, MASS)
    assert (alone.x, alone.y, alone.vx) == pytest.approx((at.x, at.y, at.vx), abs=1e-9)


def test_the_default_recovers_from_a_push(table, pairs):
    (tracked,), brain = gather_pairs([pairs]).pairs, learn_from_tracking.open_man_table(table)
    defender = Defender(brain)
    own = learn_from_tracking.pilot_of(defender)

    def pushed(at, receiver):
        at.y += 2.0 * (defender.sample == 30)
        return own(at, receiver)

    astray = np.linalg.norm(learn_from_tracking.shadow(tracked, pushed) - tracked.defender, axis=1)
    assert astray[11] > 1
    assert astray[17:].max() < 0.2


def test_found_pairs_are_told_saved_and_plotted(cli, pairs, tmp_path):
    brain, saved = tmp_path / "a.brain", tmp_path / "out/found.csv"
    ran = cli("coach", "learn", tmp_path / "play.csv", "-o", brain, "--save-pairs", saved)
    assert "Number 21 on Number 11" in ran.out
    assert "Found 1 man-to-man pair in 1 play" in ran.out
    ran = cli("coach", "test", brain, saved, "--plot", tmp_path / "paths.svg")
    assert "hold the offset" in ran.out
    assert "learned from the games of 1 of these pairs" in ran.err
    assert "real defender" in (tmp_path / "paths.svg").read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("file,defender_id,first_frame,last_frame\n", "line 1: the header has no column 'receiver"),
        (PAIRS_HEADER, "there is no pair"),
        (PAIRS_HEADER + "play.csv,99,11,4,28", "line 2: the defender 99 is not a player"),
        (PAIRS_HEADER + "gone.csv,21,11,4,28", "line 2: there is no file"),
        (PAIRS_HEADER + "play.csv,21,11,28,4", "line 2: frames 28 to 4 are no window"),
        (PAIRS_HEADER + "play.csv,21,11,400,428", "there is no usable pair"),
    ],
)
def test_bad_pairs_are_refused_by_name(cli, pairs, tmp_path, text, words):
    pairs.write_text(text)
    ran = cli("coach", "learn", pairs, "-o", tmp_path / "a.brain")
    assert ran.status == 2
    assert str(pairs) in ran.err
    assert words in ran.err
    assert not (tmp_path / "a.brain").exists()


def test_a_file_of_several_plays_needs_their_ids(cli, pairs, tmp_path):
    write_table(tmp_path / "play.csv", rows_of("2021") + rows_of("2021", play=8))
    assert "share 2 plays" in cli("coach", "learn", pairs, "-o", tmp_path / "a.brain").err
    pairs.write_text(PAIRS_HEADER.strip() + ",play_id\nplay.csv,21,11,4,28,8")
    assert "1 pair" in cli("coach", "learn", pairs, "-o", tmp_path / "a.brain").out


def test_learning_over_a_coached_table_keeps_it(cli, pairs, tmp_path):
    coached = (FIXTURES / "coverage-man-v1.brain").read_bytes()
    (tmp_path / "a.brain").write_bytes(coached)
    assert "kept as" in cli("coach", "learn", pairs, "-o", tmp_path / "a.brain").err
    assert (tmp_path / "a-2.brain").read_bytes() == coached


def test_first_version_files_open_whole_and_play(cli):
    man = CoverBrain.restore(read_brain(FIXTURES / "coverage-man-v1.brain"))
    assert (len(man.table.recorded), man.table.coached_count, len(man.plays)) == (73, 10, 2)
    for scene, seat in (
        ("man_drill", f"defender={FIXTURES}/coverage-man-v1.brain"),
        ("zone_drill", f"defender={FIXTURES}/coverage-zone-v1.brain"),
        ("football", f"keeper={FIXTURES}/knn-v1.brain"),
    ):
        assert cli("simulate", scene, "--seat", seat).status == 0


def test_tables_that_do_not_fit_are_refused(cli, table, tmp_path):
    assert "plays man coverage" in cli("simulate", "zone_drill", "--seat", f"defender={table}").err
    assert "plays man coverage" in cli("coach", "zone_drill", "--brain", table).err
    assert "use man_drill" in cli("coach", "football", "--brain", table).err
    whole = read_brain(table)
    cut = whole.arrays | {"recorded_points": whole.arrays["recorded_points"][:, :2]}
    write_brain(table, BrainFile(whole.manifest, cut))
    ran = cli("check", table)
    assert (ran.status, "not a whole brain" in ran.err) == (2, True)


def test_a_knn_offence_learned_from_logs_scores(cli, scripted_logs, tmp_path):
    assert cli("train", scripted_logs, "-o", tmp_path, "--method", "knn").status == 0
    assert read_brain(tmp_path / "keeper.brain").manifest.kind == "knn"
    assert "goal" in cli("simulate", "--brains", tmp_path, "--games", 12).out


def test_a_pair_that_is_given_twice_is_learned_once(cli, pairs, table, tmp_path):
    (again := tmp_path / "again.csv").write_bytes(pairs.read_bytes())
    ran = cli("coach", "learn", pairs, again, "-o", tmp_path / "twice.brain")
    assert "1 repeated pair" in ran.err
    assert (tmp_path / "twice.brain").read_bytes() == table.read_bytes()

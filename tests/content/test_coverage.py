from collections import Counter

import numpy as np
import pytest

from support.tracking import rows_of, write_play, write_table
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.seats import Covering
from touchline.content.coverage.senses import FormationZone, PaperZone
from touchline.engine.formats.log_reader import read_log
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import verify


def places(app, scene, **settings):
    run = RunOptions(scene, 3, settings=settings).prepare(app)
    with run.match(run.lineup(), 0, None) as match:
        path = []
        while match.outcome is None:
            match.step()
            path.append([match.history[0][name][:2] for name in ("defender", "receiver")])
        return np.array(path), match.world.query(Playbook)[0][0]


@pytest.mark.parametrize("scene", ["man_drill", "zone_drill"])
def test_the_bundled_table_covers_where_standing_still_does_not(app, scene):
    def covered(**seats):
        results = simulate(RunOptions(scene, 50, seats=seats).prepare(app), games=8)
        return Counter(result.outcome for result in results)["covered"]

    assert covered() >= 7
    assert covered(defender="scripted") >= 6
    assert covered(defender="route") <= 2


@pytest.mark.parametrize("scene", ["man_drill", "zone_drill"])
def test_every_body_runs_a_drill_whose_log_verifies(app, scene, tmp_path):
    for body in sorted(app.bodies):
        options = RunOptions(scene, logs=tmp_path / body, body=body, seconds=1.0)
        list(simulate(options.prepare(app), games=1))
        (log,) = map(read_log, (tmp_path / body).iterdir())
        assert log.rows[-1].state["defender"][:2] != log.rows[0].state["defender"][:2]
        assert verify(app, log) is None


@pytest.mark.parametrize("scene", ["man_drill", "zone_drill"])
def test_a_slower_body_plays_the_same_play_smaller(app, scene):
    (full, drill), (slow, _) = places(app, scene), places(app, scene, top_speed="4")
    np.testing.assert_allclose(2.5 * slow, full, atol=0.05)
    np.testing.assert_allclose(full[:, 1], drill.paths["receiver"][:-1, :2], atol=0.3)
    assert drill.play.source == "synthetic"


def test_the_default_map_moves_with_the_formation_and_the_papers_does_not():
    def bits(kind, shift):
        sense = kind((4.0, 9.0), 0.1)
        for step in range(20):
            offence = [(0.4 * step, 12.2 + shift, 4, 0), (-3, 2.1 + 0.3 * step + shift, 0, 3)]
            reading = sense.read((4, 5, 0, 0), offence)
        return reading.bits

    assert (bits(FormationZone, 0) == bits(FormationZone, 2)).all()
    assert np.bitwise_count(bits(PaperZone, 0)).sum() == 14
    assert np.bitwise_count(bits(PaperZone, 0) ^ bits(PaperZone, 2)).sum() == 20


def test_a_tracked_play_has_everyone_and_verifies_without_its_file(app, cli, tmp_path):
    pairs = write_play(tmp_path, "ngs", leftward=True)
    assert cli("simulate", "man_drill", f"--set=play={pairs}", "--logs", tmp_path).status == 0
    assert "pairs 0 to 0" in cli("simulate", "man_drill", f"--set=play={pairs}", "--set=pair=1").err
    pairs.unlink()
    log = read_log(next(tmp_path.glob("*.jsonl")))
    assert len(log.rows[0].state) == 9  # seven players, the ghost and the ball
    assert log.rows[0].state["ball"][0] == 0
    assert verify(app, log) is None


def test_a_play_with_no_throw_can_still_be_watched(cli, tmp_path):
    rows = [
        row | {"event": "handoff"} if "pass" in row["event"] else row for row in rows_of("2021")
    ]
    path = write_table(tmp_path / "run.csv", rows)
    assert cli("coach", "learn", path, "-o", tmp_path / "a.brain").status == 2
    assert cli("simulate", "man_drill", "--set", f"play={path}").status == 0


def test_an_unknown_play_gets_a_suggestion(cli):
    ran = cli("simulate", "man_drill", "--set", "play=slnat")
    assert (ran.status, "did you mean 'slant'" in ran.err) == (2, True)


def test_a_body_with_a_top_speed_of_its_own_scales_the_drill(app):
    app.top_speeds["motion_tree"] = 4.0
    run = RunOptions("man_drill", body="motion_tree").prepare(app)
    with run.match(run.lineup(), 0, None) as match:
        assert match.world.query(Playbook)[0][0].scale == 0.4
        assert match.get("defender", Covering).defender.scale == 2.5


def test_a_shift_off_the_field_is_refused(cli):
    ran = cli("simulate", "zone_drill", "--set", "shift=900,0")
    assert (ran.status, "smaller shift" in ran.err) == (2, True)

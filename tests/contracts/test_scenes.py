"""What every built-in game promises."""

import csv
import tomllib
from collections import Counter
from contextlib import closing

import pytest

from support.desktop import ROOT
from touchline.engine.formats.log_reader import read_log
from touchline.engine.games import load_app
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.verify import verify


def test_no_built_in_game_replaces_a_frame_of_another():
    names = Counter(
        (section, name)
        for path in ROOT.glob("content/*/*.toml")
        for section, frames in tomllib.loads(path.read_text("utf-8")).items()
        for name in frames
    )
    assert names.most_common(1)[0][1] == 1, names.most_common(3)


@pytest.mark.parametrize("scene", load_app().library.names("scene"))
def test_it_runs_and_its_log_verifies_and_plays_back(app, cli, scene, tmp_path):
    list(simulate(RunOptions(scene, logs=tmp_path, seconds=0.5).prepare(app), games=1))
    (log,) = map(read_log, tmp_path.glob("*.jsonl"))
    assert verify(app, log) is None
    with closing(Playback(app, log)) as playback:
        playback.run_to(len(log.rows))
        assert playback.match.outcome == log.outcome

    exported = cli("export", log.path, "--play-table", "-o", tmp_path / "play.csv")
    if not log.rows[0].intents:
        assert (exported.status, "nobody plays" in exported.err) == (2, True)
        return
    rows = list(csv.DictReader((tmp_path / "play.csv").read_text().splitlines()))
    assert Counter(row["player"] for row in rows) == dict.fromkeys(log.rows[0].intents, 5)
    assert all(row["self_x"] and (row.get("action") or row["move"]) for row in rows)

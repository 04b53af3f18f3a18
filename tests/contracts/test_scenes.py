"""What every built-in game promises."""

import tomllib
from collections import Counter
from contextlib import closing

import pytest

from support.desktop import ROOT
from touchline.engine.formats.log_reader import read_log
from touchline.engine.games import load_app
from touchline.engine.replays.playback import Playback
from touchline.engine.replays.verify import verify
from touchline.engine.setup import Recipe
from touchline.engine.simulation import simulate


def test_no_built_in_game_replaces_a_frame_of_another():
    names = Counter(
        (section, name)
        for path in ROOT.glob("content/*/*.toml")
        for section, frames in tomllib.loads(path.read_text("utf-8")).items()
        for name in frames
    )
    assert names.most_common(1)[0][1] == 1, names.most_common(3)


@pytest.mark.parametrize("scene", load_app().library.names("scene"))
def test_it_runs_and_its_log_verifies_and_plays_back(app, scene, tmp_path):
    list(simulate(Recipe(scene, logs=tmp_path, seconds=0.5).prepare(app), games=1))
    (log,) = map(read_log, tmp_path.glob("*.jsonl"))
    assert verify(app, log) is None
    with closing(Playback(app, log)) as playback:
        playback.run_to(len(log.rows))
        assert playback.match.outcome == log.outcome

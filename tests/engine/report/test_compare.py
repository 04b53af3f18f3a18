import re
import shutil
from dataclasses import astuple
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from support import people
from touchline.engine.errors import InputError
from touchline.engine.formats.drills import Drill, read_drills, write_drills
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import open_scene
from touchline.engine.learning.likeness import energy_gap, likeness, share_gap, wilson_interval
from touchline.engine.match import Match, game_seed
from touchline.engine.report.comparison import compare
from touchline.engine.report.curve import CurvePoint, has_enough
from touchline.engine.report.rounds import Round, play_rounds
from touchline.engine.runs.simulation import play_out, whole_log
from touchline.engine.seats import make_lineup, make_seat

NAME = '<script>alert("Zoë")</script> & $x^{$'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def record(app, folder, rounds):
    scene = open_scene(app)
    lineup = {"offence": [people.seat(people.LeftWinger, NAME)]}
    lineup["defence"] = [make_seat(app, scene, "defence", "scripted:blocker")]
    for seed in range(rounds):
        with Match(app, scene, lineup, seed, journal=LogWriter(folder)) as match:
            match.play()
    return folder


@pytest.mark.parametrize(
    ("method", "maps"),
    [("network", ["The likeliest action"]), ("layered", ["Adaptive γ", "Fixed γ"])],
)
def test_the_page_is_whole_and_names_stay_text(app, cli, tmp_path, method, maps):
    logs, report = record(app, tmp_path / "logs", 8), tmp_path / "my report.html"
    assert cli("train", logs, "--player", NAME, "--method", method, "-o", tmp_path).status == 0
    ran = cli("compare", logs, "--brains", tmp_path, "-o", report, "--rounds", 12)
    assert ran.status == 0
    page = Page(report.read_text(encoding="utf-8"))
    assert "script" not in page.tags
    assert all(link.startswith(("data:image/svg+xml", "#")) for link in page.links)
    drills = tmp_path / "my report.drills.json"
    for words in (
        f"Clone of {NAME}",
        "defence: blocker",
        "95% intervals",
        "Clone: shot positions",
        "Idle share",
        "Run up-left",
        "How long actions are held",
        *maps,
        "rounds to 6, agreement went",
        "touchline play football --drills",
        str(drills),
    ):
        assert words in page.text
    assert not re.search(r"(run|shoot)_\w", page.text)
    places = np.array([list(drill.places.values()) for drill in read_drills(drills).drills])
    assert places.shape == (6, 3, 2)
    assert (np.abs(places - (-12, 0)) < (12, 10)).all()


def test_someone_elses_clone_is_told_apart(app, football, tmp_path):
    logs = record(app, tmp_path / "logs", 5)
    shutil.copy(football.bundled_brains / "offence.brain", tmp_path)
    compared = compare(app, [logs], tmp_path, rounds=10).roles["offence"]
    assert {score.measure: score.alike for score in compared.scores}["Heat map"] is False
    assert compared.curve == []


def test_one_round_gives_a_page_that_admits_it(cli, football, one_log, tmp_path):
    options = "--brains", football.bundled_brains, "--rounds", 10
    ran = cli("compare", one_log, *options, "-o", tmp_path / "one.html")
    assert (ran.status, "Too few rounds" in ran.out) == (0, True)


def test_wrong_input_is_refused_and_nothing_is_overwritten(cli, football, one_log, tmp_path):
    before, bundled = Path(one_log).read_bytes(), football.bundled_brains
    for brains, output, more, words in (
        (tmp_path, tmp_path / "r.html", (), "no .brain file"),
        (bundled, one_log, (), "such as out.html"),
        (bundled, tmp_path / "r.html", ("--player", "Nobody"), "nobody of that name"),
    ):
        ran = cli("compare", one_log, "--brains", brains, "-o", output, *more)
        assert (ran.status, words in ran.err) == (2, True)
    assert Path(one_log).read_bytes() == before


@pytest.mark.parametrize(("name", "seconds"), [("football", 7), ("duel", 2.05)])
def test_a_round_that_is_tallied_in_play_is_as_its_log_would_give(app, name, seconds):
    scene = open_scene(app, name, seconds=seconds)
    settings = [(scene, make_lineup(app, scene))]
    logged = play_out(app, settings, lambda n: game_seed(0, -1 - n // 2), 3, 1, whole_log)
    for tallied, ending in zip(play_rounds(app, settings, 3, 0, repeats=2), logged, strict=True):
        np.testing.assert_equal(astuple(tallied), astuple(Round.of(scene, ending.journal.log())))


def test_likeness_accepts_the_same_player_and_sees_spread():
    random = np.random.default_rng(0)
    wings = random.normal(0, 1, (440, 1)) + random.choice((-5, 5), (440, 1))
    assert likeness(wings[:40], wings[40:], energy_gap).alike
    assert not likeness(wings[:40], random.normal(0, 1, (400, 1)), energy_gap).alike
    assert likeness(wings[:3], wings, energy_gap) is None


def test_likeness_is_the_same_whether_splits_are_measured_together_or_apart(monkeypatch):
    person, clone = np.random.default_rng(0).normal(0, 1, (2, 30, 3))
    together = likeness(person, clone, energy_gap)
    monkeypatch.setattr("touchline.engine.learning.likeness._MOST_AT_ONCE", 0)
    assert likeness(person, clone, energy_gap) == pytest.approx(together)


def test_the_statistics_match_worked_values():
    four_and_two = np.array([[0.25] * 4 + [-0.5] * 2])
    assert share_gap(np.eye(3)[[0, 0, 1, 1, 0, 2]], four_and_two) == 0.5
    assert energy_gap(np.c_[[0, 0, 2, 2, 1, 5]], four_and_two) == 2 * 2.5 - 1 - 2
    assert wilson_interval(0, 20) == pytest.approx((0, 0.161), abs=1e-3)
    assert wilson_interval(12, 20) == pytest.approx((0.387, 0.781), abs=1e-3)


def test_enough_means_levelled_off_and_alike():
    same = np.random.default_rng(0).random((40, 2))
    alike, unlike = likeness(same, same, energy_gap), likeness(same, same + 5, energy_gap)
    assert has_enough([CurvePoint(10, 0.70, alike), CurvePoint(20, 0.71, alike)])
    assert not has_enough([CurvePoint(10, 0.60, alike), CurvePoint(20, 0.71, alike)])
    assert not has_enough([CurvePoint(10, 0.70, alike), CurvePoint(20, 0.71, unlike)])


def test_released_drills_open_whole_and_are_written_alike(tmp_path):
    fixture = Path(__file__).parents[2] / "fixtures" / "v1.drills.json"
    drills = [Drill("By the flag", {"offence": (-3.0, 9.0), "defence": (-6.5, 4.0)})]
    assert read_drills(fixture).drills == drills
    write_drills(tmp_path / "new.json", "football", drills)
    assert read_drills(tmp_path / "new.json") == read_drills(fixture)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"version": 2}', "upgrade"),
        ('{"version": 1, "scene": "football", "drills": []}', r"\$\.drills"),
        ('{"version": 1, "scene": "a", "drills": [{"name": "", "places": {"b": [1]}}]}', "places"),
        ("drills", "not a drills file"),
    ],
)
def test_bad_drills_are_refused(tmp_path, text, words):
    (file := tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=f"bad.json.*{words}"):
        read_drills(file)

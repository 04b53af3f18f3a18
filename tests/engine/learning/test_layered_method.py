from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from support import people
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError
from touchline.engine.explaining import Explainer
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_game, open_scene
from touchline.engine.learning.brain import open_brain
from touchline.engine.learning.feature_sets import FeatureSet, feature_set_of
from touchline.engine.learning.memory import remembered_examples
from touchline.engine.learning.mirroring import Mirror
from touchline.engine.learning.relevance import Neighbours
from touchline.engine.match import Match
from touchline.engine.models.joint import JointSvm
from touchline.engine.runs.training import train
from touchline.engine.seats import make_lineup, make_seat

FIXTURES = Path(__file__).parents[2] / "fixtures"
IN_RANGE = [-5.5, 1, 3.2, 0, -9, 0, 0, 0, -1.5, 0.2, 0, 0, -5.7, 1, 3.2, 0]


@pytest.fixture
def bundled(football):
    return read_brain(football.bundled_brains / "offence.brain")


def left_winger(app, scene, seeds, logs):
    """The brain of a lopsided, late attacker whose opponents are scripts."""
    lineup = {role: [make_seat(app, scene, role, "scripted")] for role in scene.roles}
    lineup["offence"] = [people.seat(people.LeftWinger, "Lou")]
    for seed in seeds:
        with Match(app, scene, lineup, seed, journal=LogWriter(logs)) as match:
            match.play()
    return train(app, [logs], method="layered", player="Lou").brains["offence"]


def kicks(app, scene, lineup, rounds):
    """The attacker's place at each round's first shot."""
    places = []
    for seed in range(500, 500 + rounds):
        with Match(app, scene, lineup, seed) as match:
            while match.outcome is None and not any(e.name == "kick" for e in match.events):
                match.step()
            at = match.get("offence", Spatial)
            places += [(at.x, at.y)] * (match.outcome is None)
    return places


@pytest.mark.slow
def test_a_favourite_side_survives(app, football, tmp_path):
    """Clones of twenty rounds differ by chance, so three are pooled."""
    places = []
    for first in (0, 20, 40):
        brain = left_winger(app, football, range(first, first + 20), tmp_path / str(first))
        assert brain.manifest.scores["mirrored"] == 0
        seat = app.brains[brain.manifest.kind](app, football, "offence", brain)
        places += kicks(app, football, {"offence": [seat], "keeper": []}, 20)
    assert sum(y > 2 for _, y in places) >= 3 * 17


def test_it_shoots_with_the_defender_where_no_log_had_him(app):
    scene = open_scene(app, settings={"defence_x": [-23.0, -22.0], "defence_y": [-9.5, -9.0]})
    assert len(kicks(app, scene, make_lineup(app, scene) | {"defence": []}, 20)) >= 17


def test_one_lean_in_shots_is_enough_to_forbid_the_mirror(football):
    mirror = Mirror.of(football, "offence", "y")
    names = list(football.roles["offence"].actions)
    left, right = names.index("shoot_left"), names.index("shoot_right")
    assert (mirror.twins[left], names[mirror.twins[2]]) == (right, "run_315")
    places, games = np.zeros((20, 2)), np.arange(20)
    assert mirror.is_lopsided(places, np.array([left] * 16 + [right] * 4), games)
    assert not mirror.is_lopsided(places, np.array([left] * 11 + [right] * 9), games)
    assert Mirror.of(football, "offence", "x") is None  # nothing shoots at the other end


def test_relevance_finds_the_feature_that_decides():
    points = np.random.default_rng(0).random((300, 3))
    neighbours = Neighbours((points[:, 1] * 4).astype(int), np.arange(300) // 15, np.ones(300))
    scales = neighbours.fit(points).scales
    assert scales[1] > 4 * max(scales[0], scales[2])


class Zigzagger(people.Person):
    def wish(self, play, now):
        return 1 + 3j * self.random.choice((-1, 1))


def test_a_late_players_delay_is_found(app, tmp_path):
    scene = open_scene(app)
    styles = scene.roles["defence"].styles
    styles["presser"] = replace(styles["presser"], delay=0.4)
    lineup = {"offence": [people.seat(Zigzagger)]}
    lineup["defence"] = [make_seat(app, scene, "defence", "scripted:presser")]
    for seed in range(12):
        with Match(app, scene, lineup, seed, journal=LogWriter(tmp_path)) as match:
            match.play()
    brain = train(app, [tmp_path], method="layered", player="presser").brains["defence"]
    assert brain.manifest.scores["delay"] == pytest.approx(0.4)


def test_draws_follow_the_odds_that_are_shown_alone_or_in_a_crowd(app, football, bundled):
    brain = open_brain(bundled, football, "offence", app.features)
    views = np.array(
        [each.view() for each in remembered_examples(bundled, football, "offence")[::5]]
    )
    views = views + np.random.default_rng(0).normal(0, 1, views.shape)
    points = [brain.measure(view) for view in views.tolist()]
    verdicts = brain.model.judge(np.array(points), 12)
    assert len(set(verdicts.depths)) > 1
    alone = [brain.model.decide_one(point, Random(n)) for n, point in enumerate(points)]
    assert alone == brain.model.decide(np.array(points), [Random(n) for n in range(len(points))])

    torn, random = verdicts.odds.max(axis=1).argmin(), Random(0)
    counts = Counter(brain.model.decide_one(points[torn], random) for _ in range(2000))
    assert [counts[n] / 2000 for n in range(12)] == pytest.approx(verdicts.odds[torn], abs=0.04)


def test_an_explanation_names_the_layer_the_odds_and_real_moments(app, football, bundled):
    explainer = Explainer(app, football, bundled)
    example = remembered_examples(bundled, football, "offence")[40]
    known = explainer.explain(example.view())
    assert (known.depth, known.moments[0].tick) == (0, example.tick)
    assert known.moments[0].distance == pytest.approx(0)
    assert len({moment.log for moment in known.moments}) == 5
    assert sum(known.odds.values()) == pytest.approx(1)

    for x, least, most in ((-12, 0, 0), (-3, 0.6, 1)):
        strange = explainer.explain([x, 1, 3.2, 0, -23, 9, 0, 0, -6, -9, 0, 0, x, 1, 3.2, 0])
        assert "keeper" not in strange.layer
        assert least <= sum(p for name, p in strange.odds.items() if "shoot" in name) <= most


def test_an_explanation_names_the_run_under_way_and_those_that_a_line_bars(app, football, bundled):
    explainer = Explainer(app, football, bundled)
    inside, at_the_line = (
        explainer.explain([-15, y, 2.3, 2.3, -14, y - 1.5, 0, 2, -1, 0, 0, 0, -15, y, 2, 2])
        for y in (5, 9.6)
    )
    assert (inside.under_way, inside.barred) == (explainer.actions[2], [])
    assert at_the_line.barred == explainer.actions[2:5]


def test_a_decision_map_shoots_near_the_goal_and_can_fix_gamma(app, football, bundled):
    explainer = Explainer(app, football, bundled)
    adaptive = explainer.decision_map(IN_RANGE, columns=24, rows=20)
    shoots = np.char.startswith(np.array(explainer.actions)[adaptive.actions], "shoot")
    assert shoots[6:14, 20:].mean() > 0.85
    assert not shoots[8:12, :10].any()
    fixed = explainer.decision_map(IN_RANGE, explainer.gammas[-1], 24, 20)
    assert set(fixed.gammas[fixed.depths == 0]) == {explainer.gammas[-1]}
    assert len(set(adaptive.gammas.ravel())) > 1


def test_old_logs_get_the_installed_features(app, one_log, tmp_path):
    (file := tmp_path / "senses.toml").write_text(
        '[senses.football.features]\noffence = [{name = "room", kind = "distance", '
        'of = "defence", origin = "offence", low = 0, high = 9}]'
    )
    load_game(app, file)
    brains = train(app, [one_log], method="layered").brains
    assert [f.name for f in brains["offence"].manifest.features][2:-2] == ["room"]
    assert "ball_vy" in [f.name for f in brains["defence"].manifest.features]  # the generic ones

    file.write_text(file.read_text().replace('"distance"', '"distanse"'))
    load_game(app, file)
    with pytest.raises(InputError, match=r"senses.toml.*offence.*did you mean 'distance'"):
        train(app, [one_log], method="layered")


def test_a_scene_borrows_senses_only_about_its_own_subjects(app, football):
    own = feature_set_of(app.library, football, app.features)
    assert (
        feature_set_of(app.library, replace(football, name="five_a_side"), app.features)
        == own
        != FeatureSet()
    )
    other = replace(football, name="tag", observe=("offence", "defence"))
    assert feature_set_of(app.library, other, app.features) == FeatureSet()
    assert len(FeatureSet().of_role(other, "offence")) == 7


@pytest.mark.parametrize("name", ["sampling-v1.brain", "joint-v1.brain"])
def test_a_released_brain_opens_whole(app, football, name):
    explainer = Explainer(app, football, read_brain(FIXTURES / name))
    explanation = explainer.explain(IN_RANGE)
    assert (len(explainer.layers), len(explanation.moments)) == (4, 3)
    assert max(explanation.odds, key=explanation.odds.get).startswith("shoot")


@pytest.mark.parametrize("key", ["gammas", "scales"])
def test_a_brain_whose_numbers_would_overflow_is_refused(app, football, bundled, key):
    bundled.manifest.model["layers"][0][key][0] = 10**308
    with pytest.raises(InputError, match=rf"not a whole brain.*{key}"):
        Explainer(app, football, bundled)
    with pytest.raises(ValueError, match="is empty"):
        replace(bundled.manifest.features[-1], high=5e-324)


@pytest.mark.parametrize("name", ["memory/actions", *(f"layer0/svm0/{n}" for n in JointSvm.ARRAYS)])
def test_a_brain_whose_arrays_disagree_is_refused(app, football, bundled, name):
    bundled.arrays[name] = bundled.arrays[name][1:]
    with pytest.raises(InputError, match=r"offence\.brain: this is not a whole brain"):
        Explainer(app, football, bundled)


def test_a_crowds_log_teaches_a_brain_that_plays_football(app, tmp_path):
    scene = open_scene(app, "football_crowd", {"characters": 14}, seconds=12)
    lineup = {role: [make_seat(app, scene, role, "scripted")] for role in scene.roles}
    with Match(app, scene, lineup, journal=LogWriter(tmp_path)) as match:
        match.play()
    brain, football = (
        train(app, [tmp_path], method="layered", player="direct").brains["offence"],
        open_scene(app),
    )
    seat = app.brains[brain.manifest.kind](app, football, "offence", brain)
    assert brain.manifest.features[2].name == "goal_distance"
    assert len(kicks(app, football, {"offence": [seat]}, 10)) >= 8

"""Corrections, given by a script that stands in for the person who takes over."""

from dataclasses import replace

import pytest

from support import people
from touchline.components.spatial import Spatial
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.control_log import CORRECTION
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match
from touchline.engine.runs.training import train
from touchline.engine.seats import brain_seat

APP = load_app()
SCENE = open_scene(APP, settings={"defence_y": [9.0, 9.5]})  # nobody sits there, or in goal


def shooter(line, shot):
    """Runs straight, and shoots on crossing `line`."""

    class Shooter(people.Person):
        wakes = (0.0, 0.0)

        def plan(self):
            self.line = line + self.random.uniform(-0.7, 0.7)

        def wish(self, play, now):
            return 0j if play.shot_is_on else shot if play.offence.real > self.line else 1 + 0j

    return Shooter


def taking_over(habit, beyond, source=CORRECTION):
    seat = people.seat(habit, "Ada", source)

    def build(match, actor):
        decide, at = seat.build(match, actor), match.get(actor, Spatial)
        return lambda: decide() if at.x > beyond else None

    return replace(seat, build=build)


def shots(seats, seeds, logs=None):
    """The x and the aim of each round's shot."""
    taken = []
    for seed in seeds:
        with Match(APP, SCENE, {"offence": seats}, seed, journal=logs and LogWriter(logs)) as match:
            while match.outcome is None and not any(e.name == "kick" for e in match.events):
                match.step()
            ball = match.get("ball", Spatial)
            if match.outcome is None:
                taken.append((ball.x, ball.y - ball.x * ball.vy / ball.vx))
    return taken


def clone(logs, folder, **options):
    path = train(APP, logs, **options).save(folder)["offence"]
    return brain_seat(APP, SCENE, "offence", path)


@pytest.fixture(scope="module", params=["network", "layered"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def hasty(tmp_path_factory, method):
    """Twenty rounds in which Ada shoots from fourteen metres, and her clone."""
    folder = tmp_path_factory.mktemp("hasty")
    shots([people.seat(shooter(-14, "shoot_left"), "Ada")], range(20), folder / "logs")
    return folder, clone([folder / "logs"], folder, method=method)


@pytest.mark.parametrize("with_its_logs", [True, False])
def test_ten_corrected_rounds_cure_shooting_from_afar(hasty, tmp_path, with_its_logs, method):
    folder, before = hasty
    shots([taking_over(shooter(-7, "shoot_left"), -16), before], range(20, 30), tmp_path)
    if with_its_logs:
        after = clone([folder / "logs", tmp_path], tmp_path, player="ada", method=method)
    else:
        after = clone([tmp_path], tmp_path, base={"offence": folder / "offence.brain"})
    assert sum(x < -10 for x, _ in shots([before], range(100, 120))) >= 19
    assert sum(x > -10 for x, _ in shots([after], range(100, 120))) >= 18
    assert (after.name, after.brain.manifest.method) == ("Clone of Ada", method)


def test_ten_corrected_shots_outweigh_twenty_to_the_other_side(hasty, tmp_path, method):
    folder, before = hasty
    shots([taking_over(shooter(-14, "shoot_right"), -16), before], range(20, 30), tmp_path)
    after = clone([folder / "logs", tmp_path], tmp_path, method=method)
    assert sum(aim > 0 for _, aim in shots([before], range(100, 120))) >= 19
    assert sum(aim < 0 for _, aim in shots([after], range(100, 120))) >= 18


def test_a_bundled_brain_is_corrected_without_its_logs(cli, tmp_path):
    bundled = brain_seat(APP, SCENE, "offence", SCENE.bundled_brains / "offence.brain")
    shots([taking_over(shooter(-13, "shoot_centre"), -16), bundled], range(10), tmp_path / "logs")
    alone = cli("train", tmp_path / "logs", "-o", tmp_path)
    assert (alone.status, "--base" in alone.err) == (2, True)

    (base := tmp_path / "base").mkdir()
    (base / "offence.brain").write_bytes((SCENE.bundled_brains / "offence.brain").read_bytes())
    assert cli("train", tmp_path / "logs", "--base", base, "-o", tmp_path).status == 0
    after = brain_seat(APP, SCENE, "offence", tmp_path / "offence.brain")
    assert sum(x < -10 for x, _ in shots([bundled], range(100, 110))) <= 1
    assert sum(x < -10 for x, _ in shots([after], range(100, 120))) >= 17
    assert after.name == "Clone of a script & Ada"


@pytest.mark.parametrize("method", ["network"], indirect=True)
def test_replayed_ticks_and_known_logs_teach_nothing_more(hasty, tmp_path):
    folder, _ = hasty
    shots([taking_over(shooter(-7, "shoot_right"), -30, "replay")], range(3), tmp_path)
    base = {"offence": folder / "offence.brain"}
    known = read_brain(base["offence"]).manifest.scores["decisions"]
    for options in ({"from_brains": True}, {"base": base}):
        trained = train(APP, [folder / "logs", tmp_path], method="paper", **options)
        assert trained.brains["offence"].manifest.scores["decisions"] == known


@pytest.mark.parametrize("method", ["network"], indirect=True)
def test_each_player_is_learned_from_alone(hasty, tmp_path):
    folder, _ = hasty
    shots([people.seat(shooter(-8, "shoot_right"), "Bo", "keyboard")], range(5), tmp_path)
    bo = clone([folder / "logs", tmp_path], tmp_path, player="Bo")
    assert bo.name == "Clone of Bo"
    assert sum(x > -11 and aim < 0 for x, aim in shots([bo], range(100, 110))) >= 8
    with pytest.raises(InputError, match="did you mean 'Ada'"):
        train(APP, [folder / "logs"], player="Adda")

"""What every body promises to every decider."""

import math

import pytest

from support.playing import SCRIPTED, advance, puppet
from touchline.components.intent import IDLE, Act, Intent, Seek, Steer
from touchline.components.motor import MotorStatus
from touchline.components.spatial import Spatial
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match
from touchline.engine.runs.verify import verify
from touchline.engine.seats import make_lineup
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat


@pytest.fixture(params=sorted(load_app().bodies))
def scene(app, request):
    return open_scene(app, "football", {"defence_y": [9, 9]}, body=request.param)


def driven(app, scene, decide):
    match = Match(app, scene, {"offence": puppet(decide)})
    return match, match.get("offence", Spatial)


def test_steer_reaches_its_velocity_and_hold_stops(app, scene):
    match, at = driven(app, scene, lambda m: Intent(Steer((2, 0))) if m.tick < 180 else IDLE)
    advance(match, 120)
    start = at.x
    advance(match, 60)
    assert at.x - start == pytest.approx(2, rel=0.1)
    advance(match, 150)
    start = at.x
    advance(match, 60)
    assert abs(at.x - start) < 0.1


def test_no_wish_exceeds_the_top_speed(app, scene):
    match, at = driven(app, scene, lambda match: Intent(Steer((50, 0))))
    advance(match, 150)
    start = at.x
    advance(match, 60)
    assert at.x - start == pytest.approx(3.2, rel=0.1)


def test_seek_arrives_and_stays(app, scene):
    match, at = driven(app, scene, lambda match: Intent(Seek((-15, -2))))
    advance(match, 420)
    assert math.dist((at.x, at.y), (-15, -2)) < 0.3


def test_an_act_strikes_once_and_an_unknown_one_is_refused(app, scene):
    acts = {0: Act("shoot", (0, 0)), 21: Act("fly")}
    match, _ = driven(app, scene, lambda match: Intent(act=acts.get(match.tick)))
    assert [event.name for event in advance(match, 22)].count("kick") == 1
    assert match.get("offence", MotorStatus).outcome == "refused"


def held_forward():
    controls = Controls("pad", "Simulated")
    controls.move_stick(0, 1)
    return {"offence": [person_seat(Person("Ada", controls))]}


@pytest.mark.parametrize("decider", ["script", "brain", "network", "person"])
def test_every_decider_drives_it_and_the_log_verifies(app, scene, decider, tmp_path):
    network = {"offence": str(scene.bundled_brains / "offence.prior.brain")}
    lineup = make_lineup(app, scene, {"script": SCRIPTED, "network": network}.get(decider, {}))
    lineup |= held_forward() if decider == "person" else {}
    log = LogWriter(tmp_path)
    with Match(app, scene, lineup, journal=log) as match:
        start = match.get("offence", Spatial).x
        advance(match, 200)
        assert match.get("offence", Spatial).x > start + (2 if decider == "network" else 3)
    assert verify(app, read_log(log.path)) is None

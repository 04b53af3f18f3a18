"""numpy's numbers give the same results as Python's, at each public entry point."""

import numpy as np
import pytest
from numpy.testing import assert_equal

from support.agents import share_one_app
from support.desktop import ROOT
from touchline.components.intent import Act, Actor, Intent, Seek, Steer
from touchline.components.look import Look
from touchline.components.motor import Motor
from touchline.components.readout import Bar, Label
from touchline.components.spatial import Obstacle, RigidBody, Spatial, Tracked
from touchline.engine import clone
from touchline.engine.env import parallel_env, single_env, single_vector_env, vector_env
from touchline.engine.events import Event
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.schedule import Stage, to_ticks
from touchline.engine.seats import Seat, make_lineup

PYTHONS = int, float, tuple
NUMPYS = np.uint8, np.float32, np.array


def logged(folder):
    logs = sorted(map(read_log, folder.iterdir()), key=lambda log: log.header.seed)
    return [(log.header.seed, log.header.scene, list(log.rows), log.outcome) for log in logs]


def environments(app, folder, whole, real, pair):
    settings = {"offence_x": pair([real(-9), whole(0)]), "time_limit": real(2.5)}
    keywords = {"logs": folder, "settings": settings, "seconds": real(0.5)}
    options = {
        "places": {"keeper": pair([real(-1), whole(1)])},
        "settings": {"time_limit": whole(1)},
    }
    results = []
    for env, action in [
        (parallel_env(**keywords), {"keeper": whole(3)}),
        (single_env(**keywords), whole(3)),
        (vector_env(matches=whole(2), **keywords), {"keeper": pair([whole(3), real(1)])}),
        (single_vector_env(matches=whole(2), **keywords), pair([whole(3), whole(1)])),
    ]:
        results += env.reset(seed=whole(255 - 2 * len(results)), options=options), env.step(action)
        env.close()
    return results, logged(folder)


def a_plugin(app, folder, whole, real, pair):
    point = pair([real(-1.5), real(0.5)])
    moves = {
        "offence": Intent(Steer(point), act=Act("shoot", point)),
        "defence": Intent(Seek(point, point), face=real(1)),
    }

    def meddle(match):
        def tick():
            match.get("keeper", Spatial).vy, match.get("keeper", Motor).max_speed = (
                real(1),
                whole(2),
            )
            match.events.append(Event("knock", strength=real(2)))
            match.notes["count"] = [whole(1), point]
            if match.tick == to_ticks(real(0.125)):
                match.spawn("football", Spatial(real(-3), whole(1)), Bar(real(0.5), whole(2)))
                disc = RigidBody(real(0.25), whole(1)), Look("ball", radius=real(0.25)), Label()
                match.world.spawn(Spatial(real(-5), vx=whole(1)), Tracked(), *disc)
                match.world.spawn(Spatial(real(-4.5)), Obstacle(real(0.25), (point, pair([0, -1]))))

        return tick

    app.systems = [each for each in app.systems if each.name != "meddle"]
    app.add_system(Stage.RULES, meddle, when=Actor, order=whole(1))
    app.scripts["keeper"] = lambda random, **tuning: lambda view: point
    scene = open_scene(app, "football", {"time_limit": whole(3)}, seconds=real(0.5))
    lineup = make_lineup(app, scene, {"keeper": "scripted"})
    lineup |= dict.fromkeys(moves, (Seat("mine", "", lambda match, it: lambda: moves[it]),))
    with Match(app, scene, lineup, whole(7), journal=LogWriter(folder)) as match:
        match.play()
    return logged(folder)


def a_generated_scene(app, folder, whole, real, pair):
    app.generators["teams"] = lambda parameters, own=app.generators["teams"]: (
        own(parameters)
        | {
            "bounds": pair([real(-14), real(-7), real(14), real(7)]),
            "first_to": whole(2),
        }
    )
    return open_scene(app, "teams", {"side": whole(2), "goals": real(2)}).resolved


def a_clone(app, folder, whole, real, pair):
    brain = clone.load(ROOT / "content/duel/brains/prior.brain")
    state = {it.name: it.words[0] if it.words else real(2) for it in brain.network.schema.columns}
    player = brain.player(seed=whole(3))
    player.observe(state, {"move": "E", "kick": whole(1)})
    with clone.Recorder(folder / "me.csv", ["kick"]) as recorder:
        recorder.add(whole(1), real(0.5), {"x": real(0.25), "n": whole(2)}, {"kick": whole(1)})
    allowed = [{"kick": each} for each in (pair([whole(0), whole(1)]), whole(1), pair([whole(7)]))]
    results = [(player.odds(state, each), player.act(state, each)) for each in allowed]
    return repr(results), (folder / "me.csv").read_text()


@pytest.mark.parametrize("use", [environments, a_plugin, a_generated_scene, a_clone])
def test_numpys_numbers_work_as_pythons_do(app, tmp_path, monkeypatch, use):
    share_one_app(monkeypatch)
    assert_equal(use(app, tmp_path / "numpy", *NUMPYS), use(app, tmp_path / "python", *PYTHONS))

"""What every later release must keep: stored files, public Python names, commands and flags.

Nothing under `fixtures/release-*` or `fixtures/public-api` is ever written again. No test here
re-simulates a log, since the arithmetic may change.
"""

import json
import re
import shutil
import zipfile

import msgspec
import numpy as np
import pytest

from support.desktop import ROOT
from support.public_api import broken, describe_commands, describe_names, names_in
from touchline.components.biped import Biped
from touchline.components.intent import Actor
from touchline.components.pose import Pose
from touchline.components.spatial import Spatial
from touchline.content.coverage.brain import CoverBrain, Defender
from touchline.content.coverage.coaching.playlist import Playlist
from touchline.content.coverage.plays import read_play
from touchline.engine.animation.plants import Plant
from touchline.engine.explaining import Explainer
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.map_file import read_graph, write_graph
from touchline.engine.formats.plants_file import read_plants
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.players import archive, clones
from touchline.engine.players.drilling import drill_scene, drills_for
from touchline.engine.players.home import logs_folder
from touchline.engine.plugins import App
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.results_table import ResultsTable
from touchline.engine.runs.rewinding import corrections_in
from touchline.engine.runs.run import RunOptions
from touchline.engine.seats import brain_seat, make_lineup
from touchline.systems.app.devices.display import configure
from touchline.systems.app.devices.pad_mappings import users_mappings
from touchline.systems.app.editor.sources import open_motion
from touchline.systems.app.session.seat_choices import SeatChoices

FIXTURES = ROOT / "tests/fixtures"
RELEASE = FIXTURES / "release-0.1"
LATER = FIXTURES / "release-f7ed2f6"  # made by that commit; `tag` is its tutorial's listings
GUEST = "Guest 4c5af16e"
CORRECTED = "home/logs/football/football-20261225-083543207-seed837385959364.jsonl"
ZOES = "home/brains/football/zo-c79eed14/offence.brain"
GUESTS = "home/brains/football/guest-4c5af16e-f10efbd4/keeper.brain"
VIEW = [-17, -2.8, 2.3, -2.3, -13, 1.3, -2, -2, -1.6, -0.3, 0, 0, -16.7, -3.1, 2.3, -2.3]


@pytest.fixture
def old_home(home):
    return shutil.copytree(RELEASE / "home", home)


def holds(opened, stored):
    """Whether everything that was stored is still there. A later release may add fields."""
    opened = json.loads(msgspec.json.encode(opened))
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list) and stored and isinstance(stored[0], dict):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize(
    ("name", "ticks", "sources", "notes"),
    [
        ("home/logs/football/football-20261225-083534115-seed0.jsonl", 90, "brain pad", ""),
        (CORRECTED, 90, "brain correction replay", ""),
        ("logs/crowd.jsonl", 12, "brain", ""),
        ("logs/hopper.jsonl", 30, "scripted", "poses"),
        ("logs/jointed.jsonl", 30, "scripted", "poses"),
        ("logs/football-jointed.jsonl", 12, "brain", "poses"),
        ("logs/scrimmage.jsonl", 3, "brain route", "poses"),
        ("logs/man_drill.jsonl", 30, "brain route", ""),
        ("logs/sighted.jsonl", 30, "vision", "dla"),
        ("logs/take.jsonl", 39, "planner vision", "orders said"),
        (LATER / "football.jsonl", 114, "scripted", ""),
        (LATER / "tag.jsonl", 116, "scripted", ""),
    ],
)
def test_a_log_opens_whole_and_plays_back(app, name, ticks, sources, notes):
    log = read_log(RELEASE / name)
    header, *lines, end = map(json.loads, (RELEASE / name).read_bytes().splitlines())
    stored = [line for line in lines if line["type"] == "tick"]
    assert (len(log.rows), log.outcome, log.warnings) == (ticks, end["outcome"], [])
    assert holds([log.header, *log.rows], [header, *stored])
    assert {each.source for row in log.rows for each in row.intents.values()} == {*sources.split()}
    assert {topic for row in log.rows for topic in row.notes} == {*notes.split()}

    playback = Playback(app, log)
    playback.run_to(ticks)
    for actor in log.rows[-1].intents:
        at, limbs = playback.match.get(actor, Spatial), playback.match.get(actor, Pose).limbs
        assert [at.x, at.y] == stored[-1]["state"][actor][:2]
        assert 1.2 < limbs[:, 2].max() < 2.1  # m: a figure on its feet
    playback.close()


@pytest.mark.parametrize(
    ("name", "kind", "method", "decisions"),
    [
        (ZOES, "layered_svm", "layered", 21),
        (GUESTS, "layered_svm", "layered", 47),
        ("brains/paper/offence.brain", "layered_svm", "paper", 21),
        ("brains/knn/offence.brain", "knn", "knn", 21),
        ("home/brains/man_drill/defender.brain", "coverage", "default", 85),
        ("home/brains/zone_drill/defender.brain", "coverage", "default", 12),
        (LATER / "layered.brain", "layered_svm", "layered", 175),
        (LATER / "paper.brain", "layered_svm", "paper", 97),
        (LATER / "knn.brain", "knn", "knn", 175),
        (LATER / "man.brain", "coverage", "default", 73),
        (LATER / "zone.brain", "coverage", "default", 1224),
    ],
)
def test_a_brain_opens_whole_and_plays(app, name, kind, method, decisions):
    brain = read_brain(RELEASE / name)
    manifest = brain.manifest
    assert (manifest.kind, manifest.method) == (kind, method)
    assert manifest.scores["decisions"] == decisions
    with zipfile.ZipFile(RELEASE / name) as stored, np.load(RELEASE / name) as arrays:
        assert holds(manifest, json.loads(stored.read("manifest.json")))
        for member in set(arrays) - {"manifest.json"}:
            np.testing.assert_array_equal(brain.arrays[member], arrays[member])

    scene = open_scene(app, manifest.scene)
    lineup = {manifest.role: [brain_seat(app, scene, manifest.role, RELEASE / name)]}
    with Match(app, scene, lineup) as match:
        for _ in range(30):
            match.step()
        assert match.get(manifest.role, Actor).source == "brain"


@pytest.mark.parametrize(
    ("name", "action", "games"),
    [(ZOES, "run_45", 3), (GUESTS, "stand", 4), ("brains/paper/offence.brain", "run_45", 3)],
)
def test_a_clone_decides_as_it_did_and_remembers_why(app, football, name, action, games):
    why = Explainer(app, football, read_brain(RELEASE / name)).explain(VIEW)
    assert (max(why.odds, key=why.odds.get), len(why.moments)) == (action, games)


@pytest.mark.parametrize(
    ("coverage", "tracked", "point"), [("man", 73, (5.9631, 4.8695)), ("zone", 0, (1, -4))]
)
def test_a_coached_table_answers_as_it_did(coverage, tracked, point):
    brain = CoverBrain.restore(read_brain(RELEASE / f"home/brains/{coverage}_drill/defender.brain"))
    assert (len(brain.table.recorded), brain.table.coached_count) == (tracked, 12)
    defender = Defender(brain)
    defender.look((4, 8, 0, 0), [(-1, 8, 0, 0)])
    assert defender.decide().point == pytest.approx(point, abs=1e-3)


def test_a_home_keeps_its_rounds_and_its_clones(app, old_home):
    run = RunOptions().prepare(app)
    rounds = archive.list_rounds([logs_folder("football")], "football")
    assert [each.dropped for each in rounds] == [False, True, False, False, False]
    assert clones.owners_in(rounds) == [GUEST, "Zoë"]
    assert list(corrections_in(read_log(rounds[0].path))) == ["keeper"]
    seat_choices = SeatChoices(run, run.lineup())
    assert seat_choices.clone("ZOË", "offence")[0].name == "Clone of Zoë"
    assert seat_choices.clone(GUEST, "keeper")[0].name == "Clone of a program, corrected"
    base = read_brain(clones.base_file(run.scene, GUEST, "keeper"))
    assert clones.corrector_of(run.scene, base) == GUEST


def test_corrections_are_learned_again_on_top_of_their_base(app, football, old_home):
    path = clones.clone_file(football, GUEST, "keeper")
    path.unlink()
    clones.refresh(app, football, GUEST, archive.list_rounds([old_home], "football"))
    manifest = read_brain(path).manifest
    assert (manifest.scores["corrections"], len(manifest.logs)) == (5, 4)


def test_a_home_keeps_its_plays_maps_and_pads(app, old_home, tmp_path):
    name, play = read_play(old_home / "plays/man_drill/route_1.toml")
    assert (name, play.seconds, play.target) == ("route_1", 3.71, "receiver")
    assert play.routes["receiver"].points == ((-1, -8), (7, -8), (7, 0))
    playlist = Playlist(RunOptions("man_drill").prepare(app))
    playlist.position = -1
    assert playlist.call().run.scene.parameters["play"].endswith("route_1.toml")

    stored = old_home / "maps/corridor.json"
    write_graph(tmp_path / "again.json", read_graph(stored))
    assert holds(json.loads((tmp_path / "again.json").read_text()), json.loads(stored.read_text()))

    (mapping,) = users_mappings(None, "Linux", pytest.fail)
    assert mapping == (old_home / "gamecontrollerdb.txt").read_text().splitlines()[0]


def test_a_home_keeps_its_names_and_its_commands(old_home, opengl):
    configure()  # or importing a screen would need a display
    from touchline.systems.app.screens.directing.screen import _earlier_commands
    from touchline.systems.app.screens.naming import known_names

    assert known_names()[:2] == ["Zoë", "Fox"]
    assert _earlier_commands() == ["striker, fetch the ball", "give it to the keeper"]


@pytest.mark.parametrize("release", [RELEASE, LATER], ids=lambda folder: folder.name)
def test_drills_open_whole_and_start_rounds(app, football, release):
    drills = drills_for(football, release / "report.drills.json")
    assert len(drills) == 6
    assert holds(drills, json.loads((release / "report.drills.json").read_text())["drills"])
    for drill in drills:
        with Match(app, drill_scene(app, football, drill), make_lineup(app, football)) as match:
            assert match.play() in football.outcomes


def test_an_interrupted_table_is_carried_on(tmp_path):
    for name in ("results.csv", "results.csv.resume"):
        shutil.copy(RELEASE / name, tmp_path)
    columns = ("game", "seed", "outcome", "seconds")
    with ResultsTable(tmp_path / "results.csv", columns, [b"five games of football"]) as results:
        assert [row[2] for row in results.rows] == ["saved", "goal", "goal"]
    assert (tmp_path / "results.csv").read_bytes() == (RELEASE / "results.csv").read_bytes()


def test_an_edited_motion_opens_with_its_plants():
    source = open_motion(str(RELEASE / "edited.bvh"))
    assert (len(source.take), len(source.take.skeleton), source.anatomy.unit) == (6, 19, "cm")
    assert read_plants(RELEASE / "edited.plants.csv", 6) == [Plant(0, 1, 0, 3), Plant(1, 0, 2, 5)]


@pytest.mark.parametrize("body", ["hopper", "jointed"])
def test_tuned_gains_still_drive_a_body(app, tmp_path, body):
    text = (RELEASE / f"gains-{body}.toml").read_text()
    scene = f'[scene.mine]\nis_a = "sprint"\nentities.runner.is_a = ["character", "tuned_{body}"]'
    (tmp_path / "mine.toml").write_text(f"{text}\n{scene}")
    scene = open_scene(app, str(tmp_path / "mine.toml"), body=body)
    with Match(app, scene, make_lineup(app, scene)) as match:
        for _ in range(90):
            match.step()
        gains, at = match.get("runner", Biped).gains, match.get("runner", Spatial)
        for name, values in re.findall(r"^(\w+) = (.*)$", text, re.M):
            assert list(gains[name]) == json.loads(values)
        assert (at.x > 0.3, at.z > 0.7) == (True, True)


def test_a_game_written_for_that_release_still_plays(app):
    scene = open_scene(app, str(RELEASE / "tag"), {"reach": "3"})
    assert (scene.bounds, list(scene.roles)) == ((-6, -8, 6, 8), ["chaser", "runner"])
    with Match(app, scene, make_lineup(app, scene)) as match:
        assert match.play() == "tagged"


def test_the_released_tutorials_game_runs_unchanged_with_its_clone_and_its_log(cli, tmp_path):
    game, results = LATER / "tag", tmp_path / "results.csv"
    assert cli("check", game).status == 0
    clone = f"chaser={LATER / 'chaser.brain'}"
    cli("simulate", game, "--games=20", "--seed=5", "--seat", clone, "--results", results)
    assert results.read_text().count("tagged") > 10  # "most of them", as the tutorial says
    cli("simulate", game, "--games=3", "--logs", tmp_path / "rounds")
    cli("train", tmp_path / "rounds", LATER / "tag.jsonl", "--method=knn", "-o", tmp_path)
    assert len(read_brain(tmp_path / "chaser.brain").manifest.logs) == 4


def test_a_saved_map_opens_whole_and_guides_a_walker(cli, tmp_path):
    stored = LATER / "floorplan.json"
    write_graph(tmp_path / "again.json", read_graph(stored))
    assert holds(json.loads((tmp_path / "again.json").read_text()), json.loads(stored.read_text()))
    assert "arrived" in cli("simulate", "floorplan", "--set", f"load_map={stored}").out


@pytest.mark.parametrize("release", ["8f62cd1", "f7ed2f6", "131b9ff"])
def test_every_released_name_and_command_can_be_used_as_it_was(release):
    released = json.loads((FIXTURES / f"public-api/{release}.json").read_text())
    today = describe_names([name for name in released if ":" in name]) | describe_commands()
    assert broken(released, today) == []


@pytest.mark.parametrize(
    ("parameters", "fields", "faults"),
    [
        ("a b= * c=", "x y", 0),
        ("a b= d= * c= e=", "x z y", 0),
        ("a= b= c=", "x y", 0),
        ("a * c=", "x y", 1),
        ("a b=", "x y", 1),
        ("a d= b= * c=", "x y", 1),
        ("a * b= c=", "x y", 1),
        ("a b * c=", "x y", 1),
        ("a b= * c= d", "x y", 1),
        ("z b= * c=", "x", 2),
    ],
)
def test_only_an_optional_addition_keeps_a_promise(parameters, fields, faults):
    released = {"f": {"parameters": "a b= * c=", "fields": "x y"}}
    assert len(broken(released, {"f": {"parameters": parameters, "fields": fields}})) == faults
    assert broken(released, {}) == ["f is gone"]


def listed_names():
    return names_in((ROOT / "docs/content.md").read_text("utf-8"))


def test_the_manual_lists_every_released_name_and_none_that_is_missing():
    released = json.loads((FIXTURES / "public-api/131b9ff.json").read_text())
    listed = listed_names()
    assert {name for name in released if ":" in name} <= set(listed)
    absent = ["engine.match:Absent", "engine.match:Match.absent", "engine.absent:Match"]
    assert list(describe_names(listed + absent)) == listed


def test_the_manual_gives_every_registry():
    page = (ROOT / "docs/content.md").read_text("utf-8")
    members = {name for name in dir(App()) if not name.startswith("_")}
    kept_by_the_engine = {"bodies", "components", "library", "loaded_games", "systems"}
    kept_by_the_engine |= {"register_game", "systems_in_order"}
    assert set(re.findall(r"`app\.(\w+)", page)) == members - kept_by_the_engine


def test_the_manuals_own_examples_use_only_public_names():
    listed = set(listed_names())
    for page in (ROOT / "docs").glob("*.md"):
        imports = re.findall(r"^from touchline\.(\S+) import (.*)$", page.read_text("utf-8"), re.M)
        for module, names in imports:
            assert {f"{module}:{name}" for name in names.split(", ")} <= listed, page.name

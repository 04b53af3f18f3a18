"""Every screen on a game whose actors come and go, and people seated by actor."""

import re
import shutil
from pathlib import Path

import pytest

from support.desktop import wait_for
from support.logs import rows_so_far
from support.playing import in_a_process
from support.small_window import shrink
from support.visitor import Visitor
from touchline.components.intent import Actor
from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import StoredSeat
from touchline.engine.formats.drills import read_drills
from touchline.engine.formats.log_reader import log_files, read_log
from touchline.engine.runs.rewinding import corrections_in
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.training import train
from touchline.engine.runs.verify import verify

GAME = str(Path(__file__).with_name("barrels"))
AWAY, BACK = 1.7, 2.2  # s into a round: the hero is deleted, and has been spawned again


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """A folder with the scripts' logs, and brains learned from them."""
    folder = tmp_path_factory.mktemp("barrels")
    run = RunOptions(GAME, logs=folder / "logs", seats={"guard_1": "scripted:jumpy"}).prepare()
    list(simulate(run, 12))
    train(run.app, [folder / "logs"]).save(folder / "brains")
    return folder


def play_learn_and_drill():
    visitor = Visitor(RunOptions(GAME, seed=1))
    visitor.choose("Play")
    visitor.keys("SPACE")
    lobby = visitor.reads("lobby")
    assert "DODGER" in lobby
    assert "GUARD" not in lobby
    visitor.keys("TAB")
    assert "GUARD" in visitor.reads("line-up")
    visitor.keys("RETURN", "SPACE")
    playing, keyboard = visitor.screen, visitor.window.keyboard
    keyboard.press("W")
    visitor.keys("F3")
    visitor.until_round_reaches(AWAY)
    assert visitor.reads("away").count("Fox") == 1  # on the card of controls alone
    visitor.until_round_reaches(BACK)
    assert visitor.reads("back").count("Fox") == 3  # and on the tag and the list of seats
    assert playing.rounds.match.get("hero", Actor).source == "keyboard"
    visitor.keys("F3")
    for turn in "SWS":
        keyboard.let_go()
        keyboard.press(turn)
        visitor.until(lambda number=playing.rounds.number: playing.rounds.number > number)
    keyboard.let_go()

    visitor.keys("ESCAPE")
    visitor.choose("Watch our clones")
    visitor.until(lambda: visitor.screen.title != "Learning")
    assert "Clone of Fox" in visitor.reads("clones")
    visitor.keys("ESCAPE")
    visitor.choose("Stop watching")
    visitor.choose("Drill weak spots")
    visitor.until(lambda: visitor.screen.title != "Learning")
    assert "Get ready: Drill 1" in visitor.reads("drill")
    assert list(playing.rounds.drill.places) == ["hero"]

    visitor.keys("ESCAPE")
    visitor.choose("Recorded rounds")
    assert "Fox (hero)" in visitor.reads("rounds")
    visitor.keys("RETURN", "Q")
    assert "Clone of Fox" in visitor.reads("why-of-a-recording")


@pytest.mark.slow
def test_a_person_keeps_a_character_that_is_spawned_again_and_is_cloned(visit):
    visit(play_learn_and_drill)


def correct_and_ask_why(brains):
    visitor = Visitor(RunOptions(GAME, seed=1, brains=brains, settings={"guarded": "1"}))
    visitor.choose("Watch a match")
    watching = visitor.screen
    visitor.until_round_reaches(AWAY)
    assert "Take over dodger" in visitor.reads("watching-nobody")
    visitor.keys("ESCAPE")
    visitor.choose("Why did it do that?")
    assert "not in play" in visitor.reads("why-away")
    visitor.keys("TAB")
    assert "GUARD 1" in (why := visitor.reads("why-guard"))
    assert "ODDS" in why
    visitor.keys("ESCAPE")
    visitor.choose("Rewind and take over")
    visitor.keys("Q")
    assert "ODDS" in visitor.reads("why-with-no-barrel")
    visitor.keys("TAB")
    assert visitor.screen.actor == "hero"  # the guard has yet to come
    visitor.keys("SPACE")
    visitor.until(lambda: not watching.rounds.waiting)
    visitor.window.keyboard.press("A")
    visitor.until(lambda: watching.corrections.made)
    visitor.window.keyboard.let_go()
    log = watching.corrections.made[0].log
    assert list(corrections_in(log)) == ["hero"]
    assert log.rows[-1].intents["hero"].source == "correction"
    assert verify(visitor.run.app, log) is None

    visitor.keys("ESCAPE")
    visitor.choose("Before and after")
    visitor.until(lambda: visitor.screen.title != "Learning")
    visitor.until(lambda: visitor.screen.matches["After"].seconds > BACK + 0.5)
    assert "Correction 1 of 1: hero" in visitor.reads("before-and-after")
    hero = visitor.screen.matches["After"].history[0]["hero"]
    assert visitor.screen.picture.places["After"][:2] == pytest.approx(hero[:2], abs=0.2)


@pytest.mark.slow
def test_a_clone_that_comes_and_goes_is_explained_and_corrected(visit, learned):
    visit(correct_and_ask_why, learned / "brains")


def outgrow_the_memory(brains):
    from touchline.engine.runs.memory_log import MemoryLog

    MemoryLog.__init__.__defaults__ = None, 200
    visitor = Visitor(RunOptions(GAME, seed=1, brains=brains))
    visitor.choose("Watch a match")
    visitor.until_round_reaches(BACK)
    visitor.keys("ESCAPE")
    assert "Rewind and take over" not in visitor.reads("outgrown")
    visitor.keys("ESCAPE")
    visitor.window.keyboard.press("A")
    visitor.until(lambda: visitor.screen.rounds.match.outcome)
    assert "too large to keep" in visitor.reads("not-kept")
    assert not visitor.screen.corrections.made


def test_a_round_whose_start_is_forgotten_is_neither_rewound_nor_learned(visit, learned):
    visit(outgrow_the_memory, learned / "brains")


def look_through_their_eyes():
    visitor = Visitor(RunOptions(GAME, settings={"guarded": "1"}))
    from touchline.systems.app.screens.navigation.screen import SightScreen

    visitor.window.push(SightScreen(visitor.window, visitor.run))
    visitor.until_round_reaches(AWAY)
    assert "sees" not in visitor.reads("sight-of-nobody")
    visitor.keys("F", "TAB")
    assert "GUARD 1 sees" in visitor.reads("sight-of-the-guard")
    visitor.until_round_reaches(3.0)
    visitor.keys("TAB")
    assert "HERO sees" in visitor.reads("sight-of-the-hero")


def test_the_sight_screen_follows_whoever_is_there(visit):
    visit(look_through_their_eyes)


def sit_where_nobody_starts():
    for key in ("guard", "guard_1"):
        with pytest.raises(
            InputError, match=f"--seat {key}=pad: no such actor is free at the start"
        ):
            Visitor(RunOptions(GAME, seats={key: "pad"}))


def test_a_person_is_refused_a_seat_that_is_empty_at_the_start(visit):
    visit(sit_where_nobody_starts)


def join_by_actor_from_the_menu():
    seats = {"defence_2": "keyboard", "defence_3": "scripted:blocker"}
    visitor = Visitor(RunOptions("football_crowd", seats=seats))
    visitor.choose("Play")
    assert "DEFENCE 2" in visitor.reads("lobby-by-actor")
    visitor.keys("SPACE")
    seated = visitor.screen.rounds.match.seats
    names = [seated[f"defence_{number}"][0].name for number in (2, 3)]
    assert names == ["Player 1", "blocker"]


def test_the_lobby_keeps_seats_that_were_given_by_actor(visit):
    visit(join_by_actor_from_the_menu)


@pytest.mark.slow
def test_two_people_play_one_role(launch, bus, home):
    pad = bus.plug()
    seats = "--seat=defence_2=keyboard", "--seat=defence_3=pad"
    game = launch("play", "football_crowd", *seats, pads=bus)
    shrink(game)
    game.wait_until_on("Playing")
    game.do("keydown", "w")
    pad.stick(1, 0)

    path = wait_for(lambda: next(home.glob("logs/*/*.jsonl"), None), "a log")
    wait_for(lambda: len(rows_so_far(path.parent)) > 60, "a second of play")
    game.screenshot("two-defenders")
    game.do("keyup", "w")
    log = read_log(path)
    assert log.seats["defence_2"] == [StoredSeat("keyboard", "Player 1")]
    assert log.seats["defence_3"] == [StoredSeat("pad", "Player 2")]
    assert log.seats["defence_1"][0].source == "brain"
    runs = [log.rows[30].intents[f"defence_{number}"].velocity for number in (2, 3)]
    assert all(map(any, runs))
    assert runs[0] != runs[1]


@pytest.mark.slow
def test_a_log_is_replayed_and_filmed_without_its_game(launch, learned, tmp_path):
    log = shutil.copy(log_files([learned / "logs"])[0], tmp_path)
    assert in_a_process("replay", log, "--video", tmp_path / "film.gif").status == 0
    game = launch("replay", log, "--brains", learned / "brains")
    game.wait_until_on("Replay")
    game.click(360 + 730 // 2, 44)  # to where the hero is away
    game.keys("q")
    game.wait_until_on("Why")
    game.keys("Tab", "Tab", "Escape")
    game.finish()


@pytest.mark.slow
def test_a_report_has_the_role_that_is_spawned_and_drills_the_one_that_starts(
    cli, learned, tmp_path
):
    options = "--brains", learned / "brains", "--game", GAME, "-o", tmp_path / "r.html"
    assert cli("compare", learned / "logs", *options, "--rounds", 10).status == 0
    assert "As guard" in (tmp_path / "r.html").read_text("utf-8")
    drills = read_drills(tmp_path / "r.drills.json").drills
    assert {name for drill in drills for name in drill.places} == {"hero"}


@pytest.mark.slow
def test_a_script_that_was_spawned_returns_to_its_seat_in_a_report(cli, learned, tmp_path):
    shutil.copy(learned / "brains/dodger.brain", tmp_path)
    options = "--brains", tmp_path, "--game", GAME, "-o", tmp_path / "r.html"
    assert cli("compare", learned / "logs", *options, "--rounds", 10).status == 0
    assert re.search(
        "other players were guard: [^.]*jumpy", (tmp_path / "r.html").read_text("utf-8")
    )


def test_a_tournament_keeps_an_actors_seat_in_every_worker(cli, learned, tmp_path):
    options = "--scene", GAME, "--games", 2, "--jobs", 2, "--logs", tmp_path / "logs"
    seat = "--seat=guard_1=scripted:jumpy", "--set=guarded=1"
    assert cli("tournament", learned / "brains", "scripted", *options, *seat).status == 0
    logs = [read_log(path) for path in log_files([tmp_path / "logs"])]
    assert [log.seats["guard_1"] for log in logs] == [[StoredSeat("scripted", "jumpy")]] * 4


@pytest.mark.slow
def test_a_role_that_never_comes_in_the_clones_rounds_is_left_out(cli, learned, tmp_path):
    game = shutil.copytree(GAME, tmp_path / "barrels")
    plugin = game / "plugin.py"
    plugin.write_text(plugin.read_text("utf-8").replace('match.spawn("guard")', "pass"), "utf-8")
    options = "--brains", learned / "brains", "--game", game, "-o", tmp_path / "r.html"
    ran = cli("compare", learned / "logs", *options, "--rounds", 10)
    assert (ran.status, "guard hardly appeared" in ran.err) == (0, True)
    assert "As dodger" in (tmp_path / "r.html").read_text("utf-8")


def win_a_match(game):
    visitor = Visitor(RunOptions(str(game), seed=1))
    visitor.choose("Play")
    visitor.keys("SPACE", "SPACE")
    visitor.window.keyboard.press("A")
    visitor.until(lambda: visitor.screen.title == "Full time")
    assert re.search("Fox wins.*Fox.*Computer", visitor.reads("full-time"))


@pytest.mark.slow
def test_full_time_names_each_side_whoever_is_left(visit, tmp_path):
    scene = shutil.copytree(GAME, tmp_path / "barrels") / "barrels.toml"
    scene.write_text(scene.read_text("utf-8").replace("title =", "first_to = 1\ntitle ="), "utf-8")
    visit(win_a_match, scene.parent)

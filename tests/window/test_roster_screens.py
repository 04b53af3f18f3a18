"""The roster and Person or clone?, by simulated pad, keys and mouse."""

import math
import sys

import pytest

from support.inputs import FIXTURES
from support.visitor import Visitor
from touchline.engine.players.guessing import tally_of
from touchline.engine.players.profile import colours_of
from touchline.engine.runs.run import RunOptions


def click(visitor, words):
    """Where they are written."""
    window, places = visitor.window, {}
    write = window.canvas.text
    window.canvas.text = lambda text, x, y, *a, **k: (
        places.update({text: (x, y)}) or write(text, x, y, *a, **k)
    )
    window.draw(0.0)
    window.canvas.text = write
    (x, y), scale = places[words], window.canvas.scale
    window.on_mouse_press((x + 4) * scale, window.native.height - y * scale, 1, 0)


def drag_over(native, message, *formats):
    """As X11 tells of a drag that has few formats."""
    from pyglet.libs.x11 import xlib

    event = xlib.XEvent()
    event.xclient.display = native._x_display
    event.xclient.message_type = native._xdnd_atoms[message]
    event.xclient.data.l[1 : 2 + len(formats)] = 5 << 24, *formats
    native._event_clientmessage(event)
    return native._xdnd_format


def names_on(screen):
    return [card.entry.name for card in screen.cards]


def meet_the_clones(bus, spoiled):
    visitor, pad = Visitor(RunOptions(seed=1), bus), bus.plug()
    window, work = visitor.window, visitor.window.roster_work
    visitor.choose("Roster")
    roster = visitor.screen
    cards = visitor.reads("roster")
    assert all(words in cards for words in ("Ada", "8 rounds", "Shoots right"))
    visitor.until_unseen(lambda: roster.cards[0].rating)
    assert "#" in visitor.reads("ladder")
    roster.idle_after = math.inf

    visitor.tap(pad, "dpright", "a", "dpdown", "dpdown", "a", "dpright", "dpright", "a", "start")
    assert (names_on(roster), roster.card.entry.name) == (["Ada", "C", "a script"], "C")
    assert not work.survey.busy
    visitor.keys("DELETE")
    assert names_on(roster) == ["Ada", "a script"]
    click(visitor, "Undo deleting C")
    assert roster.card.entry.name == "C"

    if sys.platform == "linux":
        files = window.native._xdnd_atoms["text/uri-list"]
        assert drag_over(window.native, "XdndEnter", 1, files) == files
        assert drag_over(window.native, "XdndEnter", 1) is None
        drag_over(window.native, "XdndDrop")

    worn = roster.card.colours
    visitor.keys("RETURN", "DOWN", "DOWN", "DOWN", "RIGHT")
    assert worn != roster.card.colours == colours_of("football", "C")
    click(visitor, "Export")
    window.on_file_drop(0, 0, [str(FIXTURES / "ada-v1.clone"), str(spoiled)])
    visitor.until_unseen(lambda: "Ada 2" in names_on(roster))
    assert roster.card.entry.name == "Ada 2"
    assert "c-football.clone" in visitor.reads("imported")
    assert work.sharing.refusals[0].startswith("holiday.jpg: this is not a whole clone")

    visitor.keys("RETURN", "RETURN")
    assert visitor.reads("watched").count("Clone of Ada 2") == 2  # over its head, and in the list
    shorts = [look.trim for _, look, _ in visitor.screen.match_view.picture._figures]
    assert shorts.count(colours_of("football", "Ada 2").shorts) == 1
    window.pop()
    visitor.keys("ESCAPE")

    visitor.session.trainer.refresh = lambda *_: None  # they are up to date
    visitor.choose("Person or clone?")
    visitor.until_unseen(lambda: visitor.screen.title == "Person or clone?")
    quiz = visitor.screen
    first = visitor.reads("first-replay")
    visitor.until_unseen(lambda: quiz.showing == 1)
    assert visitor.reads("second-replay") == first
    visitor.tap(pad, "a", "a")
    assert "Which was Ada?" in visitor.reads("question")
    visitor.tap(pad, ("dpleft", "dpright")[quiz.pair.person], "a")
    assert "Right!" in visitor.reads("answer")
    click(visitor, "Next pair")
    visitor.keys("RETURN", "RETURN")
    click(visitor, ("Second replay", "First replay")[quiz.pair.person])
    assert "Fooled!" in visitor.reads("fooled")
    assert tally_of("football", "Ada") == (1, 2)
    window.close()


@pytest.mark.slow
def test_clones_are_met_renamed_shared_and_guessed_at(visit, bus, ada_and_bo, home, tmp_path):
    (tmp_path / "holiday.jpg").write_bytes(b"\xff\xd8\xff")
    visit(meet_the_clones, bus, tmp_path / "holiday.jpg")
    assert (home / "exports/c-football.clone").exists()

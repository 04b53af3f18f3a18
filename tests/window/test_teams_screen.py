"""From the main menu to a team match, with people, scripts and clones side by side."""

from support.visitor import Visitor
from touchline.engine.runs.run import RunOptions


def fill_the_seats(bus):
    pads = [bus.plug(), bus.plug()]
    visitor = Visitor(RunOptions(seed=1), bus)
    visitor.choose("Teams")
    visitor.keys("RIGHT")
    visitor.choose("Play")
    for pad in pads:
        visitor.tap(pad, "a")
    assert "← → Team" in visitor.reads("teams-lobby")
    visitor.tap(pads[1], "dpleft", "y")  # joins the first in red
    visitor.keys("DOWN", "RIGHT", "DOWN", "DOWN", "LEFT")
    assert "ALL RED A mixed team" in visitor.reads("teams-line-up")
    visitor.keys("RETURN")
    for pad in pads:
        visitor.tap(pad, "a")
    visitor.until_unseen(lambda: visitor.screen.title == "Playing")
    seats = [each[-1].name for each in visitor.screen.rounds.match.seats.values()]
    assert seats == ["Fox", "Otter", "chaser", "passer", *["Clone of a script"] * 4]
    visitor.window.pop()
    while visitor.screen.title != "Teams":
        visitor.window.pop()
    visitor.choose("Watch a match")
    visitor.until_unseen(lambda: visitor.screen.age)
    assert "Take over red 1" in visitor.reads("teams-watched")


def test_the_lobby_fills_each_seat_of_a_team_or_all_of_them(visit, bus):
    visit(fill_the_seats, bus)

"""The buttons and the choice of rules, on simulated pads."""

from support.pad_players import play_football
from support.virtual_pads import FULL
from support.visitor import Visitor
from touchline.components.motor import MotorStatus
from touchline.engine.players.football_rules import ARCADE, PAPER, chosen_rules
from touchline.engine.runs.run import RunOptions

RIGHT_TRIGGER = 5


def press_everything_and_change_the_rules(bus):
    pads = [bus.plug() for _ in range(3)]
    visitor = Visitor(RunOptions(chosen_rules(), seed=1), bus)
    title = visitor.screen
    visitor.session.trainer.refresh = lambda *_: None
    assert "Rules: arcade" in visitor.reads("arcade-menu")
    visitor.tap(pads[0], "a")
    for pad in pads * 2:
        visitor.tap(pad, "a")
    playing = visitor.screen
    cards = visitor.reads("arcade-cards")
    for words in ("RT Sprint (hold)", "A Lunge", "X Dive left", "B Dive right"):
        assert words in cards

    visitor.until_unseen(lambda: playing.rounds.match.tick)
    heard = []
    visitor.window.sounds.play = heard.append
    pads[0].stick(0, 1)
    pads[0].set(("Axis", RIGHT_TRIGGER, FULL))
    pads[1].tap("a")
    pads[2].tap("x")
    visitor.until_unseen(lambda: playing.rounds.match.tick > 25)
    visitor.reads("arcade-buttons")
    motions = [playing.rounds.match.get(actor, MotorStatus).motion for actor in playing.people]
    assert (motions, sorted(heard)) == (["sprint", "lunge", "dive"], ["rush", "slide", "thud"])
    visitor.until_unseen(lambda: play_football(visitor, pads) or playing.rounds.match.outcome)

    while visitor.screen is not title:
        visitor.window.pop()
    for pad in pads:
        pad.stick(0, 0)
    visitor.keys("RIGHT", "RETURN")
    assert ("Rules: the paper’s" in visitor.reads("paper-menu"), chosen_rules()) == (True, PAPER)
    visitor.keys("LEFT", "RETURN")
    assert visitor.screen.session.run.scene.name == PAPER
    visitor.keys("ESCAPE")
    visitor.choose("Recorded rounds")  # none was played by these rules
    assert {each.scene for each in visitor.screen.rounds} == {ARCADE}


def test_three_people_press_their_buttons_and_then_choose_the_papers_rules(visit, bus, cli):
    visit(press_everything_and_change_the_rules, bus)
    assert ARCADE in cli("rounds", "list").out.replace("\n", "")

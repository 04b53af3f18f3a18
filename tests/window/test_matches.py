"""Matches on simulated pads, from the first screen to the results."""

import re
from collections import Counter

from support.pad_players import play_football
from support.virtual_pads import PLAYSTATION
from support.visitor import Visitor
from touchline.engine.players.profile import colours_of
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.session import contest

NEAR_THE_GOAL = {"offence_x": "-4,-4", "offence_y": "3,3", "time_limit": "1"}


def play_a_first_match(bus):
    pad = bus.plug()
    visitor = Visitor(RunOptions(seed=1), bus)
    visitor.tap(pad, "a", "a", "a")  # play, join, ready
    match = visitor.screen
    assert re.search("Fox's turn.*Stick Move.*X Shoot left", visitor.reads("first-round"))
    visitor.until_unseen(
        lambda: play_football(visitor, [pad], skips=True) or visitor.screen.title == "Full time"
    )
    assert visitor.seconds < 180
    pad.stick(0, 0)
    visitor.until_unseen(lambda: visitor.screen.age > 1)
    assert "BEST GOAL Goal by Fox" in visitor.reads("results-alone")

    results = visitor.screen
    visitor.choose("Another opponent")
    visitor.tap(pad, "b")
    assert visitor.screen is results
    visitor.choose("Watch our clones")
    visitor.until_unseen(lambda: visitor.screen.title == "Watching")
    seats = [seats[-1].name for seats in visitor.screen.rounds.match.seats.values()]
    assert seats == ["Clone of Fox", "presser", "line"]  # whom it learned against

    visitor.until_unseen(lambda: visitor.screen.age > 1)
    visitor.keys("ESCAPE")
    visitor.choose("Why did it do that?")
    shorts = [look.trim for _, look, _ in visitor.screen.picture._figures]
    assert colours_of("football", "Fox").shorts in shorts
    visitor.keys("ESCAPE")
    visitor.choose("Stop watching")
    visitor.session.trainer.refresh = lambda *_: None  # it has just learned them all
    visitor.choose("Play against your own clone")
    visitor.until_unseen(lambda: visitor.screen is match)
    assert "Round 1 of 12 0:15 Fox 0 Clone of Fox 0" in visitor.reads("against-the-clone")
    assert [each.wins for each in match.contest.competitors] == [0, 0]


def test_a_newcomer_is_shown_the_controls_and_meets_their_clone_after_one_match(visit, bus):
    visit(play_a_first_match, bus)


def tie_and_settle_it(bus):
    contest.ROUNDS_A_TURN = 1
    pads = [bus.plug(), bus.plug(PLAYSTATION), bus.plug()]
    visitor = Visitor(RunOptions(seed=1, settings=NEAR_THE_GOAL), bus)
    visitor.session.trainer.refresh = lambda *_: None
    visitor.tap(pads[0], "a")
    for pad in pads * 2:
        visitor.tap(pad, "a")
    match, attackers = visitor.screen, {}

    def play_until(condition):
        def play():
            attacker = attackers[match.rounds.number] = match.people["offence"].name
            shoots = attacker == "Otter" and match.fixture.tied and not match.rounds.waiting
            for pad in pads:
                pad.flick(0, -1)  # to show that someone is there
            if shoots and not match.rounds.match.outcome:
                pads[1].tap("x")

        visitor.until_unseen(lambda: condition() or play())

    play_until(lambda: match.rounds.number == 2)
    assert re.search("Otter's turn.*□ Shoot left", visitor.reads("second-turn"))
    play_until(lambda: match.fixture.tied)
    assert Counter(attackers.values()) == {"Fox": 2, "Otter": 2, "Hawk": 2}
    assert "Fox 4 Otter 4 Hawk 4" in visitor.reads("sudden-death")

    play_until(lambda: visitor.screen.title == "Highlight")
    visitor.until_unseen(lambda: visitor.screen.age > 0.3)
    assert "REPLAY Goal by Otter" in visitor.reads("replay")
    visitor.tap(pads[2], "a")
    assert visitor.screen is match
    play_until(lambda: visitor.screen.title == "Full time")
    visitor.tap(pads[0], "a")  # too soon to have been meant for the menu
    visitor.until_unseen(lambda: visitor.screen.age > 1)
    assert re.search("SUDDEN DEATH Otter wins.* 1 Otter 1 of 3", visitor.reads("results-of-three"))
    visitor.tap(pads[0], "a")
    assert re.search("Round 1 of 6.*Fox 0 Otter 0 Hawk 0.*Otter's turn", visitor.reads("rematch"))


def test_three_people_tie_skip_a_replay_win_in_sudden_death_and_play_again(visit, bus):
    visit(tie_and_settle_it, bus)


def practise_and_join_later():
    visitor = Visitor(RunOptions(seed=1, settings=NEAR_THE_GOAL))
    visitor.session.trainer.refresh = lambda *_: None

    def practise(rounds, *joining):
        visitor.keys(*joining)
        practice = visitor.screen
        visitor.until_unseen(lambda: practice.age)
        visitor.window.keyboard.press("S")
        visitor.until_unseen(lambda: practice.rounds.number > rounds)
        visitor.window.keyboard.let_go()
        visitor.keys("ESCAPE", "DOWN")
        return practice

    visitor.keys("DOWN", "RIGHT")
    assert visitor.screen.menu.items[visitor.screen.menu.selected].label == "Coach defenders"
    visitor.keys("LEFT", "UP", "RETURN")
    assert practise(4, "P", "SPACE", "SPACE").people["offence"].name == "Fox"  # no turns
    visitor.choose("Stop practising")
    visitor.keys("ESCAPE")
    visitor.choose("Play")
    visitor.keys("SPACE")
    assert re.search("Otter New player.* S I am Fox .* A D Role", visitor.reads("newcomer"))
    practise(1, "P", "RETURN", "DOWN", "RETURN", "SPACE")
    assert "Rounds played: Otter 1, Fox 5." in visitor.reads("own-rounds")


def test_practice_keeps_roles_and_a_newcomer_has_their_own_name_and_rounds(visit):
    visit(practise_and_join_later)

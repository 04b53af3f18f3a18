"""Turns, points and winners, and what a rewound or dropped round does to the counts."""

from collections import Counter

import pytest

from support.playing import SCRIPTED
from touchline.engine.games import open_scene
from touchline.engine.players.archive import drop
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.session.contest import contest_of
from touchline.systems.app.session.highlights import HighlightClip
from touchline.systems.app.session.rounds import RoundResult, Rounds
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person

ROLES = ["offence", "defence", "keeper"]


def contest_between(scene, roles=ROLES, **names):
    people = {role: Person(name, Controls("pad", name)) for role, name in names.items()}
    return contest_of(scene, roles, roles, people)


def name_of(competitor):
    return competitor.people[0].name if competitor.people else "computer"


def points(contest):
    return {name_of(each): contest.standings.points[each] for each in contest.table}


def play(contest, outcome, side=""):
    result = RoundResult(0, {}, 0, Counter([side] if side else []), outcome)
    contest.record(contest.standings.upcoming, result)
    return result


def play_on(contest, scorers, rounds):
    """Only `scorers` score. Returns each round's seats, and its result."""
    played = []
    for _ in range(rounds):
        seats = {keys[0]: name_of(each) for each, keys in contest.standings.upcoming.seats}
        played.append((seats, play(contest, "goal" if seats["offence"] in scorers else "saved")))
    return played


@pytest.mark.parametrize(
    ("names", "table"),
    [
        ({"offence": "Ann"}, {"Ann": 12, "computer": 0}),
        ({"keeper": "Ann"}, {"Ann": 12, "computer": 0}),
        ({"offence": "Bo", "keeper": "Ann"}, {"Ann": 12, "Bo": 0}),
        ({"defence": "Ann", "keeper": "Bo"}, {"Ann": 18, "Bo": 6, "computer": 6}),
        ({"offence": "Bo", "defence": "Cy", "keeper": "Ann"}, {"Ann": 18, "Bo": 6, "Cy": 6}),
    ],
)
def test_everyone_has_each_role_equally_often_and_keeps_their_points(football, names, table):
    contest = contest_between(football, **names)
    played = play_on(contest, {"Ann"}, contest.length)
    turns = Counter(seat for seats, _ in played for seat in seats.items())
    for name in table:
        assert turns["offence", name] == 6
        assert turns["defence", name] == turns["keeper", name] == 3 * (len(table) - 1)
    assert contest.standings.upcoming is None
    assert points(contest) == table
    assert name_of(contest.table[0]) == "Ann"

    contest.rematch()
    assert not any(points(contest).values())
    assert name_of(contest.standings.upcoming.turn_of) != played[0][0]["offence"]


def test_a_tie_is_settled_among_the_leaders_after_equal_attacks(football):
    contest = contest_between(football, offence="Ann", defence="Bo", keeper="Cy")
    play_on(contest, {"Ann", "Bo"}, 18)
    assert points(contest) == {"Ann": 12, "Bo": 12, "Cy": 0}
    assert contest.stage(contest.standings.upcoming, 18) == "Sudden death"

    level = play_on(contest, set(), 2)
    decisive = play_on(contest, {"Ann"}, 2)  # Bo has a reply to Ann's goal
    assert [seats["offence"] for seats, _ in level + decisive] == ["Ann", "Bo"] * 2
    assert contest.standings.upcoming is None
    assert points(contest) == {"Ann": 15, "Bo": 13, "Cy": 0}


@pytest.mark.parametrize(
    ("names", "scorers", "rounds"),
    [("AB", "", 7), ("AB", "AB", 7), ("ABC", "", 11), ("ABC", "ABC", 10)],
)
def test_those_whom_sudden_death_cannot_separate_play_a_decider(football, names, scorers, rounds):
    contest = contest_between(football, **dict(zip(ROLES, names, strict=False)))
    play_on(contest, set(scorers), contest.length + rounds - 1)
    assert contest.stage(contest.standings.upcoming, 0) == "Decider"
    play_on(contest, set(scorers), 1)
    first, second, *_ = points(contest).values()
    assert (contest.standings.upcoming, first - second) == (None, 1)


def test_a_dropped_round_loses_its_own_point_and_is_played_again(football):
    contest = contest_between(football, offence="Ann", defence="Bo")
    (seats, first), *_ = play_on(contest, {"Ann", "Bo"}, 8)
    assert points(contest) == {"Ann": 5, "Bo": 3}
    first.dropped = True
    contest.recount()
    assert points(contest) == {"Ann": 4, "Bo": 3}

    assert play_on(contest, set(), 1)[0][0] == seats
    play_on(contest, {"Ann", "Bo"}, 4)
    assert (contest.standings.upcoming, points(contest)) == (None, {"Bo": 7, "Ann": 5})


def test_the_point_under_way_counts_when_a_drop_ends_a_duels_tie(app):
    duel = open_scene(app, "duel")
    contest, (red, blue) = contest_between(duel, ["red", "blue"], red="Ann"), duel.view.sides
    results = [play(contest, "goal", side) for side in (red, blue, red, blue)]
    decider = contest.standings.upcoming
    assert decider.tied
    results[1].dropped = True
    contest.record(decider, RoundResult(0, {}, 0, Counter([red]), "goal"))
    assert (contest.standings.upcoming, points(contest)) == (None, {"Ann": 3, "computer": 1})


def finish(rounds):
    while rounds.match.outcome is None:
        rounds.tick(shown=False)


@pytest.mark.parametrize("moved_on", [False, True])
def test_a_rewound_round_is_counted_once(app, moved_on):
    run = RunOptions(seats=SCRIPTED).prepare(app)
    rounds = Rounds(run, run.lineup(), rewindable=True)
    finish(rounds)
    log = rounds.memory_logs[-1].log()
    if moved_on:
        rounds.next_round()
    rounds.rewind(log, len(log.rows) - 20)
    assert (rounds.ordinal, rounds.score.total()) == (1, 0)
    finish(rounds)
    rounds.next_round()
    assert (rounds.ordinal, rounds.score.total()) == (2, 1)


def test_a_dropped_round_leaves_the_score_of_practice_until_it_is_restored(app, tmp_path):
    run = RunOptions(seats=SCRIPTED, seconds=0.1).prepare(app)
    rounds = Rounds(run, run.lineup(), tmp_path)
    finish(rounds)
    rounds.next_round()
    (path,) = rounds.recorded
    drop(path)
    rounds.notice_drops()
    assert (rounds.ordinal, rounds.score.total(), rounds.recorded) == (1, 0, [])
    (tmp_path / ".dropped" / path.name).rename(path)
    rounds.notice_drops()
    assert (rounds.ordinal, rounds.score.total(), rounds.recorded) == (2, 1, [path])
    rounds.close()


@pytest.mark.parametrize(("distance", "flown", "shown"), [(8, 8, 2), (20, 3, 2), (20, 8, 1)])
def test_a_replay_leaves_the_scorer_only_to_follow_a_long_shot(distance, flown, shown):
    clip = HighlightClip(None, "goal", None, 0, "offence", "ball", distance)
    places = {"offence": (0, 0, 0), "keeper": (1, 1, 0), "ball": (flown, 0, 0)}
    assert clip.framed(places) == [places["offence"], places["ball"]][-shown:]

"""Cards, names, the ladder and guesses. The people here are scripts under people's names."""

import re
from dataclasses import replace

import pytest

from support.owners import few_trials, learn_all, record_as, rounds_in
from touchline.engine.players import cards, clones, ladder, profile, roster
from touchline.engine.players.guessing import GuessTally, Quiz, tally_of
from touchline.engine.players.habit_wording import HabitWording, habit_list_of
from touchline.engine.players.home import clone_folder
from touchline.engine.players.names import owner_named_in
from touchline.engine.players.restaging import Stager
from touchline.engine.players.style import habits_in
from touchline.engine.seats import make_seat


def cards_in(run):
    return {card.entry.name: card for card in cards.cards_of(run.scene)}


def test_a_card_says_what_was_learned_and_the_habits_that_show_in_play(ada_and_bo):
    ada, bo, bundled = cards_in(ada_and_bo).values()
    assert ada.learned_from.startswith("8 rounds, ")
    assert re.match(r"Shoots right (8|9|10) times in 10", ada.measured.habits[0])
    assert all(2 <= len(card.measured.habits) <= 3 for card in (ada, bo, bundled))
    assert (ada.likeness.rounds, ada.likeness.clone > ada.likeness.bundled) == (2, True)
    assert (bo.likeness, "4 whole rounds" in bo.no_likeness) == (None, True)
    assert (bundled.entry.origin, 0 < bundled.foresight < 1) == ("bundled", True)


def test_a_habit_that_is_not_its_owners_is_left_off_the_card(ada_and_bo):
    app, scene, rounds = ada_and_bo.app, ada_and_bo.scene, rounds_in(ada_and_bo)
    stager, declared = Stager(app, scene, []), habit_list_of(app.library, scene)
    ada, bo = (cards._recorded(app, stager.parts_of(name, rounds)) for name in ("Ada", "Bo"))
    for owner, shown in ((ada, True), (bo, False), (bo * 5, False)):
        habits = habits_in(scene, declared, ada, owner)
        assert ("Shoots right 10 times in 10" in habits) == shown


def test_likeness_is_low_for_a_copy_that_learned_from_someone_else(ada_and_bo, monkeypatch):
    """The copy that is tested never sees the rounds that it is tested on."""
    run, given, learn = ada_and_bo, [], clones.learn
    true = cards_in(run)["Ada"]
    rounds = rounds_in(run)

    def learn_bo(app, scene, owner, offered, progress):
        given.extend(offered)
        return learn(app, scene, "Bo", clones.rounds_of("Bo", rounds), progress)

    monkeypatch.setattr(clones, "learn", learn_bo)
    stager = Stager(run.app, run.scene, [true.entry])
    with few_trials():
        false = cards._held_out_likeness(stager, true.entry, clones.rounds_of("Ada", rounds))
    assert len(given) == 8 - true.likeness.rounds
    assert false.clone < true.likeness.clone - 0.15


def test_a_renamed_clone_keeps_its_rounds_its_card_and_its_colours(ada_and_bo, cli, home):
    (home / "players.txt").write_text("Bo\nAda")
    before, logs = (
        cards_in(ada_and_bo)["Ada"],
        [it.path.read_bytes() for it in rounds_in(ada_and_bo)],
    )
    assert cli("roster", "rename", "ADA", "Zoé/..").out == "Ada is now Zoé/...\n"
    learn_all(ada_and_bo)
    after = cards_in(ada_and_bo)
    assert [*after] == ["Bo", "Zoé/..", "a script"]
    assert (after["Zoé/.."].measured, after["Zoé/.."].colours) == (before.measured, before.colours)
    seats = after["Zoé/.."].entry.seats(ada_and_bo.app, ada_and_bo.scene)
    assert seats["offence"][0].name == "Clone of Zoé/.."
    assert [each.path.read_bytes() for each in rounds_in(ada_and_bo)] == logs
    assert (home / "players.txt").read_text("utf-8").split() == ["Zoé/..", "Bo"]

    record_as(ada_and_bo, {"offence": ("Ada", "direct")}, [20])
    counts = [len(clones.rounds_of(name, rounds_in(ada_and_bo))) for name in ("Ada", "Zoé/..")]
    assert counts == [1, 8]


def test_names_that_are_taken_or_nobodys_are_refused(ada_and_bo):
    for name in ("bo", " ", "x" * 15, "scripted:x", "a script", "79 people", "The house"):
        with pytest.raises(roster.InputError):
            roster.rename(ada_and_bo.scene, "Ada", name, ["Ada", "Bo"])
    assert [*cards_in(ada_and_bo)] == ["Ada", "Bo", "a script"]


def test_a_deleted_clone_stays_away_until_it_is_restored(ada_and_bo, cli):
    before = cards_in(ada_and_bo)["Bo"]
    assert cli("roster", "delete", "bo").status == 0
    learn_all(ada_and_bo)
    assert "Bo" not in cards_in(ada_and_bo)
    assert "did you mean" in cli("roster", "restore", "Boo").err.lower()
    assert cli("roster", "restore").status == 0
    assert cards_in(ada_and_bo)["Bo"] == before
    assert cli("roster", "restore").status == 2

    cli("roster", "delete", "Bo")
    record_as(ada_and_bo, {"offence": ("Bo", "direct")}, [20])
    assert cli("roster", "restore", "bo").out == "Restored the clone of Bo 2.\n"
    assert len(clones.rounds_of("Bo 2", rounds_in(ada_and_bo))) == 2


def test_people_get_different_colours_and_keep_them_from_game_to_game():
    names = [f"Player {number}" for number in range(len(profile.COLOURS))]
    for name in names:
        profile.claim_colours("football", name)
    profile.claim_colours("duel", names[-1])
    worn = [profile.colours_of("football", name) for name in names]
    assert set(worn) == set(profile.COLOURS.values())
    assert profile.colours_of("duel", names[-1]) == worn[-1]


def test_only_a_persons_clone_has_an_owner():
    labels = "Clone of Bo", "Clone of Bo, corrected", "Clone of a script & Bo", "Clone of 9 people"
    assert [*map(owner_named_in, (*labels, "winger"))] == ["Bo", "Bo", None, None, None]


def test_the_ladder_ranks_the_better_player_higher_and_resumes(ada_and_bo, monkeypatch):
    """One entry's attacker only stands, so it never scores."""
    app, scene = ada_and_bo.app, ada_and_bo.scene
    able, idle = roster.roster_of(scene)[:2]
    runner = make_seat(app, scene, "offence", "scripted:winger")
    stander = replace(runner, build=lambda match, actor: lambda: None, batched=False)
    seats = {able.name: runner, idle.name: stander}
    monkeypatch.setattr(roster.RosterEntry, "seats", lambda it, *_: {"offence": [seats[it.name]]})
    monkeypatch.setattr(ladder, "FIXTURES", 3)
    monkeypatch.setattr(ladder, "_AT_ONCE", 2)
    assert next(ladder.play_fixtures(app, scene, [idle, able])) == pytest.approx(2 / 3)
    assert list(ladder.play_fixtures(app, scene, [idle, able])) == [1]
    first, second = (ladder.ratings(scene, [idle, able])[it.checksum] for it in (able, idle))
    assert (first.rank, first.played, first.lost, second.lost) == (1, 3, 0, first.won)
    assert first.points > 1000 > second.points
    assert ladder.ratings(scene, [idle, replace(able, checksum=1)]) == {}


def test_the_list_rates_every_clone(ada_and_bo, cli, monkeypatch):
    monkeypatch.setattr(ladder, "FIXTURES", 1)
    rows = cli("roster", "list").out.splitlines()[2:]
    assert [row.split()[0] for row in rows] == ["1", "2", "3"]
    assert any("Ada" in row and "Shoots right" in row and "(owner" in row for row in rows)


def test_each_round_is_asked_about_once_and_every_guess_is_kept(ada_and_bo):
    run, entries = ada_and_bo, roster.roster_of(ada_and_bo.scene)

    def quiz():
        return Quiz(Stager(run.app, run.scene, entries), entries[0], rounds_in(run), seed=1)

    asking, pairs = quiz(), []
    while len(pairs) < 6:
        pairs.append(pair := asking.next_pair())
        theirs, clones_own = pair.clips[pair.person], pair.clips[1 - pair.person]
        sources = [clip.rows[1].intents["offence"].source for clip in (theirs, clones_own)]
        assert sources == ["pad", "brain"]
        assert theirs.rows[0].state == clones_own.rows[0].state
        assert theirs.header.seats == clones_own.header.seats == {}
        assert asking.guess(pair, 0) == (pair.person == 0)
        with (clone_folder("football", "Ada") / "guesses.jsonl").open("a") as file:
            file.write('{"torn')
    right = sum(pair.person == 0 for pair in pairs)
    assert 0 < right < 6
    assert tally_of("football", "Ada") == (right, 6)
    assert (
        len({each.part.round.path for each in pairs} | {it.round.path for it in quiz().left}) == 8
    )
    assert len(quiz().left) == 2


def test_a_verdict_claims_no_more_than_the_guesses_allow():
    verdicts = [GuessTally(*each).verdict() for each in ((3, 3), (18, 20), (2, 20), (15, 30))]
    for verdict, words in zip(verdicts, ("too early", "can tell", "take", "coin"), strict=True):
        assert words in verdict


def test_a_habit_is_worded_as_people_would_say_it():
    habit = HabitWording("Waits {in_ten} seconds in 10", "idle", usual=0.2, striking=0.7)
    assert [habit.sentence(share) for share in (0.1, 0.8, 0.97)] == [
        "Waits 1 second in 10",
        "Waits 8 seconds in 10",
        "Waits nearly all the time",
    ]
    habit = replace(habit, says="Kicks only {value} times a minute")
    assert [*map(habit.sentence, (0.02, 10))] == [
        "Kicks hardly ever",
        "Kicks only 10 times a minute",
    ]

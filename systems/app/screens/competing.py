"""Rounds that add up to a match with a winner."""

from collections.abc import Mapping, Sequence
from functools import partial

from touchline.components.values import Point
from touchline.engine.errors import TouchlineError
from touchline.engine.seats import Lineup, role_of
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.learning import NOTHING_RECORDED, LearningScreen
from touchline.systems.app.screens.lineup import LineupScreen
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.results import ResultsScreen
from touchline.systems.app.screens.scoreboard import draw_scoreboard
from touchline.systems.app.screens.widgets import Item
from touchline.systems.app.session.contest import Competitor, Contest, ScheduledRound
from touchline.systems.app.session.highlights import HighlightClip, best_of
from touchline.systems.app.session.seat_choices import brain_of, identity
from touchline.systems.input.latching import Person

_BEFORE_SUDDEN_DEATH = 3.0  # s


class ContestScreen(MatchScreen):
    leaving = "Leave the match"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        lineup: Lineup,
        people: Mapping[str, Person],
        contest: Contest,
    ) -> None:
        assert contest.standings.upcoming is not None
        self.contest, self.fixture = contest, contest.standings.upcoming
        self._before: ScheduledRound | None = None  # that of the round before this one
        self._clips: list[HighlightClip] = []
        self._moved_last_round = False
        self._names: dict[Competitor, str] = {}
        super().__init__(window, session, lineup, people)
        self.match_view.draw_score = self._draw_score

    def update_lineup(self) -> None:
        self._before, self.fixture = self.fixture, self.contest.standings.upcoming or self.fixture
        if self.contest.keys:
            self.people = self.fixture.people
        super().update_lineup()

    def begin_round(self) -> None:
        super().begin_round()
        self._names = {each: self._name_of(each) for each in self.contest.competitors}
        if self._is_new_sudden_death():
            self.rounds.hold(_BEFORE_SUDDEN_DEATH)
        self.match_view.call = self._call()
        if self.fixture.turn_of and self.fixture != self._before:
            for person in self.fixture.turn_of.people:
                person.controls.rumble(0.6, 0.15)

    def announce(self, outcome: str) -> None:
        # Someone who waits for the play to come to them may not need to move at all.
        waited = self.fixture.turn_of is not None and not self.fixture.turn_of.people
        moved = self.attended
        self.attended |= waited and self._moved_last_round
        self._moved_last_round = moved
        super().announce(outcome)
        result = self.rounds.results[-1]
        self.contest.record(self.fixture, result)
        earned = [] if result.dropped else list(self.contest.earned(self.fixture, result))
        scorers = " and ".join(self._names[each] for each in earned)
        self.match_view.credit = scorers and f"+1 {scorers}"

    def after_a_recorded_round(self) -> None:
        """Clones learn at full time, which spares the match's frames."""

    def show_again(self, clip: HighlightClip) -> None:
        self._clips.append(clip)
        super().show_again(clip)

    def carry_on(self) -> None:
        if self.contest.standings.upcoming is None:
            self._full_time()
        else:
            self.rounds.next_round()

    def drill_items(self) -> list[Item]:
        return []

    def on_return(self) -> None:
        super().on_return()
        self.contest.recount()

    def _draw_score(self) -> Point:
        keys = dict(self.fixture.seats)
        kits = {
            each: (
                name,
                self.scene.view.sides.get(each.side) or self.session.colour_of(keys[each][0]),
            )
            for each, name in self._names.items()
        }
        return draw_scoreboard(self.canvas, self.contest, self.fixture, self.rounds, kits)

    def _name_of(self, competitor: Competitor) -> str:
        if competitor.people:
            return " & ".join(person.name for person in competitor.people)
        keys = self.contest.keys or competitor.keys
        seats = [self.lineup[key][-1] for key in keys if self.lineup.get(key)]
        names = {"Computer" if seat.source == "scripted" else seat.name for seat in seats}
        return names.pop() if len(names) == 1 else competitor.side or "Computer"

    def _is_new_sudden_death(self) -> bool:
        was_tied = bool(self._before and self._before.tied)
        return self.fixture.decides or (bool(self.fixture.tied) and not was_tied)

    def _call(self) -> tuple[str, str]:
        """What is announced before the round."""
        whose, contest = self.fixture.turn_of, self.contest
        if whose and self.fixture.decides:
            return "Decider!", f"{self._names[whose]} as {contest.keys[0]}. One point ahead wins"
        if self._is_new_sudden_death():
            rule = f"One round each as {contest.keys[0]}, until someone leads" if whose else ""
            return "Sudden death!", rule or "The next point wins"
        if whose and self.fixture != self._before:
            return f"{self._names[whose]}'s turn", f"as {contest.keys[0]}"
        return (contest.stakes or "Get ready", contest.rules if self._before is None else "")

    def _full_time(self) -> None:
        contest, window = self.contest, self.window
        window.sounds.play("whistle")
        window.sounds.play("cheer" if contest.table[0].people else "groan")
        self.session.trainer.refresh()
        contest.table[0].wins += 1
        for person in contest.table[0].people:
            person.controls.rumble(0.8, 0.6)
        items = self._next_steps()
        screen = ResultsScreen(window, self.session, contest, self._names, items, self.match_view)
        if best := best_of(c for c in self._clips if c.result in contest.standings.counted):
            screen.replay(self.highlights, best)
        self.cover(screen)

    def _next_steps(self) -> list[Item]:
        keys = self.contest.computer_keys
        items = [Item("Rematch", self._rematch, "The same players again.")]
        if len(self.people) == 1 and keys:
            (person,) = self.people.values()
            about = "It has learned from your rounds, and goes on learning."
            meet = Item("Play against your own clone", partial(self._meet_clone, person), about)
            items.insert(self._has_met_clone(person), meet)
        about = "They learn from your rounds. See them play by themselves."
        new = "New!" * (self.cards.has_newcomers and self.contest.number == 0)
        items.append(Item("Watch our clones", self.watch_clones, about, new))
        if keys:
            about = "A friend's clone, a bundled one or a script."
            items.append(Item("Another opponent", partial(self._change_opponents, keys), about))
        return [*items, Item("Leave", self.leave, "Change players, or choose free practice.")]

    def _rival_keys(self) -> list[str]:
        """The computer's seats, without those of a person's own side."""
        mates = {
            key
            for each in self.contest.competitors
            if each.side and each.people
            for key in each.keys
        }
        return [key for key in self.contest.computer_keys if key not in mates]

    def _has_met_clone(self, person: Person) -> bool:
        clone = partial(self.session.seat_choices.clone, person.name)
        seated = (key for key in self._rival_keys() if brain_of(self.lineup[key]))
        return any(identity(self.lineup[key]) == identity(clone(key)) for key in seated)

    def _rematch(self) -> None:
        self.come_back()
        self._clips.clear()
        self.contest.rematch()
        self.attended = True
        self.fixture = ScheduledRound(())  # so that the first turn is announced
        self.rounds.next_match()

    def _meet_clone(self, person: Person) -> None:
        def begin() -> None:
            clones = {
                k: self.session.seat_choices.clone(person.name, k) for k in self._rival_keys()
            }
            if not any(clones.values()):
                advice = self.session.trainer.advice.get(person.name, {})
                lacking = dict.fromkeys(advice.get(role_of(self.scene, k), "") for k in clones)
                raise TouchlineError(" ".join(lacking).strip() or NOTHING_RECORDED)
            self._play_against({key: seats for key, seats in clones.items() if seats})

        self.window.push(LearningScreen(self.window, self.session, [person.name], begin))

    def _change_opponents(self, keys: Sequence[str]) -> None:
        chosen = dict(self.lineup)

        def begin() -> None:
            if chosen != self.lineup:
                self._play_against(chosen)

        self.window.push(LineupScreen(self.window, self.session, chosen, keys, begin))

    def _play_against(self, opponents: Lineup) -> None:
        """Matches are counted afresh against someone new."""
        if any(identity(seats) != identity(self.lineup[key]) for key, seats in opponents.items()):
            for each in self.contest.competitors:
                each.wins = 0
        self.lineup = {**self.lineup, **opponents}
        self._rematch()

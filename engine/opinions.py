"""Deciders that answer in a column, so that a system can decide for many actors at once."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from touchline.components.columnar import coded, columnar
from touchline.components.intent import IDLE, INTENT_NUMBERS, Actor, Intent, intent_numbers
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.engine.column_store import Column, Index, identities, objects
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.seats import action_set_of, brain_random
from touchline.engine.world import Selection

_NUMBERS = np.dtype([*zip(INTENT_NUMBERS, map(type, intent_numbers(IDLE)), strict=True)])


class IntentTable:
    """A resource that numbers the intents among which such deciders choose. `IDLE` is 0."""

    def __init__(self) -> None:
        self.intents = [IDLE]
        self._firsts: dict[Hashable, int] = {}
        self._action_sets: dict[Hashable, ActionSet] = {}
        self._identities, self._columns = np.zeros(0, np.intp), dict[str, Column]()

    def add(self, key: Hashable, make: Callable[[], Sequence[Intent]]) -> int:
        """The number of the first of some intents, which are made once for each key."""
        if key not in self._firsts:
            self._firsts[key] = len(self.intents)
            self.intents += make()
        return self._firsts[key]

    def actions_of(self, match: Match, actor: str, *, interrupts: bool) -> tuple[ActionSet, int]:
        """An actor's actions, and the number of the first one's intent."""
        speed, origin = match.get(actor, Motor).max_speed, match.get(actor, Percept).origin
        key = match.get(actor, Actor).role, speed, tuple(origin), interrupts
        if key not in self._action_sets:
            self._action_sets[key] = action_set_of(match, actor, interrupts=interrupts)
        action_set = self._action_sets[key]
        return action_set, self.add(action_set, lambda: action_set.intents)

    def columns(self) -> tuple[Index, Mapping[str, Column]]:
        """By number, the intents' `identities`, and what each would put in `Actor`'s columns."""
        if added := self.intents[len(self._identities) :]:
            numbers = np.fromiter(map(intent_numbers, added), _NUMBERS, len(added))
            columns = {name: numbers[name] for name in INTENT_NUMBERS} | {"intent": objects(added)}
            for name, more in columns.items():
                self._columns[name] = np.concatenate([self._columns.get(name, more[:0]), more])
            self._identities = identities(self._columns["intent"])
        return self._identities, self._columns


@columnar
@dataclass(slots=True, eq=False)
class Opinion:
    """A component that is also its actor's decider. A system sets `choice`."""

    table: IntentTable
    first: int  # the number of the intent of the role's first action
    choice: int = 0
    source: str = field(default="", metadata=coded())  # its seat's

    def __call__(self) -> Intent:
        return self.table.intents[self.choice]


def give_opinion(match: Match, actor: str, *, interrupts: bool) -> tuple[Opinion, ActionSet]:
    table = match.world.resource(IntentTable)
    action_set, first = table.actions_of(match, actor, interrupts=interrupts)
    match.world.add(match.entities[actor], opinion := Opinion(table, first))
    return opinion, action_set


def reseed_on_restart(batch: MatchBatch, kind: type[Any]) -> None:
    """In each new game, renew the `random` of every brain whose state is of this kind."""

    def reseed(matches: Sequence[Match]) -> None:
        for match in matches:
            for name in match.seats:
                if state := match.find(name, kind):
                    state.random = brain_random(match, name)

    batch.on_restart(reseed)


def deciding(batch: MatchBatch, actors: Selection, every: Column) -> Index:
    """`is_due` for many: the rows of those who decide now, given each one's `every`.

    Any whose match has ended is told to stand.
    """
    status = batch.world.columns(MotorStatus)
    due = status.ready[actors.rows]
    if np.count_nonzero(every):
        on_time = batch.ticks(actors) % np.maximum(every, 1) == 0
        due = on_time & (due | (status.yields[actors.rows] & (every > 0)))
    if not np.count_nonzero(due):
        return actors.index[:0]
    playing = batch.playing(actors)
    batch.world.columns(Opinion).choice[actors.where(due > playing)] = 0
    return actors.where(due & playing)

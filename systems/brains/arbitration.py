"""The first of an actor's deciders with an opinion wins. That is all there is to taking over."""

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import IDLE, Actor
from touchline.engine.column_store import Column, Rows
from touchline.engine.match_batch import MatchBatch
from touchline.engine.opinions import IntentTable, Opinion
from touchline.engine.schedule import System
from touchline.engine.world import derived

_NO_SOURCE = WORDS.code("")


def arbitrate(batch: MatchBatch) -> System:
    """Where the first is an `Opinion`, its column is copied. Other deciders are called."""
    world = batch.world
    actors, opinions = world.select(Actor), world.select(Actor, Opinion)
    actor, opinion = world.columns(Actor), world.columns(Opinion)
    table = world.resource(IntentTable)

    def sort_actors() -> tuple[Rows, Column, list[tuple[Actor, int]]]:
        """The rows and matches of those that an opinion leads, and then the others."""
        led = actor.deciders[opinions.rows] == opinion.leading[opinions.rows]
        if np.count_nonzero(led) == len(actors):
            return opinions.rows, opinions.matches, []
        rows = opinions.where(led)
        is_led = np.zeros(world.store.capacity, bool)
        is_led[rows] = True
        others = (~is_led.take(actors.index)).nonzero()[0].tolist()
        called = [(actors.items[at][0], actors.matches.item(at)) for at in others]
        return rows, opinions.matches[led], called

    sorted_once = derived(sort_actors, actors, opinions)

    def decide() -> None:
        # A system that goes entity by entity may change an actor's deciders at any time.
        rows, matches, called = sort_actors() if batch.alone and opinions.items else sorted_once()
        if len(matches):
            playing = batch.in_play.take(matches)
            choices, (intents, numbers) = opinion.choice[rows] * playing, table.arrays()
            actor.intent[rows] = intents.take(choices)
            actor.intent_numbers[rows] = numbers.take(choices, axis=0)
            actor.source[rows] = np.where(playing, opinion.source[rows], _NO_SOURCE)
        in_play = batch.in_play.tolist() if called else []
        for each, match in called:
            for source, decider in each.deciders if in_play[match] else ():
                if (intent := decider()) is not None:
                    each.intent, each.source = intent, source
                    break
            else:
                each.intent, each.source = IDLE, ""

    return decide

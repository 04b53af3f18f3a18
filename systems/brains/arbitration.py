"""The first of an actor's deciders with an opinion wins. That is all there is to taking over."""

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import IDLE, Actor
from touchline.engine.column_store import Column, Index, Rows, among, identities
from touchline.engine.match_batch import MatchBatch
from touchline.engine.opinions import IntentTable, Opinion
from touchline.engine.schedule import System
from touchline.engine.world import derived

_NO_SOURCE = WORDS.code("")


def arbitrate(batch: MatchBatch) -> System:
    """Where the first is an `Opinion`, its column is copied. Other deciders are called."""
    world, clock = batch.world, batch.clock
    actors, opinions = world.select(Actor), world.select(Actor, Opinion)
    actor, opinion = world.columns(Actor), world.columns(Opinion)
    table = world.resource(IntentTable)

    def sort_actors() -> tuple[Rows, Column, list[tuple[Actor, int]]]:
        """The rows and matches of those that an opinion leads, and then the others."""
        led = ~actor.deciders_used[opinions.rows]
        rows = opinions.where(led)
        others = np.isin(actors.index, rows, invert=True).nonzero()[0].tolist()
        called = [(actors.items[at][0], actors.matches.item(at)) for at in others]
        return opinions.rows if led.all() else rows, opinions.matches[led], called

    sorted_actors = derived(sort_actors, actors, opinions)

    def adopt(rows: Rows, choices: Index) -> None:
        """At most ticks nobody's intent has changed."""
        ids, columns = table.columns()
        if len(new := (identities(actor.intent[rows]) != ids[choices]).nonzero()[0]):
            if 2 * len(new) < len(choices):
                rows, choices = among(rows, new), choices[new]
            for name, values in columns.items():
                getattr(actor, name)[rows] = values[choices]

    def decide() -> None:
        rows, matches, called = sorted_actors()
        if np.count_nonzero(actor.deciders_used[rows]):  # a plugin may have changed them
            opinions.renew()
            rows, matches, called = sorted_actors()
        if len(matches):
            choices, sources = opinion.choice[rows], opinion.source[rows]
            # In a batch, nobody sees what follows the tick of the outcome.
            if np.count_nonzero(~batch.in_play if batch.alone else batch.ended_at == clock.tick):
                playing = batch.in_play[matches]
                choices, sources = choices * playing, np.where(playing, sources, _NO_SOURCE)
            actor.source[rows] = sources
            adopt(rows, choices)
        in_play = batch.in_play.tolist() if called else []
        for each, match in called:
            for source, decider in each.deciders if in_play[match] else ():
                if (intent := decider()) is not None:
                    each.intent, each.source = intent, source
                    break
            else:
                each.intent, each.source = IDLE, ""

    return decide

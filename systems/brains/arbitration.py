"""The first of an actor's deciders with an opinion wins. That is all there is to taking over."""

from touchline.components.intent import IDLE, Actor
from touchline.engine.match import Match
from touchline.engine.schedule import System


def arbitrate(match: Match) -> System:
    actors = match.world.pick(match.world.query(Actor), lambda row: row[0])
    result = match.result

    def decide() -> None:
        playing = result.outcome is None
        for actor in actors:
            for source, decider in actor.deciders:
                if playing and (intent := decider()) is not None:
                    actor.intent, actor.source = intent, source
                    break
            else:
                actor.intent, actor.source = IDLE, ""

    return decide

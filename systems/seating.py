"""Gives each actor its deciders when it appears."""

from touchline.components.intent import Actor
from touchline.components.spatial import Name
from touchline.engine.errors import InputError
from touchline.engine.match import Match
from touchline.engine.scenes.blueprints import COMPANIONS
from touchline.engine.seats import Seating


def seat_actors(match: Match) -> None:
    """By its name if the lineup has that, and else by its role."""
    world, lineup = match.world, match.world.resource(Seating).lineup

    def seat(row: tuple[Name, Actor]) -> None:
        name, actor = row[0].text, row[1]
        seats = [] if actor.deciders else list(lineup.get(name, lineup.get(actor.role, ())))
        match.seats[name] = seats
        for kind in COMPANIONS[Actor] if seats else ():
            if match.find(name, kind) is None:
                raise InputError(
                    f"scene.{match.scene.name}: the actor '{name}' was spawned without a "
                    f"{kind.__name__}; spawn it from an object that is_a character"
                )
        actor.deciders += [(each.source, each.build(match, name)) for each in seats]

    world.watch(world.query(Name, Actor), seat, lambda row: match.seats.pop(row[0].text, None))

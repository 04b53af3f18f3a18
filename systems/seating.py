"""Gives each actor its deciders when it appears."""

from touchline.components.intent import Actor
from touchline.components.spatial import Name
from touchline.engine.match import Match
from touchline.engine.scenes.blueprints import COMPANIONS
from touchline.engine.seats import Seating, seat_key


def seat_actors(match: Match) -> None:
    """By its name, or else its role. One that a game gave deciders, or no body, is left alone."""
    world, lineup = match.world, match.world.resource(Seating).lineup

    def seat(row: tuple[Name, Actor]) -> None:
        name, actor = row[0].text, row[1]
        keys = seat_key(name, actor.role), "" if name in match.scene.roles else name, actor.role
        seats = list(next((lineup[key] for key in keys if key in lineup), ()))
        has_its_own = actor.deciders and not actor.seated_as
        if has_its_own or not all(match.find(name, kind) for kind in COMPANIONS[Actor]):
            seats = []
        match.seats[name] = seats
        if not has_its_own:
            actor.deciders = [(each.source, each.build(match, name)) for each in seats]
            actor.seated_as = name

    world.watch(world.query(Name, Actor), seat, lambda row: match.seats.pop(row[0].text, None))

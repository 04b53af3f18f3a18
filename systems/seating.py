"""Gives each actor its deciders when it appears."""

from collections.abc import Sequence

from touchline.components.columnar import row_of
from touchline.components.intent import Actor, Decider
from touchline.components.spatial import Name
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.opinions import Opinion
from touchline.engine.scenes.blueprints import COMPANIONS
from touchline.engine.schedule import Detail
from touchline.engine.seats import seat_key


def seat_actors(batch: MatchBatch) -> None:
    """By its name, or else its role. One that a game gave deciders, or no body, is left alone."""
    world, roles = batch.world, batch.scene.roles
    # By match, those that no `Opinion` leads, and the deciders that their seats first gave them.
    called: dict[int, list[tuple[str, Actor, list[tuple[str, Decider]]]]] = {}

    def seat(row: tuple[Name, Actor]) -> None:
        name, actor, match = row[0].text, row[1], batch.match_of(row[1])
        lineup = match.seating.lineup
        keys = seat_key(name, actor.role), "" if name in roles else name, actor.role
        seats = list(next((lineup[key] for key in keys if key in lineup), ()))
        has_its_own = actor.deciders and not actor.seated_as
        if has_its_own or not all(match.find(name, kind) for kind in COMPANIONS[Actor]):
            seats = []
        match.seats[name] = seats
        if not has_its_own:
            actor.deciders = deciders = [(each.source, each.build(match, name)) for each in seats]
            actor.seated_as = name
            if deciders and isinstance(first := deciders[0][1], Opinion):
                first.source = deciders[0][0]
                world.columns(Actor).deciders_used[row_of(actor)] = False
            elif not batch.alone:
                called.setdefault(match.index, []).append((name, actor, deciders.copy()))
        if world.columns(Actor).deciders_used[row_of(actor)]:  # they may look at anything
            batch.require(Detail.ALL)

    def seat_again(matches: Sequence[Match]) -> None:
        """Any decider that the game gave at the start stays in its place."""
        for match in matches:
            for name, actor, first in called.get(match.index, ()):
                fresh = {
                    id(old): (seat.source, seat.build(match, name))
                    for old, seat in zip(first, match.seats[name], strict=True)
                }
                actor.deciders = [fresh.get(id(each), each) for each in actor.deciders]

    def unseat(row: tuple[Name, Actor]) -> None:
        batch.match_of(row[1]).seats.pop(row[0].text, None)

    world.watch(world.query(Name, Actor), seat, unseat)
    batch.on_restart(seat_again)

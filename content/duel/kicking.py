"""What the keys do: they push a player, and arm a kick or a pass."""

from functools import partial

import numpy as np

from touchline.components.columnar import WORDS
from touchline.components.intent import Actor
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point
from touchline.content.duel.components import ENDS, KICK, PASS, Court, Disc, Kicker, with_balls
from touchline.content.duel.passing import merit, pass_to, unit
from touchline.engine.column_store import Columns, grouped
from touchline.engine.events import Event
from touchline.engine.kernels import AnyRows, Kernel
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import TICK, System, to_ticks
from touchline.engine.support.vectors import Values, choose, lengths
from touchline.engine.world import derived

_HELD = {act: WORDS.code(act) for act in (KICK, PASS)}
_PASS_CLEARS = to_ticks(0.3)  # for which the ball misses its passer, so that it can go backward


def strike_balls(batch: MatchBatch) -> System:
    """It looks over whole columns for the few strikes of this tick, and makes those one by one."""
    world = batch.world
    players = world.select(Kicker, Actor, Disc, Spatial, Name)
    balls = world.select(Court, Disc, Spatial)
    meetings = with_balls(players, balls)
    balls_by_row = derived(lambda: dict(zip(balls.index.tolist(), balls.items, strict=True)), balls)
    places = derived(lambda: {row: at for at, row in enumerate(players.index.tolist())}, players)
    by_match = derived(lambda: grouped(players.matches), players)
    kicker, actor = world.columns(Kicker), world.columns(Actor)
    at, disc = world.columns(Spatial), world.columns(Disc)

    def arm() -> None:
        rows = players.rows
        acting = actor.acts[rows].nonzero()[0]
        if not (len(acting) or np.count_nonzero(kicker.holding[rows])):
            return
        holding = np.zeros(len(players), np.intp)
        intents = actor.intent.take(players.index.take(acting)).tolist()
        holding[acting] = [_HELD.get(intent.act.name, 0) for intent in intents]
        armed = (holding != 0) & (kicker.armed[rows] | (holding != kicker.holding[rows]))
        kicker.armed[rows], kicker.holding[rows] = armed, holding
        if np.count_nonzero(armed):
            reach()

    def reach() -> None:
        rows, theirs = meetings()
        x, y = at.x.take(theirs) - at.x.take(rows), at.y.take(theirs) - at.y.take(rows)
        apart, passing = lengths(x, y), kicker.holding.take(rows) == _HELD[PASS]
        gaps = np.where(passing, kicker.pass_reach.take(rows), kicker.reach.take(rows))
        near = apart < disc.radius.take(rows) + disc.radius.take(theirs) + gaps
        for each in (near & (apart > 0) & kicker.armed.take(rows)).nonzero()[0].tolist():
            away = x.item(each) / apart.item(each), y.item(each) / apart.item(each)
            (send_pass if passing[each] else kick)(rows.item(each), theirs.item(each), away)

    def kick(row: int, ball: int, away: Point) -> None:
        own, *_, name = players.items[places()[row]]
        at.vx[ball] += own.kick * away[0]
        at.vy[ball] += own.kick * away[1]
        own.armed = False
        batch.match_at(row).events.append(Event("strike", name.text, strength=own.kick))

    def send_pass(row: int, ball_row: int, away: Point) -> None:
        own, passer, _, start, name = players.items[places()[row]]
        match, ball = batch.match_at(row), balls_by_row()[ball_row]
        others = [players.items[place] for place in by_match()[match.index]]
        mates = [it for it in others if it[1].role == passer.role and it[1] is not passer]
        rivals = [it[3] for it in others if it[1].role != passer.role]
        if not mates:
            return
        x, y = map(float, _way(actor, at, row))
        way, end = unit(x, y, away), ENDS.get(passer.role, 0)
        *_, mate, receiver = max(mates, key=lambda it: merit(ball, start, way, it[3], rivals, end))
        (x, y), speed, _ = pass_to(ball, mate, end)
        at.vx[ball_row], at.vy[ball_row] = speed * x, speed * y
        own.armed, own.clear_until = False, batch.clock.tick + _PASS_CLEARS
        match.events.append(Event("strike", name.text, receiver.text, speed))

    return arm


def push_players(batch: MatchBatch) -> System:
    def push(kicker: Columns, actor: Columns, at: Columns, rows: AnyRows) -> None:
        x, y = _way(actor, at, rows)
        pushes = choose(kicker.armed[rows], kicker.armed_push[rows], kicker.push[rows])
        length = lengths(x, y)
        gains = pushes * TICK / (length + (length == 0))
        at.vx[rows] += gains * x
        at.vy[rows] += gains * y

    kinds = Kicker, Actor, Spatial
    return partial(Kernel(batch.world, push, *kinds).over, batch.world.select(*kinds))


def _way(actor: Columns, at: Columns, rows: AnyRows) -> tuple[Values, Values]:
    """The direction that is held, of any length."""
    seeks = actor.seeks[rows]
    return (
        choose(seeks, actor.seek_x[rows] - at.x[rows], actor.wish_vx[rows]),
        choose(seeks, actor.seek_y[rows] - at.y[rows], actor.wish_vy[rows]),
    )

"""The laws of the game: how an attack begins, and how it ends.

Each system looks over whole columns for the few balls to which something happens in this tick.
`Attacks` deals with those, one ball at a time.
"""

import math
from collections.abc import Sequence
from functools import partial

from touchline.components.columnar import row_of
from touchline.components.intent import Act, Actor, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, RigidBody, Scatter, Spatial
from touchline.components.values import Point
from touchline.content.football.attacks import COLLECT_AFTER, attacks_of, chance, starts_loose
from touchline.content.football.components import Attack, Ball, Carrier, Guard, Striker
from touchline.content.football.halves import halves_of, refusal
from touchline.content.football.possession import HAS_BALL, possession_of
from touchline.engine.column_store import NOBODY, Columns, grouped
from touchline.engine.errors import suggest
from touchline.engine.events import Event
from touchline.engine.kernels import AnyRows, Kernel, each, each_pair
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import ROW, System
from touchline.engine.support.vectors import larger, lengths
from touchline.engine.world import derived

WON = "won"  # the fact that a celebration needs
_COLLECT_REACH = 0.6  # m
_STRAY = 0.2  # m beyond the lines, from where a guard in a crowd is sent back


def start_attacks(batch: MatchBatch) -> None:
    """Each ball is put into play as it appears. This has no work in the tick."""
    world, halves, attacks = batch.world, halves_of(batch), attacks_of(batch)
    strikers = world.select(Name, Striker, Percept, Actor)
    by_match = derived(lambda: grouped(strikers.matches), strikers)
    first_owners = derived(
        lambda: {
            (match, ball): striker
            for striker, match in zip(strikers.items[::-1], strikers.matches[::-1], strict=True)
            for ball in striker[2].owns
        },
        strikers,
    )
    balls, unbegun = world.select(Attack, Carrier), set[int]()

    def check_guard(row: tuple[Name, Guard]) -> None:
        if (outcome := row[1].outcome) not in batch.scene.outcomes:
            raise refusal(
                batch.match_of(row[1]),
                f"the Guard.outcome of '{row[0].text}' is '{outcome}', which is not among the "
                f"scene's outcomes; {suggest(outcome, batch.scene.outcomes)}",
            )

    def start(row: tuple[Name, Ball, RigidBody]) -> None:
        ball, match = row[0].text, batch.match_of(row[1])
        others = (strikers.items[place] for place in by_match().get(match.index, ()))
        without = (other for other in others if HAS_BALL not in other[3].facts)
        owner = first_owners().get((match.index, ball)) or next(without, None)
        striker, origin = (owner[0].text, owner[2].origin) if owner else ("", (0.0, 0.0))
        halves.goal_at(match, origin)
        world.add(match.entities[ball], Carrier())
        world.add(match.entities[ball], attack := Attack(striker, origin))
        unbegun.add(id(attack))
        if owner and not starts_loose(match, ball):  # so that the next ball goes to another
            owner[3].facts.add(HAS_BALL)

    def begin(row: tuple[Attack, Carrier]) -> None:
        """Now that they have a row, and not when a rule replaces one of them."""
        if id(row[0]) in unbegun:
            unbegun.remove(id(row[0]))
            attacks.begin(row_of(row[0]))

    def start_again(matches: Sequence[Match]) -> None:
        attacks.begin_again(balls.where(batch.mask_of(matches)[balls.matches]))

    world.watch(world.query(Name, Guard), check_guard)
    world.watch(world.query(Name, Ball, RigidBody), start)
    world.watch(balls.items, begin)
    batch.on_restart(start_again)


def judge_attacks(batch: MatchBatch) -> System:
    """Sets the outcome of each attack whose ball a guard touches, or that crosses a line."""
    world, halves, attacks = batch.world, halves_of(batch), attacks_of(batch)
    balls, guards = world.select(Attack, Carrier, Spatial, RigidBody, Name), halves.players(Guard)
    meetings = halves.meetings(balls, guards)
    left, bottom, right, top = batch.scene.bounds

    def reach_for(
        attack: Columns, at: Columns, guard: Columns, ball: AnyRows, player: AnyRows
    ) -> None:
        """Most are too far apart along the pitch for the ball's path to matter."""
        x = at.x[ball]
        level = abs(at.x[player] - x) <= guard.reach[player] + abs(x - attack.before_x[ball])
        close.where_pairs(ball, player, level)

    def touch(attack: Columns, at: Columns, guard: Columns, ball: AnyRows, player: AnyRows) -> None:
        y = at.y[ball]
        level = abs(at.y[player] - y) <= guard.reach[player] + abs(y - attack.before_y[ball])
        for its, theirs in each_pair(ball, player, level & (attack.outcome[ball] == 0)):
            if batch.is_playing(its):
                attacks.try_to_touch(its, theirs)

    def watch_lines(attack: Columns, at: Columns, body: Columns, rows: AnyRows) -> None:
        attack.before_x[rows], attack.before_y[rows] = x, y = at.x[rows], at.y[rows]
        x, y = x - attack.origin_x[rows], y - attack.origin_y[rows]
        beyond = larger(larger(left - x, x - right), larger(bottom - y, y - top))
        for ball in each(rows, (beyond > body.radius[rows]) & (attack.outcome[rows] == 0)):
            if batch.is_playing(ball):
                attacks.cross_the_line(ball)

    touches = Kernel(world, reach_for, Attack, Spatial, Guard)
    close = Kernel(world, touch, Attack, Spatial, Guard)
    lines = Kernel(world, watch_lines, Attack, Spatial, RigidBody)

    def judge() -> None:
        touches.over_pairs(*meetings())
        lines.over(balls)

    return judge


def play_balls(batch: MatchBatch) -> System:
    """While an attack has no outcome, strikers shoot, and collect a loose ball."""
    world, halves, attacks = batch.world, halves_of(batch), attacks_of(batch)
    balls = world.select(Attack, Carrier, Spatial, RigidBody, Name)
    strikers = halves.players(Striker)
    meetings = halves.meetings(balls, strikers)

    def look(carrier: Columns, at: Columns, ball: AnyRows, player: AnyRows) -> None:
        level = abs(at.x[player] - at.x[ball]) < _COLLECT_REACH
        loose.where_pairs(ball, player, level & (carrier.player[ball] == NOBODY))

    def collect(
        attack: Columns, carrier: Columns, at: Columns, ball: AnyRows, player: AnyRows
    ) -> None:
        near = lengths(at.x[player] - at.x[ball], at.y[player] - at.y[ball]) < _COLLECT_REACH
        rested = attack.shot_at[ball] < batch.clock.tick - COLLECT_AFTER
        for its, theirs in each_pair(ball, player, near & rested & (attack.outcome[ball] == 0)):
            owns, free = percept.owns[theirs], carrier.player[its] == NOBODY
            if free and batch.is_playing(its) and (not owns or batch.name_at(its) in owns):
                possession_of(batch).give_to(its, batch.name_at(theirs))

    def strike(attack: Columns, carrier: Columns, status: Columns, rows: AnyRows) -> None:
        player = carrier.player[rows]
        striking = (status.elapsed[player] == status.strike[player]) & (player != NOBODY)
        for ball in each(rows, striking & (attack.outcome[rows] == 0)):
            if batch.is_playing(ball):
                attacks.shoot(ball)

    percept = world.columns(Percept)
    collections = Kernel(world, look, Carrier, Spatial)
    loose = Kernel(world, collect, Attack, Carrier, Spatial)
    shots = Kernel(world, strike, Attack, Carrier, MotorStatus)

    def play() -> None:
        collections.over_pairs(*meetings())
        shots.over(balls)

    return play


def end_attacks(batch: MatchBatch) -> System:
    """An attack's outcome ends the match or, in a crowd, is an event after which it restarts."""
    world, halves, attacks = batch.world, halves_of(batch), attacks_of(batch)
    balls = world.select(Attack, Ball, Name)
    attack, kind = world.store.fields(Attack), world.store.fields(Ball)
    guards = world.group(halves.players(Guard).items, lambda row: halves.number(row[0]))

    def look(attack: Columns, rows: AnyRows) -> None:
        over = (attack.outcome[rows] != 0) | (attack.restarts_at[rows] <= batch.clock.tick)
        ended.where(rows, over)

    def end(rows: AnyRows) -> None:
        for row in each(rows, batch.in_play[world.store.match[rows]]):
            match = batch.match_at(row)
            if attack.restarts_at[row] < math.inf:
                # Only where he can set off at once, for standing in play gets him tackled.
                if attack.outcome[row] is None or not (match.tick + 1) % ROW:
                    restart(match, match.get(ball := batch.name_at(row), Attack), ball)
            elif kind.ends_match[row] and match.outcome is None:
                blow_the_whistle(match, attack.winner[row])
                match.finish(attack.outcome[row])

    def restart(match: Match, own: Attack, ball: str) -> None:
        stopper = "" if own.outcome == "goal" else own.winner
        match.events.append(Event(own.outcome or "timeout", own.striker, stopper))
        _send_back(match, own.striker)
        for _, _, at, guard in guards.get(halves.number(own), ()):
            if _beyond(match, own.origin, at) > _STRAY:
                _send_back(match, guard.text)
        attacks.begin(row_of(own))
        if own.striker not in match.entities:  # his ball goes with him
            world.delete(match.entities[ball])

    ended = Kernel(world, end)
    return partial(Kernel(world, look, Attack).over, balls)


def blow_the_whistle(match: Match, winner: str) -> None:
    if actor := match.find(winner, Actor):
        actor.facts.add(WON)


def celebrate(batch: MatchBatch) -> System | None:
    if not batch.alone:
        return None  # nobody sees what follows the whistle
    match, actors = batch.matches[0], batch.world.query(Actor)
    joy = Intent(act=Act("celebrate"), face=math.pi)  # toward the camera

    def after_the_whistle() -> None:
        if match.outcome is not None:
            for (actor,) in actors:
                if WON in actor.facts:
                    actor.intent = joy

    return after_the_whistle


def _send_back(match: Match, player: str) -> None:
    at, random = match.find(player, Spatial), chance(match, "restarts")
    if at is None:  # he has been deleted
        return
    if (start := match.find(player, Scatter)) is None:
        raise refusal(match, f"'{player}' has nowhere to start again; add a Scatter")
    at.x, at.y = random.uniform(*start.x), random.uniform(*start.y)
    at.vx = at.vy = at.heading = 0.0
    # Any shot is called off. He sets off in step with the others, whose brains are asked together.
    status, wait = match.get(player, MotorStatus), -(match.tick + 1) % ROW
    status.act, status.strike, status.root_vx, status.root_vy = None, 0, 0.0, 0.0
    status.ready, status.duration = not wait, status.elapsed + wait


def _beyond(match: Match, origin: Point, at: Spatial) -> float:
    (left, bottom, right, top), x, y = match.scene.bounds, at.x - origin[0], at.y - origin[1]
    return max(left - x, x - right, bottom - y, y - top)

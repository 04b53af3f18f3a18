"""Players and ball as sliding discs.

The recordings that clones learn from were played under these exact laws, in this order within a
tick: kicks and pushes, movement, drag, contacts. pymunk's solver gives other rebounds, on which a
clone of a person would misjudge the ball.
"""

import math
from dataclasses import dataclass, field

from touchline.components.intent import Actor, Seek, Steer
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Fraction, NonNegative, Point, Positive
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System

KICK, PASS = "arm", "pass"  # the acts
_HEARD = 0.5  # m/s; a gentler contact is no event, or dribbling would raise one at every tick
_PASS_ARRIVES = 4.0  # m/s
_PASS_LEADS = 0.4  # s of the receiver's run
_FASTEST_PASS = 10.0  # m/s
_PASS_CLEARS = 18  # ticks for which the ball misses its passer, so that it can go backward
_PASS_NEARNESS = 0.03  # what a metre to a mate costs, against the cosine of the angle to them


@dataclass(slots=True)
class Disc:
    radius: Positive  # m
    bounce: Fraction  # a contact's restitution is the product of the two
    mass: Positive | None = None  # without one it is fixed
    speed_kept: Fraction = 1.0  # each tick


@dataclass(slots=True)
class Kicker:
    """Holding the kick arms it. It strikes once, and must be let go before it arms again."""

    push: Positive  # m/s²
    armed_push: Positive  # m/s²
    kick: Positive  # m/s, added to the ball's
    reach: NonNegative  # m between the two rims
    pass_reach: NonNegative = 0.0  # m, likewise
    armed: bool = field(default=False, init=False)
    holding: str = field(default="", init=False)  # the act
    clearing: int = field(default=0, init=False)  # ticks until the ball can touch it again


@dataclass(slots=True)
class Court:
    """The ball's own component. Lengths are in metres from the centre spot."""

    walls: Point
    goal_mouth: Positive  # to each post
    net: Positive  # to its back
    net_bounce: Fraction
    boards: Point  # which stop the players, who pass through the walls
    circle: Positive


def push_players(match: Match) -> System:
    players = match.world.query(Name, Kicker, Actor, Disc, Spatial)
    balls = match.world.query(Court, Disc, Spatial)

    def push() -> None:
        for name, kicker, actor, disc, at in players:
            act = actor.intent.act.name if actor.intent.act else ""
            holding = act if act in (KICK, PASS) else ""
            kicker.armed = bool(holding) and (kicker.armed or holding != kicker.holding)
            kicker.holding, kicker.clearing = holding, max(0, kicker.clearing - 1)
            for _, ball_disc, ball in balls if kicker.armed else ():
                x, y = ball.x - at.x, ball.y - at.y
                reach = kicker.pass_reach if holding == PASS else kicker.reach
                if not 0 < (apart := math.hypot(x, y)) < disc.radius + ball_disc.radius + reach:
                    continue
                if holding == KICK:
                    ball.vx += kicker.kick * x / apart
                    ball.vy += kicker.kick * y / apart
                    kicker.armed = False
                    match.events.append(Event("strike", name.text, strength=kicker.kick))
                    continue
                mates = [
                    (n, to) for n, _, a, _, to in players if a.role == actor.role and a is not actor
                ]
                if mates:
                    way = complex(*_way(actor, at)) or complex(x, y)
                    mate, speed = _pass(at, way / abs(way), ball_disc, ball, mates)
                    kicker.armed, kicker.clearing = False, _PASS_CLEARS
                    match.events.append(Event("strike", name.text, mate, speed))
            x, y = _way(actor, at)
            if length := math.hypot(x, y):
                gain = (kicker.armed_push if kicker.armed else kicker.push) * TICK / length
                at.vx += gain * x
                at.vy += gain * y

    return push


def _pass(
    at: Spatial, way: complex, disc: Disc, ball: Spatial, mates: list[tuple[Name, Spatial]]
) -> tuple[str, float]:
    """Sends the ball to the mate who is most nearly that way. Returns them, and its speed."""

    def fit(mate: tuple[Name, Spatial]) -> float:
        to = complex(mate[1].x - at.x, mate[1].y - at.y) or way
        return (to.real * way.real + to.imag * way.imag) / abs(to) - _PASS_NEARNESS * abs(to)

    name, mate = max(mates, key=fit)
    path = (
        complex(mate.x + _PASS_LEADS * mate.vx - ball.x, mate.y + _PASS_LEADS * mate.vy - ball.y)
        or way
    )
    speed = min(_FASTEST_PASS, _PASS_ARRIVES + abs(path) * (1 - disc.speed_kept) / TICK)
    ball.vx, ball.vy = speed * path.real / abs(path), speed * path.imag / abs(path)
    return name.text, speed


def slide_discs(match: Match) -> System:
    discs = match.world.query(Name, Disc, Spatial)
    players = match.world.query(Kicker, Disc, Spatial)
    balls = match.world.query(Name, Court, Disc, Spatial)

    def slide() -> None:
        moving = [row for row in discs if row[1].mass]
        fixed = [row for row in discs if not row[1].mass]
        for _, disc, at in moving:
            at.x += at.vx * TICK
            at.y += at.vy * TICK
            at.vx *= disc.speed_kept
            at.vy *= disc.speed_kept
        clear = [{id(at), id(b[3])} for kicker, _, at in players if kicker.clearing for b in balls]
        for index, (name, disc, at) in enumerate(moving, 1):
            for other_name, other_disc, other in moving[index:] + fixed:
                touching = disc.radius + other_disc.radius
                near = abs(at.x - other.x) < touching and abs(at.y - other.y) < touching
                near = near and {id(at), id(other)} not in clear
                if near and (speed := _collide(disc, at, other_disc, other)) > _HEARD:
                    match.events.append(Event("contact", name.text, other_name.text, speed))
        for name, court, disc, ball in balls:
            if (speed := _keep_ball_in(court, disc, ball)) > _HEARD:
                match.events.append(Event("contact", name.text, "wall", speed))
            for _, player, at in players:
                keep_within(at, court.boards[0] - player.radius, court.boards[1] - player.radius, 0)

    return slide


def keep_within(at: Spatial, most_x: float, most_y: float, restitution: float) -> float:
    """Returns the speed at which it met an edge, or 0."""
    speed = 0.0
    if abs(at.x) > most_x:
        at.x = math.copysign(most_x, at.x)
        if at.vx * at.x > 0:
            speed, at.vx = abs(at.vx), -restitution * at.vx
    if abs(at.y) > most_y:
        at.y = math.copysign(most_y, at.y)
        if at.vy * at.y > 0:
            speed, at.vy = abs(at.vy), -restitution * at.vy
    return speed


def _keep_ball_in(court: Court, disc: Disc, ball: Spatial) -> float:
    (length, width), radius = court.walls, disc.radius
    if abs(ball.x) > length and abs(ball.y) < court.goal_mouth + radius:
        soft = disc.bounce * court.net_bounce
        return keep_within(ball, court.net - radius, court.goal_mouth - radius, soft)
    before_the_goal = abs(ball.y) < court.goal_mouth
    return keep_within(
        ball, math.inf if before_the_goal else length - radius, width - radius, disc.bounce
    )


def _collide(disc: Disc, at: Spatial, other_disc: Disc, other: Spatial) -> float:
    """Parts two discs, and returns the speed at which they were closing."""
    x, y = at.x - other.x, at.y - other.y
    apart = math.hypot(x, y)
    overlap = disc.radius + other_disc.radius - apart
    if overlap <= 0 or not apart:
        return 0.0
    x, y = x / apart, y / apart
    share = other_disc.mass / (other_disc.mass + (disc.mass or 0)) if other_disc.mass else 1.0
    closing = max(0.0, (other.vx - at.vx) * x + (other.vy - at.vy) * y)
    change = closing * (1 + disc.bounce * other_disc.bounce)
    for body, part in ((at, share), (other, share - 1)):
        body.x += part * overlap * x
        body.y += part * overlap * y
        body.vx += part * change * x
        body.vy += part * change * y
    return closing


def _way(actor: Actor, at: Spatial) -> Point:
    move = actor.intent.move
    if isinstance(move, Seek):
        return move.point[0] - at.x, move.point[1] - at.y
    return move.velocity if isinstance(move, Steer) else (0.0, 0.0)

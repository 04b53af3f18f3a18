"""The laws of the game: how an attack begins, and how it ends."""

import functools
import math

from touchline.components.intent import Act, Actor, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, RigidBody, Scatter, Spatial
from touchline.components.values import Point
from touchline.content.football.components import (
    Attack,
    Ball,
    Carrier,
    Chance,
    Goal,
    Guard,
    Striker,
)
from touchline.content.football.possession import HAS_BALL, dribble, give_ball
from touchline.engine.errors import InputError, suggest
from touchline.engine.events import Event
from touchline.engine.match import Match
from touchline.engine.schedule import System, to_ticks
from touchline.engine.support.geometry import distance_to_segment

WON = "won"  # the fact that a celebration needs
_COLLECT_REACH = 0.6  # m
_COLLECT_AFTER = to_ticks(0.5)  # so that a striker does not collect their own shot as it leaves
_STRAY = 0.2  # m beyond the lines, from where a guard in a crowd is sent back

Bounds = tuple[float, float, float, float]


def start_attacks(match: Match) -> None:
    """Each ball is put into play as it appears. This has no work in the tick."""
    world = match.world
    world.resource(Chance, lambda: Chance(match.random("shots"), match.random("restarts")))
    strikers = world.query(Name, Striker, Percept, Actor)

    def check_guard(row: tuple[Name, Guard]) -> None:
        if (outcome := row[1].outcome) not in match.scene.outcomes:
            raise _refusal(
                match,
                f"the Guard.outcome of '{row[0].text}' is '{outcome}', which is not among the "
                f"scene's outcomes; {suggest(outcome, match.scene.outcomes)}",
            )

    def start(row: tuple[Name, Ball, RigidBody]) -> None:
        ball = row[0].text
        owners = [each for each in strikers if ball in each[2].owns]
        owners = owners or [each for each in strikers if HAS_BALL not in each[3].facts][:1]
        striker, origin = (owners[0][0].text, owners[0][2].origin) if owners else ("", (0.0, 0.0))
        _goal_at(match, origin)
        world.add(match.entities[ball], Carrier())
        world.add(match.entities[ball], Attack(striker, origin, _lines(origin, match.scene.bounds)))
        _begin(match, ball)

    world.watch(world.query(Name, Guard), check_guard)
    world.watch(world.query(Name, Ball, RigidBody), start)


def judge_attacks(match: Match) -> System:
    """Sets each attack's outcome when it has one. Until then strikers collect and shoot."""
    world = match.world
    balls = world.query(Attack, Carrier, Spatial, RigidBody, Name)
    guards = world.group(world.query(Guard, Spatial, Name, Percept), lambda row: row[3].origin)
    strikers = world.group(world.query(Striker, Spatial, Name, Percept), lambda row: row[3].origin)
    events = match.events

    def judge() -> None:
        striking = {event.actor for event in events} if events else ()  # a strike is an event
        for attack, carrier, ball, body, name in balls if match.outcome is None else ():
            if attack.outcome is not None:
                continue
            before, (x, y) = attack.before, (ball.x, ball.y)
            attack.before, travelled = (x, y), math.dist(before, (x, y))
            left, bottom, right, top = attack.lines
            for guard, at, guard_name, _ in guards.get(attack.origin, ()):
                near = guard.reach + travelled
                # Judged along the ball's whole path, so that no shot is too fast to be touched.
                if (
                    -near <= at.x - x <= near
                    and -near <= at.y - y <= near
                    and distance_to_segment((at.x, at.y), before, (x, y)) <= guard.reach
                ):
                    _touch(match, name.text, guard_name.text)
                    break
            else:
                inside = left <= x <= right and bottom <= y <= top
                if not inside and _beyond(attack.lines, ball) > body.radius:
                    _cross_the_line(match, name.text)
                elif carrier.name:
                    if carrier.name in striking:
                        _shoot(match, name.text, carrier.name)
                elif match.tick - attack.shot_at > _COLLECT_AFTER:
                    for _, at, striker, percept in strikers.get(attack.origin, ()):
                        may = not percept.owns or name.text in percept.owns
                        if may and math.dist((x, y), (at.x, at.y)) < _COLLECT_REACH:
                            give_ball(match, name.text, striker.text)
                            break

    return judge


def end_attacks(match: Match) -> System:
    """An attack's outcome ends the match or, in a crowd, is an event after which it restarts."""
    world = match.world
    balls = world.query(Attack, Ball, Name)
    guards = world.group(world.query(Guard, Spatial, Name, Percept), lambda row: row[3].origin)

    def end() -> None:
        tick = match.tick
        for attack, ball, name in balls:
            if (attack.outcome is None and tick < attack.restarts_at) or match.outcome:
                continue
            if attack.restarts_at < math.inf:
                stopper = "" if attack.outcome == "goal" else attack.winner
                match.events.append(Event(attack.outcome or "timeout", attack.striker, stopper))
                _send_back(match, attack.striker)
                for _, at, guard, _ in guards.get(attack.origin, ()):
                    if _beyond(attack.lines, at) > _STRAY:
                        _send_back(match, guard.text)
                _begin(match, name.text)
                if attack.striker not in match.entities:  # his ball goes with him
                    world.delete(match.entities[name.text])
            elif ball.ends_match:
                blow_the_whistle(match, attack)
                match.finish(str(attack.outcome))

    return end


def blow_the_whistle(match: Match, attack: Attack) -> None:
    if winner := match.find(attack.winner, Actor):
        winner.facts.add(WON)


def celebrate(match: Match) -> System:
    actors = match.world.query(Actor)
    joy = Intent(act=Act("celebrate"), face=math.pi)  # toward the camera

    def after_the_whistle() -> None:
        if match.outcome is not None:
            for (actor,) in actors:
                if WON in actor.facts:
                    actor.intent = joy

    return after_the_whistle


def _begin(match: Match, ball: str) -> None:
    attack, carrier = match.get(ball, Attack), match.get(ball, Carrier)
    at = match.get(ball, Spatial)
    skill = match.find(attack.striker, Striker)
    limit = skill and skill.restarts_within
    attack.restarts_at = match.tick + to_ticks(limit) if limit else math.inf
    attack.shot_at, attack.outcome, attack.winner = match.tick, None, ""
    give_ball(match, ball, attack.striker)
    if carrier.player:
        carrier.bearing = carrier.player.heading
        dribble(carrier, at, carrier.player)
    attack.before = at.x, at.y


def _shoot(match: Match, ball: str, shooter: str) -> None:
    """If this is the tick at which his act strikes."""
    skill, status = match.find(shooter, Striker), match.get(shooter, MotorStatus)
    if skill is None or status.act is None or status.elapsed != status.strike:
        return
    attack, at = match.get(ball, Attack), match.get(ball, Spatial)
    goal = _goal_at(match, attack.origin)[1]
    x, y = status.act.target or (goal.x, goal.y)
    aim = math.atan2(y - at.y, x - at.x)
    aim += match.world.resource(Chance).shots.gauss(0, skill.shot_error)
    at.vx, at.vy = skill.shot_speed * math.cos(aim), skill.shot_speed * math.sin(aim)
    attack.shot_at, attack.striker = match.tick, shooter
    give_ball(match, ball, "")
    match.events.append(Event("kick", shooter, strength=skill.shot_speed))


def _touch(match: Match, ball: str, guard: str) -> None:
    attack, at, hands = match.get(ball, Attack), match.get(ball, Spatial), match.get(guard, Spatial)
    speed = math.hypot(at.vx - hands.vx, at.vy - hands.vy)
    match.events.append(Event("touch", guard, match.get(ball, Carrier).name, speed))
    give_ball(match, ball, guard)
    attack.outcome, attack.winner = match.get(guard, Guard).outcome, guard


def _cross_the_line(match: Match, ball: str) -> None:
    attack, at = match.get(ball, Attack), match.get(ball, Spatial)
    goal, middle = _goal_at(match, attack.origin)
    scored = abs(at.y - middle.y) < goal.width / 2 and at.x > attack.lines[2]
    scorer = match.get(ball, Carrier).name or attack.striker
    attack.outcome, attack.winner = ("goal", scorer) if scored else ("out", "")
    give_ball(match, ball, "")


def _send_back(match: Match, player: str) -> None:
    at, random = match.find(player, Spatial), match.world.resource(Chance).restarts
    if at is None:  # he has been deleted
        return
    if (start := match.find(player, Scatter)) is None:
        raise _refusal(match, f"'{player}' has nowhere to start again; add a Scatter")
    at.x, at.y = random.uniform(*start.x), random.uniform(*start.y)
    at.vx = at.vy = at.heading = 0.0
    status = match.get(player, MotorStatus)
    status.ready, status.act = True, None  # or a shot that he had begun would go off here


def _goal_at(match: Match, origin: Point) -> tuple[Goal, Spatial]:
    """The only one or, in a crowd, the one at that origin."""
    goals = match.world.query(Goal, Spatial)
    for goal, at in goals:
        if len(goals) == 1 or (at.x, at.y) == origin:
            return goal, at
    raise _refusal(
        match,
        "football needs exactly one Goal, or else one at each Striker's Percept.origin; "
        "add what is missing, or remove the extra ones",
    )


def _beyond(lines: Bounds, at: Spatial) -> float:
    left, bottom, right, top = lines
    return max(left - at.x, at.x - right, bottom - at.y, at.y - top)


@functools.cache  # so that the attacks on one goal share them, in the processor's cache too
def _lines(origin: Point, bounds: Bounds) -> Bounds:
    (x, y), (left, bottom, right, top) = origin, bounds
    return left + x, bottom + y, right + x, top + y


def _refusal(match: Match, problem: str) -> InputError:
    return InputError(f"scene.{match.scene.name}.entities: {problem}")

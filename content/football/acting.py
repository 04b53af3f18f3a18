"""How footballers play the ball, for the eye alone.

It reads only places, velocities and motions, all of which a log holds, so a replay looks as the
match did. Rules run after poses: a touch has to be foreseen, or the hand would arrive late.
"""

import math
from dataclasses import dataclass

import numpy as np

from touchline.components.motor import MotorStatus
from touchline.components.pose import Cue, Effector, Pose, Reach
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point, Point3
from touchline.content.football.components import Ball, Guard, Striker, Whistle
from touchline.content.football.leaps import Leap
from touchline.content.football.possession import DRIBBLE_LEAD
from touchline.content.football.stamina import SPRINT, Stamina
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System, to_ticks

_SURFACE = 0.17  # m from the ball's centre to a palm or boot that touches it
_HEIGHT = 0.16  # m; of its centre, as it is drawn
_SHOT = 5.0  # m/s; a faster ball is worth a dive
_DIVE_BEARING = 1.0  # rad from straight ahead to where the dive puts its hands
_STRAIGHT_ON = 0.45  # rad; a ball that comes nearer to the middle than this is gathered
_NEAR = 6.0  # m; from further than this, no ball arrives within a warning
_HOPELESS = 2.2  # m; a keeper watches a wider ball go by
_FINGERTIPS = 0.03  # m beyond his reach, at which a guard who is moving may yet touch a ball
_BEATEN_BY = 0.2  # m by which his hands fall short of a wider one
_WARNING = {"dive": 0.3, "gather": 0.24, "tackle": 0.18}  # s before the touch that each starts
_LONGEST_WARNING = max(_WARNING.values())
_LASTS = {"dive": to_ticks(1.25), "gather": to_ticks(0.95), "tackle": to_ticks(0.55)}
_HOLDS = {"dive": to_ticks(0.9), "gather": to_ticks(0.7), "tackle": to_ticks(0.36)}
_SULK_AFTER = to_ticks(0.25)
_DRIBBLING, _DESPAIR = Cue("dribble"), Cue("despair")
_SPRINTING, _LUNGE, _DIVES = Cue("sprinting"), Cue("lunge"), (Cue("dive"), Cue("dive", True))
_STRIDING = 1.0  # m/s; any slower, and a sprint's button is only being held
_CHALLENGES = tuple(Cue(clip, mirrored) for clip in _WARNING for mirrored in (False, True))
_HANDS: dict[Effector, float] = {"left_hand": 2.1, "right_hand": -2.1}  # rad round the ball
_FEET: tuple[Effector, Effector] = ("right_foot", "left_foot")  # by whether a clip is mirrored


@dataclass(slots=True)
class _Challenge:
    """A guard's go at the ball."""

    cue: Cue
    started: int  # tick
    seconds: float  # from its start to the touch


@dataclass(slots=True)
class Challenger:
    """Given to each guard that is shown."""

    latest: _Challenge | None = None
    leaps: bool = False  # he dives when he is asked to, and never just for show


def act_out(match: Match) -> System:
    world = match.world
    balls = world.pick(world.query(Ball, Spatial), lambda row: row[1])
    strikers = world.query(Striker, Pose, Spatial, MotorStatus)
    guards = world.query(Guard, Pose, Spatial, Challenger)
    whistle = world.resource(Whistle)

    def prepare_striker(row: tuple[Striker, Pose, Spatial, MotorStatus]) -> None:
        row[1].rehearsed = _DRIBBLING, _DESPAIR, Cue(row[1].clips.get("shoot", "shoot"), True)

    def prepare_guard(row: tuple[Name, Guard, Pose]) -> None:
        row[2].rehearsed = _CHALLENGES
        leaps = match.find(row[0].text, Leap) is not None
        world.add(match.entities[row[0].text], Challenger(leaps=leaps))

    world.watch(strikers, prepare_striker)
    world.watch(world.query(Name, Guard, Pose), prepare_guard)

    def act() -> None:
        outcome = whistle.outcome or match.outcome
        whistle.ticks_ago = 0 if outcome is None else whistle.ticks_ago + 1
        if not (balls and match.clock.shown):
            return
        sulking = whistle.ticks_ago > _SULK_AFTER
        nearest = iter(_nearest_balls(balls, [row[2] for row in (*strikers, *guards)]))
        for _, pose, at, status in strikers:
            ball = next(nearest)
            pose.goals.clear()
            if status.motion == "shoot":
                _kick(pose, at, status, ball)
            elif sulking and outcome != "goal":
                pose.cue = _DESPAIR
            else:
                pose.cue = _DRIBBLING if outcome is None and _carries(at, ball) else None
        for row in guards:
            row[1].goals.clear()
            row[1].cue = _DESPAIR if sulking and outcome == "goal" else None
            _go_for(next(nearest), row, match.clock.tick, playing=outcome is None)

    return act


def act_out_buttons(match: Match) -> System:
    """After `act_out`, whose cues a sprint, a lunge or a dive replaces."""
    world = match.world
    balls = world.pick(world.query(Ball, Spatial), lambda row: row[1])
    runners = world.query(Stamina, Pose, Spatial, MotorStatus)
    leapers = world.query(Leap, Pose, Spatial, MotorStatus, Challenger)

    def prepare(row: tuple[Stamina, Pose, Spatial, MotorStatus]) -> None:
        row[1].rehearsed += _SPRINTING, _LUNGE, *_DIVES

    world.watch(runners, prepare)

    def act() -> None:
        if not (balls and match.clock.shown):
            return
        for _, pose, at, status in runners:
            sprints = status.motion == SPRINT and math.hypot(at.vx, at.vy) > _STRIDING
            if sprints and pose.cue in (None, _DRIBBLING):
                pose.cue = _SPRINTING
        for leap, pose, at, status, challenger in leapers:
            if status.motion == leap.motion:
                challenger.latest = None
                _leap(leap, pose, at, status, _nearest_balls(balls, [at])[0])

    return act


def _leap(leap: Leap, pose: Pose, at: Spatial, status: MotorStatus, ball: Spatial) -> None:
    pose.goals.clear()
    if status.act is None or status.act.target is None:
        pose.cue = _LUNGE
        return
    pose.cue = _DIVES[status.act.target[1] > 0]  # he faces the attacker, so +y is on his right
    meeting = _meeting(at, ball, leap.reach)
    if meeting and meeting[0] < leap.flight and status.elapsed <= _HOLDS["dive"]:
        (x, y), side = meeting[1], status.act.target[1]
        if math.hypot(x, y) <= leap.reach + _FINGERTIPS and y * side > 0:
            for hand, around in _HANDS.items():
                point = _on_ball((at.x + x, at.y + y), math.atan2(y, x) + around, hand)
                pose.goals[hand] = Reach(point, 0.1)


def _nearest_balls(balls: list[Spatial], players: list[Spatial]) -> list[Spatial]:
    if len(balls) == 1:
        return balls * len(players)
    x, y = np.array([[at.x for at in balls], [at.y for at in balls]])
    places = np.array([[at.x for at in players], [at.y for at in players]])
    # The squared distance, less the part that is the same for every ball.
    gaps = places.T @ (-2 * x, -2 * y) + (x * x + y * y)
    return [balls[nearest] for nearest in gaps.argmin(axis=1).tolist()]


def _go_for(
    ball: Spatial, row: tuple[Guard, Pose, Spatial, Challenger], tick: int, *, playing: bool
) -> None:
    guard, pose, at, challenger = row
    challenge = challenger.latest
    if challenge and not 0 <= tick - challenge.started < _LASTS[challenge.cue.clip]:
        challenge = None
    if challenge is None and playing and _distance(at, ball) < _NEAR:
        challenge = _chosen(guard, at, ball, tick, dives=not challenger.leaps)
    challenger.latest = challenge
    if challenge is None:
        return
    cue = pose.cue = challenge.cue
    if tick - challenge.started > _HOLDS[cue.clip]:
        return
    if _carries(at, ball):
        x, y = ball.x - at.x, ball.y - at.y
    elif playing and (meeting := _meeting(at, ball, guard.reach)):
        x, y = meeting[1]
        if (wide := math.hypot(x, y)) > guard.reach + _FINGERTIPS:
            share = 1 - min(_BEATEN_BY, 4 * (wide - guard.reach - _FINGERTIPS)) / wide
            x, y = share * x, share * y
    else:
        return
    bearing = math.atan2(y, x)
    touches: dict[Effector, float] = {_FEET[cue.mirrored]: math.pi}
    if cue.clip != "tackle":
        touches = _HANDS
    for effector, around in touches.items():
        point = _on_ball((at.x + x, at.y + y), bearing + around, effector)
        pose.goals[effector] = Reach(point, challenge.seconds)


def _kick(pose: Pose, at: Spatial, status: MotorStatus, ball: Spatial) -> None:
    if pose.cue is None or pose.cue is _DRIBBLING:  # kick with whichever foot is off the ground
        left_footed = bool(pose.planted[1] and not pose.planted[0])
        pose.cue = Cue(pose.clips.get("shoot", "shoot"), left_footed)
    if _carries(at, ball):
        aim = status.act.target if status.act and status.act.target else (ball.x + 1, ball.y)
        behind = math.atan2(ball.y - aim[1], ball.x - aim[0])
        foot = _FEET[pose.cue.mirrored]
        pose.goals[foot] = Reach(_on_ball((ball.x, ball.y), behind, foot), 0.1)


def _chosen(
    guard: Guard, at: Spatial, ball: Spatial, tick: int, *, dives: bool
) -> _Challenge | None:
    meeting = _meeting(at, ball, guard.reach)
    if meeting is None:
        return None
    seconds, (x, y) = meeting
    if seconds > _LONGEST_WARNING:
        return None
    bearing, shot = math.atan2(y, x), math.hypot(ball.vx, ball.vy) > _SHOT
    facing = math.atan2(-ball.vy, -ball.vx) if shot else at.heading
    aside = math.remainder(bearing - facing, math.tau)
    keeper = guard.outcome == "saved"
    if keeper and dives and shot and abs(aside) > _STRAIGHT_ON:
        cue = Cue("dive", aside < 0, bearing - math.copysign(_DIVE_BEARING, aside))
    else:
        cue = Cue("gather" if keeper else "tackle", aside > 0, bearing)
    worth = _HOPELESS if cue.clip == "dive" else 1.2 * guard.reach
    if seconds > _WARNING[cue.clip] or math.hypot(x, y) > worth:
        return None
    return _Challenge(cue, tick, max(seconds - TICK, 0.08))


def _meeting(at: Spatial, ball: Spatial, reach: float) -> tuple[float, Point] | None:
    """When the ball will come within reach, or else nearest, and where it will be from `at`."""
    x, y, vx, vy = ball.x - at.x, ball.y - at.y, ball.vx - at.vx, ball.vy - at.vy
    if math.hypot(x, y) <= reach:
        return 0.0, (x, y)
    closing, squared_speed = -(x * vx + y * vy), vx * vx + vy * vy
    if closing <= 1e-9:
        return None
    within = closing**2 - squared_speed * (x * x + y * y - reach**2)
    seconds = (closing - math.sqrt(max(within, 0.0))) / squared_speed
    return seconds, (x + vx * seconds, y + vy * seconds)


def _on_ball(centre: Point, bearing: float, effector: Effector) -> Point3:
    height = _HEIGHT if effector.endswith("hand") else 0.1
    return (
        centre[0] + _SURFACE * math.cos(bearing),
        centre[1] + _SURFACE * math.sin(bearing),
        height,
    )


def _distance(at: Spatial, ball: Spatial) -> float:
    return math.hypot(ball.x - at.x, ball.y - at.y)


def _carries(at: Spatial, ball: Spatial) -> bool:
    near = abs(_distance(at, ball) - DRIBBLE_LEAD) < 0.05
    return near and math.hypot(ball.vx - at.vx, ball.vy - at.vy) < 1.5

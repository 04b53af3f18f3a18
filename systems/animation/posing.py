"""Simple running figures: a stride that keeps pace with the ground, and a lean into the stick."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.components.intent import Actor, Steer
from touchline.components.motor import Motor, MotorStatus
from touchline.components.pose import Paint, Pose
from touchline.components.spatial import Name, Spatial
from touchline.components.values import Point3
from touchline.engine.geometry import rotated
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, System

_THIGH, _SHIN, _UPPER_ARM, _FOREARM = 0.44, 0.44, 0.29, 0.27  # m
_STRIDE = 2.1  # m for two steps
_LEAN = 0.24  # rad at full stick
_EASE = 0.3  # the share of the way to its target that lean and effort go each tick


@dataclass(slots=True)
class _Gait:
    phase: float = 0.0  # rad
    effort: float = 0.0  # 0 standing, 1 running
    lean_x: float = 0.0  # rad, in world axes
    lean_y: float = 0.0


def pose_figures(match: Match) -> System:
    figures = match.world.query(Name, Pose, Spatial, Actor, MotorStatus)
    speeds = {name.text: motor.max_speed for name, motor in match.world.query(Name, Motor)}
    gaits: dict[str, _Gait] = {}

    def pose() -> None:
        for name, shape, at, actor, status in figures:
            gait = gaits.setdefault(name.text, _Gait())
            speed = math.hypot(at.vx, at.vy)
            gait.phase += math.tau * speed * TICK / _STRIDE
            gait.effort += _EASE * (min(1.0, speed / 2.5) - gait.effort)
            move = actor.intent.move
            vx, vy = move.velocity if isinstance(move, Steer) else (at.vx, at.vy)
            per_speed = _LEAN / max(speeds.get(name.text, 0.0), math.hypot(vx, vy), 1.0)
            gait.lean_x += _EASE * (vx * per_speed - gait.lean_x)
            gait.lean_y += _EASE * (vy * per_speed - gait.lean_y)
            limbs = np.array(_limbs(gait, at.heading, status), np.float32)
            cos, sin = math.cos(at.heading), math.sin(at.heading)
            turn = np.array([[cos, sin], [-sin, cos]], np.float32)
            limbs[:, 0:2] = limbs[:, 0:2] @ turn
            limbs[:, 4:6] = limbs[:, 4:6] @ turn
            shape.limbs = limbs

    pose()
    return pose


def _limbs(gait: _Gait, heading: float, status: MotorStatus) -> list[tuple[float, ...]]:
    """In the figure's own frame: x forward, y left, z up."""
    limbs: list[tuple[float, ...]] = []

    def limb(start: Point3, radius: float, end: Point3, end_radius: float, paint: Paint) -> None:
        limbs.append((*start, radius, *end, end_radius, paint))

    progress = status.elapsed / max(1, status.duration)
    striking = status.act is not None and status.act.target is not None
    cheering = status.act is not None and not striking
    hop = 0.3 * abs(math.sin(3 * math.pi * progress)) if cheering else 0.0
    hips = 0.95 + hop + gait.effort * (0.03 * math.cos(2 * gait.phase) - 0.05)
    forward, left = rotated(gait.lean_x, gait.lean_y, -heading)

    def spine(height: float, side: float = 0.0, ahead: float = 0.0) -> Point3:
        return forward * height + ahead, left * height + side, hips + height

    limb(spine(0.0, 0.06), 0.125, spine(0.0, -0.06), 0.125, Paint.TRIM)
    limb(spine(0.15), 0.155, spine(0.38), 0.18, Paint.COLOUR)
    limb(spine(0.46, 0.16), 0.09, spine(0.46, -0.16), 0.09, Paint.COLOUR)
    limb(spine(0.68, ahead=0.02), 0.105, spine(0.73, ahead=0.015), 0.12, Paint.SKIN)
    limb(spine(0.73, ahead=-0.025), 0.115, spine(0.77, ahead=-0.005), 0.118, Paint.HAIR)
    for side in (1, -1):
        swing = side * gait.effort * math.sin(gait.phase)
        thigh = 0.75 * swing + 0.2 * gait.effort + 0.08
        bend = 0.16 + gait.effort * (0.75 + 0.65 * side * math.cos(gait.phase + 0.4))
        if striking and side == -1:
            thigh = float(np.interp(progress, (0, 0.15, 0.5, 1), (-0.2, -0.8, 1.2, 0.2)))
            bend = float(np.interp(progress, (0, 0.15, 0.4, 1), (0.8, 1.5, 0.1, 0.3)))
        hip = spine(-0.02, 0.1 * side)
        knee = _hang(hip, thigh, _THIGH)
        ankle = _hang(knee, thigh - bend, _SHIN)
        limb(hip, 0.105, _hang(hip, thigh, 0.2), 0.095, Paint.TRIM)
        limb(hip, 0.08, knee, 0.068, Paint.SKIN)
        limb(_hang(knee, thigh - bend, 0.1), 0.07, ankle, 0.05, Paint.COLOUR)
        limb(ankle, 0.058, _hang(ankle, thigh - bend + 1.5, 0.16), 0.048, Paint.BOOT)

        arm, crook = (2.8, 0.2) if cheering else (-0.8 * swing - 0.1, 0.35 + 1.1 * gait.effort)
        shoulder = spine(0.46, 0.22 * side)
        elbow = _hang(shoulder, arm, _UPPER_ARM, 0.07 * side)
        limb(shoulder, 0.075, _hang(shoulder, arm, 0.13, 0.03 * side), 0.066, Paint.COLOUR)
        limb(shoulder, 0.052, elbow, 0.048, Paint.SKIN)
        limb(elbow, 0.048, _hang(elbow, arm + crook, _FOREARM, 0.01 * side), 0.046, Paint.SKIN)
    return limbs


def _hang(joint: Point3, angle: float, length: float, outward: float = 0.0) -> Point3:
    """The end of a bone that swings `angle` forward from straight down."""
    x, y, z = joint
    return x + length * math.sin(angle), y + outward, z - length * math.cos(angle)

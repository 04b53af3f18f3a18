"""The jointed figure's neck and arms, which track their clip by plain PD.

These are the joints that a hit slackens. Slack legs would only fall.
"""

from touchline.engine.dynamics.figure import HEAD_PART, Figure
from touchline.engine.dynamics.reference import Sample
from touchline.engine.dynamics.rig import ANGLE, SPIN

SHOULDER_GAINS, _ELBOW_GAINS, _NECK_GAINS = (250.0, 16.0), (100.0, 6.0), (200.0, 12.0)
"""Stiffness in N·m/rad and damping in N·m·s/rad."""

_NODDING = 0.3  # the share of the torso's pitch that the head follows


def hold(figure: Figure, arms: tuple[Sample, Sample], tempo: float, stiffness: float) -> None:
    """`tempo` turns the samples' rates into rad/s, and `stiffness` scales both gains."""
    state = figure.state
    pitch, spin = state[ANGLE], state[SPIN]
    kp, kd = _NECK_GAINS[0] * stiffness, _NECK_GAINS[1] * stiffness
    turning = state[HEAD_PART + SPIN] - spin
    figure.neck.drive(kp * (_NODDING * pitch - state[HEAD_PART]) - kd * turning, turning, kd)
    for side, (frame, rate) in zip(figure.sides, arms, strict=True):
        arm, arm_spin = state[side.upper_arm], state[side.upper_arm + SPIN]
        kp, kd = SHOULDER_GAINS[0] * stiffness, SHOULDER_GAINS[1] * stiffness
        turning = arm_spin - spin
        torque = kp * (frame.shoulder - arm + pitch) + kd * (rate.shoulder * tempo - turning)
        side.shoulder.drive(torque, turning, kd)
        kp, kd = _ELBOW_GAINS[0] * stiffness, _ELBOW_GAINS[1] * stiffness
        turning = state[side.forearm + SPIN] - arm_spin
        torque = kp * (frame.elbow - state[side.forearm] + arm) + kd * (
            rate.elbow * tempo - turning
        )
        side.elbow.drive(torque, turning, kd)

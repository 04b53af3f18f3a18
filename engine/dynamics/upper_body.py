"""The jointed figure's neck and arms, which track their clip by plain PD.

These are the joints that a hit slackens. Slack legs would only fall.
"""

from touchline.engine.dynamics.figure import HEAD_PART, Figure
from touchline.engine.dynamics.reference import Sample
from touchline.engine.dynamics.rig import ANGLE, SPIN

SHOULDER_GAINS, _ELBOW_GAINS, _NECK_GAINS = (600.0, 32.0), (280.0, 13.0), (200.0, 12.0)
"""Stiffness in N·m/rad and damping in N·m·s/rad."""

_NODDING = 0.3  # the share of the torso's pitch that the head follows


def hold(figure: Figure, arms: tuple[Sample, Sample], tempo: float, stiffness: float) -> None:
    """`tempo` turns the samples' rates into rad/s, and `stiffness` scales the gains.

    The arms are stiff enough to need it twice over, if a blow is to be seen in them.
    """
    state = figure.state
    pitch, spin, squared = state[ANGLE], state[SPIN], stiffness * stiffness
    kp, kd = _NECK_GAINS[0] * stiffness, _NECK_GAINS[1] * stiffness
    turning = state[HEAD_PART + SPIN] - spin
    figure.neck.drive(kp * (_NODDING * pitch - state[HEAD_PART]) - kd * turning, turning, kd)
    shoulder_kp, shoulder_kd = SHOULDER_GAINS[0] * squared, SHOULDER_GAINS[1] * stiffness
    kp, kd = _ELBOW_GAINS[0] * squared, _ELBOW_GAINS[1] * stiffness
    for which in (0, 1):
        side, (frame, rate) = figure.sides[which], arms[which]
        arm, arm_spin = state[side.upper_arm], state[side.upper_arm + SPIN]
        error, turning = frame.shoulder - arm + pitch, arm_spin - spin
        torque = shoulder_kp * error + shoulder_kd * (rate.shoulder * tempo - turning)
        side.shoulder.drive(torque, turning, shoulder_kd)
        error = frame.elbow - state[side.forearm] + arm
        turning = state[side.forearm + SPIN] - arm_spin
        side.elbow.drive(kp * error + kd * (rate.elbow * tempo - turning), turning, kd)

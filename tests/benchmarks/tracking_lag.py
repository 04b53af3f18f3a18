"""Two claims about PD tracking: that it is a low-pass filter, and that averaging allows high gains.

uv run python tests/benchmarks/tracking_lag.py

An arm like the jointed figure's hangs from a fixed shoulder and tracks the run's arm swing, with a
5 Hz wiggle added. The averaging scheme raises the gain as the arm nears the clip, and after each
step mixes the integrator's answer with the clip, giving the clip more weight the nearer they are.
"""

import math
import sys
from pathlib import Path

import numpy as np
import pymunk

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.rigs import library
from touchline.engine.dynamics.rig import GRAVITY, Servo
from touchline.engine.dynamics.upper_body import SHOULDER_GAINS
from touchline.engine.schedule import TICK, to_ticks
from touchline.systems.app.cli.output import print_table
from touchline.systems.bipeds.rig_cache import rig_cache

WIGGLE, WIGGLE_RATE = 0.05, 5.0  # rad and Hz
NEAR = 0.15  # rad; the scheme's closeness falls to 1/e here
PLAIN_GAINS = 250.0, 16.0  # about the most that is safe for torques applied outright
BLOW = 10.0  # rad/s
STRIDE = rig_cache(library()).reference(library()).stride(3.0)
SWING = [frame.shoulder for frame, _ in STRIDE.samples]
CYCLE = 2 * STRIDE.step_time


def clip(seconds):
    swing = np.interp(seconds / CYCLE, np.arange(len(SWING)) / len(SWING), SWING, period=1)
    return float(swing) + WIGGLE * math.sin(math.tau * WIGGLE_RATE * seconds)


def track(gain=1, feed_forward=False, implicit=False, averaging=False, blow=0.0):
    """The arm's angle at each tick of 8 s, or `None` if it flies apart. A blow comes at 6 s."""
    space, arm = pymunk.Space(), pymunk.Body(5.5, 0.15)
    space.gravity, arm.position = (0, -GRAVITY), (0, -0.25)
    motor = pymunk.SimpleMotor(arm, space.static_body, 0)
    space.add(arm, motor, pymunk.PivotJoint(arm, space.static_body, (0, 0)))
    servo, angles = Servo("shoulder", motor, 1e6), []

    def place(angle, spin):
        arm.angle, arm.angular_velocity = angle, spin
        arm.position = pymunk.Vec2d(0, -0.25).rotated(angle)
        arm.velocity = arm.position.perpendicular() * spin

    def closeness(seconds):
        return math.exp(-(((clip(seconds) - arm.angle) / NEAR) ** 2))

    for tick in range(to_ticks(8)):
        now = tick * TICK
        if tick == to_ticks(6):
            place(arm.angle, arm.angular_velocity + blow)
        angles.append(arm.angle)
        rate, spin = (clip(now + TICK) - clip(now)) / TICK, arm.angular_velocity
        factor = 1 + (gain - 1) * (closeness(now) if averaging else 1)
        kp, kd = SHOULDER_GAINS if implicit else PLAIN_GAINS
        kp, kd = kp * factor, kd * math.sqrt(factor)
        torque = kp * (clip(now) - arm.angle) + kd * (feed_forward * rate - spin)
        if implicit:
            servo.drive(torque, spin, kd)
        for _ in range(3):
            arm.torque = 0.0 if implicit else torque
            space.step(TICK / 3)
        if averaging:
            share, angle, spin = closeness(now + TICK), arm.angle, arm.angular_velocity
            place(angle + share * (clip(now + TICK) - angle), spin + share * (rate - spin))
        if abs(arm.angle) > 10:
            return None
    return np.array(angles)


def measure(name, **scheme):
    angles = track(**scheme)
    if angles is None:
        return name, "unstable"
    times = np.arange(len(angles))[120:] * TICK
    wanted, got = np.array([clip(each) for each in times]), angles[120:]
    beats = np.exp(-1j * math.tau * np.outer(times, (1 / CYCLE, WIGGLE_RATE)))
    window = np.hanning(len(times))
    swing, wiggle = (window * got) @ beats / ((window * wanted) @ beats)
    struck = track(**scheme, blow=BLOW)
    return (
        name,
        f"{-1000 * np.angle(swing) / math.tau * CYCLE:.0f}",
        f"{abs(wiggle):.0%}",
        f"{np.degrees(np.abs(got - wanted).mean()):.1f}",
        "unstable" if struck is None else f"{np.degrees(np.abs(struck - angles).max()):.1f}",
    )


if __name__ == "__main__":
    print_table(
        ("tracker", "lag ms", "wiggle kept", "mean error °", "moved by a blow °"),
        [
            measure("the notes' PD"),
            measure("the notes' PD, 30× as stiff", gain=30),
            measure("averaging, up to 30× as stiff", gain=30, averaging=True),
            measure("as shipped", feed_forward=True, implicit=True),
            measure("as shipped, 10× as stiff", gain=10, feed_forward=True, implicit=True),
        ],
    )

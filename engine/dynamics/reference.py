"""The motion tree's clips as the jointed figure sees them: from the side, as plain numbers."""

import math
from dataclasses import dataclass

import numpy as np

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Clip
from touchline.engine.animation.gait import Gait
from touchline.engine.animation.humanoid import Humanoid, Stance
from touchline.engine.schedule import TICK

SAMPLES = 96  # in a cycle of two steps

_KNOTS = np.arange(-5, 21) / 4  # m/s at which the gait is sampled; strides between are blended
_SHUFFLE = 0.8  # m/s; any slower, the steps shorten but keep this speed's rhythm and lift
_FASTEST_BACKWARD = 1.2  # m/s, likewise
_DECIMALS = 6  # the last bits vary with the processor, and running would magnify them


@dataclass(slots=True)
class Frame:
    """One side of the body, in the rig's axes. The thigh and the foot are against the vertical."""

    ankle_x: float  # ahead of the hip
    ankle_y: float  # above the ground
    hip_y: float
    lean: float
    thigh: float
    knee: float
    foot: float
    shoulder: float
    elbow: float


Sample = tuple[Frame, Frame]
"""A frame, and how fast each of its values changes."""


@dataclass(frozen=True, slots=True)
class Stride:
    """A cycle from the moment that a foot lands. Its rates are for each cycle, not each second."""

    step_time: float  # s
    duty: float  # the share of the cycle for which the foot is down
    hip_y: float  # m, on average
    samples: list[Sample]


class Reference:
    def __init__(self, body: Humanoid, stand: Clip, kick: Clip) -> None:
        self.body = body
        self.stand = self.side_view(stand, 0)[0][0]
        self.kick = self.side_view(kick, 1)
        self._step_times, self._duties, self._cycles = self._sample_gait()
        self._strides: dict[float, Stride] = {}

    def stride(self, speed: float) -> Stride:
        """Each is kept, so ask for few distinct speeds."""
        if speed not in self._strides:
            place = float(np.interp(speed, _KNOTS, range(len(_KNOTS))))
            slower, faster = self._cycles[math.floor(place)], self._cycles[math.ceil(place)]
            frames = slower + (faster - slower) * (place % 1)
            rates = (np.roll(frames, -1, axis=0) - frames) * SAMPLES
            samples = _samples(frames, rates)
            self._strides[speed] = Stride(
                float(np.interp(speed, _KNOTS, self._step_times)),
                float(np.interp(speed, _KNOTS, self._duties)),
                sum(frame.hip_y for frame, _ in samples) / SAMPLES,
                samples,
            )
        return self._strides[speed]

    def side_view(self, clip: Clip, side: int) -> list[Sample]:
        """A sample each tick, of the left (0) or the right (1)."""
        frames = self._frames(self.body.stance_of(clip.sampled(TICK)), side)
        rates = np.gradient(frames, TICK, axis=0) if len(frames) > 1 else 0 * frames
        return _samples(frames, rates)

    def _sample_gait(self) -> tuple[quat.Array, quat.Array, quat.Array]:
        """Each knot's step time, duty and cycle of frames. One pass costs far less than many."""
        speeds = np.repeat(_KNOTS, SAMPLES)
        rhythms = np.where(speeds > 0, speeds, np.minimum(-speeds, _FASTEST_BACKWARD))
        rhythms = np.maximum(_SHUFFLE, rhythms)
        gait = Gait.at(rhythms, self.body.leg)
        duties = gait.style.duty[:, 0]
        phases = np.tile(np.arange(SAMPLES) / SAMPLES, len(_KNOTS)) - duties / 2
        courses = np.stack([np.maximum(-1.0, speeds / rhythms), 0 * speeds], axis=1)
        frames = self._frames(gait.stance(self.body, phases, courses), 0)
        cycles = frames.reshape(len(_KNOTS), SAMPLES, -1)
        step_times = 0.5 / gait.frequency[::SAMPLES]
        return step_times.round(_DECIMALS), duties[::SAMPLES].round(_DECIMALS), cycles

    def _frames(self, stance: Stance, side: int) -> quat.Array:
        body = self.body
        # As when it is drawn, the pelvis sinks to where the legs can reach their feet.
        stance.points[:, 0, 2] -= body.shortfall(body.leg_spans(stance)).max(axis=1).clip(0, 0.05)
        turned, placed = body.placed(body.solved(stance), stance.points[:, 0])

        def hang(upper: int, lower: int) -> quat.Array:
            bone = placed[:, lower] - placed[:, upper]
            return np.unwrap(np.arctan2(bone[:, 0], -bone[:, 2]))

        hip, knee, ankle = body.hips[side], body.knees[side], body.ankles[side]
        shoulder, elbow, wrist = body.shoulders[side], body.elbows[side], body.wrists[side]
        trunk = placed[:, body.neck] - placed[:, 0]
        lean = np.arctan2(-trunk[:, 0], trunk[:, 2])
        sole = quat.to_matrix(turned[:, ankle])[..., 0]
        middle = placed[:, body.hips].mean(axis=1)
        thigh, arm = hang(hip, knee), hang(shoulder, elbow)
        crook = (hang(elbow, wrist) - arm + 1) % math.tau - 1
        columns = (
            *(placed[:, ankle, 0] - middle[:, 0], placed[:, ankle, 2], middle[:, 2], lean),
            *(thigh, hang(knee, ankle) - thigh, np.arctan2(sole[:, 2], sole[:, 0])),
            *(arm - lean, crook),
        )
        return np.stack(columns, axis=1).round(_DECIMALS)


def _samples(frames: quat.Array, rates: quat.Array) -> list[Sample]:
    pairs = zip(frames.tolist(), rates.tolist(), strict=True)
    return [(Frame(*frame), Frame(*rate)) for frame, rate in pairs]

"""The jointed figure's gains, and everything else that depends only on its speed."""

from dataclasses import dataclass
from typing import NamedTuple

from touchline.engine.dynamics.balance import Pendulum
from touchline.engine.dynamics.gains import Ranges, Schedule, at_speed
from touchline.engine.dynamics.reference import SPEED_STEP, Reference, Stride


class Gains(NamedTuple):
    cadence: float  # steps, as a multiple of the clip's
    hurry: float  # faster still, for each m/s by which the step is going astray
    haste: float  # and for each m/s from the speed that is asked for
    overrun: float  # and for each m by which the foot that is down is left behind
    trailing: float  # m behind the hip that it may be before that
    eagerness: float  # the share of that error by which the clip's speed is ahead of the body's
    loaded: float  # see `Pendulum.of`
    foresight: float  # the share of the pendulum's change of speed that is believed
    lead: float  # m added to where the foot lands
    placement: float  # a share of the lead that would correct the speed in one step
    speeding: float  # m; the most that it is drawn back to gain speed
    braking: float  # and put forward to lose it
    trim: float  # m added up into the lead, for each m/s of a step's speed error
    clearance: float  # m added to the swinging foot's height
    descent: float  # m by which it aims below the ground
    retraction: float  # its speed backward as it lands, as a share of the body's
    landing_knee: float  # rad, the least that its knee is bent by then
    crouch: float  # m below the clip's hips
    ducking: float  # m lower still, for each rad of a stumble
    catching: float  # m further forward that the foot lands, likewise
    bounce: float  # m by which they dip at mid-stance, as in running; a walk's rise
    give: float  # m; the most error in their height that is answered
    height: float  # 1/s²; this and the torso's and the swing's PD gains give accelerations
    height_damping: float  # 1/s
    support: float  # m/s² added upward
    least_push: float  # on the ground, as a share of the weight
    hardest_grip: float  # and the most that it presses just to keep from sliding
    pressure: float  # m ahead of the ankle at mid-stance
    roll: float  # m that it moves forward through the stance
    ankle_steering: float  # m further for each m/s too fast
    lean: float  # rad added to the clip's
    lean_steering: float  # rad further forward for each m/s too slow
    rock: float  # rad further back as the foot leaves than as it lands
    flailing: float  # the idle thigh's acceleration in the air, for each of the trunk's
    kick_time: float  # a kicking step's length, as a multiple of the usual
    torso: float
    torso_damping: float
    righting: float  # rad/s², the most that is asked of the trunk
    traction: float  # the most push along the ground, as a share of that down on it
    stance_ankle: float  # N·m/rad
    ankle_damping: float  # N·m·s/rad
    tiptoe: float  # rad of heel lift for each m that a trailing leg falls short
    heel_lift: float  # m/s² that the knee expects of the ankle, for each rad still to go
    yielding: float  # the share that is given up of a rise that would lock the knee
    swing: float
    swing_damping: float
    anticipation: float  # the share of the clip's own acceleration that is fed forward
    briskest: float  # rad/s², of a swinging thigh
    motor_damping: float  # N·m·s/rad


RANGES: Ranges = {
    "cadence": (0.9, 1.7),
    "hurry": (0.0, 1.0),
    "haste": (0.0, 1.0),
    "overrun": (0.0, 8.0),
    "trailing": (0.0, 0.6),
    "eagerness": (0.0, 1.0),
    "loaded": (0.5, 1.0),
    "foresight": (0.0, 1.3),
    "lead": (-0.25, 0.2),
    "placement": (0.3, 1.8),
    "speeding": (0.04, 0.4),
    "braking": (0.04, 0.4),
    "trim": (0.02, 0.2),
    "clearance": (-0.06, 0.12),
    "descent": (-0.02, 0.06),
    "retraction": (0.0, 0.8),
    "landing_knee": (0.0, 0.8),
    "crouch": (-0.03, 0.1),
    "ducking": (0.0, 0.5),
    "catching": (-0.3, 0.8),
    "bounce": (-0.04, 0.06),
    "give": (0.01, 0.12),
    "height": (0, 400),
    "height_damping": (3, 40),
    "support": (-3, 5),
    "least_push": (0.05, 0.7),
    "hardest_grip": (0.2, 2.5),
    "pressure": (-0.02, 0.15),
    "roll": (0.0, 0.3),
    "ankle_steering": (0.0, 0.3),
    "lean": (-0.2, 0.1),
    "lean_steering": (-0.1, 0.25),
    "rock": (-0.15, 0.25),
    "flailing": (0.0, 5.0),
    "kick_time": (0.9, 2.0),
    "torso": (30, 400),
    "torso_damping": (5, 40),
    "righting": (10, 70),
    "traction": (0.4, 1.3),
    "stance_ankle": (0, 600),
    "ankle_damping": (10, 150),
    "tiptoe": (0, 15),
    "heel_lift": (0, 100),
    "yielding": (0.0, 1.0),
    "swing": (100, 1000),
    "swing_damping": (12, 55),
    "anticipation": (0.0, 1.2),
    "briskest": (40, 250),
    "motor_damping": (3, 60),
}

STANDING = {
    "height": 100.0,
    "height_damping": 18.0,
    "least_push": 0.5,
    "hardest_grip": 0.5,
    "torso": 80.0,
    "torso_damping": 16.0,
    "righting": 40.0,
    "traction": 0.9,
    "stance_ankle": 100.0,
    "ankle_damping": 15.0,
    "tiptoe": 0.0,
    "yielding": 0.5,
    "motor_damping": 10.0,
}
"""The gains that standing uses. They are set by trial, not by the tuner."""


@dataclass(frozen=True, slots=True)
class Pace:
    gains: Gains
    stride: Stride
    step_time: float  # s
    pendulum: Pendulum


class Paces:
    """One for each notch of speed, made when first needed. Figures with equal gains share them."""

    def __init__(self, reference: Reference, schedule: Schedule) -> None:
        self.reference, self._schedule = reference, schedule
        self._made: dict[int, Pace] = {}

    def at(self, speed: float) -> Pace:
        notch = round(speed / SPEED_STEP)
        if (pace := self._made.get(notch)) is None:
            gains = Gains(**at_speed(self._schedule, notch * SPEED_STEP))
            stride = self.reference.stride(notch)
            step_time = stride.step_time / gains.cadence
            pendulum = Pendulum.of(step_time, 2 * stride.duty * step_time, gains.loaded)
            pace = self._made[notch] = Pace(gains, stride, step_time, pendulum)
        return pace

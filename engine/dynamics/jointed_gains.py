"""The jointed figure's gains, and everything else that depends only on its speed."""

from dataclasses import dataclass, replace

from touchline.engine.dynamics.balance import Pendulum
from touchline.engine.dynamics.gains import BACKWARD, Ranges, Schedule, at_speed
from touchline.engine.dynamics.reference import Reference, Stride
from touchline.engine.dynamics.rig import clamp

_NOTCHES = 20  # paces in each m/s


@dataclass(frozen=True, slots=True)
class JointedGains:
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
    launch: float  # m further back that the first step from a stand lands
    launch_phase: float  # the share of that step that is skipped
    launch_lean: float  # rad further back that the trunk is thrown during it
    launch_drop: float  # m/s² taken off the hips' support, so that the foot reaches the ground
    trim: float  # m added up into the lead, for each m/s of a step's speed error
    stance: float  # the time that a foot is down, as a share of the clip's
    preview: float  # the share of a cycle by which a foot that has just lifted leads the clip
    clearance: float  # m added to the swinging foot's height
    descent: float  # m by which it aims below the ground
    retraction: float  # its speed backward as it lands, as a share of the body's
    landing_knee: float  # rad, the least that its knee is bent by then
    crouch: float  # m below the clip's hips
    ducking: float  # m lower still, for each rad of a stumble
    catching: float  # m further forward that the foot lands, likewise
    bounce: float  # m by which they dip at mid-stance, as in running; a walk's rise
    give: float  # m; the most error in their height that is answered
    heaving: float  # m/s² upward for each m by which they have sagged further than that
    lingering: float  # and the further share of a cycle for which a foot then stays down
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
    swing_ankle: float  # N·m/rad
    briskest: float  # rad/s², of a swinging thigh
    motor_damping: float  # N·m·s/rad


RANGES: Ranges = {
    "cadence": (0.9, 1.7),
    "hurry": (-0.2, 1.0),
    "haste": (-0.2, 1.0),
    "overrun": (0.0, 8.0),
    "trailing": (0.0, 0.6),
    "eagerness": (0.0, 1.0),
    "loaded": (0.5, 1.0),
    "foresight": (0.0, 1.3),
    "lead": (-0.25, 0.2),
    "placement": (0.3, 1.8),
    "speeding": (0.04, 0.4),
    "braking": (0.04, 0.4),
    "launch": (-0.1, 0.4),
    "launch_phase": (0.1, 0.7),
    "launch_lean": (-0.2, 0.4),
    "launch_drop": (0.0, 40.0),
    "trim": (0.02, 0.2),
    "stance": (0.7, 1.1),
    "preview": (0.0, 0.12),
    "clearance": (-0.12, 0.12),
    "descent": (-0.02, 0.06),
    "retraction": (0.0, 0.8),
    "landing_knee": (0.0, 0.8),
    "crouch": (-0.03, 0.1),
    "ducking": (0.0, 0.5),
    "catching": (-0.3, 0.8),
    "bounce": (-0.04, 0.06),
    "give": (0.01, 0.12),
    "heaving": (0, 300),
    "lingering": (0.0, 3.0),
    "height": (0, 400),
    "height_damping": (3, 55),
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
    "torso": (30, 600),
    "torso_damping": (5, 50),
    "righting": (10, 100),
    "traction": (0.4, 1.3),
    "stance_ankle": (0, 600),
    "ankle_damping": (10, 150),
    "tiptoe": (0, 15),
    "heel_lift": (0, 100),
    "yielding": (0.0, 1.0),
    "swing": (100, 1000),
    "swing_damping": (12, 55),
    "anticipation": (0.0, 1.2),
    "swing_ankle": (30, 250),
    "briskest": (40, 350),
    "motor_damping": (3, 60),
    "backward_lead": (-0.15, 0.15),
    "backward_speeding": (-0.02, 0.2),
    "backward_placement": (-0.15, 0.6),
    "backward_pressure": (-0.08, 0.08),
    "backward_roll": (-0.2, 0.1),
    "backward_clearance": (-0.02, 0.12),
    "backward_cadence": (-0.5, 0.2),
    "backward_hurry": (-0.5, 0.2),
    "backward_haste": (-0.6, 0.2),
    "backward_stance": (-0.1, 0.2),
    "backward_anticipation": (-0.1, 0.6),
    "backward_crouch": (-0.02, 0.06),
}
"""Going backward, the gains for 0 m/s apply, and each `backward_` one adds to its namesake."""

_STANDING = {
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
    gains: JointedGains
    stride: Stride
    step_time: float  # s
    duty: float  # the share of the cycle for which a foot is down
    pendulum: Pendulum


class Paces:
    """One for each notch of speed, made when first needed. Figures with equal gains share them."""

    def __init__(self, reference: Reference, schedule: Schedule) -> None:
        self.reference, self._schedule = reference, schedule
        self._made: dict[int, Pace] = {}
        self.standing = replace(self.at(0.0).gains, **_STANDING)

    def at(self, speed: float) -> Pace:
        notch = round(speed * _NOTCHES)
        if (pace := self._made.get(notch)) is None:
            gains = _gains_at(self._schedule, notch / _NOTCHES)
            stride = self.reference.stride(notch / _NOTCHES)
            step_time = stride.step_time / gains.cadence
            duty = stride.duty * gains.stance
            pendulum = Pendulum.of(step_time, 2 * duty * step_time, gains.loaded)
            pace = self._made[notch] = Pace(gains, stride, step_time, duty, pendulum)
        return pace


def _gains_at(schedule: Schedule, speed: float) -> JointedGains:
    values = at_speed(schedule, speed)
    for name in [name for name in values if name.startswith(BACKWARD)]:
        namesake, more = name.removeprefix(BACKWARD), values.pop(name) * clamp(-speed, 0.0, 1.0)
        values[namesake] = clamp(values[namesake] + more, *RANGES[namesake])
    return JointedGains(**values)

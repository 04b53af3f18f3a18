"""The jointed figure's gains, and everything else that depends only on its speed."""

from dataclasses import dataclass, replace
from typing import Annotated

from touchline.engine.dynamics.balance import Pendulum
from touchline.engine.dynamics.gains import BACKWARD, Schedule, at_speed, ranges_of
from touchline.engine.dynamics.reference import Reference, Stride
from touchline.engine.dynamics.rig import clamp

_NOTCHES = 20  # paces in each m/s


@dataclass(frozen=True, slots=True)
class JointedGains:
    cadence: Annotated[float, 0.9, 1.7]  # steps, as a multiple of the clip's
    # faster still, for each m/s by which the step is going astray
    hurry: Annotated[float, -0.2, 1.0]
    haste: Annotated[float, -0.2, 1.0]  # and for each m/s from the speed that is asked for
    # and for each m by which the foot that is down is left behind
    overrun: Annotated[float, 0.0, 8.0]
    trailing: Annotated[float, 0.0, 0.6]  # m behind the hip that it may be before that
    # the share of that error by which the clip's speed is ahead of the body's
    eagerness: Annotated[float, 0.0, 1.0]
    loaded: Annotated[float, 0.5, 1.0]  # see `Pendulum.of`
    # the share of the pendulum's change of speed that is believed
    foresight: Annotated[float, 0.0, 1.3]
    lead: Annotated[float, -0.25, 0.2]  # m added to where the foot lands
    # a share of the lead that would correct the speed in one step
    placement: Annotated[float, 0.3, 1.8]
    speeding: Annotated[float, 0.04, 0.4]  # m; the most that it is drawn back to gain speed
    braking: Annotated[float, 0.04, 0.4]  # and put forward to lose it
    launch: Annotated[float, -0.1, 0.4]  # m further back that the first step from a stand lands
    launch_phase: Annotated[float, 0.1, 0.7]  # the share of that step that is skipped
    launch_lean: Annotated[float, -0.2, 0.4]  # rad further back that the trunk is thrown during it
    # m/s² taken off the hips' support, so that the foot reaches the ground
    launch_drop: Annotated[float, 0.0, 40.0]
    # m added up into the lead, for each m/s of a step's speed error
    trim: Annotated[float, 0.02, 0.2]
    stance: Annotated[float, 0.7, 1.1]  # the time that a foot is down, as a share of the clip's
    # the share of a cycle by which a foot that has just lifted leads the clip
    preview: Annotated[float, 0.0, 0.12]
    clearance: Annotated[float, -0.12, 0.12]  # m added to the swinging foot's height
    descent: Annotated[float, -0.02, 0.06]  # m by which it aims below the ground
    # its speed backward as it lands, as a share of the body's
    retraction: Annotated[float, 0.0, 0.8]
    landing_knee: Annotated[float, 0.0, 0.8]  # rad, the least that its knee is bent by then
    crouch: Annotated[float, -0.03, 0.1]  # m below the clip's hips
    ducking: Annotated[float, 0.0, 0.5]  # m lower still, for each rad of a stumble
    catching: Annotated[float, -0.3, 0.8]  # m further forward that the foot lands, likewise
    # m by which they dip at mid-stance, as in running; a walk's rise
    bounce: Annotated[float, -0.04, 0.06]
    give: Annotated[float, 0.01, 0.12]  # m; the most error in their height that is answered
    # m/s² upward for each m by which they have sagged further than that
    heaving: Annotated[float, 0, 300]
    # and the further share of a cycle for which a foot then stays down
    lingering: Annotated[float, 0.0, 3.0]
    # 1/s²; this and the torso's and the swing's PD gains give accelerations
    height: Annotated[float, 0, 400]
    height_damping: Annotated[float, 3, 55]  # 1/s
    support: Annotated[float, -3, 5]  # m/s² added upward
    least_push: Annotated[float, 0.05, 0.7]  # on the ground, as a share of the weight
    # and the most that it presses just to keep from sliding
    hardest_grip: Annotated[float, 0.2, 2.5]
    pressure: Annotated[float, -0.02, 0.15]  # m ahead of the ankle at mid-stance
    roll: Annotated[float, 0.0, 0.3]  # m that it moves forward through the stance
    ankle_steering: Annotated[float, 0.0, 0.3]  # m further for each m/s too fast
    lean: Annotated[float, -0.2, 0.1]  # rad added to the clip's
    lean_steering: Annotated[float, -0.1, 0.25]  # rad further forward for each m/s too slow
    rock: Annotated[float, -0.15, 0.25]  # rad further back as the foot leaves than as it lands
    # the idle thigh's acceleration in the air, for each of the trunk's
    flailing: Annotated[float, 0.0, 5.0]
    kick_time: Annotated[float, 0.9, 2.0]  # a kicking step's length, as a multiple of the usual
    torso: Annotated[float, 30, 600]
    torso_damping: Annotated[float, 5, 50]
    righting: Annotated[float, 10, 100]  # rad/s², the most that is asked of the trunk
    # the most push along the ground, as a share of that down on it
    traction: Annotated[float, 0.4, 1.3]
    stance_ankle: Annotated[float, 0, 600]  # N·m/rad
    ankle_damping: Annotated[float, 10, 150]  # N·m·s/rad
    tiptoe: Annotated[float, 0, 15]  # rad of heel lift for each m that a trailing leg falls short
    # m/s² that the knee expects of the ankle, for each rad still to go
    heel_lift: Annotated[float, 0, 100]
    # the share that is given up of a rise that would lock the knee
    yielding: Annotated[float, 0.0, 1.0]
    swing: Annotated[float, 100, 1000]
    swing_damping: Annotated[float, 12, 55]
    # the share of the clip's own acceleration that is fed forward
    anticipation: Annotated[float, 0.0, 1.2]
    swing_ankle: Annotated[float, 30, 250]  # N·m/rad
    briskest: Annotated[float, 40, 350]  # rad/s², of a swinging thigh
    motor_damping: Annotated[float, 3, 60]  # N·m·s/rad


RANGES = ranges_of(JointedGains) | {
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

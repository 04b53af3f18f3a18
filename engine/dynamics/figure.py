"""The jointed figure's twelve parts and eleven joints, without a controller."""

import math
from dataclasses import dataclass

import pymunk

from touchline.components.values import Point
from touchline.engine.dynamics.reference import Frame
from touchline.engine.dynamics.rig import ANGLE, FIELDS, Posture, Rig, Servo, X, clamp, through_keys

# Lengths in m, as the humanoid skeleton has them.
THIGH, SHIN, UPPER_ARM, FOREARM = 0.43, 0.42, 0.29, 0.3
TORSO, SHOULDER, NECK, HEAD = 0.27, 0.49, 0.56, 0.17  # up from the hip; the head's from the neck
ANKLE_HEIGHT, HEEL, TOE, PAD = 0.08, -0.05, 0.15, 0.03
TRACK, SOLE_WIDTH = 0.18, 0.09  # between the ankles, and across a foot
FOOT_CENTRE = 0.04, -0.04  # from the ankle
HIP_LIMIT = 450.0  # N·m
HEAD_PART = FIELDS

_TORSO_RADIUS, _HEAD_RADIUS, _LIMB_RADIUS = 0.13, 0.11, 0.05

# Torso, head, and then thigh, shin, foot, upper arm and forearm for each side.
_PUSHING_UP = (-1.5, -1.2, *(0.1, -1.55, -2.2, 0.1, 0.3) * 2)
_KNEELING = (-0.6, -0.3, 1.45, -0.15, 0.0, 0.3, 1.2, -0.1, -1.6, -1.3, 0.1, 0.7)
_SITTING_UP = (0.2, -0.1, *(2.2, 0.5, 0.2, -0.6, -0.4) * 2)
_SQUATTING = (-0.75, -0.3, *(1.55, -0.65, 0.0, 0.8, 1.3) * 2)


@dataclass(slots=True)
class Side:
    """An arm and a leg: where their parts are in the state, and their motors."""

    thigh: int
    shin: int
    foot: int
    upper_arm: int
    forearm: int
    hip: Servo
    knee: Servo
    ankle: Servo
    shoulder: Servo
    elbow: Servo

    def angles(self, state: tuple[float, ...]) -> tuple[float, ...]:
        """Of the joints, in the order of their motors."""
        torso, thigh, shin = state[ANGLE], state[self.thigh], state[self.shin]
        arm, foot = state[self.upper_arm], state[self.foot]
        return thigh - torso, shin - thigh, foot - shin, arm - torso, state[self.forearm] - arm


class Figure(Rig):
    """Its posture goes on with each part's angle against the vertical, in the order above."""

    HIP = TORSO

    def __init__(self, stand: Frame, strength: float) -> None:
        super().__init__(strength, substeps=2, iterations=9)
        shin, arm = stand.thigh + stand.knee, stand.shoulder
        self._upright = (0.0, 0.0, *(stand.thigh, shin, 0.0, arm, arm + stand.elbow) * 2)
        height = _hip_height(self._upright)
        torso = self._add_part(48.0, 2.0, (0.0, height + TORSO))
        head = self._add_part(7.0, 0.06, (0.0, height + NECK + HEAD))
        self.neck = self._add_joint("neck", torso, head, (0.0, height + NECK), 60.0)
        self.sides = self._add_side(torso, height), self._add_side(torso, height)
        self._sense()

    def posture(self) -> Posture:
        state = self.state
        turns = math.tau * round(state[ANGLE] / math.tau)  # it may have tumbled
        ahead = state[X] + TORSO * math.sin(state[ANGLE]) - self.x
        return [ahead, self.height, *(angle - turns for angle in state[ANGLE::FIELDS])]

    def rising(self, lying: Posture, share: float) -> Posture:
        way = (_PUSHING_UP, _KNEELING) if lying[2] < 0 else (_SITTING_UP, _SQUATTING)
        keys = [(0.0, _hip_height(angles), *angles) for angles in (*way, self._upright)]
        posture = through_keys([lying, *keys], share)
        # It rests on the ground, but a leg that swings under it between keys must not vault it.
        posture[1] = clamp(_hip_height(posture[2:]), posture[1] - 0.05, posture[1] + 0.05)
        return posture

    def _prepare_to_fall(self) -> None:
        torso, head = self.parts[:2]
        self._add_pad(torso, _TORSO_RADIUS, (0.0, -TORSO))
        self._add_pad(torso, _TORSO_RADIUS, (0.0, SHOULDER - TORSO - 0.05))
        self._add_pad(head, _HEAD_RADIUS)
        self._limit(torso, head, -0.8, 0.8)
        for thigh, _, _, upper_arm, forearm in (self.parts[2:7], self.parts[7:]):
            for limb, length in ((thigh, THIGH), (upper_arm, UPPER_ARM), (forearm, FOREARM)):
                self._add_pad(limb, _LIMB_RADIUS, (0.0, -length / 2))
            self._limit(torso, upper_arm, -1.4, 3.1)

    def _add_side(self, torso: pymunk.Body, height: float) -> Side:
        first = FIELDS * len(self.parts)
        angles = self._upright[2:7]
        hip, shoulder = (0.0, height), (0.0, height + SHOULDER)
        thigh, knee = self._add_limb(10.0, 0.18, hip, angles[0], THIGH)
        shin, ankle = self._add_limb(5.0, 0.09, knee, angles[1], SHIN)
        foot = self._add_part(2.0, 0.03, (ankle[0] + FOOT_CENTRE[0], ankle[1] + FOOT_CENTRE[1]))
        for along in (HEEL, TOE):
            self._add_pad(foot, PAD, (along - FOOT_CENTRE[0], PAD - ANKLE_HEIGHT - FOOT_CENTRE[1]))
        upper_arm, elbow = self._add_limb(3.0, 0.03, shoulder, angles[3], UPPER_ARM)
        forearm, _ = self._add_limb(2.5, 0.03, elbow, angles[4], FOREARM)
        self._limit(torso, thigh, -1.0, 2.4)
        self._limit(thigh, shin, -2.6, -0.02)
        self._limit(shin, foot, -1.1, 0.8)
        self._limit(upper_arm, forearm, 0.0, 2.6)
        return Side(
            *(first, first + FIELDS, first + 2 * FIELDS, first + 3 * FIELDS, first + 4 * FIELDS),
            self._add_joint("hip", torso, thigh, hip, HIP_LIMIT),
            self._add_joint("knee", thigh, shin, knee, 450.0),
            self._add_joint("ankle", shin, foot, ankle, 250.0),
            self._add_joint("shoulder", torso, upper_arm, shoulder, 100.0),
            self._add_joint("elbow", upper_arm, forearm, elbow, 60.0),
        )

    def _add_limb(
        self, mass: float, moment: float, start: Point, angle: float, length: float
    ) -> tuple[pymunk.Body, Point]:
        """A part that hangs from `start`, and where it ends."""
        dx, dy = length * math.sin(angle), -length * math.cos(angle)
        part = self._add_part(mass, moment, (start[0] + dx / 2, start[1] + dy / 2), angle)
        return part, (start[0] + dx, start[1] + dy)

    def _limit(self, parent: pymunk.Body, child: pymunk.Body, least: float, most: float) -> None:
        self.space.add(pymunk.RotaryLimitJoint(parent, child, least, most))


def _hip_height(angles: Posture) -> float:
    """With the trunk or a leg resting on the ground."""
    drops = [_TORSO_RADIUS, _TORSO_RADIUS - SHOULDER * math.cos(angles[0])]
    for thigh, shin, foot in (angles[2:5], angles[7:10]):
        knee = THIGH * math.cos(thigh)
        sole = knee + SHIN * math.cos(shin) + (ANKLE_HEIGHT - PAD) * math.cos(foot) + PAD
        drops += knee + _LIMB_RADIUS, sole - HEEL * math.sin(foot), sole - TOE * math.sin(foot)
    return max(drops)

"""One simulated biped in a match: its rig, tied to its disc on the ground plane.

The disc is driven at the rig's velocity. Whatever the ground plane then does to the disc, such as a
collision, goes back to the rig as a blow on its torso.
"""

import math

from touchline.components.biped import FALLEN, GETTING_UP, Biped
from touchline.components.intent import Actor, Steer
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import RigidBody, Spatial
from touchline.engine.dynamics.jointed import Jointed
from touchline.engine.dynamics.rig import Posture, UnsoundError
from touchline.engine.dynamics.travel import FLOORED, Sideways, asked_velocity, heading_for
from touchline.engine.match import Match
from touchline.engine.schedule import TICK, to_ticks
from touchline.engine.support.geometry import capped
from touchline.systems.bipeds.rig_cache import rig_cache

_LIES_FOR, _LIES_AT_MOST, _RISES_IN = to_ticks(0.8), to_ticks(2.5), to_ticks(1.4)
_LYING, _OFF_THE_GROUND = 0.4, 0.6  # m, of the hip
_UNTIL_FURTHER_NOTICE = 10**9  # ticks
_MOVED = 0.5  # m in one tick that mean a rule has put it somewhere else
_AMBLING = 0.5  # m/s; any slower, it need not turn to go its way
_HARDEST_JOLT = 15.0  # m/s
_ARRIVED, _STRAYED = 0.1, 0.22  # m from a point at which it stops, and sets off again


class BipedBody:
    """The component that a `hopper` or `jointed` body is given."""

    def __init__(self, match: Match, name: str) -> None:
        self.at, self.status = match.get(name, Spatial), match.get(name, MotorStatus)
        self._motor, self._actor = match.get(name, Motor), match.get(name, Actor)
        self._disc = match.get(name, RigidBody)
        self._settings = match.find(name, Biped) or Biped()
        self._library, self._rigs = match.app.library, rig_cache(match.app.library)
        self._make = self._rigs.maker(self._library, self._motor.kind, self._settings.gains)
        self._stand_up()
        self._expected = self.at.x, self.at.y, self.at.vx, self.at.vy

    def step(self) -> None:
        at = self.at
        x, y, vx, vy = self._expected
        if abs(at.x - x) + abs(at.y - y) > _MOVED:
            self._stand_up()
        elif abs(at.vx - vx) + abs(at.vy - vy) > 1e-9:
            self._take_a_blow(*capped(at.vx - vx, at.vy - vy, _HARDEST_JOLT))
        if self.rig.limp:
            self._stay_down()
        else:
            self._play()

        sideways = self._sideways
        forward = 0.0 if self._lying else self.rig.vx
        cos, sin = math.cos(sideways.heading), math.sin(sideways.heading)
        vx, vy = forward * cos - sideways.speed * sin, forward * sin + sideways.speed * cos
        gain = self._disc.mass / TICK
        self._disc.force_x, self._disc.force_y = gain * (vx - at.vx), gain * (vy - at.vy)
        self._expected = at.x + at.vx * TICK, at.y + at.vy * TICK, vx, vy
        at.heading, at.z = sideways.heading, self._posture()[1] if self._lying else self.rig.height

    def stored(self) -> list[int]:
        """Its roll, its posture and its shift, in thousandths, as a log holds them."""
        values = self._sideways.roll, *self._posture(), self._sideways.shift
        return [round(1000.0 * value) for value in values]

    def _posture(self) -> Posture:
        if self._lying:
            return self.rig.rising(self._lying, self._down_for / _RISES_IN)
        return self.rig.posture()

    def _stand_up(self) -> None:
        self.rig = self._make(self._settings.strength)
        self._sideways = Sideways(self.at.heading)
        self._lying: Posture | None = None  # how it lay, once it has begun to get up
        self._down_for = 0  # ticks
        self._arrived = False
        self.at.z = self.rig.height
        if self.status.motion in (FALLEN, GETTING_UP):
            self.status.motion, self.status.ready = self._motor.tree.idle, True
            self.status.duration = 0

    def _take_a_blow(self, vx: float, vy: float) -> None:
        if self._lying:
            return
        cos, sin = math.cos(self._sideways.heading), math.sin(self._sideways.heading)
        aside = vy * cos - vx * sin
        self.rig.shove(vx * cos + vy * sin)
        self._sideways.jolt(aside)
        if abs(aside) > FLOORED:
            self.rig.go_limp()

    def _play(self) -> None:
        rig, status = self.rig, self.status
        move = Steer((status.root_vx, status.root_vy)) if status.act else self._actor.intent.move
        near_enough = _STRAYED if self._arrived else _ARRIVED
        wish = vx, vy = asked_velocity(
            move, self.at, self._motor.max_speed, near_enough, rig.AGILITY
        )
        if not math.isfinite(vx + vy + self.at.heading):
            raise UnsoundError(f"it was asked for the velocity {wish}, facing {self.at.heading}")
        self._arrived = not (vx or vy)
        if isinstance(rig, Jointed):
            self._act(rig)
        if not self._settings.motors:
            rig.go_limp()
        heading = self.at.heading  # which has been turned already, as for any body
        if not status.act and vx * vx + vy * vy >= _AMBLING**2:
            heading = heading_for(wish, self._actor.intent.face, rig.BACKWARD)
        self._sideways.steer(rig, wish, heading)
        if rig.toppled:
            rig.go_limp()
            self._announce(FALLEN)

    def _act(self, rig: Jointed) -> None:
        """The arms track an act's clip, and a strike at a target is made with a foot."""
        status, act = self.status, self.status.act
        rig.balance, rig.balance_left = self._settings.balance, self._settings.balance_left
        rig.gesture = None
        if act is None or act.name != status.motion:
            return
        if gesture := self._rigs.gesture(self._library, act.name):
            rig.gesture = gesture[min(status.elapsed, len(gesture)) - 1]
        if status.elapsed == 1 and status.strike and act.name in ("shoot", "kick"):
            rig.kick()

    def _stay_down(self) -> None:
        rig, status = self.rig, self.status
        self._sideways.slide()
        self._down_for += 1
        if self._lying:
            if self._down_for == _RISES_IN:
                self.at.heading = self._sideways.heading
                self._stand_up()
            elif status.motion == FALLEN and self.at.z > _OFF_THE_GROUND:
                self._announce(GETTING_UP)
            return
        rig.step(0.0)
        if status.motion != FALLEN:
            if rig.toppled or self._down_for > _LIES_FOR:
                self._announce(FALLEN)
                self._down_for = 0
        elif self._settings.motors and self._down_for > _LIES_FOR:
            settled = abs(rig.vx) + abs(rig.vy) < 0.2 and rig.height < _LYING
            if settled or self._down_for > _LIES_AT_MOST:
                self._lying, self._down_for = rig.posture(), 0

    def _announce(self, motion: str) -> None:
        status = self.status
        status.motion, status.elapsed, status.duration = motion, 1, _UNTIL_FURTHER_NOTICE
        status.ready, status.outcome, status.act, status.strike = False, "interrupted", None, 0
        status.yields = False

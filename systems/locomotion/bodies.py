"""The two bodies that are a single disc on the ground."""

from touchline.components.intent import Actor, Steer
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import RigidBody, Spatial
from touchline.engine.dynamics.point_mass import force_to_reach, spring_force
from touchline.engine.match import Match
from touchline.engine.schedule import System


def move_motion_trees(match: Match) -> System:
    """The root follows the motion under way."""
    bodies = match.world.query(Motor, MotorStatus, Spatial, RigidBody)

    def move() -> None:
        for motor, status, at, body in bodies:
            if motor.kind != "motion_tree":
                continue
            if at.vx == status.root_vx and at.vy == status.root_vy:  # as on most ticks
                body.force_x = body.force_y = 0.0
            else:
                force = force_to_reach(status.root_vx, status.root_vy, at, motor, body.mass)
                body.force_x, body.force_y = force

    return move


def move_point_masses(match: Match) -> System:
    """The spring answers the intent at every tick, except while an act has the body."""
    bodies = match.world.query(Motor, MotorStatus, Actor, Spatial, RigidBody)

    def move() -> None:
        for motor, status, actor, at, body in bodies:
            if motor.kind == "point_mass":
                wish = Steer((status.root_vx, status.root_vy)) if status.act else actor.intent.move
                body.force_x, body.force_y = spring_force(wish, at, motor, body.mass)

    return move

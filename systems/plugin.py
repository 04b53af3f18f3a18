"""The systems that every game gets, in the order in which they run."""

import sys
from functools import partial

from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.components.motor import MotionTree, Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.components.pose import Pose
from touchline.components.readout import Bar, Label
from touchline.components.spatial import Obstacle, RigidBody, Scatter, Spatial, Tracked
from touchline.engine.agent_orders import AgentOrders
from touchline.engine.learning import (
    feature_sets,
    knn_method,
    layered,
    layered_method,
    network_method,
    paper,
)
from touchline.engine.players import habit_wording
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Role
from touchline.engine.schedule import FIRST, LAST, Detail, Stage
from touchline.systems import physics, recording, seating, time_limit
from touchline.systems.brains import agents, arbitration, knn, learned, networks, scripted
from touchline.systems.input import latching
from touchline.systems.locomotion import bodies, facing, motions
from touchline.systems.perception import attention

_OUTERMOST = sys.maxsize  # an order beyond any that a game gives


def register(app: App) -> None:
    app.add_components(Spatial, Scatter, Tracked, RigidBody, Obstacle, Look, Pose)
    app.add_components(Actor, Percept, Motor, MotorStatus, Label, Bar)
    app.add_section("tree", MotionTree)
    app.add_section("role", Role)
    app.add_section(feature_sets.SECTION, feature_sets.FeatureSet)
    app.add_section(habit_wording.SECTION, habit_wording.HabitList)
    app.seats["scripted"] = scripted.scripted_seat
    app.methods[network_method.METHOD] = network_method.learn_a_network
    app.methods[layered_method.METHOD] = layered_method.learn_a_clone
    app.methods[paper.METHOD] = paper.learn_as_the_paper
    app.methods["knn"] = knn_method.learn_a_table
    app.brains[knn_method.KIND] = knn.table_seat
    app.brains[layered.KIND] = learned.learned_seat
    app.brains[network_method.METHOD] = networks.network_seat

    add_batched = partial(app.add_batched_system, reads=Detail.NONE)
    add_batched(Stage.INPUT, seating.seat_actors, order=-_OUTERMOST)
    app.add_system(Stage.INPUT, latching.latch_controls, when=latching.Controlled)
    add_batched(Stage.PERCEIVE, attention.remember, order=FIRST, keeps=Detail.HISTORY)
    add_batched(Stage.PERCEIVE, attention.attend, order=FIRST)
    add_batched(Stage.PERCEIVE, attention.observe_fields, order=LAST)
    add_batched(Stage.DECIDE, learned.think, when=learned.BrainState, reads=Detail.HISTORY)
    add_batched(
        Stage.DECIDE, networks.run_networks, when=networks.NetworkState, reads=Detail.HISTORY
    )
    add_batched(Stage.DECIDE, agents.follow_orders, when=AgentOrders)
    add_batched(Stage.DECIDE, arbitration.arbitrate, order=LAST)
    add_batched(Stage.ACTUATE, motions.sequence_motions, order=FIRST)
    add_batched(Stage.ACTUATE, facing.turn_bodies, order=FIRST, keeps=Detail.HEADINGS)
    app.bodies.update(["motion_tree", "point_mass"])
    add_batched(Stage.ACTUATE, bodies.move_motion_trees, when="motion_tree")
    add_batched(Stage.ACTUATE, bodies.move_point_masses, when="point_mass")
    add_batched(Stage.PHYSICS, physics.step_ground)
    add_batched(Stage.RULES, time_limit.call_time, order=_OUTERMOST)
    add_batched(Stage.RECORD, recording.record)

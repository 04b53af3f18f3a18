"""Simulated bodies, and hit reactions. Matches that use neither import neither."""

from touchline.components.biped import Biped
from touchline.components.motor import Motor
from touchline.components.pose import Pose
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, LAST, Stage, System
from touchline.systems.bipeds import sprinting

SIMULATED = ("hopper", "jointed")


def register(app: App) -> None:
    app.add_components(Biped, sprinting.Sprinter)
    for kind in SIMULATED:
        app.add_body(kind, move_bipeds)
        app.top_speeds[kind] = 4.0
    app.add_system(Stage.ACTUATE, keep_the_fallen_down, order=FIRST - 1)
    app.add_system(Stage.POSE, show_bipeds, when=Pose, order=LAST)
    app.add_system(Stage.POSE, react_to_blows, when=Pose, order=LAST)
    app.add_system(Stage.RULES, feel_hits, when=Pose, order=LAST)

    app.seats["pace"] = sprinting.pace_seat
    app.add_system(Stage.ACTUATE, sprinting.give_shoves, when=sprinting.Sprinter, order=FIRST)
    app.add_system(Stage.POSE, sprinting.show_shoves, when=sprinting.Sprinter, order=FIRST)


def move_bipeds(match: Match) -> System | None:
    if not _has_bipeds(match):
        return None
    from touchline.systems.bipeds.moving import Bipeds

    return Bipeds(match)


def keep_the_fallen_down(match: Match) -> System | None:
    if not _has_bipeds(match):
        return None
    from touchline.systems.bipeds.moving import keep_down

    return keep_down(match)


def show_bipeds(match: Match) -> System | None:
    if not _has_bipeds(match):
        return None
    from touchline.systems.bipeds.posing import BipedPoses

    return BipedPoses(match)


def react_to_blows(match: Match) -> System:
    from touchline.systems.bipeds.reacting import HitReactions

    return HitReactions(match)


def feel_hits(match: Match) -> System | None:
    if not any(pose.limbs.size for (pose,) in match.world.query(Pose)):
        return None  # nobody is looking
    from touchline.systems.bipeds.reacting import feel

    return lambda: feel(match)


def _has_bipeds(match: Match) -> bool:
    return any(motor.kind in SIMULATED for (motor,) in match.world.query(Motor))

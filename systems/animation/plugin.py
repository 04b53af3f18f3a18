"""Posing figures."""

from touchline.components.pose import Pose
from touchline.engine.animation.declared import ClipPlan, SkeletonPlan
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.schedule import Stage, System


def register(app: App) -> None:
    app.add_section("skeleton", SkeletonPlan)
    app.add_section("clip", ClipPlan)
    app.add_system(Stage.POSE, pose_figures, when=Pose)


def pose_figures(match: Match) -> System:
    # Imported here, so that matches which nobody looks at do not pay for it.
    from touchline.systems.animation.posing import Poser

    return Poser(match)

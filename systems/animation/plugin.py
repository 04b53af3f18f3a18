"""Posing figures."""

from touchline.components.pose import Pose
from touchline.engine.animation.declared import ClipPlan, SkeletonPlan
from touchline.engine.plugins import App, lazily
from touchline.engine.schedule import Stage


def register(app: App) -> None:
    app.add_section("skeleton", SkeletonPlan)
    app.add_section("clip", ClipPlan)
    app.add_system(Stage.POSE, lazily("touchline.systems.animation.posing:pose_figures"), when=Pose)

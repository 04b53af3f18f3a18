"""Posing figures."""

from touchline.components.pose import Pose
from touchline.engine.plugins import App
from touchline.engine.schedule import Stage
from touchline.systems.animation import posing


def register(app: App) -> None:
    app.add_system(Stage.POSE, posing.pose_figures, when=Pose)

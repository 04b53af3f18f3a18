"""The scenes that are computed from their parameters."""

from touchline.content.clubhouse import crowds, floorplan
from touchline.engine.plugins import App
from touchline.engine.schedule import Stage


def register(app: App) -> None:
    app.generators.update(floorplan=floorplan.build, circle_swap=crowds.build)
    app.add_components(crowds.Jitter)
    app.add_system(Stage.INPUT, crowds.jitter_starts, when=crowds.Jitter)

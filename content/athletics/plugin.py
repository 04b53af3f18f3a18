"""What athletics adds to the engine."""

from touchline.content.athletics import track
from touchline.engine.plugins import App


def register(app: App) -> None:
    app.generators["running_track"] = track.lay_track

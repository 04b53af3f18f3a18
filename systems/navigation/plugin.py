"""Finding the way by sight."""

from touchline.engine.plugins import App


def register(app: App) -> None:
    pass

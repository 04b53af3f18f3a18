"""Coaching defenders."""

from touchline.engine.plugins import App


def register(app: App) -> None:
    pass

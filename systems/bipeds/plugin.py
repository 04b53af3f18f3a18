"""Simulated bodies."""

from touchline.engine.plugins import App


def register(app: App) -> None:
    pass

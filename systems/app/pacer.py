"""Real time, turned into whole ticks."""

from touchline.engine.schedule import TICK_RATE

MAX_CATCH_UP = 0.1  # s; after a longer stall the game slows instead of jumping


class Pacer:
    def __init__(self) -> None:
        self.blend = 0.0
        """How far real time has come through the latest tick, from 0 to 1."""

    def due(self, seconds: float, speed: float = 1.0) -> int:
        """Let this much real time pass, and say how many ticks to run for it."""
        ticks, self.blend = divmod(self.blend + min(seconds, MAX_CATCH_UP) * speed * TICK_RATE, 1)
        return int(ticks)

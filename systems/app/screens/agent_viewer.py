"""The window or pictures of an environment for agents, whose own program has the main loop."""

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from touchline.engine.match import Match
from touchline.engine.schedule import ROW, TICK
from touchline.systems.app.devices import display
from touchline.systems.app.pacer import MAX_CATCH_UP


class AgentViewer:
    def __init__(self, *, on_screen: bool) -> None:
        if on_screen and not display.has_display():
            raise display.NoDisplayError(
                "There is no display (DISPLAY is not set); render_mode='rgb_array' needs none"
            )
        self._window = display.open_window() if on_screen else display.hidden_window()
        from touchline.systems.app.screens.agent_pictures import AgentPictures  # it needs a window

        self._pictures = AgentPictures()
        self._tick, self._due = 0, 0.0  # the latest, and its time on the clock in s

    def frames(self, matches: Sequence[Match]) -> list[NDArray[np.uint8]]:
        self._window.switch_to()
        return [
            np.array(self._pictures.capture(place, match, display.SIZE))
            for place, match in enumerate(matches)
        ]

    def show(self, match: Match) -> None:
        """Once the user has closed the window, play goes on at full speed."""
        window, now = self._window, time.perf_counter()
        if window.context is None:
            return
        self._due = max(self._due + TICK * (match.tick > self._tick), now - MAX_CATCH_UP)
        self._tick = match.tick
        if now > self._due + TICK and match.tick % ROW and match.outcome is None:
            return  # it is late, so only the end of each step is drawn
        window.switch_to()
        window.dispatch_events()
        if window.has_exit:
            self.close()
            return
        width, height = window.get_framebuffer_size()
        self._pictures.draw(0, match, (max(1, width), max(1, height)))
        time.sleep(max(0.0, self._due - time.perf_counter()))
        window.flip()

    def close(self) -> None:
        self._window.close()

"""`render_mode`. The engine cannot draw, so the application offers a viewer as an entry point."""

import logging
from collections.abc import Sequence
from importlib.metadata import entry_points
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from touchline.engine.env.agent_run import STEP
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.match import Match

Frame = NDArray[np.uint8]

RENDER_METADATA = {"render_modes": ["human", "rgb_array"], "render_fps": round(1 / STEP)}


class Viewer(Protocol):
    def frames(self, matches: Sequence[Match]) -> list[Frame]:
        """For each, its picture as [row, column, colour]."""

    def show(self, match: Match) -> None:
        """In the window, once its tick is due in real time."""

    def close(self) -> None: ...


class Rendering:
    """An environment's viewer, which opens when it is first needed. A copy opens its own."""

    def __init__(self, mode: str | None) -> None:
        if mode not in (None, "human", "rgb_array"):
            raise InputError(f"render_mode={mode!r}: give 'human', 'rgb_array' or None")
        self.mode, self._can_show = mode, True
        self._viewer: Viewer | None = None
        self.watcher = self._show if mode == "human" else None
        """To be called after each tick."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Rendering, (self.mode,)

    def render(self, matches: Sequence[Match]) -> list[Frame] | None:
        if self.mode is not None and not matches:
            raise TouchlineError("there is no match to draw; call reset() first")
        if self.mode == "human":
            self._show(matches[0])
        return self._opened().frames(matches) if self.mode == "rgb_array" else None

    def close(self) -> None:
        viewer, self._viewer = self._viewer, None
        if viewer is not None:
            viewer.close()

    def _show(self, match: Match) -> None:
        if not self._can_show:
            return
        try:
            viewer = self._opened()
        except TouchlineError as error:  # Gymnasium's checker tries every mode, on servers too
            logging.getLogger("touchline").warning("The game goes on unseen. %s", error)
            self._can_show = False
        else:
            viewer.show(match)

    def _opened(self) -> Viewer:
        if self._viewer is None:
            offered = entry_points(group="touchline.viewers")["agents"].load()
            self._viewer = offered(on_screen=self.mode == "human")
        assert self._viewer is not None
        return self._viewer

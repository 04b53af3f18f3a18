"""Starting pyglet. Its options must be set before any other part of it is imported."""

import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pyglet

from touchline.engine.errors import TouchlineError

SIZE = (1280, 720)
_LINUX = sys.platform.startswith("linux")
_LIBRARIES = "libgl1 libegl1 libgl1-mesa-dri libxi6 libxrender1"
_INSTALL = (
    f"on Debian or Ubuntu, `apt install {_LIBRARIES}`" if _LINUX else "update the graphics driver"
)


class NoDisplayError(TouchlineError):
    """No window can be opened here."""


def configure(*, headless: bool = False) -> None:
    pyglet.options.shadow_window = False  # or importing its input needs a display
    pyglet.options.debug_gl = False
    pyglet.options.headless = headless


def start_input() -> None:
    """For pads without a window. On Linux pyglet reads them in its X11 event loop."""
    configure()
    try:
        importlib.import_module("pyglet.input")
    except ImportError as error:
        raise TouchlineError(
            f"Pads cannot be read ({error}); on Debian or Ubuntu, `apt install libx11-6 libxi6`"
        ) from error


def has_display() -> bool:
    return not _LINUX or bool(os.environ.get("DISPLAY"))


def open_window() -> Any:
    if not has_display():
        raise NoDisplayError(
            "There is no display (DISPLAY is not set); run this on a desktop, or use "
            "`simulate`, `watch --screenshot` or `watch --video`"
        )
    configure()
    with _explained("No window can be opened"):
        return _window(caption="Touchline", resizable=True)


@contextmanager
def open_hidden_window() -> Iterator[None]:
    """For pictures. With no display it draws through EGL, in which pads cannot be imported."""
    configure(headless=not has_display())
    with _explained("Nothing can be drawn"):
        window = _window(visible=False)
    with closing(window):
        yield


def _window(**options: Any) -> Any:
    config = pyglet.gl.Config(double_buffer=True, depth_size=24)  # type: ignore[abstract]
    return pyglet.window.Window(*SIZE, config=config, **options)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # pyglet has a dozen kinds, some of them only on one platform
        raise NoDisplayError(
            f"{failure} ({error or type(error).__name__}); it needs OpenGL 3.3: {_INSTALL}"
        ) from error

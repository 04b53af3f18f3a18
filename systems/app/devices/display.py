"""Starting pyglet. Its options must be set before any other part of it is imported."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pyglet

from touchline.engine.errors import TouchlineError
from touchline.systems.app.devices.x11_drops import mend_drops

SIZE = (1280, 720)
_MOST = 0.88  # of the screen, which leaves room for a title bar and a task bar
_LINUX = sys.platform.startswith("linux")
_LIBRARIES = "libgl1 libegl1 libgl1-mesa-dri libxi6 libxrender1"
_INSTALL = (
    f"on Debian or Ubuntu, `apt install {_LIBRARIES}`" if _LINUX else "update the graphics driver"
)


class NoDisplayError(TouchlineError):
    """No window can be opened here."""


def configure(*, headless: bool = False) -> None:
    pyglet.options.shadow_window = False  # or importing its keys needs a display
    pyglet.options.debug_gl = False
    pyglet.options.headless = headless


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
        size = SIZE
        if sys.platform == "win32":  # elsewhere the system enlarges a window for a fine screen
            pyglet.options.dpi_scaling = "scaled"
            screen = pyglet.display.get_display().get_default_screen()
            size = fitting_size((screen.width, screen.height), screen.get_scale())
        native = _window(size, caption="Touchline", resizable=True, file_drops=True)
        if _LINUX:
            mend_drops(native)
        _wait_for_each_refresh(native)
        return native


def fitting_size(screen: tuple[int, int], scale: float) -> tuple[int, int]:
    """To ask for, so that a window which is enlarged by `scale` still fits the screen's pixels."""
    room = min(
        _MOST * pixels / (scale * wanted) for pixels, wanted in zip(screen, SIZE, strict=True)
    )
    share = min(1.0, room) if scale > 1 else 1.0
    return round(share * SIZE[0]), round(share * SIZE[1])


def set_full_screen(native: Any, wanted: bool) -> None:
    if wanted != native.fullscreen:
        native.set_fullscreen(wanted)
        _wait_for_each_refresh(native)


def _wait_for_each_refresh(native: Any) -> None:
    """In a window on Windows 8 and later, pyglet turns vsync off and does nothing in its place."""
    if sys.platform == "win32":
        native.context.set_vsync(True)


def hidden_window() -> Any:
    """For pictures. With no display it draws through EGL."""
    configure(headless=not has_display())
    with _explained("Nothing can be drawn"):
        return _window(SIZE, visible=False)


@contextmanager
def open_hidden_window() -> Iterator[None]:
    with closing(hidden_window()):
        yield


def _window(size: tuple[int, int], **options: Any) -> Any:
    config = pyglet.gl.Config(double_buffer=True, depth_size=24)  # type: ignore[abstract]
    return pyglet.window.Window(*size, config=config, **options)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # pyglet has a dozen kinds, some of them only on one platform
        raise NoDisplayError(
            f"{failure} ({error or type(error).__name__}); it needs OpenGL 3.3: {_INSTALL}"
        ) from error

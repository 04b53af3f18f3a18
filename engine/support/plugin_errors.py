"""An exception in someone's game or plugin, as a sentence that names their file and line."""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points

from touchline.engine.errors import InputError, TouchlineError

GAME_MODULE = "touchline_game_"
"""How the name of a module starts, if it was loaded from a game's folder."""

_SHOW = "TOUCHLINE_TRACEBACK"


@contextmanager
def blaming_plugins() -> Iterator[None]:
    """An exception that passed through no such code is Touchline's own, and is left as it is."""
    try:
        yield
    except TouchlineError:
        raise
    except Exception as error:
        if place := _place_in_a_plugin(error):
            raise blame(place, error) from error
        raise


def blame(place: object, error: Exception) -> InputError:
    if os.environ.get(_SHOW):
        traceback.print_exception(error)
    if isinstance(error, SyntaxError):  # which has no frame in the file at fault
        return InputError(f"{error.filename}, line {error.lineno}: {error.msg}; mend it")
    return InputError(
        f"{place}: the plugin raised {type(error).__name__}: {error}; "
        f"mend it ({_SHOW}=1 shows the traceback)"
    )


def _place_in_a_plugin(error: Exception) -> str | None:
    installed = entry_points()
    packages = {
        entry.module.partition(".")[0]
        for group in installed.groups
        if group.startswith("touchline.")
        for entry in installed.select(group=group)
    } - {"touchline"}
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package.startswith(GAME_MODULE) or package in packages:
            return f"{frame.f_code.co_filename}, line {line}"
    return None

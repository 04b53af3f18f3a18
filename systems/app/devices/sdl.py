"""Loading SDL, of which only the game controller part is used. pyglet keeps the window."""

import warnings
from typing import Any

from touchline.engine.errors import TouchlineError

_HINTS = {
    "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1",  # SDL has no window that could have the focus
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "SDL_JOYSTICK_THREAD": "1",  # Windows tells of new devices through a window's messages
    "SDL_GAMECONTROLLER_USE_BUTTON_LABELS": "0",  # `a` is the bottom button, on Nintendo's pads too
    "SDL_JOYSTICK_HIDAPI_PS4_RUMBLE": "1",  # over Bluetooth; PS5 pads follow this hint
    # `pad_mappings` reads these two, so that `--pad-mappings` can take precedence over them.
    "SDL_GAMECONTROLLERCONFIG": "",
    "SDL_GAMECONTROLLERCONFIG_FILE": "",
}


def start_sdl() -> Any:
    """Its Python module. Call it, and all of SDL, on the main thread, as macOS requires."""
    try:
        with warnings.catch_warnings(action="ignore"):  # it says which binaries it found
            import sdl2
    except (ImportError, OSError, RuntimeError) as error:
        raise _unavailable(error) from error
    for name, value in _HINTS.items():
        sdl2.SDL_SetHintWithPriority(name.encode(), value.encode(), sdl2.SDL_HINT_OVERRIDE)
    if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER):
        raise _unavailable(text_of(sdl2.SDL_GetError()))
    return sdl2


def text_of(answer: bytes | None) -> str:
    """What SDL gives may come from a device, so it is kept to one printable line."""
    return "".join(filter(str.isprintable, (answer or b"").decode(errors="replace")))


def _unavailable(reason: object) -> TouchlineError:
    return TouchlineError(
        f"Gamepads are off, because SDL could not start ({reason}). The keyboard still works; "
        "for pads, reinstall pysdl2 and pysdl2-dll."
    )

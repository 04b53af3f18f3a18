"""Finding gamepads, and following them as they come and go."""

import itertools
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyglet.input
from pyglet.input import controller as pyglet_mappings
from pyglet.input.base import Controller, Device, DeviceException

from touchline.systems.app.devices.binding import bind, guess_mapping
from touchline.systems.app.devices.pad import Pad
from touchline.systems.app.devices.sdl_mapping import PadMapping, parse_mapping, users_mappings
from touchline.systems.input.controls import Controls

_SEARCH_EVERY = 1.5  # s
_LINUX = sys.platform.startswith("linux")


class Pads:
    """The connected pads. They are read by pyglet's event loop, not by a window's."""

    def __init__(
        self, on_press: Callable[[Controls, str], None], mappings_file: Path | None = None
    ) -> None:
        self.connected: list[Pad] = []
        self.problems: dict[object, str] = {}  # by device
        self._on_press = on_press
        self._manager: Any = None
        self._searcher = ThreadPoolExecutor(1)
        self._search: Future[list[Device]] | None = None
        self._searched_at = time.monotonic()
        # We say which pads are guessed, and where; pyglet's warnings would only be noise.
        warnings.filterwarnings("ignore", module=r"pyglet\.input")
        # pyglet takes a multi-line SDL_GAMECONTROLLERCONFIG for one mapping, and garbles it.
        known = pyglet_mappings.mapping_list  # type: ignore[attr-defined]
        known[:] = [line for line in known if "\n" not in line]
        for mapping in users_mappings(mappings_file):
            pyglet_mappings.add_mappings_from_string(mapping.line)
        self._enabled = sys.platform != "darwin" or _manager_survives()
        if self._enabled:
            self._start_manager()
            self._adopt_joysticks(_joysticks())

    def update(self, *, searching: bool) -> None:
        """Call each frame. pyglet does not announce plain joysticks, so `searching` seeks them."""
        for pad in list(self.connected):
            device = pad.controller.device
            if not device.is_open or not getattr(device, "connected", True):
                self.on_disconnect(pad.controller)
        if self._search is not None and self._search.done():
            self._adopt_joysticks(self._search.result())
            self._search = None
        if self._enabled and searching and time.monotonic() - self._searched_at > _SEARCH_EVERY:
            self._searched_at = time.monotonic()
            self._start_manager()
            if _LINUX:  # where the search opens every device, and would stall the window
                self._search = self._search or self._searcher.submit(_joysticks)
            else:
                self._adopt_joysticks(_joysticks())

    def advice(self) -> list[str]:
        """Why a pad that is plugged in may not be listed."""
        links = Path("/dev/input/by-id").glob("*-event-joystick") if _LINUX else ()
        barred = [
            f"{link} cannot be read; join the `input` group and log in again."
            for link in links
            if not os.access(link, os.R_OK)
        ]
        crashed = [] if self._enabled else ["pyglet's pad support crashes here; use the keyboard."]
        return [*self.problems.values(), *barred, *crashed]

    def close(self) -> None:
        self._searcher.shutdown()
        for pad in self.connected:
            pad.close()
        self.connected.clear()
        if self._manager is not None:
            self._manager.remove_handlers(self)
            getattr(pyglet.app.platform_event_loop, "select_devices", set()).discard(self._manager)

    def on_connect(self, controller: Controller) -> None:
        device = controller.device
        if self._has(device):
            return
        mapping = _mapping_for(device) if _LINUX else None  # elsewhere pyglet's is the system's
        if mapping is not None:
            controller = bind(type(controller), device, mapping)
        self._open(controller, guessed=_LINUX and mapping is None)

    def on_disconnect(self, controller: Controller) -> None:
        for pad in list(self.connected):
            if _identity(pad.controller.device) == _identity(controller.device):
                self.connected.remove(pad)
                pad.close()

    def _start_manager(self) -> None:
        if self._manager is not None:
            return
        # Without /dev/input it raises; the folder may yet appear with the first pad.
        with suppress(OSError):
            if _LINUX:
                pyglet.input.get_controllers()  # fails more quietly than a half-made manager
            self._manager = pyglet.input.ControllerManager()
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    def _adopt_joysticks(self, devices: list[Device]) -> None:
        managed = self._manager.get_controllers() if self._manager else []
        by_identity = {_identity(controller.device): controller for controller in managed}
        for device in devices:
            if controller := by_identity.get(_identity(device)):
                self.on_connect(controller)  # it may have become readable since it was announced
            elif not self._has(device) and not _is_linux_gamepad(device):
                mapping = _mapping_for(device)
                controller = bind(
                    _controller_kind(device), device, mapping or guess_mapping(device)
                )
                self._open(controller, guessed=mapping is None)

    def _has(self, device: Device) -> bool:
        return any(_identity(pad.controller.device) == _identity(device) for pad in self.connected)

    def _open(self, controller: Controller, *, guessed: bool) -> None:
        taken = {pad.number for pad in self.connected}
        number = next(n for n in itertools.count(1) if n not in taken)
        try:
            pad = Pad(controller, number, guessed=guessed)
        except (DeviceException, OSError) as error:
            self.problems[_identity(controller.device)] = (
                f"{controller.name} cannot be opened ({error}); close other programs that use "
                "it, or check your permission to write to it."
            )
            return
        self.problems.pop(_identity(controller.device), None)
        pad.on_press = self._on_press
        self.connected.append(pad)


def _joysticks() -> list[Device]:
    try:
        return [joystick.device for joystick in pyglet.input.get_joysticks()]
    except OSError:
        return []


def _identity(device: Device) -> object:
    """On Linux each search makes new objects for the same devices."""
    return getattr(device, "_filename", device)


def _is_linux_gamepad(device: Device) -> bool:
    """Such a device is the manager's to announce."""
    return any(getattr(control, "event_code", 0) == 0x130 for control in device.get_controls())


def _controller_kind(device: Device) -> type[Controller]:
    if not _LINUX:
        return Controller
    from pyglet.input.linux import evdev, evdev_constants

    rumbles = evdev_constants.FF_RUMBLE in getattr(device, "ff_types", ())
    return evdev.FFController if rumbles else Controller


def _mapping_for(device: Device) -> PadMapping | None:
    """As SDL does: by the whole GUID, or else for another version of the same product."""
    guid = device.get_guid()
    for prefix in (guid, guid[:24]):
        for line in pyglet_mappings.mapping_list:  # type: ignore[attr-defined]
            if line.startswith(prefix):
                with suppress(ValueError):
                    return parse_mapping(line)
    return None


def _manager_survives() -> bool:
    """On some Macs making the manager kills the process, so a child tries it first."""
    trial = "import pyglet; pyglet.options.shadow_window = False; pyglet.input.ControllerManager()"
    return subprocess.run([sys.executable, "-c", trial], capture_output=True).returncode == 0

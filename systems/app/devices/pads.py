"""The gamepads that are plugged in. SDL finds them, and says what their buttons are."""

import ctypes
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from touchline.engine.errors import TouchlineError
from touchline.systems.app.devices.pad import Pad
from touchline.systems.app.devices.pad_mappings import save_mapping, users_mappings
from touchline.systems.app.devices.sdl import start_sdl, text_of
from touchline.systems.app.devices.settings import Settings
from touchline.systems.app.devices.unmapped_pad import Answers, UnmappedPad
from touchline.systems.input.controls import Controls


class Pads:
    """It listens to SDL's events, since polling would miss taps."""

    def __init__(
        self,
        on_press: Callable[[Controls, str], None],
        settings: Settings,
        mappings_file: Path | None = None,
    ) -> None:
        self.connected: list[Pad] = []
        self.unmapped: list[UnmappedPad] = []
        self.problems: list[str] = []  # for the user, each once
        self.listener: Callable[[Pad, str], bool] = lambda pad, button: False
        """Given each button before it is remapped. If it returns true, the press ends there."""
        self.on_unmapped_press: Callable[[UnmappedPad], None] = lambda pad: None
        self._on_press, self._settings = on_press, settings
        self._open: dict[int, Pad | UnmappedPad] = {}  # by SDL's instance id
        self._doubted: int | None = None  # a pad whose mapping is being made again
        self._sdl: Any = None
        try:
            self._sdl = sdl = start_sdl()
        except TouchlineError as error:
            self.problems.append(str(error))
            return
        self._platform, self._event = text_of(sdl.SDL_GetPlatform()), sdl.SDL_Event()
        for line in users_mappings(mappings_file, self._platform, self.problems.append):
            sdl.SDL_GameControllerAddMapping(line.encode())
        self.problems += [
            f"{link} cannot be read; join the `input` group and log in again."
            for link in Path("/dev/input/by-id").glob("*-event-joystick")
            if not os.access(link, os.R_OK)
        ]
        self._follow_devices()

    def update(self) -> None:
        """Call it each frame."""
        while self._sdl and self._sdl.SDL_PollEvent(self._event):
            self._handle(self._sdl, self._event)

    def renumber(self, pad: Pad, number: int) -> None:
        """A pad that takes a kept seat takes its number, and so its choice of buttons."""
        for other in self.connected:
            if other.number == number:
                other.number = pad.number
        pad.number = number
        for each in self.connected:
            each.label = f"Pad {each.number}"

    def set_up_again(self, pad: Pad | None) -> UnmappedPad | None:
        """Treat it as unknown, until this is called with `None`."""
        self._doubted = next((n for n, each in self._open.items() if each is pad), None)
        self._follow_devices()
        doubted = self._open.get(self._doubted) if self._doubted is not None else None
        return doubted if isinstance(doubted, UnmappedPad) else None

    def adopt(self, pad: UnmappedPad, answers: Answers) -> None:
        """From now on it is a pad like any other. Raises if its mapping cannot be saved."""
        line = answers.mapping(pad, self._platform)
        self._sdl.SDL_GameControllerAddMapping(line.encode())
        self._follow_devices()
        save_mapping(line)

    def close(self) -> None:
        for instance in list(self._open):
            self._close(instance)
        if self._sdl:
            self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)
            self._sdl = None

    def _handle(self, sdl: Any, event: Any) -> None:
        kind, pad = event.type, self._open.get(event.jdevice.which)  # all have `which` there
        if kind in (sdl.SDL_JOYDEVICEADDED, sdl.SDL_JOYDEVICEREMOVED):
            self._follow_devices()
        elif isinstance(pad, Pad):
            pushed = None
            if kind == sdl.SDL_CONTROLLERAXISMOTION:
                axis = text_of(sdl.SDL_GameControllerGetStringForAxis(event.caxis.axis))
                pushed = pad.move_axis(axis, event.caxis.value)
            elif kind in (sdl.SDL_CONTROLLERBUTTONDOWN, sdl.SDL_CONTROLLERBUTTONUP):
                button = text_of(sdl.SDL_GameControllerGetStringForButton(event.cbutton.button))
                pushed = button if event.cbutton.state else None
                if not pushed:
                    pad.lift(button)
            if pushed and not self.listener(pad, pushed):
                pad.push(pushed)
        elif pad is not None:
            if kind == sdl.SDL_JOYAXISMOTION:
                pad.move_axis(event.jaxis.axis, event.jaxis.value)
            elif kind == sdl.SDL_JOYHATMOTION:
                pad.move_hat(event.jhat.hat, event.jhat.value)
            elif kind == sdl.SDL_JOYBUTTONDOWN:
                pad.on_input(f"b{event.jbutton.button}")
                self.on_unmapped_press(pad)

    def _follow_devices(self) -> None:
        sdl = self._sdl
        present = {sdl.SDL_JoystickGetDeviceInstanceID(i): i for i in range(sdl.SDL_NumJoysticks())}
        for instance, pad in list(self._open.items()):
            index = present.get(instance)
            if index is None or isinstance(pad, Pad) != self._is_mapped(instance, index):
                self._close(instance)
        for instance, index in present.items():
            if instance not in self._open:
                self._add(instance, index)

    def _is_mapped(self, instance: int, index: int) -> bool:
        return instance != self._doubted and bool(self._sdl.SDL_IsGameController(index))

    def _add(self, instance: int, index: int) -> None:
        sdl, guid = self._sdl, ctypes.create_string_buffer(33)
        sdl.SDL_JoystickGetGUIDString(sdl.SDL_JoystickGetDeviceGUID(index), guid, len(guid))
        mapped = self._is_mapped(instance, index)
        handle = (sdl.SDL_GameControllerOpen if mapped else sdl.SDL_JoystickOpen)(index)
        if not handle:
            problem = (
                f"A pad cannot be opened ({text_of(sdl.SDL_GetError())}); "
                "close other programs that use it, and plug it in again."
            )
            self.problems += [problem] * (problem not in self.problems)
        elif mapped:
            taken = {pad.number for pad in self.connected}
            number = next(n for n in itertools.count(1) if n not in taken)
            pad = self._open[instance] = Pad(
                sdl, handle, number, text_of(guid.value), self._settings
            )
            pad.on_press = self._on_press
            self.connected.append(pad)
        else:
            unmapped = self._open[instance] = UnmappedPad(sdl, handle, text_of(guid.value))
            self.unmapped.append(unmapped)

    def _close(self, instance: int) -> None:
        pad = self._open.pop(instance)
        if isinstance(pad, Pad):
            self.connected.remove(pad)
        else:
            self.unmapped.remove(pad)
        pad.close()

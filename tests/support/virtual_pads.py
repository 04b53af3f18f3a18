"""Simulated pads: SDL's own virtual joysticks, read by the product's real code.

A test appends orders to a file through `Bus`. `install` has every `Pads` carry them out, in
whichever process it is. Run as a script, this file starts Touchline with the pads of the folder
in its first argument.
"""

import ctypes
import json
import sys
from pathlib import Path

FULL = 32767
XBOX, PLAYSTATION, SWITCH = (0x045E, 0x028E), (0x054C, 0x0CE6), (0x057E, 0x2009)
UNKNOWN = (0xBEEF, 0xDEAD)
BUTTONS = ["a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick"]
BUTTONS += ["leftshoulder", "rightshoulder", "dpup", "dpdown", "dpleft", "dpright"]


class Bus:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        (self.folder / "orders").touch()
        self._plugged = 0

    def plug(self, model=XBOX, name="Simulated pad", mapped=True, rests=()):
        """`rests` are pairs of an axis and the value that it starts at."""
        self._plugged += 1
        pad = VirtualPad(self, self._plugged)
        pad.order("plug", *model, name, mapped, list(rests))
        return pad


class VirtualPad:
    def __init__(self, bus, number):
        self._folder, self._number = bus.folder, number

    def order(self, *words):
        with (self._folder / "orders").open("a") as orders:
            orders.write(json.dumps([self._number, *words]) + "\n")

    def set(self, *inputs):
        """At one moment: triples of `Button`, `Axis` or `Hat`, its number, and a value."""
        self.order("set", *inputs)

    def tap(self, button):
        for value in (1, 0):
            self.set(("Button", BUTTONS.index(button) if button in BUTTONS else button, value))

    def stick(self, right, up):
        self.set(("Axis", 0, round(right * FULL)), ("Axis", 1, round(-up * FULL)))

    def dpad(self, right, up):
        sides = up > 0, up < 0, right < 0, right > 0
        self.set(*(("Button", BUTTONS.index("dpup") + n, int(on)) for n, on in enumerate(sides)))

    def flick(self, right, up):
        self.dpad(right, up)
        self.dpad(0, 0)

    def rumbles(self):
        """The strength of each rumble so far, from 0 to 65535. A 0 stops one."""
        record = self._folder / f"rumbles-{self._number}"
        return [int(line) for line in record.read_text().split()] if record.exists() else []

    def unplug(self):
        self.order("unplug")


class _Driver:
    def __init__(self, folder):
        self._folder, self._done = Path(folder), 0
        self._joysticks, self._kept = {}, []

    def carry_out(self, sdl):
        orders = (self._folder / "orders").read_text().split("\n")[:-1]
        for line in orders[self._done :]:
            number, what, *details = json.loads(line)
            getattr(self, f"_{what}")(sdl, number, *details)
            sdl.SDL_JoystickUpdate()  # so that a press and its release are two events
            yield
        self._done = len(orders)

    def _plug(self, sdl, number, vendor, product, name, mapped, rests):
        def rumble(_, low, high):
            with (self._folder / f"rumbles-{number}").open("a") as record:
                print(low, file=record)
            return 0

        kind = sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER if mapped else sdl.SDL_JOYSTICK_TYPE_UNKNOWN
        described = sdl.SDL_VirtualJoystickDesc(1, kind, 6, 16, 1, vendor, product)
        described.name = name.encode()
        described.Rumble = dict(described._fields_)["Rumble"](rumble)
        self._kept.append(described)
        index = sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(described))
        self._joysticks[number] = sdl.SDL_JoystickOpen(index)
        self._set(sdl, number, *(("Axis", *rest) for rest in rests))

    def _set(self, sdl, number, *inputs):
        for kind, index, value in inputs:
            getattr(sdl, f"SDL_JoystickSetVirtual{kind}")(self._joysticks[number], index, value)

    def _unplug(self, sdl, number):
        joystick = self._joysticks.pop(number)
        present = [sdl.SDL_JoystickGetDeviceInstanceID(i) for i in range(sdl.SDL_NumJoysticks())]
        sdl.SDL_JoystickDetachVirtual(present.index(sdl.SDL_JoystickInstanceID(joystick)))
        sdl.SDL_JoystickClose(joystick)


def install(folder, patch=setattr):
    from touchline.systems.app.devices.pads import Pads

    driver, start, update = _Driver(folder), Pads.__init__, Pads.update

    def follow_orders(pads):
        for _ in driver.carry_out(pads._sdl):
            update(pads)
        update(pads)

    def start_with_pads(pads, *arguments):
        start(pads, *arguments)
        follow_orders(pads)

    patch(Pads, "__init__", start_with_pads)
    patch(Pads, "update", follow_orders)


if __name__ == "__main__":
    from touchline.systems.app.cli.main import main

    install(sys.argv[1])
    main(sys.argv[2:])

"""Simulated Linux pads, read by pyglet's real evdev, controller and mapping code.

A pad is a FIFO named `eventN` with a JSON description beside it. `install` answers pyglet's
ioctls from the descriptions and points it at the folder. Run as a script, this file starts
Touchline with the pads of the folder in its first argument.
"""

import ctypes
import json
import os
import struct
import sys
import types
from pathlib import Path

EV_KEY, EV_ABS, EV_FF, FF_RUMBLE = 1, 3, 0x15, 0x50
HAT_X, HAT_Y = 0x10, 0x11
FULL = 32767

XBOX_GUID = "030000005e0400008e02000014010000"
XBOX_BUTTONS = {"a": 0x130, "b": 0x131, "x": 0x133, "y": 0x134, "leftshoulder": 0x136}
XBOX_BUTTONS |= {"rightshoulder": 0x137, "back": 0x13A, "start": 0x13B, "guide": 0x13C}
XBOX_BUTTONS |= {"leftstick": 0x13D, "rightstick": 0x13E}


class Bus:
    """The stand-in for /dev/input."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        os.mkfifo(self.folder / "devices")
        self._changes = os.open(self.folder / "devices", os.O_RDWR | os.O_NONBLOCK)
        self._plugged = 0

    def plug(self, guid=XBOX_GUID, buttons=None, axes=6, rests=None, **faults):
        self._plugged += 1
        description = {
            "guid": guid,
            "buttons": list(XBOX_BUTTONS.values() if buttons is None else buttons),
            "axes": axes,
            "rests": rests or {},
            **faults,
        }
        pad = SimulatedPad(self, self.folder / f"event{self._plugged}", description)
        self.announce()
        return pad

    def announce(self):
        os.write(self._changes, b".")


class SimulatedPad:
    def __init__(self, bus, path, description):
        self._bus, self.path = bus, path
        _beside(path, "json").write_text(json.dumps(description))
        os.mkfifo(_beside(path, "new"))
        self._file = os.open(_beside(path, "new"), os.O_RDWR)
        _beside(path, "new").rename(path)

    def send(self, *events):
        """One report: (type, code, value) triples and a sync."""
        packed = [struct.pack("qqHHi", 0, 0, *event) for event in (*events, (0, 0, 0))]
        os.write(self._file, b"".join(packed))

    def tap(self, button):
        for value in (1, 0):
            self.send((EV_KEY, XBOX_BUTTONS[button], value))

    def stick(self, right, up):
        self.send((EV_ABS, 0, round(right * FULL)), (EV_ABS, 1, round(-up * FULL)))

    def dpad(self, right, up):
        self.send((EV_ABS, HAT_X, right), (EV_ABS, HAT_Y, -up))

    def flick(self, right, up):
        self.dpad(right, up)
        self.dpad(0, 0)

    def rumbles(self):
        """The strength of each rumble so far, from 0 to 65535."""
        record = _beside(self.path, "rumbles")
        return [int(line) for line in record.read_text().split()] if record.exists() else []

    def unplug(self):
        self.path.unlink()
        os.close(self._file)
        self._bus.announce()


def install(folder, patch=setattr):
    import pyglet

    pyglet.options.shadow_window = False
    from pyglet.input.linux import evdev
    from pyglet.libs import ioctl

    folder = Path(folder)

    def moved(path):
        return str(path).replace("/dev/input", str(folder))

    def open_changes(_):
        return os.fdopen(os.open(folder / "devices", os.O_RDWR | os.O_NONBLOCK), "rb", 0)

    def listdir(path):
        if sys._getframe(2).f_code.co_name in ("select", "__init__"):  # the manager has looked
            with open_changes(None) as changes:
                changes.read()
        return [entry.name for entry in Path(moved(path)).iterdir()]

    def open_device(path, flags):
        if flags & os.O_RDWR and _description(Path(moved(path))).get("read_only"):
            raise PermissionError(13, "Permission denied")
        return os.open(moved(path), flags | os.O_NONBLOCK)

    paths = types.SimpleNamespace(join=os.path.join, exists=lambda p: Path(moved(p)).exists())
    replaced = {"listdir": listdir, "open": open_device, "path": paths}
    patch(evdev, "os", types.SimpleNamespace(**vars(os) | replaced))
    evdev.open = open  # a global, so that it can be patched like the others
    patch(evdev, "open", open_changes)
    patch(ioctl, "_ioctl", _ioctl)


def _beside(path, kind):
    return path.with_name(f"{kind}-{path.name}")


def _description(path):
    return json.loads(_beside(path, "json").read_text())


def _ioctl(fileno, request, buffer):
    path = Path(f"/proc/self/fd/{fileno}").readlink()
    pad, number = _description(path), request & 0xFF
    answer = b""
    if number == 0x02:
        answer = b"".join(bytes.fromhex(pad["guid"][at : at + 4]) for at in (0, 8, 16, 24))
    elif number == 0x06:
        answer = b"Simulated pad"
    elif 0x20 <= number < 0x40:
        codes = {
            0: [EV_KEY, EV_ABS, EV_FF],
            EV_KEY: pad["buttons"],
            EV_ABS: [*range(pad["axes"]), HAT_X, HAT_Y],
            EV_FF: [FF_RUMBLE],
        }[number - 0x20]
        answer = sum(1 << code for code in codes).to_bytes(ctypes.sizeof(buffer), "little")
    elif 0x40 <= number < 0x80:
        axis = number - 0x40
        limits = (-1, 1) if axis in (HAT_X, HAT_Y) else (-FULL - 1, FULL)
        answer = struct.pack("5i", pad["rests"].get(str(axis), 0), *limits, 0, 0)
    elif number == 0x80:
        if pad.get("effects_fail"):
            raise OSError(28, "No space left on device")
        if strength := buffer.u.ff_rumble_effect.strong_magnitude:
            with _beside(path, "rumbles").open("a") as record:
                print(strength, file=record)
    ctypes.memmove(ctypes.addressof(buffer), answer, len(answer))


if __name__ == "__main__":
    from touchline.systems.app.cli.main import main

    install(sys.argv[1])
    main(sys.argv[2:])

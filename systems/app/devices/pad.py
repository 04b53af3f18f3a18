"""One open gamepad. It listens to events: polling misses taps, and its y differs by platform."""

from contextlib import suppress
from typing import Any

from pyglet.input.base import Controller
from pyglet.math import Vec2

from touchline.components.values import Point
from touchline.systems.input.controls import Controls


class Pad(Controls):
    def __init__(self, controller: Controller, number: int, *, guessed: bool) -> None:
        """Raises `DeviceException` or `OSError` if the device cannot be opened."""
        super().__init__("pad", f"Pad {number}")
        self.controller = controller
        self.number = number  # identical pads share a name and a GUID; this tells them apart
        self.guessed = guessed  # no mapping is known, so its buttons may be in the wrong places
        self.guid: str = controller.device.get_guid()
        self.right_stick: Point = (0.0, 0.0)
        self.triggers = {"lefttrigger": 0.0, "righttrigger": 0.0}
        self._can_rumble = True
        _keep_backlog_intact(controller.device)
        try:
            controller.open()
        except OSError:
            if not controller.device.is_open:
                raise
            self._can_rumble = False  # only the upload of its effects failed
        controller.push_handlers(self)

    def rumble(self, strength: float, seconds: float) -> None:
        # pyglet keeps the number of a closed device's file, which by now may be a log's.
        if self._can_rumble and self.controller.device.is_open:
            with suppress(OSError):
                self.controller.rumble_play_strong(strength, seconds)

    def close(self) -> None:
        """An unplugged pad would otherwise keep its last values."""
        self.connected = False
        self.controller.remove_handlers(self)
        self.let_go()
        if self.controller.device.is_open:
            with suppress(OSError):
                self.controller.close()

    def on_stick_motion(self, _: Controller, stick: str, tilt: Vec2) -> None:
        if stick == "leftstick":
            self.move_stick(tilt.x, tilt.y)
        else:
            self.right_stick = (tilt.x, tilt.y)

    def on_dpad_motion(self, _: Controller, tilt: Vec2) -> None:
        self.move_dpad(tilt.x, tilt.y)

    def on_trigger_motion(self, _: Controller, trigger: str, value: float) -> None:
        self.triggers[trigger] = max(0.0, value)

    def on_button_press(self, _: Controller, button: str) -> None:
        self.press(button)

    def on_button_release(self, _: Controller, button: str) -> None:
        self.release(button)


class _CopyingQueue(list[Any]):
    def append(self, event: Any) -> None:
        super().append(type(event).from_buffer_copy(event))


def _keep_backlog_intact(device: Any) -> None:
    """On Linux pyglet queues views of a 64-event buffer, which its next read overwrites."""
    if hasattr(device, "_event_queue"):
        device._event_queue = _CopyingQueue()

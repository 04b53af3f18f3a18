"""Makes a pyglet `Controller` answer as SDL would for the same mapping.

pyglet keeps the bindings that it gets right. Those that it drops or misreads (inverted axes,
half axes, hats as sticks, most triggers) are driven from here, through the same events.
"""

from collections.abc import Callable
from typing import Any

from pyglet.input.base import AbsoluteAxis, Button, Controller, Device, Sign
from pyglet.input.controller import Relation
from pyglet.math import Vec2

from touchline.systems.app.devices.sdl_mapping import Binding, PadMapping, parse_mapping

_STICKS = ("leftx", "lefty", "rightx", "righty")
_TRIGGERS = ("lefttrigger", "righttrigger")
_DPAD = {"dpup": 1, "dpright": 2, "dpdown": 4, "dpleft": 8}
_HAT_SIDES = {1: ("hat_y", -1), 2: ("hat_x", 1), 4: ("hat_y", 1), 8: ("hat_x", -1)}
_SIGNS = {0: Sign.DEFAULT, 1: Sign.POSITIVE, -1: Sign.NEGATIVE}

# Linux event codes.
_FIRST_JOYSTICK_BUTTON = 0x120
_HATS = range(0x10, 0x18)


def bind(kind: type[Controller], device: Device, mapping: PadMapping) -> Controller:
    buttons, axes = _pyglet_order(device)
    # SDL numbers the joystick's buttons before keyboard-like ones, and counts no hat as an axis.
    sdl_buttons = sorted(
        buttons, key=lambda c: getattr(c, "event_code", 0) < _FIRST_JOYSTICK_BUTTON
    )
    sdl_axes = [axis for axis in axes if getattr(axis, "event_code", 0) not in _HATS]
    hats = {control.name: control for control in device.get_controls()}

    relations: dict[str, Any] = {"guid": mapping.guid, "name": mapping.name}
    mended: list[tuple[Binding, Any]] = []
    for binding in mapping.bindings:
        if binding.kind == "h":
            if binding.index == 0 and _DPAD.get(binding.output) == binding.hat_mask:
                relations[binding.output] = Relation("hat0", binding.hat_mask)
            elif (side := _HAT_SIDES.get(binding.hat_mask)) and side[0] in hats:
                mended.append((binding, hats[side[0]]))
            continue
        controls = sdl_buttons if binding.kind == "b" else sdl_axes
        if binding.index >= len(controls):
            continue
        control = controls[binding.index]
        if not _pyglet_is_right(binding):
            mended.append((binding, control))
        elif binding.kind == "b":
            relations[binding.output] = Relation("button", buttons.index(control))
        else:
            relations[binding.output] = Relation("axis", axes.index(control), _SIGNS[binding.half])

    controller = kind(device, relations)
    levels: dict[str, dict[Binding, float]] = {}
    for binding, control in mended:
        control.push_handlers(on_change=_driver(controller, binding, control, levels))
    return controller


def guess_mapping(device: Device) -> PadMapping:
    """For a joystick that nobody has mapped: its x and y, its hat, and its buttons in order."""
    names = [axis.name for axis in _pyglet_order(device)[1]]
    stick = "".join(f"left{axis}:a{names.index(axis)}," for axis in "xy" if axis in names)
    hat = "".join(f"{side}:h0.{mask}," for side, mask in _DPAD.items())
    buttons = "a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,back:b8,start:b9"
    return parse_mapping(
        f"default,{(device.name or 'Joystick').replace(',', ' ')},{stick}{hat}{buttons}"
    )


def _pyglet_order(device: Device) -> tuple[list[Any], list[Any]]:
    controls = device.get_controls()
    axes = [c for c in controls if isinstance(c, AbsoluteAxis) and "hat" not in (c.name or "")]
    return [control for control in controls if isinstance(control, Button)], axes


def _pyglet_is_right(binding: Binding) -> bool:
    if binding.output_half or binding.inverted or binding.output in _TRIGGERS:
        return False
    if binding.output in _STICKS:
        return binding.kind == "a" and not binding.half
    return binding.kind == "b" or binding.output in _DPAD


def _driver(
    controller: Controller, binding: Binding, control: Any, levels: dict[str, dict[Binding, float]]
) -> Callable[[float], None]:
    output = binding.output

    def on_change(raw: float) -> None:
        level = _level(binding, control, raw)
        if output in _STICKS:
            level = level * binding.output_half if binding.output_half else 2 * level - 1
        levels.setdefault(output, {})[binding] = level
        _report(controller, output, sum(levels[output].values()))

    return on_change


def _level(binding: Binding, control: Any, raw: float) -> float:
    """How far the input is along the range that the binding reads, from 0 to 1."""
    if binding.kind == "b":
        return float(raw)
    if control.max == control.min:
        return 0.0
    tilt: float = 2 * (raw - control.min) / (control.max - control.min) - 1
    half = _HAT_SIDES[binding.hat_mask][1] if binding.kind == "h" else binding.half
    level = max(0.0, tilt * half) if half else (tilt + 1) / 2
    return 1 - level if binding.inverted else level


def _report(controller: Controller, output: str, value: float) -> None:
    if output in _STICKS:
        setattr(controller, output, value)
        side = output[:-1]
        tilt = Vec2(getattr(controller, f"{side}x"), -getattr(controller, f"{side}y"))
        controller.dispatch_event("on_stick_motion", controller, f"{side}stick", tilt)
    elif output in _TRIGGERS:
        setattr(controller, output, value)
        controller.dispatch_event("on_trigger_motion", controller, output, value)
    elif output in _DPAD:
        axis = "dpady" if output in ("dpup", "dpdown") else "dpadx"
        sign = 1.0 if output in ("dpup", "dpright") else -1.0
        if value > 0.5 or getattr(controller, axis) == sign:
            setattr(controller, axis, sign * (value > 0.5))
        controller.dispatch_event(
            "on_dpad_motion", controller, Vec2(controller.dpadx, controller.dpady)
        )
    else:
        event = "on_button_press" if value > 0.5 else "on_button_release"
        controller.dispatch_event(event, controller, output)

"""The calls to pymunk that a rig makes every tick, bound straight to its C functions.

pymunk's own wrappers cost a fifth of a jointed figure's time. Nothing else uses its private names,
which are why the package is held to one minor version. Nothing here checks a value: `Servo` does.
"""

import struct
from collections.abc import Callable
from functools import partial

import pymunk
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import BodyFields

Setter = Callable[[float], None]

_WANTED = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_GATHER = ffi.addressof(lib, "pmSpaceBodyGetIteratorFuncBatched")


def motor_setters(motor: pymunk.SimpleMotor) -> tuple[Setter, Setter]:
    """For its `rate` and its `max_force`."""
    return (
        _keeping(motor, partial(lib.cpSimpleMotorSetRate, motor._constraint)),
        _keeping(motor, partial(lib.cpConstraintSetMaxForce, motor._constraint)),
    )


def stepper(space: pymunk.Space, seconds: float) -> Callable[[], None]:
    """For a space that has no callbacks."""
    return _keeping(space, partial(lib.cpSpaceStep, space._space, seconds))


def reader(space: pymunk.Space) -> Callable[[], tuple[float, ...]]:
    """Gives the angle, position, velocity and spin of each body that it now has, oldest first."""
    count = 6 * len(space.bodies)
    layout = struct.Struct(f"{count}d")
    values = ffi.gc(lib.pmFloatArrayNew(count), lib.pmFloatArrayFree)
    request = ffi.new("pmBatchedData *", {"fields": _WANTED.value, "floatArray": values})

    def read() -> tuple[float, ...]:
        values.num = 0
        lib.cpSpaceEachBody(space._space, _GATHER, request)
        return layout.unpack(ffi.buffer(values.arr, layout.size))

    return read


def _keeping(owner: object, call: "partial[None]") -> "partial[None]":
    """A bare handle would not keep alive the bodies that its C object points to."""
    vars(call)["owner"] = owner
    return call

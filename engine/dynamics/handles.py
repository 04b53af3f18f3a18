"""The calls to pymunk that are made every tick, bound straight to its C functions.

pymunk's own wrappers cost a fifth of a jointed figure's time. Nothing else uses its private names,
which are why the package is held to one minor version. Nothing here checks a value: `Servo` does.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pymunk
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import BodyFields

from touchline.components.values import Point

Setter = Callable[[float], None]

_WANTED = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_GATHER = ffi.addressof(lib, "pmSpaceBodyGetIteratorFuncBatched")
_SCATTER = ffi.addressof(lib, "pmSpaceBodySetIteratorFuncBatched")


def motor_setters(motor: pymunk.SimpleMotor) -> tuple[Setter, Setter]:
    """For its `rate` and its `max_force`."""
    return (
        _keeping(motor, partial(lib.cpSimpleMotorSetRate, motor._constraint)),
        _keeping(motor, partial(lib.cpConstraintSetMaxForce, motor._constraint)),
    )


def stepper(space: pymunk.Space, seconds: float) -> Callable[[], None]:
    """For a space whose callbacks add and remove nothing."""
    return _keeping(space, partial(lib.cpSpaceStep, space._space, seconds))


def put_in(space: pymunk.Space, body: pymunk.Body, shape: pymunk.Shape, at: Point) -> None:
    """pymunk's own lists are not told, so the caller keeps both alive."""
    lib.cpBodySetPosition(body._body, at)
    lib.cpSpaceAddBody(space._space, body._body)
    lib.cpSpaceAddShape(space._space, shape._shape)


def take_out(space: pymunk.Space, body: pymunk.Body, shape: pymunk.Shape) -> None:
    lib.cpSpaceRemoveShape(space._space, shape._shape)
    lib.cpSpaceRemoveBody(space._space, body._body)


def set_surface(shape: pymunk.Shape, bounce: float, friction: float, kind: int, meets: int) -> None:
    """`kind` and `meets` are the categories and the mask of its filter."""
    lib.cpShapeSetElasticity(shape._shape, bounce)
    lib.cpShapeSetFriction(shape._shape, friction)
    lib.cpShapeSetFilter(shape._shape, (0, kind, meets))


def contact_of(arbiter: pymunk.Arbiter) -> tuple[pymunk.Shape, pymunk.Shape, float]:
    """The two shapes, and the speed at which they are closing."""
    lib.cpArbiterGetShapes(arbiter._arbiter, both := ffi.new("cpShape *[2]"), both + 1)
    one, other = (lib.cpBodyGetVelocity(lib.cpShapeGetBody(each)) for each in both)
    normal = lib.cpArbiterGetNormal(arbiter._arbiter)
    first, second = (ffi.from_handle(lib.cpShapeGetUserData(each)) for each in both)
    return first, second, abs((one.x - other.x) * normal.x + (one.y - other.y) * normal.y)


def reader(space: pymunk.Space, fields: BodyFields = _WANTED) -> Callable[[int], list[float]]:
    """Gives the first so many numbers: by default each body's angle, place, velocity and spin."""
    values = ffi.gc(lib.pmFloatArrayNew(0), lib.pmFloatArrayFree)  # it grows as it is filled
    request = ffi.new("pmBatchedData *", {"fields": fields.value, "floatArray": values})

    def read(count: int) -> list[float]:
        values.num = 0
        lib.cpSpaceEachBody(space._space, _GATHER, request)
        numbers: list[float] = ffi.unpack(values.arr, min(count, values.num))
        return numbers

    return read


def writer(space: pymunk.Space, fields: BodyFields) -> Callable[[list[float]], None]:
    """Sets the fields of each body. It must be given values for all, the static body too."""
    values = ffi.new("pmFloatArray *")
    request = ffi.new("pmBatchedData *", {"fields": fields.value, "floatArray": values})

    kept: Any = ()

    def write(numbers: list[float]) -> None:
        nonlocal kept
        if len(numbers) > len(kept):
            values.arr = kept = ffi.new("double[]", 2 * len(numbers))
        kept[0 : len(numbers)] = numbers
        values.num, values.max = 0, len(numbers)
        lib.cpSpaceEachBody(space._space, _SCATTER, request)

    return write


def _keeping(owner: object, call: "partial[None]") -> "partial[None]":
    """A bare handle would not keep alive the bodies that its C object points to."""
    vars(call)["owner"] = owner
    return call

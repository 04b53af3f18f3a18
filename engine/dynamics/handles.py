"""The calls to pymunk that are made most often, bound straight to its C functions.

pymunk's own wrappers cost a fifth of a jointed figure's time. Nothing else uses its private names,
which are why the package is held to one minor version. Nothing here checks a value: `Servo` does.
"""

import struct
from collections.abc import Callable
from functools import partial

import pymunk
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import BodyFields

from touchline.components.values import Point
from touchline.engine.models.arrays import Floats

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
    """For a space that has no callbacks."""
    return _keeping(space, partial(lib.cpSpaceStep, space._space, seconds))


def put_in(space: pymunk.Space, body: pymunk.Body, shape: pymunk.Shape, at: Point) -> None:
    """pymunk's own lists are not told, so the caller keeps both alive."""
    lib.cpBodySetPosition(body._body, at)
    lib.cpSpaceAddBody(space._space, body._body)
    lib.cpSpaceAddShape(space._space, shape._shape)


def take_out(space: pymunk.Space, body: pymunk.Body, shape: pymunk.Shape) -> None:
    lib.cpSpaceRemoveShape(space._space, shape._shape)
    lib.cpSpaceRemoveBody(space._space, body._body)


def free(space: pymunk.Space) -> None:
    """Give back its C buffers now. It must never be used again."""
    ffi.release(space._space)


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


def reader(space: pymunk.Space) -> Callable[[int], tuple[float, ...]]:
    """Gives the first so many numbers of each body's angle, place, velocity and spin."""
    values = ffi.gc(lib.pmFloatArrayNew(0), lib.pmFloatArrayFree)  # it grows as it is filled
    request = ffi.new("pmBatchedData *", {"fields": _WANTED.value, "floatArray": values})

    def read(count: int) -> tuple[float, ...]:
        values.num = 0
        lib.cpSpaceEachBody(space._space, _GATHER, request)
        return struct.unpack(f"{count}d", ffi.buffer(values.arr, 8 * min(count, values.num)))

    return read


def exchanger(space: pymunk.Space, fields: BodyFields, seconds: float) -> Callable[[Floats], None]:
    """Sets each body's fields from its row of an array, steps, and puts them back in that row.

    The array needs a row for every body, the static one last.
    """
    given, taken = ffi.new("pmFloatArray *"), ffi.gc(lib.pmFloatArrayNew(0), lib.pmFloatArrayFree)
    write = ffi.new("pmBatchedData *", {"fields": fields.value, "floatArray": given})
    read = ffi.new("pmBatchedData *", {"fields": fields.value, "floatArray": taken})

    def exchange(states: Floats) -> None:
        given.arr = numbers = ffi.from_buffer("double[]", states)
        given.num, given.max, taken.num = 0, len(numbers), 0
        lib.cpSpaceEachBody(space._space, _SCATTER, write)
        lib.cpSpaceStep(space._space, seconds)
        lib.cpSpaceEachBody(space._space, _GATHER, read)
        ffi.memmove(numbers, taken.arr, 8 * min(len(numbers), taken.num))

    return exchange


def _keeping(owner: object, call: "partial[None]") -> "partial[None]":
    """A bare handle would not keep alive the bodies that its C object points to."""
    vars(call)["owner"] = owner
    return call

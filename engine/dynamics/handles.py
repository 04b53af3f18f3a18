"""The calls to pymunk that are made most often, bound straight to its C functions.

pymunk's own wrappers cost a fifth of a jointed figure's time. Nothing else uses its private names,
which are why the package is held to one minor version. Nothing here checks a value: `Servo` does.
"""

import struct
from collections.abc import Callable, Iterable
from functools import partial

import pymunk
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import BodyFields

from touchline.components.values import Point
from touchline.engine.models.arrays import Floats

Setter = Callable[[float], None]

_WANTED = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_EXCHANGED = BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.FORCE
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
    lib.cpBodySetVelocity(body._body, (0.0, 0.0))  # which would stretch its next box
    lib.cpBodyUpdatePosition(body._body, 0.0)  # which forgets the push that was to part it


def fix_to_ground(space: pymunk.Space, shape: pymunk.Shape) -> None:
    """As `put_in`, on Chipmunk's own static body, which is not among the space's bodies."""
    lib.cpShapeSetBody(shape._shape, lib.cpSpaceGetStaticBody(space._space))
    lib.cpSpaceAddShape(space._space, shape._shape)


def take_off_ground(space: pymunk.Space, shape: pymunk.Shape) -> None:
    lib.cpSpaceRemoveShape(space._space, shape._shape)
    lib.cpShapeSetBody(shape._shape, ffi.NULL)


def free(space: pymunk.Space) -> None:
    """Give back its C buffers now. It must never be used again."""
    ffi.release(space._space)


def set_size(body: pymunk.Body, circle: pymunk.Circle, mass: float, radius: float) -> None:
    lib.cpCircleShapeSetRadius(circle._shape, radius)
    lib.cpBodySetMass(body._body, mass)


def set_surface(shape: pymunk.Shape, bounce: float, friction: float, kind: int, meets: int) -> None:
    """`kind` and `meets` are the categories and the mask of its filter."""
    lib.cpShapeSetElasticity(shape._shape, bounce)
    lib.cpShapeSetFriction(shape._shape, friction)
    lib.cpShapeSetFilter(shape._shape, (0, kind, meets))


def shapes_near(
    space: pymunk.Space, shape: pymunk.Shape, at: Point, reach: float
) -> list[pymunk.Shape]:
    """The others that it can meet, and whose boxes are within `reach` along both axes."""
    (x, y), found = at, list[pymunk.Shape]()
    box, meets = (x - reach, y - reach, x + reach, y + reach), lib.cpShapeGetFilter(shape._shape)
    data = ffi.new_handle((space, found))
    lib.cpSpaceBBQuery(space._space, box, meets, lib.ext_cpSpaceBBQueryFunc, data)
    return [other for other in found if other is not shape]


def first_hit(
    shape: pymunk.Shape, start: Point, end: Point, radius: float
) -> tuple[float, float, float] | None:
    """The share of its way at which a moving disc meets the shape, and the normal's x and y."""
    hit = ffi.new("cpSegmentQueryInfo *")
    met = lib.cpShapeSegmentQuery(shape._shape, start, end, radius, hit)
    return (hit.alpha, hit.normal.x, hit.normal.y) if met else None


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


class Exchanger:
    """Steps spaces whose bodies, in turn, have their x, y, vx, vy and force in an array's rows."""

    def __init__(self) -> None:
        self._given = ffi.new("pmFloatArray *")
        self._taken = ffi.gc(lib.pmFloatArrayNew(0), lib.pmFloatArrayFree)
        self._write, self._read = (
            ffi.new("pmBatchedData *", {"fields": _EXCHANGED.value, "floatArray": each})
            for each in (self._given, self._taken)
        )

    def step(self, spaces: Iterable[pymunk.Space], states: Floats, seconds: float) -> None:
        given, taken = self._given, self._taken
        given.arr = numbers = ffi.from_buffer("double[]", states)
        given.num, given.max, taken.num = 0, len(numbers), 0
        for space in spaces:
            lib.cpSpaceEachBody(space._space, _SCATTER, self._write)
            lib.cpSpaceStep(space._space, seconds)
            lib.cpSpaceEachBody(space._space, _GATHER, self._read)
        ffi.memmove(numbers, taken.arr, 8 * min(len(numbers), taken.num))


def _keeping(owner: object, call: "partial[None]") -> "partial[None]":
    """A bare handle would not keep alive the bodies that its C object points to."""
    vars(call)["owner"] = owner
    return call

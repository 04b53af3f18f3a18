"""Unit quaternions (w, x, y, z) and vectors, in arrays of any leading shape.

Products are an outer product and one matrix multiplication. Posing a crowd is bound by the number
of numpy calls, and this takes two where the written-out formulas take thirty. Their results are in
Fortran order, so that numpy's inner loops run along the crowd and not along four components.
"""

import itertools

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
X, Y, Z = np.eye(3)
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])
_EYE = np.eye(4)
_TINY = 1e-12


def _tables() -> tuple[Array, Array, Array]:
    crossing = np.zeros((3, 3, 3))
    for i, j, k in itertools.permutations(range(3)):
        crossing[i, j, k] = 1 if (j - i) % 3 == 1 else -1
    product = np.zeros((4, 4, 4))
    product[0] = product[:, 0] = np.eye(4)
    product[1:, 1:, 0], product[1:, 1:, 1:] = -np.eye(3), crossing
    sandwich = np.einsum("avm,mbr,b->abrv", product, product, _CONJUGATE)[:, :, 1:, 1:]
    sandwich = (sandwich + sandwich.swapaxes(0, 1)) / 2
    return crossing.reshape(9, 3), product.reshape(16, 4), sandwich.reshape(16, 9)


_CROSS, _PRODUCT, _MATRIX = _tables()


def _bilinear(a: Array, b: Array, table: Array) -> Array:
    outer = np.multiply(a[..., None, :], b[..., None], order="F").T
    flat: Array = table.T.dot(outer.reshape(len(table), -1))
    return flat.reshape(len(flat), *outer.shape[2:]).T


def dot(a: Array, b: Array) -> Array:
    """Keeps the last axis, with length one, so that the result can scale vectors."""
    product: Array = np.einsum("...i,...i->...", a, b)[..., None]
    return product


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(length(vectors), _TINY)
    return scaled


def cross(a: Array, b: Array) -> Array:
    return _bilinear(a, b, _CROSS)


def multiply(a: Array, b: Array) -> Array:
    """The rotation `b`, then `a`."""
    return _bilinear(a, b, _PRODUCT)


def inverse(q: Array) -> Array:
    undone: Array = q * _CONJUGATE
    return undone


def relative(parent: Array, child: Array) -> Array:
    """`child` in the frame of `parent`."""
    return multiply(inverse(parent), child)


def to_matrix(q: Array) -> Array:
    return _bilinear(q, q, _MATRIX).reshape(*q.shape[:-1], 3, 3)


def rotate(q: Array, vectors: Array) -> Array:
    turned: Array = np.einsum("...ij,...j->...i", to_matrix(q), vectors)
    return turned


def from_matrix(matrix: Array) -> Array:
    # Each row of this is the quaternion times one of its components; the largest is the safest.
    rows = matrix.reshape(-1, 9).dot(_MATRIX.T).reshape(-1, 4, 4) + _EYE
    best = rows[np.arange(len(rows)), rows.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    return unit(best).reshape(*matrix.shape[:-2], 4)


def from_axes(up: Array, left: Array) -> Array:
    """The frame whose z is along `up` and whose y is as near to `left` as that allows."""
    z = unit(up)
    y = unit(left - dot(left, z) * z)
    return from_matrix(np.stack([cross(y, z), y, z], axis=-1))


def about(axis: Array, angles: ArrayLike) -> Array:
    half = np.asarray(angles, float)[..., None] / 2
    return np.concatenate([np.cos(half), np.sin(half) * axis], axis=-1)


def from_vector(vectors: Array) -> Array:
    """From rotation vectors: the axis, times the angle in radians."""
    angle = np.maximum(length(vectors), _TINY)
    return np.concatenate([np.cos(angle / 2), vectors * (np.sin(angle / 2) / angle)], axis=-1)


def to_vector(q: Array) -> Array:
    sine = np.maximum(length(q[..., 1:]), _TINY)
    angle = 2 * np.arctan2(sine, np.abs(q[..., :1]))
    vectors: Array = q[..., 1:] * np.copysign(angle / sine, q[..., :1])
    return vectors


def between(a: Array, b: Array) -> Array:
    """The least rotation that takes the direction of `a` to that of `b`."""
    a, b = unit(a), unit(b)
    return unit(np.concatenate([1 + _TINY + dot(a, b), cross(a, b)], axis=-1))


def mix(a: Array, b: Array, share: ArrayLike) -> Array:
    """Like `slerp`, at a slightly uneven pace and a quarter of the cost."""
    return unit(a + (b * np.copysign(1.0, dot(a, b)) - a) * np.asarray(share)[..., None])


def slerp(a: Array, b: Array, share: ArrayLike) -> Array:
    return multiply(a, from_vector(to_vector(relative(a, b)) * np.asarray(share)[..., None]))


def continuous(q: Array) -> Array:
    """The same rotations, with no change of sign along the first axis."""
    signs = np.cumprod(np.copysign(1.0, dot(q[1:], q[:-1])), axis=0)
    return np.concatenate([q[:1], q[1:] * signs])


def mean(q: Array) -> Array:
    """Of a list of rotations, whatever their signs."""
    return np.linalg.eigh(q.T @ q)[1][:, -1].astype(float)


def wrapped(angles: Array) -> Array:
    """From -π up to π."""
    return (angles + np.pi) % (2 * np.pi) - np.pi

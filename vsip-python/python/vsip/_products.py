"""Products of vectors, matrices and tensors."""

import math
from collections.abc import Sequence

import numpy as np

from . import _core
from ._arguments import ArrayLike, as_axes
from ._core import Array
from ._elementwise import conj
from ._manipulation import moveaxis, ravel, reshape, together
from ._statistics import sum

__all__ = ["dot", "matmul", "outer", "tensordot", "vdot", "vecdot"]


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """`x1 @ x2`: the product of each pair of matrices. A vector is a row, or on the right a column."""
    left, right = together([x1, x2])
    if left.dtype.kind in "fc":
        return _core.matmul(left, right)
    # The libraries take no integers, and a sum of products is exact.
    if 0 in (left.ndim, right.ndim) or left.shape[-1] != right.shape[max(-2, -right.ndim)]:
        raise ValueError(f"shapes {left.shape} and {right.shape} have no matrix product")
    if right.ndim == 1:
        return sum(left * right, -1, left.dtype)
    return sum(left[..., None] * (right if left.ndim == 1 else right[..., None, :, :]), -2, left.dtype)


def tensordot(x1: ArrayLike, x2: ArrayLike, /, axes: int | Sequence[Sequence[int]] = 2) -> Array:
    """The sums of products over pairs of axes: those given, or so many last of `x1` and first of `x2`."""
    left, right = together([x1, x2])
    if not isinstance(axes, Sequence) and not 0 <= axes <= min(left.ndim, right.ndim):
        raise ValueError(f"shapes {left.shape} and {right.shape} cannot be summed over {axes} axes")
    pairs = axes if isinstance(axes, Sequence) else (range(-axes, 0), range(axes))
    ours, theirs = as_axes(pairs[0], left.ndim), as_axes(pairs[1], right.ndim)
    summed = [left.shape[axis] for axis in ours]
    if summed != [right.shape[axis] for axis in theirs]:
        raise ValueError(f"the axes {axes} of shapes {left.shape} and {right.shape} differ in length")
    left, right = moveaxis(left, ours, range(-len(ours), 0)), moveaxis(right, theirs, range(len(ours)))
    rows, columns, inner = left.shape[: left.ndim - len(ours)], right.shape[len(ours) :], math.prod(summed)
    product = matmul(reshape(left, (math.prod(rows), inner)), reshape(right, (inner, math.prod(columns))))
    return reshape(product, rows + columns)


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The sums along `axis` of the conjugate of `x1` times `x2`."""
    left, right = (moveaxis(x, axis, -1) for x in together([x1, x2]))
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"vectors of {left.shape[-1]} and of {right.shape[-1]} have no dot product")
    return sum(conj(left) * right, -1, left.dtype)


def dot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """NumPy's `dot`: over the last axis of `a`, and the last but one of `b`."""
    if 0 in (np.ndim(a), np.ndim(b)):
        return _core.binary("multiply", a, b)
    return matmul(a, b) if np.ndim(b) <= 2 else tensordot(a, b, ([-1], [-2]))


def vdot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """`vecdot` of the flattened arrays."""
    return vecdot(*map(ravel, together([a, b])))


def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The product of each element of `x1` with each of `x2`."""
    left, right = map(ravel, together([x1, x2]))
    return left[:, None] * right

"""Views, and the functions that only move elements. A write through a view changes its base, as in NumPy."""

import math
import operator
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from . import _core
from ._arguments import (
    ArrayLike,
    Integers,
    along,
    as_axes,
    as_axis,
    as_count,
    as_shape,
    integers,
    unsupported,
)
from ._core import Array
from ._creation import arange, array, as_result, asarray, zeros
from ._dtypes import result_type

__all__ = [
    "append", "array_split", "atleast_1d", "atleast_2d", "broadcast_arrays", "broadcast_shapes",
    "broadcast_to", "column_stack", "concat", "concatenate", "diag", "diagonal", "expand_dims", "flip",
    "fliplr", "flipud", "hstack", "matrix_transpose", "meshgrid", "moveaxis", "pad", "permute_dims", "r_",
    "ravel", "repeat", "reshape", "roll", "split", "squeeze", "stack", "swapaxes", "take", "take_along_axis",
    "tile", "trace", "transpose", "unstack", "vstack",
]  # fmt: skip


def side_by_side(arrays: Iterable[ArrayLike]) -> list[Array]:
    """The arrays as vsip's. Those that are not yet go to the device of the first that is."""
    given = list(arrays)
    device = next((x.device for x in given if type(x) is Array), None)
    return [x if type(x) is Array else asarray(x, device=device) for x in given]


def together(arrays: Iterable[ArrayLike]) -> list[Array]:
    """`side_by_side`, in one type."""
    converted = side_by_side(arrays)
    dtype = result_type(*{x.dtype for x in converted})
    return [asarray(x, dtype) for x in converted]


def reshape(x: ArrayLike, /, shape: Integers, *, copy: bool | None = None) -> Array:
    """The same elements in another shape, of which one length may be -1. It is a view if it can be."""
    x, lengths = asarray(x, copy=copy or None), integers(shape)
    if lengths.count(-1) == 1 and (known := -math.prod(lengths)) > 0 and x.size % known == 0:
        lengths[lengths.index(-1)] = x.size // known
    if lengths and min(lengths) < 0:
        raise ValueError(f"shape {x.shape} cannot be reshaped to {tuple(lengths)}")
    reshaped = _core.reshape(x, lengths, copy is not False)
    if reshaped is None:
        raise ValueError(f"this view of shape {x.shape} needs a copy to have shape {tuple(lengths)}")
    return reshaped


def ravel(x: ArrayLike, /) -> Array:
    """The elements as a vector. It is a view if they are consecutive."""
    x = asarray(x)
    flat = reshape(x, x.size)
    return flat if flat.size < 2 or flat.strides == (flat.itemsize,) else array(flat)


def permute_dims(x: ArrayLike, /, axes: Integers | None = None) -> Array:
    """A view with the axes in this order, or else reversed."""
    x = asarray(x)
    order = as_axes(axes, x.ndim)
    if len(order) != x.ndim:
        raise ValueError(f"{axes} is not an order of the axes of shape {x.shape}")
    return _core.permute(x, order[::-1] if axes is None else order)


transpose = permute_dims


def moveaxis(x: ArrayLike, source: Integers, destination: Integers, /) -> Array:
    """A view with some axes in new places, and the others in their old order."""
    x = asarray(x)
    moved = dict(zip(as_axes(destination, x.ndim), as_axes(source, x.ndim), strict=True))
    others = (axis for axis in range(x.ndim) if axis not in moved.values())
    return _core.permute(x, [moved[axis] if axis in moved else next(others) for axis in range(x.ndim)])


def swapaxes(x: ArrayLike, axis1: int, axis2: int, /) -> Array:
    """A view with two axes exchanged."""
    x = asarray(x)
    order, first, second = list(range(x.ndim)), as_axis(axis1, x.ndim), as_axis(axis2, x.ndim)
    order[first], order[second] = second, first
    return _core.permute(x, order)


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view with the last two axes exchanged."""
    return swapaxes(x, -2, -1)


def expand_dims(x: ArrayLike, /, axis: Integers = 0) -> Array:
    """A view with new axes of length 1, at these places in the result."""
    x = asarray(x)
    ndim = x.ndim + len(integers(axis))
    added = as_axes(axis, ndim)
    return x[(*(None if place in added else slice(None) for place in range(ndim)), ...)]


def squeeze(x: ArrayLike, /, axis: Integers | None = None) -> Array:
    """A view without these axes of length 1, or else without any."""
    x = asarray(x)
    removed = [k for k in as_axes(axis, x.ndim) if axis is not None or x.shape[k] == 1]
    if any(x.shape[k] != 1 for k in removed):
        raise ValueError(f"only axes of length 1 can be removed, not {axis} of shape {x.shape}")
    return x[(*(0 if k in removed else slice(None) for k in range(x.ndim)), ...)]


def atleast_1d(x: ArrayLike, /) -> Array:
    """`x`, with one axis if it has none."""
    x = asarray(x)
    return x if x.ndim else x[None]


def atleast_2d(x: ArrayLike, /) -> Array:
    """`x`, as one row if it has fewer than two axes."""
    x = atleast_1d(x)
    return x if x.ndim > 1 else x[None]


def flip(x: ArrayLike, /, axis: Integers | None = None) -> Array:
    """A view with these axes reversed, or else all."""
    x = asarray(x)
    reversed_axes = as_axes(axis, x.ndim)
    return x[(*(slice(None, None, -1 if k in reversed_axes else 1) for k in range(x.ndim)), ...)]


def broadcast_shapes(*shapes: Any) -> tuple[int, ...]:
    """The shape that all of these broadcast to."""
    return np.broadcast_shapes(*shapes)


def broadcast_to(x: ArrayLike, /, shape: Integers) -> Array:
    """A read-only view that repeats `x` along new leading axes, and along those of length 1."""
    return _core.broadcast(asarray(x), as_shape(shape))


def broadcast_arrays(*arrays: ArrayLike) -> list[Array]:
    """Read-only views of the arrays, in the shape that they broadcast to."""
    converted = [asarray(x) for x in arrays]
    shape = broadcast_shapes(*(x.shape for x in converted))
    return [broadcast_to(x, shape) for x in converted]


def meshgrid(*arrays: ArrayLike, indexing: str = "xy") -> list[Array]:
    """Each vector of coordinates, spread over the whole grid. With "xy" the first two axes are exchanged."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    lines = (
        reshape(x, [-1 if k == axis else 1 for k in range(len(axes))])
        for x, axis in zip(arrays, axes, strict=True)
    )
    return [array(grid) for grid in broadcast_arrays(*lines)]


def concat(arrays: Iterable[ArrayLike], /, axis: int | None = 0) -> Array:
    """The arrays end to end along `axis`, or with None their elements."""
    parts = together(arrays)
    if axis is None:
        return _core.concatenate([ravel(part) for part in parts], 0)
    return _core.concatenate(parts, as_axis(axis, parts[0].ndim))


concatenate = concat


def stack(arrays: Iterable[ArrayLike], /, axis: int = 0) -> Array:
    """Arrays of one shape, joined along a new axis."""
    return concat([expand_dims(part, axis) for part in together(arrays)], axis)


def vstack(arrays: Iterable[ArrayLike], /) -> Array:
    """The arrays one below another. A vector is a row."""
    return concat(map(atleast_2d, together(arrays)))


def hstack(arrays: Iterable[ArrayLike], /) -> Array:
    """Vectors end to end, or matrices side by side."""
    parts = [atleast_1d(part) for part in together(arrays)]
    return concat(parts, min(1, parts[0].ndim - 1))


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each index along `axis`."""
    layers = moveaxis(x, axis, 0)
    return tuple(layers[index, ...] for index in range(len(layers)))


def roll(x: ArrayLike, /, shift: Integers, axis: Integers | None = None) -> Array:
    """The elements shifted circularly along each axis, or with None as if flattened."""
    x = x if type(x) is Array else asarray(x)
    if type(shift) is int and type(axis) is int:
        return _core.roll(x, axis, shift)
    if axis is None:
        return reshape(_core.roll(ravel(x), 0, sum(integers(shift))), x.shape)
    for distance, rolled in np.broadcast(integers(shift), integers(axis)):
        x = _core.roll(x, rolled, distance)
    return array(x)


def tile(x: ArrayLike, repetitions: Integers, /) -> Array:
    """`x` repeated as a whole, so many times along each axis."""
    x, counts = asarray(x), as_shape(repetitions)
    ndim = max(x.ndim, len(counts))
    pairs = list(zip([1] * (ndim - len(counts)) + counts, (1,) * (ndim - x.ndim) + x.shape, strict=True))
    spread = reshape(x, [k for _, length in pairs for k in (1, length)])
    copies = broadcast_to(spread, [k for pair in pairs for k in pair])
    return reshape(copies, [count * length for count, length in pairs], copy=True)


def repeat(x: ArrayLike, repeats: ArrayLike, /, axis: int | None = None) -> Array:
    """Each element along `axis` repeated, by one count or by a count for each."""
    x, axis = (ravel(x), 0) if axis is None else (asarray(x), axis)
    axis = as_axis(axis, x.ndim)
    before, length, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if np.size(repeats) == 1:
        count = operator.index(np.asarray(repeats).item())
        copies = broadcast_to(expand_dims(x, axis + 1), (*before, length, count, *after))
        return reshape(copies, (*before, length * count, *after), copy=True)
    counts = broadcast_to(asarray(repeats, np.int64, device=x.device), length)
    if _core.reduce(counts < 0, "any", None, False):
        raise ValueError("a count of repeats is negative")
    ends = _core.cumulative_sum(counts, 0)
    places = arange(ends[-1] if length else 0, device=x.device)
    return x[along(axis, _core.search_sorted(ends, places))]


def pad(x: ArrayLike, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Array:
    """`x` extended by these widths before and after each axis.

    `mode` is "constant", "edge", "wrap", "reflect" or "symmetric".
    """
    x = array(x)
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        unsupported(f"padding by {mode!r}")
    if mode != "constant" and np.any(constant_values):
        raise ValueError(f"constant_values has no meaning with mode={mode!r}")
    widths, values = (np.broadcast_to(given, (x.ndim, 2)).tolist() for given in (pad_width, constant_values))
    for axis, (ends, (first, last)) in enumerate(zip(widths, values, strict=True)):
        before, after = as_shape(ends)
        if first == last:
            x = _core.pad(x, axis, (before, after), mode, first)
        else:
            x = _core.pad(_core.pad(x, axis, (before, 0), mode, first), axis, (0, after), mode, last)
    return x


def resized(x: Array, axis: int, length: int) -> Array:
    """`x` with `axis` cut, or padded with zeros at its end."""
    missing = length - x.shape[axis]
    return _core.pad(x, axis, (0, missing), "constant", 0) if missing > 0 else x[along(axis, slice(length))]


def take(x: ArrayLike, indices: ArrayLike, /, axis: int | None = None) -> Array:
    """The elements at `indices` along `axis`, or with None as if flattened."""
    x, axis = (ravel(x), 0) if axis is None else (asarray(x), axis)
    return as_result(array(x[along(as_axis(axis, x.ndim), indices)]))


def take_along_axis(x: ArrayLike, indices: ArrayLike, /, axis: int = -1) -> Array:
    """Each lane along `axis`, read at the same lane of `indices`."""
    x = asarray(x)
    indices, axis = asarray(indices, device=x.device), as_axis(axis, x.ndim)
    if indices.dtype.kind == "i":
        indices = asarray(indices, np.int64) + (indices < 0) * x.shape[axis]
    return _core.take_along_axis(x, indices, axis)


def diagonal(x: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view of a diagonal of two axes, which becomes the last axis."""
    x = moveaxis(x, (axis1, axis2), (-2, -1))
    x = x[..., max(-offset, 0) :, max(offset, 0) :]
    *outer, down, across = x.strides
    return _core.restride(x, [*x.shape[:-2], min(x.shape[-2:])], [*outer, down + across])


def trace(x: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """The sum of a `diagonal`."""
    return diagonal(x, offset, axis1, axis2).sum(-1)


def diag(x: ArrayLike, k: int = 0) -> Array:
    """Diagonal `k` of a matrix, or the matrix that has a vector there."""
    x = asarray(x)
    if x.ndim == 2:
        return diagonal(x, k)
    order = len(x) + abs(k)
    matrix = zeros((order, order), x.dtype, device=x.device)
    ravel(matrix)[k if k >= 0 else -k * order :: order + 1][: len(x)] = x
    return matrix


def fliplr(m: ArrayLike, /) -> Array:
    """A view with axis 1 reversed."""
    return flip(m, 1)


def flipud(m: ArrayLike, /) -> Array:
    """A view with axis 0 reversed."""
    return flip(m, 0)


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> Array:
    """`concat` of two arrays, which by default are flattened."""
    return concat([arr, values], axis)


def column_stack(arrays: Iterable[ArrayLike], /) -> Array:
    """The arrays side by side. A vector is a column."""
    return concat([part if part.ndim > 1 else reshape(part, (part.size, 1)) for part in together(arrays)], 1)


def array_split(ary: ArrayLike, indices_or_sections: Integers, axis: int = 0) -> list[Array]:
    """Views of the parts of `axis` between these indices, or of so many parts, the longer ones first."""
    x, cuts = asarray(ary), integers(indices_or_sections)
    axis = as_axis(axis, x.ndim)
    if not np.iterable(indices_or_sections):
        each, left = divmod(x.shape[axis], as_count(cuts[0], "the number of parts", 1))
        cuts = [k * each + min(k, left) for k in range(1, cuts[0])]
    return [x[along(axis, slice(*ends))] for ends in pairwise([None, *cuts, None])]


def split(ary: ArrayLike, indices_or_sections: Integers, axis: int = 0) -> list[Array]:
    """`array_split`, in which a number of parts must divide the axis."""
    parts = array_split(ary, indices_or_sections, axis)
    if not np.iterable(indices_or_sections) and parts[0].shape[axis] != parts[-1].shape[axis]:
        raise ValueError(f"axis {axis} of shape {np.shape(ary)} has no {len(parts)} equal parts")
    return parts


class _Concatenation:
    """`r_[a, 0, 1:4]` is these arrays, numbers and ranges, end to end."""

    def __getitem__(self, key: Any) -> Array:
        parts = []
        for item in key if isinstance(key, tuple) else (key,):
            if isinstance(item, str):
                unsupported("directives in `r_`")
            parts.append(np.r_[item] if isinstance(item, slice) else item)
        # Python's own numbers take the type of the arrays beside them.
        dtype = result_type(*(x if type(x) in (bool, int, float, complex) else asarray(x) for x in parts))
        return concat(atleast_1d(asarray(part, dtype)) for part in side_by_side(parts))


r_ = _Concatenation()

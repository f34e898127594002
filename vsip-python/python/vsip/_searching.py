"""Sorts, searches and counts. A function whose result's shape depends on the data evaluates that at once."""

import math

import numpy as np

from . import _core
from ._arguments import ArrayLike, Integers, as_axis, as_count, as_shape, unsupported
from ._core import Array
from ._creation import array, asarray, astype, linspace, samples
from ._elementwise import isnan, where
from ._manipulation import flip, ravel, together, unstack
from ._statistics import count_nonzero, max, min

__all__ = [
    "argsort",
    "argwhere",
    "bincount",
    "flatnonzero",
    "histogram",
    "nonzero",
    "searchsorted",
    "sort",
    "unravel_index",
]


def _keys(x: Array) -> Array:
    if x.dtype.kind == "c":
        raise TypeError("complex numbers have no order: sort their `abs` or their `real` parts")
    return astype(x, np.uint8) if x.dtype == bool else x


def sort(x: ArrayLike, /, axis: int | None = -1, *, descending: bool = False, stable: bool = True) -> Array:
    """The elements in order along `axis`. NaNs count as the greatest, and -0 as less than 0."""
    x, axis = (ravel(x), 0) if axis is None else (asarray(x), axis)
    ascending = _core.sort(_keys(x), as_axis(axis, x.ndim))
    return array(flip(ascending, axis) if descending else ascending, x.dtype)


def argsort(x: ArrayLike, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Array:
    """The indices that would sort `axis`. Equal elements always keep their order."""
    x = asarray(x)
    return _core.argsort(_keys(x), as_axis(axis, x.ndim), descending)


def argwhere(x: ArrayLike, /) -> Array:
    """A row for each element that is not 0, with its index along every axis."""
    return _core.argwhere(asarray(x, bool))


def nonzero(x: ArrayLike, /) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that are not 0."""
    if np.ndim(x) == 0:
        raise ValueError("an array with no axes has no indices")
    return tuple(map(array, unstack(argwhere(x), axis=1)))


def flatnonzero(x: ArrayLike, /) -> Array:
    """The flat indices of the elements that are not 0."""
    return nonzero(ravel(x))[0]


def searchsorted(x1: ArrayLike, x2: ArrayLike, /, side: str = "left", sorter: ArrayLike = None) -> Array:
    """Where each of `x2` would go in the ascending vector `x1`: before any equal elements, or after."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    known, sought = map(_keys, together([x1, x2]))
    known = known if sorter is None else known[sorter]
    # The engine's search takes no NaNs, so those at the end stand as infinities.
    numbers: Array | int = len(known)
    if known.dtype.kind == "f":
        numbers, known = count_nonzero(~isnan(known)), where(isnan(known), np.inf, known)
    if side == "right":
        places = _core.search_sorted(known, sought)
    elif known.dtype.kind == "f":
        places = len(known) - _core.search_sorted(-known[::-1], -sought)
    else:
        places = len(known) - _core.search_sorted(~known[::-1], ~sought)
    return where(
        isnan(sought), len(known) if side == "right" else numbers, _core.binary("minimum", places, numbers)
    )


def bincount(x: ArrayLike, /, *, minlength: int = 0) -> Array:
    """How often each integer occurs, from 0 to the greatest."""
    x = asarray(x)
    if x.ndim != 1 or (x.size and min(x) < 0):
        raise ValueError("bincount takes a vector of integers that are not negative")
    length = int(np.maximum(int(max(x)) + 1 if x.size else 0, as_count(minlength, "minlength")))
    return _core.bincount(x, length or 1)[:length]


def histogram(
    x: ArrayLike, /, bins: int = 10, range: tuple[float, float] | None = None, density: bool = False
) -> tuple[Array, Array]:
    """How many elements fall in each of `bins` equal parts of `range`, and the edges of those."""
    if isinstance(bins, str) or np.ndim(bins):
        unsupported("bins that are not given by their number")
    x, bins = samples(x), as_count(bins, "bins", 1)
    low, high = map(float, range or ((min(x), max(x)) if x.size else (0, 1)))
    low, high = (low - 0.5, high + 0.5) if low == high else (low, high)
    counts = _core.histogram(x, bins, low, high)
    edges = linspace(low, high, bins + 1, device=x.device)
    return counts / (counts.sum() * ((high - low) / bins)) if density else counts, edges


def unravel_index(indices: ArrayLike, shape: Integers) -> tuple[Array, ...]:
    """For each axis of `shape`, the indices along it of these flat ones. It reads them, to check them."""
    flat, lengths = asarray(indices), as_shape(shape)
    if flat.dtype.kind not in "iu":
        raise TypeError(f"indices must be integers, not {flat.dtype}")
    flat = astype(flat, np.int64)
    if ((flat < 0) | (flat >= math.prod(lengths))).any():
        raise ValueError(f"an index is outside shape {tuple(lengths)}")
    return tuple(flat // math.prod(lengths[axis + 1 :]) % length for axis, length in enumerate(lengths))

"""The distinct elements of an array, in ascending order. Each NaN is distinct."""

from itertools import compress
from typing import Any, NamedTuple

from ._arguments import ArrayLike
from ._core import Array
from ._creation import asarray, empty_like
from ._elementwise import isnan, where
from ._manipulation import ravel, reshape, together
from ._searching import argsort, flatnonzero, searchsorted, sort
from ._statistics import any, count_nonzero, cumsum, diff

__all__ = ["isin", "unique", "unique_all", "unique_counts", "unique_inverse", "unique_values"]


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def _order(x: Array) -> Array:
    if x.dtype.kind != "c":
        return argsort(x)
    by_imaginary = argsort(x.imag)
    return by_imaginary[argsort(x.real[by_imaginary])]


def _starts_run(ordered: Array) -> Array:
    is_new = empty_like(ordered, bool)
    is_new[:1], is_new[1:] = True, ordered[1:] != ordered[:-1]
    return is_new


def unique_all(x: ArrayLike, /) -> UniqueAll:
    """The distinct values, the flat index of the first of each, each element's number, and their counts."""
    x = asarray(x)
    order = _order(ravel(x))
    is_new = _starts_run(ravel(x)[order])
    starts, inverse = flatnonzero(is_new), empty_like(order)
    inverse[order] = cumsum(is_new) - 1
    firsts = order[starts]
    return UniqueAll(ravel(x)[firsts], firsts, reshape(inverse, x.shape), diff(starts, append=x.size))


def unique_counts(x: ArrayLike, /) -> UniqueCounts:
    """The distinct values, and how often each occurs."""
    flat = ravel(x)
    ordered = flat[_order(flat)] if flat.dtype.kind == "c" else sort(flat)
    starts = flatnonzero(_starts_run(ordered))
    return UniqueCounts(ordered[starts], diff(starts, append=flat.size))


def unique_inverse(x: ArrayLike, /) -> UniqueInverse:
    """The distinct values, and the index among them of each element."""
    values, _, inverse, _ = unique_all(x)
    return UniqueInverse(values, inverse)


def unique_values(x: ArrayLike, /) -> Array:
    """The distinct values."""
    return unique_counts(x).values


def unique(
    x: ArrayLike, /, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    """NumPy's `unique`, for which all NaNs are one value. It gives those parts of `unique_all` too."""
    x = asarray(x)
    if x.dtype.kind == "c":
        # They must sort together, and last.
        x = where(isnan(x), complex("nan"), x)
    wanted = (True, return_index, return_inverse, return_counts)
    if not (return_index or return_inverse or return_counts):
        values = unique_values(x)
        return values[: int(count_nonzero(~isnan(values))) + 1]
    values, firsts, inverse, counts = unique_all(x)
    numbers = int(count_nonzero(~isnan(values)))
    counts[numbers : numbers + 1] = counts[numbers:].sum()
    kept = slice(numbers + 1)
    return tuple(compress((values[kept], firsts[kept], inverse.clip(None, numbers), counts[kept]), wanted))


def isin(x1: ArrayLike, x2: ArrayLike, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` is among those of `x2`."""
    sought, known = together([x1, x2])
    known = ravel(known)
    if known.size == 0 or known.dtype.kind == "c":
        found = any(sought[..., None] == known, -1)
    else:
        known = sort(known)
        found = known[searchsorted(known, sought) % known.size] == sought
    return found != invert

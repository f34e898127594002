"""Reductions that leave out NaNs. A lane that has nothing else gives NaN, or a sum of 0."""

import math

import numpy as np

from ._arguments import ArrayLike, Integers
from ._core import Array
from ._creation import array, as_result, asarray, astype
from ._elementwise import isnan, sqrt, where

__all__ = ["nan_to_num", "nanmax", "nanmean", "nanmin", "nanstd", "nansum", "nanvar"]

Axes = Integers | None


def _filled(x: ArrayLike, value: float) -> Array:
    x = asarray(x)
    return where(isnan(x), value, x) if x.dtype.kind in "fc" else x


def _count(x: ArrayLike, axis: Axes, keepdims: bool) -> Array:
    return (~isnan(x)).sum(axis, keepdims=keepdims)


def _divided(total: Array, count: Array) -> Array:
    quotient = total / count
    return astype(quotient, total.dtype) if total.dtype.kind in "fc" else quotient


def nan_to_num(
    x: ArrayLike, /, *, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Array:
    """A copy with these for NaNs and infinities. By default an infinity becomes the nearest finite number."""
    copied = array(x)
    if copied.dtype.kind in "fc":
        most = float(np.finfo(copied.dtype).max)
        for part in (copied.real, copied.imag) if copied.dtype.kind == "c" else (copied,):
            finite = where(part == math.inf, most if posinf is None else posinf, part)
            finite = where(part == -math.inf, -most if neginf is None else neginf, finite)
            part[...] = where(isnan(part), nan, finite)
    return as_result(copied)


def nansum(x: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The sum of what is not NaN."""
    return _filled(x, 0).sum(axis, keepdims=keepdims)


def nanmean(x: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The mean of what is not NaN."""
    return _divided(nansum(x, axis, keepdims=keepdims), _count(x, axis, keepdims))


def nanvar(x: ArrayLike, /, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False) -> Array:
    """The variance of what is not NaN."""
    squares = where(isnan(x), 0, abs(asarray(x) - nanmean(x, axis, keepdims=True)) ** 2)
    count = _count(x, axis, keepdims) - ddof
    return _divided(squares.sum(axis, keepdims=keepdims), where(count > 0, count, math.nan))


def nanstd(x: ArrayLike, /, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False) -> Array:
    """The square root of `nanvar`."""
    return sqrt(nanvar(x, axis, ddof=ddof, keepdims=keepdims))


def nanmax(x: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest element that is not NaN."""
    return _unless_all_nan(_filled(x, -math.inf).max(axis, keepdims=keepdims), x, axis, keepdims)


def nanmin(x: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least element that is not NaN."""
    return _unless_all_nan(_filled(x, math.inf).min(axis, keepdims=keepdims), x, axis, keepdims)


def _unless_all_nan(result: Array, x: ArrayLike, axis: Axes, keepdims: bool) -> Array:
    return (
        where(isnan(x).all(axis, keepdims=keepdims), math.nan, result) if result.dtype.kind == "f" else result
    )

"""Trends, Savitzky-Golay filters and running medians."""

import itertools
import math
import warnings

import numpy as np

from .. import _core
from .._arguments import ArrayLike, DeviceLike, Integers, along, as_axis, as_count, as_shape, integers, refuse
from .._core import Array
from .._creation import asarray, samples
from .._manipulation import atleast_1d, concat

__all__ = ["detrend", "medfilt", "medfilt2d", "savgol_coeffs", "savgol_filter"]

_EDGES = {"mirror": "reflect", "constant": "constant", "nearest": "edge", "wrap": "wrap"}


def detrend(
    data: ArrayLike, axis: int = -1, type: str = "linear", bp: Integers = 0, overwrite_data: bool = False
) -> Array:
    """`data` less its mean, or less its least-squares line between each two breakpoints `bp`."""
    x, trend = samples(data), {"l": "linear", "c": "constant"}.get(type, type)
    axis = as_axis(axis, x.ndim)
    ends = sorted({0, x.shape[axis], *(integers(bp) if trend == "linear" else [])})
    if ends[0] < 0 or ends[-1] > x.shape[axis]:
        raise ValueError(f"the breakpoints {bp} are not all within the {x.shape[axis]} samples")
    pieces = [x[along(axis, slice(*span))] for span in itertools.pairwise(ends)] if len(ends) > 2 else [x]
    return concat([_core.detrend(piece, axis, trend) for piece in pieces], axis)


def savgol_coeffs(
    window_length: int,
    polyorder: int,
    deriv: int = 0,
    delta: float = 1.0,
    pos: float | None = None,
    use: str = "conv",
    *,
    xp: None = None,
    device: DeviceLike = None,
) -> Array:
    """The taps that fit a polynomial to a window and give a derivative at `pos`, for "conv" or "dot"."""
    refuse(xp=xp)
    if use not in ("conv", "dot"):
        raise ValueError(f"use must be 'conv' or 'dot', not {use!r}")
    taps = _core.savitzky_golay(*_fit(window_length, polyorder, deriv, delta), pos)
    return asarray(taps if use == "conv" else taps[::-1], device=device)


def _fit(window_length: int, polyorder: int, deriv: int, delta: float) -> tuple[int, int, int, float]:
    return (
        as_count(window_length, "window_length"),
        as_count(polyorder, "polyorder"),
        as_count(deriv, "deriv"),
        delta,
    )


def savgol_filter(
    x: ArrayLike,
    window_length: int,
    polyorder: int,
    deriv: int = 0,
    delta: float = 1.0,
    axis: int = -1,
    mode: str = "interp",
    cval: float = 0.0,
) -> Array:
    """A derivative of the polynomial that fits each window. With "interp" the end windows give the ends."""
    if mode != "interp" and mode not in _EDGES:
        raise ValueError(f"mode must be 'interp' or one of {list(_EDGES)}, not {mode!r}")
    x, beyond = samples(x), None if mode == "interp" else (_EDGES[mode], cval)
    return _core.savgol_filter(x, as_axis(axis, x.ndim), _fit(window_length, polyorder, deriv, delta), beyond)


def medfilt(volume: ArrayLike, kernel_size: Integers | None = None) -> Array:
    """The median of an odd window round each element, with zeros beyond the edges. Its default size is 3."""
    x = atleast_1d(volume)
    sizes = np.broadcast_to(as_shape(3 if kernel_size is None else kernel_size), x.ndim).tolist()
    if not all(size % 2 for size in sizes):
        raise ValueError(f"each size of the window must be odd, not {sizes}")
    if any(size > length for size, length in zip(sizes, x.shape, strict=True)):
        warnings.warn("the window is larger than the array, which is padded with zeros", stacklevel=2)
    return _core.rank_filter(x, sizes, math.prod(sizes) // 2, ("constant", 0))


def medfilt2d(input: ArrayLike, kernel_size: Integers = 3) -> Array:
    """`medfilt` of a matrix."""
    if np.ndim(input) != 2:
        raise ValueError(f"medfilt2d takes a matrix, not shape {np.shape(input)}")
    return medfilt(input, kernel_size)

"""Finds and measures peaks. These evaluate the signal, since the shapes of their results depend on it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._arguments import ArrayLike, along, as_axis, as_count, refuse, unsupported
from .._core import Array
from .._creation import asarray, ones
from .._elementwise import greater, less
from .._searching import nonzero

__all__ = ["argrelextrema", "argrelmax", "argrelmin", "find_peaks", "peak_prominences", "peak_widths"]

Range = tuple[Any, Any]


def _signal(x: ArrayLike) -> Array:
    x = asarray(x)
    if x.ndim != 1:
        raise ValueError(f"x must be a vector, not of shape {x.shape}")
    return x if x.dtype.char in "fd" else asarray(x, np.float64)


def _indices(indices: Array) -> Array:
    return asarray(indices, np.int64)


def _window(wlen: float | None) -> int | None:
    if wlen is not None and not wlen > 1:
        raise ValueError(f"wlen must be above 1, not {wlen}")
    return None if wlen is None else math.ceil(wlen)


def _range(limits: Any) -> Range:
    """A pair is the least and the greatest, and anything else the least."""
    is_pair = isinstance(limits, tuple | list) or np.shape(limits) == (2,)
    low, high = limits if is_pair else (limits, None)
    return low, high


def find_peaks(
    x: ArrayLike,
    height: Any = None,
    threshold: Any = None,
    distance: float | None = None,
    prominence: Any = None,
    width: Any = None,
    wlen: float | None = None,
    rel_height: float = 0.5,
    plateau_size: Any = None,
) -> tuple[Array, dict[str, Array]]:
    """The indices of the local maxima that meet the conditions, and the measures that those needed.

    Each condition is a least value, or a pair of the least and the greatest, either of which may be None.
    Those of `height` may be arrays like `x`.
    """
    x, mask, heights = _signal(x), None, _range(height)
    if distance is not None and distance < 1:
        raise ValueError(f"distance must be at least 1, not {distance}")
    if any(map(np.ndim, heights)):
        low, high = (
            default if limit is None else limit
            for limit, default in zip(heights, (-math.inf, math.inf), strict=True)
        )
        mask, heights = (x >= low) & (x <= high), (None, None)
    ranges = [_range(plateau_size), heights, _range(threshold), _range(prominence), _range(width)]
    if any(np.ndim(limit) for limits in ranges for limit in limits):
        unsupported("arrays as any limits but those of `height`")
    peaks = _core.Peaks.find(x, mask, ranges, math.ceil(distance or 1), rel_height, _window(wlen))
    indices = _indices(peaks.indices())
    measures: dict[str, Array] = {}
    if plateau_size is not None:
        left, right = map(_indices, peaks.plateau_edges())
        measures |= {"plateau_sizes": right - left + 1, "left_edges": left, "right_edges": right}
    if height is not None:
        measures["peak_heights"] = asarray(x[indices], np.float64)
    if threshold is not None:
        measures |= zip(("left_thresholds", "right_thresholds"), peaks.thresholds(), strict=True)
    if prominence is not None or width is not None:
        measures |= zip(("prominences", "left_bases", "right_bases"), _prominences(peaks), strict=True)
    if width is not None:
        measures |= zip(
            ("widths", "width_heights", "left_ips", "right_ips"), peaks.widths(rel_height), strict=True
        )
    return indices, measures


def _prominences(peaks: _core.Peaks) -> tuple[Array, ...]:
    return peaks.prominences(), *map(_indices, peaks.bases())


def _given(x: ArrayLike, peaks: ArrayLike, wlen: float | None) -> _core.Peaks:
    x = _signal(x)
    at = asarray(peaks, device=x.device)
    if at.size and at.dtype.kind not in "iu":
        raise TypeError(f"peaks must be integers, not {at.dtype}")
    if at.ndim != 1 or ((at < 0) | (at >= len(x))).any():
        raise ValueError(f"peaks must be a vector of indices into the {len(x)} samples")
    return _core.Peaks(x, _indices(at), _window(wlen))


def peak_prominences(x: ArrayLike, peaks: ArrayLike, wlen: float | None = None) -> tuple[Array, ...]:
    """How far each peak is above the higher of its two bases, and the indices of those."""
    return _prominences(_given(x, peaks, wlen))


def peak_widths(
    x: ArrayLike,
    peaks: ArrayLike,
    rel_height: float = 0.5,
    prominence_data: None = None,
    wlen: float | None = None,
) -> tuple[Array, ...]:
    """Each peak's width at a share of its prominence below its top, that height, and the two crossings."""
    refuse(prominence_data=prominence_data)
    return tuple(_given(x, peaks, wlen).widths(rel_height))


def argrelextrema(
    data: ArrayLike,
    comparator: Callable[[Array, Array], Any],
    axis: int = 0,
    order: int = 1,
    mode: str = "clip",
) -> tuple[Array, ...]:
    """The indices at which `comparator` holds against all `order` neighbours on each side."""
    if mode not in ("clip", "wrap"):
        raise ValueError(f"mode must be 'clip' or 'wrap', not {mode!r}")
    x, order = asarray(data), as_count(order, "order", 1)
    axis, is_extreme = as_axis(axis, x.ndim), ones(x.shape, bool, device=x.device)
    if x.size:
        padded = _core.pad(x, axis, (order, order), "edge" if mode == "clip" else "wrap", 0)
        for start in (*range(order), *range(order + 1, 2 * order + 1)):
            is_extreme &= comparator(x, padded[along(axis, slice(start, start + x.shape[axis]))])
    return nonzero(is_extreme)


def argrelmax(data: ArrayLike, axis: int = 0, order: int = 1, mode: str = "clip") -> tuple[Array, ...]:
    """The indices of the samples that are greater than `order` neighbours on each side."""
    return argrelextrema(data, greater, axis, order, mode)


def argrelmin(data: ArrayLike, axis: int = 0, order: int = 1, mode: str = "clip") -> tuple[Array, ...]:
    """The indices of the samples that are less than `order` neighbours on each side."""
    return argrelextrema(data, less, axis, order, mode)

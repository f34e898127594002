"""The rank filters of `scipy.ndimage`, over rectangular windows."""

import math
import operator

import numpy as np

from . import _core
from ._arguments import ArrayLike, Integers, as_axes, as_shape, integers, refuse, unsupported
from ._core import Array
from ._creation import asarray

__all__ = [
    "maximum_filter", "maximum_filter1d", "median_filter", "minimum_filter", "minimum_filter1d",
    "rank_filter",
]  # fmt: skip

_EDGES = {
    "reflect": "symmetric",
    "constant": "constant",
    "nearest": "edge",
    "mirror": "reflect",
    "wrap": "wrap",
}

Sizes = Integers | None


def _sizes(input: ArrayLike, size: Sizes, footprint: ArrayLike, axes: Sizes) -> list[int]:
    """The window's length along every axis."""
    ndim = np.ndim(input)
    chosen = as_axes(axes, ndim)
    if footprint is not None and not np.all(footprint):
        unsupported("a footprint that is no rectangle")
    if footprint is None and size is None:
        raise ValueError("a filter needs a size or a footprint")
    lengths = as_shape(np.shape(footprint) if size is None or footprint is not None else size)
    if footprint is None and len(lengths) == 1:
        lengths *= len(chosen)
    if len(lengths) != len(chosen):
        raise ValueError(f"a window of shape {tuple(lengths)} does not fit {len(chosen)} axes")
    return [lengths[chosen.index(axis)] if axis in chosen else 1 for axis in range(ndim)]


def rank_filter(
    input: ArrayLike,
    rank: int,
    size: Sizes = None,
    footprint: ArrayLike = None,
    output: None = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Sizes = None,
) -> Array:
    """The element of each window that has `rank` others below it. A negative rank counts from the top."""
    refuse(output=output)
    if any(integers(origin)) or not isinstance(mode, str):
        unsupported("an `origin`, or a `mode` for each axis")
    if mode not in _EDGES:
        raise ValueError(f"mode must be one of {list(_EDGES)}, not {mode!r}")
    sizes = _sizes(input, size, footprint, axes)
    area = math.prod(sizes)
    if not -area <= operator.index(rank) < area:
        raise ValueError(f"a window of {area} elements has no rank {rank}")
    return _core.rank_filter(asarray(input), sizes, rank % area, (_EDGES[mode], cval))


def median_filter(
    input: ArrayLike,
    size: Sizes = None,
    footprint: ArrayLike = None,
    output: None = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Sizes = None,
) -> Array:
    """The middle element of each window, or the upper of two."""
    middle = math.prod(_sizes(input, size, footprint, axes)) // 2
    return rank_filter(input, middle, size, footprint, output, mode, cval, origin, axes=axes)


def minimum_filter(
    input: ArrayLike,
    size: Sizes = None,
    footprint: ArrayLike = None,
    output: None = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Sizes = None,
) -> Array:
    """The least element of each window."""
    return rank_filter(input, 0, size, footprint, output, mode, cval, origin, axes=axes)


def maximum_filter(
    input: ArrayLike,
    size: Sizes = None,
    footprint: ArrayLike = None,
    output: None = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Sizes = None,
) -> Array:
    """The greatest element of each window."""
    return rank_filter(input, -1, size, footprint, output, mode, cval, origin, axes=axes)


def minimum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: None = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """`minimum_filter` along one axis."""
    return minimum_filter(input, size, None, output, mode, cval, origin, axes=axis)


def maximum_filter1d(
    input: ArrayLike,
    size: int,
    axis: int = -1,
    output: None = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """`maximum_filter` along one axis."""
    return maximum_filter(input, size, None, output, mode, cval, origin, axes=axis)

"""Reductions and running sums. A result with no axes is lazy too, until `float`, `if` or `print` reads it."""

import math
from typing import Any, Protocol

import numpy as np

from . import _core
from ._arguments import ArrayLike, DTypeLike, Integers, along, as_axes, as_axis, as_count
from ._core import Array
from ._creation import asarray, astype, ones, samples
from ._elementwise import isclose, named, sqrt, stored
from ._manipulation import atleast_1d, broadcast_to, concat, expand_dims, moveaxis, ravel, reshape, stack
from ._recurrence import Recurrence

__all__ = [
    "all", "allclose", "amax", "amin", "any", "argmax", "argmin", "array_equal", "count_nonzero", "cumprod",
    "cumsum", "cumulative_prod", "cumulative_sum", "diff", "max", "mean", "median", "min", "percentile",
    "prod", "ptp", "quantile", "std", "sum", "var",
]  # fmt: skip

Axes = Integers | None


class Reduction(Protocol):
    def __call__(
        self, x: ArrayLike, /, axis: Axes = None, *, out: Array | None = None, keepdims: bool = False
    ) -> Array: ...


class TypedReduction(Protocol):
    def __call__(
        self,
        x: ArrayLike,
        /,
        axis: Axes = None,
        dtype: DTypeLike = None,
        out: Array | None = None,
        keepdims: bool = False,
    ) -> Array: ...


def _reduction(name: str, doc: str, kind: str | None = None) -> Reduction:
    kind = kind or name

    def function(
        x: ArrayLike, /, axis: Axes = None, *, out: Array | None = None, keepdims: bool = False
    ) -> Array:
        x = x if type(x) is Array else asarray(x)
        axes = axis if axis is None or type(axis) is int else as_axes(axis, x.ndim)
        result = _core.reduce(x, kind, axes, keepdims)
        return result if out is None else stored(result, out)

    return named(function, name, doc)


def _typed_reduction(name: str, doc: str) -> TypedReduction:
    def function(
        x: ArrayLike,
        /,
        axis: Axes = None,
        dtype: DTypeLike = None,
        out: Array | None = None,
        keepdims: bool = False,
    ) -> Array:
        x = x if type(x) is Array and dtype is None else asarray(x, dtype)
        axes = axis if axis is None or type(axis) is int else as_axes(axis, x.ndim)
        result = _core.reduce(x, name, axes, keepdims)
        result = result if dtype is None else astype(result, dtype, copy=False)
        return result if out is None else stored(result, out)

    return named(function, name, doc)


sum = _typed_reduction("sum", "The sum. Floats are added in float64, and integers in 64 bits.")
prod = _typed_reduction("prod", "The product. For floats it overflows only if the result does.")
mean = _typed_reduction("mean", "The mean. That of integers is float64.")
max = amax = _reduction("max", "The greatest element, or NaN if there is one.")
min = amin = _reduction("min", "The least element, or NaN if there is one.")
argmax = _reduction("argmax", "The index of the first greatest element, or with no axis its flat index.")
argmin = _reduction("argmin", "The index of the first least element, or with no axis its flat index.")
all = _reduction("all", "Whether no element is false or 0.")
any = _reduction("any", "Whether some element is true or not 0.")
count_nonzero = _reduction("count_nonzero", "How many elements are true or not 0.", "count")
_variance = _reduction("var", "The mean squared deviation from the mean.")


def var(
    x: ArrayLike, /, axis: Axes = None, *, correction: float = 0.0, keepdims: bool = False, ddof: float = 0
) -> Array:
    """The squared deviations from the mean, over their number less `correction`, which NumPy calls `ddof`."""
    if correction and ddof:
        raise ValueError("give `correction` or `ddof`, not both")
    x, lost = asarray(x), float(correction or ddof)
    variance = _variance(x, axis, keepdims=keepdims)
    if not lost:
        return variance
    count = math.prod(x.shape[k] for k in as_axes(axis, x.ndim))
    return variance * (count / (count - lost) if count > lost else math.nan)


def std(
    x: ArrayLike, /, axis: Axes = None, *, correction: float = 0.0, keepdims: bool = False, ddof: float = 0
) -> Array:
    """The square root of `var`."""
    return sqrt(var(x, axis, correction=correction, keepdims=keepdims, ddof=ddof))


def ptp(x: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest element less the least."""
    return max(x, axis, keepdims=keepdims) - min(x, axis, keepdims=keepdims)


def allclose(
    a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere."""
    return bool(all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a: ArrayLike, b: ArrayLike, /) -> bool:
    """Whether the shapes and all the elements are equal."""
    return np.shape(a) == np.shape(b) and bool(all(_core.binary("equal", a, b)))


def _of_lanes(statistic: Any, x: ArrayLike, axis: Axes, keepdims: bool) -> Array:
    """Applies a statistic of one axis to several."""
    x = asarray(x)
    x, axes = x if x.dtype.kind == "f" else samples(x), as_axes(axis, x.ndim)
    if len(axes) == 1:
        result: Array = statistic(x, axes[0])
    else:
        x, kept = moveaxis(x, axes, range(-len(axes), 0)), x.ndim - len(axes)
        result = statistic(reshape(x, (*x.shape[:kept], math.prod(x.shape[kept:]))), kept)
    return expand_dims(result, axes) if keepdims else result


def median(x: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The mean of the middle elements, or NaN if there is one. Sliding windows share their work."""
    return _of_lanes(_core.median, x, axis, keepdims)


def quantile(x: ArrayLike, q: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The value below which a share `q` of the elements lie, between the two nearest in order."""
    if np.ndim(q):
        return stack([quantile(x, each, axis, keepdims=keepdims) for each in np.asarray(q)])
    return _of_lanes(lambda lanes, k: _core.quantile(lanes, float(q), k), x, axis, keepdims)


def percentile(x: ArrayLike, q: ArrayLike, /, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """`quantile`, with `q` from 0 to 100."""
    return quantile(x, np.asarray(q) / 100, axis, keepdims=keepdims)


def _running_terms(x: ArrayLike, axis: int | None, dtype: DTypeLike) -> tuple[Array, int]:
    """The terms in the type of the result, and their axis."""
    x = atleast_1d(x)
    if axis is None and x.ndim > 1:
        raise ValueError(f"an axis must be given for shape {x.shape}")
    if dtype is None:
        dtype = {"b": np.int64, "i": np.int64, "u": np.uint64}.get(x.dtype.kind, x.dtype)
    return asarray(x, dtype), as_axis(axis or 0, x.ndim)


def cumulative_sum(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """Running sums along `axis`, after a 0 if `include_initial`. Floats are added in float64."""
    terms, axis = _running_terms(x, axis, dtype)
    sums = asarray(_core.cumulative_sum(terms, axis), terms.dtype)
    return _core.pad(sums, axis, (int(include_initial), 0), "constant", 0)


def cumulative_prod(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike = None, include_initial: bool = False
) -> Array:
    """Running products along `axis`, after a 1 if `include_initial`. Each lane is taken in order."""
    terms, axis = _running_terms(x, axis, dtype)
    one = ones((), terms.dtype, device=terms.device)
    running = Recurrence(lambda product, term: (product * term,) * 2, one, one)
    products = moveaxis(running(moveaxis(terms, axis, -1)), -1, axis)
    return _core.pad(products, axis, (int(include_initial), 0), "constant", 1)


def cumsum(x: ArrayLike, /, axis: int | None = None, dtype: DTypeLike = None) -> Array:
    """`cumulative_sum`, of the flattened array if there is no axis."""
    return cumulative_sum(ravel(x) if axis is None else x, axis=axis, dtype=dtype)


def cumprod(x: ArrayLike, /, axis: int | None = None, dtype: DTypeLike = None) -> Array:
    """`cumulative_prod`, of the flattened array if there is no axis."""
    return cumulative_prod(ravel(x) if axis is None else x, axis=axis, dtype=dtype)


def diff(
    x: ArrayLike, /, n: int = 1, axis: int = -1, prepend: ArrayLike = None, append: ArrayLike = None
) -> Array:
    """Each element along `axis` less the one before, `n` times over. The ends may be added to first."""
    x = asarray(x)
    if n == 0 and prepend is None and append is None:
        return x
    axis = as_axis(axis, x.ndim)
    layer = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    parts = [asarray(part, device=x.device) for part in (prepend, x, append) if part is not None]
    x = concat([part if part.ndim else broadcast_to(part, layer) for part in parts], axis)
    for _ in range(as_count(n, "n"))[: x.shape[axis]]:
        later, earlier = x[along(axis, slice(1, None))], x[along(axis, slice(-1))]
        x = later != earlier if x.dtype == bool else later - earlier
    return x

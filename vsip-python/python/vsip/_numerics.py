"""Derivatives, integrals, polynomials and covariances of samples."""

import numpy as np

from ._arguments import ArrayLike, Integers, along, as_axes, as_axis, as_count, unsupported
from ._core import Array
from ._creation import arange, asarray, samples, zeros_like
from ._elementwise import sqrt
from ._manipulation import atleast_2d, concat, diagonal, moveaxis, squeeze, together, vstack
from ._statistics import diff
from .linalg import pinv, vector_norm

__all__ = ["average", "corrcoef", "cov", "gradient", "polyfit", "polyval", "trapezoid"]


def gradient(
    f: ArrayLike, spacing: ArrayLike = 1.0, /, *, axis: Integers | None = None
) -> Array | tuple[Array, ...]:
    """Central differences over one `spacing`, and one-sided ones at the ends. Each axis has an array."""
    if np.ndim(spacing):
        unsupported("coordinates in `gradient`")
    f, slopes = samples(f), []
    for k in as_axes(axis, f.ndim):
        if f.shape[k] < 2:
            raise ValueError(f"axis {k} of shape {f.shape} is too short for a gradient")
        steps, inner = diff(f, axis=k), (f[along(k, slice(2, None))] - f[along(k, slice(-2))]) / 2
        joined = concat([steps[along(k, slice(1))], inner, steps[along(k, slice(-1, None))]], k)
        slopes.append(asarray(joined / spacing, f.dtype))
    return slopes[0] if len(slopes) == 1 else tuple(slopes)


def trapezoid(y: ArrayLike, x: ArrayLike = None, dx: ArrayLike = 1.0, axis: int = -1) -> Array:
    """The integral along `axis` by the trapezoidal rule, over the points `x`, or else steps of `dx`."""
    y = moveaxis(y, axis, -1)
    if x is not None:
        dx = diff(x if np.ndim(x) == 1 else moveaxis(x, axis, -1))
    return ((y[..., 1:] + y[..., :-1]) * dx / 2).sum(-1)


def polyval(p: ArrayLike, x: ArrayLike) -> Array:
    """The values at `x` of a polynomial, whose coefficients start with the highest power's."""
    x = asarray(x)
    total = zeros_like(x)
    for coefficient in asarray(p, device=x.device):
        total = total * x + coefficient
    return total


def polyfit(x: ArrayLike, y: ArrayLike, deg: int) -> Array:
    """The polynomial that fits `y`, or each of its columns, by least squares. The highest power is first."""
    x, y = map(samples, together([x, y]))
    if x.ndim != 1 or not x.size or y.ndim not in (1, 2) or len(y) != len(x):
        raise ValueError(f"values of shape {y.shape} do not fit points of shape {x.shape}")
    powers = x[:, None] ** arange(as_count(deg, "deg"), -1, -1, device=x.device)
    # Columns of one size make the problem better conditioned.
    sizes = vector_norm(powers, axis=0)
    return (pinv(powers / sizes) / sizes[:, None]) @ y


def average(a: ArrayLike, axis: int | None = None, weights: ArrayLike = None) -> Array:
    """The mean, with `weights` of the shape of `a` or of the length of `axis`."""
    if weights is None:
        return asarray(a).mean(axis)
    a, weights = map(samples, together([a, weights]))
    if weights.shape != a.shape:
        if axis is None or weights.shape != (a.shape[as_axis(axis, a.ndim)],):
            raise ValueError(f"weights of shape {weights.shape} do not fit shape {a.shape}")
        a, axis = moveaxis(a, axis, -1), -1
    return (a * weights).sum(axis) / weights.sum(axis)


def cov(
    m: ArrayLike, y: ArrayLike = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None
) -> Array:
    """The covariances among the rows of `m` and `y`, or without `rowvar` among their columns."""
    given = together([m] if y is None else [m, y])
    if any(part.ndim > 2 for part in given):
        raise ValueError("covariances are of vectors or matrices")
    rows = vstack(atleast_2d(part if rowvar else part.T) for part in given)
    rows = asarray(rows, np.result_type(rows.dtype, np.float64))
    rows, lost = rows - rows.mean(1, keepdims=True), int(not bias) if ddof is None else ddof
    return squeeze(rows @ rows.T.conj() / max(rows.shape[1] - lost, 0))


def corrcoef(x: ArrayLike, y: ArrayLike = None, rowvar: bool = True) -> Array:
    """`cov`, over the products of the standard deviations."""
    covariances = atleast_2d(cov(x, y, rowvar))
    deviations = sqrt(diagonal(covariances).real)
    ratios = covariances / deviations[:, None] / deviations
    return squeeze(ratios if ratios.dtype.kind == "c" else ratios.clip(-1, 1))

"""The analytic signal, and the chirp z-transform."""

import cmath

from .. import _core, fft
from .._arguments import ArrayLike, as_axis, as_count
from .._core import Array
from .._creation import samples
from .._manipulation import moveaxis, resized
from ._coefficients import vector

__all__ = ["czt", "hilbert", "zoom_fft"]


def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Array:
    """The analytic signal along `axis`, which is first cut or padded to `N`. Its real part is `x`."""
    rows = moveaxis(samples(x), axis, -1)
    if N is not None:
        rows = resized(rows, rows.ndim - 1, as_count(N, "N", 1))
    return moveaxis(_core.hilbert(rows), -1, axis)


def _points(x: Array, m: int | None, axis: int) -> tuple[int, int]:
    axis = as_axis(axis, x.ndim)
    return axis, as_count(x.shape[axis] if m is None else m, "the number of points", 1)


def czt(
    x: ArrayLike, m: int | None = None, w: complex | None = None, a: complex = 1 + 0j, *, axis: int = -1
) -> Array:
    """The z-transform at the `m` points `a / w**k`, which by default go once round the unit circle."""
    x = samples(x)
    axis, m = _points(x, m, axis)
    if w is None and a == 1 and m >= x.shape[axis]:
        return fft.fft(x, m, axis)
    return _core.czt(x, axis, m, cmath.exp(-2j * cmath.pi / m) if w is None else complex(w), complex(a))


def zoom_fft(
    x: ArrayLike,
    fn: ArrayLike,
    m: int | None = None,
    *,
    fs: float = 2,
    endpoint: bool = False,
    axis: int = -1,
) -> Array:
    """The Fourier transform at `m` even steps through the band `fn`, or from 0 to it if it is one number."""
    x, edges = samples(x), vector(fn, "fn")
    axis, m = _points(x, m, axis)
    if len(edges) not in (1, 2):
        raise ValueError(f"fn must be one frequency or two, not {len(edges)}")
    low, high = [0, *edges][-2:]
    return _core.zoom_fft(
        x, axis, m, (low, high + (high - low) / (m - 1) if endpoint and m > 1 else high), fs
    )

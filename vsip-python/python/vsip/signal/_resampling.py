"""Changes the sample rate of a whole signal."""

import math
import operator
from typing import Any

import numpy as np

from .. import _core, fft
from .._arguments import ArrayLike, along, as_axis, as_count, unsupported
from .._core import Array
from .._creation import arange, array, asarray, in_precision, ones, samples
from .._dtypes import sample_type
from .._manipulation import reshape
from .._statistics import max as amax
from .._statistics import mean, median
from .._statistics import min as amin
from ._filtering import sosfilt, sosfiltfilt
from ._fir_design import firwin
from ._iir_design import cheby1
from .windows import get_window

__all__ = ["decimate", "resample", "resample_poly", "upfirdn"]

_EDGES = ("constant", "edge", "wrap", "reflect", "symmetric")
_BACKGROUNDS: dict[str, Any] = {"mean": mean, "median": median, "minimum": amin, "maximum": amax}


def _check_edge(mode: str) -> None:
    if mode in ("smooth", "line", "antisymmetric", "antireflect"):
        unsupported(f"extending a signal by {mode!r}")
    if mode not in _EDGES:
        raise ValueError(f"a signal is extended by one of {_EDGES}, not {mode!r}")


def resample(
    x: ArrayLike, num: int, t: ArrayLike = None, axis: int = 0, window: Any = None, domain: str = "time"
) -> Any:
    """`num` samples along `axis`, by cutting or padding the spectrum. That takes `x` to be periodic.

    `window` weights the spectrum first. With the times `t`, it gives the new times too.
    """
    if domain not in ("time", "freq"):
        raise ValueError(f"domain must be 'time' or 'freq', not {domain!r}")
    x, num = samples(x), as_count(num, "num", 1)
    axis = as_axis(axis, x.ndim)
    x = fft.ifft(x, axis=axis) if domain == "freq" else x
    resampled = _core.resample(x if window is None else _weighted(x, axis, window), axis, num)
    if t is None:
        return resampled
    t = asarray(t)
    return resampled, t[0] + arange(num, device=t.device) * ((t[1] - t[0]) * (x.shape[axis] / num))


def _weighted(x: Array, axis: int, window: Any) -> Array:
    length = x.shape[axis]
    if callable(window):
        weights = asarray(window(fft.fftfreq(length)))
    else:
        weights = asarray(window) if hasattr(window, "shape") else fft.fftshift(get_window(window, length))
    if weights.shape != (length,):
        raise ValueError(f"a window of shape {weights.shape} does not fit {length} bins")
    weights = reshape(in_precision(weights, x.dtype, x.device), (length, *[1] * (x.ndim - axis - 1)))
    weighted = fft.ifft(fft.fft(x, axis=axis) * weights, axis=axis)
    return weighted if x.dtype.kind == "c" else weighted.real


def upfirdn(
    h: ArrayLike,
    x: ArrayLike,
    up: int = 1,
    down: int = 1,
    axis: int = -1,
    mode: str = "constant",
    cval: float = 0,
) -> Array:
    """Puts `up - 1` zeros between the samples, convolves them with `h`, and keeps every `down`th output."""
    _check_edge(mode)
    x, up, down = asarray(x), as_count(up, "up", 1), as_count(down, "down", 1)
    taps, axis = asarray(h, device=x.device), as_axis(axis, x.ndim)
    if taps.ndim != 1 or not taps.size:
        raise ValueError(f"h must be a vector that is not empty, not of shape {taps.shape}")
    dtype = np.result_type(x.dtype, taps.dtype, np.float32)
    x, taps = in_precision(x, dtype), in_precision(taps, dtype)
    if mode == "constant" and cval == 0:
        return _core.upfirdn(x, axis, taps, up, down)
    # A margin that is a multiple of `down` keeps the outputs in step.
    margin, count = -(-len(taps) // (up * down)) * down, -(-((x.shape[axis] - 1) * up + len(taps)) // down)
    outputs = _core.upfirdn(_core.pad(x, axis, (margin, margin), mode, cval), axis, taps, up, down)
    return outputs[along(axis, slice(margin * up // down, margin * up // down + count))]


def resample_poly(
    x: ArrayLike,
    up: int,
    down: int,
    axis: int = 0,
    window: Any = ("kaiser", 5.0),
    padtype: str = "constant",
    cval: float | None = None,
) -> Array:
    """Changes the rate of `axis` by `up / down`, with no delay. `window` designs the taps, or is them."""
    x, up, down = asarray(x), as_count(up, "up", 1), as_count(down, "down", 1)
    if cval is not None and padtype != "constant":
        raise ValueError(f"cval has no meaning with padtype={padtype!r}")
    factor, axis = max(up, down) // math.gcd(up, down), as_axis(axis, x.ndim)
    if factor == 1:
        return array(x)
    # The engine refuses a ratio that is too great, and should do so before the taps are designed.
    _core.Fir(ones(1), up // math.gcd(up, down), down // math.gcd(up, down), "direct")
    if isinstance(window, list) or hasattr(window, "shape"):
        taps = asarray(window, device=x.device)
        dtype = sample_type(x, taps)
    else:
        taps, dtype = firwin(20 * factor + 1, 1 / factor, window=window), sample_type(x)
    x, taps = in_precision(x, dtype), in_precision(taps, dtype, x.device)
    if padtype in _BACKGROUNDS:
        level: Array = _BACKGROUNDS[padtype](x, axis, keepdims=True)
        return _core.resample_poly(x - level, axis, (up, down), taps, ("constant", 0)) + level
    _check_edge(padtype)
    return _core.resample_poly(x, axis, (up, down), taps, (padtype, cval or 0))


def decimate(
    x: ArrayLike, q: int, n: int | None = None, ftype: str = "iir", axis: int = -1, zero_phase: bool = True
) -> Array:
    """Every `q`th sample after a low pass of order `n`: Chebyshev's of 8 by default, or a FIR of `20 * q`."""
    x, q = samples(x), as_count(operator.index(q), "q", 1)
    axis, n = as_axis(axis, x.ndim), None if n is None else operator.index(n)
    if ftype == "iir":
        sos = in_precision(cheby1(8 if n is None else n, 0.05, 0.8 / q, output="sos"), np.float64)
        smooth: Array = (sosfiltfilt if zero_phase else sosfilt)(sos, x, axis)
        return asarray(smooth[along(axis, slice(None, None, q))], x.dtype)
    if not isinstance(ftype, str):
        unsupported("a system as `ftype`")
    if ftype != "fir":
        raise ValueError(f"ftype must be 'iir' or 'fir', not {ftype!r}")
    taps = in_precision(firwin((20 * q if n is None else n) + 1, 1 / q), x.dtype)
    if zero_phase:
        return resample_poly(x, 1, q, axis, taps)
    return upfirdn(taps, x, 1, q, axis)[along(axis, slice(-(-x.shape[axis] // q)))]

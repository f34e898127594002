"""Designs FIR filters. Frequencies are in the units of `fs`, which is 2 by default, and 1 for `remez`."""

import math
from typing import Any

import numpy as np

from .. import _core
from .._arguments import ArrayLike, DeviceLike, DTypeLike, as_count, refuse, unsupported
from .._core import Array
from .._creation import asarray
from ._coefficients import host, sample_rate, vector
from .windows import get_window

__all__ = [
    "firls", "firwin", "firwin2", "kaiser_atten", "kaiser_beta", "kaiserord", "mel_filters", "minimum_phase",
    "remez", "root_raised_cosine",
]  # fmt: skip

_PASSES_ZERO = {"lowpass": True, "bandstop": True, "highpass": False, "bandpass": False}


def kaiser_beta(a: float) -> float:
    """The beta of the Kaiser window that keeps errors `a` decibels down."""
    return kaiserord(a, 0.5)[1] if a > 21 else 0.0


def kaiser_atten(numtaps: int, width: float) -> float:
    """The decibels that `kaiserord` would give this length for."""
    return 2.285 * (numtaps - 1) * math.pi * width + 7.95


def kaiserord(ripple: float, width: float) -> tuple[int, float]:
    """Kaiser's estimates of the length and the beta. `width` is a share of half the sample rate."""
    return _core.kaiserord(abs(ripple), width, 2.0)


def firwin(
    numtaps: int,
    cutoff: ArrayLike,
    *,
    width: float | None = None,
    window: Any = "hamming",
    pass_zero: bool | str = True,
    scale: bool = True,
    fs: float | None = None,
) -> Array:
    """A linear-phase filter by the window method. Its bands pass and stop in turn, between the cutoffs."""
    rate, numtaps = sample_rate(fs, 2), as_count(numtaps, "numtaps", 1)
    edges = [0.0, *(edge / rate for edge in vector(cutoff, "cutoff")), 0.5]
    if len(edges) == 2 or not np.all(np.diff(edges) > 0):
        raise ValueError(f"the cutoffs must rise, between 0 and {rate / 2}, not {cutoff}")
    if pass_zero not in (True, False, *_PASSES_ZERO) or isinstance(pass_zero, float):
        raise ValueError(f"pass_zero must be a bool or one of {list(_PASSES_ZERO)}, not {pass_zero!r}")
    if isinstance(pass_zero, str) and pass_zero.startswith("band") != (len(edges) > 3):
        raise ValueError(f"a {pass_zero} filter cannot have {len(edges) - 2} cutoffs")
    first = 0 if (_PASSES_ZERO[pass_zero] if isinstance(pass_zero, str) else pass_zero) else 1
    bands = list(zip(edges[first::2], edges[first + 1 :: 2], strict=False))
    if bands[-1][1] == 0.5 and numtaps % 2 == 0:
        raise ValueError(f"a filter that passes half the sample rate needs an odd length, not {numtaps}")
    if width is not None:
        window = "kaiser", kaiser_beta(kaiser_atten(numtaps, 2 * width / rate))
    return asarray(
        _core.firwin(get_window(window, numtaps, False, device="cpu").tolist(), bands, bool(scale))
    )


def firwin2(
    numtaps: int,
    freq: ArrayLike,
    gain: ArrayLike,
    *,
    nfreqs: None = None,
    window: Any = "hamming",
    antisymmetric: bool = False,
    fs: float | None = None,
) -> Array:
    """A linear-phase filter whose gain follows straight lines between points, from 0 to `fs / 2`."""
    refuse(nfreqs=nfreqs)
    points = list(zip(vector(freq, "freq"), vector(gain, "gain"), strict=True))
    kind = "hilbert" if antisymmetric else "bandpass"
    taps = asarray(_core.firwin2(as_count(numtaps, "numtaps"), points, kind, sample_rate(fs, 2)))
    return taps if window is None else taps * get_window(window, numtaps, False)


def _bands(bands: ArrayLike, gains: Any, weight: ArrayLike) -> list[list[float]]:
    """A row for each: its two edges, the gains there, and its weight."""
    edges = np.ravel(host(bands))
    weights = np.ones(len(edges) // 2) if weight is None else np.ravel(host(weight))
    if not len(edges) == gains.size == 2 * len(weights):
        raise ValueError(f"{len(edges)} edges do not make one band for each gain and each weight")
    return list(np.column_stack([edges.reshape(-1, 2), gains.reshape(-1, 2), weights]).tolist())


def firls(
    numtaps: int, bands: ArrayLike, desired: ArrayLike, *, weight: ArrayLike = None, fs: float | None = None
) -> Array:
    """The odd number of taps with the least weighted square error. `desired` has the gain at each edge."""
    if numtaps % 2 == 0:
        raise ValueError(f"numtaps must be odd, not {numtaps}")
    return asarray(
        _core.firls(as_count(numtaps, "numtaps"), _bands(bands, host(desired), weight), sample_rate(fs, 2))
    )


def remez(
    numtaps: int,
    bands: ArrayLike,
    desired: ArrayLike,
    *,
    weight: ArrayLike = None,
    type: str = "bandpass",
    maxiter: int = 25,
    grid_density: int = 16,
    fs: float | None = None,
) -> Array:
    """The taps with the least peak of weighted error. `desired` has a gain for each band.

    It finds the peaks between the points of its grid, and iterates until they are level.
    """
    if (maxiter, grid_density) != (25, 16):
        unsupported("`maxiter` or `grid_density`")
    rows = _bands(bands, np.repeat(host(desired), 2), weight)
    return asarray(_core.remez(as_count(numtaps, "numtaps"), rows, type, sample_rate(fs, 1)))


def minimum_phase(
    h: ArrayLike, method: str = "homomorphic", n_fft: None = None, *, half: bool = True
) -> Array:
    """The taps with the least delay whose gain is that of `h`, or with `half` its square root."""
    if np.iscomplexobj(h) or np.size(h) <= 2 or method not in ("homomorphic", "hilbert"):
        raise ValueError("minimum_phase takes three or more real taps, and the method 'homomorphic'")
    if method == "hilbert":
        unsupported("the method 'hilbert'")
    refuse(n_fft=n_fft)
    return asarray(_core.minimum_phase(vector(h, "h"), half))


def root_raised_cosine(numtaps: int, samples_per_symbol: float, roll_off: float) -> Array:
    """A root-raised-cosine pulse with unit energy. SciPy has none."""
    return asarray(_core.root_raised_cosine(as_count(numtaps, "numtaps"), samples_per_symbol, roll_off))


def mel_filters(
    count: int,
    n_fft: int,
    fs: float,
    *,
    fmin: float = 0.0,
    fmax: float | None = None,
    scale: str = "slaney",
    dtype: DTypeLike = np.float32,
    device: DeviceLike = None,
) -> Array:
    """The `(n_fft // 2 + 1, count)` weights of triangular filters on the "slaney" or the "htk" mel scale."""
    band = fmin, fs / 2 if fmax is None else fmax
    return _core.mel_filters(
        as_count(count, "count"), as_count(n_fft, "n_fft"), band, scale, fs, dtype, device
    )

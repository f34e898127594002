"""Short-time transforms, and estimates of power. A real signal's spectrum is one-sided by default."""

import math
from typing import Any

import numpy as np

from .. import _core
from .._arguments import ArrayLike, along, as_axis
from .._core import Array
from .._creation import arange, asarray, empty, samples
from .._dtypes import real_type, result_type
from .._elementwise import angle
from .._manipulation import broadcast_shapes, concat, moveaxis, resized, side_by_side
from ._frames import Detrend, Frames, as_window

__all__ = ["coherence", "csd", "istft", "lombscargle", "periodogram", "spectrogram", "stft", "welch"]

Estimate = tuple[Array, Array]
Picture = tuple[Array, Array, Array]


def _rows(signals: list[ArrayLike], axis: int, is_onesided: bool = True) -> list[Array]:
    """With `axis` last, in one type and of one length. They are complex if both sides are wanted."""
    arrays = side_by_side(signals)
    dtype = result_type(*arrays, np.float32 if is_onesided else np.complex64)
    rows = [moveaxis(asarray(x, dtype), axis, -1) for x in arrays]
    lengths = [x.shape[-1] for x in rows]
    return [resized(x, x.ndim - 1, min(lengths) and max(lengths)) for x in rows]


def _averaged(
    rows: list[Array], fs: float, window: Any, nperseg: int | None, noverlap: int | None, nfft: int | None,
    detrend: Detrend, axis: int, estimate: Any,
) -> Estimate:  # fmt: skip
    """`estimate` takes the engine's frames and the signals."""
    shape = broadcast_shapes(*(x.shape for x in rows))
    if 0 in shape:
        nothing = moveaxis(empty(shape, real_type(rows[0].dtype), device=rows[0].device), -1, axis)
        return nothing, nothing
    frames = Frames.of(as_window(window, nperseg, rows[0], shape[-1]), noverlap, nfft)
    spectra = estimate(frames.engine(detrend), *(frames.prepared(x, detrend) for x in rows))
    return frames.frequencies(rows[0], fs), moveaxis(spectra, -1, axis)


def welch(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> Estimate:
    """The frequencies, and the power at each, averaged over frames of `nperseg`, which is 256 by default."""

    def estimate(engine: _core.Stft, x: Array) -> Array:
        return engine.welch(x, None, fs, scaling, average)

    return _averaged(
        _rows([x], axis, return_onesided), fs, window, nperseg, noverlap, nfft, detrend, axis, estimate
    )


def csd(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> Estimate:
    """Like `welch`, for the conjugate of the spectrum of `x` times that of `y`. The shorter is padded."""

    def estimate(engine: _core.Stft, x: Array, y: Array) -> Array:
        return engine.welch(x, y, fs, scaling, average)

    if y is x:
        return welch(x, fs, window, nperseg, noverlap, nfft, detrend, return_onesided, scaling, axis, average)
    rows = _rows([x, y], axis, return_onesided)
    return _averaged(rows, fs, window, nperseg, noverlap, nfft, detrend, axis, estimate)


def coherence(
    x: ArrayLike,
    y: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    axis: int = -1,
) -> Estimate:
    """The frequencies, and the magnitude-squared coherence at each, from the frames of `welch`."""
    return _averaged(
        _rows([x, y], axis), fs, window, nperseg, noverlap, nfft, detrend, axis, _core.Stft.coherence
    )


def periodogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = "boxcar",
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
) -> Estimate:
    """`welch` of one frame: the whole signal, cut or padded to `nfft`."""
    x = asarray(x)
    x = x[along(as_axis(axis, x.ndim), slice(nfft))]
    window = "boxcar" if window is None else window
    return welch(x, fs, window, x.shape[axis], 0, nfft, detrend, return_onesided, scaling, axis)


def _picture(frames: Frames, x: Array, spectra: Array, fs: float, first: float, axis: int) -> Picture:
    """The bins take the place of `axis`, and the frames come last."""
    times = (arange(spectra.shape[-2], device=x.device) * frames.hop + first) / fs
    return frames.frequencies(x, fs), times, moveaxis(spectra, -1, as_axis(axis, x.ndim))


def spectrogram(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = ("tukey_periodic", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    mode: str = "psd",
) -> Picture:
    """The frequencies, the times, and the power of each frame. By default they overlap by an eighth.

    `mode` may ask for the "complex" transforms instead, or their "magnitude", "angle" or unwrapped "phase".
    """
    if mode not in ("psd", "complex", "magnitude", "angle", "phase") or scaling not in (
        "density",
        "spectrum",
    ):
        raise ValueError(f"a spectrogram has no mode {mode!r} with the scaling {scaling!r}")
    (x,) = _rows([x], axis, return_onesided)
    window = as_window(window, nperseg, x, x.shape[-1])
    frames = Frames.of(window, window.size // 8 if noverlap is None else noverlap, nfft)
    engine, prepared = frames.engine(detrend), frames.prepared(x, detrend)
    if mode == "psd":
        spectra = engine.spectrogram(prepared, fs, scaling)
    else:
        spectra = engine.forward(prepared) / frames.gain(scaling, fs)
        spectra = spectra if mode == "complex" else abs(spectra) if mode == "magnitude" else angle(spectra)
        spectra = _core.unwrap(spectra, spectra.ndim - 1, math.tau) if mode == "phase" else spectra
    return _picture(frames, x, spectra, fs, window.size / 2, axis)


def _extended(x: Array, boundary: str, width: int) -> Array:
    if boundary == "odd":
        return concat(
            [2 * x[..., :1] - x[..., width:0:-1], x, 2 * x[..., -1:] - x[..., -2 : -width - 2 : -1]], -1
        )
    edges = {"zeros": "constant", "even": "reflect", "constant": "edge"}
    if boundary not in edges:
        raise ValueError(f"boundary must be 'odd', None or one of {list(edges)}, not {boundary!r}")
    return _core.pad(x, x.ndim - 1, (width, width), edges[boundary], 0)


def _check_scaling(scaling: str) -> None:
    if scaling not in ("spectrum", "psd"):
        raise ValueError(f"scaling must be 'spectrum' or 'psd', not {scaling!r}")


def stft(
    x: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Detrend = False,
    return_onesided: bool = True,
    boundary: str | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: str = "spectrum",
) -> Picture:
    """The frequencies, the times, and the transform of each windowed frame."""
    _check_scaling(scaling)
    (x,) = _rows([x], axis, return_onesided)
    frames = Frames.of(as_window(window, nperseg, x, x.shape[-1]), noverlap, nfft)
    length = frames.window.size
    if boundary is not None:
        x = _extended(x, boundary, length // 2)
    if padded:
        x = resized(x, x.ndim - 1, x.shape[-1] + (length - x.shape[-1]) % frames.hop % length)
    spectra = frames.engine(detrend).forward(frames.prepared(x, detrend)) * (1 / frames.gain(scaling, fs))
    return _picture(frames, x, spectra, fs, length / 2 if boundary is None else 0, axis)


def istft(
    Zxx: ArrayLike,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool | str | None = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: str = "spectrum",
) -> Estimate:
    """The times, and the signal whose `stft` is nearest to `Zxx`. Frames that leave gaps are an error."""
    _check_scaling(scaling)
    spectra = samples(Zxx)
    spectra = moveaxis(asarray(spectra, result_type(spectra, np.complex64)), (time_axis, freq_axis), (-2, -1))
    usual = 2 * (spectra.shape[-1] - 1) if input_onesided else spectra.shape[-1]
    window = as_window(window, usual if nperseg is None else nperseg, spectra, None)
    if nfft is None:
        nfft = window.size if input_onesided and window.size == usual + 1 else usual
    frames = Frames.of(window, noverlap, nfft)
    bins = resized(spectra, spectra.ndim - 1, nfft // 2 + 1 if input_onesided else nfft)
    x = frames.engine().inverse(bins, bool(input_onesided)) * frames.gain(scaling, fs)
    if boundary:
        x = x[..., window.size // 2 : x.shape[-1] - window.size // 2]
    time, frequency = (as_axis(axis, spectra.ndim) for axis in (time_axis, freq_axis))
    return arange(x.shape[-1], device=x.device) / fs, moveaxis(x, -1, time - (frequency < time))


def lombscargle(
    x: ArrayLike,
    y: ArrayLike,
    freqs: ArrayLike,
    *,
    precenter: bool = False,
    normalize: bool | str = False,
    weights: ArrayLike = None,
    floating_mean: bool = False,
) -> Array:
    """The power of the best sinusoid at each angular frequency, through the samples `y` at the times `x`.

    `normalize` may ask for its share of the whole, with True or "normalize", or for its "amplitude".
    """
    times, values, angular = (asarray(each, np.float64) for each in side_by_side([x, y, freqs]))
    if values.shape != times.shape or not (values.size and angular.size):
        raise ValueError(
            f"shapes {times.shape}, {values.shape} and {angular.shape} are not times, samples and frequencies"
        )
    weights = None if weights is None else asarray(weights, np.float64, device=times.device)
    result = ("normalize" if normalize else "power") if isinstance(normalize, bool) else str(normalize)
    values = values - values.mean() if precenter else values
    return _core.lomb_scargle(times, values, angular, weights, floating_mean, result)

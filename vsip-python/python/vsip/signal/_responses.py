"""A filter's response. `worN` is the frequencies, or how many to spread from 0 up to `fs / 2`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arguments import ArrayLike, as_count, unsupported
from .._core import Array, TransferFunction
from .._creation import asarray
from .._elementwise import exp
from .._manipulation import reshape
from ._coefficients import as_roots, host, polynomial, sample_rate, sections

__all__ = ["freqs", "freqs_zpk", "freqz", "freqz_sos", "freqz_zpk", "group_delay", "sosfreqz"]

Response = tuple[Array, Array]
Plot = Callable[[Array, Array], object] | None


def _is_count(worN: Any) -> bool:
    return worN is None or (np.ndim(worN) == 0 and host(worN).dtype.kind in "iu")


def _given(frequencies: ArrayLike) -> Any:
    if np.iscomplexobj(frequencies):
        unsupported("complex frequencies")
    return np.atleast_1d(host(frequencies))


def _digital_grid(worN: Any, whole: bool, rate: float, has_end: bool = False) -> Any:
    if not _is_count(worN):
        return _given(worN)
    count = as_count(512 if worN is None else worN, "worN")
    return np.linspace(0, rate if whole else rate / 2, count, endpoint=has_end and not whole)


def _analog_grid(system: TransferFunction, worN: Any) -> Any:
    """Whole decades, from well below the lowest root to well above the highest."""
    if not _is_count(worN):
        return _given(worN)
    zeros, poles, _ = system.roots()
    roots = np.array(
        [root for root in (poles or [-1000 + 0j]) + [z for z in zeros if abs(z) < 1e5] if root.imag >= 0]
    )
    decays = abs(roots.real + (abs(roots) < 1e-10))
    low = round(math.log10(0.1 * min(decays + 2 * roots.imag)) - 0.5)
    high = round(math.log10(max(3 * decays + 1.5 * roots.imag)) + 0.5)
    return np.logspace(low, high, as_count(200 if worN is None else worN, "worN"))


def _response(system: TransferFunction, grid: Any, rate: float | None, plot: Plot = None) -> Response:
    response = asarray(grid), reshape(system.response(grid.ravel().tolist(), rate, None), grid.shape)
    if plot is not None:
        plot(*response)
    return response


def _ratio(b: ArrayLike, a: ArrayLike, is_analog: bool) -> TransferFunction:
    return TransferFunction(polynomial(b, "b"), polynomial(a, "a"), is_analog)


def freqz(
    b: ArrayLike,
    a: ArrayLike = 1,
    worN: Any = 512,
    whole: bool = False,
    plot: Plot = None,
    fs: float = math.tau,
    include_nyquist: bool = False,
) -> Response:
    """The frequencies, and a digital filter's complex gain at each."""
    rate = sample_rate(fs)
    return _response(_ratio(b, a, False), _digital_grid(worN, whole, rate, include_nyquist), rate, plot)


def freqz_sos(sos: ArrayLike, worN: Any = 512, whole: bool = False, fs: float = math.tau) -> Response:
    """`freqz` of second-order sections."""
    system, rate = TransferFunction.from_sections(asarray(sections(sos), complex)), sample_rate(fs)
    return _response(system, _digital_grid(worN, whole, rate), rate)


sosfreqz = freqz_sos


def freqz_zpk(
    z: ArrayLike, p: ArrayLike, k: float, worN: Any = 512, whole: bool = False, fs: float = math.tau
) -> Response:
    """`freqz` of zeros, poles and a gain."""
    roots, rate = as_roots(z, p, k), sample_rate(fs)
    frequencies, gains = _response(
        TransferFunction.from_roots(roots, False), _digital_grid(worN, whole, rate), rate
    )
    # The engine delays a filter with more zeros than poles until it is causal, and SciPy does not.
    delay = max(len(roots[0]) - len(roots[1]), 0)
    return frequencies, gains * exp(1j * math.tau * delay / rate * frequencies) if delay else gains


def group_delay(
    system: tuple[ArrayLike, ArrayLike], w: Any = 512, whole: bool = False, fs: float = math.tau
) -> Response:
    """The frequencies, and the group delay in samples at each, of the digital filter `(b, a)`."""
    rate = sample_rate(fs)
    grid = _digital_grid(w, whole, rate)
    return asarray(grid), reshape(
        _ratio(*system, False).group_delay(grid.ravel().tolist(), rate, None), grid.shape
    )


def freqs(b: ArrayLike, a: ArrayLike, worN: Any = 200, plot: Plot = None) -> Response:
    """Angular frequencies, and an analogue filter's complex gain at each."""
    system = _ratio(b, a, True)
    return _response(system, _analog_grid(system, worN), None, plot)


def freqs_zpk(z: ArrayLike, p: ArrayLike, k: float, worN: Any = 200) -> Response:
    """`freqs` of zeros, poles and a gain."""
    system = TransferFunction.from_roots(as_roots(z, p, k), True)
    return _response(system, _analog_grid(system, worN), None)

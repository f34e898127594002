"""NumPy's own functions for signals."""

import math

import numpy as np

from . import _core, signal
from ._arguments import ArrayLike, as_axis
from ._core import Array
from ._creation import asarray, in_precision, samples
from ._elementwise import where
from ._manipulation import atleast_1d, together
from .signal import windows

__all__ = [
    "bartlett", "blackman", "convolve", "correlate", "hamming", "hanning", "interp", "kaiser", "unwrap",
]  # fmt: skip


def _vectors(a: ArrayLike, v: ArrayLike) -> list[Array]:
    vectors = [atleast_1d(x) for x in together([a, v])]
    if any(x.ndim != 1 or x.size == 0 for x in vectors):
        raise ValueError("both arguments must be vectors that are not empty")
    return vectors


def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> Array:
    """The convolution of two vectors. With "same" it has the length of the longer."""
    longer, shorter = sorted(_vectors(a, v), key=len, reverse=True)
    return signal.convolve(longer, shorter, mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> Array:
    """The cross-correlation of two vectors. With "same" it has the length of the longer."""
    a, v = _vectors(a, v)
    return signal.correlate(a, v, mode) if len(a) >= len(v) else signal.correlate(v, a, mode)[::-1].conj()


def interp(
    x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: ArrayLike = None, right: ArrayLike = None
) -> Array:
    """The values at `x` of the straight lines through the points `(xp, fp)`. `xp` must ascend."""
    at, knots = (asarray(each, np.float64) for each in together([x, xp]))
    values = _core.interpolate(in_precision(fp, np.float64, at.device), knots, at)
    values = values if left is None else where(at < knots[0], left, values)
    return values if right is None else where(at > knots[-1], right, values)


def unwrap(p: ArrayLike, *, axis: int = -1, period: float = math.tau) -> Array:
    """Phases with whole periods added, so that no neighbours differ by more than half of one."""
    phases = samples(p)
    return _core.unwrap(phases, as_axis(axis, phases.ndim), period)


def hanning(M: int) -> Array:
    """The symmetric Hann window."""
    return windows.hann(M)


def hamming(M: int) -> Array:
    """The symmetric Hamming window."""
    return windows.hamming(M)


def blackman(M: int) -> Array:
    """The symmetric Blackman window."""
    return windows.blackman(M)


def bartlett(M: int) -> Array:
    """The symmetric triangular window that reaches 0."""
    return windows.bartlett(M)


def kaiser(M: int, beta: float) -> Array:
    """The symmetric Kaiser window."""
    return windows.kaiser(M, beta)

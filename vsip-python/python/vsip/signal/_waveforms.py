"""Chirps, square and sawtooth waves, and maximum-length sequences."""

import math

import numpy as np

from .. import _core
from .._arguments import ArrayLike, as_count, unsupported
from .._core import Array
from .._creation import asarray, samples
from ._coefficients import vector

__all__ = ["chirp", "max_len_seq", "sawtooth", "square"]

_SWEEPS = {
    **dict.fromkeys(["lin", "li"], "linear"),
    **dict.fromkeys(["quad", "q"], "quadratic"),
    **dict.fromkeys(["log", "lo"], "logarithmic"),
    "hyp": "hyperbolic",
}


def chirp(
    t: ArrayLike,
    f0: float,
    t1: float,
    f1: float,
    method: str = "linear",
    phi: float = 0,
    vertex_zero: bool = True,
    *,
    complex: bool = False,
) -> Array:
    """A cosine whose frequency goes from `f0` at time 0 to `f1` at `t1`, from a phase of `phi` degrees.

    `method` is "linear", "quadratic", "logarithmic" or "hyperbolic".
    """
    sweep = _SWEEPS.get(method, method)
    sweep = "quadratic to vertex" if sweep == "quadratic" and not vertex_zero else sweep
    return _core.chirp(samples(t), sweep, (f0, f1, t1), math.radians(phi), complex)


def _share(share: ArrayLike, name: str) -> float:
    if np.ndim(share):
        unsupported(f"an array as `{name}`")
    return float(share)


def square(t: ArrayLike, duty: float = 0.5) -> Array:
    """1 for the first `duty` of each period of 2 pi, and -1 for the rest."""
    return _core.square(asarray(t, np.float64), _share(duty, "duty"))


def sawtooth(t: ArrayLike, width: float = 1) -> Array:
    """Rises from -1 to 1 over the first `width` of each period of 2 pi, and falls back over the rest."""
    return _core.sawtooth(asarray(t, np.float64), _share(width, "width"))


def max_len_seq(
    nbits: int, state: ArrayLike = None, length: int | None = None, taps: ArrayLike = None
) -> tuple[Array, Array]:
    """The bits of a maximum-length sequence, one period by default, and the register after them."""
    nbits, register = as_count(nbits, "nbits"), None
    if not 2 <= nbits <= 64:
        raise ValueError(f"a register has from 2 to 64 bits, not {nbits}")
    if state is not None:
        bits = vector(state, "state")
        if len(bits) != nbits:
            raise ValueError(f"a register of {nbits} bits cannot hold a state of {len(bits)}")
        register = sum(bool(bit) << place for place, bit in enumerate(bits))
    taps = None if taps is None else sorted({as_count(tap, "a tap") for tap in vector(taps, "taps")})
    length = as_count(2**nbits - 1 if length is None else length, "length")
    sequence, register = _core.max_len_sequence(nbits, taps, register, length, None)
    return asarray(sequence, np.int8), asarray([register >> place & 1 for place in range(nbits)], np.int8)

"""Converts a filter among its forms, and moves an analogue one to another band or to the z-plane."""

import math

import numpy as np

from .. import _core
from .._arguments import ArrayLike, unsupported
from .._core import Array, TransferFunction
from .._creation import asarray
from .._dtypes import sample_type
from ._coefficients import Roots, Zpk, as_roots, from_roots, polynomial, sample_rate, sections

__all__ = [
    "bilinear", "bilinear_zpk", "lp2bp", "lp2bp_zpk", "lp2bs", "lp2bs_zpk", "lp2hp", "lp2hp_zpk", "lp2lp",
    "lp2lp_zpk", "normalize", "sos2tf", "sos2zpk", "tf2sos", "tf2zpk", "zpk2sos", "zpk2tf",
]  # fmt: skip

Polynomials = tuple[Array, Array]


def _factored(b: ArrayLike, a: ArrayLike) -> Roots:
    # As in SciPy, both are in descending powers, which is the engine's analogue form.
    return TransferFunction(polynomial(b, "b"), polynomial(a, "a"), True).roots()


def expanded(roots: Roots) -> Polynomials:
    b, a = TransferFunction.from_roots(roots, True).coefficients()
    return asarray(b), asarray(a)


def paired(roots: Roots, pairing: str | None = None, analog: bool = False) -> Array:
    if pairing not in (None, "nearest", "keep_odd", "minimal"):
        raise ValueError(f"pairing must be 'nearest', 'keep_odd' or 'minimal', not {pairing!r}")
    if analog or pairing not in (None, "nearest"):
        unsupported("analogue sections, or any pairing but 'nearest'")
    zeros, poles, gain = roots
    # SciPy puts the missing roots at the origin.
    padded = zeros + [0j] * (len(poles) - len(zeros)), poles + [0j] * (len(zeros) - len(poles)), gain
    return asarray(TransferFunction.from_roots(padded, False).sections())


def normalize(b: ArrayLike, a: ArrayLike) -> Polynomials:
    """`b` and `a` without their leading zeros, over the first of `a`."""
    numerator, denominator = (
        np.trim_zeros(np.array(side), "f") for side in (polynomial(b, "b"), polynomial(a, "a"))
    )
    if not denominator.size:
        raise ValueError("a denominator needs a coefficient that is not 0")
    return asarray(numerator / denominator[0] if numerator.size else [0.0]), asarray(
        denominator / denominator[0]
    )


def tf2zpk(b: ArrayLike, a: ArrayLike) -> Zpk:
    """The zeros, the poles and the gain of a ratio of polynomials."""
    return from_roots(_factored(b, a))


def zpk2tf(z: ArrayLike, p: ArrayLike, k: float) -> Polynomials:
    """The polynomials that have these roots and this gain. They must be real."""
    return expanded(as_roots(z, p, k))


def zpk2sos(
    z: ArrayLike, p: ArrayLike, k: float, pairing: str | None = None, *, analog: bool = False
) -> Array:
    """Second-order sections. The poles nearest to the unit circle take their nearest zeros, and come last."""
    return paired(as_roots(z, p, k), pairing, analog)


def tf2sos(b: ArrayLike, a: ArrayLike, pairing: str | None = None, *, analog: bool = False) -> Array:
    """`zpk2sos` of a ratio of polynomials."""
    return paired(_factored(b, a), pairing, analog)


def sos2tf(sos: ArrayLike) -> Polynomials:
    """The products of the sections' numerators and of their denominators."""
    rows = sections(sos)
    b, a = (side + [0.0] * (2 * len(rows) + 1 - len(side)) for side in _cascaded(rows).coefficients())
    return asarray(b, sample_type(rows)), asarray(a, sample_type(rows))


def sos2zpk(sos: ArrayLike) -> Zpk:
    """Two zeros and two poles for each section, and the gain."""
    zeros, poles, gain = _cascaded(sections(sos)).roots()
    return asarray(zeros + [0j] * (len(poles) - len(zeros))), asarray(poles), gain


def _cascaded(rows: Array) -> TransferFunction:
    return TransferFunction.from_sections(asarray(rows, np.complex128))


def _edges(wo: float, bw: float) -> list[float]:
    high = math.hypot(wo, bw / 2) + bw / 2
    return [wo * wo / high, high]


def lp2lp_zpk(z: ArrayLike, p: ArrayLike, k: float, wo: float = 1.0) -> Zpk:
    """Moves the edge of an analogue low pass from 1 to `wo`, in radians a second."""
    return from_roots(_core.to_band(as_roots(z, p, k), "lowpass", [wo]))


def lp2hp_zpk(z: ArrayLike, p: ArrayLike, k: float, wo: float = 1.0) -> Zpk:
    """Makes an analogue low pass with its edge at 1 a high pass with its edge at `wo`."""
    return from_roots(_core.to_band(as_roots(z, p, k), "highpass", [wo]))


def lp2bp_zpk(z: ArrayLike, p: ArrayLike, k: float, wo: float = 1.0, bw: float = 1.0) -> Zpk:
    """Makes an analogue low pass with its edge at 1 a band pass about `wo`, of width `bw`."""
    return from_roots(_core.to_band(as_roots(z, p, k), "bandpass", _edges(wo, bw)))


def lp2bs_zpk(z: ArrayLike, p: ArrayLike, k: float, wo: float = 1.0, bw: float = 1.0) -> Zpk:
    """Makes an analogue low pass with its edge at 1 a band stop about `wo`, of width `bw`."""
    return from_roots(_core.to_band(as_roots(z, p, k), "bandstop", _edges(wo, bw)))


def lp2lp(b: ArrayLike, a: ArrayLike, wo: float = 1.0) -> Polynomials:
    """`lp2lp_zpk` of a ratio of polynomials."""
    return expanded(_core.to_band(_factored(b, a), "lowpass", [wo]))


def lp2hp(b: ArrayLike, a: ArrayLike, wo: float = 1.0) -> Polynomials:
    """`lp2hp_zpk` of a ratio of polynomials."""
    return expanded(_core.to_band(_factored(b, a), "highpass", [wo]))


def lp2bp(b: ArrayLike, a: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> Polynomials:
    """`lp2bp_zpk` of a ratio of polynomials."""
    return expanded(_core.to_band(_factored(b, a), "bandpass", _edges(wo, bw)))


def lp2bs(b: ArrayLike, a: ArrayLike, wo: float = 1.0, bw: float = 1.0) -> Polynomials:
    """`lp2bs_zpk` of a ratio of polynomials."""
    return expanded(_core.to_band(_factored(b, a), "bandstop", _edges(wo, bw)))


def bilinear_zpk(z: ArrayLike, p: ArrayLike, k: float, fs: float) -> Zpk:
    """The digital filter that the bilinear transform makes of an analogue one."""
    return from_roots(_core.bilinear(as_roots(z, p, k), sample_rate(fs)))


def bilinear(b: ArrayLike, a: ArrayLike, fs: float = 1.0) -> Polynomials:
    """`bilinear_zpk` of a ratio of polynomials."""
    return expanded(_core.bilinear(_factored(b, a), sample_rate(fs)))

"""Designs recursive filters.

Digital frequencies are in the units of `fs`, which is 2 by default, and analogue ones in radians a second.
Ripples and attenuations are in decibels. `output` is "ba", "zpk" or "sos", of which the last is the most
accurate to filter with.
"""

import math
from typing import Any

import numpy as np

from .. import _core
from .._arguments import ArrayLike, DeviceLike, as_count, refuse
from .._core import Array
from .._creation import asarray
from ._coefficients import Roots, Zpk, from_roots, sample_rate, vector
from ._forms import expanded, paired

__all__ = [
    "bessel", "besselap", "buttap", "butter", "buttord", "cheb1ap", "cheb1ord", "cheb2ap", "cheb2ord",
    "cheby1", "cheby2", "ellip", "ellipap", "ellipord", "iircomb", "iirdesign", "iirfilter", "iirnotch",
    "iirpeak",
]  # fmt: skip

_BANDS = {
    **dict.fromkeys(["lowpass", "low", "lp", "l"], "lowpass"),
    **dict.fromkeys(["highpass", "high", "hp", "h"], "highpass"),
    **dict.fromkeys(["bandpass", "band", "pass", "bp"], "bandpass"),
    **dict.fromkeys(["bandstop", "bands", "stop", "bs"], "bandstop"),
}
_FAMILIES = {
    **dict.fromkeys(["butter", "butterworth"], "butter"),
    **dict.fromkeys(["cheby1", "chebyshev1", "chebyshevi"], "cheby1"),
    **dict.fromkeys(["cheby2", "chebyshev2", "chebyshevii"], "cheby2"),
    **dict.fromkeys(["ellip", "elliptic", "cauer"], "ellip"),
    **dict.fromkeys(["bessel", "bessel_phase", "bessel_delay", "bessel_mag"], "bessel"),
}


def _known(names: dict[str, str], name: str, what: str) -> str:
    if name.lower() not in names:
        raise ValueError(f"{what} must be one of {sorted(set(names.values()))}, not {name!r}")
    return names[name.lower()]


def _prototype(
    family: str, N: int, rp: float | None = None, rs: float | None = None, norm: str = "phase"
) -> Roots:
    has_ripple = family in ("cheby1", "ellip")
    if (has_ripple and rp is None) or (family in ("cheby2", "ellip") and rs is None):
        raise ValueError(f"a filter of the family {family!r} needs its ripple `rp` or its attenuation `rs`")
    if as_count(N, "the order") == 0:
        return [], [], 10 ** (-(rp or 0) / 20) if has_ripple else 1.0
    return _core.analog_filter(int(N), family, rp or 0, rs or 0, norm)


def _rate(analog: bool, fs: float | None) -> float | None:
    if analog and fs is not None:
        raise ValueError("an analogue filter has no fs")
    return None if analog else sample_rate(fs, 2)


def iirfilter(
    N: int,
    Wn: ArrayLike,
    rp: float | None = None,
    rs: float | None = None,
    btype: str = "band",
    analog: bool = False,
    ftype: str = "butter",
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """A filter of the family `ftype` and the order `N`, with its edges at `Wn`."""
    band, rate, edges = _known(_BANDS, btype, "btype"), _rate(analog, fs), vector(Wn, "Wn")
    prototype = _prototype(
        _known(_FAMILIES, ftype, "ftype"), N, rp, rs, ftype.lower().partition("_")[2] or "phase"
    )
    if rate is None:
        roots = _core.to_band(prototype, band, edges)
    elif all(0 < edge < rate / 2 for edge in edges):
        warped = [math.tan(math.pi * edge / rate) for edge in edges]
        roots = _core.bilinear(_core.to_band(prototype, band, warped), 0.5)
    else:
        raise ValueError(f"the edges must lie between 0 and {rate / 2}, which is half of fs, not {Wn}")
    if output not in ("ba", "zpk", "sos"):
        raise ValueError(f"output must be 'ba', 'zpk' or 'sos', not {output!r}")
    if output == "zpk":
        return from_roots(roots, has_complex_poles=True)
    return paired(roots, analog=analog) if output == "sos" else expanded(roots)


def butter(
    N: int,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """Butterworth's filter, which has the flattest pass band, and is 3 dB down at `Wn`."""
    return iirfilter(N, Wn, None, None, btype, analog, "butter", output, fs)


def cheby1(
    N: int,
    rp: float,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """Chebyshev's first kind, with equal ripples of `rp` in the pass band, which ends at `Wn`."""
    return iirfilter(N, Wn, rp, None, btype, analog, "cheby1", output, fs)


def cheby2(
    N: int,
    rs: float,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """Chebyshev's second kind, with equal ripples `rs` down in the stop band, which starts at `Wn`."""
    return iirfilter(N, Wn, None, rs, btype, analog, "cheby2", output, fs)


def ellip(
    N: int,
    rp: float,
    rs: float,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """The elliptic filter, with equal ripples in both bands. The pass band ends at `Wn`."""
    return iirfilter(N, Wn, rp, rs, btype, analog, "ellip", output, fs)


def bessel(
    N: int,
    Wn: ArrayLike,
    btype: str = "low",
    analog: bool = False,
    output: str = "ba",
    norm: str = "phase",
    fs: float | None = None,
) -> Any:
    """Bessel's filter, with the flattest delay. `norm` says what `Wn` marks: "phase", "delay" or "mag"."""
    return iirfilter(N, Wn, None, None, btype, analog, f"bessel_{norm}", output, fs)


def _placed(roots: Roots, xp: None, device: DeviceLike) -> Zpk:
    refuse(xp=xp)
    zeros, poles, gain = from_roots(roots)
    return asarray(zeros, device=device), asarray(poles, complex, device=device), gain


def buttap(N: int, *, xp: None = None, device: DeviceLike = None) -> Zpk:
    """The analogue low pass of `butter`, with its edge at 1."""
    return _placed(_prototype("butter", N), xp, device)


def cheb1ap(N: int, rp: float, *, xp: None = None, device: DeviceLike = None) -> Zpk:
    """The analogue low pass of `cheby1`, with its edge at 1."""
    return _placed(_prototype("cheby1", N, rp), xp, device)


def cheb2ap(N: int, rs: float, *, xp: None = None, device: DeviceLike = None) -> Zpk:
    """The analogue low pass of `cheby2`, with its edge at 1."""
    return _placed(_prototype("cheby2", N, rs=rs), xp, device)


def ellipap(N: int, rp: float, rs: float, *, xp: None = None, device: DeviceLike = None) -> Zpk:
    """The analogue low pass of `ellip`, with its edge at 1."""
    return _placed(_prototype("ellip", N, rp, rs), xp, device)


def besselap(N: int, norm: str = "phase", *, xp: None = None, device: DeviceLike = None) -> Zpk:
    """The analogue low pass of `bessel`, with its edge at 1."""
    return _placed(_prototype("bessel", N, norm=norm), xp, device)


def _least(
    family: str, wp: ArrayLike, ws: ArrayLike, gpass: float, gstop: float, analog: bool, fs: float | None
) -> tuple[int, Any, str]:
    """The order, the edges and the band."""
    order, band, edges = _core.least_order(
        family, vector(wp, "wp"), vector(ws, "ws"), gpass, gstop, _rate(analog, fs)
    )
    return order, np.float64(edges[0]) if len(edges) == 1 else asarray(edges), band


def buttord(
    wp: ArrayLike, ws: ArrayLike, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> tuple[int, Any]:
    """The least order and the `Wn` at which `butter` loses `gpass` to `wp` and `gstop` from `ws`."""
    return _least("butter", wp, ws, gpass, gstop, analog, fs)[:2]


def cheb1ord(
    wp: ArrayLike, ws: ArrayLike, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> tuple[int, Any]:
    """Like `buttord`, for `cheby1`."""
    return _least("cheby1", wp, ws, gpass, gstop, analog, fs)[:2]


def cheb2ord(
    wp: ArrayLike, ws: ArrayLike, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> tuple[int, Any]:
    """Like `buttord`, for `cheby2`."""
    return _least("cheby2", wp, ws, gpass, gstop, analog, fs)[:2]


def ellipord(
    wp: ArrayLike, ws: ArrayLike, gpass: float, gstop: float, analog: bool = False, fs: float | None = None
) -> tuple[int, Any]:
    """Like `buttord`, for `ellip`."""
    return _least("ellip", wp, ws, gpass, gstop, analog, fs)[:2]


def iirdesign(
    wp: ArrayLike,
    ws: ArrayLike,
    gpass: float,
    gstop: float,
    analog: bool = False,
    ftype: str = "ellip",
    output: str = "ba",
    fs: float | None = None,
) -> Any:
    """The filter of the least order that meets a specification, as for `buttord`."""
    order, edges, band = _least(_known(_FAMILIES, ftype, "ftype"), wp, ws, gpass, gstop, analog, fs)
    return iirfilter(order, edges, gpass, gstop, band, analog, ftype, output, fs)


def _sides(b: list[float], a: list[float], xp: None, device: DeviceLike) -> tuple[Array, Array]:
    refuse(xp=xp)
    return asarray(b, device=device), asarray(a, device=device)


def iirnotch(
    w0: float, Q: float, fs: float = 2.0, *, xp: None = None, device: DeviceLike = None
) -> tuple[Array, Array]:
    """`b` and `a` of a section that removes `w0`, and is 3 dB down over a width of `w0 / Q`."""
    row = _core.resonator(float(w0), float(Q), sample_rate(fs), False)
    return _sides(row[:3], row[3:], xp, device)


def iirpeak(
    w0: float, Q: float, fs: float = 2.0, *, xp: None = None, device: DeviceLike = None
) -> tuple[Array, Array]:
    """`b` and `a` of a section that passes `w0`, and is within 3 dB over a width of `w0 / Q`."""
    row = _core.resonator(float(w0), float(Q), sample_rate(fs), True)
    return _sides(row[:3], row[3:], xp, device)


def iircomb(
    w0: float,
    Q: float,
    ftype: str = "notch",
    fs: float = 2.0,
    *,
    pass_zero: bool = False,
    xp: None = None,
    device: DeviceLike = None,
) -> tuple[Array, Array]:
    """`b` and `a` of a comb of notches or peaks that are `w0` apart, which must divide `fs`."""
    kind = _known({"notch": "notch", "peak": "peak"}, ftype, "ftype")
    if not 0 < w0 < sample_rate(fs) / 2:
        raise ValueError(f"w0 must lie between 0 and half of fs, not {w0}")
    is_between = (kind == "notch") == bool(pass_zero)
    b, a = _core.iircomb(w0, Q, f"{kind} between" if is_between else kind, sample_rate(fs))
    return _sides(b, a, xp, device)

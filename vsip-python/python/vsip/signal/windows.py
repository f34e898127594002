"""The windows of `scipy.signal.windows`. With `sym=False` they are periodic, as spectral analysis wants."""

import math
import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from .. import _core
from .._arguments import ArrayLike, DeviceLike, as_count, refuse
from .._core import Array
from .._creation import arange, array, asarray, linspace, ones
from .._elementwise import cos, named
from ._coefficients import vector

__all__ = [
    "barthann", "bartlett", "blackman", "blackmanharris", "bohman", "boxcar", "chebwin", "cosine", "dpss",
    "exponential", "flattop", "gaussian", "general_cosine", "general_gaussian", "general_hamming",
    "get_window", "hamming", "hann", "kaiser", "kaiser_bessel_derived", "lanczos", "nuttall", "parzen",
    "taylor", "triang", "tukey",
]  # fmt: skip


class Plain(Protocol):
    def __call__(self, M: int, sym: bool = True, *, xp: None = None, device: DeviceLike = None) -> Array: ...


def _window(name: str, parameters: list[float], M: int, sym: bool, xp: None, device: DeviceLike) -> Array:
    refuse(xp=xp)
    length = as_count(M, "a window's length")
    return (
        ones(length, device=device)
        if length <= 1
        else _core.window(name, parameters, length, bool(sym), device)
    )


def _plain(name: str, doc: str) -> Plain:
    def window(M: int, sym: bool = True, *, xp: None = None, device: DeviceLike = None) -> Array:
        return _window(name, [], M, sym, xp, device)

    return named(window, name, doc)


barthann = _plain("barthann", "A blend of Bartlett's window and Hann's.")
bartlett = _plain("bartlett", "A triangle that reaches 0.")
blackman = _plain("blackman", "Three cosine terms: 0.42, 0.5 and 0.08.")
blackmanharris = _plain("blackmanharris", "Four cosine terms, with side lobes 92 dB down.")
bohman = _plain("bohman", "The convolution of two half periods of a cosine.")
boxcar = _plain("boxcar", "All ones.")
cosine = _plain("cosine", "Half a period of a cosine.")
flattop = _plain("flattop", "Five cosine terms, flat enough to read a tone's amplitude between bins.")
hamming = _plain("hamming", "A raised cosine that ends at 0.08.")
hann = _plain("hann", "A raised cosine that reaches 0.")
lanczos = _plain("lanczos", "The main lobe of a sinc.")
nuttall = _plain("nuttall", "Nuttall's four cosine terms, with side lobes 98 dB down.")
parzen = _plain("parzen", "A cubic B-spline.")
triang = _plain("triang", "A triangle that stops short of 0.")


def chebwin(M: int, at: float, sym: bool = True, *, xp: None = None, device: DeviceLike = None) -> Array:
    """Dolph and Chebyshev's window, with every side lobe `at` decibels down."""
    return _window("chebwin", [abs(at)], M, sym, xp, device)


def exponential(
    M: int,
    center: float | None = None,
    tau: float = 1.0,
    sym: bool = True,
    *,
    xp: None = None,
    device: DeviceLike = None,
) -> Array:
    """`exp(-abs(n - center) / tau)`. Only a periodic one may have a centre other than its middle."""
    return _window("exponential", [tau] if center is None else [tau, center], M, sym, xp, device)


def gaussian(M: int, std: float, sym: bool = True, *, xp: None = None, device: DeviceLike = None) -> Array:
    """A Gaussian with this standard deviation, in samples."""
    return _window("gaussian", [std], M, sym, xp, device)


def general_gaussian(
    M: int, p: float, sig: float, sym: bool = True, *, xp: None = None, device: DeviceLike = None
) -> Array:
    """`exp(-abs(n / sig) ** (2 * p) / 2)`, at `n` samples from the middle."""
    return _window("general_gaussian", [p, sig], M, sym, xp, device)


def general_cosine(M: int, a: ArrayLike, sym: bool = True) -> Array:
    """A sum of cosines about the middle, with the weights `a`. The first is the constant."""
    length, weights = as_count(M, "a window's length"), vector(a, "a")
    if length <= 1:
        return ones(length)
    angles = linspace(-math.pi, math.pi, length, endpoint=bool(sym))
    return (cos(angles[:, None] * arange(len(weights))) * weights).sum(1)


def general_hamming(
    M: int, alpha: float, sym: bool = True, *, xp: None = None, device: DeviceLike = None
) -> Array:
    """A raised cosine with this constant term."""
    return _window("general_hamming", [alpha], M, sym, xp, device)


def kaiser(M: int, beta: float, sym: bool = True, *, xp: None = None, device: DeviceLike = None) -> Array:
    """Kaiser's window. `beta` is from 0, for a rectangle, to 700."""
    return _window("kaiser", [abs(beta)], M, sym, xp, device)


def kaiser_bessel_derived(
    M: int, beta: float, *, sym: bool = True, xp: None = None, device: DeviceLike = None
) -> Array:
    """The window for the MDCT that is derived from Kaiser's. It is only symmetric, and of an even length."""
    if not sym or M % 2:
        raise ValueError("a Kaiser-Bessel derived window is only symmetric, and of an even length")
    return _window("kaiser_bessel_derived", [beta], M, sym, xp, device)


def taylor(
    M: int,
    nbar: int = 4,
    sll: float = 30,
    norm: bool = True,
    sym: bool = True,
    *,
    xp: None = None,
    device: DeviceLike = None,
) -> Array:
    """Taylor's window, with `nbar - 1` level side lobes `sll` decibels down. With `norm` its middle is 1."""
    window = _window("taylor", [nbar, sll], M, sym, xp, device)
    if norm or M <= 1:
        return window
    # Over enough points its cosines sum to 0, which leaves the constant term, and that should be 1.
    return window / _window("taylor", [nbar, sll], 2 * nbar, True, xp, device).mean()


def tukey(
    M: int, alpha: float = 0.5, sym: bool = True, *, xp: None = None, device: DeviceLike = None
) -> Array:
    """Flat, but for cosine tapers over a share `alpha` of it."""
    return _window("tukey", [min(max(alpha, 0), 1)], M, sym, xp, device)


def dpss(
    M: int,
    NW: float,
    Kmax: int | None = None,
    sym: bool = True,
    norm: int | str | None = None,
    return_ratios: bool = False,
    *,
    xp: None = None,
    device: DeviceLike = None,
) -> Any:
    """The first `Kmax` Slepian sequences as rows, or else the first alone, and perhaps their concentrations.

    With `norm=2` each has unit energy. With "approximate", the default for one, the first peaks near 1.
    """
    refuse(xp=xp)
    norm = norm or ("approximate" if Kmax is None else 2)
    if norm not in (2, "approximate", "subsample"):
        raise ValueError(f"norm must be 2, 'approximate' or 'subsample', not {norm!r}")
    length, count = as_count(M, "a window's length"), 1 if Kmax is None else operator.index(Kmax)
    pick = 0 if Kmax is None else slice(None)
    if length <= 1:
        windows, ratios = ones(length, device=device), [1.0]
    else:
        values, ratios = _core.dpss(length + (not sym), NW, as_count(count, "Kmax", 1))
        rows = np.reshape(values, (count, -1))
        scale = 1 if norm == 2 else _peak(rows, NW, norm == "subsample")
        windows = asarray(rows[pick, :length] / scale, device=device)
    return (windows, asarray(ratios[pick], device=device)) if return_ratios else windows


def _peak(rows: Any, half_bandwidth: float, is_interpolated: bool) -> float:
    """An even length has no sample in the middle, so the height there is estimated."""
    length = rows.shape[1]
    if length % 2:
        return float(rows.max())
    if is_interpolated:
        bins = np.fft.rfft(rows[0])
        return (
            float(
                2 * (bins * np.exp(1j * np.pi * (length - 1) / length * np.arange(len(bins)))).real.sum()
                - bins[0].real
            )
            / length
        )
    return float(rows.max() * (1 + half_bandwidth / length**2))


_ALIASES: dict[Callable[..., Array], str] = {
    barthann: "brthan bth",
    bartlett: "bart brt",
    blackman: "black blk",
    blackmanharris: "blackharr bkh",
    bohman: "bman bmn",
    boxcar: "box ones rect rectangular",
    chebwin: "cheb",
    cosine: "halfcosine",
    dpss: "",
    exponential: "poisson",
    flattop: "flat flt",
    gaussian: "gauss gss",
    general_cosine: "",
    general_gaussian: "general_gauss ggs",
    general_hamming: "",
    hamming: "hamm ham",
    hann: "han",
    kaiser: "ksr",
    kaiser_bessel_derived: "kbd",
    lanczos: "sinc",
    nuttall: "nutl nut",
    parzen: "parz par",
    taylor: "taylorwin",
    triang: "triangle tri",
    tukey: "tuk",
}
_BY_NAME = {
    name: window for window, others in _ALIASES.items() for name in (window.__name__, *others.split())
}


def get_window(
    window: Any, Nx: int, fftbins: bool = True, *, xp: None = None, device: DeviceLike = None
) -> Array:
    """The window with this name, or this name and its parameters. A number is the beta of Kaiser's.

    It is periodic if `fftbins`, unless the name ends in "_periodic" or "_symmetric".
    """
    refuse(xp=xp)
    name, *parameters = (
        (window,) if isinstance(window, str) else window if isinstance(window, tuple) else ("kaiser", window)
    )
    if not (
        isinstance(name, str) and isinstance(fftbins, bool | np.bool) and isinstance(Nx, int | np.integer)
    ):
        raise ValueError(f"{window!r} of length {Nx!r} with fftbins={fftbins!r} is not a window")  # noqa: TRY004
    is_symmetric = name.endswith("_symmetric") or not (fftbins or name.endswith("_periodic"))
    function = _BY_NAME.get(name.removesuffix("_symmetric").removesuffix("_periodic").replace(" ", "_"))
    if function is None:
        raise ValueError(f"there is no window {name!r}")
    try:
        if function is dpss and len(parameters) > 1:
            raise TypeError("only NW may be given")
        return array(
            function(as_count(Nx, "a window's length", 1), *parameters, sym=is_symmetric), device=device
        )
    except TypeError as error:
        raise ValueError(f"the window {name!r} does not take the parameters {parameters}: {error}") from error

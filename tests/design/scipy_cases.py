"""Print seeded random designs with SciPy's results, one a line: `name tolerance | input | ... | result`.

scipy_cases.txt is the output with no arguments. `scipy_cases.py ROUNDS SIZE` prints more cases, and larger ones.
"""

import sys
import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy import signal

ROUNDS, SIZE = map(int, sys.argv[1:] or (1, 1))
RATE = 48e3
BANDS = ("lowpass", "highpass", "bandpass", "bandstop")
FAMILIES = ("butter", "cheby1", "cheby2", "ellip", "bessel_phase", "bessel_delay", "bessel_mag")
rng = np.random.default_rng(24)


def case(name: str, tolerance: float, *lists: ArrayLike) -> None:
    def text(values: ArrayLike) -> str:
        flat = np.ravel(values)
        parts = flat.view(float) if np.iscomplexobj(flat) else flat.astype(float)
        return " ".join(repr(float(part)).removesuffix(".0") for part in parts)

    print(f"{name} {tolerance:g}", *map(text, lists), sep=" | ")


def whole(low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def spread(low: float, high: float) -> float:
    """A number of three digits, evenly spread over the logarithms."""
    return float(f"{np.exp(rng.uniform(np.log(low), np.log(high))):.3g}")


def edges(count: int) -> list[float]:
    """Rising frequencies, some of them very near to 0 or to half the rate."""
    while True:
        near = [spread(2400 / SIZE**3, 12e3) for _ in range(count)]
        chosen = sorted(edge if rng.random() < 0.6 else RATE / 2 - edge for edge in near)
        if np.all(np.diff(chosen) > 0):
            return chosen


def windows() -> None:
    parameters: dict[str, tuple[float, ...]] = {
        "kaiser": (spread(0.1, 50),),
        "chebwin": (spread(45, 150),),
        "general_hamming": (spread(0.5, 1),),
        "tukey": (spread(0.01, 1),),
        "gaussian": (spread(1, 50),),
        "general_gaussian": (spread(0.5, 4), spread(2, 50)),
        "kaiser_bessel_derived": (spread(0.1, 30),),
        "taylor": (whole(1, 12), spread(20, 80)),
        "dpss": (spread(0.5, 3),),
    }
    for name in sorted(set(signal.windows.__all__) - {"get_window"}):
        for symmetric in (True, False):
            length, given = whole(7, 8 * SIZE**2), parameters.get(name, ())
            function = getattr(signal.windows, name)
            if name == "kaiser_bessel_derived":
                length, symmetric = length + length % 2, True
            if name == "general_cosine":
                values = function(length, [1, 1.942, 1.34, 0.44, 0.043], sym=symmetric)
            elif name == "exponential":
                given = (np.nan if symmetric else whole(0, length), spread(1, 50))
                values = function(length, None if symmetric else given[0], given[1], sym=symmetric)
            else:
                values = function(length, *given, sym=symmetric)
            case(
                f"window/{name}",
                1e-10 if name in ("chebwin", "dpss") else 1e-13,
                [length, symmetric, *given],
                values,
            )
    length, product, count = whole(10, 12 * SIZE**2), spread(1.5, 4.5), whole(3, 4)
    tapers, ratios = signal.windows.dpss(length, product, count, return_ratios=True)
    case("dpss", 1e-10, [length, product, count], np.append(tapers, ratios))


def recursive() -> None:
    for family in FAMILIES:
        for band in BANDS:
            # Past these orders SciPy's gain underflows, or its elliptic poles are inexact.
            order = whole(1, min(6 * SIZE, 12 if family == "ellip" else 30))
            ripple, attenuation, cut = spread(0.01, 3), spread(40, 120), edges(1 + band.startswith("band"))
            given = {"rp": ripple, "rs": attenuation, "btype": band, "ftype": family, "output": "zpk"}
            at = [0.8 * cut[0], *cut, round(rng.uniform(0, RATE / 2))]
            digital = signal.freqz_zpk(
                *signal.iirfilter(order, np.squeeze(cut), fs=RATE, **given), at, fs=RATE
            )[1]
            case(
                f"iirfilter/{family}/{band}",
                1e-6 if SIZE > 1 else 1e-10,
                [order, ripple, attenuation],
                cut,
                at,
                digital,
            )
            analog = signal.freqs_zpk(*signal.iirfilter(order, np.squeeze(cut), analog=True, **given), at)[1]
            case(
                f"analog/{family}/{band}",
                1e-7 if SIZE > 1 else 1e-10,
                [order, ripple, attenuation],
                cut,
                at,
                analog,
            )
    for name in ("buttord", "cheb1ord", "cheb2ord", "ellipord"):
        a, b, c, d = edges(4)
        ripple, attenuation = spread(0.01, 3), spread(20, 120)
        # SciPy finds a band-stop filter's edges by a rough search, so those are held to the specification instead.
        for passed, stopped in (([a], [c]), ([d], [b]), ([b, c], [a, d])):
            for rate in (RATE, None):
                wanted = (np.squeeze(passed), np.squeeze(stopped), ripple, attenuation)
                order, cut = getattr(signal, name)(*wanted, analog=not rate, fs=rate)
                if order <= 256:
                    result = [order, *np.sort(np.abs(np.ravel(cut))) / RATE]
                    case(f"order/{name}", 1e-11, passed, stopped, [ripple, attenuation, bool(rate)], result)
    frequency, quality, period = edges(1)[0], spread(2, 200), whole(3, 6 * SIZE)
    for name in ("iirnotch", "iirpeak"):
        case(name, 1e-11, [frequency, quality], getattr(signal, name)(frequency, quality, RATE))
    for kind in ("notch", "peak"):
        for is_between in (False, True):
            b_and_a = signal.iircomb(
                RATE / period, quality, kind, RATE, pass_zero=is_between == (kind == "notch")
            )
            case(f"iircomb/{kind}", 1e-14, [period, quality, is_between], b_and_a)


def finite() -> None:
    for odd in (0, 1):
        length = 2 * whole(5, 10 * SIZE) + odd
        gap = round(min(spread(1.5, 4) * RATE / length, 4000))
        low, high = round(rng.uniform(5e3, 8e3)), round(rng.uniform(13e3, 16e3))
        weights = [spread(0.3, 10) for _ in range(3)]
        three = [0, low - gap, low, high, high + gap, RATE / 2]
        for kind, bands, gains in (
            ("bandpass", [0, low, low + gap, RATE / 2], [1, 0]),
            ("bandpass", three, [0, 1, 0]),
            ("hilbert", [gap / 2, RATE / 2 - gap / 2], [1]),
            ("differentiator", [0, high, high + gap, RATE / 2], [2, 0]),
        ):
            weight = weights[: len(gains)]
            taps = signal.remez(length, bands, gains, weight=weight, type=kind, fs=RATE, maxiter=100)
            case(f"remez/{kind}", 1e-7, [length], bands, np.repeat(gains, 2), weight, taps)
        sloped = [0, 0.1, 1, spread(0.5, 2), 0.2, 0]
        if odd:
            case(
                "firls",
                1e-7,
                [length],
                three,
                sloped,
                weights,
                signal.firls(length, three, sloped, weight=weights, fs=RATE),
            )
        for antisymmetric in (False, True):
            points = [0, low, 12e3, 12e3, high, RATE / 2]
            taps = signal.firwin2(length, points, sloped, antisymmetric=antisymmetric, fs=RATE)
            case("firwin2", 1e-12, [length, antisymmetric], points, sloped, taps)
        taps = signal.firwin(length | 1, low, fs=RATE).round(6)
        case("minimum_phase", 1e-4, [odd], taps, signal.minimum_phase(taps, half=bool(odd)))
        attenuation = spread(10, 150)
        case("kaiserord", 1e-15, [attenuation, gap], signal.kaiserord(attenuation, 2 * gap / RATE))
        length, degree, spacing = 2 * whole(3, 8) + odd, whole(1, 5), spread(0.1, 10)
        for position in (None, whole(0, length - 1), 1.25):
            derivative = whole(0, degree)
            taps = signal.savgol_coeffs(length, degree, derivative, spacing, position)
            case(
                "savgol_coeffs",
                1e-9,
                [length, degree, derivative, spacing, np.nan if position is None else position],
                taps,
            )


def forms() -> None:
    order, at = whole(2, 7), rng.uniform(0, RATE / 2, 4).round()
    b, a = rng.normal(size=whole(1, 8)).round(2) + 0.005, np.poly(rng.uniform(-0.9, 0.9, order)) * 2
    case("freqz", 1e-11, b, a, at, signal.freqz(b, a, at, fs=RATE)[1])
    case("group_delay", 1e-7, b, a, at, signal.group_delay((b, a), at, fs=RATE)[1])
    case("freqs", 1e-12, b, a, at / RATE, signal.freqs(b, a, at / RATE)[1])
    case("bilinear", 1e-10, b[:order], a, np.concatenate(signal.bilinear(b[:order], a, 2.0)))
    sections = signal.ellip(2 * whole(1, 3), 1, 50, spread(0.2, 0.8), output="sos")
    b, a = signal.sos2tf(sections)
    case("sos2tf", 1e-14, sections, [b, a])
    case("tf2sos", 1e-9, b, a, signal.tf2sos(b, a))
    coefficients = rng.normal(size=whole(6, 12 * SIZE)).round(2) + 0.005
    case("roots", 1e-11, coefficients, np.sort_complex(np.roots(coefficients)))


warnings.simplefilter("ignore")
for _ in range(ROUNDS):
    windows()
    recursive()
    finite()
    forms()

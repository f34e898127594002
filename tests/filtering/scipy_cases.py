"""Prints random cases with SciPy's results: `python scipy_cases.py SEED ROUNDS`.

`scipy_cases.txt` is the output for seed 1 and 4 rounds. A line has a name, and then `key=numbers` fields.
A result is kept as its shape, its norm and a few projections, which an error in any element would move.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import fft, ndimage, signal

Array = Any
# In the order of the tests' `pad`.
NDIMAGE_EDGES = ["constant", "nearest", "wrap", "mirror", "reflect"]
UPFIRDN_EDGES = ["constant", "edge", "wrap", "reflect", "symmetric"]


def samples(shape: tuple[int, ...], seed: int, is_complex: bool = False) -> Array:
    real = np.sin(0.1 * np.arange(np.prod(shape)) ** 2 + seed).reshape(shape) + 0.5
    return real + 1j * samples(shape, seed + 1) if is_complex else real


class Case:
    """Draws parameters, and records them."""

    def __init__(self, generator: np.random.Generator, turn: int) -> None:
        self.generator, self.turn = generator, turn
        self.fields: dict[str, Array] = {}

    def keep(self, key: str, value: Any) -> Any:
        self.fields[key] = np.ravel(value)
        return value

    def integer(self, key: str, low: int, high: int) -> int:
        return int(self.keep(key, self.generator.integers(low, high + 1)))

    def number(self, key: str, low: float, high: float) -> float:
        return float(self.keep(key, round(self.generator.uniform(low, high), 3)))

    def in_turn(self, key: str, count: int) -> int:
        """A choice that a few rounds must all try."""
        return int(self.keep(key, self.turn % count))

    def signal(self, low: int, high: int, *, real: bool = False, last: bool = False) -> tuple[Array, int]:
        shape = list(self.generator.integers(1, 4, self.generator.integers(1, 4)))
        axis = self.keep("axis", len(shape) - 1 if last else int(self.generator.integers(len(shape))))
        shape[axis] = self.generator.integers(low, high + 1)
        return samples(tuple(self.keep("shape", shape)), 0, bool(self.integer("complex", 0, not real))), axis

    def design(self, most: int, output: str) -> Any:
        draw = self.generator
        kind = str(draw.choice(["lowpass", "highpass", "bandpass", "bandstop"]))
        edges = np.cumsum(draw.uniform(0.2, 0.4, 2)) if "band" in kind else draw.uniform(0.2, 0.8)
        order = draw.integers(1, most // np.size(edges) + 1)
        family = str(draw.choice(["butter", "cheby1", "cheby2", "ellip"]))
        return signal.iirfilter(order, edges, 1, 60, kind, ftype=family, output=output)

    def transfer_function(self) -> tuple[Array, Array]:
        """Designed, with no feedback, complex, or with poles on both sides of the circle and a delay."""
        draw, kind = self.generator, self.in_turn("kind", 4)
        b, a = draw.normal(size=draw.integers(1, 9)).round(3), np.array([2.0])
        if kind == 0:
            b, a = self.design(8, "ba")
        if kind == 2:
            count = draw.integers(1, 5)
            a = np.poly(draw.uniform(0.3, 0.9, count) * np.exp(6j * draw.random(count))).round(3) * (1 + 2j)
        if kind == 3:
            b, a = np.r_[0, b], np.poly(draw.uniform(-1.2, 0.9, draw.integers(1, 6))).round(3) * 4
        for key, values in ("b", b), ("a", a):
            self.keep(key, np.asarray(values, complex).view(float) if kind == 2 else values)
        return b, a

    def extension(self) -> dict[str, Any]:
        kind = self.integer("extension", 0, 3)
        return (
            {"padtype": ["odd", "even", "constant"][kind], "padlen": self.integer("width", 0, 30)}
            if kind < 3
            else {}
        )

    def frames(self) -> dict[str, Any]:
        width = self.integer("width", 4, 24)
        return {
            "fs": 8.0,
            "window": samples((width,), 3),
            "noverlap": width - self.integer("hop", 1, width),
            "nfft": self.integer("fft_len", width, width + 5),
            "detrend": [False, "constant", "linear"][self.in_turn("trend", 3)],
        }

    def estimate(self) -> dict[str, Any]:
        scaling = ["density", "spectrum"][self.integer("scaling", 0, 1)]
        return self.frames() | {"scaling": scaling, "average": ["mean", "median"][self.in_turn("average", 2)]}


def lfilter(case: Case) -> list[Array]:
    (x, _), (b, a) = case.signal(1, 60, last=True), case.transfer_function()
    order, start = max(len(a), len(b)) - 1, case.integer("start", 0, 2)
    state = samples((*x.shape[:-1], order), 5) * start
    if order == 0:
        return [x * b / a, state]
    if start == 2:
        state = signal.lfilter_zi(b, a) * x[..., :1]
    return list(signal.lfilter(b, a, x, zi=state))


def sosfilt(case: Case) -> list[Array]:
    (x, _), sections = case.signal(1, 60, last=True), case.keep("sections", case.design(20, "sos"))
    state = samples((*x.shape[:-1], len(sections), 2), 5)
    if case.in_turn("start", 2):
        state = signal.sosfilt_zi(sections) * x[..., :1, None]
    y, state = signal.sosfilt(sections, x, zi=np.moveaxis(state, -2, 0))
    return [y, np.moveaxis(state, 0, -2)]


def filtfilt(case: Case) -> list[Array]:
    (x, axis), (b, a) = case.signal(31, 90), case.transfer_function()
    # SciPy's steady state needs two coefficients.
    options = {"padlen": 3 * max(len(a), len(b))} | case.extension()
    return [signal.filtfilt(np.r_[b, 0], a, x, axis, **options)]


def sosfiltfilt(case: Case) -> list[Array]:
    (x, axis), sections = case.signal(64, 150), case.keep("sections", case.design(20, "sos"))
    return [signal.sosfiltfilt(sections, x, axis, **case.extension())]


def resample(case: Case) -> list[Array]:
    x, axis = case.signal(1, 12)
    return [signal.resample(x, length, axis=axis) for length in (1, 2, 5, 6, 15, 16)]


def upfirdn(case: Case) -> list[Array]:
    (x, axis), taps = case.signal(1, 30), samples((case.integer("taps", 1, 20),), 3)
    return [signal.upfirdn(taps, x, case.integer("up", 1, 6), case.integer("down", 1, 9), axis)]


def resample_poly(case: Case) -> list[Array]:
    (x, axis), taps = case.signal(2, 60), samples((case.integer("taps", 1, 20),), 3)
    ratio, edge = (case.integer("up", 1, 6), case.integer("down", 1, 9)), case.integer("edge", 0, 4)
    own = signal.resample_poly(x, *ratio, axis, taps, UPFIRDN_EDGES[edge], None if edge else 2)
    return [signal.resample_poly(x, *ratio, axis), own]


def decimate(case: Case) -> list[Array]:
    (x, axis), factor = case.signal(28, 150), case.integer("factor", 2, 13)
    return [signal.decimate(x, factor, ftype=kind, axis=axis) for kind in ("iir", "fir")]


def detrend(case: Case) -> list[Array]:
    x, axis = case.signal(5, 60)
    return [signal.detrend(x, axis, kind) for kind in ("constant", "linear")]


def savgol_filter(case: Case) -> list[Array]:
    (x, axis), width = case.signal(21, 60, real=True), case.integer("width", 1, 21)
    degree = case.integer("degree", 0, min(width - 1, 4))
    fit = (width, degree, case.integer("order", 0, min(degree, 2)), case.number("spacing", 0.5, 2), axis)
    edge = NDIMAGE_EDGES[case.integer("edge", 0, 3)]
    return [signal.savgol_filter(x, *fit), signal.savgol_filter(x, *fit, edge, 2)]


def rank_filter(case: Case) -> list[Array]:
    x, axis = case.signal(9, 30, real=True)
    size = case.keep(
        "size", [case.generator.integers(1, 9 if own == axis else n + 1) for own, n in enumerate(x.shape)]
    )
    options = {"size": size, "mode": NDIMAGE_EDGES[case.integer("edge", 0, 4)], "cval": 2}
    named = ndimage.minimum_filter, ndimage.maximum_filter, ndimage.median_filter
    rank = case.integer("rank", 0, int(np.prod(size)) - 1)
    return [*(own(x, **options) for own in named), ndimage.rank_filter(x, rank, **options)]


def welch(case: Case) -> list[Array]:
    (x, _), options = case.signal(24, 90, last=True), case.estimate()
    y = samples(x.shape[-1:], 7, np.iscomplexobj(x))
    options["return_onesided"] = np.isrealobj(x)
    return [signal.welch(x, **options)[1], signal.csd(x, y, **options)[1]]


def coherence(case: Case) -> list[Array]:
    x, _ = case.signal(72, 150, last=True)
    return [signal.coherence(x, samples(x.shape, 7, np.iscomplexobj(x)), **case.frames())[1]]


def periodogram(case: Case) -> list[Array]:
    x, axis = case.signal(3, 60)
    return [signal.periodogram(x, 8.0, axis=axis, return_onesided=np.isrealobj(x))[1]]


def lombscargle(case: Case) -> list[Array]:
    x, _ = case.signal(12, 60, real=True, last=True)
    times, frequencies = 9 * samples(x.shape[-1:], 3), np.arange(1, 8) / 2
    options: dict[str, Any] = {"floating_mean": bool(case.in_turn("floating", 2))}
    options["weights"] = samples(times.shape, 5) + 1 if case.in_turn("weighted", 4) > 1 else None

    def of(kind: str) -> Array:
        return np.apply_along_axis(
            lambda y: signal.lombscargle(times, y, frequencies, normalize=kind, **options), -1, x
        )

    return [of("power"), of("normalize"), of("amplitude")]


def czt(case: Case) -> list[Array]:
    (x, axis), count = case.signal(1, 40), case.integer("count", 1, 40)
    ratio = case.number("ratio", 0.995, 1.005) * np.exp(1j * case.number("step", -1, 1))
    start = case.number("radius", 0.95, 1.05) * np.exp(1j * case.number("angle", -3, 3))
    band = case.number("low", -4, 2), case.number("high", 2.1, 4)
    return [signal.czt(x, count, ratio, start, axis=axis), signal.zoom_fft(x, band, count, fs=8, axis=axis)]


def dct(case: Case) -> list[Array]:
    (x, axis), kind = case.signal(2, 20, real=True), case.in_turn("kind", 4) + 1
    norm = ["backward", "ortho", "forward"][case.integer("norm", 0, 2)]
    single = [own(x, kind, axis=axis, norm=norm) for own in (fft.dct, fft.idct, fft.dst, fft.idst)]
    return [*single, fft.dctn(samples((4, 3, 5), 0), kind, axes=(0, 2), norm="ortho")]


def rfftn(case: Case) -> list[Array]:
    shape = tuple(case.keep("shape", case.generator.integers(2, 8, 3)))
    x, bins = samples(shape, 0), samples(shape, 0, True)
    length = case.integer("len", 1, 14)
    inverses = fft.irfft2(bins, (shape[1], length)), fft.irfftn(bins, (*shape[:2], length))
    return [fft.rfft2(x), fft.rfftn(x), *inverses]


def describe(result: Array) -> list[float]:
    times = np.arange(result.size)
    sums = [np.ravel(result) @ np.cos(rate * times**2) for rate in (0.37, 1.13)]
    return [float(np.linalg.norm(np.ravel(result))), *np.array(sums, complex).view(float)]


CASES: list[Callable[[Case], list[Array]]] = [
    *(lfilter, sosfilt, filtfilt, sosfiltfilt, resample, upfirdn, resample_poly, decimate, detrend),
    *(savgol_filter, rank_filter, welch, coherence, periodogram, lombscargle, czt, dct, rfftn),
]


def main(seed: int, rounds: int) -> None:
    generator = np.random.default_rng(seed)
    for draw in CASES:
        for turn in range(rounds):
            case = Case(generator, turn)
            for number, result in enumerate(draw(case)):
                case.keep(f"shape{number}", result.shape)
                case.keep(f"result{number}", [float(f"{value:.12e}") for value in describe(result)])
            fields = (f"{key}={','.join(map(str, values))}" for key, values in case.fields.items())
            print(draw.__name__, *fields)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))

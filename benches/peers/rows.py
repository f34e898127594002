"""Chains that sort, sum or filter along rows. A formula takes its library's namespace first."""

from importlib import import_module
from typing import Any

from .jobs import Array, power, report_spectral
from .timing import SCIPY, SHRINK, random, random_complex, report, report_each, scipy, torch, xp


def median(library: Any, x: Array) -> Array:
    """PyTorch's is the lower of the middle two."""
    return x.median(1).values[:, None] if library is torch else library.median(x, 1)[:, None]


def over_medians(library: Any, x: Array) -> Array:
    levels = power(library.fft.fft(x))
    return levels / median(library, levels)


def roll_off(library: Any, x: Array) -> Array:
    sums = power(library.fft.fft(x)).cumsum(1)
    return (sums < 0.85 * sums[:, -1:]).sum(1)


def cfar(x: Array) -> Array:
    levels = power(scipy("fft").fft(x))
    return levels > 8 * scipy("ndimage").uniform_filter1d(levels, 33)


def deviation(library: Any, x: Array) -> Array:
    return median(library, abs(x - median(library, x)))


def trimmed_mean(library: Any, x: Array, starts: Array, offsets: Array) -> Array:
    frames = x[starts + offsets]
    return (frames.sort(1).values if library is torch else library.sort(frames, 1))[:, 4:28].mean(1)


def run() -> None:
    count, ndimage = (1 << 25) // SHRINK, scipy("ndimage")
    for length in 1024, 4096:
        x = random_complex(count // length, length)
        report_spectral(f"spectra of {length} over their medians", over_medians, x)
        report_spectral(f"spectra of {length}, and their roll-off", roll_off, x)
        report(f"spectra of {length}, and a cell-averaging CFAR", SCIPY, cfar, x)

    x = random(count // 1024, 1024)
    sections = xp.asarray(import_module("scipy.signal").butter(4, 0.2, output="sos"), xp.float32)
    sosfilt, rfft = scipy("signal").sosfilt, scipy("fft").rfft
    report("IIR, then spectra of 1024", SCIPY, lambda: power(rfft(sosfilt(sections, x))))
    upfirdn, ifft = scipy("signal").upfirdn, scipy("fft").ifft
    long, short = random(400), random(48)
    z = random_complex(count // 8192, 4096)
    case = "inverse FFTs of 4096, then 400 taps decimating by 8"
    report(case, SCIPY, lambda: upfirdn(long, ifft(z), 1, 8))
    case = "resampling 1024 by 3/2, then spectra"
    report(case, SCIPY, lambda: power(rfft(upfirdn(short, x, 3, 2)[:, :1536])))
    report_each("median absolute deviation of 1024", deviation, x)
    report("morphological opening of 31", SCIPY, ndimage.grey_opening, x, (1, 31))
    starts, offsets = xp.arange(count // 16 - 31, dtype="i4")[:, None], xp.arange(32, dtype="i4")
    report_each("moving trimmed mean of 32", trimmed_mean, random(count // 16), starts, offsets)
    tiles, taps = random(count // 4096, 64, 64), random(1, 5, 5)
    case = "peaks of filtered tiles of 64 × 64"
    report(case, SCIPY, lambda: ndimage.correlate(tiles, taps, mode="constant").max((1, 2)))

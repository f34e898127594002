"""Peaks, waveforms, and everyday array functions. Interpolation is written as a NumPy user would write it."""

import zlib
from collections.abc import Callable
from operator import methodcaller

from .jobs import Array
from .timing import NUMPY, ON_GPU, SCIPY, SHRINK, random, random_bytes, report, report_torch, scipy, xp

ROW = 4096


def peaks(count: int) -> None:
    signal, x = scipy("signal"), random(count)
    report("every peak of noise", SCIPY, signal.find_peaks, x)
    report("peaks above a height", SCIPY, signal.find_peaks, x, height=0.99)
    report(
        "peaks by height and distance", SCIPY, signal.find_peaks, x[: count // 32], height=0.99, distance=100
    )
    report("peaks by prominence", SCIPY, signal.find_peaks, x[: count // 8], prominence=1.9)
    report("peaks by width", SCIPY, signal.find_peaks, x[: count // 8], width=3)
    report("relative maxima of order 16", SCIPY, signal.argrelmax, x, order=16)


def waveforms(count: int) -> None:
    signal, times = scipy("signal"), xp.linspace(0, 100, count, dtype=xp.float32)
    for method in "linear", "logarithmic":
        report(f"{method} chirp", SCIPY, signal.chirp, times, 1.0, 100.0, 50.0, method)
    share = xp.asarray(0.3, xp.float32)
    report("square wave", SCIPY, signal.square, times, share)
    report("sawtooth wave", SCIPY, signal.sawtooth, times, share)
    report("maximum-length sequence", SCIPY, signal.max_len_seq, 23, length=count // 8)
    report("linspace", NUMPY, xp.linspace, 0, 1, count, dtype=xp.float32)


def linear(distance: Array, tap: int) -> Array:
    return 1 - distance


def cubic(distance: Array, tap: int) -> Array:
    if tap in (0, 1):
        return (1.5 * distance - 2.5) * distance * distance + 1
    return ((2.5 - 0.5 * distance) * distance - 4) * distance + 2


def sinc(distance: Array, tap: int) -> Array:
    return xp.sinc(distance) * xp.cos(distance * (xp.pi / 8)) ** 2


def interpolate(x: Array, positions: Array, weight: Callable[[Array, int], Array], reach: int) -> Array:
    whole = xp.floor(positions)
    lower, fraction = whole.astype(xp.int32), positions - whole
    taps = range(1 - reach, reach + 1)
    return sum(weight(abs(fraction - tap), tap) * xp.take_along_axis(x, lower + tap, 1) for tap in taps)


def top(x: Array, count: int) -> Array:
    return xp.sort(xp.take_along_axis(x, xp.argpartition(x, -count)[..., -count:], -1))


def rows(count: int) -> None:
    x = random(count // ROW, ROW)
    positions = xp.clip(xp.arange(ROW, dtype=xp.float32) + 4 * x, 4, ROW - 5)
    report("take_along_axis", NUMPY, xp.take_along_axis, x, positions.astype(xp.int32), 1)
    for name, weight, reach in ("linear", linear, 1), ("cubic", cubic, 2), ("8-tap sinc", sinc, 4):
        report(f"{name} interpolation of each row", NUMPY, interpolate, x, positions, weight, reach)
    report("diff", NUMPY, xp.diff, x)
    report("unwrap", NUMPY, xp.unwrap, 3 * x)
    report("sinc", NUMPY, xp.sinc, 3 * x)
    report("erf", SCIPY, scipy("special").erf, 3 * x)
    report("quantile of each row", NUMPY, xp.quantile, x, 0.9, axis=1)
    report("quantile of a vector", NUMPY, xp.quantile, x.ravel(), 0.9)
    for case, values, wanted in ("top 8 of each row", x, 8), ("top 100 of a vector", x.ravel(), 100):
        report(case, NUMPY, top, values, wanted)
        report_torch(case, methodcaller("topk", wanted), values)


def bits(count: int) -> None:
    message = random_bytes(count)
    report("pack bits", NUMPY, xp.packbits, message > 127)
    report("unpack bits", NUMPY, xp.unpackbits, message[: count // 8])
    if ON_GPU:
        count_ones = xp.ElementwiseKernel("uint8 x", "uint8 y", "y = __popc(x)", "count_ones")
        xor_fold = xp.ReductionKernel("uint8 x", "uint8 y", "x", "a ^ b", "y = a", "0", "xor_fold")
    else:
        count_ones, xor_fold = xp.bitwise_count, xp.bitwise_xor.reduce
        report("CRC-32 of one message", "zlib", zlib.crc32, message)
        report("CRC-32 of frames of 1024", "zlib", lambda: list(map(zlib.crc32, message.reshape(-1, 1024))))
    report("count the ones of each byte", NUMPY, count_ones, message)
    report("xor fold of bytes", NUMPY, xor_fold, message)


def run() -> None:
    count = (1 << 25) // SHRINK
    peaks(count)
    waveforms(count)
    rows(count)
    bits(4 * count)

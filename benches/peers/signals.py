"""Filters and convolutions."""

from importlib import import_module
from typing import Any

from .timing import (
    NUMPY,
    ON_GPU,
    SCIPY,
    SHRINK,
    random,
    random_complex,
    report,
    report_torch,
    scipy,
    torch,
    xp,
)

LEN = (1 << 24) // SHRINK
signal, ndimage = scipy("signal"), scipy("ndimage")


def finite(x: Any) -> None:
    for count in (16, 128, 256, 512, 1024, 4096):
        case, taps = f"FIR, {count} taps", random(count)
        report(case, SCIPY, signal.oaconvolve, x, taps)
        if count <= 128:
            report(case, NUMPY, xp.convolve, x, taps)
            report(case, SCIPY, signal.upfirdn, taps, x)
            report_torch(case, lambda x, h: torch.conv1d(x[None, None], h[None, None]), x, taps)
        else:
            report(case, SCIPY, signal.fftconvolve, x, taps)
    z = random_complex(LEN)
    report("FIR, 1024 taps, complex samples", SCIPY, signal.oaconvolve, z, random(1024))
    report("FIR, 16 taps, channels of 64", SCIPY, ndimage.convolve1d, x.reshape(-1, 64), random(16))
    for count, step in ((81, 10), (400, 50)):
        case = f"FIR, {count} taps, every {step}th complex sample"
        report(case, SCIPY, signal.upfirdn, random(count), z, 1, step)
    report("convolve, 31 taps", NUMPY, xp.convolve, x, random(31), "same")
    report("convolve, 31 taps", SCIPY, signal.upfirdn, random(31), x)


def long_filters(x: Any) -> None:
    """These have no guard, so their time does not depend on the samples."""
    for name in ("noise", "bursts in silence", "a tone in its stop band", "no guard"):
        for method in (signal.oaconvolve, signal.fftconvolve):
            report(f"low-pass of 1024 taps, {name}", SCIPY, method, x, random(1024))
    report("low-pass of 1024 taps, the direct sum", SCIPY, signal.upfirdn, random(1024), x)
    for method in (signal.oaconvolve, signal.fftconvolve):
        report("convolve, 4096 taps", SCIPY, method, x, random(4096), "same")
        report("convolve, 4096 samples by the rest as taps", SCIPY, method, random(4096), x)


def recursive(x: Any) -> None:
    def sections(order: int) -> Any:
        return xp.asarray(import_module("scipy.signal").butter(order, 0.1, output="sos"), xp.float32)

    for order in (2, 8):
        report(f"IIR, order {order}", SCIPY, signal.sosfilt, sections(order), x)
    for length in (16384, 64):
        case = f"IIR, order 8, channels of {length}"
        report(case, SCIPY, signal.sosfilt, sections(8), x.reshape(-1, length))


def planar() -> None:
    frames = random(8 // SHRINK, 1080, 1920)
    for rows, columns in ((3, 3), (7, 7), (1, 15), (15, 1)):
        case = f"convolve 8 frames of 1080p, {rows} × {columns}"
        report(case, SCIPY, ndimage.convolve, frames, random(1, rows, columns), mode="mirror")
    case, cube = "correlate 16 maps of 128 × 8001, 9 × 21", random(16 // SHRINK, 128, 8001)
    report(case, SCIPY, ndimage.correlate, cube, random(1, 9, 21), mode="constant")


def run() -> None:
    if ON_GPU:
        torch.backends.cudnn.benchmark, torch.backends.cudnn.allow_tf32 = True, False
    x = random(LEN)
    finite(x)
    long_filters(x)
    for up, down, depth in ((2, 1, 16), (160, 147, 32), (147, 800, 96)):
        case = f"resample {up}/{down}, {depth} taps a branch"
        report(case, SCIPY, signal.upfirdn, random(up * depth), x, up, down)
    recursive(x)
    planar()

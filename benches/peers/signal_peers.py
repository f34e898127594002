"""Time NumPy and SciPy, or CuPy and PyTorch, on the cases of benches/signals.rs.

Usage: signal_peers.py cpu|gpu [GROUP...]

Each figure is the median of 5 batches of back-to-back calls, with one synchronisation per batch.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import scipy.signal

ON_GPU = sys.argv[1:2] == ["gpu"]
SHRINK = 1 if ON_GPU else 8
SIGNAL = (1 << 24) // SHRINK
FRAME = (1080, 1920)
BATCH_SECONDS = 0.02
BATCHES = 5

xp: Any = import_module("cupy" if ON_GPU else "numpy")
signal: Any = import_module("cupyx.scipy.signal" if ON_GPU else "scipy.signal")
ndimage: Any = import_module("cupyx.scipy.ndimage" if ON_GPU else "scipy.ndimage")
fft: Any = import_module("cupyx.scipy.fft" if ON_GPU else "scipy.fft")
torch: Any = import_module("torch") if ON_GPU else None


def seconds_per_call(work: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work()
    if ON_GPU:
        xp.cuda.Device().synchronize()
    return (time.perf_counter() - start) / calls


def report(name: str, work: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    call = partial(work, *arguments, **options)
    seconds_per_call(call, 1)
    calls = max(1, int(BATCH_SECONDS / seconds_per_call(call, 1)))
    seconds = statistics.median(seconds_per_call(call, calls) for _ in range(BATCHES))
    print(f"{name:<60}{seconds * 1e6:11.1f} us", flush=True)


def report_torch(name: str, function: str, array: Any, **options: Any) -> None:
    if ON_GPU:
        report(f"{name}: PyTorch", getattr(torch, function), torch.from_dlpack(array), **options)


def random(*shape: int) -> Any:
    return xp.random.uniform(-1, 1, shape).astype(xp.float32)


def rows_of(length: int) -> Any:
    return random(SIGNAL // length, length)


def complex_signal() -> Any:
    return random(2 * SIGNAL).view(xp.complex64)


def filters() -> None:
    x = random(SIGNAL)
    for count in (128, 256, 1024, 4096):
        for method in (signal.oaconvolve, signal.fftconvolve):
            report(f"FIR, {count} taps: {method.__name__}", method, x, random(count))
    report("FIR, 1024 taps, complex samples: oaconvolve", signal.oaconvolve, complex_signal(), random(1024))


def resamplers() -> None:
    x = random(SIGNAL)
    for up, down, depth in ((2, 1, 16), (3, 2, 32), (160, 147, 32), (147, 800, 96)):
        report(
            f"resample {up}/{down}, {depth} taps a branch", signal.upfirdn, random(up * depth), x, up, down
        )
    report("resample 147/800, a block of 6554", signal.upfirdn, random(147 * 96), random(6554), 147, 800)


def recursive_filters() -> None:
    def sections(order: int) -> Any:
        return xp.asarray(scipy.signal.butter(order, 0.1, output="sos"), xp.float32)

    for order in (2, 8):
        report(f"IIR, order {order}", signal.sosfilt, sections(order), random(SIGNAL))
    report("IIR, order 8, channels of 16384", signal.sosfilt, sections(8), rows_of(16384))
    report("IIR, order 1, a block of 6554", signal.sosfilt, sections(1), random(6554))


def convolutions() -> None:
    report("convolve, 31 taps, same", xp.convolve, random(SIGNAL), random(31), "same")
    frames = random(8 // SHRINK, *FRAME)
    for rows, columns in ((3, 3), (7, 7), (1, 15), (15, 1)):
        name = f"convolve 1080p frames, {rows} x {columns}"
        report(name, ndimage.convolve, frames, random(1, rows, columns), mode="mirror")
    cube = random(16 // SHRINK, 128, 8001)
    report("correlate 128 x 8001 maps, 9 x 21", ndimage.correlate, cube, random(1, 9, 21), mode="constant")


def views() -> None:
    x = complex_signal().reshape(-1, 4096)
    report("fft, rows of 4096", fft.fft, x)
    report("fft, shifted", lambda: fft.fftshift(fft.fft(x), axes=1))
    report("fft, shifted log magnitude", lambda: xp.log10(abs(fft.fftshift(fft.fft(x), axes=1))))
    report("fft, product, ifft, cut to 3000", lambda: fft.ifft(fft.fft(x) * x[0])[:, :3000])
    report("fft, transposed", lambda: xp.ascontiguousarray(fft.fft(x).T))


def spectra() -> None:
    z, frames = complex_signal(), {"window": "hann", "nperseg": 1024, "noverlap": 512}
    analysis = {**frames, "detrend": False, "return_onesided": False}
    report("STFT, complex, 1024 every 512", signal.stft, z, boundary=None, padded=False, **analysis)
    report("Welch, the same frames", signal.welch, z, **analysis)
    report("Hilbert, rows of 4096", signal.hilbert, rows_of(4096))


def histograms() -> None:
    noise = xp.random.randint(0, 256, 64 // SHRINK * FRAME[0] * FRAME[1]).astype(xp.uint8)
    for name, frames in (("noise", noise), ("flat", xp.full_like(noise, 77))):
        report(f"256 bins of 1080p frames, {name}", xp.bincount, frames, minlength=256)
        report_torch(f"256 bins of 1080p frames, {name}", "bincount", frames, minlength=256)
    x, y = random(SIGNAL), random(SIGNAL)
    report("256 bins of floats", xp.histogram, x, 256, (-1, 1))
    report_torch("256 bins of floats", "histc", x, bins=256, min=-1, max=1)
    report("256 x 256 bins of floats", xp.histogram2d, x, y, 256, ((-1, 1), (-1, 1)))


def scans() -> None:
    rows = rows_of(4096)
    cases = (("", rows.ravel(), 0), (" along rows of 4096", rows, 1), (" down 4096 columns", rows, 0))
    for name, x, axis in cases:
        report(f"cumsum{name}", xp.cumsum, x, axis)
        report_torch(f"cumsum{name}", "cumsum", x, dim=axis)


def sorts() -> None:
    x, long, short = random(SIGNAL), rows_of(1024), rows_of(9)
    report("sort", xp.sort, x)
    report("argsort", xp.argsort, x, kind="stable")
    report_torch("sort and argsort", "sort", x, stable=True)
    report("sort rows of 1024", xp.sort, long)
    report_torch("sort rows of 1024", "sort", long)
    report("median of rows of 9", xp.median, short, axis=1)
    report_torch("median of rows of 9", "median", short, dim=1)
    report("median", xp.median, x)
    report_torch("median", "median", x)


def masks() -> None:
    for name, threshold in (("a sparse", 0.999), ("a dense", 0.0)):
        mask = random(SIGNAL) > threshold
        report(f"positions in {name} mask", xp.flatnonzero, mask)
        report_torch(f"positions in {name} mask", "nonzero", mask)


GROUPS = {
    "fir": filters,
    "resample": resamplers,
    "iir": recursive_filters,
    "convolve": convolutions,
    "views": views,
    "spectra": spectra,
    "histogram": histograms,
    "scan": scans,
    "sort": sorts,
    "find": masks,
}


def main() -> None:
    if sys.argv[1:2] not in (["cpu"], ["gpu"]):
        raise SystemExit(__doc__)
    peers = (xp, torch) if ON_GPU else (np, scipy)
    print(", ".join(f"{peer.__name__} {peer.__version__}" for peer in peers))
    for group in sys.argv[2:] or GROUPS:
        GROUPS[group]()


if __name__ == "__main__":
    main()

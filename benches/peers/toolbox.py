"""The everyday functions of `scipy.signal` and `scipy.fft`. Neither has banks, so those are loops or broadcasts."""

from importlib import import_module

from .jobs import Array
from .timing import SCIPY, SHRINK, random, report, scipy, xp

ROW = 4096


def butterworth(order: int, edge: float) -> Array:
    return xp.asarray(import_module("scipy.signal").butter(order, edge, output="sos", fs=1), xp.float32)


def filters(x: Array, rows: Array) -> None:
    signal, ndimage = scipy("signal"), scipy("ndimage")
    b, a = xp.asarray([[0.005, 0.02, 0.03, 0.02, 0.005], [1, -2.37, 2.314, -1.055, 0.187]], xp.float32)
    report("lfilter, order 4", SCIPY, signal.lfilter, b, a, x)
    report("filtfilt, order 4", SCIPY, signal.filtfilt, b, a, x)
    turns = xp.exp(0.7j * xp.arange(5)).astype(xp.complex64)
    report("lfilter, complex, order 4", SCIPY, signal.lfilter, b * turns, a * turns, x.view(xp.complex64))
    report("sosfiltfilt, order 8, rows of 4096", SCIPY, signal.sosfiltfilt, butterworth(8, 0.1), rows)
    report("linear detrend, rows of 4096", SCIPY, signal.detrend, rows)
    report("savgol_filter of 31", SCIPY, signal.savgol_filter, x, 31, 3)
    report("median filter of 15", SCIPY, ndimage.median_filter, x, 15)
    report("median filter of 5 × 5", SCIPY, ndimage.median_filter, rows, 5)
    report("maximum filter of 101", SCIPY, ndimage.maximum_filter1d, x, 101)


def rates(x: Array, rows: Array) -> None:
    signal = scipy("signal")
    report("resample, rows of 4096 to 3072", SCIPY, signal.resample, rows, 3072, axis=1)
    report("resample a vector to three quarters", SCIPY, signal.resample, x, len(x) // 4 * 3)
    report("resample_poly by 160 / 147", SCIPY, signal.resample_poly, x, 160, 147)
    for name in "IIR", "FIR":
        report(f"decimate by 4, {name}", SCIPY, signal.decimate, x, 4, ftype=name.lower())


def banks(x: Array) -> None:
    signal, ndimage, short = scipy("signal"), scipy("ndimage"), random(16, 12)
    report("16 FIR filters of 12 taps", SCIPY, lambda: tuple(map(ndimage.convolve1d, x, short)))
    report("16 FIR filters of 200 taps", SCIPY, signal.oaconvolve, x, random(16, 200), axes=1)
    designs = [butterworth(4, k / 40) for k in range(1, 17)]
    report("16 IIR filters of order 4", SCIPY, lambda: tuple(map(signal.sosfilt, designs, x)))


def spectra(x: Array, rows: Array) -> None:
    signal, fft, y = scipy("signal"), scipy("fft"), x[::-1].copy()
    report("welch, detrended", SCIPY, signal.welch, x, nperseg=1024)
    report("welch, by medians", SCIPY, signal.welch, x, nperseg=1024, average="median")
    report("csd", SCIPY, signal.csd, x, y, nperseg=1024)
    report("coherence", SCIPY, signal.coherence, x, y, nperseg=1024)
    report("periodogram, rows of 4096", SCIPY, signal.periodogram, rows)
    report("dct, rows of 4096", SCIPY, fft.dct, rows, norm="ortho")
    report("idct, rows of 4096", SCIPY, fft.idct, rows, norm="ortho")
    report("dct of a vector", SCIPY, fft.dct, x, norm="ortho")
    report("idct of a vector", SCIPY, fft.idct, x, norm="ortho")
    report("rfft2, rows of 4096", SCIPY, fft.rfft2, rows)
    report("zoom_fft, rows of 4096 to 1024", SCIPY, signal.zoom_fft, rows, [0.1, 0.2], 1024, fs=1)
    times, frequencies = (random(length).astype(xp.float64) + 2 for length in (ROW, len(rows)))
    report("lombscargle of 4096 samples", SCIPY, signal.lombscargle, times, times[::-1].copy(), frequencies)


def run() -> None:
    x = random((1 << 24) // SHRINK)
    rows = x.reshape(-1, ROW)
    filters(x, rows)
    rates(x, rows)
    banks(x.reshape(16, -1))
    spectra(x, rows)

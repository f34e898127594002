"""Fourier transforms. On a GPU each plain one is one call of cuFFT."""

from importlib import import_module
from typing import Any

from .applications import channelizer
from .timing import (
    ON_GPU,
    SCIPY,
    SHRINK,
    random,
    random_complex,
    report,
    report_each,
    report_torch,
    scipy,
    torch,
    xp,
)

POINTS = (1 << 25) // SHRINK
fft, signal = scipy("fft"), scipy("signal")


def chains(x: Any) -> None:
    def compare(case: str, formula: Any, *arrays: Any) -> None:
        if ON_GPU:
            report_each(case, lambda xp, *arrays: formula(xp, xp.fft, *arrays), *arrays)
        else:
            report(case, SCIPY, formula, xp, fft, *arrays)

    compare("FFT, product, inverse FFT", lambda _, f, x, h: f.ifft(f.fft(x) * h), x, random_complex(4096))
    compare("window, FFT, log magnitude", lambda xp, f, x, w: xp.log10(abs(f.fft(x * w))), x, random(4096))
    compare("FFT, and the greatest bin of all", lambda _, f, x: (abs(f.fft(x)) ** 2).max(), x)
    compare("FFT, shifted", lambda _, f, x: f.fftshift(f.fft(x), 1), x)
    report("FFT, transposed", SCIPY, lambda: xp.ascontiguousarray(fft.fft(x).T))
    real = random(*x.shape)
    plain("real FFT", "rfft", real)
    report("Hilbert", SCIPY, signal.hilbert, real)
    plain("FFT in f64", "fft", x.astype(xp.complex128))


def plain(case: str, function: str, x: Any) -> None:
    if ON_GPU:
        report(case, "cuFFT", getattr(torch.fft, function), torch.from_dlpack(x))
    else:
        report(case, SCIPY, getattr(fft, function), x)


def columns(x: Any) -> None:
    case, (length, count) = "FFT, columns of 128", x.shape
    if not ON_GPU:
        return report(case, SCIPY, fft.fft, x, axis=0)
    # A plan with strides, since the libraries' own functions would first copy the transpose.
    cufft, layout = import_module("cupy.cuda.cufft"), ((length,), count, 1)
    plan = cufft.PlanNd((length,), *layout, *layout, cufft.CUFFT_C2C, count, "C", 0, None)
    report(case, "cuFFT", plan.fft, x, xp.empty_like(x), cufft.CUFFT_FORWARD)


def spectra(z: Any) -> None:
    frames = {"window": "hann", "nperseg": 1024, "noverlap": 512}
    analysis = {**frames, "detrend": False, "return_onesided": False}
    case, window = "STFT of half as many, 1024 every 512", random(1024)
    report(case, SCIPY, signal.stft, z, **analysis)
    report_torch(case, lambda z, w: torch.stft(z, 1024, 512, window=w, pad_mode="constant"), z, window)
    # Both libraries' own inverses loop over the frames.
    bins, weight = random_complex(z.size // 512, 1024), random(512)

    def inverse() -> Any:
        halves = (fft.ifft(bins) * window).reshape(-1, 2, 512)
        return (halves[1:, 0] + halves[:-1, 1]) * weight

    report("its inverse", SCIPY, inverse)
    report("Welch, the same frames", SCIPY, signal.welch, z, **analysis)
    report("64 channels of 17 taps", SCIPY, channelizer, z, random(17, 64))


def run() -> None:
    points = random_complex(POINTS)
    chains(points.reshape(-1, 4096))
    for length in (16, 256, 1000, 1024, 4096, 8192, 9000, 16384, 1009, 4092, 65536, 100003, 1 << 20, 1 << 22):
        plain(f"FFT, rows of {length}", "fft", points[: POINTS // length * length].reshape(-1, length))
    for length in (256, 1 << 20):
        plain(f"real FFT, rows of {length}", "rfft", random(POINTS // length, length))
    plain("the inverse of those", "irfft", random_complex(POINTS >> 20, (1 << 19) + 1))
    plain("FFT of one row", "fft", points)
    columns(points.reshape(128, -1))
    spectra(points[: POINTS // 2])

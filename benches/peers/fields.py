"""Jobs from five fields. A formula takes its library's namespace first."""

from typing import Any

from .jobs import Array, power, report_spectral
from .timing import ON_GPU, SHRINK, random, random_complex, report_compiled, torch, xp


def frames(library: Any, x: Array, length: int, hop: int) -> Array:
    """A view where the library has one, and otherwise a gather."""
    if library is torch:
        return x.unfold(0, length, hop)
    count = (x.size - length) // hop + 1
    if hasattr(x, "strides"):
        return xp.lib.stride_tricks.as_strided(x, (count, length), (hop * x.itemsize, x.itemsize))
    return x[hop * library.arange(count)[:, None] + library.arange(length)]


def doppler_map(library: Any, cube: Array, window: Array) -> Array:
    cancelled = cube[:, 2:] - 2 * cube[:, 1:-1] + cube[:, :-2]
    return 10 * library.log10(power(library.fft.fft(cancelled * window, None, 1)))


def ambiguity(library: Any, echo: Array, reference: Array) -> Array:
    products = frames(library, echo, 8192, 1) * library.conj(reference)
    return library.fft.fftshift(power(library.fft.fft(products)), 1)


def log_mel(library: Any, x: Array, window: Array, bands: Array) -> Array:
    return library.log(power(library.fft.rfft(frames(library, x, 400, 160) * window, 512)) @ bands + 1e-6)


def pitch(library: Any, x: Array) -> Array:
    cepstrum = library.fft.irfft(library.log(abs(library.fft.rfft(x)) + 1e-6), 1024)
    return cepstrum[:, 40:400].argmax(1)


def kurtosis(library: Any, x: Array) -> Array:
    levels = power(library.fft.fft(x))
    return ((levels * levels).sum(1) / levels.sum(1) ** 2 * 64 - 1) * (65 / 63)


def equalise(library: Any, x: Array, pilots: Array) -> Array:
    carriers = library.fft.fft(x[:, :, 72:])
    channel = carriers[:, :1] * library.conj(pilots)
    return carriers[:, 1:] * library.conj(channel) / (power(channel) + 0.1)


def soft_bits(library: Any, symbols: Array, points: Array, is_one: Array) -> Array:
    """The symbols and the points are pairs of reals, since torch.compile makes no complex kernels."""
    distances = ((symbols[..., 0] - points[:, 0]) ** 2 + (symbols[..., 1] - points[:, 1]) ** 2)[:, None]
    ones = library.amin(library.where(is_one, distances, library.inf), 2)
    return ones - library.amin(library.where(is_one, library.inf, distances), 2)


def envelope(library: Any, lines: Array, one_sided: Array) -> Array:
    levels = abs(library.fft.ifft(library.fft.rfft(lines) * one_sided, 2048))
    return library.clip(20 * library.log10(levels / levels.max()), -60, None)


def phase_correlation(library: Any, before: Array, after: Array) -> Array:
    cross = library.fft.fft2(after) * library.conj(library.fft.fft2(before))
    return library.fft.ifft2(cross / (abs(cross) + 1e-9)).real.reshape(-1, 4096).argmax(1)


def dedispersion() -> None:
    trials, channels = 256 // SHRINK, xp.arange(256)[:, None]
    sweeps = xp.arange(trials)[:, None, None] * (4096 / trials)
    starts = (sweeps * (channels / 256) ** 2 + 20480 * channels).astype("i4")
    arrays = random(256 * 20480), starts, xp.arange(16384, dtype="i4")
    report_compiled("dedispersion", lambda _, powers, starts, times: powers[starts + times].sum(1), *arrays)


def run() -> None:
    spectral = report_compiled if ON_GPU else report_spectral
    spectral("MTI and Doppler map", doppler_map, random_complex(64 // SHRINK, 130, 4096), random(128, 1))
    spectral("cross-ambiguity", ambiguity, random_complex(8191 + 4096 // SHRINK), random_complex(8192))
    spectral("log mel spectrogram", log_mel, random((1 << 24) // SHRINK), random(400), abs(random(257, 80)))
    spectral("pitch by cepstrum", pitch, random(32768 // SHRINK, 1024))
    spectral("spectral kurtosis", kurtosis, random_complex(512 // SHRINK, 64, 1024))
    dedispersion()
    spectral("OFDM equaliser", equalise, random_complex(2048 // SHRINK, 14, 1096), random_complex(1024))
    is_one = (xp.arange(16) >> xp.arange(4)[:, None] & 1) == 1
    report_compiled(
        "soft bits of 16 points", soft_bits, random((1 << 22) // SHRINK, 1, 2), random(16, 2), is_one
    )
    spectral("ultrasound envelope", envelope, random(16384 // SHRINK, 2048), random(1025))
    tiles = random_complex(2, 4096 // SHRINK, 64, 64)
    spectral("phase correlation of tiles", phase_correlation, *tiles)

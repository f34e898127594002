"""The five applications, as one would write them with NumPy and SciPy, or with CuPy. JAX is timed too."""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any

from .timing import NUMPY, ON_GPU, random, random_bytes, random_complex, report, scipy, xp

Array = Any
Arrays = dict[str, Array]

PFA = 1e-6
RATE, STATION, DEVIATION, TAU = 2_400_000, 310_000, 75e3, 75e-6
SOURCE = 55


def abs2(z: Array) -> Array:
    return z.real**2 + z.imag**2


def radar(cube: Array, replica: Array, window: Array, ring: Array) -> Arrays:
    """[channel, pulse, sample] -> [channel, Doppler, gate]."""
    fft, correlate = scipy("fft"), scipy("ndimage").correlate
    _, pulses, samples = cube.shape
    x = fft.ifft(fft.fft(cube) * fft.fft(replica, samples).conj())[..., : samples - replica.size + 1]
    x = x[:, 2:] - 2 * x[:, 1:-1] + x[:, :-2]
    power = abs2(fft.fft(x * window[:, None], pulses, axis=1))
    half = ring.shape[0] // 2
    wrapped = xp.concatenate([power[:, -half:], power, power[:, :half]], axis=1)
    total = correlate(wrapped, ring[None], mode="constant")[:, half:-half]
    cells = correlate(xp.ones_like(wrapped[0]), ring, mode="constant")[half]
    threshold = total * (PFA ** (-1 / cells) - 1)
    return {"power": power, "threshold": threshold, "detections": xp.argwhere(power > threshold)}


class Resampler:
    """Causal up/down FIR whose output does not depend on how the input is cut into blocks."""

    def __init__(self, taps: Array, up: int, down: int) -> None:
        self.taps, self.up, self.down = taps, up, down
        self.held, self.done = taps[:0], 0

    def __call__(self, block: Array) -> Array:
        x = xp.concatenate([self.held, block])
        end = -(-x.size * self.up // self.down)
        y = scipy("signal").upfirdn(self.taps, x, self.up, self.down)[self.done : end]
        periods = max(0, x.size - self.taps.size // self.up - 1) // self.down
        self.held, self.done = x[periods * self.down :], end - periods * self.up
        return y


def fm(iq: Array, channel_taps: Array, audio_taps: Array, block: int = 65_536) -> Arrays:
    """[sample, I/Q] integers -> mono audio, one block at a time, with all state carried over."""
    real, lfilter = channel_taps.dtype, scipy("signal").lfilter
    decimate, resample = Resampler(channel_taps, 1, 10), Resampler(audio_taps, 147, 800)
    pole = math.exp(-10 / (RATE * TAU))
    b, a = xp.asarray([1 - pole], real), xp.asarray([1, -pole], real)
    last, state, audio = xp.ones(1, real), xp.zeros(1, real), []
    for start in range(0, len(iq), block):
        v = (iq[start : start + block].astype(real) - 127.5) / 127.5
        turn = xp.arange(start, start + len(v), dtype=xp.int64) * STATION % RATE
        z = decimate((v[:, 0] + 1j * v[:, 1]) * xp.exp(-2j * xp.pi / RATE * turn.astype(real)))
        if z.size:
            z, last = xp.concatenate([last, z]), z[-1:]
            frequency = xp.angle(z[1:] * z[:-1].conj()) * (RATE / 10 / (2 * xp.pi * DEVIATION))
            flat, state = lfilter(b, a, frequency, zi=state)
            audio.append(resample(flat))
    return {"audio": xp.concatenate(audio)}


def welch(x: Array, window: Array) -> Arrays:
    """Two-sided density at unit sample rate, half overlap, no detrending, zero frequency centred."""
    fft, n, step = scipy("fft"), window.size, x.strides[0]
    frames = xp.lib.stride_tricks.as_strided(x, ((x.size - n) // (n // 2) + 1, n), (n // 2 * step, step))
    density = fft.fftshift(abs2(fft.fft(frames * window)) / (window**2).sum(), axes=1)
    return {"psd": density.mean(axis=0), "spectrogram_db": 10 * xp.log10(density)}


def mvdr(x: Array, steering: Array) -> Arrays:
    """[bin, sensor, snapshot], [bin, sensor, beam] -> weights, Capon spectrum and the source's beam."""
    _, sensors, snapshots = x.shape
    covariance = x @ x.conj().swapaxes(1, 2) / snapshots
    loading = 1e-4 * xp.trace(covariance, axis1=1, axis2=2).real / sensors
    lower = xp.linalg.cholesky(covariance + loading[:, None, None] * xp.eye(sensors, dtype=x.dtype))
    whitened = xp.linalg.solve(lower, steering)  # both solves are triangular
    spectrum = 1 / abs2(whitened).sum(axis=1)
    weights = xp.linalg.solve(lower.conj().swapaxes(1, 2), whitened) * spectrum[:, None]
    return {"weights": weights, "spectrum": spectrum, "beam": (weights[:, None, :, SOURCE].conj() @ x)[:, 0]}


def channelizer(x: Array, taps: Array) -> Arrays:
    """y[t, k] = sum over n of h[n] x[t m - n] exp(2 pi i k n / m), where h is `taps` row by row."""
    depth, m = taps.shape
    steps = x.size // m
    rows = xp.pad(x, (depth * m - 1, 0))[: (steps + depth - 1) * m].reshape(-1, m)[:, ::-1]
    branches = sum(taps[p] * rows[depth - 1 - p :][:steps] for p in range(depth))
    return {"channels": scipy("fft").ifft(branches, axis=1, norm="forward")}


def report_both(case: str, application: Callable[..., Arrays], *arrays: Array, **options: int) -> None:
    """On a GPU, also time JAX's version of the same name, which takes the options."""
    report(case, NUMPY, application, *arrays)
    if ON_GPU:
        jax, own = (
            import_module("jax"),
            getattr(import_module("peers.applications_jax"), application.__name__),
        )
        report(
            case, "JAX", jax.jit(lambda *inputs: own(*inputs, **options)), *map(jax.numpy.from_dlpack, arrays)
        )


def run() -> None:
    ring = xp.ones((9, 21), xp.float32)
    ring[2:7, 8:13] = 0
    cube, replica = random_complex(16, 128, 9000), random_complex(1000)
    report_both("radar, 16 × 128 × 9000", radar, cube, replica, random(126), ring)
    case = "FM, 4 s at 2.4 MS/s in blocks of 65,536"
    report(case, NUMPY, fm, random_bytes(4 * RATE, 2), random(161), random(147 * 96))
    report_both("Welch and spectrogram, 2^24 samples", welch, random_complex(1 << 24), random(1024))
    x, steering = random_complex(256, 64, 512), random_complex(256, 64, 91)
    report_both("MVDR, 256 bins × 64 sensors", mvdr, x, steering, source=SOURCE)
    report_both("64 channels, 2^23 samples", channelizer, random_complex(1 << 23), random(17, 64))

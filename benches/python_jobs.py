"""Times everyday signal jobs, written for NumPy, with vsip as their module. Arguments choose jobs by name.

Each line has a job, its microseconds, its kernels, and the sum of its result's magnitudes. VSIP_DEVICE
chooses the device.
"""

import statistics
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from typing import Any

import vsip as np
from vsip import Array, fft, ndimage, signal
from vsip.lib.stride_tricks import sliding_window_view

BATCH_SECONDS = 0.03
Job = tuple[str, Callable[..., Array], Callable[[], list[Array]]]


def real(seed: int, *shape: int) -> Array:
    """A hash of the index, so that other libraries can make the same inputs."""
    bits = np.arange(int(np.prod(shape)), dtype=np.uint32) * 0x9E3779B1 + seed * 0x01000193 % 2**32
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6B
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35
    return (bits >> 8).astype(np.float32).reshape(shape) / 2**24 - 0.5


def iq(seed: int, *shape: int) -> Array:
    return real(seed, *shape) + 1j * real(seed + 100, *shape)


def hann(length: int) -> Array:
    return signal.get_window("hann", length).astype(np.float32)


def power(z: Array) -> Array:
    return z.real * z.real + z.imag * z.imag


def convolve(x: Array, h: Array) -> Array:
    return fft.ifft(fft.fft(x) * h)


def filter_2d(x: Array, h: Array) -> Array:
    return fft.ifft2(fft.fft2(x) * h)


def acquisition(x: Array, codes: Array) -> Array:
    return power(fft.ifft(fft.fft(x) * codes.conj())).sum(2).max(2)


def gcc_phat(x: Array, y: Array) -> Array:
    cross = fft.rfft(x) * fft.rfft(y).conj()
    return fft.irfft(cross / (abs(cross) + 1e-9), 4096).max(1)


def coherence(x: Array, y: Array, window: Array) -> Array:
    a, b = (fft.rfft(sliding_window_view(samples, 1024)[::512] * window) for samples in (x, y))
    return power((a * b.conj()).mean(0)) / (power(a).mean(0) * power(b).mean(0))


def gate(x: Array, window: Array) -> Array:
    bins = fft.rfft(sliding_window_view(x, 1024)[::256] * window)
    hops = (fft.irfft(bins * (power(bins) / (power(bins) + 30)), 1024) * window).reshape(-1, 4, 256)
    return (hops[4:, 0] + hops[3:-1, 1] + hops[2:-2, 2] + hops[1:-3, 3]).ravel()[: x.size - 2048] / 1.5


def backproject(x: Array, track: Array) -> Array:
    across = np.arange(512, dtype=np.float32)
    distance = np.sqrt((across - track) ** 2 + (1000 + 2 * across[:, None]) ** 2)
    at = distance.astype(np.int32) + 4096 * np.arange(512, dtype=np.int32)[:, None, None]
    part = distance - np.floor(distance)
    return ((x[at] * (1 - part) + x[at + 1] * part) * np.exp(0.25j * distance)).sum(0)


def down_convert(x: Array, first: Array, second: Array) -> Array:
    z = signal.Fir(second, down=4)(signal.Fir(first, down=2)(x * signal.Oscillator(1, 8)(x.size)))
    return np.angle(z[1:] * z[:-1].conj())


def timing_metric(x: Array, ones: Array) -> Array:
    products, energies = x[512:] * x[:-512].conj(), power(x[512:])
    return power(np.convolve(products, ones, "valid")) / np.convolve(energies, ones, "valid") ** 2


def phase_lock(x: Array) -> Array:
    def step(state: tuple[Array, Array], sample: Array) -> Any:
        phase, rate = state
        y = sample * np.exp(-1j * phase)
        rate = rate + y.real * y.imag * 0.001
        return (phase + rate + y.real * y.imag * 0.05, rate), y

    zero = np.zeros((), np.float32)
    return np.asarray(np.Recurrence(step, (zero, zero), np.zeros((), np.complex64))(x.T)).T.copy()


def diffuse(u: Array) -> Array:
    for _ in range(100):
        u = u * 0.6 + (np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1)) * 0.1
    return u


def small_block(x: Array, h: Array, window: Array) -> Array:
    powers = power(fft.fft(convolve(x, h) * window, axis=0))
    return (powers / powers.mean()).max(0)


def z_scores(x: Array) -> Array:
    return (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)


def jobs() -> Iterator[Job]:
    yield "fft1009", fft.fft, lambda: [iq(1, 2**25 // 1009, 1009)]
    yield "fft4092", fft.fft, lambda: [iq(1, 2**25 // 4092, 4092)]
    yield "fft65536", fft.fft, lambda: [iq(1, 512, 65536)]
    yield "longconv", convolve, lambda: [iq(1, 128, 2**18), iq(2, 2**18)]
    yield "filter2", filter_2d, lambda: [iq(1, 4096, 4096), iq(2, 4096, 4096)]
    yield "tiles2", lambda x, h: power(filter_2d(x, h)), lambda: [iq(1, 4096, 64, 64), iq(2, 64, 64)]
    yield "gps", acquisition, lambda: [iq(1, 1, 41, 10, 4096), iq(2, 32, 1, 1, 4096)]
    yield "gccphat", gcc_phat, lambda: [real(1, 8192, 4096), real(2, 8192, 4096)]
    yield "coherence", coherence, lambda: [real(1, 2**25), real(2, 2**25), hann(1024)]
    yield "gate", gate, lambda: [real(1, 2**25), hann(1024)]
    yield "backproject", backproject, lambda: [iq(1, 512 * 4096), real(2, 512, 1, 1) * 100]
    yield "ddc", down_convert, lambda: [iq(1, 2**25), real(2, 31), real(3, 63)]
    yield "sync", timing_metric, lambda: [iq(1, 2**24), np.ones(512, np.float32)]
    yield "medfilt", lambda x: ndimage.median_filter(x, 33)[16:-16], lambda: [real(1, 2**22)]
    yield "movmax", lambda x: ndimage.maximum_filter1d(x, 101)[50:-50], lambda: [real(1, 2**24)]
    yield "zscore", z_scores, lambda: [real(1, 32768, 4096)]
    yield "pll", phase_lock, lambda: [iq(1, 2000, 4096)]
    yield "diffuse", diffuse, lambda: [real(1, 1024, 1024)]
    yield "smallblock", small_block, lambda: [iq(1, 16, 256), iq(2, 256), hann(16)[:, None]]


def time_job(name: str, job: Callable[..., Array], inputs: list[Array]) -> None:
    device = np.default_device()

    def seconds(calls: int) -> float:
        device.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            job(*inputs).eval()
        device.synchronize()
        return (time.perf_counter() - start) / calls

    np.eval(inputs)
    total = float(abs(job(*inputs).eval()).astype(np.float64).sum())
    before, once = device.stats()["launches"], seconds(1)
    kernels = device.stats()["launches"] - before
    calls = max(1, min(500, int(BATCH_SECONDS / once)))
    median = statistics.median(seconds(calls) for _ in range(5)) if once < 0.1 else once
    print(f"{name}\t{median * 1e6:.1f}\t{kernels}\t{total:.5e}", flush=True)
    device.release_idle_memory()


def time_statement() -> None:
    """The least of many short batches, since any other work on the machine only adds to one."""
    b, c = (np.asarray([1, 2, 3, 4] * 4, np.float32, device="cpu") for _ in range(2))
    batches = timeit.repeat("(b * 3.4 + c).eval()", globals={"b": b, "c": c}, number=1000, repeat=100)
    print(f"statement\t{min(batches) * 1e3:.2f}", flush=True)


if __name__ == "__main__":
    for name, job, inputs in jobs():
        if name in sys.argv[1:] or not sys.argv[1:]:
            time_job(name, job, inputs())
    if "statement" in sys.argv[1:] or not sys.argv[1:]:
        time_statement()

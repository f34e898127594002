"""Time CuPy, PyTorch and JAX on the cases of benches/gpu.rs.

Usage: gpu_peers.py [GROUP...], where the groups are map, reduce, fir, fft, launch and compile.

Each figure is the median of 7 batches of back-to-back calls, by the wall clock, with one
synchronisation per batch, on random data that is already on the device.
"""

# The peers are installed only where there is a GPU.
# mypy: disable-error-code="import-not-found,import-untyped"

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy as cp
import cupyx.scipy.signal
import jax
import jax.numpy as jnp
import torch
from cupy.cuda import cufft

LARGE = 1 << 27
SIGNAL = 1 << 24
POINTS = 1 << 25
ROWS = 8192
BATCH_SECONDS = 0.04
BATCHES = 7

# Takes a library's namespace, then arrays of that library.
Formula = Callable[..., Any]


def seconds_per_call(work: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        result = work()
    if isinstance(result, jax.Array):
        result.block_until_ready()
    cp.cuda.Device().synchronize()
    return (time.perf_counter() - start) / calls


def report(name: str, work: Callable[[], Any], nbytes: int = 0) -> None:
    seconds_per_call(work, 3)
    calls = max(1, min(2000, int(BATCH_SECONDS / seconds_per_call(work, 2))))
    seconds = statistics.median(seconds_per_call(work, calls) for _ in range(BATCHES))
    rate = f"{nbytes / seconds / 1e9:7.0f} GB/s" if nbytes else ""
    print(f"{name:<48}{seconds * 1e6:9.1f} us{rate}", flush=True)


def report_each(name: str, formula: Formula, arrays: list[Any], nbytes: int = 0) -> None:
    """Time `formula` eagerly in CuPy and PyTorch, and compiled by PyTorch and JAX."""
    tensors = [torch.from_dlpack(array) for array in arrays]
    jax_arrays = [jnp.from_dlpack(array) for array in arrays]
    torch.compiler.reset()
    compiled = torch.compile(lambda *operands: formula(torch, *operands), dynamic=False)
    jitted = jax.jit(partial(formula, jnp))
    report(f"{name}: CuPy", partial(formula, cp, *arrays), nbytes)
    report(f"{name}: PyTorch", partial(formula, torch, *tensors), nbytes)
    report(f"{name}: torch.compile", partial(compiled, *tensors), nbytes)
    report(f"{name}: jax.jit", partial(jitted, *jax_arrays), nbytes)


def random(*shape: int) -> Any:
    values = cp.random.uniform(-1, 1, shape, dtype=cp.float32)
    # The other libraries read it on streams of their own.
    cp.cuda.Device().synchronize()
    return values


def vsma(_: Any, b: Any, c: Any) -> Any:
    return b * 3.4 + c


def maps() -> None:
    b, c = random(LARGE), random(LARGE)
    report("copy, 2^27", partial(cp.copyto, cp.empty_like(b), b), 8 * LARGE)
    report_each("vadd, 2^27", lambda _, b, c: b + c, [b, c], 12 * LARGE)
    report_each("vsma, 2^27", vsma, [b, c], 12 * LARGE)
    squares = [random(ROWS, ROWS), random(ROWS, ROWS)]
    report_each("a + b.t(), 8192 x 8192", lambda _, a, b: a + b.T, squares, 12 * ROWS**2)


def reductions() -> None:
    pair = [random(LARGE), random(LARGE)]
    report_each("sum((b - c)^2), 2^27", lambda xp, b, c: xp.sum((b - c) ** 2), pair, 8 * LARGE)
    matrix = [random(ROWS, LARGE // ROWS)]
    report_each("row sums, 8192 x 16384", lambda _, m: m.sum(1), matrix, 4 * LARGE)
    report_each("column sums, 8192 x 16384", lambda _, m: m.sum(0), matrix, 4 * LARGE)


def filters() -> None:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    x = random(SIGNAL)
    for count in (16, 128):
        taps = random(count)
        tensors = [torch.from_dlpack(array)[None, None] for array in (x, taps)]
        peers = {
            "cupy.convolve": partial(cp.convolve, x, taps),
            "CuPy upfirdn": partial(cupyx.scipy.signal.upfirdn, taps, x),
            "CuPy oaconvolve": partial(cupyx.scipy.signal.oaconvolve, x, taps),
            "PyTorch conv1d": partial(torch.nn.functional.conv1d, *tensors),
        }
        for peer, work in peers.items():
            report(f"FIR, 2^24, {count} taps: {peer}", work, 8 * SIGNAL)


def fast_convolution(xp: Any, x: Any, h: Any) -> Any:
    return xp.fft.ifft(xp.fft.fft(x) * h)


def log_spectrum(xp: Any, x: Any, w: Any) -> Any:
    return xp.log10(xp.abs(xp.fft.fft(x * w)))


def column_transform(points: Any, length: int) -> Callable[[], Any]:
    """Plan with strides, since the libraries' own functions would first copy the transpose."""
    columns = points.size // length
    layout = ((length,), columns, 1)
    plan = cufft.PlanNd((length,), *layout, *layout, cufft.CUFFT_C2C, columns, "C", 0, None)
    return partial(plan.fft, points, cp.empty_like(points), cufft.CUFFT_FORWARD)


def transforms() -> None:
    points = random(2 * POINTS).view(cp.complex64)
    x, h, w = points.reshape(ROWS, -1), random(2 * 4096).view(cp.complex64), random(4096)
    report_each("ifft(fft(x) * h), 8192 x 4096", fast_convolution, [x, h], 16 * POINTS)
    report_each("log10(abs(fft(x * w))), 8192 x 4096", log_spectrum, [x, w], 12 * POINTS)

    # Each of these is one call of cuFFT.
    fft, flat = torch.fft.fft, torch.from_dlpack(points)
    for length in (16, 256, 1000, 1024, 4096, 8192, 9000, 16384, 1009, 65536):
        rows = flat[: POINTS // length * length].reshape(-1, length)
        report(f"fft, 2^25 in rows of {length}: cuFFT", partial(fft, rows), 2 * rows.nbytes)
    report("fft, 2^25 in columns of 128: cuFFT", column_transform(points, 128), 16 * POINTS)
    rows = flat.reshape(ROWS, -1)
    real, double = rows.real.contiguous(), rows.to(torch.complex128)
    report("rfft, 8192 x 4096: cuFFT", partial(torch.fft.rfft, real), 8 * POINTS)
    report("fft, 8192 x 4096 f64: cuFFT", partial(fft, double), 32 * POINTS)


def launches() -> None:
    report_each("vsma, 16", vsma, [random(16), random(16)])


def first_results() -> None:
    b, c = random(1024), random(1024)
    # A new name keeps the kernel out of every cache.
    name = f"vsma_{time.time_ns()}"
    kernel = cp.ElementwiseKernel("float32 b, float32 c", "float32 a", "a = b * 3.4f + c", name)
    seconds = seconds_per_call(lambda: kernel(b, c).get(), 1)
    print(f"{'first result of vsma: CuPy':<48}{seconds * 1e3:9.1f} ms", flush=True)


GROUPS = {
    "map": maps,
    "reduce": reductions,
    "fir": filters,
    "fft": transforms,
    "launch": launches,
    "compile": first_results,
}


def main() -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    versions = ", ".join(f"{peer.__name__} {peer.__version__}" for peer in (cp, torch, jax))
    print(f"{torch.cuda.get_device_name()}, {versions}")
    for group in sys.argv[1:] or GROUPS:
        GROUPS[group]()


if __name__ == "__main__":
    main()

"""The libraries that suit the device, random data, and a stopwatch like that of the Rust side."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

ON_GPU = os.environ.get("VSIP_DEVICE", "cpu").startswith("cuda")
SHRINK = 1 if ON_GPU else 8
BATCH_SECONDS = 0.02
SLOW_SECONDS = 0.1

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
if not ON_GPU:
    # vsip has one thread. XLA sizes its pools by NPROC, and it and PyTorch compile for all that the processor has.
    os.environ.update(JAX_PLATFORMS="cpu", NPROC="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
xp: Any = import_module("cupy" if ON_GPU else "numpy")
NUMPY, SCIPY = ("CuPy", "CuPy") if ON_GPU else ("NumPy", "SciPy")

# The suite that is running.
suite = ""


def scipy(name: str) -> Any:
    return import_module(("cupyx.scipy." if ON_GPU else "scipy.") + name)


def optional(module: str, peer: str) -> Any:
    """The module, or else None and a word on why its peer leaves blanks."""
    try:
        return import_module(module)
    except (ImportError, OSError) as error:
        print(f"{peer} was not timed: {error}", file=sys.stderr)
        return None


torch: Any = import_module("torch") if ON_GPU else optional("torch", "PyTorch")


@cache
def load_jax() -> Any:
    return import_module("jax") if ON_GPU else optional("jax", "JAX")


def random(*shape: int) -> Any:
    values = xp.random.default_rng(1).random(shape, xp.float32) * 2 - 1
    if ON_GPU:
        # The other libraries read it on streams of their own.
        xp.cuda.Device().synchronize()
    return values


def random_complex(*shape: int) -> Any:
    return random(*shape[:-1], 2 * shape[-1]).view(xp.complex64)


def random_bytes(*shape: int) -> Any:
    return xp.random.default_rng(1).integers(0, 256, shape, xp.uint8)


def batch(work: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        result = work()
    for part in result if isinstance(result, tuple) else [result]:
        if hasattr(part, "block_until_ready"):
            part.block_until_ready()
    if ON_GPU:
        xp.cuda.Device().synchronize()
    return (time.perf_counter() - start) / calls


def record(case: str, peer: str, seconds: float) -> None:
    print(f"{suite}\t{case}\t{peer}\t{seconds:e}", flush=True)


def seconds_per_call(call: Callable[[], Any]) -> float:
    """A call that is slow even after the first, which may compile, is timed once."""
    batch(call, 1)
    seconds = batch(call, 1)
    if seconds < SLOW_SECONDS:
        seconds = batch(call, max(1, int(BATCH_SECONDS / seconds / 10)))
        seconds = statistics.median(batch(call, max(1, int(BATCH_SECONDS / seconds))) for _ in range(7))
    return seconds


def report(case: str, peer: str, work: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    record(case, peer, seconds_per_call(partial(work, *arguments, **options)))


def report_torch(case: str, function: Callable[..., Any], *arrays: Any) -> None:
    if ON_GPU:
        report(case, "PyTorch", function, *map(torch.from_dlpack, arrays))


def report_each(case: str, formula: Callable[..., Any], *arrays: Any) -> None:
    """Time `formula`, which takes a library's namespace first: eagerly, and compiled by JAX."""
    report(case, NUMPY, formula, xp, *arrays)
    report_torch(case, partial(formula, torch), *arrays)
    if jax := load_jax():
        convert = jax.numpy.from_dlpack if ON_GPU else jax.numpy.asarray
        report(case, "JAX", jax.jit(partial(formula, jax.numpy)), *map(convert, arrays))


def report_compiled(case: str, formula: Callable[..., Any], *arrays: Any) -> None:
    """`report_each`, and under torch.compile too, which takes seconds and makes no complex kernels."""
    report_each(case, formula, *arrays)
    if torch:
        torch.compiler.reset()
        compiled = torch.compile(lambda *operands: formula(torch, *operands), dynamic=False)
        report(case, "torch.compile", compiled, *map(torch.from_dlpack, arrays))

"""Time NumPy and SciPy, or PyTorch, on the cases of benches/linalg.rs.

Usage: linalg_peers.py cpu|gpu [GROUP...]

Each figure is the median of 7 batches of back-to-back calls, with one synchronisation per batch.
"""

import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

ON_GPU = sys.argv[1:2] == ["gpu"]
SHRINK = 1 if ON_GPU else 4
BATCH_SECONDS = 0.04
BATCHES = 7

xp: Any = import_module("torch") if ON_GPU else np
scipy_linalg: Any = None if ON_GPU else import_module("scipy.linalg")


def seconds_per_call(work: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work()
    if ON_GPU:
        xp.cuda.synchronize()
    return (time.perf_counter() - start) / calls


def report(name: str, work: Callable[[], Any]) -> None:
    seconds_per_call(work, 2)
    calls = max(1, int(BATCH_SECONDS / seconds_per_call(work, 2)))
    seconds = statistics.median(seconds_per_call(work, calls) for _ in range(BATCHES))
    print(f"{name:<44}{seconds * 1e6:11.1f} us", flush=True)


def random(dtype: Any, *shape: int) -> Any:
    values: Any = np.random.uniform(-1, 1, shape)
    if dtype == np.complex64:
        values = values + 1j * np.random.uniform(-1, 1, shape)
    return place(values.astype(dtype))


def place(values: Any) -> Any:
    return xp.from_numpy(values).cuda() if ON_GPU else values


def substitute(triangle: Any, sides: Any, *, lower: bool) -> Any:
    if ON_GPU:
        return xp.linalg.solve_triangular(triangle, sides, upper=not lower)
    return scipy_linalg.solve_triangular(triangle, sides, lower=lower)


def products() -> None:
    order = 4096 // SHRINK
    a, b = random(np.float32, order, order), random(np.float32, order, order)
    report(f"product, {order}^3 f32", lambda: a @ b)
    report(f"matrix-vector, {order}^2 f32", lambda: a @ b[0])
    if ON_GPU:
        c, d = a.half(), b.half()
        report(f"product, {order}^3 f16", lambda: c @ d)


def mvdr() -> None:
    x, steering = random(np.complex64, 256, 64, 512), random(np.complex64, 256, 64, 91)
    covariance, identity = x @ x.conj().mT, place(np.eye(64, dtype=np.float32))
    lower = xp.linalg.cholesky(covariance)
    report("mvdr: covariance", lambda: x @ x.conj().mT)
    report("mvdr: Cholesky", lambda: xp.linalg.cholesky(covariance))
    report("mvdr: solve", lambda: substitute(lower, steering, lower=True))
    report("mvdr: adjoint solve", lambda: substitute(lower.conj().mT, steering, lower=False))
    report("mvdr: beam", lambda: steering[..., 60:61].conj().mT @ x)

    def everything() -> Any:
        covariance = x @ x.conj().mT / 512
        loading = covariance.diagonal(0, 1, 2).sum(1).real * (1e-4 / 64)
        lower = xp.linalg.cholesky(covariance + loading[:, None, None] * identity)
        whitened = substitute(lower, steering, lower=True)
        spectrum = 1 / (whitened.real**2 + whitened.imag**2).sum(1)
        weights = substitute(lower.conj().mT, whitened, lower=False) * spectrum[:, None]
        return weights[..., 60:61].conj().mT @ x

    report("mvdr: all", everything)


def factors_of(count: int, order: int) -> None:
    a, b = random(np.complex64, count, order, order), random(np.complex64, count, order, 4)
    definite = a @ a.conj().mT + place(np.eye(order, dtype=np.float32))
    size = f"{count} x {order}^2 c32"
    report(f"Cholesky, {size}", lambda: xp.linalg.cholesky(definite))
    report(f"solve, {size}", lambda: xp.linalg.solve(definite, b))
    report(f"QR, {size}", lambda: xp.linalg.qr(a))
    report(f"eigh, {size}", lambda: xp.linalg.eigh(definite))
    report(f"singular values, {size}", lambda: xp.linalg.svdvals(a))


def factors() -> None:
    for count, order in ((4096, 8), (256, 64), (1, 1024 // SHRINK)):
        factors_of(count, order)


for group in (products, mvdr, factors):
    if not sys.argv[2:] or group.__name__ in sys.argv[2:]:
        group()

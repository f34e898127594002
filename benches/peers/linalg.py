"""Products and factorisations, in PyTorch on a GPU."""

from collections.abc import Callable
from typing import Any

from . import timing
from .timing import ON_GPU, random, random_complex, scipy, torch

SHRINK = 1 if ON_GPU else 4
xp: Any = torch if ON_GPU else timing.xp


def report(case: str, work: Callable[[], Any]) -> None:
    timing.report(case, "PyTorch" if ON_GPU else "NumPy", work)


def placed(array: Any) -> Any:
    return torch.from_dlpack(array) if ON_GPU else array


def substitute(triangle: Any, sides: Any, *, lower: bool) -> Any:
    if ON_GPU:
        return xp.linalg.solve_triangular(triangle, sides, upper=not lower)
    return scipy("linalg").solve_triangular(triangle, sides, lower=lower)


def products(order: int) -> None:
    a, b = placed(random(order, order)), placed(random(order, order))
    report("product, 4096 × 4096", lambda: a @ b)
    report("matrix by vector", lambda: a @ b[0])
    if ON_GPU:
        left, right = a.half(), b.half()
        report("product in f16", lambda: left @ right)
    else:
        # NumPy's own product of f16 has no BLAS, and takes seconds.
        left, right = a.astype("e"), b.astype("e")
        report("product in f16", lambda: (left.astype("f") @ right.astype("f")).astype("e"))


def beamformer() -> None:
    x, steering = placed(random_complex(256, 64, 512)), placed(random_complex(256, 64, 91))
    lower = xp.linalg.cholesky(x @ x.conj().mT)
    report("256 covariances of 64 × 512", lambda: x @ x.conj().mT)
    report("256 triangular solves, 91 sides", lambda: substitute(lower, steering, lower=True))
    report("their adjoints", lambda: substitute(lower.conj().mT, steering, lower=False))
    report("256 adjoint columns by 64 × 512", lambda: steering[..., 60:61].conj().mT @ x)


def factors(size: str, count: int, order: int) -> None:
    a, b = placed(random_complex(count, order, order)), placed(random_complex(count, order, 4))
    definite = a @ a.conj().mT + placed(timing.xp.eye(order, dtype="f"))
    report(f"Cholesky, {size}", lambda: xp.linalg.cholesky(definite))
    report(f"solve, {size}", lambda: xp.linalg.solve(definite, b))
    report(f"QR, {size}", lambda: xp.linalg.qr(a))
    report(f"eigh, {size}", lambda: xp.linalg.eigh(definite))
    report(f"singular values, {size}", lambda: xp.linalg.svdvals(a))


def run() -> None:
    products(4096 // SHRINK)
    beamformer()
    factors("4096 of 8 × 8", 4096, 8)
    factors("256 of 64 × 64", 256, 64)
    factors("1024 × 1024", 1, 1024 // SHRINK)

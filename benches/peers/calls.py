"""The C calls one for one, into results that exist already, and each through a read of its result."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from .timing import (
    NUMPY,
    ON_GPU,
    SCIPY,
    SHRINK,
    random,
    random_complex,
    record,
    report,
    scipy,
    seconds_per_call,
    torch,
    xp,
)

COLUMNS = 4096
LONG = 2**27 // SHRINK
VSMA, SUM = "vsma, 2^27", "vmul, vadd and vsumval, 2^27"
CONVOLUTION = "fast convolution as three calls, 8192 × 4096"


def report_steps(case: str, loop: Callable[..., Any], steps: int, *arrays: Any) -> None:
    """`loop` takes a library's namespace, the number of steps and the arrays."""
    record(case, NUMPY, seconds_per_call(lambda: loop(xp, steps, *arrays)) / steps)
    if ON_GPU:
        tensors = [torch.from_dlpack(array) for array in arrays]
        record(case, "PyTorch", seconds_per_call(lambda: loop(torch, steps, *tensors)) / steps)


def add(library: Any, steps: int, a: Any, b: Any, c: Any) -> Any:
    for _ in range(steps):
        library.add(a, b, out=c)
    return c[0].item()


def add_and_read(library: Any, steps: int, a: Any, b: Any, c: Any) -> None:
    for _ in range(steps):
        library.add(a, b, out=c)
        float(c[0])


def short_vectors() -> None:
    a, b, c, part = random(16), random(16), random(16), random(64)[8:24]
    report_steps("vadd on 16 elements, read at the end", add, 1000, a, b, c)
    report_steps("the same in place", add, 1000, a, c, c)
    report_steps("the same in a subview", add, 1000, a, part, part)
    report_steps("vadd on 16 elements, read each time", add_and_read, 100, a, b, c)


def elements(count: int) -> None:
    """A GPU's vector comes to the host for the loop, as vsip's does, since a transfer for each element is slow."""
    vector = random(count)

    def put() -> None:
        host = vector.get() if ON_GPU else vector
        for k in range(count):
            host[k] = k
        if ON_GPU:
            vector.set(host)

    def get() -> None:
        item = (vector.get() if ON_GPU else vector).item
        for k in range(count):
            item(k)

    for name, loop in (("vput", put), ("vget", get)):
        peer = "CuPy through NumPy" if ON_GPU else NUMPY
        record(f"{name}, in a loop over 2^20", peer, seconds_per_call(loop) / count)


def rows(library: Any, steps: int, matrix: Any, b: Any, temporary: Any) -> Any:
    for k in range(steps):
        row = matrix[k]
        library.multiply(row, b, out=temporary)
        library.add(row, b, out=row)
    return temporary[0].item() + row[0].item()


def vsma(library: Any, _steps: int, a: Any, b: Any, c: Any) -> Any:
    if library is torch:
        return library.add(b, a, alpha=3.4, out=c)[-1].item()
    return library.add(library.multiply(a, 3.4, out=c), b, out=c)[-1].item()


def summed(library: Any, _steps: int, a: Any, b: Any, c: Any) -> Any:
    return library.add(library.multiply(a, b, out=c), a, out=c).sum().item()


def long_vectors() -> None:
    a, b, c = random(LONG), random(LONG), random(LONG)
    report_steps(VSMA, vsma, 1, a, b, c)
    report_steps(SUM, summed, 1, a, b, c)
    if ON_GPU:
        # vsip fuses these calls, and JAX can too.
        jax = import_module("jax")
        fused, operands = jax.jit(lambda a, b: (a * b + a).sum()), [jax.numpy.from_dlpack(x) for x in (a, b)]
        report(SUM, "JAX", lambda: fused(*operands).item())


def convolve(fft: Any, x: Any, h: Any, **options: bool) -> Any:
    y = fft.fft(x)
    y *= h
    return fft.ifft(y, **options)[0, 0].item()


def run() -> None:
    short_vectors()
    elements(2**20)
    operands = random(8192, COLUMNS), random(COLUMNS), random(COLUMNS)
    report_steps("vmul and vadd on a row of 8192 × 4096", rows, 4096, *operands)
    long_vectors()
    x, h = random_complex(LONG // 4 // COLUMNS, COLUMNS), random_complex(COLUMNS)
    report(CONVOLUTION, SCIPY, convolve, scipy("fft"), x, h, overwrite_x=True)
    if ON_GPU:
        report(CONVOLUTION, "PyTorch", convolve, torch.fft, torch.from_dlpack(x), torch.from_dlpack(h))

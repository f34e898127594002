"""Time one first result in a new process. Usage: python first_result.py cupy|torch CASE

It prints a line once the GPU is open, waits for the end of its input, and then prints the seconds.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np


def fir(xp: Any, b: Any, c: Any) -> Any:
    if xp.__name__ == "torch":
        return xp.conv1d(b[None, None], c[None, None, :16].flip(2), padding=15)[0, 0, : len(b)]
    return xp.convolve(b, c[:16])[: len(b)]


def chain(length: int, xp: Any, b: Any, c: Any) -> Any:
    return xp.fft.ifft(xp.fft.fft(b, length) * xp.tile(c, (length // len(c),))).real


# CuPy can make one kernel of each of these, and so compile only once.
FUSIBLE: dict[str, Callable[..., Any]] = {
    "vsma": lambda xp, b, c: b * 3.4 + c,
    "sin(b) * exp(c)": lambda xp, b, c: xp.sin(b) * xp.exp(c),
    "sum((b - c)²)": lambda xp, b, c: xp.sum(xp.square(b - c)),
}
CASES: dict[str, Callable[..., Any]] = {
    **FUSIBLE,
    "FIR": fir,
    "FFT of 1024": lambda xp, b, c: xp.fft.fft(b).real,
    "FFT, product, inverse FFT of 4096": partial(chain, 4096),
    "the same of 16384": partial(chain, 16_384),
}


def main(library: str, case: str) -> None:
    xp, inputs = import_module(library), np.random.default_rng(1).uniform(-1, 1, (2, 1024)).astype("f")
    work: Callable[..., Any] = partial(CASES[case], xp)
    if library == "torch":
        b, c = (xp.from_numpy(row).cuda() for row in inputs)
        xp.cuda.synchronize()
    else:
        b, c = map(xp.asarray, inputs)
        # No case has this kernel. It loads the compiler, which is a part of opening the GPU.
        xp.arange(1).get()
        if case in FUSIBLE:
            work = xp.fuse(kernel_name="first")(work)
    print("ready", flush=True)
    sys.stdin.read()
    start = time.perf_counter()
    work(b, c).tolist()
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])

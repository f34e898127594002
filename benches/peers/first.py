"""The time to CuPy's first result."""

import time

from .timing import ON_GPU, batch, random, record, xp


def run() -> None:
    if ON_GPU:
        b, c = random(1024), random(1024)
        # A new name keeps the kernel out of every cache.
        name = f"vsma_{time.time_ns()}"
        kernel = xp.ElementwiseKernel("float32 b, float32 c", "float32 a", "a = b * 3.4f + c", name)
        record("vsma", "CuPy", batch(lambda: kernel(b, c).get(), 1))

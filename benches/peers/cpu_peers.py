"""Time NumPy and SciPy on one thread.

Usage: cpu_peers.py convolve SAMPLES TAPS, or cpu_peers.py fast-convolution ROWS LENGTH

Prints the seconds per call on random single-precision data: the median of several batches of
back-to-back calls, by the wall clock. `cargo bench --bench cpu` runs this beside vsip.
"""

import argparse
import os
import statistics
import timeit
from collections.abc import Callable
from typing import Any

# numpy.convolve takes its dot products from BLAS, which reads these when it is loaded.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import scipy.fft

BATCH_SECONDS = 0.04
BATCHES = 7


def random(*shape: int) -> Any:
    return np.random.default_rng(1).uniform(-1, 1, shape).astype(np.float32)


def convolve(sample_count: int, tap_count: int) -> Callable[[], Any]:
    samples, taps = random(sample_count), random(tap_count)
    return lambda: np.convolve(samples, taps)


def fast_convolution(rows: int, length: int) -> Callable[[], Any]:
    x, h = random(rows, 2 * length).view(np.complex64), random(2 * length).view(np.complex64)
    return lambda: scipy.fft.ifft(scipy.fft.fft(x) * h, overwrite_x=True)


CASES: dict[str, Callable[[int, int], Callable[[], Any]]] = {
    "convolve": convolve,
    "fast-convolution": fast_convolution,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time NumPy and SciPy on one thread.")
    parser.add_argument("case", choices=CASES)
    parser.add_argument("sizes", type=int, nargs=2)
    arguments = parser.parse_args()
    timer = timeit.Timer(CASES[arguments.case](*arguments.sizes))
    calls = max(1, int(BATCH_SECONDS / timer.timeit(1)))
    print(statistics.median(timer.repeat(BATCHES, calls)) / calls)


if __name__ == "__main__":
    main()

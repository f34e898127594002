"""Time numpy.convolve on one thread. Usage: cpu_peers.py [SAMPLES [TAPS]]

Prints the seconds per call on random float32 data: the median of several batches of
back-to-back calls, by the wall clock. `cargo bench --bench cpu` runs this beside vsip.
"""

import argparse
import os
import statistics
import timeit

# numpy.convolve takes its dot products from BLAS, which reads these when it is loaded.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np

BATCH_SECONDS = 0.04
BATCHES = 7


def convolve_seconds(sample_count: int, tap_count: int) -> float:
    generator = np.random.default_rng(1)
    samples = generator.uniform(-1, 1, sample_count).astype(np.float32)
    taps = generator.uniform(-1, 1, tap_count).astype(np.float32)
    timer = timeit.Timer(lambda: np.convolve(samples, taps))
    calls = max(1, int(BATCH_SECONDS / timer.timeit(1)))
    return statistics.median(timer.repeat(BATCHES, calls)) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description="Time numpy.convolve on one thread.")
    parser.add_argument("samples", type=int, nargs="?", default=1 << 20)
    parser.add_argument("taps", type=int, nargs="?", default=128)
    arguments = parser.parse_args()
    print(convolve_seconds(arguments.samples, arguments.taps))


if __name__ == "__main__":
    main()

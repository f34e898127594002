"""Time CuPy on the cases of benches/sweep.rs, and print the same CSV."""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy as cp
from gpu_peers import BATCH_SECONDS, BATCHES, random, seconds_per_call

TAPS = 16

CASES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "vadd": lambda b, c, taps: b + c,
    "vsma": lambda b, c, taps: b * 3.4 + c,
    "fir": lambda b, c, taps: cp.convolve(b, taps),
}


def main() -> None:
    print("case,runner,elements,microseconds")
    for power in range(2, 25, 2):
        arrays = random(1 << power), random(1 << power), random(TAPS)
        for case, formula in CASES.items():
            work = partial(formula, *arrays)
            seconds_per_call(work, 3)
            calls = max(1, int(BATCH_SECONDS / seconds_per_call(work, 10)))
            seconds = statistics.median(seconds_per_call(work, calls) for _ in range(BATCHES))
            print(f"{case},CuPy,{1 << power},{seconds * 1e6:.4f}", flush=True)


if __name__ == "__main__":
    main()

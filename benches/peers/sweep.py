"""CuPy from 4 to 2^24 elements."""

from .timing import ON_GPU, random, report, xp


def run() -> None:
    for length in (1 << power for power in range(2, 25, 2) if ON_GPU):
        b, c = random(length), random(length)
        report(f"vadd {length}", "CuPy", xp.add, b, c)
        report(f"vsma {length}", "CuPy", lambda b, c: b * 3.4 + c, b, c)
        report(f"fir {length}", "CuPy", xp.convolve, b, random(16))

"""Chains of small kernels."""

from typing import Any

from .timing import NUMPY, random, random_complex, report, xp


def maps(x: Any) -> Any:
    for _ in range(32):
        x = x * 0.5 + 1
    return x


def filters(x: Any, taps: Any) -> Any:
    for _ in range(32):
        x = xp.convolve(x, taps, "same")
    return x


def run() -> None:
    x = random_complex(256)
    for way in ("built each time", "replayed"):
        report(f"32 maps of 256 samples, {way}", NUMPY, maps, x)
        report(f"32 filters of 256 samples, {way}", NUMPY, filters, x, random(4) / 2)

"""Histograms, running sums, sorts and searches."""

from functools import partial
from typing import Any

from .timing import NUMPY, SHRINK, random, random_bytes, report, report_torch, torch, xp

LEN = (1 << 24) // SHRINK


def compare(case: str, function: str, x: Any, axis: int) -> None:
    report(case, NUMPY, getattr(xp, function), x, axis)
    report_torch(case, lambda x: getattr(torch, function)(x, axis), x)


def histograms(x: Any) -> None:
    noise = random_bytes(64 // SHRINK * 1080 * 1920)
    for name, frames in (("noise", noise), ("flat", xp.full_like(noise, 77))):
        case = f"256 bins of 64 u8 frames of 1080p, {name}"
        report(case, NUMPY, xp.bincount, frames, minlength=256)
        report_torch(case, lambda x: torch.bincount(x, minlength=256), frames)
    report("256 bins of floats", NUMPY, xp.histogram, x, 256, (-1, 1))
    report_torch("256 bins of floats", lambda x: torch.histc(x, 256, -1, 1), x)
    report("256 × 256 bins of floats", NUMPY, xp.histogram2d, x, x[::-1].copy(), 256, ((-1, 1), (-1, 1)))


def run() -> None:
    x = random(LEN)
    histograms(x)
    compare("cumsum", "cumsum", x, 0)
    compare("cumsum along rows of 4096", "cumsum", x.reshape(-1, 4096), 1)
    compare("cumsum down 4096 columns", "cumsum", x.reshape(-1, 4096), 0)
    compare("sort", "sort", x, 0)
    report("argsort", NUMPY, partial(xp.argsort, x, kind="stable"))
    report_torch("argsort", lambda x: torch.argsort(x, stable=True), x)
    compare("sort rows of 1024", "sort", x.reshape(-1, 1024), 1)
    report("median", NUMPY, xp.median, x)
    report_torch("median", lambda x: torch.median(x), x)
    compare("median of rows of 9", "median", x[: LEN // 9 * 9].reshape(-1, 9), 1)
    for name, threshold in (("sparse", 0.999), ("dense", 0.0)):
        report(f"positions in a {name} mask", NUMPY, xp.flatnonzero, x > threshold)
        report_torch(f"positions in a {name} mask", lambda mask: torch.nonzero(mask), x > threshold)

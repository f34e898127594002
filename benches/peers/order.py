"""Histograms, running sums, sorts, sliding windows and searches."""

from functools import partial
from typing import Any

from .timing import NUMPY, SCIPY, SHRINK, random, random_bytes, report, report_torch, scipy, torch, xp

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


def windows(x: Any) -> None:
    ndimage = scipy("ndimage")
    for width in (101, 1001):
        case = f"moving maximum of {width}"
        report(case, SCIPY, ndimage.maximum_filter1d, x, width)
        report_torch(case, lambda x, width=width: torch.max_pool1d(x[None], width, 1), x)
    report("moving mean of 101", SCIPY, ndimage.uniform_filter1d, x, 101)
    report_torch("moving mean of 101", lambda x: torch.avg_pool1d(x[None], 101, 1), x)
    image = x.reshape(-1, 4096)
    report("15 × 15 maximum filter", SCIPY, ndimage.maximum_filter, image, 15)
    report_torch("15 × 15 maximum filter", lambda x: torch.max_pool2d(x[None], 15, 1), image)

    x = x[: LEN // 4]
    for width in (33, 201):
        case = f"moving median of {width}"
        report(case, SCIPY, ndimage.median_filter, x, width)
        report_torch(case, lambda x, width=width: x.unfold(0, width, 1).median(1).values, x)
    report("rank 24 of a moving 32", SCIPY, ndimage.rank_filter, x, 24, 32)
    report_torch("rank 24 of a moving 32", lambda x: x.unfold(0, 32, 1).kthvalue(25).values, x)
    report("5 × 5 median filter", SCIPY, ndimage.median_filter, x.reshape(-1, 2048), 5)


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
    windows(x)
    for name, threshold in (("sparse", 0.999), ("dense", 0.0)):
        report(f"positions in a {name} mask", NUMPY, xp.flatnonzero, x > threshold)
        report_torch(f"positions in a {name} mask", lambda mask: torch.nonzero(mask), x > threshold)

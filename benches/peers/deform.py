"""The plain push, and the noise as a kernel of CuPy's. On the CPU the noise has its peer in Rust."""

from pathlib import Path
from typing import Any

import numpy as np

from .timing import NUMPY, ON_GPU, random, report, xp

THREADS = 256


def spiral(count: int) -> Any:
    """The suite's normals. Neighbours share their cells of noise, as in a mesh."""
    polar = np.arccos(1 - (2 * np.arange(count) + 1) / count)
    turn = polar * np.sqrt(3 * count)
    return np.array([np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)], "f")


def noise_push(count: int) -> None:
    kernel = xp.RawKernel((Path(__file__).parent / "kernels/noise_push.cu").read_text(), "noise_push")
    # Any permutation takes as long as Perlin's.
    permutation, normals = np.random.default_rng(1).permutation(256).astype("u1"), spiral(count)
    inputs = map(xp.asarray, (permutation, 10 * normals, normals))
    arguments = (*inputs, np.float32(0.5), np.int32(count), xp.empty((3, count), "f"))
    grid = (-(-count // THREADS),)
    report(f"noise push, {count:,} vertices", "plain CuPy kernel", kernel, grid, (THREADS,), arguments)


def run() -> None:
    for count in (3_599, 191_796, 1_367_264):
        points, normals = random(3, count), random(3, count)
        report(f"push, {count:,} vertices", NUMPY, lambda p, n: p + 0.5 * n, points, normals)
        if ON_GPU:
            noise_push(count)

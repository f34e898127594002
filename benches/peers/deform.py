"""The plain push. The noise has its peer in Rust."""

from .timing import NUMPY, random, report


def run() -> None:
    for count in (3_599, 191_796, 1_367_264):
        points, normals = random(3, count), random(3, count)
        report(f"push, {count:,} vertices", NUMPY, lambda p, n: p + 0.5 * n, points, normals)

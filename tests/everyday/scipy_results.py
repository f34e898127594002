"""Print scipy_results.txt. Each line has a name, and then lists of numbers with a bar between them."""

from typing import Any

import numpy as np
from scipy import signal, special

rng = np.random.default_rng(24)


def show(name: str, *lists: Any) -> None:
    texts = (" ".join(repr(float(x)).removesuffix(".0") for x in np.ravel(numbers)) for numbers in lists)
    print(name, " | ".join(texts))


def peaks() -> None:
    # A walk with drift has flat tops, and ties among its bases.
    x = np.cumsum(rng.integers(-2, 3, 160)).astype(float)
    show("signal", x)
    for _ in range(4):
        height, prominence, width = rng.choice(x) - 4, rng.integers(1, 4), rng.uniform(0.5, 2)
        window, share = rng.integers(8, 200), rng.uniform(0.2, 1.3)
        conditions = {"height": height, "prominence": prominence, "width": width, "plateau_size": (1, 2)}
        at, found = signal.find_peaks(x, threshold=(0, 2), wlen=window, rel_height=share, **conditions)
        names = "left_thresholds right_edges prominences left_bases right_bases widths width_heights left_ips"
        show(
            "peaks", [height, prominence, width, window, share], at, *(found[name] for name in names.split())
        )
    # SciPy's order among peaks of one height depends on the processor.
    untied = x + np.arange(len(x)) % 83 / 256
    for distance in 3, 7, 30:
        show("distance", distance, signal.find_peaks(untied, distance=distance)[0])
    for order in 1, 2, 9:
        show(
            "extrema", order, signal.argrelmax(x, order=order), signal.argrelmin(x, order=order, mode="wrap")
        )


def waveforms() -> None:
    t = rng.uniform(-1, 9, 6).round(2)
    for index, method in enumerate(["linear", "quadratic", "quadratic", "logarithmic", "hyperbolic"]):
        for _ in range(2):
            f0, f1, t1, phase = rng.uniform(1, 8, 4).round(2)
            z = signal.chirp(t, f0, t1, f1, method, np.degrees(phase), vertex_zero=index != 2, complex=True)
            show("chirp", [index, f0, f1, t1, phase], t, z.real, z.imag)
    t = np.append(rng.uniform(-40, 40, 6).round(2), [0, np.pi, -np.pi, 2 * np.pi])
    for share in 0, 0.3, 0.5, 1:
        show("waves", share, t, signal.square(t, share), signal.sawtooth(t, share))
    # The register after many steps depends on every tap.
    show(
        "sequence",
        [signal.max_len_seq(bits, length=1000)[1] @ 2.0 ** np.arange(bits) for bits in range(2, 33)],
    )


def arrays() -> None:
    x = rng.uniform(-4, 4, 12).round(3)
    show("special", x, special.erf(x), np.sinc(x))
    show("unwrap", 5 * x, np.unwrap(5 * x))
    degrees = [0, 180, 0, -180, 360, -180, 1000]
    show("degrees", degrees, np.unwrap(degrees, period=360))
    fractions = [0, 1, *rng.random(4)]
    show("quantile", x, fractions, np.quantile(x, fractions))
    for order in 3, 7:
        re, im = rng.integers(-9, 10, (2, order, order))
        values = [np.sort_complex(np.linalg.eigvals(a)).view(float) for a in (re, re + 1j * im)]
        show("eigvals", re, im, *values)


peaks()
waveforms()
arrays()

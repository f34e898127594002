"""NumPy's names that are not the standard's: each expression gives the same with either module as `np`."""

from typing import Any

import numpy as np
import pytest
import vsip
from common import assert_same, noise

EXPRESSIONS = """
np.append(m, 1), np.append(m, m, 0), np.column_stack([x, x, m.reshape(6, 4)[:, :2].reshape(12, 1)])
np.split(x, 3), np.split(x, [2, 2, -3, 20]), np.array_split(m, 4, 1), np.split(x, np.asarray([5]))
np.fliplr(m), np.flipud(m), np.trace(m, 1), np.ptp(m, 0), np.sort(m, None), np.array(x, ndmin=3)
np.r_[x, 0, [1, 2]], np.r_[x.astype("f4"), 1.5], np.r_[0:5, 7], np.r_[0:1:5j], np.r_[m, m]
np.where(m > 0), np.unravel_index(m.argmax(), m.shape), np.unravel_index([1, 23], (2, 3, 4))
np.ascontiguousarray(m.T).strides, np.ascontiguousarray(x) is x, np.isscalar(x[0]), np.isscalar(x[0, ...])
np.unique(gaps), np.unique(np.round(gaps), True, True, True), np.unique(x > 0, return_counts=True)
np.nansum(gaps, 1), np.nanmean(gaps, 1), np.nanmax(gaps, 1), np.nanmin(gaps, 0, keepdims=True)
np.nanvar(gaps), np.nanstd(gaps, 0, ddof=1), np.nanmean(abs(gaps).astype("f4")), np.nanstd(x > 0)
np.nan_to_num(gaps / 0, nan=2, posinf=3, neginf=-4), np.nan_to_num(gaps * 1j), np.nan_to_num(x[0] / 0)
np.gradient(x), np.gradient(m, 0.5), np.gradient(np.arange(5) ** 2), np.gradient(m[:2], axis=0)
np.trapezoid(x), np.trapezoid(m, x[:4], axis=0), np.trapezoid(m, m**2, axis=0), np.trapezoid(z, dx=0.1)
np.polyval([1, 2, 3], m), np.polyval(z, 0.5), np.polyfit(np.arange(12), x, 3), np.polyfit(x[:4], m, 1)
np.average(m), np.average(m, 0, x[:4] ** 2), np.average(m, weights=m**2), np.average(m, 1, m**2)
np.cov(m), np.cov(x), np.cov(x, z, bias=True), np.cov(m, rowvar=False, ddof=2), np.corrcoef(x, x**2)
np.clip(np.arange(3, dtype="i1"), np.arange(3) * 100, 900), np.clip(x, 0, 1, out=x), m.sum(0, out=x[:6]), x
"""


def evaluated(module: Any, expression: str) -> Any:
    gaps = noise(3, (4, 6))
    gaps[0] = gaps[1, 2] = gaps[2:, 3] = np.nan
    arrays = {"x": noise(0, 12), "z": noise(1, 12, "c16"), "m": noise(2, (4, 6)), "gaps": gaps}
    return eval(expression, {"np": module} | {name: module.asarray(x) for name, x in arrays.items()})


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("expression", EXPRESSIONS.strip().splitlines())
def test_as_numpy(expression: str) -> None:
    assert_same(evaluated(vsip, expression), evaluated(np, expression), 256)


@pytest.mark.parametrize(
    ("expression", "error"),
    [
        ("np.split(x, 5)", ValueError),
        ("np.unravel_index(24, m.shape)", ValueError),
        ("np.average(m, weights=x)", ValueError),
        ("np.pad(x, 1, 'edge', constant_values=3)", ValueError),
        ("np.fft.fft(x, None, -1, None, z)", NotImplementedError),
        ("np.fft.irfft(z[:1])", ValueError),
        ("np.linspace(x[:1], 1)", NotImplementedError),
        ("np.gradient(x, x)", NotImplementedError),
        ("m.sum(2)", np.exceptions.AxisError),
        ("np.roll(m, 1, -3)", np.exceptions.AxisError),
    ],
)
def test_refusals(expression: str, error: type[Exception]) -> None:
    with pytest.raises(error):
        evaluated(vsip, expression)


def test_a_missing_name_points_to_numpy() -> None:
    with pytest.raises(AttributeError, match=r"numpy\.einsum"):
        evaluated(vsip, "np.einsum")


def test_the_shared_stream_follows_its_seed() -> None:
    vsip.random.seed(5)
    ours, rng = (vsip.random.randn(2, 3), vsip.random.randint(9, size=4)), vsip.random.default_rng(5)
    assert_same(ours, (rng.standard_normal((2, 3)), rng.integers(9, size=4)))

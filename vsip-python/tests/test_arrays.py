"""Reductions, rearrangements, searches and linear algebra against NumPy's."""

from typing import Any

import numpy as np
import pytest
import vsip
from common import SAMPLE_TYPES, SEEDS, TYPES, arrays, assert_same, axes_of, noise
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

ORDERED = TYPES.filter(lambda dtype: dtype.char not in "eFD")

# Each takes a module, an array and one of its axes.
ALONG_AN_AXIS = {
    "argmax": lambda m, x, k: m.argmax(x, k, keepdims=True),
    "argsort": lambda m, x, k: m.argsort(x, k, stable=True),
    "clip": lambda m, x, k: m.clip(x * 1, 1, 4),
    "concat": lambda m, x, k: m.concatenate([x, m.ones(x.shape, "i1"), x], k),
    "cumprod": lambda m, x, k: m.cumprod(x, k),
    "cumsum": lambda m, x, k: m.cumulative_sum(x, axis=k, include_initial=True),
    "diff": lambda m, x, k: m.diff(x, 2, k, append=x),
    "isin": lambda m, x, k: m.isin(x, m.ravel(x)[::3]),
    "median": lambda m, x, k: m.median(x * 1, k),
    "nonzero": lambda m, x, k: m.nonzero(x),
    "pad": lambda m, x, k: [m.pad(x, (2, 1), mode) for mode in ("constant", "edge", "wrap", "reflect")],
    "quantile": lambda m, x, k: m.percentile(x.astype("f8"), [10, 75], k),
    "repeat": lambda m, x, k: [m.repeat(x, 2, k), m.repeat(x, np.arange(x.shape[k]) % 3, k)],
    "roll": lambda m, x, k: [m.roll(x, 2, k), m.roll(x, -1)],
    "searchsorted": lambda m, x, k: [
        m.searchsorted(m.sort(m.ravel(x)), x, side) for side in ("left", "right")
    ],
    "sort": lambda m, x, k: m.sort(x, k),
    "stack": lambda m, x, k: m.stack([x, x], k),
    "take_along_axis": lambda m, x, k: m.take_along_axis(x, m.argsort(x, k, stable=True) - 1, k),
    "tile": lambda m, x, k: m.tile(x, (2, 1, 3)),
    "unique": lambda m, x, k: tuple(m.unique_all(x)),
    "where": lambda m, x, k: m.where(x > 0, x, 2),
}
ON_VECTORS = {
    "bincount": lambda m, x, y: m.bincount((x * x).astype(int), minlength=3),
    "convolve": lambda m, x, y: [m.convolve(abs(x), abs(y), mode) for mode in ("full", "same", "valid")],
    "correlate": lambda m, x, y: [
        m.correlate(abs(x), 1j * abs(y), mode) for mode in ("full", "same", "valid")
    ],
    "diag": lambda m, x, y: [m.diag(x, 1), m.diag(m.outer(x, y), -1)],
    "histogram": lambda m, x, y: m.histogram(x, 5, (-1, 2)),
    "interp": lambda m, x, y: m.interp(x, m.sort(y), y, right=7),
    "meshgrid": lambda m, x, y: m.meshgrid(x, y, x),
    "round": lambda m, x, y: m.round(100 * x, 1),
    "unwrap": lambda m, x, y: m.unwrap(5 * x),
}
ON_MATRICES = {
    "cholesky": lambda m, a: m.cholesky(a @ a.mT.conj(), upper=True),
    "det": lambda m, a: [m.det(a), *m.slogdet(a)],
    "eigvalsh": lambda m, a: m.eigvalsh(a),
    "inv": lambda m, a: [m.inv(a), m.pinv(a[..., :1]), m.matrix_power(a, -3), m.matrix_rank(a)],
    "norm": lambda m, a: [m.norm(a), *(m.norm(a, order, (-2, -1)) for order in ("nuc", 1, -2, np.inf))],
    "solve": lambda m, a: [m.solve(a, a.mT), m.solve(a, a[0, 0])],
    "svd": lambda m, a: m.svdvals(a),
    "tensordot": lambda m, a: [
        m.tensordot(a, a, axes=([0, 2], [0, 1])),
        m.vecdot(a, a),
        m.trace(a, offset=1),
    ],
}


@pytest.mark.parametrize(
    "name", ["sum", "prod", "mean", "var", "std", "max", "min", "all", "any", "count_nonzero"]
)
@given(st.data(), arrays(types=ORDERED), st.booleans())
def test_reductions(name: str, data: Any, x: Any, keepdims: bool) -> None:
    axis = data.draw(st.one_of(st.none(), axes_of(x), hnp.valid_tuple_axes(x.ndim)))
    ours, theirs = (getattr(m, name)(x, axis=axis, keepdims=keepdims) for m in (vsip, np))
    assert_same(ours, np.asarray(theirs), 1024, of_peak=True)


@pytest.mark.parametrize("name", ALONG_AN_AXIS)
@given(st.data(), arrays(types=ORDERED))
def test_functions_along_an_axis(name: str, data: Any, x: Any) -> None:
    function: Any = ALONG_AN_AXIS[name]
    axis = data.draw(axes_of(x))
    assert_same(function(vsip, vsip.asarray(x), axis), function(np, x, axis), 16, of_peak=True)


@pytest.mark.parametrize("name", ON_VECTORS)
@given(*[arrays(st.integers(2, 30), st.just("f8"))] * 2)
def test_functions_of_vectors(name: str, x: Any, y: Any) -> None:
    function: Any = ON_VECTORS[name]
    assert_same(function(vsip, vsip.asarray(x), vsip.asarray(y)), function(np, x, y), 16, of_peak=True)


@pytest.mark.parametrize("name", ON_MATRICES)
@given(SEEDS, st.integers(1, 6), SAMPLE_TYPES)
def test_linear_algebra(name: str, seed: int, order: int, dtype: Any) -> None:
    function: Any = ON_MATRICES[name]
    a = noise(seed, (2, order, order), dtype) + 9 * np.eye(order, dtype=dtype)
    assert_same(function(vsip.linalg, vsip.asarray(a)), function(np.linalg, a), 64, of_peak=True)


@given(hnp.mutually_broadcastable_shapes(signature="(m?,n),(n,p?)->(m?,p?)"), SEEDS, ORDERED, ORDERED)
def test_matrix_products(shapes: Any, seed: int, left: Any, right: Any) -> None:
    x, y = noise(seed, shapes.input_shapes[0], left), noise(seed + 1, shapes.input_shapes[1], right)
    assert_same(vsip.asarray(x) @ y, np.asarray(x @ y), 256, of_peak=True)


@given(st.integers(-9, 9), st.integers(-9, 9), st.sampled_from([1, 3, -2, 0.25]), st.booleans())
def test_ranges(start: int, stop: int, step: float, endpoint: bool) -> None:
    assert_same(vsip.arange(start, stop, step), np.arange(start, stop, step))
    assert_same(
        vsip.linspace(start, stop, 7, endpoint), np.linspace(start, stop, 7, endpoint), 4, of_peak=True
    )


def test_a_singular_matrix_is_numpys_error() -> None:
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        vsip.linalg.solve(vsip.ones((2, 2)), vsip.ones(2))


def test_random_arrays_repeat_and_have_their_moments() -> None:
    first, second = (vsip.random.default_rng(7) for _ in range(2))
    x = first.normal(3, 2, 40_000)
    assert vsip.array_equal(x, second.normal(3, 2, 40_000)) and not vsip.array_equal(
        x, first.normal(3, 2, 40_000)
    )
    assert abs(x.mean() - 3) < 0.05 and abs(x.std() - 2) < 0.05
    assert vsip.unique(first.integers(-2, 3, 999)).tolist() == [-2, -1, 0, 1, 2]

"""Strategies, and the comparison with NumPy's or SciPy's result."""

from typing import Any

import numpy as np
import vsip
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

TYPES = st.sampled_from([np.dtype(code) for code in "?bhilBHILefdFD"])
SAMPLE_TYPES = st.sampled_from([np.dtype(code) for code in ["f4", "f8", "c8", "c16"]])
SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=5)
FULL_SHAPES = hnp.array_shapes(min_dims=1, max_dims=4, max_side=6)
SEEDS = st.integers(0, 2**32)


def noise(seed: int, shape: Any, dtype: Any = "f8") -> Any:
    """Gaussian values, or small integers."""
    rng, kind = np.random.default_rng(seed), np.dtype(dtype).kind
    if kind in "biu":
        return np.asarray(rng.integers(-9 if kind == "i" else 0, 2 if kind == "b" else 10, shape), dtype)
    parts = rng.standard_normal((2, *np.atleast_1d(shape).astype(int)))
    return np.asarray(parts[0] + 1j * parts[1] if kind == "c" else parts[0], dtype)


def arrays(shapes: Any = FULL_SHAPES, types: Any = TYPES) -> st.SearchStrategy[Any]:
    return st.builds(noise, SEEDS, shapes, types)


def axes_of(x: Any) -> st.SearchStrategy[int]:
    return st.integers(-x.ndim, x.ndim - 1)


def assert_same(ours: Any, theirs: Any, ulps: float = 0, *, of_peak: bool = False) -> None:
    """The types and the shapes are equal, and floats within `ulps` of each element, or of the greatest."""
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        return assert_same([ours[key] for key in theirs], list(theirs.values()), ulps, of_peak=of_peak)
    if isinstance(theirs, tuple | list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, ulps, of_peak=of_peak)
        return
    assert isinstance(ours, vsip.Array) or np.ndim(theirs) == 0
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if theirs.dtype.kind not in "fc" or ulps == 0:
        return np.testing.assert_array_equal(ours, theirs, strict=True)
    share = ulps * float(np.finfo(theirs.dtype).eps)
    floor = share * abs(theirs).max(initial=0) if of_peak else np.finfo(theirs.dtype).tiny
    np.testing.assert_allclose(ours, theirs, share, floor, strict=True)

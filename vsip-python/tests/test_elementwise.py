"""Operators and elementwise functions against NumPy's, with their promotion."""

import operator
from typing import Any

import numpy as np
import pytest
import vsip
from common import SEEDS, SHAPES, TYPES, arrays, assert_same, noise
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

OPERATORS = [
    "add", "sub", "mul", "truediv", "floordiv", "mod", "and_", "or_", "xor", "lshift", "rshift", "lt", "le",
    "gt", "ge", "eq", "ne",
]  # fmt: skip
FUNCTIONS = [
    "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "ceil", "cos", "cosh", "exp", "expm1", "floor",
    "isfinite", "isinf", "isnan", "log", "log1p", "log2", "log10", "logical_not", "negative", "sign", "sin",
    "sinh", "sqrt", "tan", "tanh", "trunc",
]  # fmt: skip
COMPLEX_FUNCTIONS = [
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh", "exp", "log", "sin", "sinh", "sqrt",
    "tan", "tanh",
]  # fmt: skip
SPECIAL = [0.0, -0.0, 0.5, 1.0, -1.0, 3.0, -7.5, np.inf, -np.inf, np.nan]
NUMBERS = st.one_of(st.booleans(), st.integers(0, 9), st.just(-2.5), st.just(1 + 2j))


def check(ours: Any, theirs: Any, *operands: Any, ulps: float = 8) -> None:
    """NumPy alone puts complex numbers in order."""
    converted = [vsip.asarray(x) if isinstance(x, np.ndarray) else x for x in operands]
    try:
        if theirs in (operator.lt, operator.le, operator.gt, operator.ge) and any(
            map(np.iscomplexobj, operands)
        ):
            raise TypeError
        expected = theirs(*operands)
    except TypeError:
        with pytest.raises(TypeError):
            ours(*converted)
    else:
        assert_same(ours(*converted), expected, ulps)


@pytest.mark.parametrize("name", OPERATORS)
@given(hnp.mutually_broadcastable_shapes(num_shapes=2, min_side=0), TYPES, TYPES, SEEDS)
def test_operators_on_arrays(name: str, shapes: Any, left: Any, right: Any, seed: int) -> None:
    x, y = noise(seed, shapes.input_shapes[0], left), noise(seed + 1, shapes.input_shapes[1], right)
    # Division by a complex zero is infinite either way, but its NaN parts differ.
    y = np.asarray(np.where(y == 0, np.ones_like(y), y)) if left.kind == "c" else y
    check(getattr(operator, name), getattr(operator, name), x, y)


@pytest.mark.parametrize("name", ["add", "sub", "mul", "mod", "lt", "eq"])
@given(arrays(SHAPES), NUMBERS)
def test_numbers_take_the_size_of_the_array(name: str, x: Any, number: Any) -> None:
    check(getattr(operator, name), getattr(operator, name), x, number)
    check(getattr(operator, name), getattr(operator, name), number, x)


def test_every_pair_of_types_is_promoted_as_in_numpy() -> None:
    for left in "?bhilBHILefdFD":
        for right in "?bhilBHILefdFD":
            assert (vsip.ones(1, left) * vsip.ones(1, right)).dtype == np.result_type(left, right)


@pytest.mark.parametrize("name", FUNCTIONS)
@given(arrays(SHAPES, TYPES.filter(lambda dtype: dtype.kind != "c")))
def test_real_functions(name: str, x: Any) -> None:
    check(getattr(vsip, name), getattr(np, name), x)


@pytest.mark.parametrize("name", COMPLEX_FUNCTIONS)
def test_complex_functions_with_their_cuts_and_infinities(name: str) -> None:
    z = np.array([complex(re, im) for re in SPECIAL for im in SPECIAL] + list(3 * noise(0, 100, "c16")))
    ours, theirs = np.asarray(getattr(vsip, name)(z)), getattr(np, name)(z)
    for part in (np.real, np.imag):
        # Beside a NaN or an infinite angle, C leaves the sign of a zero or of an infinity open.
        is_open = ~np.isfinite(z) & (np.isnan(z) | np.isnan(theirs))
        np.testing.assert_allclose(
            *(np.where(is_open, abs(part(w)), part(w)) for w in (ours, theirs)), 1e-13, 1e-15
        )


@pytest.mark.parametrize("name", ["nextafter", "remainder", "logaddexp", "atan2", "hypot", "maximum"])
@given(st.data(), st.sampled_from(["f2", "f4", "f8"]))
def test_functions_of_any_floats(name: str, data: Any, dtype: str) -> None:
    x, y = data.draw(hnp.arrays(dtype, (2, 20), fill=st.nothing()))
    assert_same(
        getattr(vsip, name)(x, y), getattr(np, name)(x, y), 0 if name in ("nextafter", "remainder") else 8
    )


@given(arrays(types=st.sampled_from(["i1", "i8", "u4", "f4", "c16"])), st.integers(0, 9))
def test_whole_powers(x: Any, power: int) -> None:
    assert_same(vsip.asarray(x) ** power, x**power, 32)
    assert_same(vsip.pow(x, np.full_like(x, power)), x**power, 256)


def test_an_integer_must_fit_the_array() -> None:
    x = vsip.asarray([1, 200], "u1")
    with pytest.raises(OverflowError, match="300 is out of range for uint8"):
        x + 300
    with pytest.raises(ValueError, match="negative power"):
        x.astype(int) ** -1
    assert (x < 300).all() and (x / 400).tolist() == [0.0025, 0.5]


def test_numpys_idioms_keep_their_bits() -> None:
    x, z = vsip.asarray(100 * noise(1, 999, "f4")), vsip.asarray(noise(2, 999, "c8"))
    assert_same(vsip.exp(0.3j * x), np.asarray(vsip.exp((0.3j * x).eval())))
    assert_same(z.real * z.real + z.imag**2, np.asarray((z.real * z.real).eval() + z.imag**2))
    assert "expj" in str(vsip.explain(vsip.exp(1j * x))) and "norm_sqr" in str(
        vsip.explain(z.real**2 + z.imag**2)
    )

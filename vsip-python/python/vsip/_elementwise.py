"""Elementwise functions. They take arrays, numbers and lists, broadcast and promote as NumPy's do."""

import math
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, overload

import numpy as np

from . import _core
from ._arguments import ArrayLike
from ._core import Array
from ._creation import array, as_result, asarray, astype

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "angle",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "divide",
    "equal",
    "erf",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "floor_divide",
    "fmod",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "invert",
    "isclose",
    "isfinite",
    "isinf",
    "isnan",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "mod",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "real",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinc",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
    "where",
]  # fmt: skip

Function = TypeVar("Function", bound=Callable[..., Array])


class Unary(Protocol):
    def __call__(self, x: ArrayLike, /, out: Array | None = None) -> Array: ...


class Binary(Protocol):
    def __call__(self, x1: ArrayLike, x2: ArrayLike, /, out: Array | None = None) -> Array: ...


def stored(result: Array, out: Array | None) -> Array:
    """`result`, which is first written to `out` if there is one."""
    if out is None:
        return result
    if not np.can_cast(result.dtype, out.dtype, "same_kind"):
        raise TypeError(f"a result of {result.dtype} cannot be stored in an array of {out.dtype}")
    out[...] = result
    return out


def named(function: Function, name: str, doc: str) -> Function:
    """A closure, made to look as if it had been defined by this name."""
    function.__name__, function.__qualname__, function.__doc__ = name, name, doc
    return function


def _unary(name: str, doc: str) -> Unary:
    def function(x: ArrayLike, /, out: Array | None = None) -> Array:
        return _core.unary(name, x) if out is None else stored(_core.unary(name, x), out)

    return named(function, name, doc)


def _binary(name: str, doc: str) -> Binary:
    def function(x1: ArrayLike, x2: ArrayLike, /, out: Array | None = None) -> Array:
        return _core.binary(name, x1, x2) if out is None else stored(_core.binary(name, x1, x2), out)

    return named(function, name, doc)


abs = absolute = _unary("abs", "The absolute value, or the magnitude.")
acos = arccos = _unary("acos", "The inverse cosine.")
acosh = arccosh = _unary("acosh", "The inverse hyperbolic cosine.")
asin = arcsin = _unary("asin", "The inverse sine.")
asinh = arcsinh = _unary("asinh", "The inverse hyperbolic sine.")
atan = arctan = _unary("atan", "The inverse tangent.")
atanh = arctanh = _unary("atanh", "The inverse hyperbolic tangent.")
bitwise_invert = invert = _unary("bitwise_invert", "Each bit inverted.")
ceil = _unary("ceil", "Rounded up.")
conj = conjugate = _unary("conj", "The complex conjugate.")
cos = _unary("cos", "The cosine, of radians.")
cosh = _unary("cosh", "The hyperbolic cosine.")
erf = _unary("erf", "The error function, of real numbers.")
exp = _unary("exp", "e to the power `x`.")
exp2 = _unary("exp2", "2 to a real power `x`.")
expm1 = _unary("expm1", "`exp(x) - 1`, accurate near 0.")
floor = _unary("floor", "Rounded down.")
isfinite = _unary("isfinite", "Whether it is neither infinite nor NaN.")
isinf = _unary("isinf", "Whether it, or either of its parts, is infinite.")
isnan = _unary("isnan", "Whether it, or either of its parts, is NaN.")
log = _unary("log", "The natural logarithm.")
log1p = _unary("log1p", "`log(1 + x)`, accurate near 0.")
log2 = _unary("log2", "The logarithm to base 2.")
log10 = _unary("log10", "The logarithm to base 10.")
logical_not = _unary("logical_not", "Whether it is false, or 0.")
negative = _unary("negative", "`-x`.")
positive = _unary("positive", "`+x`, which is a copy.")
reciprocal = _unary("reciprocal", "`1 / x`.")
rint = _unary("round", "Rounded to the nearest integer, and halves to the even one.")
sign = _unary("sign", "-1, 0 or 1, or the direction of a complex number.")
signbit = _unary("signbit", "Whether it is negative or -0. It is false of every NaN.")
sin = _unary("sin", "The sine, of radians.")
sinc = _unary("sinc", "`sin(pi * x) / (pi * x)`, of real numbers.")
sinh = _unary("sinh", "The hyperbolic sine.")
sqrt = _unary("sqrt", "The square root.")
square = _unary("square", "`x * x`.")
tan = _unary("tan", "The tangent, of radians.")
tanh = _unary("tanh", "The hyperbolic tangent.")
trunc = _unary("trunc", "Rounded towards zero.")

add = _binary("add", "`x1 + x2`.")
atan2 = arctan2 = _binary("atan2", "The angle of the point `(x2, x1)`, from -pi to pi.")
bitwise_and = _binary("bitwise_and", "`x1 & x2`.")
bitwise_left_shift = left_shift = _binary("bitwise_left_shift", "`x1 << x2`.")
bitwise_or = _binary("bitwise_or", "`x1 | x2`.")
bitwise_right_shift = right_shift = _binary("bitwise_right_shift", "`x1 >> x2`.")
bitwise_xor = _binary("bitwise_xor", "`x1 ^ x2`.")
copysign = _binary("copysign", "The size of `x1` with the sign of `x2`. A NaN counts as positive.")
divide = true_divide = _binary("divide", "`x1 / x2`.")
equal = _binary("equal", "`x1 == x2`.")
floor_divide = _binary("floor_divide", "`x1 // x2`. For integers, a divisor of 0 gives 0.")
fmod = _binary("fmod", "The remainder that has the sign of `x1`.")
greater = _binary("greater", "`x1 > x2`.")
greater_equal = _binary("greater_equal", "`x1 >= x2`.")
hypot = _binary("hypot", "`sqrt(x1**2 + x2**2)`, with no overflow on the way.")
less = _binary("less", "`x1 < x2`.")
less_equal = _binary("less_equal", "`x1 <= x2`.")
logaddexp = _binary("logaddexp", "`log(exp(x1) + exp(x2))`, with no overflow on the way.")
logical_and = _binary("logical_and", "Whether both are true.")
logical_or = _binary("logical_or", "Whether either is true.")
logical_xor = _binary("logical_xor", "Whether just one is true.")
maximum = _binary("maximum", "The greater, or NaN if either is.")
minimum = _binary("minimum", "The lesser, or NaN if either is.")
multiply = _binary("multiply", "`x1 * x2`.")
nextafter = _binary("nextafter", "The next float after `x1`, towards `x2`.")
not_equal = _binary("not_equal", "`x1 != x2`.")
pow = power = _binary("pow", "`x1 ** x2`. With an array of integers, a negative power is rounded towards 0.")
remainder = mod = _binary("remainder", "`x1 % x2`, which has the sign of `x2`.")
subtract = _binary("subtract", "`x1 - x2`.")


def real(x: ArrayLike, /) -> Array:
    """A view of the real parts."""
    return asarray(x).real


def imag(x: ArrayLike, /) -> Array:
    """A view of the imaginary parts."""
    return asarray(x).imag


def angle(z: ArrayLike, /, deg: bool = False) -> Array:
    """The angle of each complex number, from -pi to pi, or in degrees."""
    return rad2deg(_core.unary("angle", z)) if deg else _core.unary("angle", z)


def rad2deg(x: ArrayLike, /) -> Array:
    """Radians as degrees."""
    return asarray(x) * (180 / math.pi)


def deg2rad(x: ArrayLike, /) -> Array:
    """Degrees as radians."""
    return asarray(x) * (math.pi / 180)


degrees, radians = rad2deg, deg2rad


def round(x: ArrayLike, /, decimals: int = 0) -> Array:
    """Rounded to `decimals` places, and halves to the even digit."""
    x, scale = asarray(x), 10.0 ** math.fabs(decimals)
    if decimals == 0 or (decimals > 0 and x.dtype.kind not in "fc"):
        return rint(x)
    return astype(rint(x * scale) / scale if decimals > 0 else rint(x / scale) * scale, x.dtype)


def clip(x: ArrayLike, /, min: ArrayLike = None, max: ArrayLike = None, out: Array | None = None) -> Array:
    """`x` brought within the limits that are given. Floats keep their type, as the standard says."""
    x = asarray(x)
    if x.dtype.kind in "iu":
        whole = np.iinfo(x.dtype)
        min = None if type(min) is int and min < whole.min else min
        max = None if type(max) is int and max > whole.max else max
    raised = x if min is None else maximum(x, min)
    clipped = raised if max is None else minimum(raised, max)
    return stored(
        as_result(array(clipped, x.dtype if x.dtype.kind == clipped.dtype.kind == "f" else None)), out
    )


@overload
def where(condition: ArrayLike, /) -> tuple[Array, ...]: ...
@overload
def where(condition: ArrayLike, x1: ArrayLike, x2: ArrayLike, /) -> Array: ...
def where(condition: ArrayLike, x1: ArrayLike = None, x2: ArrayLike = None, /) -> Any:
    """`x1` where `condition` is true, and `x2` elsewhere. Both are computed. With neither, it is `nonzero`."""
    if x1 is None and x2 is None:
        return asarray(condition).nonzero()
    beside = next((x.device for x in (condition, x1, x2) if type(x) is Array), None)
    return _core.choose(asarray(condition, device=beside), x1, x2)


def isclose(
    a: ArrayLike, b: ArrayLike, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether `a` is within `atol + rtol * abs(b)` of `b`."""
    a, b = asarray(a) * 1.0, asarray(b) * 1.0
    close = (abs(a - b) <= atol + rtol * abs(b)) & isfinite(b) | (a == b)
    return close | isnan(a) & isnan(b) if equal_nan else close

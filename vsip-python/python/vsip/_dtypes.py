"""Element types, which are NumPy's own, and so are the rules of their promotion."""

import builtins
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import (
    bool,
    complex64,
    complex128,
    complexfloating,
    dtype,
    float16,
    float32,
    float64,
    floating,
    int8,
    int16,
    int32,
    int64,
    integer,
    isdtype,
    issubdtype,
    uint8,
    uint16,
    uint32,
    uint64,
)

from ._arguments import DTypeLike
from ._core import Array

__all__ = [
    "bool", "can_cast", "complex64", "complex128", "complexfloating", "dtype", "finfo", "float16", "float32",
    "float64", "floating", "iinfo", "int8", "int16", "int32", "int64", "integer", "iscomplexobj", "isdtype",
    "isscalar", "issubdtype", "result_type", "uint8", "uint16", "uint32", "uint64",
]  # fmt: skip


@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    tiny: float
    dtype: np.dtype[Any]


def _type_of(item: Any) -> Any:
    return item.dtype if isinstance(item, Array) else item


def result_type(*arrays_and_dtypes: Any) -> np.dtype[Any]:
    """The type of arithmetic among these arrays, types and numbers."""
    return np.result_type(*map(_type_of, arrays_and_dtypes))


def can_cast(from_: DTypeLike | Array, to: DTypeLike, /) -> builtins.bool:
    """Whether promotion could turn `from_` into `to`."""
    return np.can_cast(_type_of(from_), to)


def finfo(type: DTypeLike | Array, /) -> FloatInfo:
    """The limits of a float type, or of a complex type's parts, as Python's numbers."""
    info = np.finfo(_type_of(type))
    limits = (info.eps, info.max, info.min, info.smallest_normal, info.tiny)
    eps, greatest, least, normal, tiny = map(float, limits)
    return FloatInfo(info.bits, eps, greatest, least, normal, tiny, info.dtype)


def iinfo(type: DTypeLike | Array, /) -> Any:
    """The limits of an integer type."""
    return np.iinfo(_type_of(type))


def iscomplexobj(x: Any) -> builtins.bool:
    """Whether `x` has a complex type."""
    return x.dtype.kind == "c" if isinstance(x, Array) else np.iscomplexobj(x)


def isscalar(element: Any) -> builtins.bool:
    """Whether it is a number, as one element or a whole sum is, and not an array."""
    return element._is_scalar if isinstance(element, Array) else np.isscalar(element)


def sample_type(*arrays_and_dtypes: Any) -> np.dtype[Any]:
    """The type in which transforms, filters and factorisations take these."""
    common = result_type(*arrays_and_dtypes)
    return np.result_type(common, float32 if common.kind in "fc" else float64)


def real_type(complex_or_real: DTypeLike) -> np.dtype[Any]:
    return np.finfo(complex_or_real).dtype

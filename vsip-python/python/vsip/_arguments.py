"""The kinds of argument that many functions take, and their checks."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn, SupportsIndex, TypeAlias

import numpy as np
from numpy.exceptions import AxisError

from ._core import Device

ArrayLike: TypeAlias = Any
"""An array of vsip, NumPy or any library with DLPack, a number, or nested lists of numbers."""
DTypeLike: TypeAlias = Any
DeviceLike: TypeAlias = Device | str | None
Integers: TypeAlias = SupportsIndex | Sequence[SupportsIndex]


def unsupported(what: str) -> NoReturn:
    raise NotImplementedError(f"vsip does not support {what}")


def refuse(**arguments: object) -> None:
    """Raise unless each of these is None."""
    for name, value in arguments.items():
        if value is not None:
            unsupported(f"the argument `{name}`")


def integers(given: Any) -> list[int]:
    """One integer or several, as a list."""
    if type(given) is int:
        return [given]
    is_one = not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0
    return [operator.index(item) for item in ([given] if is_one else given)]


def as_count(value: Any, name: str, least: int = 0) -> int:
    """A whole number of at least `least`. As in SciPy, it may be given as a float."""
    if isinstance(value, str) or np.ndim(value) != 0 or not least <= value < 2**63 or int(value) != value:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def as_shape(given: Integers) -> list[int]:
    shape = integers(given)
    if not all(0 <= length < 2**63 for length in shape):
        raise ValueError(f"{tuple(shape)} is not a shape")
    return shape


def as_axis(axis: SupportsIndex, ndim: int) -> int:
    """`axis` counted from the start."""
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise AxisError(index, ndim)
    return index % ndim


def as_axes(given: Integers | None, ndim: int) -> list[int]:
    """Distinct axes counted from the start. None means all."""
    if given is None:
        return list(range(ndim))
    axes = [as_axis(axis, ndim) for axis in integers(given)]
    if len(set(axes)) < len(axes):
        raise ValueError(f"the axes {given} repeat")
    return axes


def chosen_axes(given: Integers | None, ndim: int) -> list[int]:
    """`as_axes`, with SciPy's ValueError for what is not an integer."""
    try:
        return as_axes(given, ndim)
    except TypeError as error:
        raise ValueError(f"axes must be integers, not {given}") from error


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """A subscript with `index` at `axis`."""
    return (*[slice(None)] * axis, index, ...)

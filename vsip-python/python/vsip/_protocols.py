"""How Python, NumPy and other libraries read an array. `_methods` makes these its methods."""

import operator
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from . import _core, _elementwise
from ._arguments import DTypeLike
from ._core import Array
from ._creation import array, asarray
from ._inspection import __array_api_version__
from ._products import matmul

_HOST = (1, 0)

# The ufuncs that stay lazy. NumPy's `reciprocal` and `rint` give integers other types than ours do.
_UFUNCS: dict[Any, Any] = {np.matmul: matmul} | {
    ufunc: getattr(_elementwise, name)
    for name in set(_elementwise.__all__) - {"reciprocal", "rint"}
    if isinstance(ufunc := getattr(np, name, None), np.ufunc)
}


def __array_namespace__(self: Array, /, *, api_version: str | None = None) -> ModuleType:
    if api_version not in (None, "2021.12", "2022.12", "2023.12", __array_api_version__):
        raise ValueError(f"vsip follows version {__array_api_version__} of the standard, not {api_version}")
    return sys.modules["vsip"]


def __dlpack__(
    self: Array,
    /,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """Compute it and share its memory. For as long as that is shared, each operation on it runs at once."""
    return _core.to_dlpack(self, stream, max_version is not None and max_version[0] >= 1, dl_device, copy)


def __dlpack_device__(self: Array, /) -> tuple[int, int]:
    return _core.dlpack_device(self)


class _OnHost:
    """An array's elements, for NumPy to read by DLPack."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def __dlpack__(self, /, **_: Any) -> Any:
        return _core.to_host(self._array)


def __array__(self: Array, dtype: DTypeLike = None, copy: bool | None = None) -> Any:
    """Unless it is a copy by request, the result is read-only, since a write to it would not reach `self`."""
    if copy is False and __dlpack_device__(self) != _HOST:
        raise ValueError(f"an array on {self.device} needs a copy to become NumPy's")
    return np.array(np.from_dlpack(_OnHost(self)), dtype, copy=copy)


def __array_ufunc__(self: Array, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
    """NumPy's elementwise functions stay lazy. Any other use of a ufunc is NumPy's, on the host."""
    targets = options.get("out", ())
    is_plain = method == "__call__" and options.keys() <= {"out"}
    if is_plain and ufunc in _UFUNCS and all(type(target) is Array for target in targets):
        return _elementwise.stored(_UFUNCS[ufunc](*inputs), *targets or [None])
    if Array in map(type, inputs[:1] if method == "at" else targets):
        return NotImplemented
    options = {name: _on_host(value) for name, value in options.items()}
    return getattr(ufunc, method)(*map(_on_host, inputs), **options)


def _on_host(x: Any) -> Any:
    return np.asarray(x) if type(x) is Array else x


def _number(x: Array) -> Any:
    if x.size != 1:
        raise TypeError(f"an array of shape {x.shape} is not one number")
    return x.item()


def __bool__(self: Array, /) -> bool:
    if self.size != 1:
        raise ValueError(f"an array of shape {self.shape} is neither true nor false: use `any` or `all`")
    return bool(self.item())


def __int__(self: Array, /) -> int:
    return int(_number(self))


def __float__(self: Array, /) -> float:
    return float(_number(self))


def __complex__(self: Array, /) -> complex:
    return complex(_number(self))


def __index__(self: Array, /) -> int:
    if self.ndim or self.dtype.kind not in "iu":
        raise TypeError(f"an index must be one integer, not {self.dtype} of shape {self.shape}")
    return int(self.item())


def __round__(self: Array, ndigits: int | None = None, /) -> Any:
    return round(_number(self), ndigits)


def __iter__(self: Array, /) -> Iterator[Array]:
    return map(self.__getitem__, range(len(self)))


def __contains__(self: Array, value: Any, /) -> bool:
    return bool((self == value).any())


def __hash__(self: Array, /) -> int:
    if not self._is_scalar:
        raise TypeError("an array has no hash, since it may be written")
    return hash(self.item())


def __trunc__(self: Array, /) -> int:
    return int(self)


def __copy__(self: Array, /) -> Array:
    return self.copy()


def __deepcopy__(self: Array, memo: Any, /) -> Array:
    return self.copy()


def __reduce__(self: Array, /) -> tuple[Any, ...]:
    """It is unpickled on the default device."""
    if self._is_scalar:
        return operator.getitem, (array(self), ())
    return asarray, (np.asarray(self),)

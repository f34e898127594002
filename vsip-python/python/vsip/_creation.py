"""Makes arrays. Constants and ranges take no memory until they are written."""

import math
import operator
from typing import Any

import numpy as np

from . import _core
from ._arguments import ArrayLike, DeviceLike, DTypeLike, Integers, as_count, as_shape, unsupported
from ._core import Array, Device
from ._dtypes import real_type, result_type, sample_type

__all__ = [
    "arange", "array", "asarray", "ascontiguousarray", "asnumpy", "astype", "copy", "empty", "empty_like",
    "eye", "from_dlpack", "full", "full_like", "linspace", "logspace", "ones", "ones_like", "tril", "triu",
    "zeros", "zeros_like",
]  # fmt: skip

_DLPACK_CPU = 1


def asarray(
    obj: ArrayLike, /, dtype: DTypeLike = None, *, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """`obj` as an array of vsip. Another library's is copied, so later writes to it change nothing here.

    Data on the host goes to the default device, and that on a GPU stays there, unless `device` is given.
    With `copy=False` this is `from_dlpack`.
    """
    if type(obj) is Array:
        if dtype is None and device is None and not copy:
            return obj
        converted = _converted(obj, obj.dtype if dtype is None else dtype, bool(copy), device)
        if copy is False and converted is not obj:
            raise ValueError("another type or device needs a copy")
        return converted
    if copy is False:
        if not hasattr(obj, "__dlpack__"):
            raise ValueError(f"a {type(obj).__name__} cannot become an array without a copy")
        return asarray(from_dlpack(obj), dtype, device=device, copy=False)
    if not isinstance(obj, np.ndarray) and hasattr(obj, "__dlpack_device__"):
        if obj.__dlpack_device__()[0] != _DLPACK_CPU:
            return asarray(from_dlpack(obj), dtype, device=device, copy=True)
        obj = np.from_dlpack(obj)
    if isinstance(obj, list | tuple) and Array in map(type, obj):
        return _stacked(obj, dtype, device)
    if isinstance(obj, np.ma.MaskedArray):
        raise TypeError("vsip has no masked arrays: fill the masked elements first")
    return _uploaded(np.asarray(obj, dtype), device)


def _uploaded(host: Any, device: DeviceLike) -> Array:
    if host.dtype.kind not in "biufc" or host.dtype.char in "gG":
        raise TypeError(f"vsip's arrays cannot hold {host.dtype}")
    if host.size == 1:
        # A constant is an argument of its readers' kernels, and needs no transfer.
        return _core.full(host.shape, host.item(), host.dtype.newbyteorder("="), device)
    if not (host.flags.c_contiguous and host.flags.aligned and host.dtype.isnative):
        host = host.astype(host.dtype.newbyteorder("="), order="C")
    if host.dtype.kind == "b":
        # NumPy lets a bool be any byte.
        return _core.astype(_core.upload(host.view(np.uint8), device), bool)
    return _core.upload(host, device)


def _stacked(items: Any, dtype: DTypeLike, device: DeviceLike) -> Array:
    """This stays lazy, where NumPy would read each array."""
    device = device or next(item.device for item in items if type(item) is Array)
    layers = [asarray(item, dtype, device=device)[None] for item in items]
    common = result_type(*layers)
    return _core.concatenate([_core.astype(layer, common) for layer in layers], 0)


def array(obj: ArrayLike, /, dtype: DTypeLike = None, *, ndmin: int = 0, device: DeviceLike = None) -> Array:
    """`asarray`, which copies vsip's arrays too, with at least `ndmin` axes."""
    copied = asarray(obj, dtype, device=device, copy=True)
    return copied[(None,) * (ndmin - copied.ndim)] if ndmin > copied.ndim else copied


def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> Array:
    """`a` with at least one axis. It is copied unless its elements are consecutive."""
    x = asarray(a, dtype)
    steps = (x.itemsize * math.prod(x.shape[axis + 1 :]) for axis in range(x.ndim))
    if any(n > 1 and own != step for n, own, step in zip(x.shape, x.strides, steps, strict=True)):
        return array(x)
    return x if x.ndim else x[None]


def copy(x: ArrayLike, /) -> Array:
    """A copy. It costs nothing until one of the two is written."""
    return array(x)


def asnumpy(x: ArrayLike, /) -> Any:
    """A copy on the host, as a NumPy array that may be written."""
    return np.array(asarray(x))


def from_dlpack(
    x: Any, /, *, device: DeviceLike = None, copy: bool | None = None, frozen: bool = False
) -> Array:
    """A read-only array on the memory of another library's, with no copy.

    Its owner may write it at any time, so each operation that reads it runs at once, and only what follows
    fuses. With `frozen=True` you promise that it is not written while it, or any result that is still
    pending, exists. Then it fuses like any other array.
    """
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"a {type(x).__name__} has no `__dlpack__`")
    shared = x[...] if type(x) is Array else _core.from_dlpack(x, frozen)
    if copy is False and device is not None and Device(device) != shared.device:
        raise BufferError(f"an array on {shared.device} needs a copy to be on {device}")
    return asarray(shared, device=device, copy=copy)


def astype(x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """`x` in another type. A float that an integer type cannot hold saturates, and NaN becomes 0."""
    array = asarray(x)
    converted = _converted(array, dtype, copy, device)
    return as_result(converted) if array._is_scalar and converted is not array else converted


def as_result(x: Array) -> Array:
    """With no axes it becomes a number, so that `+=` leaves its other names alone."""
    return x if x.ndim else x[()]


def _converted(array: Array, dtype: DTypeLike, copy: bool, device: DeviceLike) -> Array:
    if device is not None and Device(device) != array.device:
        array = _core.transfer(array, device)
    return _core.astype(array, dtype) if copy or array.dtype != dtype else array


def samples(x: ArrayLike) -> Array:
    """`x` in the type that transforms, filters and factorisations take it in."""
    array = asarray(x)
    return array if array.dtype.char in "fdFD" else _core.astype(array, sample_type(array))


def in_precision(x: ArrayLike, dtype: DTypeLike, device: DeviceLike = None) -> Array:
    """`x`, real or complex as it is, with parts like those of `dtype`."""
    array, part = asarray(x, device=device), real_type(dtype)
    return asarray(array, np.result_type(part, np.complex64) if array.dtype.kind == "c" else part)


def full(
    shape: Integers, fill_value: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """One value everywhere, or an array broadcast to `shape`."""
    if not np.isscalar(fill_value):
        return array(_core.broadcast(asarray(fill_value, dtype, device=device), as_shape(shape)))
    dtype = np.result_type(fill_value) if dtype is None else dtype
    return _core.full(as_shape(shape), fill_value, dtype, device)


def zeros(shape: Integers, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Zeros, of float64 by default."""
    return _core.full(as_shape(shape), 0, dtype, device)


def ones(shape: Integers, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Ones, of float64 by default."""
    return _core.full(as_shape(shape), 1, dtype, device)


def empty(shape: Integers, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """An array to be filled. It starts as zeros, which cost nothing."""
    return zeros(shape, dtype, device=device)


def full_like(
    x: ArrayLike, /, fill_value: ArrayLike, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """`full`, with the shape, the type and the device of `x`."""
    like = asarray(x)
    return full(like.shape, fill_value, like.dtype if dtype is None else dtype, device=device or like.device)


def zeros_like(x: ArrayLike, /, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Zeros with the shape, the type and the device of `x`."""
    return full_like(x, 0, dtype, device=device)


def ones_like(x: ArrayLike, /, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """Ones with the shape, the type and the device of `x`."""
    return full_like(x, 1, dtype, device=device)


def empty_like(x: ArrayLike, /, dtype: DTypeLike = None, *, device: DeviceLike = None) -> Array:
    """`empty`, with the shape, the type and the device of `x`."""
    return full_like(x, 0, dtype, device=device)


def arange(
    start: Any, /, stop: Any = None, step: Any = 1, dtype: DTypeLike = None, *, device: DeviceLike = None
) -> Array:
    """The numbers from `start`, `step` apart, that come before `stop`. Alone, `start` is the stop."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    start, stop, step = (bound.item() if hasattr(bound, "item") else bound for bound in bounds)
    is_whole = all(isinstance(bound, int) for bound in (start, stop, step))
    dtype = np.dtype((np.int64 if is_whole else np.float64) if dtype is None else dtype)
    length = -((start - stop) // step) if is_whole else math.ceil((stop - start) / step)
    length = as_count(max(length, 0), "the length of a range")
    if dtype.kind in "iu":
        # Integers wrap, so the bits of a negative number serve.
        return astype(_core.ramp(int(start) % 2**64, int(step) % 2**64, length, np.uint64, device), dtype)
    return astype(_core.ramp(start, step, length, np.float64, device), dtype)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike = None,
    device: DeviceLike = None,
) -> Array:
    """`num` evenly spaced numbers from `start` to `stop`, or to one step before it."""
    if np.ndim(start) or np.ndim(stop):
        unsupported("arrays as the ends of `linspace`")
    num, first, last = as_count(operator.index(num), "num"), complex(start), complex(stop)
    count = num if endpoint else num + 1
    values = _core.linspace(first.real, last.real, count, device)
    if np.iscomplexobj(start) or np.iscomplexobj(stop):
        values = _core.make_complex(values, _core.linspace(first.imag, last.imag, count, device))
    if dtype is not None and np.dtype(dtype).kind in "iu":
        values = _core.unary("floor", values)
    return array(values[:num], dtype)


def logspace(
    start: float,
    stop: float,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """`base` to the powers that `linspace` gives."""
    return asarray(base ** linspace(start, stop, num, endpoint, device=device), dtype)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: DTypeLike = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Ones on diagonal `k`, which is above the main one if it is positive, and zeros elsewhere."""
    return tril(triu(ones((n_rows, n_rows if n_cols is None else n_cols), dtype, device=device), k), k)


def tril(x: ArrayLike, /, k: int = 0) -> Array:
    """Each matrix with zeros above diagonal `k`."""
    return _triangle(asarray(x), k, True)


def triu(x: ArrayLike, /, k: int = 0) -> Array:
    """Each matrix with zeros below diagonal `k`."""
    return _triangle(asarray(x), k, False)


def _triangle(x: Array, k: int, is_lower: bool) -> Array:
    beyond = sum(x.shape)
    return _core.triangle(x, max(-beyond, min(k, beyond)), is_lower)

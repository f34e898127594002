"""Filters a whole signal by a transfer function, or by second-order sections."""

from typing import Any

import numpy as np

from .. import _core
from .._arguments import ArrayLike, as_axis, as_count, refuse, unsupported
from .._core import Array
from .._creation import asarray, in_precision, ones
from .._dtypes import sample_type
from .._manipulation import atleast_1d, broadcast_to, moveaxis
from ._coefficients import sections

__all__ = ["filtfilt", "lfilter", "lfilter_zi", "sosfilt", "sosfilt_zi", "sosfiltfilt"]


def _linear_filter(
    b: ArrayLike, a: ArrayLike, device: _core.Device | None
) -> tuple[_core.LinearFilter, list[Array]]:
    sides = [atleast_1d(asarray(side, device=device)) for side in (b, a)]
    if any(side.ndim != 1 or not side.size for side in sides):
        raise ValueError(
            f"b and a must be vectors that are not empty, not {sides[0].shape} and {sides[1].shape}"
        )
    return _core.LinearFilter(*(in_precision(side, np.float64) for side in sides)), sides


def _cascade(rows: Array, device: _core.Device | None) -> _core.Iir:
    if rows.dtype.kind == "c":
        unsupported("complex sections")
    return _core.Iir(asarray(rows, np.float64, device=device or _core.default_device()))


def _order(sides: list[Array]) -> int:
    return max(map(len, sides)) - 1


def lfilter(b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike = None) -> Any:
    """`a[0] y[n] + a[1] y[n-1] + ... = b[0] x[n] + b[1] x[n-1] + ...` along `axis`.

    With the delays `zi` to start from, it gives the output and the delays at the end.
    """
    x = asarray(x)
    (running, sides), axis = _linear_filter(b, a, x.device), as_axis(axis, x.ndim)
    if zi is None:
        return moveaxis(running.apply(moveaxis(in_precision(x, sample_type(x, *sides)), axis, -1)), -1, axis)
    zi = asarray(zi, device=x.device)
    dtype, shape = sample_type(x, zi, *sides), (*x.shape[:axis], _order(sides), *x.shape[axis + 1 :])
    if zi.ndim != x.ndim or zi.shape[axis] != shape[axis]:
        raise ValueError(f"zi must have the shape {shape}, not {zi.shape}")
    running.set_state(moveaxis(broadcast_to(in_precision(zi, np.float64), shape), axis, -1))
    output = running.apply(moveaxis(asarray(x, dtype), axis, -1))
    return moveaxis(output, -1, axis), moveaxis(asarray(running.state(), dtype), -1, axis)


def lfilter_zi(b: ArrayLike, a: ArrayLike) -> Array:
    """The delays of `lfilter` after an input that has always been 1."""
    running, sides = _linear_filter(b, a, _core.default_device())
    running.set_steady_state(ones(()))
    return asarray(running.state(), sample_type(*sides))


def sosfilt(sos: ArrayLike, x: ArrayLike, axis: int = -1, zi: ArrayLike = None) -> Any:
    """Filters `axis` by a cascade of second-order sections, whose poles may not be outside the unit circle.

    With the delays `zi` to start from, it gives the output and the delays at the end.
    """
    x, rows = atleast_1d(x), sections(sos)
    running, axis = _cascade(rows, x.device), as_axis(axis, x.ndim)
    if zi is None:
        return moveaxis(running.apply(moveaxis(asarray(x, sample_type(x, rows)), axis, -1)), -1, axis)
    zi = asarray(zi, device=x.device)
    dtype, shape = sample_type(x, rows, zi), (len(rows), *x.shape[:axis], 2, *x.shape[axis + 1 :])
    if zi.shape != shape:
        raise ValueError(f"zi must have the shape {shape}, not {zi.shape}")
    running.set_state(moveaxis(in_precision(asarray(zi, dtype), np.float64), (0, axis + 1), (-2, -1)))
    output = running.apply(moveaxis(asarray(x, dtype), axis, -1))
    return moveaxis(output, -1, axis), moveaxis(asarray(running.state(), dtype), (-2, -1), (0, axis + 1))


def sosfilt_zi(sos: ArrayLike) -> Array:
    """The delays of `sosfilt` after an input that has always been 1."""
    rows = sections(sos)
    running = _cascade(rows, None)
    running.set_steady_state(ones(()))
    return asarray(running.state(), sample_type(rows))


def _extension(padtype: str | None, padlen: int | None, order: int) -> tuple[str, int]:
    if padtype is None:
        return "odd", 0
    return padtype, 3 * (order + 1) if padlen is None else as_count(padlen, "padlen")


def filtfilt(
    b: ArrayLike,
    a: ArrayLike,
    x: ArrayLike,
    axis: int = -1,
    padtype: str | None = "odd",
    padlen: int | None = None,
    method: str = "pad",
    irlen: None = None,
) -> Array:
    """`lfilter` forwards and then backwards, which squares the gain and cancels the phase."""
    if method == "gust":
        unsupported("Gustafsson's method")
    if method != "pad":
        raise ValueError(f"method must be 'pad' or 'gust', not {method!r}")
    refuse(irlen=irlen)
    x = asarray(x)
    running, sides = _linear_filter(b, a, x.device)
    x = in_precision(x, sample_type(x, *sides))
    return running.filtfilt(x, as_axis(axis, x.ndim), *_extension(padtype, padlen, _order(sides)))


def sosfiltfilt(
    sos: ArrayLike, x: ArrayLike, axis: int = -1, padtype: str | None = "odd", padlen: int | None = None
) -> Array:
    """`sosfilt` forwards and then backwards, which squares the gain and cancels the phase."""
    x, rows = atleast_1d(x), sections(sos)
    running, x = _cascade(rows, x.device), asarray(x, sample_type(x, rows))
    return running.filtfilt(x, as_axis(axis, x.ndim), *_extension(padtype, padlen, running.order()))

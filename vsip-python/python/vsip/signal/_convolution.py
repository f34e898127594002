"""Convolution and correlation, in any number of dimensions."""

from collections.abc import Callable

import numpy as np

from .. import _core, fft
from .._arguments import ArrayLike, Integers, along, chosen_axes, unsupported
from .._core import Array
from .._creation import arange, asarray, empty, in_precision
from .._dtypes import result_type, sample_type
from .._elementwise import conj, rint
from .._manipulation import broadcast_shapes, flip, moveaxis, ravel, reshape, side_by_side

__all__ = [
    "convolve", "convolve2d", "correlate", "correlate2d", "correlation_lags", "fftconvolve", "oaconvolve",
]  # fmt: skip

# "auto" takes the direct sum if it is made of no more 2-D convolutions than this.
_MAX_LAYERS = 16
_BOUNDARIES = {
    "fill": "constant",
    "pad": "constant",
    "wrap": "wrap",
    "circular": "wrap",
    "symm": "symmetric",
    "symmetric": "symmetric",
}


def _operands(in1: ArrayLike, in2: ArrayLike, mode: str) -> list[Array]:
    x, taps = side_by_side([in1, in2])
    if x.ndim != taps.ndim:
        raise ValueError(f"shapes {x.shape} and {taps.shape} need as many axes as each other")
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"mode must be 'full', 'same' or 'valid', not {mode!r}")
    return [x, taps]


def _larger_first(x: Array, taps: Array, mode: str, axes: list[int]) -> tuple[Array, Array]:
    """Only with "valid" must the taps fit in the signal, and a convolution commutes."""
    if mode != "valid" or all(x.shape[axis] >= taps.shape[axis] for axis in axes):
        return x, taps
    if all(x.shape[axis] <= taps.shape[axis] for axis in axes):
        return taps, x
    raise ValueError(f"with 'valid', one of shapes {x.shape} and {taps.shape} must fit in the other")


def _in_floats(convolution: Callable[[Array, Array], Array], x: Array, taps: Array) -> Array:
    """Gives the result the operands' type. Integers are exact, and wrap as they would in that type."""
    dtype = result_type(x, taps)
    x, taps = (in_precision(operand, sample_type(dtype)) for operand in (x, taps))
    if dtype.kind in "fc":
        return asarray(convolution(x, taps), dtype)
    if dtype.itemsize > 2 and abs(x).max() * abs(taps).sum() > 2.0**45:
        unsupported("convolutions of integers whose sums may pass 2^45")
    return asarray(asarray(rint(convolution(x, taps)), np.int64), dtype)


def _kept(full: Array, x: Array, taps: Array, mode: str, axes: list[int]) -> Array:
    for axis in axes:
        length, width = x.shape[axis], taps.shape[axis]
        spans = {
            "full": (0, length + width - 1),
            "same": ((width - 1) // 2, length),
            "valid": (width - 1, length - width + 1),
        }
        start, count = spans[mode]
        full = full[along(axis, slice(start, start + count))]
    return full


def _by_transforms(x: Array, taps: Array, mode: str, axes: list[int]) -> Array:
    lengths = [fft.next_fast_len(x.shape[axis] + taps.shape[axis] - 1, real=True) for axis in axes]
    forward, inverse = (
        (fft.fftn, fft.ifftn) if "c" in (x.dtype.kind, taps.dtype.kind) else (fft.rfftn, fft.irfftn)
    )
    full = inverse(forward(x, lengths, axes) * forward(taps, lengths, axes), lengths, axes)
    return _kept(full, x, taps, mode, axes)


def _by_layers(x: Array, taps: Array, mode: str, axes: list[int]) -> Array:
    """The direct sum over many axes, as a sum of shifted convolutions over all but the first."""
    first, width = axes[0], taps.shape[axes[0]]
    total: Array | int = 0
    for shift in range(width):
        layer = _convolved(x, taps[along(first, slice(shift, shift + 1))], mode, axes[1:], "direct")
        total = total + _core.pad(layer, first, (shift, width - 1 - shift), "constant", 0)
    return _kept(asarray(total), x, taps, mode, [first])


def _convolved(x: Array, taps: Array, mode: str, axes: list[int], method: str) -> Array:
    """The other axes broadcast."""
    if not axes:
        return x * taps
    widths = [taps.shape[axis] for axis in axes]
    is_one_filter = taps.size == np.prod(widths)
    if is_one_filter and len(axes) == 1:
        return moveaxis(_core.convolve(moveaxis(x, axes, -1), ravel(taps), mode, method), -1, axes)
    if is_one_filter and len(axes) == 2 and method != "fft":
        images = _core.convolve_2d(moveaxis(x, axes, (-2, -1)), reshape(taps, widths), mode, ("constant", 0))
        return moveaxis(images, (-2, -1), axes)
    is_direct = method == "direct" or (method == "auto" and np.prod(widths[:-2]) <= _MAX_LAYERS)
    return (_by_layers if is_direct else _by_transforms)(x, taps, mode, axes)


def convolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Array:
    """The convolution over every axis. With "same" it has the shape of `in1`.

    In one and two dimensions, "auto" uses transforms only where they are as accurate as the direct sum.
    """
    x, taps = _operands(in1, in2, mode)
    if method not in ("auto", "direct", "fft"):
        raise ValueError(f"method must be 'auto', 'direct' or 'fft', not {method!r}")
    if not (x.size and taps.size):
        raise ValueError(f"shapes {x.shape} and {taps.shape} have nothing to convolve")
    axes = list(range(x.ndim))
    return _in_floats(
        lambda x, taps: _convolved(x, taps, mode, axes, method), *_larger_first(x, taps, mode, axes)
    )


def correlate(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Array:
    """The cross-correlation over every axis: the convolution with `in2` reversed and conjugated."""
    x, template = side_by_side([in1, in2])
    return convolve(x, conj(flip(template)), mode, method)


def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Integers | None = None) -> Array:
    """The convolution over these axes, or else all, by transforms. The other axes broadcast."""
    x, taps = _operands(in1, in2, mode)
    if not (x.size and taps.size):
        return empty(0, sample_type(x, taps), device=x.device)
    if axes is not None and not chosen_axes(axes, x.ndim):
        raise ValueError("axes must name at least one axis")
    # Where either has one element, a convolution is a product.
    chosen = sorted(k for k in chosen_axes(axes, x.ndim) if x.shape[k] > 1 and taps.shape[k] > 1)
    broadcast_shapes(*([1 if k in chosen else n for k, n in enumerate(each.shape)] for each in (x, taps)))
    if chosen:
        x, taps = (in_precision(operand, sample_type(x, taps)) for operand in (x, taps))
    result = _convolved(*_larger_first(x, taps, mode, chosen), mode, chosen, "fft")
    if mode == "same":
        middles = (
            slice((got - n) // 2, (got - n) // 2 + n) for got, n in zip(result.shape, x.shape, strict=True)
        )
        return result[(*middles, ...)]
    return result


def oaconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Integers | None = None) -> Array:
    """`fftconvolve`, which already takes a long signal in blocks."""
    return fftconvolve(in1, in2, mode, axes)


def convolve2d(
    in1: ArrayLike, in2: ArrayLike, mode: str = "full", boundary: str = "fill", fillvalue: complex = 0
) -> Array:
    """The convolution of two matrices. Beyond `in1` lies `fillvalue`, or by `boundary` "wrap" or "symm"."""
    x, taps = _operands(in1, in2, mode)
    if x.ndim != 2 or not (x.size and taps.size):
        raise ValueError(f"shapes {x.shape} and {taps.shape} must be matrices that are not empty")
    if boundary not in _BOUNDARIES:
        raise ValueError(f"boundary must be 'fill', 'wrap' or 'symm', not {boundary!r}")
    if np.size(fillvalue) != 1 or (np.iscomplexobj(fillvalue) and result_type(x, taps).kind != "c"):
        raise ValueError(f"fillvalue must be one number of the result's type, not {fillvalue!r}")
    beyond = _BOUNDARIES[boundary], np.ravel(fillvalue)[0]
    x = asarray(x, result_type(x, taps)) if np.iscomplexobj(fillvalue) else x
    return _in_floats(
        lambda x, taps: _core.convolve_2d(x, taps, mode, beyond), *_larger_first(x, taps, mode, [0, 1])
    )


def correlate2d(
    in1: ArrayLike, in2: ArrayLike, mode: str = "full", boundary: str = "fill", fillvalue: complex = 0
) -> Array:
    """The cross-correlation of two matrices, with the edges of `convolve2d`."""
    x, template = side_by_side([in1, in2])
    # The middle of an even template is one sample later here than in a convolution.
    return flip(convolve2d(flip(x), conj(template), mode, boundary, fillvalue))


def correlation_lags(in1_len: int, in2_len: int, mode: str = "full") -> Array:
    """The lag of each output of `correlate`."""
    spans = {
        "full": (1 - in2_len, in1_len),
        "same": (-(in2_len // 2), in1_len - in2_len // 2),
        "valid": (min(in1_len - in2_len, 0), max(in1_len - in2_len, 0) + 1),
    }
    if mode not in spans:
        raise ValueError(f"mode must be 'full', 'same' or 'valid', not {mode!r}")
    return arange(*spans[mode])

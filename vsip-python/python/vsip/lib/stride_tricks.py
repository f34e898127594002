"""Read-only views whose elements overlap. A fold or a median over windows runs as a sliding one."""

from .. import _core
from .._arguments import ArrayLike, Integers, as_axis, as_shape, integers, unsupported
from .._core import Array
from .._creation import asarray
from .._manipulation import moveaxis

__all__ = ["as_strided", "sliding_window_view"]


def sliding_window_view(
    x: ArrayLike, window_shape: Integers, axis: Integers | None = None, *, writeable: bool = False
) -> Array:
    """Every window of this shape along these axes, or else along all. The windows' own axes come last."""
    if writeable:
        unsupported("writing to windows that overlap")
    view, widths = asarray(x), as_shape(window_shape)
    axes = range(view.ndim) if axis is None else [as_axis(k, view.ndim) for k in integers(axis)]
    if len(axes) != len(widths):
        raise ValueError(f"a window of shape {tuple(widths)} needs as many axes, not {len(axes)}")
    for k, width in zip(axes, widths, strict=True):
        if width > view.shape[k]:
            raise ValueError(f"a window of {width} does not fit an axis of {view.shape[k]}")
        view = moveaxis(_core.frames(view, k, width, 1), k + 1, -1)
    return view


def as_strided(x: ArrayLike, shape: Integers | None = None, strides: Integers | None = None) -> Array:
    """A view with any shape and any strides in bytes. One that would leave its array is an IndexError."""
    x = asarray(x)
    lengths = as_shape(x.shape if shape is None else shape)
    return _core.restride(x, lengths, integers(x.strides if strides is None else strides))

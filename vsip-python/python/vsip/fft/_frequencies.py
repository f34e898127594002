"""The frequencies of a transform's bins, and their order."""

from .. import _core
from .._arguments import ArrayLike, DeviceLike, DTypeLike, Integers, as_axes, as_count, refuse
from .._core import Array
from .._creation import arange, asarray
from .._manipulation import roll

__all__ = ["fftfreq", "fftshift", "ifftshift", "next_fast_len", "rfftfreq"]


def fftfreq(
    n: int, d: float = 1.0, *, dtype: DTypeLike = None, xp: None = None, device: DeviceLike = None
) -> Array:
    """The frequency of each bin of `n` samples that are `d` apart: 0, the positive, then the negative."""
    refuse(xp=xp)
    n = as_count(n, "n", 1)
    return asarray(
        ifftshift(arange(-(n // 2), n - n // 2, dtype=float, device=device)) * (1 / (n * d)), dtype
    )


def rfftfreq(
    n: int, d: float = 1.0, *, dtype: DTypeLike = None, xp: None = None, device: DeviceLike = None
) -> Array:
    """The frequency of each bin of a real transform."""
    refuse(xp=xp)
    n = as_count(n, "n", 1)
    return asarray(arange(n // 2 + 1, dtype=float, device=device) * (1 / (n * d)), dtype)


def _shifted(x: Array, axes: Integers | None, direction: int) -> Array:
    chosen = as_axes(axes, x.ndim)
    return roll(x, [direction * (x.shape[axis] // 2) for axis in chosen], chosen)


def fftshift(x: ArrayLike, axes: Integers | None = None) -> Array:
    """`x` with zero frequency moved to the middle of these axes, or else of all."""
    return _shifted(asarray(x), axes, 1)


def ifftshift(x: ArrayLike, axes: Integers | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _shifted(asarray(x), axes, -1)


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor above 11, or if `real` above 5.

    The latter are the quickest here, for complex transforms too.
    """
    target = as_count(target, "target")
    return target and _core.next_fast_len(target, bool(real))

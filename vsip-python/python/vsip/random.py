"""Random arrays, from Philox4x32-10. They are expressions that read no memory, and so they fuse.

The streams are the same on every device, and are not NumPy's.
"""

import secrets

import numpy as np

from . import _core
from ._arguments import ArrayLike, DeviceLike, DTypeLike, Integers, as_shape
from ._core import Array
from ._creation import astype
from ._manipulation import broadcast_shapes

__all__ = ["Generator", "default_rng", "normal", "rand", "randint", "randn", "random", "seed", "uniform"]

Size = Integers | None


class Generator:
    """A stream of random arrays on one device. The seed has 64 bits, and is random by default."""

    def __init__(self, seed: int | None = None, *, device: DeviceLike = None) -> None:
        self._stream, self._device = _core.Random(secrets.randbits(64) if seed is None else seed), device

    def random(self, size: Size = None, dtype: DTypeLike = None) -> Array:
        """Floats from 0 up to but not including 1."""
        return self._stream.uniform(_shape(size), dtype, self._device)

    def standard_normal(self, size: Size = None, dtype: DTypeLike = None) -> Array:
        """Gaussian values with mean 0 and variance 1. Complex ones are circular."""
        return self._stream.normal(_shape(size), dtype, self._device)

    def uniform(self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Array:
        """Floats from `low` up to `high`."""
        shares = self.random(_shape(size, low, high))
        return shares * high + (1 - shares) * low

    def normal(self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Array:
        """Gaussian values with the mean `loc` and the standard deviation `scale`."""
        return self.standard_normal(_shape(size, loc, scale)) * scale + loc

    def integers(
        self, low: int, high: int | None = None, size: Size = None, dtype: DTypeLike = "int64"
    ) -> Array:
        """Integers from `low` up to but not including `high`, among at most 2^32. Alone, `low` is the end."""
        low, high = (0, low) if high is None else (low, high)
        if not 0 < high - low <= 2**32:
            raise ValueError(f"there must be from 1 to 2^32 integers from {low} up to {high}")
        return astype(astype(self.random(size) * (high - low), "int64") + low, dtype)


def _shape(size: Size, *parameters: ArrayLike) -> list[int]:
    return as_shape(broadcast_shapes(*map(np.shape, parameters)) if size is None else size)


def default_rng(seed: int | None = None, *, device: DeviceLike = None) -> Generator:
    """A new `Generator`."""
    return Generator(seed, device=device)


# NumPy's older functions share this stream, which is on the default device.
_shared = Generator()


def seed(seed: int | None = None) -> None:
    """Restart the stream of this module's own functions."""
    global _shared
    _shared = Generator(seed)


def random(size: Size = None) -> Array:
    """`Generator.random`, from the shared stream."""
    return _shared.random(size)


def rand(*shape: int) -> Array:
    """`random`, with each length as an argument."""
    return _shared.random(shape)


def randn(*shape: int) -> Array:
    """`Generator.standard_normal` from the shared stream, with each length as an argument."""
    return _shared.standard_normal(shape)


def uniform(low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Size = None) -> Array:
    """`Generator.uniform`, from the shared stream."""
    return _shared.uniform(low, high, size)


def normal(loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None) -> Array:
    """`Generator.normal`, from the shared stream."""
    return _shared.normal(loc, scale, size)


def randint(low: int, high: int | None = None, size: Size = None, dtype: DTypeLike = "int64") -> Array:
    """`Generator.integers`, from the shared stream."""
    return _shared.integers(low, high, size, dtype)

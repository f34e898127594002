"""Reads and writes .npy, WAV, raw IQ and SigMF, and reads .npz, .mat, FLAC and other recordings."""

import os
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from . import _core
from ._arguments import ArrayLike, DTypeLike, as_count
from ._core import Array
from ._creation import asarray

__all__ = ["Info", "Reader", "RecordingWarning", "load", "read", "save"]

Path = str | os.PathLike[str]


class RecordingWarning(UserWarning):
    """Something is amiss in a file that could still be read, as when it is cut short."""


class Info(NamedTuple):
    """What a recording is. `dtype` is the stored type. A pipe's `frames` may be unknown until its end."""

    dtype: np.dtype[Any]
    frames: int | None
    channels: int
    is_complex: bool
    sample_rate: float | None
    centre_frequency: float | None


class Reader:
    """A recording that is read from start to end. Its format comes from its first bytes, or from its name.

    `raw` takes every byte as samples of a SigMF type, such as "cu8". `iq` says whether neighbouring channels
    are I and Q, whatever the file says. `select` names a variable of a .npz or .mat file.
    """

    def __init__(
        self,
        path: Path,
        *,
        raw: str | None = None,
        iq: bool | None = None,
        select: str | None = None,
        sample_rate: float | None = None,
    ) -> None:
        # This raises the usual subclass of OSError.
        os.stat(path)
        self._file: _core.Reader | None = _core.Reader(path, raw, iq, select, sample_rate)
        self._warned: set[str] = set()

    @property
    def info(self) -> Info:
        """What the recording is."""
        return Info(*self._opened().facts())

    def read(self, frames: int | None = None, dtype: DTypeLike = None) -> Array:
        """The next `frames`, or all the rest, as `(channels, frames)` of floats. At the end it is short.

        Integers are scaled to lie from -1 to 1. The default type is float32, or complex64 for IQ.
        """
        if dtype is None:
            dtype = np.complex64 if self.info.is_complex else np.float32
        count = None if frames is None else as_count(frames, "frames", 1)
        return self._with_warnings(self._opened().read_scaled(dtype, count))

    def read_stored(self) -> Array:
        """All the rest, unscaled, in the type and the shape that SciPy gives. Time is the first axis."""
        return self._with_warnings(self._opened().read_stored())

    def blocks(self, frames: int, dtype: DTypeLike = None) -> Iterator[Array]:
        """`read` again and again, to the end."""
        while (block := self.read(frames, dtype)).size:
            yield block

    def close(self) -> None:
        """Close the file."""
        self._file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _opened(self) -> _core.Reader:
        if self._file is None:
            raise ValueError("the recording has been closed")
        return self._file

    def _with_warnings(self, samples: Array) -> Array:
        for text in self._opened().warnings():
            if text not in self._warned:
                self._warned.add(text)
                warnings.warn(text, RecordingWarning, stacklevel=3)
        return samples


def read(path: Path, dtype: DTypeLike = None, **options: Any) -> tuple[Array, Info]:
    """A whole recording as `Reader.read` gives it, and what it is. The options are those of `Reader`."""
    with Reader(path, **options) as reader:
        return reader.read(dtype=dtype), reader.info


def load(path: Path, **options: Any) -> Array:
    """A whole file as it is stored, as `numpy.load` gives a .npy file. The options are those of `Reader`."""
    with Reader(path, **options) as reader:
        return reader.read_stored()


def save(
    path: Path, x: ArrayLike, sample_rate: float | None = None, *, centre_frequency: float | None = None
) -> None:
    """Write `x` unscaled, in the format that the extension names. Time is the first axis.

    A file that is there is replaced only once the new one is whole.
    """
    _core.write_file(path, asarray(x), sample_rate, centre_frequency)

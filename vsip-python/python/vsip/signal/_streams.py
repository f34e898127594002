"""Filters that carry their state from block to block. SciPy has none.

Each is called with the next block, whose last axis is time, and whose other axes are channels. However a
stream is cut, the outputs join up to those of the whole.
"""

from typing import Any

import numpy as np

from .. import _core
from .._arguments import ArrayLike, DeviceLike, DTypeLike, as_count
from .._core import Array
from .._creation import asarray, in_precision, samples
from .._manipulation import atleast_1d

__all__ = ["Channelizer", "Delay", "Fir", "FirBank", "Iir", "IirBank", "LinearFilter", "Oscillator"]


class _Stream:
    _filter: Any
    # That of the taps, where blocks must have their precision.
    _dtype: DTypeLike = None
    _device: DeviceLike = None

    def __call__(self, block: ArrayLike) -> Array:
        """The output for the next block. On an error the state stays as it was."""
        output: Array = self._filter.apply(self._converted(block))
        return output

    def reset(self) -> None:
        """Forget the stream so far."""
        self._filter.reset()

    def _converted(self, x: ArrayLike) -> Array:
        x = x if type(x) is Array else asarray(x, device=self._device)
        return samples(x) if self._dtype is None else in_precision(x, self._dtype)

    def _coefficients(self, x: ArrayLike, sets_precision: bool) -> Array:
        values = samples(atleast_1d(x))
        self._dtype, self._device = values.dtype if sets_precision else None, values.device
        return values


class _Stateful(_Stream):
    @property
    def state(self) -> Array:
        """What the next outputs still need. What is assigned broadcasts to the channels."""
        state: Array = self._filter.state()
        return state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        self._filter.set_state(self._converted(state))

    def set_steady_state(self, level: ArrayLike) -> None:
        """Set the state as if each channel had always been at its `level`."""
        self._filter.set_steady_state(self._converted(level))


class Fir(_Stateful):
    """A FIR filter, between `up - 1` zeros after each sample and keeping every `down`th output.

    Blocks take the precision of the taps. `method` is "auto", "direct" or "fft".
    The state is the last samples.

    >>> mean = Fir([0.5, 0.5])
    >>> mean([2.0, 4.0]).tolist(), mean([6.0]).tolist()
    ([1.0, 3.0], [5.0])
    """

    def __init__(self, taps: ArrayLike, *, up: int = 1, down: int = 1, method: str = "auto") -> None:
        if up != 1 and method == "fft":
            raise ValueError("a filter that raises the rate takes the direct sum")
        self._filter = _core.Fir(
            self._coefficients(taps, True), as_count(up, "up", 1), as_count(down, "down", 1), method
        )


class Iir(_Stateful):
    """Second-order sections. Outputs have their block's type, and the state is `(..., sections, 2)`."""

    def __init__(self, sos: ArrayLike) -> None:
        self._filter = _core.Iir(self._coefficients(sos, False))


class LinearFilter(_Stateful):
    """`lfilter` of a stream. Outputs have their block's precision, and the state is `(..., order)`."""

    def __init__(self, b: ArrayLike, a: ArrayLike) -> None:
        self._filter = _core.LinearFilter(self._coefficients(b, False), self._coefficients(a, False))


class FirBank(_Stream):
    """One row of `taps` for each channel. A block has those channels, or one for all."""

    def __init__(self, taps: ArrayLike) -> None:
        self._filter = _core.FirBank(self._coefficients(taps, True))


class IirBank(_Stream):
    """One cascade for each channel, from `(channels, sections, 6)`. Blocks are as for `FirBank`."""

    def __init__(self, sos: ArrayLike) -> None:
        self._filter = _core.IirBank(self._coefficients(sos, False))


class Channelizer(_Stream):
    """A polyphase filter bank, which gives `(..., steps, channels)`, with a step for every `down` samples."""

    def __init__(self, taps: ArrayLike, channels: int, *, down: int | None = None) -> None:
        step = as_count(channels if down is None else down, "down", 1)
        self._filter = _core.Channelizer(
            self._coefficients(taps, True), as_count(channels, "channels", 1), step
        )


class Delay(_Stream):
    """Delays a stream of `dtype` by a whole number of samples. It gives `initial` until then."""

    def __init__(self, samples: int, dtype: DTypeLike = None, *, initial: complex = 0) -> None:
        self._dtype = np.dtype(dtype)
        self._filter = _core.Delay(as_count(samples, "samples"), initial, self._dtype)

    def _converted(self, x: ArrayLike) -> Array:
        return asarray(x, self._dtype)


class Oscillator:
    """Gives `exp(2j * pi * frequency * n / fs)` block by block. Its phase never drifts."""

    def __init__(
        self, frequency: float, fs: float = 1.0, *, dtype: DTypeLike = np.complex64, device: DeviceLike = None
    ) -> None:
        if np.dtype(dtype).kind != "c":
            raise TypeError(f"an oscillator is complex, not {np.dtype(dtype)}")
        self._phase, self._fs, self._dtype, self._device = _core.Oscillator(frequency, fs), fs, dtype, device

    def __call__(self, length: int) -> Array:
        """The next `length` samples."""
        return self._phase.next_block(as_count(length, "length"), self._dtype, self._device)

    def retune(self, frequency: float) -> None:
        """Change the frequency, with no jump in phase."""
        self._phase.retune(frequency, self._fs)

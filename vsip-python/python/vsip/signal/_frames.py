"""SciPy's arguments for cutting a signal into windowed frames, as the engine's `Stft`."""

import functools
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core, fft
from .._arguments import as_count
from .._core import Array, Device
from .._creation import asarray, in_precision
from .._dtypes import real_type
from .._manipulation import reshape
from .windows import get_window

Detrend = str | bool | Callable[[Array], Any] | None


@functools.lru_cache(32)
def _named_window(window: Any, length: int, dtype: np.dtype[Any], device: Device) -> Array:
    return asarray(get_window(window, length, device=device), dtype).eval()


def as_window(window: Any, nperseg: int | None, like: Array, available: int | None) -> Array:
    """The window that is named or given. A named one is cut to the samples that are `available`."""
    dtype = real_type(like.dtype)
    if isinstance(window, str | tuple):
        length = 256 if nperseg is None else as_count(int(nperseg), "nperseg", 1)
        if available is not None and length > available:
            warnings.warn(
                f"nperseg is {length}, and is cut to the signal's {available} samples", stacklevel=4
            )
            length = available
        is_hashable = not any(np.ndim(parameter) for parameter in window[1:] if isinstance(window, tuple))
        return (_named_window if is_hashable else _named_window.__wrapped__)(
            window, length, dtype, like.device
        )
    given = in_precision(window, dtype, like.device)
    if (
        given.ndim != 1
        or nperseg not in (None, given.size)
        or (available is not None and given.size > available)
    ):
        raise ValueError(
            f"a window of shape {given.shape} does not fit nperseg={nperseg} and {available} samples"
        )
    return given


@dataclass(frozen=True)
class Frames:
    window: Array
    hop: int
    fft_length: int

    @classmethod
    def of(cls, window: Array, noverlap: int | None, nfft: int | None) -> "Frames":
        """By default they overlap by half, and are not padded."""
        length = window.size
        overlap, fft_length = (
            length // 2 if noverlap is None else int(noverlap),
            length if nfft is None else int(nfft),
        )
        if overlap >= length or fft_length < length:
            raise ValueError(f"frames of {length} cannot have noverlap={overlap} and nfft={fft_length}")
        return cls(window, length - overlap, fft_length)

    def engine(self, detrend: Detrend = None) -> _core.Stft:
        """For signals that have been through `prepared`."""
        if callable(detrend):
            return _core.Stft(self.window, self.window.size, self.fft_length, None)
        trend = {"c": "constant", "l": "linear"}.get(str(detrend), str(detrend)) if detrend else None
        return _core.Stft(self.window, self.hop, self.fft_length, trend)

    def prepared(self, x: Array, detrend: Detrend) -> Array:
        """If `detrend` is the user's function, the frames that it gives, end to end."""
        if not callable(detrend):
            return x
        frames = _core.frames(x, x.ndim - 1, self.window.size, self.hop)
        return reshape(asarray(detrend(frames), x.dtype, device=x.device), (*x.shape[:-1], -1))

    def frequencies(self, x: Array, rate: float) -> Array:
        return (fft.fftfreq if x.dtype.kind == "c" else fft.rfftfreq)(
            self.fft_length, 1 / rate, device=x.device
        )

    def gain(self, scaling: str, rate: float) -> Array:
        """What a transform is divided by, for its square to be a "spectrum" or a density."""
        return self.window.sum() if scaling == "spectrum" else ((self.window**2).sum() * rate) ** 0.5

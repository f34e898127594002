"""SciPy's class for the short-time Fourier transform."""

import math
from typing import Any, Self

import numpy as np

from .. import _core, fft
from .._arguments import ArrayLike, as_axis, as_count, refuse, unsupported
from .._core import Array
from .._creation import arange, asarray, in_precision, samples
from .._dtypes import result_type
from .._elementwise import exp
from .._manipulation import moveaxis
from ._coefficients import host
from ._frames import Detrend, Frames
from .windows import get_window

__all__ = ["ShortTimeFFT"]

_EDGES = {"zeros": "constant", "edge": "edge", "even": "reflect"}


class ShortTimeFFT:
    """Transforms of the slices under a real window, of which slice `p` is centred on sample `p * hop`.

    By default these are all the slices that meet the signal, so `istft` gives all of it back. `fft_mode` is
    "onesided", "twosided" or "centered". Its attributes are fixed when it is made.
    """

    def __init__(
        self,
        win: ArrayLike,
        hop: int,
        fs: float,
        *,
        fft_mode: str = "onesided",
        mfft: int | None = None,
        dual_win: None = None,
        scale_to: str | None = None,
        phase_shift: int | None = 0,
    ) -> None:
        refuse(dual_win=dual_win)
        window = host(win)
        if fft_mode == "onesided2X" or np.iscomplexobj(window):
            unsupported("the mode 'onesided2X', or a complex window")
        if fft_mode not in ("onesided", "twosided", "centered") or scale_to not in (None, "magnitude", "psd"):
            raise ValueError(f"fft_mode={fft_mode!r} or scale_to={scale_to!r} is not known")
        frames = Frames.of(asarray(window, np.float64), window.size - as_count(hop, "hop", 1), mfft)
        frames.engine()
        if scale_to is not None:
            gain = frames.gain("spectrum" if scale_to == "magnitude" else "density", fs)
            frames = Frames((frames.window / abs(gain)).eval(), hop, frames.fft_length)
        self._frames, self._used = frames, np.flatnonzero(window)[[0, -1]].tolist()
        self._fs, self._fft_mode, self._scaling, self._phase_shift = fs, fft_mode, scale_to, phase_shift

    @classmethod
    def from_window(
        cls,
        win_param: Any,
        fs: float,
        nperseg: int,
        noverlap: int,
        *,
        symmetric_win: bool = False,
        **options: Any,
    ) -> Self:
        """With a window of `get_window`. The options are those of the class."""
        return cls(get_window(win_param, nperseg, not symmetric_win), nperseg - noverlap, fs, **options)

    win = property(lambda self: self._frames.window.copy(), doc="The window, as it is scaled.")
    hop = property(lambda self: self._frames.hop, doc="The samples from one slice to the next.")
    mfft = property(lambda self: self._frames.fft_length, doc="The length of each transform.")
    fs = property(lambda self: self._fs, doc="The sample rate.")
    fft_mode = property(lambda self: self._fft_mode, doc="Which bins it has.")
    scaling = property(lambda self: self._scaling, doc='"magnitude", "psd" or None.')
    phase_shift = property(lambda self: self._phase_shift, doc="The sample from the centre that has phase 0.")
    m_num = property(lambda self: self._frames.window.size, doc="The length of the window.")
    m_num_mid = property(lambda self: self.m_num // 2, doc="The index of the window's centre.")
    T = property(lambda self: 1 / self.fs, doc="The time from one sample to the next.")
    delta_t = property(lambda self: self.hop / self.fs, doc="The time from one slice to the next.")
    delta_f = property(lambda self: self.fs / self.mfft, doc="The width of a bin.")
    onesided_fft = property(lambda self: self.fft_mode == "onesided", doc="Whether it is for real signals.")
    f_pts = property(lambda self: self.mfft // 2 + 1 if self.onesided_fft else self.mfft, doc="The bins.")
    p_min = property(lambda self: -((self._used[1] - self.m_num_mid) // self.hop), doc="The first slice.")
    k_min = property(lambda self: self.p_min * self.hop - self.m_num_mid, doc="Where the first slice starts.")

    @property
    def f(self) -> Array:
        """The frequency of each bin."""
        frequencies = (fft.rfftfreq if self.onesided_fft else fft.fftfreq)(self.mfft, self.T)
        return fft.fftshift(frequencies) if self.fft_mode == "centered" else frequencies

    def p_max(self, n: int) -> int:
        """The first slice that no longer meets a signal of `n` samples."""
        return int(max(n // self.hop, (n - 1 + self.m_num_mid - self._used[0]) // self.hop) + 1)

    def p_num(self, n: int) -> int:
        """The number of slices that meet a signal of `n` samples."""
        return int(self.p_max(n) - self.p_min)

    def p_range(self, n: int, p0: int | None = None, p1: int | None = None) -> tuple[int, int]:
        """The first slice and the one after the last, with their defaults."""
        first, end = self.p_min if p0 is None else p0, self.p_max(n) if p1 is None else p1
        if n < self.m_num - self.m_num_mid or not self.p_min <= first < end <= self.p_max(n):
            raise ValueError(f"{n} samples do not have the slices from {first} up to {end}")
        return first, end

    def t(self, n: int, p0: int | None = None, p1: int | None = None, k_offset: int = 0) -> Array:
        """The time of each slice."""
        return (arange(*self.p_range(n, p0, p1)) * self.hop + k_offset) * float(self.T)

    def stft(
        self,
        x: ArrayLike,
        p0: int | None = None,
        p1: int | None = None,
        *,
        k_offset: int = 0,
        padding: str = "zeros",
        axis: int = -1,
    ) -> Array:
        """The transforms of slices `p0` up to `p1`. The bins replace `axis`, and the slices come last."""
        return self.stft_detrend(x, None, p0, p1, k_offset=k_offset, padding=padding, axis=axis)

    def stft_detrend(
        self,
        x: ArrayLike,
        detr: Detrend,
        p0: int | None = None,
        p1: int | None = None,
        *,
        k_offset: int = 0,
        padding: str = "zeros",
        axis: int = -1,
    ) -> Array:
        """`stft`, with a "constant" or a "linear" trend first taken out of each slice."""
        if padding == "odd":
            unsupported("odd padding")
        x = moveaxis(samples(x), axis, -1)
        if padding not in _EDGES or (self.onesided_fft and x.dtype.kind == "c"):
            raise ValueError(f"the mode {self.fft_mode!r} does not take {x.dtype} with padding={padding!r}")
        x = x if self.onesided_fft else asarray(x, result_type(x, np.complex64))
        first, end = self.p_range(x.shape[-1], p0, p1)
        start = first * self.hop - self.m_num_mid + k_offset
        stop = start + (end - first - 1) * self.hop + self.m_num
        widths = max(-start, 0), max(stop - x.shape[-1], 0)
        x = _core.pad(x, x.ndim - 1, widths, _EDGES[padding], 0)[..., start + widths[0] : stop + widths[0]]
        frames = self._for(x)
        spectra = self._turned(frames.engine(detr).forward(frames.prepared(x, detr)), 1)
        spectra = fft.fftshift(spectra, -1) if self.fft_mode == "centered" else spectra
        return moveaxis(spectra, -1, as_axis(axis, x.ndim))

    def spectrogram(self, x: ArrayLike, y: ArrayLike = None, detr: Detrend = None, **options: Any) -> Array:
        """The power of `stft_detrend`, or its product with the conjugate of that of `y`."""
        spectra = self.stft_detrend(x, detr, **options)
        if y is None:
            return spectra.real**2 + spectra.imag**2
        return spectra * self.stft_detrend(y, detr, **options).conj()

    def istft(
        self, S: ArrayLike, k0: int = 0, k1: int | None = None, *, f_axis: int = -2, t_axis: int = -1
    ) -> Array:
        """Samples `k0` up to `k1` of the signal whose `stft`, from its first slice on, is nearest to `S`."""
        spectra = samples(S)
        spectra = moveaxis(asarray(spectra, result_type(spectra, np.complex64)), (t_axis, f_axis), (-2, -1))
        spectra = fft.ifftshift(spectra, -1) if self.fft_mode == "centered" else spectra
        x = self._for(spectra).engine().inverse(self._turned(spectra, -1), self.onesided_fft)
        end = self.k_min + x.shape[-1] if k1 is None else k1
        if not self.k_min <= k0 < end <= self.k_min + x.shape[-1]:
            raise ValueError(f"{spectra.shape[-2]} slices do not have the samples from {k0} up to {end}")
        axis = as_axis(f_axis, spectra.ndim)
        axis = axis if axis < x.ndim else as_axis(t_axis, spectra.ndim)
        return moveaxis(x[..., k0 - self.k_min : end - self.k_min], -1, axis)

    def _for(self, x: Array) -> Frames:
        return Frames(in_precision(self._frames.window, x.dtype, x.device), self.hop, self.mfft)

    def _turned(self, spectra: Array, direction: int) -> Array:
        """Moves the origin of the phases from the start of each slice to `phase_shift`, or back."""
        if self.phase_shift is None:
            return spectra
        origin = (self.phase_shift + self.m_num_mid) % self.m_num
        steps = arange(spectra.shape[-1], device=spectra.device) * origin % self.mfft
        return spectra * asarray(exp(1j * (direction * math.tau / self.mfft) * steps), spectra.dtype)

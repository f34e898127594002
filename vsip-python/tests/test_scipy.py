"""`vsip.fft`, `vsip.signal` and `vsip.ndimage` against SciPy: their signatures, and their results."""

import inspect
from typing import Any

import numpy as np
import pytest
import scipy
import vsip
from common import SAMPLE_TYPES, SEEDS, arrays, assert_same, axes_of, noise
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

MODULES = [
    (vsip.fft, scipy.fft),
    (vsip.signal, scipy.signal),
    (vsip.signal.windows, scipy.signal.windows),
    (vsip.ndimage, scipy.ndimage),
]
NORMS = st.sampled_from([None, "backward", "ortho", "forward"])
MODES = st.sampled_from(["full", "same", "valid"])
SOS, (B, A), TAPS = scipy.signal.butter(4, 0.3, output="sos"), scipy.signal.butter(3, 0.2), noise(0, 9)

# Each takes a module, a signal of two axes, and the axis of time.
FILTERS = {
    "lfilter": lambda m, x, k: m.lfilter(B, A, x, k, zi=np.take(x, [0, 1, 2], k)),
    "sosfilt": lambda m, x, k: m.sosfilt(SOS, x, k, zi=np.stack([np.take(x, [0, 1], k)] * 2)),
    "filtfilt": lambda m, x, k: m.filtfilt(B, A, x, k, "even"),
    "sosfiltfilt": lambda m, x, k: m.sosfiltfilt(SOS, x, k),
    "resample": lambda m, x, k: [m.resample(x, 50, axis=k), m.resample(x, 91, axis=k, window="hann")],
    "resample_poly": lambda m, x, k: m.resample_poly(x, 3, 2, k, padtype="mean"),
    "upfirdn": lambda m, x, k: m.upfirdn(TAPS, x, 2, 3, k, "reflect"),
    "decimate": lambda m, x, k: [m.decimate(x, 3, axis=k), m.decimate(x, 2, 8, "fir", k, False)],
    "detrend": lambda m, x, k: m.detrend(x, k, bp=[20]),
    "savgol_filter": lambda m, x, k: m.savgol_filter(x.real, 7, 3, 1, axis=k),
    "hilbert": lambda m, x, k: m.hilbert(x.real, 70, k),
    "czt": lambda m, x, k: [m.czt(x, 9, 0.999j, 1.01, axis=k), m.zoom_fft(x, [0.1, 0.3], 9, axis=k)],
    "welch": lambda m, x, k: m.welch(
        x, 8.0, nperseg=16, nfft=20, axis=k, average="median", return_onesided=False
    ),
    "csd": lambda m, x, k: m.csd(x.real, x.real**2, nperseg=15, detrend="linear", axis=k, scaling="spectrum"),
    "coherence": lambda m, x, k: m.coherence(x.real, x.real**2, nperseg=8, axis=k),
    "periodogram": lambda m, x, k: m.periodogram(x.real, 3.0, "hamming", axis=k),
    "spectrogram": lambda m, x, k: m.spectrogram(x.real, nperseg=16, axis=k, mode="magnitude"),
    "stft": lambda m, x, k: m.stft(x.real, nperseg=12, noverlap=9, axis=k, boundary="odd", scaling="psd"),
    "istft": lambda m, x, k: m.istft(scipy.signal.stft(x.real, nperseg=16, axis=k)[2], freq_axis=k % 2)[1],
    "medfilt": lambda m, x, k: m.medfilt(x.real, (1, 5) if k % 2 else (3, 1)),
    "argrelmax": lambda m, x, k: m.argrelmax(x.real, k, 2),
}
# Each takes a module, an order, and an edge below 0.5.
DESIGNS = {
    "butter": lambda m, n, f: [*m.butter(n, [f, 0.6], "bandpass"), m.butter(n, f, output="sos")],
    "cheby": lambda m, n, f: [*m.cheby1(n, 1, f, "high"), *m.cheby2(n, 40, 100 * f, analog=True)],
    "ellip": lambda m, n, f: m.ellip(n, 1, 50, 8 * f, fs=16),
    "bessel": lambda m, n, f: m.bessel(n, f, norm="mag"),
    "iirdesign": lambda m, n, f: m.iirdesign(f, f + 0.2, 1, 10 * n),
    "iirnotch": lambda m, n, f: [*m.iirnotch(f, n), *m.iircomb(0.25, 3 * n, "peak")],
    "firwin": lambda m, n, f: m.firwin(4 * n + 1, [f, 0.6, 0.8], window=("kaiser", 3), pass_zero=False),
    "firls": lambda m, n, f: m.firls(2 * n + 1, [0, f, 0.6, 1], [1, 1, 0, 0], weight=[1, 3]),
    "freqz": lambda m, n, f: [*m.freqz(B, A, 8 * n), *m.freqz_sos(SOS, [f]), *m.freqs([1, f], [1, n, 3])],
    "freqz_zpk": lambda m, n, f: m.freqz_zpk([f, -1, 0.1][:n], [0.5], 2, 8),
    "windows": lambda m, n, f: [m.get_window(w, 3 * n) for w in ("hann", ("tukey", f), ("dpss", 1.1), 4.0)],
}


@pytest.mark.parametrize(("ours", "theirs"), MODULES)
def test_signatures_and_defaults_are_scipys(ours: Any, theirs: Any) -> None:
    def described(function: Any) -> list[Any]:
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.default) for each in parameters if each.name not in ("dtype", "precenter")]

    shared = [name for name in theirs.__all__ if inspect.isfunction(getattr(ours, name, None))]
    assert len(shared) >= 6
    for name in set(shared) - {"sosfreqz", "next_fast_len"}:
        assert described(getattr(ours, name)) == described(getattr(theirs, name)), name


@pytest.mark.parametrize(
    "name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "dct", "idct", "dst", "idst"]
)
@given(st.data(), arrays(types=SAMPLE_TYPES), st.integers(2, 12), NORMS)
def test_transforms(name: str, data: Any, x: Any, n: int, norm: Any) -> None:
    x, axis = x.real if name in ("rfft", "ihfft") else x, data.draw(axes_of(x))
    kind = {"type": data.draw(st.integers(1, 4))} if name.endswith(("ct", "st")) else {}
    for form, options in ((name, {"n": n, "axis": axis}), (f"{name}n", {"s": [n] * x.ndim})):
        ours, theirs = (getattr(m.fft, form)(x, norm=norm, **kind, **options) for m in (vsip, scipy))
        assert_same(ours, theirs, 64, of_peak=True)


@pytest.mark.parametrize("name", FILTERS)
@given(SEEDS, st.integers(40, 90), st.sampled_from(["f8", "c16"]), st.integers(-2, 1))
def test_filters_and_spectra(name: str, seed: int, length: int, dtype: str, axis: int) -> None:
    function: Any = FILTERS[name]
    x = np.moveaxis(noise(seed, (2, length), dtype), 1, axis)
    assert_same(function(vsip.signal, x, axis), function(scipy.signal, x, axis), 1e4, of_peak=True)


@pytest.mark.parametrize("name", DESIGNS)
@given(st.integers(1, 6), st.floats(0.1, 0.4))
def test_designs(name: str, order: int, edge: float) -> None:
    function: Any = DESIGNS[name]
    assert_same(function(vsip.signal, order, edge), function(scipy.signal, order, edge), 1e6, of_peak=True)


@pytest.mark.parametrize("name", ["convolve", "correlate", "fftconvolve"])
@given(st.data(), st.integers(1, 3), st.sampled_from(["i4", "f4", "c16"]), MODES)
def test_convolutions(name: str, data: Any, ndim: int, dtype: str, mode: str) -> None:
    x = data.draw(
        arrays(hnp.array_shapes(min_dims=ndim, max_dims=ndim, min_side=4, max_side=8), st.just(dtype))
    )
    taps = data.draw(arrays(hnp.array_shapes(min_dims=ndim, max_dims=ndim, max_side=4), st.just(dtype)))
    for pair in ((x, taps), (taps, x)):
        assert_same(*(getattr(m.signal, name)(*pair, mode) for m in (vsip, scipy)), 256, of_peak=True)


@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
@given(SEEDS, st.integers(1, 4), st.integers(1, 4), MODES, st.sampled_from(["fill", "wrap", "symm"]))
def test_convolutions_of_images(
    name: str, seed: int, rows: int, columns: int, mode: str, boundary: str
) -> None:
    x, taps = noise(seed, (5, 6)), noise(seed + 1, (rows, columns))
    assert_same(
        *(getattr(m.signal, name)(x, taps, mode, boundary, 2) for m in (vsip, scipy)), 64, of_peak=True
    )


@given(arrays(st.integers(0, 200), st.just("f8")), st.integers(1, 9))
def test_peaks(x: Any, distance: int) -> None:
    options = {"height": -0.5, "threshold": (None, 3), "distance": distance, "width": 1, "plateau_size": 1}
    assert_same(*(m.signal.find_peaks(x, **options) for m in (vsip, scipy)), 64)


@given(
    arrays(st.just((7, 9)), st.sampled_from(["u1", "f4"])), st.sampled_from(["reflect", "mirror", "constant"])
)
def test_rank_filters(x: Any, mode: str) -> None:
    for name in ("median_filter", "minimum_filter", "maximum_filter"):
        assert_same(*(getattr(m.ndimage, name)(x, (2, 3), mode=mode, cval=1) for m in (vsip, scipy)))


@given(
    st.integers(4, 12), st.integers(1, 2), st.integers(0, 3), st.sampled_from(["onesided", "centered"]), SEEDS
)
def test_the_short_time_fft(width: int, hop: int, padding: int, fft_mode: str, seed: int) -> None:
    x = noise(seed, (2, 20 + seed % 7))
    options = {
        "fft_mode": fft_mode,
        "mfft": width + padding,
        "scale_to": "psd",
        "phase_shift": [0, None, 1][seed % 3],
    }
    results = []
    for module in (vsip, scipy):
        stft = module.signal.ShortTimeFFT.from_window("hann", 4.0, width, width - hop, **options)
        spectra = stft.stft(x)
        results.append([spectra, stft.istft(spectra), stft.spectrogram(x), stft.f, stft.t(x.shape[-1])])
    assert_same(*results, 256, of_peak=True)


def test_what_is_unsupported_raises() -> None:
    x = vsip.ones(64)
    for call in (
        lambda: vsip.signal.filtfilt(B, A, x, method="gust"),
        lambda: vsip.signal.upfirdn(TAPS, x, mode="smooth"),
        lambda: vsip.signal.remez(9, [0, 0.1, 0.2, 0.5], [1, 0], grid_density=32),
        lambda: vsip.signal.zpk2sos([], [0.5], 1, "keep_odd"),
        lambda: vsip.fft.fft(x, workers=2),
        lambda: vsip.fft.dct(x, orthogonalize=True),
        lambda: vsip.ndimage.median_filter(x, 3, origin=1),
    ):
        with pytest.raises(NotImplementedError, match="vsip does not support"):
            call()

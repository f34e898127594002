"""Print the contents of scipy_results.txt: one named list of numbers a line."""

import numpy as np
from scipy import fft, ndimage, signal


def line(name, values):
    print(name, *(f"{value:.16g}" for value in np.ravel(values)))


def complex_line(name, values):
    line(name, np.ascontiguousarray(values, complex).view(float))


WINDOWS = {
    "hann": "hann",
    "hamming": "hamming",
    "blackman": "blackman",
    "kaiser": ("kaiser", 8.6),
    "chebyshev": ("chebwin", 80),
}
for name, window in WINDOWS.items():
    for length in (1, 2, 7, 16, 1001):
        for form in ("symmetric", "periodic"):
            values = signal.get_window(window, length, fftbins=form == "periodic")
            line(f"{name}/{form}/{length}", values[:: 1 + length // 16])

BANDS = {"lowpass": 3e3, "highpass": 9e3, "bandpass": (2e3, 15e3), "bandstop": (5e3, 6e3)}
for band, edges in BANDS.items():
    line(f"firwin/{band}/31", signal.firwin(31, edges, pass_zero=band, window=("kaiser", 5), fs=48e3))
    for order in (1, 4, 9):
        sections = signal.butter(order, edges, band, output="sos", fs=48e3)
        line(f"butter/{band}/{order}", signal.sosfilt(sections, signal.unit_impulse(24)))
line("firwin/bandpass/20", signal.firwin(20, BANDS["bandpass"], pass_zero="bandpass", fs=48e3))

image = np.sin(np.arange(35.0)).reshape(5, 7)
rows, columns = -1 + 0.37 * np.arange(20), 8 - 0.53 * np.arange(20)
line("interpolate", [np.interp(columns, np.arange(7), row) for row in image])
line("interpolate_2d", ndimage.map_coordinates(image, [rows, columns], order=1, mode="nearest"))

x = np.sin(np.arange(24.0)).reshape(2, 3, 4)
z = x + 1j * x**2
TRANSFORMS = {
    "fft": fft.fft(z),
    "ifft": fft.ifft(z),
    "fft/padded": fft.fft(z, 7, axis=1),
    "ifft/cut": fft.ifft(z, 3),
    "fft2": fft.fft2(z),
    "ifft2": fft.ifft2(z),
    "fft3": fft.fftn(x),
    "ifft3": fft.ifftn(z),
    "rfft": fft.rfft(x, 6, axis=1),
    "irfft/even": fft.irfft(z, 6),
    "irfft/odd": fft.irfft(z, 7, axis=1),
    "fftshift": fft.fftshift(z, axes=1),
    "ifftshift": fft.ifftshift(z, axes=1),
}
for name, values in TRANSFORMS.items():
    complex_line(name, values)

x = np.sin(0.1 * np.arange(46.0) ** 2).reshape(2, 23)
taps = signal.get_window("hamming", 11, fftbins=False)
for kind, samples in {"real": x, "complex": x + 1j * x**2}.items():
    for length, hop in ((8, 3), (5, 5)):
        window = signal.get_window("hamming", length)
        frames = {"window": window, "nperseg": length, "noverlap": length - hop}
        analysis = {**frames, "detrend": False, "return_onesided": kind == "real"}
        # SciPy divides its transforms by the window's sum, and puts the frames last.
        spectra = signal.stft(samples, boundary=None, padded=False, **analysis)[2] * window.sum()
        back = signal.istft(
            spectra**2 / window.sum(), boundary=False, input_onesided=kind == "real", **frames
        )[1]
        complex_line(f"stft/{kind}/{length}", spectra.swapaxes(1, 2))
        complex_line(f"istft/{kind}/{length}", back)
        centred = signal.stft(samples, **analysis)[2] * window.sum()
        back = signal.istft(centred**2 / window.sum(), input_onesided=kind == "real", **frames)[1]
        complex_line(f"stft/padded/{kind}/{length}", centred.swapaxes(1, 2))
        complex_line(f"istft/padded/{kind}/{length}", back)
        complex_line(f"welch/{kind}/{length}", signal.welch(samples, 2.5, **analysis)[1])
        if kind == "real":
            complex_line(
                f"spectrogram/real/{length}", signal.spectrogram(x, 2.5, **analysis)[2].swapaxes(1, 2)
            )
    mixed = [samples * np.exp(-2j * np.pi * k * np.arange(23) / 4) for k in range(4)]
    complex_line(
        f"channelize/{kind}", np.stack([signal.upfirdn(taps, m, 1, 4)[:, :6] for m in mixed], axis=2)
    )
complex_line("hilbert/23", signal.hilbert(x))
complex_line("hilbert/22", signal.hilbert(x[:, 1:]))

x = np.sin(0.1 * np.arange(46.0) ** 2).reshape(2, 23)
z = x + 1j * x**2
taps = np.cos(np.arange(11.0))
complex_taps = taps + 1j * taps**2
for up, down in ((1, 3), (2, 1), (3, 2), (7, 10), (13, 2)):
    count = -(-23 * up // down)
    # With fewer taps than `up`, SciPy leaves out the last outputs, which are 0.
    padded = np.pad(z, ((0, 0), (0, 1)))
    complex_line(f"upfirdn/{up}/{down}", signal.upfirdn(complex_taps, padded, up, down)[:, :count])
for order in (1, 6, 21):
    complex_line(f"sosfilt/{order}", signal.sosfilt(signal.butter(order, 0.4, output="sos"), z))

for mode in ("full", "same", "valid"):
    for count in (4, 5):
        for method in (signal.convolve, signal.correlate):
            rows = [method(row, complex_taps[:count], mode) for row in z[:, :9]]
            complex_line(f"{method.__name__}/{mode}/{count}", rows)
line("convolve/same/long", signal.convolve(x[0, :4], taps[:10], "same"))
image, kernel = x.ravel()[:20].reshape(4, 5), taps[:6].reshape(2, 3)
for mode in ("full", "same", "valid"):
    for boundary in ("fill", "wrap", "symm"):
        line(f"convolve2d/{mode}/{boundary}", signal.convolve2d(image, kernel, mode, boundary, 2.0))
    complex_line(f"correlate2d/{mode}", signal.correlate(image, kernel + 1j * kernel**2, mode))
for mode in ("nearest", "mirror", "reflect", "wrap"):
    line(f"ndimage/{mode}", ndimage.correlate(image, taps[:9].reshape(3, 3), mode=mode))

tenths = np.arange(-3, 14) / 10
line("histogram/edges", np.histogram(tenths, 10, (0, 1))[0])
line("histogram/f32", np.histogram(tenths.astype(np.float32), 10, (0, 1))[0])
line("histogram/f32/end", np.histogram(tenths.astype(np.float32), 4, (-0.1, 0.3))[0])
line("fftfreq", [*fft.fftfreq(5, 0.1), *fft.fftfreq(4, 0.1), *fft.rfftfreq(4, 0.1)])
line("histogram/thirds", np.histogram(np.arange(100) * 0.07, 21, (0.7, 5.6))[0])
line("histogram/bin_edges", np.histogram_bin_edges([], 21, (0.7, 5.6)))
line("histogram2d", np.histogram2d(x[0], x[1], (3, 4), ((-1, 1), (-0.5, 1)))[0])
line("cumsum", np.cumsum(image, axis=0))
line("sort", np.sort(image, axis=0))
line("argsort", np.argsort(np.round(2 * x), axis=1, kind="stable"))
line("median", [*np.median(image, axis=0), *np.median(image, axis=1), np.median(image)])
line("argwhere", np.argwhere(x[:, :20].reshape(2, 4, 5) > 0.7))

"""Draw the spectrum of a recording. Usage: python spectra.py psd|spectrogram IN.cu8 OUT.png

It goes block by block, in single precision, which is several times as quick as `scipy.signal` on the whole.
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

# About one for each column of pixels.
BLOCKS = 1000


def densities(path: str, length: int) -> tuple[Any, list[int]]:
    """The mean density of each block's Hann frames, which overlap by half, and the number of those frames."""
    hop, window = length // 2, np.hanning(length + 1)[:-1].astype("f")
    pairs = np.memmap(path, "u1", "r").reshape(-1, 2)
    step = hop * -(-len(pairs) // (hop * BLOCKS))
    means, counts = [], []
    for start in range(0, len(pairs) - length + 1, step):
        samples = (pairs[start : start + step + hop] - np.float32(127.5)).view("F")[:, 0]
        parts = fft.fft(sliding_window_view(samples, length)[::hop] * window, overwrite_x=True).view("f")
        squares = np.einsum("ij,ij->j", parts, parts)
        means.append((squares[::2] + squares[1::2]) / len(parts))
        counts.append(len(parts))
    return fft.fftshift(means, axes=1) / (127.5**2 * (window @ window)), counts


def main(job: str, recording: str, picture: str) -> None:
    figure = Figure((12, 7), dpi=100)
    axes, frequency, density = figure.subplots(), "Frequency (cycles a sample)", "Density (dB)"
    if job == "psd":
        means, counts = densities(recording, 1024)
        axes.plot(fft.fftshift(fft.fftfreq(1024)), 10 * np.log10(np.average(means, 0, counts)))
        axes.set(title="Power spectral density", xlabel=frequency, ylabel=density)
        axes.grid()
    else:
        means, counts = densities(recording, 256)
        extent = (0, 128 * sum(counts), -0.5, 0.5)
        image = axes.imshow(10 * np.log10(means.T), aspect="auto", origin="lower", extent=extent)
        axes.set(title="Spectrogram", xlabel="Time (samples)", ylabel=frequency)
        figure.colorbar(image, label=density)
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])

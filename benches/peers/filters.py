"""Simple video filters, from one frame's planes to another's. All but the last suit JAX too."""

from typing import Any

import numpy as np
from scipy.fft import dct

from . import timing

# Y, Cb and Cr, as bytes in 4:2:0.
Frame = list[Any]

# The rows and columns by which vsip moves its blocks off the codec's grid.
SHIFTS = [(1, 3), (3, 7), (5, 1), (7, 5)]
THRESHOLD = 15


def equalise(xp: Any, frame: Frame) -> Frame:
    """Histogram equalisation of the luma, with none of vsip's limits on the slope or steadiness over time."""
    luma, cb, cr = frame
    # vsip counts as few. A comparison with every level spares the wait for the device that `bincount` has.
    samples = luma[::7, ::7].ravel()
    counts = (samples <= xp.arange(256, dtype="u1")[:, None]).sum(1)
    return [(counts * 255 // samples.size).astype("u1").take(luma), cb, cr]


def skin_table() -> Any:
    """A new Cb and Cr for each colour in 64 bands of luma, as vsip has. The values make no odds to the time."""
    return np.random.default_rng(1).integers(0, 256, (2, 64 << 16), "u1")


def skin_tone(table: Any, frame: Frame) -> Frame:
    luma, cb, cr = frame
    places = (luma[::2, ::2] >> 2).astype("i4") << 16 | cb.astype("i4") << 8 | cr
    return [luma, table[0].take(places), table[1].take(places)]


def cosines() -> Any:
    """The cosine transform of a flat block of 8 × 8, as a matrix."""
    rows = dct(np.eye(8, dtype="f"), norm="ortho")
    return np.kron(rows, rows)


def deblock(xp: Any, basis: Any, frame: Frame) -> Frame:
    """The mean of shifted blocks without their weak frequencies. vsip also weighs them, and follows motion."""

    def filtered(plane: Any) -> Any:
        height, width = plane.shape
        rows, columns = (height + 15) // 8, (width + 15) // 8
        padded, total = xp.pad(plane, (8, 16), "edge").astype("f"), 0
        for down, across in SHIFTS:
            moved = padded[down : down + 8 * rows, across : across + 8 * columns]
            spectra = moved.reshape(rows, 8, columns, 8).swapaxes(1, 2).reshape(-1, 64) @ basis
            blocks = (spectra * (abs(spectra) > THRESHOLD)) @ basis.T
            moved = blocks.reshape(rows, columns, 8, 8).swapaxes(1, 2).reshape(moved.shape)
            total = total + moved[8 - down : 8 - down + height, 8 - across : 8 - across + width]
        return xp.clip(total / len(SHIFTS) + 0.5, 0, 255).astype("u1")

    return list(map(filtered, frame))


class Steadier:
    """Phase correlation and a cubic shift. vsip also follows turns and zooms, looks ahead, and fills the edges."""

    def __init__(self) -> None:
        self.last: Any = None
        self.offset = np.zeros(2)
        self.shift = timing.scipy("ndimage").shift

    def __call__(self, frame: Frame) -> Frame:
        xp, small = timing.xp, frame[0][::2, ::2].astype("f")
        spectrum = xp.fft.rfft2(small)
        if self.last is not None:
            cross = self.last * spectrum.conj()
            peak = int(xp.fft.irfft2(cross / (abs(cross) + 1)).argmax())
            size = np.array(small.shape)
            step = (np.array(divmod(peak, small.shape[1])) + size // 2) % size - size // 2
            # The offset leaks away, so that a pan is followed.
            self.offset = 0.95 * self.offset + step
        self.last = spectrum
        return [
            self.shift(plane, (scale * self.offset).tolist(), order=3, mode="nearest", prefilter=False)
            for plane, scale in zip(frame, (2, 1, 1), strict=True)
        ]

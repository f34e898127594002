"""Draw the pictures of docs/picture-quality.md from generated scenes. Usage: draw_tones.py VSIP FOLDER"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

# Pictures are [rows, columns, 3]: RGB from 0 to 1, or YCbCr in limited 8-bit levels.
Picture = NDArray[Any]

BT601 = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112.0], [112.0, -93.786, -18.214]])
BLACK = np.array([16.0, 128.0, 128.0])
# The luma, the levels from grey and the hue of each face.
SKINS = [(58, 17, 122), (80, 22, 125), (108, 27, 127), (140, 29, 128), (172, 26, 127), (192, 22, 128)]


def to_levels(rgb: Picture) -> Picture:
    return np.asarray(rgb @ BT601.T + BLACK)


def to_rgb(levels: Picture) -> Picture:
    return np.asarray(((levels - BLACK) @ np.linalg.inv(BT601).T).clip(0, 1))


def filtered(command: list[str], levels: Picture) -> Picture:
    rows, columns, _ = levels.shape
    start = f"YUV4MPEG2 W{columns} H{rows} F25:1 C444\nFRAME\n".encode()
    clip = start + levels.round().astype(np.uint8).transpose(2, 0, 1).tobytes()
    result = subprocess.run([*command, "-", "-"], input=clip, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(result[len(start) :], np.uint8).reshape(3, rows, columns).transpose(1, 2, 0)


def fractal(random: np.random.Generator, shape: tuple[int, int], power: float) -> Picture:
    """Noise of unit deviation, whose amplitude falls as this power of the frequency."""
    frequency = np.hypot(np.fft.fftfreq(shape[0])[:, None], np.fft.fftfreq(shape[1])) + 0.004
    noise = np.fft.ifft2(np.fft.fft2(random.normal(size=shape)) / frequency**power).real
    return np.asarray((noise - noise.mean()) / noise.std())


def hazy_hills() -> Picture:
    """In the middle half of the luma's range, between black bars."""
    random, shape = np.random.default_rng(4), (220, 480)
    height = np.linspace(0, 1, shape[0])[:, None]
    cloud = (0.4 + 0.3 * fractal(random, shape, 1.8) + height).clip(0, 1)[..., None]
    rgb = (1 - cloud) * [0.45, 0.63, 0.88] + cloud * [0.97, 0.96, 0.95]
    for near in np.linspace(0, 1, 5):
        ridge = 0.36 + 0.48 * near + 0.055 * fractal(random, (1, shape[1]), 1.5)
        cover = ((height - ridge) * shape[0]).clip(0, 1)[..., None]
        colour = (1 - near) * np.array([0.62, 0.69, 0.78]) + near * np.array([0.08, 0.17, 0.06])
        rgb += cover * (colour + (0.02 + 0.03 * near) * fractal(random, shape, 1.2)[..., None] - rgb)
    levels = np.tile(BLACK, (shape[0] + 50, shape[1], 1))
    levels[25:-25] = to_levels(rgb.clip(0, 1)) * [0.5, 1, 1] + [63, 0, 0]
    return levels.round()


def faces() -> Picture:
    """Heads of each skin before a grey wall, in shirts of colours that are far from skin."""
    down, across = np.mgrid[-1:1.3:138j, -1:1:120j]

    def oval(row: float, column: float, height: float, width: float) -> Picture:
        outside = np.hypot((down - row) / height, (abs(across) - column) / width) - 1
        return np.asarray((0.5 - 60 * min(height, width) * outside).clip(0, 1)[..., None])

    light = 0.72 + 0.33 * np.exp(-((down + 0.15) ** 2 + (across + 0.2) ** 2) / 0.5)[..., None]
    shirts = [(0.2, 0.4, 0.8), (0.1, 0.55, 0.3), (0.5, 0.25, 0.65), (0.1, 0.6, 0.7), (0.8, 0.1, 0.2)]
    heads = []
    for (luma, distance, hue), shirt in zip(SKINS, [*shirts, (0.85, 0.8, 0.1)], strict=True):
        angle = np.radians(hue)
        skin = to_rgb(np.array([luma, 128 + distance * np.cos(angle), 128 + distance * np.sin(angle)]))
        head = np.full((*down.shape, 3), 0.62)
        for cover, colour in [
            (oval(1.4, 0, 0.6, 0.9), np.array(shirt)),
            (oval(0.7, 0, 0.3, 0.26), 0.7 * skin),
            (oval(-0.25, 0, 0.65, 0.64), np.full(3, 0.1)),
            (oval(0.02, 0, 0.7, 0.56), light * skin),
            (oval(-0.1, 0.23, 0.045, 0.1), 0.45 + 0.5 * np.full(3, luma / 235)),
            (oval(-0.1, 0.23, 0.05, 0.05), np.full(3, 0.08)),
            (oval(0.4, 0, 0.05, 0.2), skin * [0.85, 0.55, 0.7]),
        ]:
            head += cover * (colour - head)
        heads.append(head)
    return to_levels(np.hstack(heads)).round()


def turned(levels: Picture, degrees: float) -> Picture:
    colour = (levels[..., 1] - 128 + 1j * (levels[..., 2] - 128)) * np.exp(1j * np.radians(degrees))
    return np.dstack([levels[..., 0], colour.real + 128, colour.imag + 128])


def draw_contrast(vsip: str) -> Figure:
    before = hazy_hills()
    after = filtered([vsip, "contrast"], before)
    figure, panels = plt.subplots(1, 3, figsize=(12, 2.9), width_ratios=[16, 16, 9], layout="constrained")
    for panel, levels, title in zip(panels, [before, after], ["Before", "After"], strict=False):
        panel.imshow(to_rgb(levels))
        panel.set(title=title, xticks=[], yticks=[])
    steps = np.unique(before[..., 0])
    results = [np.median(after[..., 0][before[..., 0] == step]) for step in steps]
    panels[2].plot([16, 235], [16, 235], ":", color="grey")
    panels[2].plot(steps, results, ".", markersize=3)
    panels[2].set(title="The levels that it uses", xlabel="luma before", ylabel="luma after")
    return figure


def draw_skin_tone(vsip: str) -> Figure:
    truth = faces()
    figure, panels = plt.subplots(3, 2, figsize=(12, 4.3), layout="constrained")
    titles = ["As drawn", "Turned 35° towards yellow", "Turned 40° towards red"]
    for row, degrees, title in zip(panels, [0, 35, -40], titles, strict=True):
        before = turned(truth, degrees)
        after = np.hstack([filtered([vsip, "skin-tone"], head) for head in np.hsplit(before, len(SKINS))])
        for panel, levels, label in zip(row, [before, after], [title, "After"], strict=True):
            panel.imshow(to_rgb(levels))
            panel.set(title=label, xticks=[], yticks=[])
    return figure


def main() -> None:
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    vsip, folder = sys.argv[1], Path(sys.argv[2])
    draw_contrast(vsip).savefig(folder / "contrast.png", dpi=90)
    draw_skin_tone(vsip).savefig(folder / "skin-tone.png", dpi=90)


if __name__ == "__main__":
    main()

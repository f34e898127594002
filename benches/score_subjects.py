"""Films large subjects before backgrounds with a known shaking camera, and scores `vsip stabilize`.

Both are cut from the pictures that you name. A frame's chroma holds the scene's coordinates, so the
output says of itself where it is looking. It prints a line of JSON for each kind of clip:
  left     the median share of the background's jitter that is left
  harmed   the clips whose worst ratio passes 1.1, and those in which it passes 1.5
  worst    the greatest ratio of the output's jitter to the input's, over any 12 frames, in the
           background that shows in the whole picture or in any half of it
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

KINDS = "clear", "walker", "sweep", "lunge", "wide", "tall", "parallax"
FRAMES = 90
RUN = 12
# Added to both sides of a ratio, since less than this does not show.
FLOOR_PX = 0.2
# A half of the picture is judged in the frames in which this share of it is background.
MIN_SHARE = 0.02
PITCH = 8
# Chroma levels to a pixel of the scene, and the level of its origin.
LEVELS, ORIGIN = 32, 32768


def wobble(rng: np.random.Generator, size: float, blur: float) -> Array:
    """Complex noise that is smooth over `blur` frames, and changes its step by `size`, as an RMS."""
    noise = cv2.GaussianBlur(rng.normal(size=(FRAMES + 40, 2)), (1, 0), 0, sigmaY=blur)[20:-20]
    path = noise @ [1, 1j]
    return np.asarray(size * path / np.mean(np.abs(np.diff(path, 2)) ** 2) ** 0.5)


class Clip:
    def __init__(self, kind: str, seed: int, pictures: list[Array]) -> None:
        rng = np.random.default_rng([KINDS.index(kind), seed])
        w, h = [(640, 360), (480, 270), (320, 180)][rng.integers(3)]
        self.size, self.rng, time = (w, h), rng, np.arange(FRAMES)
        self.wall, self.skin = (pictures[k] for k in rng.choice(len(pictures), 2, replace=False))
        if rng.random() < 0.25:
            self.wall = cv2.GaussianBlur(self.wall, (0, 0), rng.uniform(1, 3))

        shake = 0.0 if kind != "clear" and rng.random() < 0.15 else 0.6 * 12 ** rng.random()
        blur = rng.uniform(0.4, 1.6)
        self.shifts = wobble(rng, shake, blur)
        self.factors = np.exp(wobble(rng, shake / w, blur).imag * 1j)

        # The subject is an ellipse, whose half-axes are the two parts of `axes`.
        self.middles = wobble(rng, 1.0 * 6 ** rng.random(), rng.uniform(0.8, 2.0))
        self.scales, way = np.ones(FRAMES), rng.choice([-1, 1])
        strip = rng.uniform(0.06, 0.3) * h
        if kind == "clear":
            self.axes = 1e-3 + 1e-3j
        elif kind == "walker":
            self.axes = rng.uniform(0.1, 0.25) * w + 1j * rng.uniform(0.3, 0.6) * h
            self.middles += way * rng.uniform(0, w / FRAMES) * (time - FRAMES / 2) + 0.2j * h
        elif kind == "sweep":
            self.axes = rng.uniform(0.45, 0.9) * w + 1j * rng.uniform(0.6, 1.5) * h
            below = rng.choice([0, 1, 1, -1]) * (self.axes.imag - h / 2 + strip)
            self.middles += way * rng.uniform(0.03, 0.08) * w * (time - 50) + 1j * below
        elif kind == "lunge":
            self.axes = 0.2 * w + 0.35j * h
            self.scales = rng.uniform(2.2, 3.2) ** np.clip((time - 30) / rng.uniform(10, 30), 0, 1)
            self.middles += rng.uniform(-0.15, 0.15) * w + 1j * rng.uniform(0, 0.3) * h
        elif kind == "wide":
            self.axes = rng.uniform(1.2, 4) * w + 2j * h
            self.middles += 1j * rng.choice([1, 1, -1]) * (1.5 * h + strip)
        elif kind == "tall":
            self.axes = 2 * w + 1j * rng.uniform(1.2, 4) * h
            self.middles += way * (1.5 * w + strip)
        else:
            # The near ground slides past faster than what is far, and neither has a shake of its own.
            self.axes, speed = 50 * w + 2j * h, way * rng.uniform(0.3, 3)
            self.middles = speed * (time - FRAMES / 2) + 1j * (1.5 * h + 1.5 * strip)
            self.shifts -= rng.uniform(0, 0.5) * speed * (time - FRAMES / 2)

    def points(self, pitch: int) -> Array:
        """Every `pitch`th sample, from the middle of the frame."""
        x, y = (np.arange(0, n, pitch) + (pitch - n) / 2 for n in self.size)
        return np.asarray(x + 1j * y[:, None])

    def cover(self, number: int, seen: Array) -> Array:
        """From 0 to 1, how far the subject hides these points of the scene."""
        near = (seen - complex(self.middles[number])) / float(self.scales[number])
        x, y = near.real / float(self.axes.real), near.imag / float(self.axes.imag)
        return np.asarray((1 - np.sqrt(x * x + y * y)) * float(self.axes.imag)).clip(0, 1)

    def frames(self) -> Iterator[bytes]:
        def sample(picture: Array, at: Array) -> Array:
            x, y = at.real + picture.shape[1] / 2, at.imag + picture.shape[0] / 2
            return cv2.remap(picture, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)

        luma, chroma = (self.points(pitch).astype(np.complex64) for pitch in (1, 2))
        for number, (factor, shift) in enumerate(np.c_[self.factors, self.shifts].tolist()):
            seen, sights = factor * luma + shift, factor * chroma + shift
            near = (seen - complex(self.middles[number])) / float(self.scales[number])
            wall = sample(self.wall, seen)
            levels = wall + self.cover(number, seen) * (sample(self.skin, near) - wall)
            levels += self.rng.standard_normal(levels.shape, np.float32)
            planes = [256 * levels, *(ORIGIN + LEVELS * part for part in (sights.real, sights.imag))]
            yield b"".join(p.clip(0, 65535).round().astype("<u2").tobytes() for p in planes)

    def y4m(self) -> bytes:
        header = b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420p16 XCOLORRANGE=FULL\n" % self.size
        return header + b"".join(b"FRAME\n" + frame for frame in self.frames())

    def poses(self, y4m: bytes) -> tuple[Array, Array]:
        """The factor and the shift from each frame to the scene, as its chroma gives them."""
        w, h = self.size
        data = np.frombuffer(y4m[y4m.index(b"\n") + 1 :], "<u2").reshape(FRAMES, -1)
        parts = (data[:, -w * h // 2 :].reshape(FRAMES, 2, h // 2, w // 2) - float(ORIGIN)) / LEVELS
        inner = np.s_[..., h // 8 : -h // 8, w // 8 : -w // 8]
        sights, points = (parts[:, 0] + 1j * parts[:, 1])[inner], self.points(2)[inner]
        centred = points - points.mean()
        factors = (sights * centred.conj()).sum((1, 2)) / (np.abs(centred) ** 2).sum()
        return factors, sights.mean((1, 2)) - factors * points.mean()

    def score(self, source: bytes, result: bytes) -> tuple[float, float]:
        """The share of the jitter that is left, and the worst ratio."""
        points = self.points(PITCH).ravel()
        seen = [f[:, None] * points + s[:, None] for f, s in map(self.poses, (source, result))]
        shows = np.array([self.cover(number, each) == 0 for number, each in enumerate(seen[0])])
        shows = shows[:-2] & shows[1:-1] & shows[2:]
        squares = [np.abs(np.diff(each, 2, axis=0)) ** 2 for each in seen]
        x, y, worst = points.real, points.imag, 0.0
        for part in np.isfinite(x), x < 0, x > 0, y < 0, y > 0:
            counts = shows[:, part].sum(1)
            counted = counts >= MIN_SHARE * part.sum()
            means = [counted * (each * shows)[:, part].sum(1) / counts.clip(1) for each in squares]
            before, after = (np.convolve(each, np.ones(RUN) / RUN, "valid") ** 0.5 for each in means)
            worst = max(worst, ((after + FLOOR_PX) / (before + FLOOR_PX)).max())
        before, after = (each[shows].mean() ** 0.5 + 1e-2 for each in squares)
        return after / before, worst


def summary(kind: str, scores: list[tuple[float, float]]) -> str:
    left, worst = np.array(scores).T
    harmed = [int((worst > most).sum()) for most in (1.1, 1.5)]
    row = {"left": round(np.median(left), 2), "harmed": harmed, "worst": round(worst.max(), 2)}
    return json.dumps({"kind": kind, "clips": len(scores), **row})


def read_pictures(paths: list[Path]) -> list[Array]:
    grey = (np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE)) for path in paths)
    return [cv2.resize(each, (960, 720), None, 0, 0, cv2.INTER_AREA).astype("f4") for each in grey]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pictures", type=Path, nargs="+", help="two or more")
    parser.add_argument("--seed", type=int, default=0, help="of the first clip of each kind")
    parser.add_argument("--clips", type=int, default=40, help="of each kind")
    parser.add_argument("--vsip", default="vsip", help="the command")
    args = parser.parse_args()
    pictures, command = read_pictures(args.pictures), [args.vsip, "stabilize", "-", "-"]
    for kind in KINDS:
        scores = []
        for seed in range(args.seed, args.seed + args.clips):
            clip = Clip(kind, seed, pictures)
            source = clip.y4m()
            done = subprocess.run(command, input=source, stdout=subprocess.PIPE, check=True)
            scores.append(clip.score(source, done.stdout))
        print(summary(kind, scores), flush=True)


if __name__ == "__main__":
    main()

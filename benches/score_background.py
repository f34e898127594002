"""The jitter of a box of background, in a clip and in stabilised copies of it.

A scorer that fits the whole picture follows a large subject. This one follows only the box, which
is given for two or more frames and moves evenly between them. It prints a line of JSON for each clip:
  jitter_px    RMS change, from frame to frame, in the movement of what the box shows
  worst_ratio  the most that it is beside the first clip's, over any 12 frames
"""

import argparse
import json
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

REACH = 40
RUN = 12
# Added to both sides of a ratio, since less than this does not show and is hard to measure.
FLOOR_PX = 0.2
# Taken off a match's correlation for each squared pixel of shift, or an edge would slide along itself.
SHIFT_COST = 2e-6


def details(clip: Path) -> Iterator[Array]:
    """Each frame's luma, less its noise and its shadows."""
    video = cv2.VideoCapture(str(clip))
    while (frame := video.read()[1]) is not None:
        luma = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY).astype(np.float32)
        yield cv2.GaussianBlur(luma, (0, 0), 1.5) - cv2.GaussianBlur(luma, (0, 0), 6)


def step(earlier: Array, later: Array, box: list[int]) -> complex:
    left, top, right, bottom = box
    template = later[top:bottom, left:right]
    padded = np.pad(earlier, REACH, "edge")[top : bottom + 2 * REACH, left : right + 2 * REACH]
    squares = np.arange(-REACH, REACH + 1) ** 2
    scores = cv2.matchTemplate(padded, template, cv2.TM_CCOEFF_NORMED)
    best = np.argmax(scores - SHIFT_COST * np.add.outer(squares, squares))
    y, x = np.unravel_index(best, scores.shape)
    guess = np.array([[1, 0, x], [0, 1, y]], np.float32)
    _, warp = cv2.findTransformECC(template, padded, guess, cv2.MOTION_TRANSLATION)
    return complex(warp[0, 2] - REACH, warp[1, 2] - REACH)


def squared_jitters(clip: Path, keys: Array) -> Array:
    first, last = keys[0, 0], keys[-1, 0]
    steps = [
        step(*pair, [int(np.interp(number, keys[:, 0], side)) for side in keys.T[1:]])
        for number, pair in enumerate(pairwise(islice(details(clip), first, last + 1)), first + 1)
    ]
    if len(steps) != last - first:
        raise SystemExit(f"{clip} has no frame {last}")
    return np.abs(np.diff(steps)) ** 2


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--box", nargs="+", required=True, metavar="FRAME,LEFT,TOP,RIGHT,BOTTOM")
    args = parser.parse_args()
    keys = np.array([key.split(",") for key in args.box], int)
    squares = [squared_jitters(clip, keys) for clip in args.clips]
    runs = [np.convolve(each, np.ones(RUN) / RUN, "valid") ** 0.5 + FLOOR_PX for each in squares]
    for each, run in zip(squares, runs, strict=True):
        scores = {"jitter_px": each.mean() ** 0.5, "worst_ratio": (run / runs[0]).max()}
        print(json.dumps({name: round(float(value), 2) for name, value in scores.items()}))


if __name__ == "__main__":
    main()

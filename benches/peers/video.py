"""A frame of a shaken texture at 1080p. A peer that does a simpler job than vsip says so in its name."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import cycle
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

import numpy as np
from scipy.ndimage import zoom

from . import ffmpeg, filters
from .filters import Frame
from .timing import NUMPY, ON_GPU, optional, record, report, xp

Filter = Callable[[Frame], Frame]
FRAMES = 60


def shaken_texture() -> list[Frame]:
    """As the suite's, on the host, but with no turns: a crop is far quicker to make than a warp."""
    random = np.random.default_rng(1)
    texture = zoom(random.uniform(28, 228, (150, 256)), 8).clip(0, 255).astype("u1")
    crops = [texture[top:, left:][:1080, :1920] for top, left in random.integers(0, 96, (FRAMES, 2))]
    return [[crop.copy(), crop[::2, ::2].copy(), crop[::2, ::2].copy()] for crop in crops]


def time_frames(case: str, peer: str, work: Filter, clip: list[Frame]) -> None:
    frames = cycle(clip)
    # A filter with a memory runs some of its code, which may compile, from its second frame on.
    work(next(frames))
    # The stopwatch waits for what it is given, and JAX makes all three planes together.
    report(case, peer, lambda: work(next(frames))[0])


def with_transfers(name: str, peer: str, steps: list[Filter], clip: list[Frame]) -> None:
    empty = import_module("cupyx").empty_pinned if ON_GPU else np.empty
    outputs = [empty(plane.shape, "u1") for plane in clip[0]]

    def work(frame: Frame) -> Frame:
        frame = [xp.array(plane) for plane in frame]
        for step in steps:
            frame = step(frame)
        for plane, output in zip(frame, outputs, strict=True):
            if ON_GPU:
                plane.get(out=output)
            else:
                np.copyto(output, plane)
        return outputs

    time_frames(f"{name}, with transfers", peer, work, clip)


def resident(name: str, library: Any, prepare: Callable[..., Any], clip: list[Frame]) -> None:
    """With frames that stay on a GPU. The tables are arguments, as JAX would compile them in as constants."""
    clip = [[library.asarray(plane) for plane in frame] for frame in clip]
    table, basis = library.asarray(filters.skin_table()), library.asarray(filters.cosines())
    equalise = partial(filters.equalise, library)
    both = prepare(lambda table, frame: filters.skin_tone(table, equalise(frame)))
    deblock = prepare(partial(filters.deblock, library))
    time_frames("contrast", f"{name} (plain equalisation)", prepare(equalise), clip)
    time_frames("skin tone", name, partial(prepare(filters.skin_tone), table), clip)
    time_frames("contrast and skin tone", f"{name} (plain equalisation)", partial(both, table), clip)
    time_frames("deblock", f"{name} (plain thresholds)", partial(deblock, basis), clip)


def on_gpu(clip: list[Frame], skin_tone: Filter) -> None:
    tones: list[Filter] = [partial(filters.equalise, xp), skin_tone]
    deblock = partial(filters.deblock, xp, xp.asarray(filters.cosines()))
    resident("CuPy", xp, lambda work: work, clip)
    with_transfers("contrast and skin tone", "CuPy (plain equalisation)", tones, clip)
    with_transfers("stabilise", "CuPy (shifts only)", [filters.Steadier()], clip)
    with_transfers("all four", "CuPy (simpler filters)", [deblock, filters.Steadier(), *tones], clip)
    jax = import_module("jax")
    resident("JAX", jax.numpy, jax.jit, clip)


def in_opencv(clip: list[Frame], skin_tone: Filter) -> None:
    if not (cv2 := optional("cv2", "OpenCV")):
        return

    def equalise(frame: Frame) -> Frame:
        return [cv2.equalizeHist(frame[0]), *frame[1:]]

    cv2.setNumThreads(1)
    peer = "OpenCV and NumPy (plain equalisation)"
    time_frames("contrast", "OpenCV (plain equalisation)", equalise, clip)
    time_frames("contrast and skin tone", peer, lambda frame: skin_tone(equalise(frame)), clip)
    with_transfers("contrast and skin tone", peer, [equalise, skin_tone], clip)


def in_ffmpeg(clip: list[Frame]) -> None:
    """vid.stab's two passes, less the time to start and to read the clip."""
    if not shutil.which("ffmpeg"):
        return print("ffmpeg was not timed: it is not on the PATH", file=sys.stderr)
    # Its adaptive filters of tone work in RGB, and the conversions would be most of their time.
    second = "spp=quality=3:qp=12,vidstabtransform,eq=contrast=1.2,hue=h=5"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "clip.yuv").write_bytes(b"".join(plane.tobytes() for frame in clip for plane in frame))
        run = partial(ffmpeg.cpu_seconds, "-s", "1920x1080", "-i", "clip.yuv", "-vf", folder=folder)
        try:
            seconds = run("vidstabdetect") + run(second) - 2 * run("null")
        except CalledProcessError:
            return print("ffmpeg was not timed: it needs spp, eq and vid.stab", file=sys.stderr)
    record("all four, with transfers", "ffmpeg (fixed tones)", seconds / len(clip))


def run() -> None:
    clip, skin_tone = shaken_texture(), partial(filters.skin_tone, xp.asarray(filters.skin_table()))
    with_transfers("no filter", NUMPY, [], clip)
    if ON_GPU:
        return on_gpu(clip, skin_tone)
    time_frames("skin tone", NUMPY, skin_tone, clip)
    in_opencv(clip, skin_tone)
    in_ffmpeg(clip)

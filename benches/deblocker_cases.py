"""Makes the clean and coded clips that fit_deblocker.py learns from. Only their luma is kept."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.fft import dctn, idctn

# [frames, rows, columns].
Clip = NDArray[Any]

FRAMES, MAX_SHAPE, MIN_SIDE = 20, (256, 384), 128
# The parts that are cut from each video, and the frames that they come from.
PARTS, MAX_FRAMES = 8, 450
# For each way in which a photograph moves: the pan's speed, the spread of the local accelerations,
# and the share of the local displacement that lasts. The last way is foliage in a breeze.
MOTIONS = [(0, 0, 1), (1, 0.03, 1), (0.3, 0.2, 1), (5, 0.8, 1), (0, 0.3, 0.5)]
# The stills that are coded alone: drawings, and frames of the other clips.
DRAWINGS, STILLS = 40, 24


def read(path: Path) -> list[Clip]:
    """The luma of a video or a picture, in limited range."""
    video = cv2.VideoCapture(str(path))
    frames: list[Clip] = []
    while len(frames) < MAX_FRAMES and (frame := video.read()[1]) is not None:
        frames.append(cv2.convertScaleAbs(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), None, 219 / 255, 16))
    if not frames or 1 < len(frames) < FRAMES or min(frames[0].shape) < MIN_SIDE:
        raise SystemExit(
            f"{path} is not a picture, or a video of {FRAMES} frames or more, with sides of {MIN_SIDE} or more"
        )
    return frames


def part(video: list[Clip], random: Generator) -> Clip:
    """A few frames, perhaps sped up, and shrunk to lose the blocks that they came with."""
    stride = min(int(random.choice([1, 1, 2, 3])), len(video) // FRAMES)
    frames = video[random.integers(len(video) - stride * (FRAMES - 1)) :: stride][:FRAMES]
    side = min(video[0].shape)
    scale = max(min(0.8, 540 / side) * random.uniform(0.5, 1), min(1, 200 / side))
    clip = np.array([cv2.resize(it, None, None, scale, scale, cv2.INTER_AREA) for it in frames])
    height, width = np.minimum(np.array(clip.shape[1:]) // 16 * 16, MAX_SHAPE)
    top, left = random.integers(np.subtract(clip.shape[1:], (height - 1, width - 1)))
    return clip[:, top : top + height, left : left + width]


def filmed(picture: Clip, random: Generator) -> Clip:
    """A photograph that stands still, pans or ripples, with the blur of its motion."""
    scale = min(1, random.uniform(330, 600) / min(picture.shape))
    picture = cv2.resize(picture.astype(np.float32), None, None, scale, scale, cv2.INTER_AREA)
    shape = np.minimum(np.array(picture.shape) // 16 * 16, (224, 288))
    places = np.indices(shape) + ((picture.shape - shape) // 2)[:, None, None]
    speed, spread, lasting = MOTIONS[random.integers(len(MOTIONS))]
    pan, frames = random.normal(0, speed, (2, 1, 1)), []
    velocities = shifts = np.zeros((2, 5, 6))
    for _ in range(FRAMES):
        velocities = 0.8 * velocities + random.normal(0, spread, shifts.shape)
        shifts = lasting * shifts + velocities + pan
        field = [cv2.resize(it, shape[::-1].tolist(), interpolation=cv2.INTER_CUBIC) for it in shifts]
        rows, columns = (places + field).astype(np.float32)
        frame = cv2.remap(picture, columns, rows, cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REFLECT)
        down, across = 0.2 * np.abs(pan).ravel() + 0.1
        frames.append(cv2.GaussianBlur(frame, (0, 0), across, sigmaY=down))
    return np.array(frames)


def varied(clip: Clip, random: Generator) -> Clip:
    """Perhaps transposed, and perhaps with a camera's noise."""
    clip = clip.swapaxes(1, 2) if random.random() < 0.2 else clip
    if random.random() < 0.4:
        clip = clip + random.uniform(0.5, 2.5) * random.standard_normal(clip.shape, np.float32)
    return np.ascontiguousarray(clip.round().clip(0, 255), np.uint8)


def ffmpeg(options: str, given: bytes) -> bytes:
    command = ["ffmpeg", "-v", "error", *options.split(), "-threads", "1", "-"]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def coded(clip: Clip, codec: str) -> Clip:
    count, height, width = clip.shape
    frames = np.pad(clip, ((0, 0), (0, height // 2), (0, 0)), constant_values=128)
    raw = f"-f rawvideo -pix_fmt yuv420p -s {width}x{height}"
    stream = ffmpeg(f"{raw} -i - -c:v {codec} -f matroska", frames.tobytes())
    decoded = np.frombuffer(ffmpeg("-i - -vsync passthrough -f rawvideo", stream), np.uint8)
    return decoded.reshape(count, -1, width)[:, :height].copy()


def codecs(number: int, random: Generator) -> list[str]:
    """Coarse H.264, which is the hardest to improve, and each of the others in turn."""
    quantizer = int(np.exp(random.uniform(1.2, 3.4)))
    mpeg2 = f"mpeg2video -g 12 -bf 2 -q:v {quantizer}"
    mjpeg = f"mjpeg -strict unofficial -color_range tv -q:v {quantizer}"
    others = [f"libx264 -crf {random.integers(22, 33)}", mpeg2, mpeg2, mjpeg]
    return [f"libx264 -crf {random.choice([35, 38, 38, 38, 41])}", others[number % len(others)]]


def drawing(random: Generator) -> Clip:
    """Flat shapes with hard edges."""
    picture = np.full((160, 160), random.integers(30, 220), np.uint8)
    for _ in range(random.integers(4, 14)):
        points, level = random.integers(160, size=(3, 2), dtype=np.int32), [int(random.integers(30, 220))]
        match random.integers(4):
            case 0:
                cv2.fillPoly(picture, [points], level)
            case 1:
                cv2.line(picture, points[0].tolist(), points[1].tolist(), level, int(random.integers(1, 5)))
            case _:
                axes, angle = random.integers(6, 60, 2).tolist(), random.uniform(0, 180)
                cv2.ellipse(picture, points[0].tolist(), axes, angle, 0, 360, level, -1)
    return picture


def quantised(clip: Clip, step: float) -> Clip:
    """With one step for every frequency but the mean."""
    count, height, _ = clip.shape
    exact = dctn(clip.reshape(count, height // 8, 8, -1, 8), axes=(2, 4), norm="ortho")
    rounded = (exact / step).round() * step
    rounded[:, :, 0, :, 0] = exact[:, :, 0, :, 0]
    levels = idctn(rounded, axes=(2, 4), norm="ortho").reshape(clip.shape)
    return np.asarray(levels.round().clip(0, 255), np.uint8)


def as_jpeg(clip: Clip, quality: int) -> Clip:
    files = (cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, quality])[1] for frame in clip)
    return np.array([cv2.imdecode(file, cv2.IMREAD_GRAYSCALE) for file in files])


def pairs(paths: list[Path], random: Generator) -> Iterator[tuple[Clip, Clip]]:
    """Each clean clip with a coded copy."""
    clips = []
    for frames in map(read, paths):
        if len(frames) == 1:
            clips.append(varied(filmed(frames[0], random), random))
        else:
            clips += [varied(part(frames, random), random) for _ in range(PARTS)]
    for number, clip in enumerate(clips):
        yield from ((clip, coded(clip, codec)) for codec in codecs(number, random))
    stills = [np.array([drawing(random) for _ in range(6)]) for _ in range(DRAWINGS)]
    stills += [clips[k][::7] for k in random.integers(len(clips), size=STILLS)]
    for number, clip in enumerate(stills):
        if number % 2:
            yield clip, quantised(clip, random.uniform(14, 56))
        else:
            yield clip, as_jpeg(clip, int(random.integers(10, 70)))

"""Score contrast and skin tone on good pictures or clips, as they are and with defects added.

Usage: score_tones.py VSIP [--faces] FILES...
With --faces each picture is a square portrait with the face in its middle.
"""

import argparse
import subprocess
from typing import Any

import numpy as np
from draw_tones import to_levels, to_rgb, turned
from numpy.typing import NDArray

# [frames, rows, columns, YCbCr], in limited 8-bit levels.
Clip = NDArray[Any]

FRAMES = 150
# Defects are added to this many of them.
FIRST_FRAMES = 10


def decode(path: str) -> Clip:
    scale = "scale='min(640,iw)':-1:out_range=tv,format=yuv444p"
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        path,
        "-vf",
        scale,
        "-frames:v",
        str(FRAMES),
        "-f",
        "yuv4mpegpipe",
        "-",
    ]
    header, body = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split(b"\n", 1)
    columns, rows = (int(field[1:]) for field in header.split()[1:3])
    return unpack(body, rows, columns, 1)


def unpack(body: bytes, rows: int, columns: int, size: int) -> Clip:
    frames = np.frombuffer(body, f"<u{size}").reshape(-1, 6 // size + 3 * rows * columns)[:, 6 // size :]
    return frames.reshape(-1, 3, rows, columns).transpose(0, 2, 3, 1)


def run(command: list[str], clip: Clip, deep: bool = False) -> tuple[Clip, Clip]:
    """The clip as it was given, after rounding, and the result."""
    _, rows, columns, _ = clip.shape
    size, scale = (2, 4) if deep else (1, 1)
    header = f"YUV4MPEG2 W{columns} H{rows} F25:1 C444{'p10' * deep}\n".encode()
    given = (clip * scale).round().astype(f"<u{size}")
    body = b"".join(b"FRAME\n" + frame.transpose(2, 0, 1).tobytes() for frame in given)
    result = subprocess.run(
        [*command, "-", "-"], input=header + body, stdout=subprocess.PIPE, check=True
    ).stdout
    return given, unpack(result[len(header) :], rows, columns, size)


def psnr(before: Clip, after: Clip) -> float:
    peak = 255 if before.itemsize == 1 else 1020
    error = np.mean(
        [np.mean((one.astype("f") - other) ** 2) for one, other in zip(before, after, strict=True)]
    )
    return float(10 * np.log10(peak**2 / error)) if error else np.inf


def as_pq(clip: Clip, white: float) -> Clip:
    """SMPTE ST 2084, with this many nits at white."""
    power = (to_rgb(clip) ** 2.4 * white / 1e4) ** (2610 / 16384)
    return to_levels(((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375)


def squeezed(clip: Clip) -> Clip:
    return np.asarray(clip * [0.5, 1, 1] + [63, 0, 0])


def hazy(clip: Clip) -> Clip:
    return to_levels(0.5 * to_rgb(clip) + 0.4)


def faded(clip: Clip) -> Clip:
    return to_levels(0.6 * to_rgb(clip) + 0.2)


def distant(clip: Clip) -> Clip:
    """Bluish haze that thickens towards the top."""
    transmission = np.linspace(0.35, 0.65, clip.shape[1])[:, None, None]
    return to_levels(transmission * to_rgb(clip) + (1 - transmission) * [0.72, 0.78, 0.86])


def noisy(clip: Clip) -> Clip:
    return np.asarray(to_levels(0.5 * to_rgb(clip) + 0.3) + np.random.default_rng(1).normal(0, 3, clip.shape))


def reduced(clip: Clip) -> Clip:
    """A third as wide and high, which averages the darkest specks away."""
    frames, rows, columns, _ = np.floor_divide(clip.shape, [1, 3, 3, 1])
    return np.asarray(clip[:, : 3 * rows, : 3 * columns].reshape(frames, rows, 3, columns, 3, 3).mean((2, 4)))


def quarters(clip: Clip) -> list[Clip]:
    """Closer views, which lack black more often than whole pictures do."""
    return [part for half in np.array_split(clip, 2, axis=1) for part in np.array_split(half, 2, axis=2)]


def saturation_change(before: Clip, after: Clip) -> float:
    """The mean size of the change in HSV's saturation, where the result is light enough to have one."""
    was, now = to_rgb(before), to_rgb(after)
    is_light = now.max(-1) > 0.15
    old, new = (rgb[is_light].min(-1) / rgb[is_light].max(-1) for rgb in (was, now))
    return float(abs(new - old).mean())


def report_harm(name: str, scores: list[float]) -> None:
    same, low = np.isinf(scores).sum(), sorted(round(score) for score in scores if score < 40)
    print(f"{name}: {same} of {len(scores)} are unchanged, and {len(low)} are under 40 dB: {low}")


def score_contrast(vsip: str, clips: list[Clip]) -> None:
    command, firsts = [vsip, "contrast"], [clip[:FIRST_FRAMES].astype("f") for clip in clips]
    report_harm("contrast", [psnr(*run(command, clip)) for clip in clips])
    report_harm("contrast on small copies", [psnr(*run(command, reduced(clip))) for clip in firsts])
    parts = [part for clip in firsts for part in quarters(clip)]
    report_harm("contrast on quarters", [psnr(*run(command, part)) for part in parts])
    for white in (203, 1000):
        scores = [psnr(*run(command, as_pq(clip, white), deep=True)) for clip in firsts]
        report_harm(f"contrast on PQ with no tag and white at {white} nits", scores)
    for defect in (squeezed, faded, hazy, distant, noisy):
        regained, changes = [], []
        for clip in firsts:
            before, after = run(command, defect(clip))
            regained.append(after[..., 0].std() / clip[..., 0].std())
            changes.append(saturation_change(before, after))
        print(
            f"{defect.__name__}: {(np.array(regained) >= 0.85).sum()} regain 85% of their deviation, the median "
            f"{np.median(regained):.0%}; saturation moves at most {max(changes):.3f}"
        )


def score_faces(vsip: str, portraits: list[Clip]) -> None:
    def face(clip: Clip) -> Clip:
        side = clip.shape[1]
        return np.asarray(clip[0, int(0.41 * side) : int(0.64 * side), int(0.38 * side) : int(0.62 * side)])

    def colour(clip: Clip) -> complex:
        return complex(*(face(clip)[..., 1:].mean((0, 1)) - 128))

    lightness = [np.median(face(clip)[..., 0]) for clip in portraits]
    is_dark = lightness <= np.percentile(lightness, 20)
    for degrees in (-45, -35, -25, 25, 35, 45):
        results = [
            run([vsip, "skin-tone"], turned(clip[0].astype("f"), degrees)[None])[1] for clip in portraits
        ]
        left = [
            np.angle(colour(result) / colour(clip), deg=True)
            for result, clip in zip(results, portraits, strict=True)
        ]
        is_back = np.abs(left) < abs(degrees) / 2
        print(
            f"{degrees:+}°: {is_back.mean():.0%} come half way back, and {is_back[is_dark].mean():.0%} of the darkest fifth"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vsip")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--faces", action="store_true")
    arguments = parser.parse_args()
    clips = [decode(path) for path in arguments.files]
    score_contrast(arguments.vsip, clips)
    report_harm("skin tone", [psnr(*run([arguments.vsip, "skin-tone"], clip)) for clip in clips])
    if arguments.faces:
        score_faces(arguments.vsip, clips)


if __name__ == "__main__":
    main()

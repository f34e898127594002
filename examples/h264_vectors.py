"""Prints the motion vectors of an H.264 clip as the table that `vsip compensate` takes. It needs PyAV.

The decoder exports the direction of each vector and not its reference. That is taken to be the nearest I or P
picture, which holds for a stream from x264 with `ref=1:b-pyramid=none:weightp=0:weightb=0`.
"""

import argparse
import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator

import av
from av.sidedata.motionvectors import MotionVectors
from av.video.frame import PictureType

Rectangle = tuple[int, int, int, int]
Vector = tuple[int, int]
Motion = dict[Rectangle, list[Vector | None]]


def motion_of(frame: av.VideoFrame) -> Motion:
    """The vectors of list 0 and list 1, by each partition's x, y, w and h. Intra blocks have none."""
    motion: Motion = defaultdict(lambda: [None, None])
    for data in frame.side_data.values():
        if isinstance(data, MotionVectors):
            for vector in data.to_ndarray():
                x, y, w, h = (int(vector[name]) for name in ("dst_x", "dst_y", "w", "h"))
                quarters = int(vector["motion_x"]), int(vector["motion_y"])
                motion[x - w // 2, y - h // 2, w, h][int(vector["source"] > 0)] = quarters
    return motion


def refuse_other_references(frame: av.VideoFrame) -> None:
    """x264 leaves its settings in the first picture. Of other encoders nothing is known."""
    for data in frame.side_data.values():
        for setting in re.findall(rb" (ref=(?!1 )\d+|(?:b_pyramid|weightp|weightb)=[1-9])", bytes(data)):
            sys.exit(f"error: x264 had {setting.decode()}, so the vectors do not say what they refer to")


def is_ambiguous(rectangle: Rectangle, vectors: list[Vector | None]) -> bool:
    """The decoder exports a zero vector for a list that only another part of the macroblock uses."""
    return rectangle[2:] != (16, 16) and None not in vectors and (0, 0) in vectors


def rows(number: int, motion: Motion, references: list[int]) -> Iterator[list[int]]:
    for rectangle, vectors in motion.items():
        if not is_ambiguous(rectangle, vectors):
            row = [number, *rectangle]
            for reference, vector in zip(references, vectors, strict=True):
                row += [reference, *vector] if vector else [-1, 0, 0]
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip")
    table = csv.writer(sys.stdout, lineterminator="\n")
    with av.open(f"file:{parser.parse_args().clip}") as container:
        stream = container.streams.video[0]
        stream.codec_context.options = {"flags2": "+export_mvs"}
        table.writerow(["frame", "x", "y", "w", "h", "ref0", "mvx0", "mvy0", "ref1", "mvx1", "mvy1"])
        # B pictures wait for the picture that follows them.
        waiting: list[tuple[int, Motion]] = []
        earlier = 0
        for number, frame in enumerate(container.decode(stream)):
            if number == 0:
                refuse_other_references(frame)
            waiting.append((number, motion_of(frame)))
            if frame.pict_type != PictureType.B:
                for picture, motion in waiting:
                    table.writerows(rows(picture, motion, [earlier, number]))
                waiting, earlier = [], number


if __name__ == "__main__":
    main()

"""The CPU time that one thread of ffmpeg takes for each picture from the reference data's h264_oracle.py.

Each picture is decoded a few times and then many, after the same reference frames. The difference
leaves out those frames and ffmpeg's start-up.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import ffmpeg
from .timing import ON_GPU, record

START_CODE = b"\0\0\0\1"
FEW, MANY, RUNS = 5, 35, 2


def cpu_seconds(stream: bytes) -> float:
    """The least of several runs."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(stream)
        file.flush()
        options = ["-f", "h264", "-i", file.name, "-vsync", "passthrough"]
        return min(ffmpeg.cpu_seconds(*options) for _ in range(RUNS))


def pictures(name: str, stream: bytes) -> None:
    units = [START_CODE + unit for unit in stream.split(START_CODE)[1:]]
    # Only the predicted pictures have a nal_ref_idc of 0.
    predicted = [unit for unit in units if unit[len(START_CODE)] >> 5 == 0]
    references = b"".join(units[: -len(predicted)])
    for kind, picture in zip(("P", "B", "weighted P", "weighted B"), predicted, strict=True):
        few, many = (cpu_seconds(references + picture * count) for count in (FEW, MANY))
        record(f"{name} {kind}", "ffmpeg", (many - few) / (MANY - FEW))


def run() -> None:
    oracle = Path(os.environ.get("VSIP_SHARED", Path(__file__).parents[3] / "shared"), "video/h264_oracle.py")
    if ON_GPU:
        return
    if not (oracle.exists() and shutil.which("ffmpeg")):
        return print(f"ffmpeg was not timed: it needs to be on the PATH, and needs {oracle}", file=sys.stderr)
    for name, size in (("1080p", "1920x1088"), ("2160p", "3840x2160")):
        with tempfile.TemporaryDirectory() as folder:
            options = ["--size", size, "--pictures", "p,b,wp,wb"]
            subprocess.run([sys.executable, oracle, folder, *options], check=True, stdout=subprocess.DEVNULL)
            pictures(name, Path(folder, "stream.264").read_bytes())

"""The best gain of ffmpeg's spp on each input in folders from deblock_score.py, and its speed.

Every qp is tried in turn, until the luma's PSNR falls. The speed is that of one thread at the best
qp, by CPU time, less the time to read the clip.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

MAX_QP = 63


def ffmpeg(clips: list[Path], graph: str) -> tuple[str, float]:
    """Its log and its CPU seconds."""
    command = ["ffmpeg", "-nostdin", "-filter_complex_threads", "1"]
    for clip in clips:
        command += ["-r", "25", "-i", str(clip)]
    command += ["-lavfi", graph, "-f", "null", "-"]
    before = os.times()
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    after = os.times()
    user = after.children_user - before.children_user
    return log, user + after.children_system - before.children_system


def psnr(clip: Path, graph: str) -> float:
    log, _ = ffmpeg([clip, clip.with_name("clean.y4m")], f"[0]{graph}[a];[a][1]psnr")
    return float(re.findall(r"PSNR y:(\S+)", log)[-1])


def spp(qp: int) -> str:
    return f"spp=quality=3:qp={qp}"


def main() -> None:
    for folder in map(Path, sys.argv[1:]):
        for clip in sorted(folder.glob("q*.y4m"), key=lambda clip: int(clip.stem[1:])):
            qp, best = 1, psnr(clip, spp(1))
            while qp < MAX_QP and (following := psnr(clip, spp(qp + 1))) >= best:
                qp, best = qp + 1, following
            (log, seconds), (_, reading) = ffmpeg([clip], spp(qp)), ffmpeg([clip], "null")
            rate = int(re.findall(r"frame= *(\d+)", log)[-1]) / max(seconds - reading, 0.01)
            print(f"{clip}: qp {qp} gains {best - psnr(clip, 'null'):.3f} dB, {rate:.1f} frames/s")


if __name__ == "__main__":
    main()

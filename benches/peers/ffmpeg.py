"""A stopwatch for ffmpeg."""

import os
import subprocess


def cpu_seconds(*options: str, folder: str | None = None) -> float:
    """The CPU time of one run on one thread, whose output is dropped."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-threads", "1", "-filter_threads", "1"]
    before = os.times()
    subprocess.run([*command, *options, "-f", "null", "-"], check=True, cwd=folder)
    after = os.times()
    return after.children_user - before.children_user + after.children_system - before.children_system

"""Scripts that do the commands' jobs. Like the commands, they are timed from their start to their exit."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .timing import ON_GPU, optional, random_bytes, report

CONVERT = "import sys, numpy; numpy.save(sys.stdout.buffer, numpy.fromfile('a.cu8', 'u1').reshape(-1, 2))"


def run() -> None:
    if ON_GPU:
        return
    with tempfile.TemporaryDirectory() as folder:

        def python(*arguments: str) -> None:
            subprocess.run([sys.executable, *arguments], check=True, cwd=folder, stdout=subprocess.DEVNULL)

        random_bytes(100_000_000).tofile(Path(folder, "a.cu8"))
        report("vsip convert a.cu8 -", "NumPy", python, "-c", CONVERT)
        if optional("matplotlib", "matplotlib"):
            script = str(Path(__file__).resolve().parent / "scripts/spectra.py")
            for job in ("psd a.cu8 a.png", "spectrogram a.cu8 a.png"):
                report(f"vsip {job}", "SciPy and matplotlib", python, script, *job.split())

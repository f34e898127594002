"""Compiles and runs `kernels/blocks.c`, which times Intel IPP, VOLK and FFTW."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .timing import ON_GPU


def run() -> None:
    if ON_GPU:
        return
    # pip puts IPP beside the interpreter.
    ipp = Path(os.environ.get("IPPROOT", sys.prefix))
    libraries = ["-lvolk", "-lfftw3f", *(ipp / f"lib/libipp{part}.a" for part in ("s", "vm", "core")), "-lm"]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).parent / "kernels/blocks.c", Path(folder, "blocks")
        options = ["-O3", "-march=native", "-I", ipp / "include", "-o", program, source]
        if subprocess.run(["cc", *map(str, options + libraries)], check=False).returncode:
            print("IPP, VOLK and FFTW were not timed: the program did not compile", file=sys.stderr)
            return
        subprocess.run([program], check=True)

"""The time to a first result, each in a new process with empty kernel caches."""

import os
import sys
import tempfile
from subprocess import PIPE, Popen

from .scripts import first_result
from .timing import ON_GPU, record


def start(library: str, case: str, folder: str) -> Popen[str]:
    # The driver has a cache too, beside the libraries' own.
    caches = dict.fromkeys(
        ["CUPY_CACHE_DIR", "PYTORCH_KERNEL_CACHE_PATH", "CUDA_CACHE_PATH"], tempfile.mkdtemp(dir=folder)
    )
    command = [sys.executable, first_result.__file__, library, case]
    return Popen(command, env={**os.environ, **caches}, stdin=PIPE, stdout=PIPE, text=True)


def time_library(peer: str, library: str) -> None:
    """The processes start together, as that takes seconds, and are then timed one at a time."""
    with tempfile.TemporaryDirectory() as folder:
        children = {case: start(library, case, folder) for case in first_result.CASES}
        for child in children.values():
            assert child.stdout
            child.stdout.readline()
        for case, child in children.items():
            output = child.communicate()[0]
            if child.returncode:
                print(f"{peer} was not timed on {case}: its process failed", file=sys.stderr)
            else:
                record(case, peer, float(output.split()[-1]))


def run() -> None:
    if ON_GPU:
        time_library("CuPy", "cupy")
        time_library("PyTorch", "torch")

"""A bicubic warp, and a block search in plain loops, since none of the libraries has one."""

import ctypes
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .timing import ON_GPU, SCIPY, optional, random_bytes, report, scipy, xp

SOURCE = Path(__file__).parent / "kernels/search.c"
HEIGHT, WIDTH = 1088, 1920


def compiled(blocks: int, **constants: int) -> Callable[..., Any]:
    options = tuple(f"-D{name}={value:d}" for name, value in constants.items())
    if ON_GPU:
        kernel = xp.RawKernel(SOURCE.read_text(), "search", options)
        return lambda *arrays: kernel((blocks,), (256,), arrays)
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/search.so"
        command = ["cc", "-O3", "-march=native", "-shared", "-fPIC", *options, str(SOURCE), "-o", library]
        subprocess.run(command, check=True)
        function = ctypes.CDLL(library).search
    return lambda *arrays: function(*(array.ctypes for array in arrays))


def searcher(
    image: Any, reference: Any, side: int, shifts: int, *, masked: bool = False, every_cost: bool = False
) -> Callable[[], Any]:
    blocks, mask = image.size // side**2, (image > 20).astype("u1") * 255
    padded = xp.pad(reference, (shifts // 2, (shifts - 1) // 2), "edge")
    sizes = {"HEIGHT": image.shape[0], "WIDTH": image.shape[1], "SIDE": side, "SHIFTS": shifts}
    kernel = compiled(blocks, **sizes, MASKED=masked, EVERY_COST=every_cost)

    def search() -> Any:
        results = xp.empty((blocks, shifts, shifts), "u4") if every_cost else xp.full(blocks, 2**32 - 1, "u4")
        kernel(image, mask, padded, results)
        return results

    return search


def searches(image: Any, reference: Any) -> None:
    if not (ON_GPU or shutil.which("cc")):
        return print("The block search was not timed: cc is not on the PATH", file=sys.stderr)
    peer = "plain CuPy kernel" if ON_GPU else "plain C loop"
    report("16 × 16 blocks, 64 × 64 shifts", peer, searcher(image, reference, 16, 64))
    report("the same with a mask", peer, searcher(image, reference, 16, 64, masked=True))
    report("the same, every cost", peer, searcher(image, reference, 16, 64, every_cost=True))
    report("16 × 16 blocks, 65 × 65 shifts", peer, searcher(image, reference, 16, 65))
    report("8 × 8 blocks, 32 × 32 shifts", peer, searcher(image, reference, 8, 32))


def run() -> None:
    image, reference = random_bytes(2, HEIGHT, WIDTH)
    searches(image, reference)
    rotate = scipy("ndimage").rotate
    report("bicubic turn by a degree", SCIPY, rotate, image, 1, reshape=False, prefilter=False)
    if not ON_GPU and (cv2 := optional("cv2", "OpenCV")):
        cv2.setNumThreads(1)
        turn = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 1, 1)
        options = {"flags": cv2.INTER_CUBIC, "borderMode": cv2.BORDER_REPLICATE}
        report("bicubic turn by a degree", "OpenCV", cv2.warpAffine, image, turn, (WIDTH, HEIGHT), **options)

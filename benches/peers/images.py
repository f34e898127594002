"""A bicubic warp. None of the libraries has a block search."""

from .timing import SCIPY, random_bytes, report, scipy


def run() -> None:
    rotate = scipy("ndimage").rotate
    image = random_bytes(1088, 1920)
    report("bicubic turn by a degree", SCIPY, rotate, image, 1, reshape=False, prefilter=False)

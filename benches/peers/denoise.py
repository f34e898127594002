"""Vannson's network in PyTorch on a GPU, and Open Image Denoise's own benchmark on the CPU."""

import re
import shutil
import subprocess
import sys

from .timing import ON_GPU, record, report, torch


def vannson() -> None:
    from .unet import Vannson

    torch.backends.cudnn.benchmark = True
    network = Vannson().cuda().half().to(memory_format=torch.channels_last)
    image = torch.rand(1, 7, 1024, 1024, device="cuda").contiguous(memory_format=torch.channels_last)
    with torch.no_grad():
        report("Vannson's network, 1024 × 1024", "PyTorch", network, image)
        report("Vannson's network, 1024 × 1024", "torch.compile", torch.compile(network), image)


def open_image_denoise() -> None:
    if not shutil.which("oidnBenchmark"):
        return print("Open Image Denoise was not timed: oidnBenchmark is not on the PATH", file=sys.stderr)
    for case, quality in (("base network, 1080p", "balanced"), ("small network", "fast")):
        command = f"oidnBenchmark -d cpu --threads 1 -n 1 -q {quality} -r RT.hdr_alb_nrm.1920x1080"
        log = subprocess.run(command.split(), check=True, capture_output=True, text=True).stdout
        record(case, "OIDN", float(re.findall(r"([\d.e+]+) msec/image", log)[0]) / 1e3)


def run() -> None:
    if ON_GPU:
        vannson()
    else:
        open_image_denoise()

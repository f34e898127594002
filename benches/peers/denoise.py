"""The networks in PyTorch, and Open Image Denoise's own benchmark on the CPU."""

import re
import shutil
import subprocess
import sys
from typing import Any

from .timing import ON_GPU, SHRINK, optional, record, report

SMALL = [[32, 32], [32], [32], [32], [32, 32], [64, 64], [64, 64], [64, 32], [32, 32, 3]]
BASE = [[32, 32], [48], [64], [80], [96, 96], [112, 112], [96, 96], [64, 64], [64, 32, 3]]
LARGE = [
    [64, 64],
    [96, 96],
    [128, 128],
    [192, 192],
    [256, 256],
    [192, 192],
    [128, 128],
    [96, 96],
    [64, 64, 3],
]
# Four poolings need sides that are multiples of 16.
FULL_HD, ULTRA_HD = (1088, 1920), (2160, 3840)


def networks(torch: Any) -> None:
    from .unet import Oidn, Vannson

    def placed(item: Any, dtype: Any) -> Any:
        return item.to("cuda" if ON_GPU else "cpu", dtype, memory_format=torch.channels_last)

    def oidn(case: str, widths: list[list[int]], size: tuple[int, int], dtype: Any) -> None:
        image = placed(torch.rand(1, 9, *size), dtype)
        report(case, "PyTorch (network alone)", placed(Oidn(9, widths), dtype), image)

    torch.backends.cudnn.benchmark = True
    network = placed(Vannson(), torch.float16 if ON_GPU else torch.float32)
    image = placed(torch.rand(1, 7, 1024, 1024), torch.float32)
    report("Vannson's network, 1024 × 1024", "PyTorch", network, image)
    if ON_GPU:
        report("Vannson's network, 1024 × 1024", "torch.compile", torch.compile(network), image)
        oidn("base network, 1080p", BASE, FULL_HD, torch.float16)
        oidn("small network", SMALL, FULL_HD, torch.float16)
        oidn("large network", LARGE, FULL_HD, torch.float16)
        oidn("base network, 2160p", BASE, ULTRA_HD, torch.float16)
        # By default cuDNN rounds f32 to the 10 bits of TF32.
        torch.backends.cudnn.allow_tf32 = False
        oidn("base network, 1080p, in f32", BASE, FULL_HD, torch.float32)
        # The suites that follow use other libraries.
        torch.cuda.empty_cache()


def training(torch: Any, crops: int) -> None:
    """A step on crops that are ready, with an L1 loss and Adam. vsip's also draws its crops, and has a dearer optimiser."""
    from .unet import Oidn

    device, layout = "cuda" if ON_GPU else "cpu", torch.channels_last
    network = Oidn(9, BASE).to(device).to(memory_format=layout)
    sizes = [(crops // SHRINK, channels, 128, 128) for channels in (9, 3)]
    noisy, clean = (torch.rand(size).to(device, memory_format=layout) for size in sizes)
    optimiser = torch.optim.Adam(network.parameters(), 1e-4, fused=True)

    def loss() -> Any:
        with torch.autocast(device, torch.float16, enabled=ON_GPU):
            return (network(noisy) - clean).abs().mean() * 1024

    def step(form: Any) -> None:
        optimiser.zero_grad()
        form().backward()
        optimiser.step()

    case = f"a step of training, {crops} crops of 128 × 128"
    if ON_GPU:
        torch.compiler.reset()
        report(case, "torch.compile", step, torch.compile(loss, dynamic=False))
    report(case, "PyTorch", step, loss)


def open_image_denoise() -> None:
    if not shutil.which("oidnBenchmark"):
        return print("Open Image Denoise was not timed: oidnBenchmark is not on the PATH", file=sys.stderr)
    for case, quality in (("base network, 1080p", "balanced"), ("small network", "fast")):
        command = f"oidnBenchmark -d cpu --threads 1 -n 1 -q {quality} -r RT.hdr_alb_nrm.1920x1080"
        log = subprocess.run(command.split(), check=True, capture_output=True, text=True).stdout
        record(case, "OIDN", float(re.findall(r"([\d.e+]+) msec/image", log)[0]) / 1e3)


def run() -> None:
    if torch := optional("torch", "PyTorch"):
        with torch.no_grad():
            networks(torch)
        for crops in (16, 64) if ON_GPU else (16,):
            training(torch, crops)
    if not ON_GPU:
        open_image_denoise()

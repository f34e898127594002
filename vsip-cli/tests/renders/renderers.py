"""Denoise files laid out as renderers write them, and check the copies with the OpenEXR library.

Usage: renderers.py COMMAND, in a folder whose `w` holds weights. The expected colours come from the same passes as PFM files.
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

exr: Any = import_module("OpenEXR")
HEIGHT, WIDTH = 40, 19
random = np.random.default_rng(1)
Channels = dict[str, Any]
# The channels of the colour, of the result, of the albedo and of the normal. A part's name comes before a slash.
Job = tuple[list[str], list[str], list[str], list[str]]

ATTRIBUTES = {
    "cryptomatte/f834d0a/name": "CryptoObject",
    "cryptomatte/f834d0a/hash": "MurmurHash3_32",
    "cryptomatte/f834d0a/manifest": '{"Würfel":"a8fce865"}',
    "owner": "an artist",
    "samples": 4,
    "worldToCamera": np.arange(16, dtype=np.float32).reshape(4, 4),
}


def names(prefix: str, letters: str = "RGB") -> list[str]:
    return [prefix + letter for letter in letters]


def noise(channels: list[str], dtype: Any = np.float16) -> Channels:
    # Few values, so that every compression shortens them.
    return {name: (random.integers(1, 5, (HEIGHT, WIDTH)) / 4).astype(dtype) for name in channels}


def others() -> Channels:
    """Cryptomatte's hashes are any bits, and so are an object's numbers."""
    bits = random.integers(0, 2**30, (HEIGHT, WIDTH), np.uint32)
    return {"CryptoObject00.r": bits.view(np.float32), "id": bits} | noise(["Z"], np.float32)


def part(channels: Channels, name: str = "", **header: Any) -> Any:
    window = (np.array([3, -2], np.int32), np.array([WIDTH + 2, HEIGHT - 3], np.int32))
    usual = {"compression": exr.ZIP_COMPRESSION, "type": exr.scanlineimage, "dataWindow": window}
    return exr.Part(usual | ATTRIBUTES | header, channels, name)


def read(path: str) -> tuple[list[dict[str, str]], Channels]:
    parts = exr.File(path, separate_channels=True).parts
    headers = [{key: repr(value) for key, value in own.header.items()} for own in parts]
    prefixes = [f"{own.name()}/" if len(parts) > 1 else "" for own in parts]
    pairs = zip(prefixes, parts, strict=True)
    return headers, {prefix + key: it.pixels for prefix, own in pairs for key, it in own.channels.items()}


def denoise(*words: str) -> None:
    subprocess.run([sys.argv[1], "denoise", *words], check=True)


def expected(channels: Channels, job: Job) -> Any:
    color, _, albedo, normal = job
    words = ["out.pfm", "--weights", "w"]
    for option, own in (("color", color), ("albedo", albedo), ("normal", normal)):
        if own:
            pixels = np.stack([channels[name] for name in own], 2)[::-1].astype("<f4")
            Path(f"{option}.pfm").write_bytes(f"PF\n{WIDTH} {HEIGHT}\n-1\n".encode() + pixels.tobytes())
            words += [f"--{option}={option}.pfm"] * (option != "color")
    denoise("color.pfm", *words)
    samples = np.frombuffer(Path("out.pfm").read_bytes()[-12 * WIDTH * HEIGHT :], "<f4")
    return samples.reshape(HEIGHT, WIDTH, 3)[::-1]


def check(case: str, parts: list[Any], jobs: list[Job], *options: str, lossy: bool = False) -> None:
    exr.File(parts).write("render.exr")
    denoise("render.exr", "clean.exr", *(options or ["--weights", "w"]))
    (old_headers, wanted), (headers, channels) = read("render.exr"), read("clean.exr")
    for job, clean in [(job, expected(wanted, job)) for job in jobs]:
        wanted |= {name: clean[..., k].astype(wanted[name].dtype) for k, name in enumerate(job[1])}
    if lossy:
        old_headers[0]["compression"] = repr(exr.ZIP_COMPRESSION)
        for header in (headers[0], old_headers[0]):
            header.pop("chunkCount", None)
    assert headers == old_headers, f"{case}: {headers} is not {old_headers}"
    assert channels.keys() == wanted.keys(), case
    for name, own in channels.items():
        assert own.dtype == wanted[name].dtype and own.tobytes() == wanted[name].tobytes(), f"{case}: {name}"


def cycles(view: str) -> Job:
    color = names(f"{view}.Combined.")
    return color, color, names(f"{view}.Denoising Albedo."), names(f"{view}.Denoising Normal.", "XYZ")


def channels_of(job: Job, dtype: Any = np.float16) -> Channels:
    return noise([name for own in job for name in own], dtype)


def blender() -> None:
    front, back = cycles("ViewLayer"), cycles("Back")
    extras = others() | noise(["ViewLayer.Combined.A", *names("ViewLayer.Normal.", "XYZ")])
    layers = channels_of(front) | channels_of(back, np.float32) | noise(names("Composite.Combined."))
    check("Cycles, with two view layers", [part(layers | extras)], [front, back])
    noisy: Job = (names("ViewLayer.Noisy Image."), *front[1:])
    check("Cycles, already denoised", [part(channels_of(noisy) | extras)], [noisy])
    passes = [(own[0][:-2], own) for own in front[1:]]
    color, albedo, normal = ([f"{name}/{channel}" for channel in own] for name, own in passes)
    parts = [part(noise(own), name) for name, own in passes]
    crypto = part(others(), "ViewLayer.CryptoObject00", compression=exr.PXR24_COMPRESSION)
    check("Cycles, in parts", [*parts, crypto], [(color, color, albedo, normal)])


def arnold() -> None:
    job: Job = (names(""), names(""), names("denoise_albedo."), names("N.", "XYZ"))
    tiles = exr.TileDescription()
    tiles.xSize, tiles.ySize = 16, 8
    channels = channels_of(job) | noise(["A", *names("diffuse.")]) | others()
    check("Arnold, in tiles", [part(channels, type=exr.tiledimage, tiles=tiles)], [job])
    passes = {"diffuse": "RGB", "RGBA": "RGBA", "albedo": "RGB", "N": "XYZ"}
    parts = [part(noise(list(letters)), name) for name, letters in passes.items()]
    check("Arnold, in parts", parts, [(names("RGBA/"), names("RGBA/"), names("albedo/"), names("N/", "XYZ"))])


def mitsuba() -> None:
    job: Job = (names(""), names(""), names("albedo."), names("sh_normal.", "XYZ"))
    channels, alone = channels_of(job, np.float32), (job[0], job[1], list[str](), list[str]())
    check("without its guides", [part(dict(channels))], [alone], "--weights", "w", "--no-guides")
    check("with weights for colour alone", [part(dict(channels))], [alone], "--weights", "w/rt_hdr.tza")
    for name in ["NO", "RLE", "ZIPS", "PIZ", "PXR24", "B44", "DWAA", "DWAB"]:
        is_lossy = name[0] in "BD" or name == "PXR24"
        order = exr.DECREASING_Y if name in ("RLE", "DWAB") else exr.INCREASING_Y
        header = {"compression": getattr(exr, f"{name}_COMPRESSION"), "lineOrder": order}
        # Decoders of DWA may round R, G, B and Y differently, so these have names that it keeps exactly.
        color, albedo, normal = ([f"{x}.{y}" for y in ("RED", "GREEN", "BLUE")] for x in ("c", "albedo", "N"))
        own: Job = (color, color, albedo, normal)
        check(name, [part(channels_of(own) | others(), **header)], [own], lossy=is_lossy)
    depth = part(noise(["Z"], np.float32), "depth")
    color = names("image/")
    parts = [part(noise(names("")), "image", compression=exr.B44A_COMPRESSION), depth]
    check("a lossy part of several", parts, [(color, color, [], [])], lossy=True)


def stereo() -> None:
    def eye(color: str, albedo: str, normal: str) -> Job:
        return names(color), names(color), names(albedo), names(normal, "XYZ")

    left, right = eye("", "albedo.", "N."), eye("right.", "albedo.right.", "N.right.")
    channels, views = channels_of(left) | channels_of(right), ["left", "right"]
    check("stereo", [part(dict(channels), multiView=views)], [left, right])
    check("a pass that is called right", [part(channels)], [left])
    passes = ("Combined", "Denoising Albedo", "Denoising Normal")
    left, right = (eye(*(f"ViewLayer.{name}.{side}." for name in passes)) for side in views)
    check("Cycles, in stereo", [part(channels_of(left) | channels_of(right), multiView=views)], [left, right])


blender()
stereo()
arnold()
mitsuba()

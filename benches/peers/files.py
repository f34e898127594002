"""Reading files that are in the page cache, into samples of their own type in the host's byte order."""

import tempfile
import wave
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from .timing import ON_GPU, optional, random_bytes, report

BLOCK_BYTES = 3 << 17


def raw_blocks(path: Path, dtype: str) -> None:
    with path.open("rb") as file:
        read_rest(file, np.dtype(dtype))


def npy_blocks(path: Path) -> None:
    with path.open("rb") as file:
        np.lib.format.read_magic(file)
        read_rest(file, np.lib.format.read_array_header_1_0(file)[2])


def read_rest(file: Any, dtype: np.dtype[Any]) -> None:
    block = np.empty(BLOCK_BYTES // dtype.itemsize, dtype)
    native = np.empty_like(block, dtype.newbyteorder("="))
    while file.readinto(block):
        if not dtype.isnative:
            # It is quicker than `byteswap`.
            np.copyto(native, block)


def wav_blocks(soundfile: Any, path: Path, dtype: str) -> None:
    block = np.empty(BLOCK_BYTES // np.dtype(dtype).itemsize, dtype)
    with soundfile.SoundFile(path) as file:
        while len(file.read(out=block)):
            pass


def wavs(path: Path, samples: Any) -> None:
    if not (soundfile := optional("soundfile", "soundfile")):
        return
    for bits, dtype in ((16, "int16"), (24, "int32")):
        with wave.open(str(path), "wb") as file:
            file.setparams((1, bits // 8, 48_000, 0, "NONE", ""))
            file.writeframes(samples)
        report(f"48 MiB of {bits}-bit.wav, in blocks", "soundfile", wav_blocks, soundfile, path, dtype)
    soundfile.write(path, samples.astype("i2") << 8, 48_000, "ULAW")
    report("48 MiB of mu-law.wav, in blocks", "soundfile", wav_blocks, soundfile, path, "int16")


def npz_blocks(path: Path) -> None:
    with zipfile.ZipFile(path) as archive, archive.open("x.npy") as file:
        np.lib.format.read_magic(file)
        read_rest(file, np.lib.format.read_array_header_1_0(file)[2])


def archives(folder: Path, samples: Any) -> None:
    np.savez_compressed(folder / "a.npz", x=samples.view("<f4"))
    report("48 MiB of deflated.npz, in blocks", "NumPy", npz_blocks, folder / "a.npz")
    if scipy_io := optional("scipy.io", "SciPy"):
        scipy_io.savemat(folder / "a.mat", {"iq": samples.view("<c8")})
        # It can only read the whole.
        report("48 MiB of complex.mat, in blocks", "SciPy", scipy_io.loadmat, folder / "a.mat")


def run() -> None:
    if ON_GPU:
        return
    # With two bits clear, no float is NaN or infinite.
    samples = random_bytes(48 << 20) & 0x3F | 0x20
    with tempfile.TemporaryDirectory() as folder:
        raw, npy = Path(folder, "a.raw"), Path(folder, "a.npy")
        samples.tofile(raw)
        for kind, dtype in (("cu8", "u1"), ("cf32", "<f4"), ("cf32_be", ">f4")):
            report(f"48 MiB of {kind}, in blocks", "NumPy", raw_blocks, raw, dtype)
        report("48 MiB of cf32, whole", "NumPy", np.fromfile, raw, "<c8")
        np.save(npy, samples.view("<f4"))
        report("48 MiB of f32.npy, in blocks", "NumPy", npy_blocks, npy)
        wavs(Path(folder, "a.wav"), samples)
        archives(Path(folder), samples)

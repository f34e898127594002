"""What the package and this machine can do."""

from typing import Any

import numpy as np

from . import _core
from ._arguments import DeviceLike
from ._core import Device

__all__ = ["show_config"]

__array_api_version__ = "2024.12"

_STANDARD_TYPES = [
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64",
    "complex64", "complex128",
]  # fmt: skip


class Info:
    """The standard's inspection functions. Every device has every type."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": None}

    def default_device(self) -> Device:
        return _core.default_device()

    def devices(self) -> list[Device]:
        return _core.devices()

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, np.dtype[Any]]:
        Device(device)
        kinds = {"real floating": "f8", "complex floating": "c16", "integral": "i8", "indexing": "i8"}
        return {kind: np.dtype(code) for kind, code in kinds.items()}

    def dtypes(self, *, device: DeviceLike = None, kind: Any = None) -> dict[str, np.dtype[Any]]:
        Device(device)
        types = {name: np.dtype(name) for name in _STANDARD_TYPES}
        return {name: dtype for name, dtype in types.items() if kind is None or np.isdtype(dtype, kind)}


def __array_namespace_info__() -> Info:
    """The standard's inspection functions."""
    return Info()


def show_config() -> None:
    """Print the default device, and each part of CUDA with where it was found or else what to install."""
    print(f"vsip {_core.__version__}, on {_core.default_device()}")
    for name, found in _core.survey():
        print(f"{name}: {found}")

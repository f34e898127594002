"""Reads the small arguments that designs and filters need on the host."""

from typing import Any, TypeAlias

import numpy as np

from .._arguments import ArrayLike, unsupported
from .._core import Array
from .._creation import asarray

Roots: TypeAlias = tuple[list[complex], list[complex], float]
Zpk: TypeAlias = tuple[Array, Array, float]


def host(x: ArrayLike) -> Any:
    """`x` as a NumPy array, wherever it is."""
    return np.asarray(asarray(x) if hasattr(x, "__dlpack__") and not isinstance(x, np.ndarray) else x)


def vector(x: ArrayLike, name: str) -> list[Any]:
    """A vector or one number, as a list."""
    values = np.atleast_1d(host(x))
    if values.ndim != 1:
        raise ValueError(f"{name} must be a vector, not of shape {values.shape}")
    return list(values.tolist())


def polynomial(x: ArrayLike, name: str) -> list[Any]:
    """`vector`, where SciPy takes the coefficients of several filters too."""
    if np.ndim(x) > 1:
        unsupported(f"several filters in `{name}`")
    return vector(x, name)


def sample_rate(fs: Any, default: float | None = None) -> float:
    rate = default if fs is None else fs
    if rate is None or np.ndim(rate) != 0:
        raise ValueError(f"the sampling frequency fs must be one number, not {fs!r}")
    return float(rate)


def as_roots(z: ArrayLike, p: ArrayLike, k: Any) -> Roots:
    gain = complex(host(k).item())
    if gain.imag:
        unsupported("a complex gain")
    return polynomial(z, "z"), polynomial(p, "p"), gain.real


def from_roots(roots: Roots, has_complex_poles: bool = False) -> Zpk:
    """Otherwise roots that are all real come as floats."""
    zeros, poles = (np.array(side, complex) for side in roots[:2])
    poles = poles if has_complex_poles or poles.imag.any() else poles.real
    return asarray(zeros if zeros.imag.any() else zeros.real), asarray(poles), np.float64(roots[2])


def sections(sos: ArrayLike) -> Array:
    """Rows of `b0, b1, b2, 1, a1, a2`."""
    rows = np.atleast_2d(host(sos))
    if rows.ndim != 2 or rows.shape[1] != 6 or not len(rows):
        raise ValueError(f"sos must have the shape (sections, 6), not {rows.shape}")
    if np.any(rows[:, 3] != 1):
        raise ValueError("the fourth column of sos must be all ones")
    return asarray(rows, device="cpu")

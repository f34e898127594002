"""Fourier transforms. Those of one kind differ only in their axes, so each kind is made by one function."""

from typing import Protocol

from .. import _core
from .._arguments import ArrayLike, Integers, as_axis
from .._core import Array
from .._creation import array, asarray
from .._elementwise import conj, named
from ._axes import Lengths, check_length, check_options, lengths_by_axis

__all__ = [
    "fft", "fft2", "fftn", "hfft", "hfft2", "hfftn", "ifft", "ifft2", "ifftn", "ihfft", "ihfft2", "ihfftn",
    "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftn",
]  # fmt: skip

# A Hermitian transform is the conjugate of a real one in the other direction.
_HERMITIAN = {"hfft": "irfft", "ihfft": "rfft"}
_OPPOSITE_NORMS = {"backward": "forward", "forward": "backward"}


class AlongOneAxis(Protocol):
    def __call__(
        self,
        x: ArrayLike,
        n: int | None = None,
        axis: int = -1,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
    ) -> Array: ...


class OverAxes(Protocol):
    def __call__(
        self,
        x: ArrayLike,
        s: Lengths = None,
        axes: Integers | None = ...,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
    ) -> Array: ...


def _default_length(kind: str, given: int) -> int:
    return 2 * (given - 1) if kind in ("irfft", "hfft") else given


def _transform(kind: str, x: Array, lengths: dict[int, int], norm: str) -> Array:
    if kind in _HERMITIAN:
        opposite = _OPPOSITE_NORMS.get(norm, norm)
        result = _transform(_HERMITIAN[kind], conj(x) if kind == "hfft" else x, lengths, opposite)
        return conj(result)
    *others, last = lengths
    # An inverse starts where a forward transform ends, so that the two share a kernel.
    if kind in ("fft", "rfft"):
        steps = [(kind, last), *(("fft", axis) for axis in reversed(others))]
    else:
        steps = [*(("ifft", axis) for axis in others), (kind, last)]
    for step, axis in steps:
        x = _core.transform(x, step, axis, lengths[axis], norm)
    return x


def _along_one_axis(kind: str, doc: str) -> AlongOneAxis:
    def function(
        x: ArrayLike,
        n: int | None = None,
        axis: int = -1,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
    ) -> Array:
        if overwrite_x is not False or workers is not None or plan is not None:
            check_options(overwrite_x, workers, plan)
        x = x if type(x) is Array else asarray(x)
        if kind in _HERMITIAN:
            n = _default_length(kind, x.shape[as_axis(axis, x.ndim)]) if n is None else n
            return _transform(kind, x, {axis: check_length(n)}, norm or "backward")
        return _core.transform(x, kind, axis, None if n is None else check_length(n), norm or None)

    return named(function, kind, doc)


def _over_axes(name: str, doc: str) -> OverAxes:
    kind, usual_axes = name[:-1], (-2, -1) if name.endswith("2") else None

    def function(
        x: ArrayLike,
        s: Lengths = None,
        axes: Integers | None = usual_axes,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
    ) -> Array:
        check_options(overwrite_x, workers, plan)
        x = asarray(x)
        lengths = lengths_by_axis(x, s, axes)
        if not lengths and kind in ("fft", "ifft"):
            return array(x)
        if not lengths:
            raise ValueError("a real transform needs at least one axis")
        if s is None:
            last = list(lengths)[-1]
            lengths[last] = check_length(_default_length(kind, lengths[last]))
        return _transform(kind, x, lengths, norm or "backward")

    return named(function, name, doc)


fft = _along_one_axis("fft", "The Fourier transform along `axis`, which is first cut or padded to `n`.")
ifft = _along_one_axis("ifft", "The inverse of `fft`.")
rfft = _along_one_axis("rfft", "The first `n // 2 + 1` bins of the transform of real samples.")
irfft = _along_one_axis("irfft", "The `n` real samples that have these bins. By default `n` is even.")
hfft = _along_one_axis("hfft", "The real transform of a Hermitian signal of `n`, from its first half.")
ihfft = _along_one_axis("ihfft", "The inverse of `hfft`.")
fft2 = _over_axes("fft2", "`fft` over two axes.")
ifft2 = _over_axes("ifft2", "The inverse of `fft2`.")
rfft2 = _over_axes("rfft2", "`fft2` of real samples, which halves the last axis.")
irfft2 = _over_axes("irfft2", "The inverse of `rfft2`.")
hfft2 = _over_axes("hfft2", "`hfft` over two axes.")
ihfft2 = _over_axes("ihfft2", "The inverse of `hfft2`.")
fftn = _over_axes("fftn", "`fft` over these axes, or else all, which are first cut or padded to `s`.")
ifftn = _over_axes("ifftn", "The inverse of `fftn`.")
rfftn = _over_axes("rfftn", "`fftn` of real samples, which halves the last of the axes.")
irfftn = _over_axes("irfftn", "The inverse of `rfftn`.")
hfftn = _over_axes("hfftn", "`hfft` over these axes, or else all.")
ihfftn = _over_axes("ihfftn", "The inverse of `hfftn`.")

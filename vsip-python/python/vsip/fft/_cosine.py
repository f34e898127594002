"""Cosine and sine transforms, of types 1 to 4."""

from typing import Protocol

from .. import _core
from .._arguments import ArrayLike, Integers, unsupported
from .._core import Array
from .._creation import samples
from .._elementwise import named
from .._manipulation import resized
from ._axes import Lengths, check_length, check_options, lengths_by_axis

__all__ = ["dct", "dctn", "dst", "dstn", "idct", "idctn", "idst", "idstn"]


class AlongOneAxis(Protocol):
    def __call__(
        self,
        x: ArrayLike,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> Array: ...


class OverAxes(Protocol):
    def __call__(
        self,
        x: ArrayLike,
        type: int = 2,
        s: Lengths = None,
        axes: Integers | None = None,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> Array: ...


def _over_axes(name: str, doc: str) -> OverAxes:
    def function(
        x: ArrayLike,
        type: int = 2,
        s: Lengths = None,
        axes: Integers | None = None,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> Array:
        check_options(overwrite_x, workers)
        if orthogonalize not in (None, norm == "ortho"):
            unsupported("an `orthogonalize` that differs from whether `norm` is 'ortho'")
        x = samples(x)
        lengths = lengths_by_axis(x, s, axes)
        for axis, length in lengths.items():
            x = resized(x, axis, length)
        options = (list(lengths), str(type), norm or "backward", "dst" in name, name.startswith("i"))
        if x.dtype.kind == "c":
            return _core.make_complex(*(_core.trig_transform(part, *options) for part in (x.real, x.imag)))
        return _core.trig_transform(x, *options)

    return named(function, name, doc)


def _along_one_axis(name: str, general: OverAxes, doc: str) -> AlongOneAxis:
    def function(
        x: ArrayLike,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> Array:
        length = None if n is None else check_length(n)
        return general(x, type, length, axis, norm, overwrite_x, workers, orthogonalize)

    return named(function, name, doc)


dctn = _over_axes("dctn", "The cosine transform over these axes, or else all.")
idctn = _over_axes("idctn", "The inverse of `dctn` of this type.")
dstn = _over_axes("dstn", "The sine transform over these axes, or else all.")
idstn = _over_axes("idstn", "The inverse of `dstn` of this type.")
dct = _along_one_axis("dct", dctn, "The cosine transform along `axis`, which is first cut or padded to `n`.")
idct = _along_one_axis("idct", idctn, "The inverse of `dct` of this type.")
dst = _along_one_axis("dst", dstn, "The sine transform along `axis`, which is first cut or padded to `n`.")
idst = _along_one_axis("idst", idstn, "The inverse of `dst` of this type.")

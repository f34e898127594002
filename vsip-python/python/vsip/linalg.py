"""The standard's linear algebra, on stacks of matrices in the last two axes.

A factorisation runs at once, to check its result. A matrix that is singular to working precision, or that
is not finite, raises.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from . import _core, _manipulation
from ._arguments import ArrayLike, DTypeLike, Integers, as_axes
from ._core import Array
from ._creation import array, asarray, eye, samples
from ._elementwise import log, sign, sqrt, where
from ._manipulation import broadcast_to, expand_dims, matrix_transpose, moveaxis, roll, together
from ._products import matmul, outer, tensordot, vecdot
from ._statistics import count_nonzero

__all__ = [
    "LinAlgError", "cholesky", "cross", "det", "diagonal", "eigh", "eigvals", "eigvalsh", "inv", "matmul",
    "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "norm", "outer", "pinv", "qr",
    "slogdet", "solve", "svd", "svdvals", "tensordot", "trace", "vecdot", "vector_norm",
]  # fmt: skip


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _adjoint(x: Array) -> Array:
    return x.mT.conj()


def _order(x: Array) -> int:
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"shape {x.shape} does not end in square matrices")
    return x.shape[-1]


def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The triangular factor of each positive definite matrix, of which only that triangle is read."""
    return _adjoint(_core.cholesky(_adjoint(samples(x)))) if upper else _core.cholesky(samples(x))


def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors of 3 along `axis`."""
    left, right = (moveaxis(x, axis, -1) for x in together([x1, x2]))
    if left.shape[-1] != 3 or right.shape[-1] != 3:
        raise ValueError(f"a cross product takes vectors of 3, not {left.shape[-1]} and {right.shape[-1]}")
    product = roll(left, -1, -1) * roll(right, 1, -1) - roll(left, 1, -1) * roll(right, -1, -1)
    return moveaxis(product, -1, axis)


def det(x: ArrayLike, /) -> Array:
    """The determinants."""
    return _core.determinant(samples(x))


def slogdet(x: ArrayLike, /) -> SlogdetResult:
    """The sign of each determinant and the logarithm of its size, which cannot overflow."""
    x = samples(x)
    _order(x)
    unitary, triangular = qr(x)
    size = log(diagonal(triangular).real).sum(-1)
    return SlogdetResult(where(size == -math.inf, 0, sign(det(unitary))), size)


def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A read-only view of a diagonal of each matrix."""
    return _manipulation.diagonal(x, offset, -2, -1)


def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike = None) -> Array:
    """The sum of a diagonal of each matrix."""
    return diagonal(x, offset=offset).sum(-1, dtype)


def eigh(x: ArrayLike, /) -> EighResult:
    """The ascending eigenvalues of each Hermitian matrix, and its eigenvectors as columns."""
    return EighResult(*_core.eigh(samples(x)))


def eigvalsh(x: ArrayLike, /) -> Array:
    """The ascending eigenvalues of each Hermitian matrix, from its lower triangle."""
    return _core.eigvalsh(samples(x))


def eigvals(x: ArrayLike, /) -> Array:
    """The eigenvalues of any square matrices. They are always complex, and sorted."""
    return _core.eigvals(samples(x))


def inv(x: ArrayLike, /) -> Array:
    """The inverses."""
    return _core.inverse(samples(x))


def solve(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The solutions of `x1 @ x == x2`, where `x2` is one vector, or matrices of columns."""
    matrices, sides = map(samples, together([x1, x2]))
    return _core.solve(matrices, sides[:, None])[..., 0] if sides.ndim == 1 else _core.solve(matrices, sides)


def qr(x: ArrayLike, /, mode: str = "reduced") -> QRResult:
    """Q and R, "reduced" or "complete". The diagonal of R is real and not negative."""
    return QRResult(*_core.qr(samples(x), mode))


def svd(x: ArrayLike, /, full_matrices: bool = True) -> SVDResult:
    """U, the descending singular values, and the adjoint of V."""
    left, values, right = _core.svd(samples(x), "complete" if full_matrices else "reduced")
    return SVDResult(left, values, _adjoint(right))


def svdvals(x: ArrayLike, /) -> Array:
    """The descending singular values."""
    return _core.singular_values(samples(x))


def _is_significant(values: Array, shape: tuple[int, ...], rtol: ArrayLike) -> Array:
    share = max(shape[-2:]) * np.finfo(values.dtype).eps if rtol is None else rtol
    return values > values[..., :1] * asarray(share, device=values.device)[..., None]


def matrix_rank(x: ArrayLike, /, *, rtol: ArrayLike = None) -> Array:
    """How many singular values are above `rtol` times the greatest."""
    return count_nonzero(_is_significant(svdvals(x), np.shape(x), rtol), -1)


def pinv(x: ArrayLike, /, *, rtol: ArrayLike = None) -> Array:
    """The pseudo-inverses, without the singular values up to `rtol` times the greatest."""
    left, values, right = svd(x, full_matrices=False)
    inverses = where(_is_significant(values, np.shape(x), rtol), 1 / values, 0)
    return (_adjoint(right) * inverses[..., None, :]) @ _adjoint(left)


def matrix_power(x: ArrayLike, n: int, /) -> Array:
    """Each square matrix to a whole power."""
    x = asarray(x)
    order = _order(x)
    if n == 0:
        return array(broadcast_to(eye(order, dtype=x.dtype, device=x.device), x.shape))
    power = base = inv(x) if n < 0 else array(x)
    for bit in f"{abs(n):b}"[1:]:
        power = power @ power @ base if bit == "1" else power @ power
    return power


def vector_norm(
    x: ArrayLike, /, *, axis: Integers | None = None, keepdims: bool = False, ord: float = 2
) -> Array:
    """The norm of order `ord` over these axes, or else over all."""
    x = samples(x)
    if ord == 2:
        powers = x.real * x.real + x.imag * x.imag if x.dtype.kind == "c" else x * x
        return sqrt(powers.sum(axis, keepdims=keepdims))
    sizes = abs(x)
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    if math.isinf(ord):
        return sizes.max(axis, keepdims=keepdims) if ord > 0 else sizes.min(axis, keepdims=keepdims)
    return (sizes ** float(ord)).sum(axis, keepdims=keepdims) ** float(1 / ord)


def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: float | str = "fro") -> Array:
    """The norm of each matrix: "fro", "nuc", 1, 2 or inf. A negative order takes the least, not the most."""
    x = samples(x)
    if ord == "fro":
        norms = vector_norm(x, axis=(-2, -1))
    elif ord == "nuc":
        norms = svdvals(x).sum(-1)
    elif not isinstance(ord, str) and abs(ord) in (1, 2, math.inf):
        sizes = svdvals(x) if abs(ord) == 2 else abs(x).sum(-2 if abs(ord) == 1 else -1)
        norms = sizes.max(-1) if ord > 0 else sizes.min(-1)
    else:
        raise ValueError(f"matrices have no norm of order {ord!r}")
    return expand_dims(norms, (-2, -1)) if keepdims else norms


def norm(
    x: ArrayLike, ord: float | str | None = None, axis: Integers | None = None, keepdims: bool = False
) -> Array:
    """NumPy's `norm`: of vectors along one axis, or of matrices in two."""
    axes = as_axes(axis, np.ndim(x))
    if ord is None or (len(axes) == 1 and not isinstance(ord, str)):
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=2 if ord is None else float(ord))
    norms = matrix_norm(moveaxis(x, axes, (-2, -1)), ord=ord)
    return expand_dims(norms, axes) if keepdims else norms

"""Reverse-mode differentiation. The gradient by a complex array is `d/d(real) + 1j * d/d(imag)`."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._arguments import ArrayLike
from ._core import Array
from ._creation import asarray, ones
from ._trees import Tree, leaves, rebuilt

__all__ = ["grad", "stop_gradient", "value_and_grad", "vjp"]


def vjp(function: Callable[[Tree], Tree], at: Tree, cotangents: Tree) -> tuple[Tree, Tree]:
    """`function(at)`, and the product of `cotangents` with its Jacobian.

    `at` is an array of floats or complex numbers, or tuples, lists and dicts of them, and the gradient is
    nested likewise. `cotangents` is nested like the results, and has their types and shapes.
    """
    results = []

    def on_leaves(variables: list[Array]) -> list[Array]:
        results.append(function(rebuilt(variables, at)))
        return leaves(results[0], cotangents)

    gradients = _core.vjp(on_leaves, leaves(at, at), leaves(cotangents, cotangents))
    return results[0], rebuilt(gradients, at)


def value_and_grad(loss: Callable[..., Array]) -> Callable[..., tuple[Array, Tree]]:
    """A function that gives the value of a real `loss`, and its gradient by its first argument.

    Both are lazy, and share their work if they are evaluated together. The loss may not read on the host
    what depends on that argument, except through `stop_gradient`.

    >>> value, slope = value_and_grad(lambda x: (x**2).sum())(asarray([1.0, 2.0]))
    >>> float(value), slope.tolist()
    (5.0, [2.0, 4.0])
    """

    @functools.wraps(loss)
    def both(at: Tree, *arguments: Any, **options: Any) -> tuple[Array, Tree]:
        values = []

        def widened(variables: Tree) -> Array:
            value = asarray(loss(variables, *arguments, **options))
            if value.ndim or value.dtype.kind != "f":
                raise TypeError(f"a loss must be one real float, not {value.dtype} of shape {value.shape}")
            values.append(value)
            return asarray(value, np.float64)

        _, gradient = vjp(widened, at, ones(()))
        return values[0], gradient

    return both


def grad(loss: Callable[..., Array]) -> Callable[..., Tree]:
    """A function that gives the gradient alone, of `value_and_grad`."""
    both = value_and_grad(loss)
    return functools.wraps(loss)(lambda *arguments, **options: both(*arguments, **options)[1])


def stop_gradient(x: ArrayLike, /) -> Array:
    """The same value, which a gradient takes for a constant."""
    return _core.detach(asarray(x))

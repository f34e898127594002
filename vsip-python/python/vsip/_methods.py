"""Gives `Array` the methods that are written in Python. Most are the functions of the same names."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from . import (
    _core,
    _creation,
    _elementwise,
    _manipulation,
    _printing,
    _products,
    _protocols,
    _searching,
    _statistics,
)
from ._arguments import ArrayLike, DeviceLike, refuse, unsupported
from ._core import Array

_FUNCTIONS = {
    _creation: "astype",
    _elementwise: "clip",
    _manipulation: "diagonal ravel squeeze swapaxes",
    _products: "dot",
    _searching: "nonzero searchsorted",
    _statistics: "all any argmax argmin max mean min prod sum",
}
# `numpy.std(x)` and its like call these methods, and pass on their own defaults.
_CALLED_BY_NUMPY = {
    _elementwise: "round",
    _manipulation: "repeat take",
    _statistics: "cumprod cumsum std var",
    _searching: "argsort",
}
_IN_PLACE = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}


def _for_numpy(function: Callable[..., Array]) -> Callable[..., Array]:
    @functools.wraps(function)
    def method(self: Array, *arguments: Any, **options: Any) -> Array:
        if not options:
            return function(self, *arguments)
        out = options.pop("out", None)
        for name in {"dtype", "kind", "order", "stable"} & options.keys():
            if options[name] is None:
                del options[name]
        return _elementwise.stored(function(self, *arguments, **options), out)

    return method


def _in_place(name: str) -> Callable[[Array, ArrayLike], Array]:
    def method(self: Array, other: ArrayLike, /) -> Array:
        return _core.update(name, self, other)

    return method


def __matmul__(self: Array, other: ArrayLike, /) -> Array:
    return _products.matmul(self, other)


def __rmatmul__(self: Array, other: ArrayLike, /) -> Array:
    return _products.matmul(other, self)


def __imatmul__(self: Array, other: ArrayLike, /) -> Array:
    product = _products.matmul(self, other)
    if product.shape != self.shape:
        raise ValueError(
            f"a product of shape {product.shape} cannot be stored in place in shape {self.shape}"
        )
    return _elementwise.stored(product, self)


def __divmod__(self: Array, other: ArrayLike, /) -> tuple[Array, Array]:
    return self // other, self % other


def reshape(self: Array, /, *shape: Any, order: str = "C", copy: bool | None = None) -> Array:
    """The same elements in another shape, of which one length may be -1. It is a view if it can be."""
    if order != "C":
        unsupported("any order but 'C'")
    return _manipulation.reshape(self, shape[0] if len(shape) == 1 else shape, copy=copy)


def transpose(self: Array, /, *axes: Any) -> Array:
    """A view with the axes in this order, or else reversed."""
    return _manipulation.permute_dims(self, axes[0] if len(axes) == 1 else axes or None)


def copy(self: Array, /) -> Array:
    """A copy. It costs nothing until one of the two is written."""
    return _creation.astype(self, self.dtype)


def conj(self: Array, /) -> Array:
    """The complex conjugate. A real array is its own."""
    return _core.unary("conj", self) if self.dtype.kind == "c" else self


def tobytes(self: Array, /) -> bytes:
    """The bytes of the elements, in row-major order."""
    return np.asarray(self).tobytes()


def flatten(self: Array, /) -> Array:
    """A copy of the elements as a vector."""
    return _manipulation.reshape(self, self.size, copy=True)


def fill(self: Array, value: ArrayLike, /) -> None:
    """Set every element."""
    self[...] = value


def sort(self: Array, /, axis: int = -1) -> None:
    """Sort in place."""
    self[...] = _searching.sort(self, axis)


def tolist(self: Array, /) -> Any:
    """The elements as nested lists of Python's numbers."""
    return np.asarray(self).tolist()


def to_device(self: Array, device: DeviceLike, /, *, stream: None = None) -> Array:
    """The same value on another device. It is copied when it is first used."""
    refuse(stream=stream)
    return _creation.asarray(self, device=device)


def _install() -> None:
    for module, names in _FUNCTIONS.items():
        for name in names.split():
            setattr(Array, name, getattr(module, name))
    for module, names in _CALLED_BY_NUMPY.items():
        for name in names.split():
            setattr(Array, name, _for_numpy(getattr(module, name)))
    for operator, name in _IN_PLACE.items():
        setattr(Array, f"__i{operator}__", _in_place(name))
    special = (item for module in (_protocols, _printing) for item in vars(module).values() if callable(item))
    own = (
        __matmul__,
        __rmatmul__,
        __imatmul__,
        __divmod__,
        reshape,
        transpose,
        copy,
        conj,
        tobytes,
        flatten,
        fill,
        sort,
        tolist,
        to_device,
    )
    for method in (*own, *(item for item in special if getattr(item, "__name__", "").startswith("__"))):
        setattr(Array, method.__name__, method)
    attributes = {
        "conjugate": conj,
        "T": property(_manipulation.permute_dims, doc="A view with the axes reversed."),
        "mT": property(_manipulation.matrix_transpose, doc="A view with the last two axes exchanged."),
        "itemsize": property(lambda x: x.dtype.itemsize, doc="The bytes of one element."),
        "nbytes": property(
            lambda x: x.size * x.itemsize, doc="The bytes of all the elements, were they stored."
        ),
    }
    for name, attribute in attributes.items():
        setattr(Array, name, attribute)


_install()

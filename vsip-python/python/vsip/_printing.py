"""An array as text, in NumPy's form and by its print options. `_methods` makes these its methods."""

import numpy as np

from ._arguments import along
from ._core import Array
from ._manipulation import concat


def _elements(x: Array, separator: str, prefix: str) -> str:
    """Of a large array only the edges, which are all that is shown, are read."""
    options = np.get_printoptions()
    edge, is_summary = options["edgeitems"], x.size > options["threshold"]
    for axis, length in enumerate(x.shape):
        if is_summary and length > 2 * edge + 1:
            x = concat([x[along(axis, slice(edge + 1))], x[along(axis, slice(length - edge, None))]], axis)
    return np.array2string(
        np.asarray(x), separator=separator, prefix=prefix, threshold=0 if is_summary else None
    )


def __repr__(self: Array, /) -> str:
    facts = [f"dtype={self.dtype}"] + [f"device='{self.device}'"] * (self.device.name != "cpu")
    if self.size == 0 or self.size > np.get_printoptions()["threshold"]:
        facts.insert(0, f"shape={self.shape}")
    try:
        elements = _elements(self, ", ", "Array(")
    except (ValueError, IndexError, MemoryError, RuntimeError) as error:
        # A debugger or a traceback must be able to show any array, even one that is being traced.
        elements = f"<shape {self.shape}, which cannot be read: {error}>"
    return f"Array({elements}, {', '.join(facts)})"


def __str__(self: Array, /) -> str:
    return _elements(self, " ", "") if self.ndim else str(np.asarray(self))


def __format__(self: Array, spec: str, /) -> str:
    return format(self.item() if spec and self.ndim == 0 else str(self), spec)

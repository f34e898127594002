"""Runs pending arrays, and shows how that would be done."""

from . import _core
from ._core import Explanation
from ._trees import Tree, leaves

__all__ = ["eval", "explain"]


def eval(*arrays: Tree) -> None:
    """Compute these arrays now, and together, so that they share kernels.

    No program needs this to be correct. On a GPU it returns once the work is queued, so time it with
    `Device.synchronize`.
    """
    _core.evaluate(leaves(arrays, arrays))


def explain(*arrays: Tree) -> Explanation:
    """The kernels that `eval` would run, with their plans and code. Nothing is compiled or run."""
    return _core.explain(leaves(arrays, arrays))

"""The lengths, the axes and the options that the transforms have in common."""

from .._arguments import Integers, as_axes, integers, refuse, unsupported
from .._core import Array

Lengths = Integers | None


def check_options(overwrite_x: bool, workers: int | None, plan: None = None) -> None:
    # NumPy's transforms have `out` in the place of SciPy's `overwrite_x`.
    if hasattr(overwrite_x, "__len__"):
        unsupported("the argument `out` of a transform")
    if workers not in (None, -1):
        unsupported("a number of `workers`: set RAYON_NUM_THREADS")
    refuse(plan=plan)


def check_length(length: int) -> int:
    if length < 1:
        raise ValueError(f"a transform needs at least 1 point, not {length}")
    return length


def lengths_by_axis(x: Array, s: Lengths, axes: Integers | None) -> dict[int, int]:
    """Lengths with no axes are those of the last. A length of -1 is the axis's own."""
    try:
        lengths, chosen = (None if given is None else integers(given) for given in (s, axes))
    except TypeError as error:
        raise ValueError(f"the lengths {s} and the axes {axes} must be integers") from error
    if chosen is None and lengths is not None:
        chosen = list(range(-len(lengths), 0))
    chosen = as_axes(chosen, x.ndim)
    if lengths is None:
        lengths = [-1] * len(chosen)
    if len(lengths) != len(chosen):
        raise ValueError(f"there are {len(lengths)} lengths for {len(chosen)} axes")
    return {k: check_length(x.shape[k] if n == -1 else n) for k, n in zip(chosen, lengths, strict=True)}

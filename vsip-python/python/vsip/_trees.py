"""Arrays nested in tuples, lists and dicts, as flat lists. None is a tree with no arrays."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from ._arguments import DeviceLike
from ._core import Array
from ._creation import asarray

Tree: TypeAlias = Any


def _items(tree: Tree, like: Tree) -> Iterator[Any]:
    if isinstance(like, dict | list | tuple):
        keys = like.keys() if isinstance(like, dict) else range(len(like))
        if not isinstance(tree, dict | list | tuple) or len(tree) != len(like):
            raise ValueError(f"a {type(like).__name__} of {len(like)} was expected, not {tree!r}")
        for key in keys:
            yield from _items(tree[key], like[key])
    elif like is not None:
        yield tree


def leaves(tree: Tree, like: Tree, device: DeviceLike = None) -> list[Array]:
    """The arrays of `tree`, which is nested as `like` is. Any that are not yet vsip's go to `device`."""
    return [item if type(item) is Array else asarray(item, device=device) for item in _items(tree, like)]


def rebuilt(arrays: Iterable[Array], like: Tree) -> Tree:
    """The inverse of `leaves`."""
    rest = iter(arrays)
    if isinstance(like, dict):
        return {key: rebuilt(rest, part) for key, part in like.items()}
    if isinstance(like, list | tuple):
        parts = [rebuilt(rest, part) for part in like]
        return getattr(like, "_make", type(like))(parts)
    return None if like is None else next(rest)

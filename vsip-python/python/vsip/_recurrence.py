"""Loops with feedback, which run as one kernel."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _core
from ._arguments import ArrayLike
from ._core import Array
from ._creation import asarray
from ._trees import Tree, leaves, rebuilt

__all__ = ["Recurrence", "Step"]


@dataclass(frozen=True)
class Step:
    """What a step returns in place of `(state, output)` to set its own pace.

    The output counts only if `emit` holds. The cursor moves on by `advance` samples, and at least by
    `least_advance`. If `stop` holds, this is the lane's last step.
    """

    state: Tree
    output: Tree
    _: KW_ONLY
    emit: ArrayLike = None
    advance: ArrayLike = None
    least_advance: int = 1
    stop: ArrayLike = None

    def _pace(self) -> tuple[Any, ...]:
        advance = None if self.advance is None else (asarray(self.advance), self.least_advance)
        return advance, *(None if flag is None else asarray(flag) for flag in (self.emit, self.stop))


class Recurrence:
    """A loop with feedback, from one step of one lane: `step(state, sample)` gives `(state, output)`.

    `step` is called once, to trace it, so it chooses with `where` and not with `if`. Every lane starts in
    `state`. Of `sample` only the types, the shapes and the device matter. Each of these is an array, or
    tuples, lists and dicts of them. With a `window`, a step sees that many samples from its cursor on.

    >>> envelope = Recurrence(lambda level, x: (level * 0.5 + x,) * 2, 0.0, 0.0)
    >>> envelope([8.0, 0.0, 1.0]).tolist(), envelope([0.0]).tolist()
    ([8.0, 4.0, 3.0], [1.5])
    """

    def __init__(
        self, step: Callable[[Tree, Tree], Any], state: Tree, sample: Tree, *, window: int | None = None
    ) -> None:
        samples = leaves(sample, sample)
        if not samples:
            raise ValueError("a recurrence needs at least one input")
        self._state, self._sample, self._device = state, sample, samples[0].device
        first = leaves(state, state, self._device)
        self._parts = len(first)

        def on_leaves(now: list[Array], inputs: list[Array]) -> tuple[Any, ...]:
            returned = step(rebuilt(now, state), rebuilt(inputs, sample))
            is_paced = isinstance(returned, Step) or window is not None
            outcome = returned if isinstance(returned, Step) else Step(*returned)
            self._output = outcome.output
            pace = outcome._pace() if is_paced else None
            return leaves(outcome.state, state), leaves(outcome.output, outcome.output), pace

        self._loop = _core.Recurrence(on_leaves, first, samples, window)

    def __call__(self, block: Tree, *, backward: bool = False) -> Tree:
        """Run over the next block, of shape `(*lanes, time, *sample)`, and give the outputs likewise.

        The state carries on from the block before. If the step has a pace or a window, this gives the
        outputs and each lane's count of them.
        """
        outputs, counts = self._loop.apply(leaves(block, self._sample, self._device), backward)
        nested = rebuilt(outputs, self._output)
        return nested if counts is None else (nested, counts)

    @property
    def state(self) -> Tree:
        """The state now, with the lanes as its leading axes. What is assigned broadcasts to the lanes."""
        return rebuilt(map(self._loop.state, range(self._parts)), self._state)

    @state.setter
    def state(self, state: Tree) -> None:
        self._loop.set_state(leaves(state, self._state, self._device))

    @property
    def stopped(self) -> Array:
        """Whether each lane has stopped."""
        return self._loop.stopped()

    def reset(self) -> None:
        """Forget the stream so far."""
        self._loop.reset()

"""Indexing, and writes: every name that NumPy would show one through shows it."""

import operator
import pickle
from typing import Any

import numpy as np
import pytest
import vsip
from common import FULL_SHAPES, SAMPLE_TYPES, SEEDS, SHAPES, arrays, assert_same, axes_of, noise
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from vsip.lib.stride_tricks import as_strided, sliding_window_view

MANY = settings(max_examples=8 * settings().max_examples)


@st.composite
def keys(draw: Any, shape: tuple[int, ...]) -> Any:
    """Integers, slices, new axes, arrays of indices that broadcast, and at most one mask."""
    items, lengths = [], list(shape)
    if lengths and draw(st.integers(0, 3)) == 0:
        start = draw(st.integers(0, len(lengths) - 1))
        mask = noise(draw(SEEDS), lengths[start : start + draw(st.integers(1, 2))], bool)
        return (*(draw(st.slices(n)) for n in lengths[:start]), mask)
    for length in lengths[: draw(st.integers(0, len(lengths)))]:
        index = st.integers(-length, length - 1) if length else st.nothing()
        gathered = (
            hnp.arrays("i4", st.sampled_from([(2,), (3, 1), (1, 2)]), elements=index) if length else index
        )
        items += [None] * draw(st.booleans()) + [draw(st.one_of(st.slices(length), index, gathered))]
    return (*items, ...) if draw(st.booleans()) else tuple(items)


@MANY
@given(st.data(), arrays(SHAPES))
def test_reads(data: Any, x: Any) -> None:
    key = data.draw(keys(x.shape))
    on_device = tuple(vsip.asarray(item) if isinstance(item, np.ndarray) else item for item in key)
    assert_same(vsip.asarray(x)[key], x[key])
    assert_same(vsip.asarray(x)[on_device], x[key])


def draw_view(data: Any, x: Any) -> Any:
    """A function of a module and an array."""
    key = data.draw(hnp.basic_indices(x.shape, allow_newaxis=True))
    order = data.draw(st.permutations(range(x.ndim)))
    lengths = data.draw(st.sampled_from([(-1,), (-1, 2), (2, -1), (*x.shape, 1), x.shape[::-1]]))
    views = [
        lambda m, x: x[key] if np.ndim(x[key]) else x,
        lambda m, x: m.permute_dims(x, order),
        lambda m, x: x.reshape(lengths) if x.size and x.size % 2 == 0 else x,
        lambda m, x: x.ravel() if x.ndim else x,
        lambda m, x: m.flip(x) if x.ndim else x,
        lambda m, x: x.imag if x.dtype.kind == "c" else x.real,
    ]
    return data.draw(st.sampled_from(views))


@MANY
@given(st.data(), arrays(FULL_SHAPES, SAMPLE_TYPES))
def test_programs_of_views_and_writes(data: Any, x: Any) -> None:
    theirs, ours, earlier = [x], [vsip.asarray(x)], []
    for seed in range(8):
        chosen = data.draw(st.integers(0, len(theirs) - 1))
        their, our = theirs[chosen], ours[chosen]
        earlier.append((our + 1, their + 1))
        action = data.draw(st.sampled_from(["view", "view", "assign", "fill", "update", "shift"]))
        if action == "view":
            view = draw_view(data, their)
            theirs.append(view(np, their))
            ours.append(view(vsip, our))
        elif action in ("assign", "fill"):
            key = data.draw(keys(their.shape))
            their[key] = our[key] = (
                seed if action == "fill" else noise(seed, np.shape(their[key]), their.dtype)
            )
        elif action == "update":
            update = data.draw(st.sampled_from([operator.iadd, operator.isub]))
            assert update(our, vsip.flip(our)) is our
            update(their, np.flip(their))
        elif their.ndim:
            our[1:] += our[:-1]
            their[1:] += their[:-1]
    assert_same(ours, theirs)
    for pending, expected in earlier:
        assert_same(pending, expected)


def test_a_write_is_in_place_among_views() -> None:
    x = vsip.zeros((64, 1 << 14)).eval()
    rows, before = list(x), x.device.stats()["peak_bytes"]
    for number, row in enumerate(rows):
        row += number
    assert x[:, 5].tolist() == list(range(64))
    assert x.device.stats()["peak_bytes"] <= max(before, x.device.stats()["bytes_in_use"] + x.nbytes // 2)


def test_elements_are_numbers() -> None:
    x = vsip.asarray([1, 2, 3])
    x[0], x[2] = x[2], x[0]
    total = first = x.sum()
    total += 0.5
    cell = alias = vsip.asarray(1)
    cell += 1
    assert (x.tolist(), float(first), float(total), int(alias)) == ([3, 2, 1], 6, 6.5, 2)


@pytest.mark.parametrize(
    "number",
    [
        lambda m, x: x.sum().real,
        lambda m, x: x[0].imag,
        lambda m, x: x.sum().copy(),
        lambda m, x: x[0].astype("c8"),
        lambda m, x: x.sum(dtype="c8"),
        lambda m, x: m.clip(abs(x[0]), 0, 1),
        lambda m, x: m.round(abs(x[0]), 2),
        lambda m, x: m.take(x, 1),
        lambda m, x: pickle.loads(pickle.dumps(x[0])),
    ],
)
def test_what_is_made_of_a_number_is_a_number(number: Any) -> None:
    x = noise(1, 3, "c16")
    total = first = number(vsip, vsip.asarray(x))
    total += 1
    assert_same(first, number(np, x), 4)


def test_integers_repeat_lists_and_are_keys() -> None:
    count = (vsip.arange(5) > 1).sum()
    assert ([0] * count, count * (1, 2), {3: "a"}[count]) == ([0, 0, 0], (1, 2) * 3, "a")  # type: ignore[index]
    with pytest.raises(TypeError, match="hash"):
        hash(vsip.asarray(3))


def test_a_computed_index_makes_a_view() -> None:
    def program(m: Any) -> Any:
        x = m.asarray(noise(1, (3, 4)))
        for row in m.arange(3):
            x[row][0] = row
        column = x[:, x[0].argmax()]
        column *= 2
        x[m.round(x[2, 0] / 2).astype(int)].real[1:] = 7
        x.conj()[0, 0] = 8
        return x, column

    assert_same(program(vsip), program(np))


def test_one_element_at_a_computed_index_stays_lazy() -> None:
    x = vsip.arange(9.0).eval()
    before = x.device.stats()["launches"]
    peak = x[x.argmax()]
    assert x.device.stats()["launches"] == before and peak == 8


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8"])
def test_indices_count_from_the_end_once(dtype: str) -> None:
    x, limits = vsip.arange(5), np.iinfo(dtype)
    assert x[vsip.asarray([-5, -1, 0, 4], dtype)].tolist() == [0, 4, 0, 4]
    for index in (-6, 5, limits.min, limits.max):
        with pytest.raises(IndexError, match=f"index {index} "):
            x[vsip.asarray([0, index], dtype)].tolist()


def test_views_that_repeat_refuse_writes() -> None:
    x = vsip.ones((3, 3))
    for view in (vsip.broadcast_to(x, (2, 3, 3)), sliding_window_view(x, (2, 2)), x.diagonal(), x.imag):
        with pytest.raises(ValueError, match="read-only"):
            view[0] += 1
    assert x.sum() == 9


def test_an_update_keeps_its_type_and_its_shape() -> None:
    x = vsip.arange(3)
    with pytest.raises(TypeError, match="float64 cannot be stored in place in an array of int64"):
        x /= 2
    with pytest.raises(ValueError, match="in place"):
        x += vsip.ones((2, 3), int)


def test_bad_indices_raise_and_write_nothing() -> None:
    x = vsip.arange(6).reshape(2, 3)
    for key in (2, (0, -4), [2], ([0], [3]), (0, 0, 0), 1.5, "a", [True], (..., ...), vsip.asarray([-3])):
        with pytest.raises(IndexError):
            x[key].tolist()
        with pytest.raises(IndexError):
            x[key] = 9
    with pytest.raises(IndexError):
        as_strided(x, (7,), (8,))
    assert x.sum() == 15


@given(st.data(), arrays())
def test_windows(data: Any, x: Any) -> None:
    axis = data.draw(axes_of(x))
    width = data.draw(st.integers(1, x.shape[axis]))
    assert_same(sliding_window_view(x, width, axis), np.lib.stride_tricks.sliding_window_view(x, width, axis))

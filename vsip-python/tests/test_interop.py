"""NumPy's protocols, DLPack on the host, and text."""

import copy
import gc
import pickle
import weakref
from typing import Any

import numpy as np
import pytest
import vsip
from common import SHAPES, arrays, assert_same
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp


class LegacyProducer:
    """One from before DLPack had versions."""

    def __init__(self, array: Any) -> None:
        self.array, self.__dlpack_device__ = array, array.__dlpack_device__

    def __dlpack__(self, stream: None = None) -> Any:
        return self.array.__dlpack__()


@given(st.data(), arrays(SHAPES))
def test_any_view_comes_in_and_goes_out(data: Any, x: Any) -> None:
    x = np.asarray(x[data.draw(hnp.basic_indices(x.shape))]).T
    swapped = x.astype(x.dtype.newbyteorder())
    for ours in (
        vsip.asarray(x),
        vsip.asarray(swapped),
        vsip.from_dlpack(x),
        vsip.from_dlpack(LegacyProducer(x)),
    ):
        assert_same([ours, pickle.loads(pickle.dumps(ours)), copy.deepcopy(ours)], [x] * 3)
    np.testing.assert_array_equal(
        np.from_dlpack(LegacyProducer(vsip.asarray(x, device="cpu"))), x, strict=True
    )


@pytest.mark.parametrize("convert", [vsip.asarray, vsip.from_dlpack])
def test_a_later_write_to_the_source_changes_no_result(convert: Any) -> None:
    vsip_ones = vsip.ones(8, device="cpu")
    source = np.arange(8.0)
    x, fir, target = convert(source, device="cpu"), vsip.signal.Fir(vsip_ones[:2]), vsip_ones * 0
    target[:] = x
    results = [x * 2, x + vsip_ones, x.copy(), x.sum(), x[3], x[[1, 2]], vsip.concat([x]), fir(x), target]
    results.append(vsip.grad(lambda w: (w * x).sum().to_device(None))(vsip_ones))
    old = source.copy()
    source[:] = -1
    assert_same(
        results,
        [old * 2, old + 1, old, old.sum(), old[3], old[[1, 2]], old, np.convolve(old, [1, 1])[:8], old, old],
    )
    assert fir(vsip_ones)[0] == 8


def test_dlpack_shares_memory_and_keeps_it_alive() -> None:
    source = np.arange(8.0)
    x, alive = vsip.from_dlpack(source), weakref.ref(source)
    assert np.shares_memory(np.asarray(x), source)
    source[0] = 9
    with pytest.raises(ValueError, match="another library"):
        x[1:] += 1
    del source
    assert x[0] == 9 and alive() is not None
    del x
    vsip.zeros(1)
    gc.collect()
    assert alive() is None


def test_memory_that_we_lend_is_shared_with_its_array_and_nothing_else() -> None:
    x = vsip.arange(5000.0, device="cpu").eval()
    twin, earlier, view = x.copy(), x * 2, x[1::2]
    lent, part = np.from_dlpack(x), np.from_dlpack(x[1:])
    later = x * 2
    lent[1] = -1
    x[2:4] += 10
    x *= 2
    assert lent[:4].tolist() == x[:4].tolist() == [0, -2, 24, 26] and part[0] == view[0] == -2
    assert (twin[1], earlier[1], later[1]) == (1, 2, 2)
    del lent, part
    assert vsip.explain(x + 1).kernel_count == 1
    with pytest.raises(BufferError, match="needs a copy"):
        np.from_dlpack(view, copy=False)


def test_frozen_memory_fuses() -> None:
    source = np.arange(8.0)
    x = vsip.from_dlpack(source, frozen=True)
    before = x.device.stats()["launches"]
    assert (x * 2 + 1).sum() == 64
    assert x.device.stats()["launches"] - before == 1


def test_what_numpy_reads_stays_as_it_was_and_refuses_writes() -> None:
    x = vsip.arange(5000.0)
    lent, own = np.asarray(x), np.array(x)
    x[:2] = 7
    own[0] = 1
    with pytest.raises(ValueError, match="read-only"):
        lent[0] = 1
    assert (lent[0], own[0], float(x[0])) == (0, 1, 7)


def test_numpys_functions_take_our_arrays() -> None:
    host = np.arange(6.0).reshape(2, 3)
    x = vsip.asarray(host)
    for function in (
        np.sqrt,
        np.sum,
        np.mean,
        np.std,
        np.cumsum,
        np.argmax,
        lambda x: host * x,
        lambda x: host.T @ x,
    ):
        assert isinstance(function(x), vsip.Array)
        assert_same(function(x), function(host), 4)
    np.testing.assert_array_equal(np.add.accumulate(x), np.add.accumulate(host))
    host += x
    np.multiply(x, 2, out=x)
    assert_same(x, host)
    with pytest.raises(TypeError):
        np.add.at(x, [0], 1)


def test_what_no_array_can_hold_is_refused() -> None:
    for data in (["a"], [None], np.zeros(2, "M8[s]"), np.ma.masked_array([1])):
        with pytest.raises(TypeError):
            vsip.asarray(data)
    with pytest.raises(ValueError, match="without a copy"):
        vsip.asarray([1], copy=False)


def test_text() -> None:
    x = vsip.asarray([[1.5, 2], [3, 4]], "f4", device="cpu")
    assert repr(x) == "Array([[1.5, 2. ],\n       [3. , 4. ]], dtype=float32)"
    assert (str(x.sum()), f"{x.mean():.1f}") == ("10.5", "2.6")
    assert str(vsip.arange(3000).reshape(3, -1)) == str(np.arange(3000).reshape(3, -1))
    assert "999999999999]" in repr(vsip.arange(10**12))
    assert "cannot be read" in repr(x[vsip.asarray([5], device="cpu")])

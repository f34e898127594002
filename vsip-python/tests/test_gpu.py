"""DLPack with PyTorch, CuPy and JAX, and forks, on a GPU. It runs without pytest too, as a script."""

import gc
import os
import unittest
import warnings
from importlib.util import find_spec
from typing import Any

import numpy as np
import vsip

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
LENGTH = 1 << 24
# Some tens of milliseconds, so that a missing wait would show.
CYCLES = 50_000_000


def needs(module: str) -> Any:
    has_gpu = len(vsip.__array_namespace_info__().devices()) > 1
    return unittest.skipUnless(has_gpu and find_spec(module), f"it needs a GPU and {module}")


def slow_twos() -> vsip.Array:
    """A long kernel, whose result nothing has waited for."""
    x = vsip.arange(LENGTH, dtype="f8", device="cuda")
    for _ in range(20):
        x = vsip.sin(x)
    return ((x < 5).astype("f4") + 1).eval()


@needs("torch")
class WithTorch(unittest.TestCase):
    def setUp(self) -> None:
        import torch

        self.torch = torch

    def test_memory_is_shared_both_ways(self) -> None:
        tensor = self.torch.arange(12.0, device="cuda").reshape(3, 4)
        self.assertEqual(self.torch.from_dlpack(vsip.from_dlpack(tensor)).data_ptr(), tensor.data_ptr())
        self.assertEqual((vsip.from_dlpack(tensor.T[1:]) + 1).tolist(), (tensor.T[1:] + 1).tolist())
        x = vsip.ones(4, "c8", device="cuda") * 1j
        first, second = self.torch.from_dlpack(x), self.torch.from_dlpack(x)
        self.assertEqual((first.data_ptr(), first.tolist()), (second.data_ptr(), [1j] * 4))

    def test_writes_to_what_we_lend_show_on_both_sides_and_change_no_result(self) -> None:
        x = slow_twos()
        earlier, tensor = x + 1, self.torch.from_dlpack(x)
        later = x + 1
        with self.torch.cuda.stream(self.torch.cuda.Stream()):
            self.torch.cuda._sleep(CYCLES)
            tensor.fill_(5)
        x[1:] += 1
        self.assertEqual((tensor[:2].tolist(), float(earlier.mean()), float(later.mean())), ([5, 6], 3, 3))

    def test_we_wait_for_its_stream_and_later_writes_change_nothing(self) -> None:
        for convert in (vsip.from_dlpack, vsip.asarray):
            with self.torch.cuda.stream(self.torch.cuda.Stream()):
                tensor = self.torch.zeros(LENGTH, device="cuda")
                for level in (1, 2):
                    self.torch.cuda._sleep(CYCLES)
                    tensor.fill_(level)
                    pending = (convert(tensor) * 2 + 1).mean()
                    tensor.fill_(-1)
                    self.torch.cuda.synchronize()
                    self.assertEqual(float(pending), 2 * level + 1)

    def test_a_loan_sees_the_writes_that_came_before_its_use(self) -> None:
        tensor = self.torch.zeros(LENGTH, device="cuda")
        x = vsip.from_dlpack(tensor)
        for level in (1, 2):
            self.torch.cuda._sleep(CYCLES)
            tensor.fill_(level)
            self.assertEqual(float(x.min()), level)

    def test_its_stream_waits_for_ours_and_ours_for_its_reads(self) -> None:
        for stream in [self.torch.cuda.default_stream(), self.torch.cuda.Stream()] * 2:
            with self.torch.cuda.stream(stream):
                tensor = self.torch.from_dlpack(slow_twos())
                early = tensor.min()
                self.torch.cuda._sleep(CYCLES)
                late = tensor.min()
                del tensor
                vsip.eval([vsip.zeros(LENGTH, "f4", device="cuda") - k for k in range(3)])
                self.assertEqual((early.item(), late.item()), (2, 2))


@needs("cupy")
class WithCupy(unittest.TestCase):
    def test_memory_is_shared_in_the_order_of_its_stream(self) -> None:
        import cupy

        for _ in range(2):
            with cupy.cuda.Stream(non_blocking=True):
                theirs = cupy.from_dlpack(slow_twos()) + 1
                self.assertEqual(cupy.from_dlpack(vsip.from_dlpack(theirs)).data.ptr, theirs.data.ptr)
                pending = vsip.from_dlpack(theirs[::2]) * 2 + 1
                theirs.fill(0)
                self.assertEqual((float(pending.min()), float(pending.max())), (7, 7))
            gc.collect()

    def test_its_arrays_are_operands(self) -> None:
        import cupy

        x = vsip.ones(3, device="cuda") + cupy.arange(3)
        self.assertEqual(vsip.signal.lfilter(cupy.ones(2), 1, x).tolist(), [1, 3, 5])


@needs("jax")
class WithJax(unittest.TestCase):
    def test_memory_is_shared_both_ways(self) -> None:
        import jax.numpy as jnp

        theirs = jnp.from_dlpack(slow_twos()) + 1
        ours = vsip.from_dlpack(theirs, frozen=True)
        self.assertEqual(jnp.from_dlpack(ours).unsafe_buffer_pointer(), theirs.unsafe_buffer_pointer())
        self.assertEqual((float(ours.min()), float(vsip.asarray(theirs).max())), (3, 3))


@needs("numpy")
class Alone(unittest.TestCase):
    def test_numpy_gets_a_copy(self) -> None:
        x = vsip.arange(4, device="cuda") * 2
        self.assertEqual(np.asarray(x).tolist(), [0, 2, 4, 6])
        self.assertRaises(ValueError, np.asarray, x, copy=False)
        self.assertIn("device='cuda:0'", repr(x))

    def test_a_forked_child_works_on_the_cpu_and_says_why_not_on_the_gpu(self) -> None:
        x = slow_twos()
        with warnings.catch_warnings(action="ignore"):
            child = os.fork()
        if child == 0:
            status = 1
            try:
                self.assertEqual(float(vsip.ones(LENGTH).sum()), LENGTH)
                for use in (
                    lambda: float(x.sum()),
                    lambda: vsip.ones(9, device="cuda").eval(),
                    lambda: x + vsip.ones(1),
                ):
                    self.assertRaisesRegex(RuntimeError, "forked", use)
                status = 0
            finally:
                os._exit(status)
        self.assertEqual((os.waitpid(child, 0)[1], float(x.mean())), (0, 2))


if __name__ == "__main__":
    unittest.main()

"""Losses with their gradients, under PyTorch and JAX. A loss takes its library's namespace first."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from .jobs import Array, power
from .timing import ON_GPU, SHRINK, optional, random, random_complex, report, xp

torch, jax = optional("torch", "PyTorch"), optional("jax", "JAX")


def robust(library: Any, x: Array, y: Array) -> Array:
    return library.log1p((library.tanh(x) - y) ** 2).mean()


def filter_error(library: Any, taps: Array, x: Array, y: Array) -> Array:
    if library is torch:
        filtered = torch.conv1d(x[None, None], taps.flip(0)[None, None])[0, 0]
    else:
        filtered = library.convolve(x, taps, "valid")
    return ((filtered - y[31:]) ** 2).mean()


def sharpness(library: Any, phases: Array, echoes: Array) -> Array:
    return (power(library.fft.fft(echoes * library.exp(1j * phases))) ** 2).mean()


def table_error(library: Any, table: Array, positions: Array, y: Array) -> Array:
    lower = positions.int() if library is torch else positions.astype("int32")
    values = table[lower] + (positions - lower) * (table[lower + 1] - table[lower])
    return ((values - y) ** 2).mean()


def layer(library: Any, weights: Array, bias: Array, features: Array) -> Array:
    if library is torch:
        images, dtype = features.permute(0, 3, 1, 2), features.dtype
        sums = torch.conv2d(images, weights.to(dtype), bias.to(dtype), padding=1)
        return sums.relu().sum(dtype=torch.float32)
    taps, axes = weights.astype(features.dtype), ("NHWC", "OIHW", "NHWC")
    sums = jax.lax.conv_general_dilated(features, taps, (1, 1), "SAME", dimension_numbers=axes)
    return library.maximum(sums + bias, 0).sum()


def report_gradient(case: str, loss: Callable[..., Array], count: int, *arrays: Array) -> None:
    """Time the loss with its gradient by the first `count` arrays."""
    if torch:
        tensors = [torch.from_dlpack(x).requires_grad_(k < count) for k, x in enumerate(arrays)]
        forms = {"PyTorch": partial(loss, torch)}
        # Its compiler fails on the backward pass of complex numbers.
        if ON_GPU and not any(tensor.is_complex() for tensor in tensors):
            torch.compiler.reset()
            forms["torch.compile"] = torch.compile(lambda *operands: loss(torch, *operands), dynamic=False)
        for peer, form in forms.items():
            report(case, peer, lambda form: torch.autograd.grad(form(*tensors), tensors[:count]), form)
    if jax:
        jnp = import_module("jax.numpy")
        both = jax.jit(jax.value_and_grad(partial(loss, jnp), tuple(range(count))))
        operands = [jnp.from_dlpack(x) for x in arrays]
        report(case, "JAX", lambda: tuple(jax.tree.leaves(both(*operands))))


def run() -> None:
    count = (1 << 24) // SHRINK
    x, y = random(2, count)
    report_gradient("a robust loss, by its samples", robust, 1, x, y)
    report_gradient("a filter's error, by its 32 taps", filter_error, 1, random(32), x, y)
    echoes = random_complex(count // 1024, 1024)
    report_gradient("an image's sharpness, by 1024 phases", sharpness, 1, random(1024), echoes)
    report_gradient("interpolation, by a table of 4096", table_error, 1, random(4096), (x + 1) * 2047, y)
    features = random(16 // SHRINK, 128, 128, 64).astype(xp.float16 if ON_GPU else xp.float32)
    case = "a layer of 64 channels, by its weights and features"
    report_gradient(case, layer, 3, random(64, 64, 3, 3), random(64), features)

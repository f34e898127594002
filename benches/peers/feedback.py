"""The loops as plain CUDA kernels, and the PLL in JAX. On the CPU they have their peers in Rust."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from .timing import ON_GPU, random, random_complex, report, xp

LANES = 4096
WARP = 32
PLAIN = "plain CUDA kernel"


def launch(name: str, blocks: int, threads: int, *arguments: Any) -> Any:
    """A function that launches one of the kernels."""
    kernel = xp.RawKernel((Path(__file__).parent / "kernels/feedback.cu").read_text(), name, ("--std=c++17",))
    typed = tuple(np.int32(own) if isinstance(own, int) else own for own in arguments)
    return lambda: kernel((blocks,), (threads,), typed)


def thread_each(name: str, *arguments: Any) -> Any:
    return launch(name, LANES // WARP, WARP, *arguments)


def pll() -> None:
    jax, jnp = import_module("jax"), import_module("jax.numpy")

    def step(state: Any, sample: Any) -> Any:
        y = sample * jnp.exp(-1j * state[0])
        rate = state[1] + y.real * y.imag * 0.001
        return (state[0] + rate + y.real * y.imag * 0.05, rate), y

    x, case = random_complex(2000, LANES), f"PLL, {LANES} × 2000"
    report(case, PLAIN, thread_each("pll", x, xp.empty_like(x), 2000, 2000, 1))
    report(f"{case}, lanes in columns", PLAIN, thread_each("pll", x, xp.empty_like(x), 2000, 1, LANES))
    scan = jax.jit(lambda x: jax.lax.scan(step, (jnp.zeros(LANES), jnp.zeros(LANES)), x, unroll=8)[1])
    report(f"{case}, lanes in columns", "JAX", scan, jnp.from_dlpack(x))


def qpsk() -> None:
    """Every lane has the same samples, as in the suite."""
    x = xp.tile(random_complex(8000), (LANES, 1))
    symbols, counts = xp.empty((LANES, 8000 // 3 + 1), "c8"), xp.empty(LANES, "i4")
    report(f"QPSK, {LANES} × 2000 symbols", PLAIN, thread_each("qpsk", x, symbols, counts, 8000))


def viterbi() -> None:
    choices, bits = xp.empty((LANES, 1280), "u8"), xp.empty((LANES, 1280), "u1")
    forward = launch("viterbi_forward", LANES, 64, random(LANES, 1280, 2), choices, 1280)
    backward = thread_each("viterbi_backward", choices, bits, 1280)
    report(f"Viterbi, {LANES} × 1280 bits", PLAIN, lambda: (forward(), backward()))


def kalman() -> None:
    parts = np.eye(4) + np.eye(4, k=2), 0.01 * np.eye(4), np.eye(2, 4), np.eye(2)
    model = xp.asarray(np.concatenate([part.ravel() for part in parts]), "f4")
    arguments = model, random(LANES, 1000, 2), xp.empty((LANES, 1000, 4), "f4"), 1000
    report(f"Kalman, {LANES} × 1000", PLAIN, thread_each("kalman", *arguments))


def gps() -> None:
    codes, starts = xp.sign(random(LANES, 1023)), xp.tile(xp.array([2000, 500], "f4"), LANES)
    arguments = random_complex(20, 4096), codes, starts, xp.empty((LANES, 20), "f4"), 20
    report(f"GPS tracking, {LANES} × 20 ms", PLAIN, launch("gps", LANES, 256, *arguments))


def run() -> None:
    if ON_GPU:
        for job in pll, qpsk, viterbi, kalman, gps:
            job()

"""The applications that need no stream, compiled by JAX. They take the inputs of `applications.py`."""

from typing import Any

import jax
import jax.numpy as jnp

Array = Any


def abs2(z: Array) -> Array:
    return z.real**2 + z.imag**2


def radar(cube: Array, replica: Array, window: Array, ring: Array) -> tuple[Array, ...]:
    """It gives a mask of the detections, since a compiled function cannot list them."""
    _, pulses, samples = cube.shape
    x = jnp.fft.ifft(jnp.fft.fft(cube) * jnp.fft.fft(replica, samples).conj())
    x = x[..., : samples - replica.size + 1]
    x = x[:, 2:] - 2 * x[:, 1:-1] + x[:, :-2]
    power = abs2(jnp.fft.fft(x * window[:, None], pulses, axis=1))
    rows, columns = (side // 2 for side in ring.shape)

    def around(maps: Array) -> Array:
        wrapped = jnp.pad(maps, ((0, 0), (rows, rows), (0, 0)), "wrap")[:, None]
        padding = ((0, 0), (columns, columns))
        sums = jax.lax.conv_general_dilated(wrapped, ring[None, None], (1, 1), padding, precision="highest")
        return sums[:, 0]

    threshold = around(power) * (1e-6 ** (-1 / around(jnp.ones_like(power[:1, :1]))) - 1)
    return power, threshold, power > threshold


def welch(x: Array, window: Array) -> tuple[Array, ...]:
    halves = x.reshape(-1, window.size // 2)
    frames = jnp.concatenate([halves[:-1], halves[1:]], axis=1)
    density = jnp.fft.fftshift(abs2(jnp.fft.fft(frames * window)) / (window**2).sum(), axes=1)
    return density.mean(axis=0), 10 * jnp.log10(density)


def mvdr(x: Array, steering: Array, source: int) -> tuple[Array, ...]:
    _, sensors, snapshots = x.shape
    covariance = jnp.matmul(x, x.conj().mT, precision="highest") / snapshots
    loading = 1e-4 * jnp.trace(covariance, axis1=1, axis2=2).real / sensors
    lower = jnp.linalg.cholesky(covariance + loading[:, None, None] * jnp.eye(sensors))
    whitened = jax.scipy.linalg.solve_triangular(lower, steering, lower=True)
    spectrum = 1 / abs2(whitened).sum(axis=1)
    weights = jax.scipy.linalg.solve_triangular(lower, whitened, lower=True, trans="C") * spectrum[:, None]
    return weights, spectrum, (weights[:, :, source, None].conj() * x).sum(axis=1)


def channelizer(x: Array, taps: Array) -> Array:
    depth, channels = taps.shape
    steps = x.size // channels
    rows = jnp.pad(x, (depth * channels - 1, 0))[: (steps + depth - 1) * channels].reshape(-1, channels)
    branches = sum(taps[p] * rows[depth - 1 - p :, ::-1][:steps] for p in range(depth))
    return jnp.fft.ifft(branches, axis=1, norm="forward")

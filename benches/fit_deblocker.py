"""Fits the deblocker's weights, to be kept as vsip-video/src/deblock/weights.f32.

Name a dozen videos and a hundred pictures or so, of many kinds. deblocker_cases.py cuts short
clips from them, adds drawings, and codes them all. It needs OpenCV, and ffmpeg with libx264.
The fit needs JAX and Optax. It starts from seeded random weights, and its result is the whole file.

`filtered` is the filter of shrink.rs, less its bound of one step, which is seldom reached. The
mean across frames that follows it is not fitted.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax
from deblocker_cases import pairs
from numpy.typing import NDArray
from scipy.fft import dct

Floats = NDArray[np.float32]
Images = TypeVar("Images", Floats, jax.Array)

SHIFTS = [(1, 3), (3, 6), (6, 1)]
TAPER = np.array([0.35, 0.62, 0.87, 1, 1, 0.87, 0.62, 0.35], np.float32)
KNEE, LEAK, HIDDEN = 0.25, 0.125, 16
# The shape of each array in a set of weights, and the mean and the spread that it starts with.
PARTS = [
    ((HIDDEN, 64), 0.0, 0.3),
    ((HIDDEN,), 0.0, 0.0),
    ((HIDDEN, HIDDEN), 0.0, 0.25),
    ((HIDDEN,), 0.05, 0.0),
    ((64, HIDDEN), 0.0, 0.005),
    ((64,), 0.25, 0.0),
    ((64,), -0.25, 0.0),
    ((64,), 0.8, 0.0),
    ((3, 64), 0.0, 0.0),
]
# The descent is quicker with the measures of damage about their usual values, and scaled down.
CENTRING = np.array([[1, -0.25, -0.05, -0.15], [0, 0.5, 0, 0], [0, 0, 0.5, 0], [0, 0, 0, 0.5]], np.float32)
# The share of each set for a frame that was coded alone, with a middling step.
CODED_ALONE = np.array([1, 0.4, 1, 1], np.float32)
CROP, BATCH = 72, 24
# Added to the share of its error that a case loses, or one that loses none would count without bound.
MIN_SHARE = 0.015

COSINES = dct(np.eye(8, dtype=np.float32), norm="ortho", axis=0)
BASIS = np.kron(COSINES, COSINES)
ORDERS = np.add.outer(np.arange(8), np.arange(8)).ravel()
IS_DETAIL = (ORDERS > 0).astype(np.float32)


@dataclass
class Case:
    clean: NDArray[np.uint8]
    coded: NDArray[np.uint8]
    # For each frame: its threshold, and then the share of each set of weights.
    damage: Floats
    error: float


def blocks(images: Images) -> Images:
    count, height, width = images.shape
    parts = images.reshape(count, height // 8, 8, width // 8, 8).swapaxes(2, 3)
    return parts.reshape(count, height // 8, width // 8, 64)


def images(blocks: jax.Array) -> jax.Array:
    count, rows, columns, _ = blocks.shape
    parts = blocks.reshape(count, rows, columns, 8, 8).swapaxes(2, 3)
    return parts.reshape(count, rows * 8, columns * 8)


def damage(clip: NDArray[np.uint8]) -> Floats:
    """As damage.rs judges a clip that is sure to have blocks at the origin."""
    height, width = (np.array(clip.shape[1:]) // 8 - 2) * 8
    magnitudes, carried, rows = np.arange(1, 128), np.zeros((2, 129)), []

    def deficits(tails: NDArray[np.float64]) -> NDArray[np.float64]:
        on_grid, off_grid = tails[:, 1:] / tails[0, 0] + 3e-4
        return np.asarray(np.log(off_grid / on_grid))

    for frame in clip.astype(np.float32):
        views = np.stack([frame[y : y + height, x : x + width] for y, x in [(0, 0), (3, 5)]])
        high = np.abs(blocks(views) @ BASIS[ORDERS >= 5].T).reshape(2, -1)
        bins = (high.clip(0, 127) + 0.5).astype(np.uint8)
        counts = np.stack([np.bincount(row, minlength=129) for row in bins])
        tails = counts[:, ::-1].cumsum(1)[:, ::-1].astype(float)
        own = deficits(tails)[1]
        carried = 0.95 * carried + tails * np.clip(own, 0.03, 0.5) ** 2
        parts = np.clip(deficits(carried)[1:] / 0.014 - magnitudes.clip(max=8), 0, 1)
        zone = np.minimum.accumulate(parts).sum()
        left = carried[1, min(int(zone) + 2, 128)] / carried[0, 0]
        step = max(1.17 * zone * (1 + 3 / (1 + left / 8e-5)), 1)
        shares = [1, np.log2(step) / 4 - 0.75, own / 2, max(own, deficits(carried)[1])]
        rows.append([2.1 * step**0.62, *np.clip(shares, 0, 1)])
    return np.array(rows, np.float32)


def filtered(weights: jax.Array, crop: jax.Array) -> jax.Array:
    """The crop, which is in thresholds, less a block on every side."""
    ends = np.cumsum([np.prod(shape) for shape, _, _ in PARTS])[:-1]
    parts = [part.reshape(spec[0]) for part, spec in zip(jnp.split(weights, ends), PARTS, strict=True)]
    first, first_bias, second, second_bias, last, last_bias, slopes, kept, others = parts

    size = CROP - 8
    shifted = jnp.stack([crop[y : y + size, x : x + size] for y, x in SHIFTS])
    coefficients = blocks(shifted) @ BASIS.T
    inverses = IS_DETAIL / (jnp.abs(coefficients) + KNEE)
    sizes = jnp.abs(coefficients) * inverses
    hidden = jax.nn.leaky_relu(sizes @ first.T + first_bias, LEAK)
    hidden = jax.nn.leaky_relu(hidden @ second.T + second_bias, LEAK)
    outputs = hidden @ last.T + last_bias
    gains = jax.nn.relu(1 - (outputs + slopes * sizes) * inverses)
    trust = jnp.exp(outputs[..., :1].clip(-8, 8)) * np.outer(TAPER, TAPER).ravel()

    def total(terms: jax.Array) -> jax.Array:
        moved = zip(images(terms), SHIFTS, strict=True)
        return jnp.stack([image[8 - y : size - y, 8 - x : size - x] for image, (y, x) in moved]).sum(0)

    coded = crop[None, 8:size, 8:size]
    shrunk = total((coefficients * gains) @ BASIS * trust) / total(trust)
    sent, change = blocks(coded) @ BASIS.T, blocks(shrunk - coded) @ BASIS.T
    signed = sent * IS_DETAIL / (jnp.abs(sent) + KNEE)
    sizes = jnp.abs(signed)
    change = change * (kept + others[0] * sizes) + signed * (others[1] + others[2] * sizes)
    return (coded + images(change @ BASIS))[0]


def crop(case: Case, random: np.random.Generator) -> tuple[Floats, Floats]:
    """A clean and a coded crop on the grid, turned at random, and their frame's damage."""
    frame = random.integers(len(case.coded))
    top, left = 8 * random.integers((np.array(case.coded.shape[1:]) - CROP) // 8 + 1)
    part = np.s_[frame, top : top + CROP, left : left + CROP]
    pair = np.stack([case.clean[part], case.coded[part]]).astype(np.float32)
    pair = np.rot90(pair, int(random.integers(4)), (1, 2))
    return pair[:, :: random.choice([-1, 1])], case.damage[frame]


def fit(cases: list[Case], steps: int) -> jax.Array:
    """Raises the logarithm of each case's gain, so that one that gains little counts as much."""
    random = np.random.default_rng(0)
    start = np.concatenate([random.normal(mean, spread, shape).ravel() for shape, mean, spread in PARTS])
    weights = jnp.zeros((len(CENTRING), len(start))).at[0].set(start)
    rate = optax.warmup_cosine_decay_schedule(0, 0.01, steps // 30, steps)
    optimiser = optax.chain(optax.clip_by_global_norm(3), optax.adam(rate, b2=0.99))
    state = optimiser.init(weights)

    def loss(
        weights: jax.Array, crops: jax.Array, damage: jax.Array, scales: jax.Array
    ) -> tuple[jax.Array, jax.Array]:
        thresholds, clean = damage[:, :1, None], crops[:, 0, 8:-8, 8:-8]
        mixed = damage[:, 1:] @ CENTRING @ weights
        result = jax.vmap(filtered)(mixed, crops[:, 1] / thresholds) * thresholds
        removed = ((crops[:, 1, 8:-8, 8:-8] - clean) ** 2 - (result - clean) ** 2).mean((1, 2))
        return -(removed * scales).mean(), removed

    def step(
        weights: jax.Array, state: optax.OptState, *batch: Floats
    ) -> tuple[jax.Array, optax.OptState, jax.Array]:
        gradient, removed = jax.grad(loss, has_aux=True)(weights, *batch)
        updates, state = optimiser.update(gradient, state)
        return optax.apply_updates(weights, updates), state, removed

    compiled = jax.jit(step)
    errors = np.array([case.error for case in cases], np.float32)
    # The share of each case's squared error that is removed, as a running mean.
    shares = np.full(len(cases), 0.05, np.float32)
    for number in range(1, steps + 1):
        chosen = random.integers(len(cases), size=BATCH)
        crops, damages = zip(*(crop(cases[k], random) for k in chosen), strict=True)
        scales = 1 / (errors[chosen] * (shares[chosen].clip(0) + MIN_SHARE))
        weights, state, removed = compiled(weights, state, np.stack(crops), np.stack(damages), scales)
        shares[chosen] += 0.03 * (np.asarray(removed) / errors[chosen] - shares[chosen])
        if number % 1000 == 0:
            print(f"step {number}: the median share removed is {np.median(shares):.4f}", flush=True)
    return jnp.matmul(CENTRING, weights)


def weakened(weights: Floats) -> Floats:
    """As fitted, the correction of a frame that was coded alone harms the hard edges of drawings.

    So for such a frame it adds nothing to a coefficient that was sent, and keeps less of the
    change there. The third set is the one that grows with a frame's own deficit.
    """
    result = weights.copy()
    kept_slopes, restored = np.s_[-3 * 64 : -2 * 64], np.s_[-2 * 64 :]
    result[2, kept_slopes] -= 0.25
    result[2, restored] -= (CODED_ALONE @ weights)[restored]
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("output", type=Path)
    parser.add_argument("sources", type=Path, nargs="+", help="videos and pictures")
    parser.add_argument("--steps", type=int, default=16_000)
    args = parser.parse_args()
    if args.steps < 1 or not args.output.parent.is_dir():
        parser.error("it needs a step or more, and a folder that exists for the output")
    cases = []
    for clean, coded in pairs(args.sources, np.random.default_rng(1)):
        error = np.square(coded.astype(np.float32) - clean).mean()
        # A copy that is as good as exact has nothing to teach.
        if error > 0.3:
            cases.append(Case(clean, coded, damage(coded), float(error)))
    print(f"{len(cases)} coded clips", flush=True)
    weakened(np.asarray(fit(cases, args.steps))).astype("<f4").tofile(args.output)


if __name__ == "__main__":
    main()

"""What SciPy lacks: filters for streams, recurrences, gradients and files."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.io.wavfile
import scipy.signal
import vsip
from common import SEEDS, assert_same, noise
from hypothesis import given
from hypothesis import strategies as st
from vsip import Array, signal

SOS, (B, A), TAPS = scipy.signal.butter(4, 0.3, output="sos"), scipy.signal.butter(3, 0.2), noise(0, (2, 9))
CUTS = st.lists(st.integers(0, 60), max_size=4).map(lambda cuts: [0, *sorted(cuts), 60])

STREAMS: dict[str, Any] = {
    "fir": (lambda: signal.Fir(TAPS[0], down=3), lambda x: scipy.signal.lfilter(TAPS[0], 1, x)[:, ::3]),
    "resampler": (
        lambda: signal.Fir(TAPS[0], up=3, down=2),
        lambda x: scipy.signal.upfirdn(TAPS[0], x, 3, 2)[:, :90],
    ),
    "iir": (lambda: signal.Iir(SOS), lambda x: scipy.signal.sosfilt(SOS, x)),
    "linear": (lambda: signal.LinearFilter(B, A), lambda x: scipy.signal.lfilter(B, A, x)),
    "fir bank": (
        lambda: signal.FirBank(TAPS),
        lambda x: np.stack([scipy.signal.lfilter(TAPS[k], 1, x[k]) for k in (0, 1)]),
    ),
    "iir bank": (lambda: signal.IirBank([SOS, SOS]), lambda x: scipy.signal.sosfilt(SOS, x)),
    "delay": (lambda: signal.Delay(7), lambda x: np.pad(x, ((0, 0), (7, 0)))[:, :60]),
    "recurrence": (
        lambda: vsip.Recurrence(lambda level, x: (0.5 * level + x,) * 2, 0.0, 0.0),
        lambda x: scipy.signal.lfilter([1], [1, -0.5], x),
    ),
}


@pytest.mark.parametrize("name", STREAMS)
@given(SEEDS, CUTS)
def test_blocks_join_up_to_the_whole(name: str, seed: int, cuts: list[int]) -> None:
    (make, whole), x = STREAMS[name], noise(seed, (2, 60))
    stream = make()
    stream(x)
    stream.reset()
    outputs = [stream(x[:, start:end]) for start, end in itertools.pairwise(cuts)]
    assert_same(vsip.concat(outputs, 1), whole(x), 256, of_peak=True)


def test_a_channelizer_is_a_bank_of_mixers() -> None:
    x, mixers = noise(1, 40, "c16"), [signal.Oscillator(-k, 4, dtype="c16") for k in range(4)]
    channels = [scipy.signal.lfilter(TAPS[0], 1, x * np.asarray(mixer(40)))[::4] for mixer in mixers]
    assert_same(signal.Channelizer(TAPS[0], 4)(x), np.stack(channels, 1), 64, of_peak=True)


def test_the_state_can_be_moved_to_another_filter() -> None:
    x, first, second = noise(2, 30), signal.Iir(SOS), signal.Iir(SOS)
    first(x[:10])
    second.state = first.state
    assert_same(second(x[10:]), scipy.signal.sosfilt(SOS, x)[10:], 64, of_peak=True)


def test_a_step_sets_its_pace() -> None:
    def changes(state: dict[str, Array], x: Array) -> vsip.Step:
        return vsip.Step({"last": x}, x, emit=x != state["last"], stop=x < 0)

    loop = vsip.Recurrence(changes, {"last": 0}, 0)
    values, count = loop([3, 3, 5, -1, 7])
    assert (values[: int(count)].tolist(), int(loop.state["last"]), bool(loop.stopped)) == (
        [3, 5, -1],
        -1,
        True,
    )


def test_a_step_that_branches_says_what_to_write() -> None:
    with pytest.raises(ValueError, match="choose with `where`"):
        vsip.Recurrence(lambda state, x: (x if x > 0 else state, x), 0.0, 0.0)
    with pytest.raises(ZeroDivisionError):
        vsip.Recurrence(lambda state, x: 1 / 0, 0.0, 0.0)


@given(SEEDS)
def test_gradients_are_the_slopes_of_scipys_results(seed: int) -> None:
    def loss(at: dict[str, Any], xp: Any, filters: Any) -> Any:
        y = filters.convolve(at["x"], at["taps"], "same") * xp.exp(1j * at["x"])
        y[::2] *= 2
        return (abs(xp.fft.fft(xp.exp(0.1 * y))[[0, 3, -1]]) ** 2).mean()

    at, step = ({"x": noise(seed + k, 12), "taps": noise(seed + k + 1, 3)} for k in (0, 2))
    value, gradient = vsip.value_and_grad(loss)(at, vsip, signal)
    ahead, behind = (loss({k: at[k] + h * step[k] for k in at}, np, scipy.signal) for h in (1e-6, -1e-6))
    assert float(value) == pytest.approx(loss(at, np, scipy.signal))
    assert sum(float(gradient[k] @ step[k]) for k in at) == pytest.approx((ahead - behind) / 2e-6, 1e-5, 1e-6)


def test_a_loss_may_read_only_what_is_held_constant() -> None:
    assert vsip.grad(lambda x: x * float(vsip.stop_gradient(x)))(3.0) == 3
    with pytest.raises(ValueError, match="stop_gradient"):
        vsip.grad(lambda x: x * float(x))(3.0)


def test_recordings(tmp_path: Path) -> None:
    path, stored = tmp_path / "sound.wav", (1000 * noise(3, (50, 2))).astype("i2")
    scipy.io.wavfile.write(path, 8000, stored)
    samples, info = vsip.io.read(path)
    assert info == (np.dtype("i2"), 50, 2, False, 8000, None)
    assert_same([samples, vsip.io.load(path)], [stored.T / np.float32(32768), stored])
    with vsip.io.Reader(path) as reader:
        assert_same(list(reader.blocks(20, "f8")), np.split(stored.T / 32768, [20, 40], 1))
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.warns(vsip.io.RecordingWarning):
        assert vsip.io.read(path)[0].shape == (2, 48)
    with pytest.raises(FileNotFoundError):
        vsip.io.read(tmp_path / "missing.wav")


def test_saved_files(tmp_path: Path) -> None:
    x = noise(4, (6, 2), "c8")
    vsip.io.save(tmp_path / "x.npy", vsip.asarray(x).T)
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), x.T, strict=True)
    vsip.io.save(tmp_path / "x.sigmf-meta", x[:, 0], 1e6, centre_frequency=1e8)
    samples, info = vsip.io.read(tmp_path / "x.sigmf-meta")
    assert_same(samples[0], x[:, 0])
    assert (info.sample_rate, info.centre_frequency) == (1e6, 1e8)

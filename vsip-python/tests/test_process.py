"""Threads, Ctrl-C, forks, memory, and the loader."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import vsip


def python(script: str, **environment: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-W", "ignore", "-c", f"import os, threading, vsip\n{script}"]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)


def slow(length: int) -> vsip.Array:
    return vsip.sin(vsip.arange(float(length), device="cpu")).sum()


def test_evaluation_releases_the_gil() -> None:
    length = 1 << 20
    while True:
        worker, start, longest = threading.Thread(target=slow(length).eval), time.perf_counter(), 0.0
        last = start
        worker.start()
        while worker.is_alive():
            longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
            time.sleep(0.001)
        longest, whole = max(longest, time.perf_counter() - last), time.perf_counter() - start
        if whole > 0.5:
            break
        length *= 2
    assert longest < whole / 2


def test_threads_write_their_own_rows_of_one_array() -> None:
    x = vsip.zeros((8, 5000))

    def count(row: int) -> None:
        for _ in range(20):
            x[row] += row

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(8)))
    assert x.mean(1).tolist() == [20 * row for row in range(8)]


def test_ctrl_c_ends_a_loop_that_never_reads() -> None:
    script = """
# A job in a shell's background inherits an ignored SIGINT.
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
x = vsip.ones(1 << 16)
try:
    print("started", flush=True)
    while True:
        x = vsip.roll(x, 1) * 0.5 + x * 0.5
except KeyboardInterrupt:
    print(x.mean())
"""
    with python(script) as child:
        assert child.stdout is not None and child.stdout.readline() == "started\n"
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=60)[0] == "1.0\n"
        finally:
            child.kill()


def test_a_child_works_after_a_fork_among_busy_threads() -> None:
    script = """
x = vsip.arange(2.0**18, device="cpu").eval()
def work():
    while True:
        vsip.sin(x).sum().eval()
threading.Thread(target=work, daemon=True).start()
for _ in range(3):
    if os.fork() == 0:
        os._exit(0 if round(float((vsip.sin(x) ** 2 + vsip.cos(x) ** 2).mean()), 9) == 1 else 1)
    print(os.wait()[1], flush=True)
os._exit(0)
"""
    with python(script, RAYON_NUM_THREADS="2") as child:
        assert child.communicate(timeout=60)[0].split() == ["0"] * 3


def test_a_lack_of_memory_can_be_recovered_from() -> None:
    x = vsip.arange(1 << 20) * 2
    x.device.set_memory_limit(x.device.stats()["bytes_in_use"] + (1 << 20))
    try:
        with pytest.raises(MemoryError):
            x.eval()
    finally:
        x.device.set_memory_limit(None)
    assert x.eval()[-1] == 2**21 - 2


def test_a_missing_device_is_named() -> None:
    with pytest.raises(RuntimeError, match=r"(?i)cuda"):
        vsip.zeros(1, device="cuda:99")
    with pytest.raises(ValueError, match="not a device"):
        vsip.zeros(1, device="tpu")


@pytest.mark.parametrize("folder", ["cu13", "cublas"])
def test_the_loader_looks_where_pip_puts_the_extras(tmp_path: Path, folder: str) -> None:
    library = tmp_path / "nvidia" / folder / "lib" / "libcublas.so.12"
    library.parent.mkdir(parents=True)
    # Any library will do, since the survey only loads it.
    library.symlink_to(vsip._core.__file__)
    library.with_suffix(".13").symlink_to(library)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    with python(
        "vsip.show_config()", PYTHONPATH=path, VSIP_CUDA_PATH="", CUDA_HOME="", CUDA_PATH=""
    ) as child:
        assert f"cuBLAS: {library.parent}" in child.communicate(timeout=60)[0]

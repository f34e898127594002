"""Measure vsip and its peers, and rewrite the tables and charts of docs/performance.md.

It builds the benchmarks, and runs them on one thread of the CPU, and on the GPU if nvidia-smi finds
one. The figures of a device or a suite that is not run stay as they are.
"""

import argparse
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from results import Results, furthest, growth, rewrite

BENCHES = Path(__file__).resolve().parent
ROOT = BENCHES.parent
SUITES = [
    "first",
    "limits",
    "arrays",
    "transforms",
    "signals",
    "order",
    "linalg",
    "jobs",
    "fields",
    "rows",
    "toolbox",
    "everyday",
    "gradients",
    "applications",
    "feedback",
    "blocks",
    "loops",
    "iterations",
    "streams",
    "images",
    "video",
    "h264",
    "denoise",
    "deform",
    "calls",
    "statements",
    "files",
    "command",
    "ranks",
    "sweep",
]
# Their cases have one size.
UNSCALED = {"first", "limits", "sweep"}
ONE_THREAD = dict.fromkeys(["RAYON_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")


def build() -> Path:
    features = ["--features", "vsip-bench/mpi"] if shutil.which("mpirun") else []
    subprocess.run(["cargo", "build", "--release", "-p", "vsip-cli", "-p", "vsip-capi"], check=True, cwd=ROOT)
    # vsip picks its instruction set at run time. This gives the same to `Zip` and the plain loops, and leaves
    # the library as a user would build it.
    native = ["-p", "vsip-bench", "--bin", "vsip-bench", *features, "--", "-C", "target-cpu=native"]
    subprocess.run(["cargo", "rustc", "--release", *native], check=True, cwd=ROOT)
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "release")


def commands(programs: Path, suites: list[str], scale: int) -> list[list[str]]:
    ours = [str(programs.resolve() / "vsip-bench"), "--scale", str(scale)]
    suites = [suite for suite in suites if scale == 1 or suite not in UNSCALED]
    alone = [suite for suite in suites if suite != "ranks"]
    listed = [[*ours, *alone]] if alone else []
    if "ranks" in suites and shutil.which("mpirun"):
        listed += [["mpirun", "-n", str(ranks), *ours, "ranks"] for ranks in (1, 2)]
    elif "ranks" in suites:
        print("The ranks are not timed: mpirun is not on the PATH", file=sys.stderr)
    return listed


def measure(log: Path, device: str, scale: int, command: list[str]) -> None:
    """Add each row that the command prints to the log, after the device and the scale."""
    settings = {**os.environ, **ONE_THREAD, "VSIP_DEVICE": device}
    with subprocess.Popen(command, cwd=BENCHES, env=settings, stdout=subprocess.PIPE, text=True) as child:
        for line in child.stdout or []:
            print(line, end="", file=sys.stderr)
            with log.open("a") as rows:
                rows.write(f"{device}\t{scale}\t{line}")
    if child.returncode:
        raise SystemExit(f"{' '.join(command)} failed. The rows so far are in {log}")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES, metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--device", choices=("cpu", "cuda"), help="run on this one alone")
    parser.add_argument("--no-peers", action="store_true", help="leave out the peers in Python")
    parser.add_argument("--growth", action="store_true", help="run each job at ten times its size too")
    parser.add_argument("--programs", type=Path, help="a folder of programs that were built elsewhere")
    parser.add_argument("--log", type=Path, default=ROOT / "target/bench.tsv", help="where the rows go")
    parser.add_argument("--from-log", action="store_true", help="run nothing, and use the rows in the log")
    arguments = parser.parse_args()
    if unknown := [suite for suite in arguments.suites if suite not in SUITES]:
        parser.error(f"there is no suite {unknown[0]}")
    if arguments.from_log and not arguments.log.is_file():
        parser.error(f"there is no log at {arguments.log}")
    if arguments.programs and not (arguments.programs / "vsip-bench").is_file():
        parser.error(f"there is no vsip-bench in {arguments.programs}")
    return arguments


def run(arguments: argparse.Namespace) -> None:
    found = ["cuda", "cpu"] if shutil.which("nvidia-smi") else ["cpu"]
    devices = [arguments.device] if arguments.device else found
    needed = ["matplotlib", "scipy", *(["cupy", "jax", "torch"] if "cuda" in devices else [])]
    if not arguments.no_peers and (missing := [name for name in needed if not find_spec(name)]):
        raise SystemExit(f"Install {', '.join(missing)}, or give --no-peers.")
    programs, log = arguments.programs or build(), arguments.log
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("")
    peers = [suite for suite in arguments.suites if (BENCHES / f"peers/{suite}.py").exists()]
    for device in devices:
        for scale in (1, 10) if arguments.growth else (1,):
            for command in commands(programs, arguments.suites, scale):
                measure(log, device, scale, command)
        if peers and not arguments.no_peers:
            measure(log, device, 1, [sys.executable, "-m", "peers", *peers])


def main() -> None:
    arguments = parse()
    if not arguments.from_log:
        run(arguments)
    results = Results(arguments.log.read_text(), arguments.suites)
    if not results.cases:
        raise SystemExit("Those suites have no cases for this device.")
    print(*furthest(results), *growth(results), sep="\n")
    if arguments.no_peers:
        return print("The docs are unchanged, since their tables need the peers.")
    rewrite(ROOT / "docs/performance.md", results)
    import charts

    charts.draw(ROOT / "docs", results)


if __name__ == "__main__":
    main()

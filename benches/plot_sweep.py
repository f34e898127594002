"""Draw the CSV of the sweep benchmark and its peers. Usage: plot_sweep.py OUT.svg CSV..."""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt

TITLES = {"vadd": "vadd: b + c", "vsma": "vsma: b * 3.4 + c", "fir": "FIR, 16 taps"}

Curve = list[tuple[int, float]]


def read(paths: list[str]) -> dict[str, dict[str, Curve]]:
    """The points of each runner, for each case."""
    curves: dict[str, dict[str, Curve]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        for row in csv.DictReader(Path(path).read_text().splitlines()):
            curves[row["case"]][row["runner"]].append((int(row["elements"]), float(row["microseconds"])))
    return curves


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    curves = read(sys.argv[2:])
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "vsip"})
    figure, panels = plt.subplots(1, len(TITLES), figsize=(11, 4), sharey=True, layout="constrained")
    for panel, (case, title) in zip(panels, TITLES.items(), strict=True):
        for runner, points in curves[case].items():
            style = "o-" if runner.startswith("vsip") else "--"
            panel.loglog(*zip(*points, strict=True), style, markersize=3, label=runner)
        panel.set_xscale("log", base=2)
        panel.set(title=title, xlabel="elements (f32)", xticks=[2**power for power in range(4, 25, 4)])
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("microseconds per statement")
    panels[0].legend()
    figure.savefig(sys.argv[1], metadata={"Date": None} if sys.argv[1].endswith(".svg") else None)


if __name__ == "__main__":
    main()

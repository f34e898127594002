"""The charts of the README and of docs/performance.md."""

from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from results import Results, duration

HEADLINES = {
    "arrays: vsma: b * 3.4 + c": "b * 3.4 + c, 2²⁷ elements",
    "transforms: FFT, product, inverse FFT": "FFT, product, inverse FFT, 8192 × 4096",
    "signals: FIR, 128 taps": "FIR, 128 taps, 2²⁴ samples",
    "signals: FIR, 1024 taps": "FIR, 1024 taps, 2²⁴ samples",
    "applications: radar, 16 × 128 × 9000": "pulse-Doppler radar, 16 × 128 × 9000",
}
SWEPT = {"vadd": "vadd: b + c", "vsma": "vsma: b * 3.4 + c", "fir": "FIR, 16 taps"}
OURS, THEIRS = "#1f6fb5", "#b4b9c0"


def headlines(results: Results) -> Figure:
    figure, panel = plt.subplots(figsize=(8, 2.7), layout="constrained")
    for row, case in enumerate(map(results.of("cuda").__getitem__, HEADLINES)):
        peer, seconds = case.fastest_peer()
        for shift, name, time, colour in ((-0.2, "vsip", case.seconds, OURS), (0.2, peer, seconds, THEIRS)):
            bar = panel.barh(row + shift, time / case.seconds, 0.38, color=colour)
            panel.bar_label(bar, [f"{name} {duration(time)}"], padding=4, fontsize=8)
    panel.set_yticks(range(len(HEADLINES)), HEADLINES.values())
    panel.set_xlabel("time over vsip's, for the fastest peer on an H100 (shorter is better)")
    panel.invert_yaxis()
    panel.margins(x=0.17)
    panel.spines[["top", "right"]].set_visible(False)
    return figure


def sweep(results: Results) -> Figure:
    figure, panels = plt.subplots(1, len(SWEPT), figsize=(11, 4), sharey=True, layout="constrained")
    for panel, (swept, title) in zip(panels, SWEPT.items(), strict=True):
        for device, ours, peer in (("cuda", "vsip, GPU", "CuPy"), ("cpu", "vsip, CPU", "plain loop")):
            named = results.of(device, "sweep").items()
            cases = {int(name.split()[1]): case for name, case in named if name.split()[0] == swept}
            panel.loglog(list(cases), [1e6 * case.seconds for case in cases.values()], "o-", ms=3, label=ours)
            panel.loglog(list(cases), [1e6 * case.peers[peer] for case in cases.values()], "--", label=peer)
        panel.set_xscale("log", base=2)
        panel.set(title=title, xlabel="elements (f32)", xticks=[2**power for power in range(4, 25, 4)])
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("microseconds per statement")
    panels[0].legend()
    return figure


def draw(folder: Path, results: Results) -> None:
    """Each chart is drawn only if all of its cases were run."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "vsip"})
    if HEADLINES.keys() <= results.of("cuda").keys():
        headlines(results).savefig(folder / "peers.svg", metadata={"Date": None})
    if results.of("cuda", "sweep") and results.of("cpu", "sweep"):
        sweep(results).savefig(folder / "sweep.svg", metadata={"Date": None})

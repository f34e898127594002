"""The rows that the benchmarks print, and the tables that are made of them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

DEVICES = {"cuda": "GPU", "cpu": "CPU"}
# How much faster than its job a case may grow before it is listed. Times are noisy, and buffers are rounded up.
TIME_SLACK, MEMORY_SLACK = 1.5, 1.25
# The suites that time one block, of ten times as many.
STREAMED = {"streams", "video", "h264"}


@dataclass
class Case:
    seconds: float = math.nan
    # The least that the hardware needs, or 0 if that is not known.
    floor: float = 0
    bytes: int = 0
    kernels: int = 0
    note: str = ""
    peers: dict[str, float] = field(default_factory=dict)

    @property
    def share(self) -> float:
        return self.floor / self.seconds

    def fastest_peer(self) -> tuple[str, float]:
        return min(self.peers.items(), key=lambda peer: peer[1])

    def cells(self) -> list[str]:
        notes = [self.note] * bool(self.note) + [f"{self.kernels} kernels"] * (self.kernels > 1)
        time = duration(self.seconds) + (f" ({', '.join(notes)})" if notes else "")
        share = f"{100 * self.share:.{0 if self.share >= 0.095 else 1 if self.share >= 0.001 else 2}f}%"
        peer = f"{self.fastest_peer()[0]} {duration(self.fastest_peer()[1])}" if self.peers else ""
        return [time, share if self.floor else "", peer]


class Results:
    """Each line has a device, a scale, a suite, a case, a runner and seconds. vsip's go on as `Case` does."""

    def __init__(self, log: str, suites: list[str]) -> None:
        self.cases: dict[tuple[str, int, str, str], Case] = {}
        for number, line in enumerate(log.splitlines(), 1):
            if line.count("\t") not in (5, 9):
                raise SystemExit(f"Line {number} of the log is not a row: {line[:80]!r}")
            device, scale, suite, name, runner, seconds, *rest = line.split("\t")
            if suite not in suites:
                continue
            case = self.cases.setdefault((device, int(scale), suite, name), Case())
            if runner == "vsip":
                case.seconds, case.floor, case.note = float(seconds), float(rest[0]), rest[3]
                case.bytes, case.kernels = int(rest[1]), int(rest[2])
            else:
                case.peers[runner] = min(float(seconds), case.peers.get(runner, math.inf))
        if strays := [key for key, case in self.cases.items() if math.isnan(case.seconds)]:
            raise SystemExit(f"Peers ran cases that vsip did not: {strays}")

    def of(self, device: str, suite: str | None = None, scale: int = 1) -> dict[str, Case]:
        """By their names, which start with their suites' if no one suite is asked for."""
        return {
            key[3] if suite else f"{key[2]}: {key[3]}": case
            for key, case in self.cases.items()
            if key[:2] == (device, scale) and suite in (None, key[2])
        }


def duration(seconds: float) -> str:
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((unit for unit in units if seconds >= 0.9995 * unit[0]), (1e-9, "ns"))
    return f"{seconds / size:.3g} {unit}"


def furthest(results: Results) -> Iterator[str]:
    for device, title in DEVICES.items():
        limited = [item for item in results.of(device).items() if item[1].floor]
        for name, case in sorted(limited, key=lambda item: item[1].share)[:5]:
            yield f"Far from the {title}'s limit, at {case.share:.2%}: {name}"


def growth(results: Results) -> Iterator[str]:
    """A job grows tenfold, or as its limit does if it leaves a cache. One block of a longer stream does not grow."""
    for device, title in DEVICES.items():
        small, large, fast = results.of(device), results.of(device, scale=10), 0
        for name in filter(small.__contains__, large):
            before, after = small[name], large[name]
            limit = after.floor / before.floor if before.floor else 10
            job = 1 if name.split(":")[0] in STREAMED else max(10, limit)
            time, memory = after.seconds / before.seconds, after.bytes / max(before.bytes, 1 << 20)
            if time > TIME_SLACK * job or memory > MEMORY_SLACK * min(job, 10):
                fast += 1
                yield f"On the {title}, job x {job:.1f}, time x {time:.1f}, memory x {memory:.1f}: {name}"
        if large:
            yield f"On the {title}, {fast} of {len(large)} cases grow faster than their jobs."


def read_table(lines: list[str]) -> dict[str, dict[str, list[str]]]:
    """The cells of each case, for each device."""
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    starts = {d: rows[0].index(title) for d, title in DEVICES.items() if rows and title in rows[0]}
    return {
        device: {row[0].replace("\\", ""): row[start : start + 3] for row in rows[2:] if row[start]}
        for device, start in starts.items()
    }


def table(columns: dict[str, dict[str, list[str]]]) -> list[str]:
    devices = [device for device in DEVICES if columns.get(device)]
    rows = [["Case"], ["---"]]
    for device in devices:
        rows[0] += [DEVICES[device], "Share", "Fastest peer"]
        rows[1] += ["--:", "--:", "---"]
    for name in dict.fromkeys(name for device in devices for name in columns[device]):
        cells = (cell for device in devices for cell in columns[device].get(name, [""] * 3))
        rows.append([name.replace("*", "\\*"), *cells])
    return [f"| {' | '.join(row)} |" for row in rows]


def rewrite(page: Path, results: Results) -> None:
    """A suite's table follows a comment with its name."""

    def rewritten(match: re.Match[str]) -> str:
        columns = read_table(match[2].splitlines())
        for device in DEVICES:
            if cases := results.of(device, match[1]):
                columns[device] = {name: case.cells() for name, case in cases.items()}
        return "\n".join([f"<!-- {match[1]} -->", *table(columns), ""]) if columns else match[0]

    draft = page.with_suffix(".draft")
    draft.write_text(re.sub(r"<!-- (\w+) -->\n((?:\|.*\n)*)", rewritten, page.read_text("utf-8")), "utf-8")
    draft.replace(page)

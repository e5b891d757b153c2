"""Times two implementations of one job, in turns, and prints how they compare."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Job = Callable[[], object]


@dataclass(frozen=True)
class Row:
    """`ours` and `peer` each prepare a job, which does the work `count` times."""

    name: str
    ours: Callable[[], Job]
    peer: Callable[[], Job]
    goal: float
    count: int = 1
    rounds: int = 41


def seconds(prepare: Callable[[], Job]) -> float:
    job = prepare()
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def repeated(call: Callable[[int], object], count: int) -> Callable[[], Job]:
    def job() -> None:
        for index in range(count):
            call(index)

    return lambda: job


def measure(row: Row) -> None:
    times = []
    for number in range(row.rounds):
        order = -1 if number % 2 else 1  # The sides take turns to go first.
        times.append([seconds(side) for side in (row.ours, row.peer)[::order]][::order])
    ours, peer = (statistics.median(side) / row.count for side in zip(*times, strict=True))
    report(row.name, ours, peer, row.goal, statistics.median(b / a for a, b in times))


def measure_fresh(name: str, script: str, packages: Path, goal: float) -> None:
    """For a script that times the side which its argument names, and prints the seconds."""

    def timed(side: str) -> float:
        env = os.environ | {"PYTHONPATH": str(packages)}
        command = [sys.executable, str(Path(__file__).with_name(script)), side]
        return float(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    # TensorFlow's own start varies by a factor of two.
    times = [(timed("ours"), timed("peer")) for _ in range(11)]
    ours, peer = map(statistics.median, zip(*times, strict=True))
    report(name, ours, peer, goal, peer / ours)


def report(name: str, ours: float, peer: float, goal: float, ratio: float) -> None:
    verdict = f"{goal:g}x{'' if ratio >= goal else ' (missed)'}" if goal else "none"
    print(
        f"| {name} | {_time(ours)} | {_time(peer)} | {ratio:.2f}x | {verdict} |",
        flush=True,
    )


def _time(value: float) -> str:
    if value < 1e-3:
        return f"{value * 1e6:.1f} µs"
    return f"{value * 1e3:.1f} ms" if value < 1 else f"{value:.1f} s"

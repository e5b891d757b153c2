"""Prints the table in docs/performance.md.

python benchmarks/run.py [calls | family | all | TEXT]...

With no argument it runs all three groups. TEXT picks the rows of `calls` whose name has it.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

import generation
from timing import measure

BUILD = Path(__file__).resolve().parents[1] / "build" / "bench"


def run_calls(words: list[str]) -> None:
    command = [*generation.OPGEN, "generate", "--all", "--force", "--out", str(BUILD / "allops")]
    subprocess.run(command, check=True, capture_output=True)
    sys.path.insert(0, str(BUILD))
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import calls
    import first_trace

    for row in calls.rows():
        if "calls" in words or any(word in row.name for word in words):
            measure(row)
    if "calls" in words or "Tracing" in words:
        first_trace.measure(BUILD)


def main(words: list[str]) -> None:
    print("| Work | opgen | Peer | Ratio | Goal |\n| --- | --- | --- | --- | --- |")
    if "family" in words:
        generation.measure("dataset family", [], rounds=3)
    if "all" in words:
        generation.measure("`--all`", ["--all"], rounds=1)
    if others := [word for word in words if word not in ("family", "all")]:
        run_calls(others)


if __name__ == "__main__":
    main(sys.argv[1:] or ["calls", "family", "all"])

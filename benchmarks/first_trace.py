"""The first trace in a process, which also loads the ops' modules and starts AutoGraph.

python first_trace.py [ours | peer]
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import tensorflow as tf
from allops import eager
from timing import report

SCALARS = {"output_types": [tf.int64], "output_shapes": [[]]}


def ours() -> Any:
    handle = eager.range_dataset(0, 99, 1)
    for count in range(29):
        handle = eager.skip_dataset(handle, count)
    return handle


def peer() -> Any:
    handle = tf.raw_ops.RangeDataset(start=0, stop=99, step=1, **SCALARS)
    for count in range(29):
        handle = tf.raw_ops.SkipDataset(input_dataset=handle, count=count, **SCALARS)
    return handle


def measure(packages: Path) -> None:
    def seconds(side: str) -> float:
        env = os.environ | {"PYTHONPATH": str(packages)}
        command = [sys.executable, __file__, side]
        return float(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    times = [(seconds("ours"), seconds("peer")) for _ in range(5)]
    mine, theirs = map(statistics.median, zip(*times, strict=True))
    report("Tracing 30 ops, first in a process", mine, theirs, 1, theirs / mine)


if __name__ == "__main__":
    tf.constant(0)  # TensorFlow starts its runtime on the first call, whoever makes it.
    start = time.perf_counter()
    tf.function({"ours": ours, "peer": peer}[sys.argv[1]]).get_concrete_function()
    print(time.perf_counter() - start)

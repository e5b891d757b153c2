"""The first trace in a process, which also loads the ops' modules and starts AutoGraph.

python first_trace.py [ours | peer]
"""

from __future__ import annotations

import sys
import time
from typing import Any

import tensorflow as tf
from allops import eager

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


if __name__ == "__main__":
    tf.constant(0)  # TensorFlow starts its runtime on the first call, whoever makes it.
    start = time.perf_counter()
    tf.function({"ours": ours, "peer": peer}[sys.argv[1]]).get_concrete_function()
    print(time.perf_counter() - start)

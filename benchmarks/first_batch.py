"""In a new process that has imported TensorFlow: ten stages with callables, and their first batch.

python first_batch.py [ours | peer]
"""

from __future__ import annotations

import sys
import time
from typing import Any

import tensorflow as tf


def ours() -> Any:
    from allops import eager, to_dataset

    handle = eager.map_dataset(eager.range_dataset(0, 1000, 1), f=lambda x: x * 2)
    handle = eager.filter_dataset(handle, predicate=lambda x: x % 3 > 0)
    handle = eager.skip_dataset(eager.shuffle_dataset_v3(handle, 16, 1, 1), 1)
    handle = eager.take_dataset(eager.repeat_dataset(eager.shard_dataset(handle, 2, 0), 2), 1000)
    return to_dataset(eager.prefetch_dataset(eager.batch_dataset_v2(handle, 8, False), 1))


def peer() -> Any:
    dataset = tf.data.Dataset.range(1000).map(lambda x: x * 2)
    dataset = dataset.filter(lambda x: x % 3 > 0).shuffle(16, 1).skip(1)
    return dataset.shard(2, 0).repeat(2).take(1000).batch(8).prefetch(1)


if __name__ == "__main__":
    start = time.perf_counter()
    next(iter({"ours": ours, "peer": peer}[sys.argv[1]]()))
    print(time.perf_counter() - start)

"""Parses TFRecords once, keeps the result in a snapshot, and shuffles what it reads back.

PYTHONPATH=generated python examples/tfrecords_with_snapshot.py
"""

import os
import tempfile

import numpy as np
import tensorflow as tf
from tfops import Context, eager, element_spec, to_dataset

PARSE = (
    eager.ParseExampleDatasetV2()
    .dense_keys(["id"])
    .dense_shapes([[]])
    .sparse_keys([])
    .sparse_types([])
    .ragged_keys(["tokens"])
    .ragged_value_types([tf.int64])
    .ragged_split_types([tf.int64])
)


def write_records(path: str) -> None:
    with tf.io.TFRecordWriter(path) as writer:
        for number in range(8):
            columns = {"id": [number], "tokens": range(number)}
            features = {
                key: tf.train.Feature(int64_list={"value": row}) for key, row in columns.items()
            }
            writer.write(tf.train.Example(features={"feature": features}).SerializeToString())


def pipeline(records: str, snapshots: str) -> tf.Tensor:
    batches = eager.batch_dataset_v2(eager.tf_record_dataset(records, "", 0), 4, False)
    parsed = PARSE.call(Context(), batches, num_parallel_calls=2, dense_defaults=[np.int64(-1)])
    stored = eager.snapshot_dataset_v2(
        eager.unbatch_dataset(parsed),
        snapshots,
        shard_func=lambda example: example["id"] % 2,
        reader_func=lambda shards: shards.flat_map(lambda shard: shard),
    )
    return eager.shuffle_dataset_v3(stored, 8, 1, 2, eager.dummy_seed_generator())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        records = os.path.join(folder, "data.tfrecord")
        write_records(records)
        handle = pipeline(records, os.path.join(folder, "snapshots"))
        print("features:", sorted(element_spec(handle)))
        print("from the records:", [int(example["id"]) for example in to_dataset(handle)])
        os.remove(records)
        print("from the snapshot:", [len(example["tokens"]) for example in to_dataset(handle)])


if __name__ == "__main__":
    main()

"""Points a serialized TFRecord pipeline at other files, and gives it another batch size.

PYTHONPATH=generated python examples/retarget_pipeline.py
"""

import tempfile
from pathlib import Path

import tensorflow as tf
from tfops import Pipeline, eager, ops


def write_shards(folder: Path, numbers: range) -> list[str]:
    """Deals the numbers out to two files."""
    files = [str(folder / f"{numbers.start}-{shard}.tfrecord") for shard in range(2)]
    for shard, file in enumerate(files):
        with tf.io.TFRecordWriter(file) as writer:
            for number in numbers[shard::2]:
                writer.write(str(number).encode())
    return files


def serialized_pipeline(files: list[str]) -> bytes:
    records = tf.data.Dataset.from_tensor_slices(files).interleave(tf.data.TFRecordDataset, 2)
    batches = records.map(lambda record: tf.strings.to_number(record, tf.int64)).batch(2, True)
    return bytes(eager.dataset_to_graph_v2(batches).numpy())


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        pipeline = Pipeline.read(serialized_pipeline(write_shards(Path(name), range(4))))
        files = pipeline.find(ops.TensorSliceDatasetInst)[0]
        (batch,) = pipeline.find(ops.BatchDatasetV2Inst)
        others = write_shards(Path(name), range(10, 16))
        edited = pipeline.replace(files, components=[others]).replace(batch, batch_size=3)
        for label, each in [("before", pipeline), ("after", edited)]:
            print(f"{label}:", [batch.tolist() for batch in each.to_dataset().as_numpy_iterator()])


if __name__ == "__main__":
    main()

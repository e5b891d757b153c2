"""Reads the input pipeline out of a SavedModel, with `Pipeline`.

PYTHONPATH=generated python examples/inspect_saved_model.py
"""

import tempfile

import tensorflow as tf
from tfops import Pipeline, ops


class Model(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([None])])
    def total(self, values: tf.Tensor) -> tf.Tensor:
        dataset = tf.data.Dataset.from_tensor_slices(values).shuffle(100, seed=7).batch(32)
        return dataset.reduce(0.0, lambda total, batch: total + tf.reduce_sum(batch))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(Model(), folder)
        loaded = tf.saved_model.load(folder)
    (pipeline,) = Pipeline.find_all(loaded)
    print(pipeline)
    (shuffle,) = pipeline.find(ops.ShuffleDatasetV3Inst)
    print("It shuffles", shuffle.buffer_size().value, "at a time.")


if __name__ == "__main__":
    main()

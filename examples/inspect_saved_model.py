"""Reads the input pipeline out of a SavedModel, with `wrap`.

PYTHONPATH=generated python examples/inspect_saved_model.py
"""

import tempfile

import tensorflow as tf
from tfops import element_spec, ops, wrap


class Model(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([None])])
    def total(self, values: tf.Tensor) -> tf.Tensor:
        dataset = tf.data.Dataset.from_tensor_slices(values).shuffle(100, seed=7).batch(32)
        return dataset.reduce(0.0, lambda total, batch: total + tf.reduce_sum(batch))


def describe(graph: tf.Graph) -> None:
    for operation in graph.get_operations():
        if "Dataset" not in operation.type:
            continue
        match wrap(operation):
            case ops.ShuffleDatasetV3Inst() as shuffle:
                size = tf.get_static_value(shuffle.buffer_size().tensor)
                print(f"shuffle {size}, anew each epoch: {shuffle.attrs.reshuffle_each_iteration}")
            case ops.BatchDatasetV2Inst() as batch:
                size = tf.get_static_value(batch.batch_size().tensor)
                print(f"batch {size}, of shape {element_spec(batch).shape}")
            case _:
                print(operation.type)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(Model(), folder)
        loaded = tf.saved_model.load(folder)
    describe(loaded.total.concrete_functions[0].graph)


if __name__ == "__main__":
    main()

"""Each mistake is refused by the call that makes it, naming the op and the argument."""

import numpy as np
import pytest
import tensorflow as tf

FLOAT = tf.TensorSpec([], tf.float32)


def floats(m):
    return m.MapDataset(m.range(), f=lambda x: tf.cast(x, tf.float32))


def concrete(function, *specs):
    return tf.function(function).get_concrete_function(*specs)


def iterator(m, dtype=tf.int64):
    return m.AnonymousIteratorV3(output_types=[dtype], output_shapes=[[]])


def table():
    return tf.raw_ops.AnonymousHashTable(key_dtype=tf.int64, value_dtype=tf.string)


MISTAKES = {
    r"TypeError MapDataset: attr 'output_types': expected \[float32\].*got \[int64\]": lambda m: m.MapDataset(
        m.range(), f=lambda x: 1.5, output_types=[tf.int64]
    ),
    r"ValueError BatchDatasetV2: attr 'output_shapes'.*\[\[4\]\].*got \[\[5\]\]": lambda m: m.BatchDatasetV2(
        m.range(), 4, True, output_shapes=[[5]]
    ),
    "TypeError UniqueDataset: input 'input_dataset'.*float32": lambda m: m.UniqueDataset(floats(m)),
    "TypeError RangeDataset: attr 'output_types'.*string": lambda m: m.RangeDataset(
        0, 1, 1, output_types=[tf.string]
    ),
    "TypeError MapDataset: attr 'f': expected a function of 1 argument": lambda m: m.MapDataset(
        m.range(), f=lambda a, b: a
    ),
    r"TypeError MapDataset: attr 'f'.*int64.*float32": lambda m: m.MapDataset(
        m.range(), f=concrete(lambda x: x, FLOAT)
    ),
    "TypeError MapDataset: attr 'f': expected a callable.*int 3": lambda m: m.MapDataset(
        m.range(), f=3
    ),
    "TypeError MapDataset: attr 'f': expected it to return tensors": lambda m: m.MapDataset(
        m.range(), f=lambda x: object()
    ),
    "ValueError MapDataset: expected an element with at least one": lambda m: m.MapDataset(
        m.range(), f=lambda x: None
    ),
    "ValueError MapDataset: attr 'f' is required": lambda m: m.MapDataset(m.range()),
    "TypeError FilterDataset: attr 'predicate'.*scalar bool.*int64": lambda m: m.FilterDataset(
        m.range(), predicate=lambda x: x
    ),
    "TypeError FlatMapDataset: attr 'f': expected it to return a dataset": lambda m: m.FlatMapDataset(
        m.range(), f=lambda x: x
    ),
    "TypeError ScanDataset: attr 'f': expected a pair": lambda m: m.ScanDataset(
        m.range(), [0], f=lambda state, x: x
    ),
    "TypeError ReduceDataset: attr 'f': expected a new state like.*int32": lambda m: m.ReduceDataset(
        m.range(), [0], f=lambda state, x: x
    ),
    "ValueError UnbatchDataset: input 'input_dataset'.*scalar": lambda m: m.UnbatchDataset(
        m.range()
    ),
    "ValueError TensorSliceDataset: input 'components'.*lengths": lambda m: m.TensorSliceDataset(
        [[1], [1, 2]]
    ),
    "TypeError TensorSliceDataset: input 'components': expected a list": lambda m: m.TensorSliceDataset(
        tf.range(3)
    ),
    "TypeError TakeDataset: input 'count': expected int64, got float 2.0": lambda m: m.TakeDataset(
        m.range(), 2.0
    ),
    "TypeError TakeDataset: input 'count': expected int64, got bool": lambda m: m.TakeDataset(
        m.range(), True
    ),
    "TypeError TakeDataset: input 'count': expected int64, got a tensor of int32": lambda m: m.TakeDataset(
        m.range(), tf.constant(2)
    ),
    "ValueError TakeDataset: input 'count'.*out of range": lambda m: m.TakeDataset(
        m.range(), 2**63
    ),
    "TypeError TakeDataset: input 'count'.*got None": lambda m: m.TakeDataset(m.range(), None),
    "TypeError TakeDataset: input 'input_dataset': expected a variant tensor": lambda m: m.TakeDataset(
        [1, 2], 1
    ),
    "TypeError TakeDataset: input 'input_dataset': expected a dataset, got an optional": lambda m: m.TakeDataset(
        m.OptionalNone(), 1
    ),
    "TypeError ConcatenateDataset: input 'another_dataset'.*float32": lambda m: m.ConcatenateDataset(
        m.range(), floats(m)
    ),
    "ValueError ZipDataset: input 'input_datasets': expected 3 item.*N, as set": lambda m: m.ZipDataset(
        [m.range()], N=3
    ),
    "ValueError ZipDataset: input 'input_datasets': expected at least 1": lambda m: m.ZipDataset(
        []
    ),
    "TypeError TensorDataset: input 'components'.*Toutput_types": lambda m: m.TensorDataset(
        [tf.constant(1)], Toutput_types=[tf.int64]
    ),
    "TypeError PaddedBatchDataset: input 'padding_values'": lambda m: m.PaddedBatchDataset(
        m.range(), 2, [[]], [0.5]
    ),
    "ValueError PaddedBatchDataset: input 'padded_shapes'": lambda m: m.PaddedBatchDataset(
        m.range(), 2, [[3]], [0]
    ),
    "TypeError MakeIterator: input 'iterator'.*int64.*string": lambda m: m.MakeIterator(
        m.range(), iterator(m, tf.string)
    ),
    "TypeError IteratorGetNext: attr 'output_types'": lambda m: m.IteratorGetNext(
        iterator(m), output_types=[tf.int32]
    ),
    "TypeError DatasetToTFRecord: input 'input_dataset'.*string": lambda m: m.DatasetToTFRecord(
        m.range(), "unused", ""
    ),
    "ValueError AnonymousIteratorV3: .*set output_types and output_shapes": lambda m: m.AnonymousIteratorV3(),
    "ValueError AnonymousIteratorV3: attr 'output_shapes': expected 1 shape": lambda m: m.AnonymousIteratorV3(
        output_types=[tf.int64], output_shapes=[[], []]
    ),
    "TypeError RangeDataset: attr 'output_types': expected a list": lambda m: m.RangeDataset(
        0, 1, 1, output_types=tf.int64
    ),
    "TypeError RangeDataset: attr 'output_shapes': expected a shape": lambda m: m.RangeDataset(
        0, 1, 1, output_shapes=[3]
    ),
    "TypeError BatchDatasetV2: attr 'parallel_copy': expected a bool": lambda m: m.BatchDatasetV2(
        m.range(), 1, False, parallel_copy="yes"
    ),
    "ValueError ChooseFastestDataset: attr 'num_experiments' is required": lambda m: m.ChooseFastestDataset(
        [m.range(), m.range()]
    ),
    # Unchecked, each of these ends or hangs the process.
    "ValueError ParallelBatchDataset: input 'num_parallel_calls'": lambda m: m.ParallelBatchDataset(
        m.range(), 2, 0, False
    ),
    "ValueError ParallelFilterDataset: input 'num_parallel_calls'": lambda m: m.ParallelFilterDataset(
        m.range(), [], -2, predicate=lambda x: True
    ),
    "ValueError ChooseFastestDataset: attr 'num_experiments': expected at least": lambda m: m.ChooseFastestDataset(
        [m.range(), m.range()], num_experiments=0
    ),
    "ValueError DeserializeIterator: input 'serialized'": lambda m: m.DeserializeIterator(
        iterator(m), m.range()
    ),
    "ValueError MultiDeviceIteratorInit: input 'max_buffer_size'": lambda m: m.MultiDeviceIteratorInit(
        m.range(), iterator(m), [1, 1]
    ),
    "TypeError InitializeTableFromDataset: input 'dataset': expected pairs": lambda m: m.InitializeTableFromDataset(
        table(), m.range()
    ),
    "TypeError InitializeTableFromDataset: input 'dataset'.*string": lambda m: m.InitializeTableFromDataset(
        table(), m.ZipDataset([m.range(), m.range()])
    ),
    "TypeError SamplingDataset: input 'seed'.*float64": lambda m: m.SamplingDataset(
        m.range(), 0.5, np.float64(1), 1
    ),
}


@pytest.mark.parametrize("expected", MISTAKES)
def test_mistake(m, expected):
    kind, _, message = expected.partition(" ")
    with pytest.raises({"TypeError": TypeError, "ValueError": ValueError}[kind], match=message):
        MISTAKES[expected](m)


def test_kernel_errors_stay_tensorflows(m):
    with pytest.raises(tf.errors.InvalidArgumentError, match="step must be a non-zero"):
        m.evaluate(m.RangeDataset(0, 1, 0))

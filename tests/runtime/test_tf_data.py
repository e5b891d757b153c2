"""Inference, and the way to and from tf.data."""

import collections
import gc

import numpy as np
import pytest
import tensorflow as tf
from support import plain, read
from tfops import Context, eager, element_spec, output_attrs, to_dataset

D = tf.data.Dataset
Point = collections.namedtuple("Point", "x y")


def structured():
    return {
        "point": Point([1.0, 2.0], ["a", "b"]),
        "ragged": tf.ragged.constant([[1], [2, 3]]),
        "sparse": tf.sparse.eye(2),
        "nothing": None,
    }


def test_structure_reaches_iterators_and_optionals(m):
    expected = D.from_tensor_slices(structured()).batch(2, True).element_spec
    batches = m.BatchDatasetV2(m.TensorSliceDataset(structured()), 2, True)
    iterator = m.AnonymousIteratorV3(**output_attrs(batches))
    m.MakeIterator(batches, iterator)
    optional = m.IteratorGetNextAsOptional(iterator)
    assert [element_spec(handle) for handle in (batches, iterator, optional)] == [expected] * 3
    assert m.evaluate(m.OptionalGetValue(optional)[:2]) == [[1.0, 2.0], [b"a", b"b"]]


def test_a_nested_dataset_keeps_its_structure_when_it_is_taken_out(m):
    windows = m.WindowDataset(m.TensorSliceDataset([[1.5, 2.5]]), 2, 2, 1, True)
    assert element_spec(windows) == D.from_tensor_slices([1.5]).window(2).element_spec
    (window,) = m.DatasetToSingleElement(windows)
    assert read(m.BatchDatasetV2(window, 2, False)) == [[1.5, 2.5]]
    nested = m.ListDataset([m.range(1), m.range(2)])
    assert read(m.FlatMapDataset(nested, f=lambda inner: inner)) == [0, 0, 1]


def test_ragged_and_sparse_values_from_a_map_can_be_unbatched(m):
    def batch(_):
        return tf.ragged.constant([[1], [2, 3]]), tf.sparse.eye(2)

    expected = plain(D.range(1).map(batch).unbatch()) if m.graph is None else None
    rows = read(m.UnbatchDataset(m.MapDataset(m.range(1), f=batch)))
    assert [row[0] for row in rows] == [[1], [2, 3]]
    assert expected in (None, rows)


def test_declared_shapes_refine_inferred_ones(m):
    batches = m.BatchDatasetV2(m.range(4), 2, False, output_shapes=[[2]])
    assert element_spec(batches) == tf.TensorSpec([2], tf.int64)
    assert element_spec(m.TakeDataset(batches, 1, output_shapes=[None])) == element_spec(batches)


def test_range_takes_another_dtype(m):
    assert element_spec(m.RangeDataset(0, 2, 1, output_types=[tf.float32])) == tf.TensorSpec([])


def test_handles_from_raw_ops_are_understood(m):
    raw = tf.raw_ops.TensorSliceDataset(components=[[1, 2], ["a", "b"]], output_shapes=[[], []])
    assert read(m.MapDataset(raw, f=lambda number, text: (text, -number))) == [
        [b"a", -1],
        [b"b", -2],
    ]


def test_tf_data_datasets_and_iterators_are_inputs():
    dataset = D.from_tensor_slices(structured())
    assert element_spec(eager.take_dataset(dataset, 1)) == dataset.element_spec
    assert plain(eager.iterator_get_next(iter(D.range(4, 9)))) == [4]


def test_to_dataset_regroups_but_does_not_retype():
    handle = eager.tensor_dataset([1, "a"])
    spec = {"n": tf.TensorSpec([], tf.int32), "s": tf.TensorSpec([], tf.string)}
    assert plain(to_dataset(handle, spec)) == [{"n": 1, "s": b"a"}]
    with pytest.raises(TypeError, match="expected an element_spec like"):
        to_dataset(handle, tf.TensorSpec([], tf.int32))
    with pytest.raises(TypeError, match="expected a dataset, got an optional"):
        to_dataset(eager.optional_none())


def test_to_dataset_inside_tf_function():
    outside = to_dataset(eager.batch_dataset(eager.range_dataset(0, 4, 1), 2))

    @tf.function
    def total(stop):
        result = tf.constant(0, tf.int64)
        for x in to_dataset(eager.range_dataset(0, stop, 1)):
            result += x
        for batch in outside:
            result += 100 * tf.reduce_sum(batch)
        return result

    assert int(total(tf.constant(5, tf.int64))) == 610


@pytest.mark.parametrize(
    "batch", [eager.batch_dataset, lambda d, n: eager.batch_dataset_v2(d, n, False)]
)
def test_iterators_are_checkpointed(tmp_path, batch):
    iterator = iter(to_dataset(batch(eager.map_dataset(D.range(9), f=lambda x: x * 2), 2)))
    checkpoint = tf.train.Checkpoint(iterator=iterator)
    next(iterator)
    path = checkpoint.save(str(tmp_path / "state"))
    next(iterator)
    checkpoint.restore(path)
    assert plain(next(iterator)) == [4, 6]


def test_a_function_that_uses_the_bindings_is_saved_and_loaded(tmp_path):
    model = tf.Module()
    model.scale = tf.Variable(2, dtype=tf.int64)

    @tf.function(input_signature=[tf.TensorSpec([], tf.int64)])
    def total(stop):
        scaled = eager.map_dataset(eager.range_dataset(0, stop, 1), f=lambda x: x * model.scale)
        return eager.reduce_dataset(scaled, [np.int64(0)], f=lambda sum_, x: sum_ + x)[0]

    model.total = total
    tf.saved_model.save(model, str(tmp_path))
    loaded = tf.saved_model.load(str(tmp_path))
    loaded.scale.assign(3)
    assert int(loaded.total(5)) == 30


def test_keras_fits_on_it():
    x = np.linspace(-1, 1, 32, dtype=np.float32)[:, None]
    batches = eager.batch_dataset_v2(eager.tensor_slice_dataset([x, 3 * x]), 8, True)
    model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
    model.compile(tf.keras.optimizers.SGD(0.3), "mse")
    model.fit(to_dataset(batches), epochs=15, verbose=0)
    assert model.get_weights()[0].item() == pytest.approx(3, abs=0.05)


def test_a_dataset_outlives_all_that_made_it():
    def make():
        ctx, scale = Context(), tf.Variable(10, dtype=tf.int64)
        source = D.from_generator(lambda: range(3), output_signature=tf.TensorSpec([], tf.int64))
        builder = eager.MapDataset().f(
            lambda x: tf.py_function(lambda y: y + 1, [x * scale], tf.int64)
        )
        handle = builder.call(ctx, source)
        for _ in range(5):
            handle = eager.TakeDataset().call(ctx, handle, 9)
        return to_dataset(handle).prefetch(1)

    dataset = make()
    gc.collect()
    assert plain(dataset) == [1, 11, 21]

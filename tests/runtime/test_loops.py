"""The iterators of `to_dataset` yield exactly what tf.data's do, and callables trace as theirs."""

import collections

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain
from tensorflow.python.framework import op_callbacks
from tfops import eager, to_dataset

Dataset = tf.data.Dataset
Pair = collections.namedtuple("Pair", "b a")
DENSE = [
    lambda n: n,
    lambda n: tf.strings.as_string(n),
    lambda n: tf.fill([n, 2], 0.5),
    lambda n: tf.strings.as_string([n]),
    lambda n: tf.squeeze(tf.fill([n], True)),
]
OTHERS = [
    lambda n: None,
    lambda n: tf.ragged.range([n, 1]),
    lambda n: tf.sparse.from_dense([n, 0]),
    lambda n: Dataset.range(n),
]


def nests(parts):
    keyed = st.dictionaries(st.sampled_from("zamb"), parts, min_size=1, max_size=3)
    ordered, named = keyed.map(collections.OrderedDict), st.builds(Pair, parts, parts)
    with_default = keyed.map(lambda items: collections.defaultdict(int, items))
    return st.one_of(st.tuples(parts, parts), keyed, ordered, named, with_default)


def shown(value):
    """All that a program could tell of a value."""
    if isinstance(value, (dict, tuple)):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return type(value), [(key, shown(item)) for key, item in items]
    if isinstance(value, np.ndarray) and value.dtype == object:
        return value.shape, value.flags.writeable, [shown(item) for item in value.flat]
    facts = [getattr(value, name, None) for name in ("dtype", "shape", "device")]
    return (
        type(value),
        str(facts),
        isinstance(value, np.ndarray) and value.flags.writeable,
        plain(value),
    )


def outcome(start):
    try:
        return [shown(element) for element in start()]
    except (TypeError, AttributeError) as error:  # A dataset has no NumPy form, nor None on 2.16.
        return str(error)


@settings(max_examples=60)
@given(st.recursive(st.sampled_from(DENSE * 3 + OTHERS), nests, max_leaves=5))
def test_elements_are_those_of_tf_data(makers):
    theirs = Dataset.range(3).map(lambda n: (n, tf.nest.map_structure(lambda f: f(n), makers)))
    ours = to_dataset(theirs)
    assert outcome(ours.__iter__) == outcome(theirs.__iter__)
    assert outcome(ours.as_numpy_iterator) == outcome(theirs.as_numpy_iterator)


@pytest.mark.parametrize("start", [iter, lambda dataset: dataset.as_numpy_iterator()])
def test_errors_checkpoints_and_no_reading_ahead(start, tmp_path):
    checked = Dataset.range(4).map(lambda n: 6 // (n - 1))
    iterator = start(to_dataset(checked))
    assert next(iterator) == -6
    with pytest.raises(tf.errors.InvalidArgumentError, match="division by zero"):
        next(iterator)
    saved = tf.train.Checkpoint(iterator=iterator).save(tmp_path / "state")
    assert plain(list(iterator)) == [6, 3] and list(iterator) == []
    theirs = start(checked)
    tf.train.Checkpoint(iterator=theirs).restore(saved).assert_consumed()
    assert plain(list(theirs)) == [6, 3]
    calls, options = tf.Variable(0), tf.data.Options()
    options.autotune.enabled = False
    next(
        start(to_dataset(Dataset.range(9).map(lambda _: calls.assign_add(1)).with_options(options)))
    )
    assert int(calls) == 1


@pytest.mark.parametrize("start", [iter, lambda dataset: dataset.as_numpy_iterator()])
def test_a_loop_follows_the_blocks_that_are_entered_after_its_start(start):
    def observe(dataset):
        iterator, ops = start(dataset), []
        seen = [shown(next(iterator))]
        with tf.device("/cpu:1"):
            seen.append(shown(next(iterator)))
        with tf.GradientTape() as tape:
            seen.append(shown(next(iterator)))
        op_callbacks.add_op_callback(lambda op_type, *_, **__: ops.append(op_type))
        try:
            next(iterator)
        finally:
            op_callbacks.clear_op_callbacks()
        with tf.experimental.async_scope():
            rest = list(iterator)
        return seen, tape.watched_variables(), ops, plain(rest)

    numbers = Dataset.range(6)
    assert observe(to_dataset(numbers)) == observe(numbers)
    assert observe(numbers)[2:] == (["IteratorGetNext"], [4, 5])


def test_it_is_a_tf_data_iterator_everywhere():
    dataset = to_dataset(eager.batch_dataset_v2(Dataset.range(8), 2, True))
    iterator = iter(dataset)
    assert isinstance(iterator, tf.data.Iterator)
    assert plain(iterator.get_next_as_optional().get_value()) == [0, 1]
    assert plain(tf.function(lambda given: next(given))(iterator)) == [2, 3]
    assert plain(tf.function(lambda: next(iterator))()) == [4, 5]
    assert plain(iterator.get_next()) == [6, 7]
    with pytest.raises(tf.errors.OutOfRangeError):
        iterator.get_next()
    strategy = tf.distribute.MirroredStrategy(["/cpu:0", "/cpu:1"])
    first = next(iter(strategy.experimental_distribute_dataset(dataset)))
    assert plain(strategy.experimental_local_results(first)) == [[0], [1]]


def test_a_callable_keeps_its_effects_in_order_and_may_make_a_variable():
    total, made = tf.Variable(0, dtype=tf.int64), []

    def step(n):
        if not made:
            made.append(tf.Variable(10, dtype=tf.int64))
        return n * made[0]

    def count(n):
        total.assign_add(n)
        total.assign(total * 2)
        return n

    handle = eager.map_dataset(eager.map_dataset(Dataset.range(3), f=step), f=count)
    assert plain(to_dataset(handle)) == [0, 10, 20] and int(total) == 80

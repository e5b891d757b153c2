"""A call's result depends neither on the calls before it nor on those of other threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf
from specs import arg, attr, default, op, out, project
from support import import_generated, plain, read
from tensorflow.python.framework import op_callbacks
from tfops import Scope, eager, ops, to_dataset


def test_a_seeded_op_goes_on_with_one_stream_whatever_it_is_given(allops):
    numbers = list(range(20))
    variable, tensor = tf.Variable(numbers), tf.constant(numbers)

    def stream(shuffle, values):
        tf.random.set_seed(None)  # It drops the kernels, and with them their streams.
        return [tuple(plain(shuffle(value))) for value in values]

    expected = stream(lambda value: tf.raw_ops.RandomShuffle(value=value, seed=7), [tensor] * 6)
    assert len(set(expected)) == 6
    for values in ([variable] * 6, [variable, tensor, numbers] * 2):
        assert stream(lambda value: allops.eager.random_shuffle(value, seed=7), values) == expected
    assert (
        stream(lambda n: allops.eager.random_shuffle(tensor, seed=7, seed2=n), [0, None] * 3)
        == expected
    )


@pytest.mark.parametrize("wrap", [lambda f: f, tf.function], ids=["eagerly", "traced"])
def test_a_function_sees_its_own_replica(wrap):
    strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
    with strategy.scope():
        sync, sum_ = tf.VariableSynchronization.ON_READ, tf.VariableAggregation.SUM
        variable = tf.Variable(np.int64(0), synchronization=sync, aggregation=sum_)
    for value, part in zip((10, 20), strategy.experimental_local_results(variable), strict=True):
        part.assign(value)
    replica = tf.function(lambda x: tf.distribute.get_replica_context().replica_id_in_sync_group)
    share = tf.function(lambda x: x + variable)

    def step():
        handles = [eager.map_dataset(eager.range_dataset(0, 1, 1), f=f) for f in (replica, share)]
        return [eager.dataset_to_single_element(handle)[0] for handle in handles]

    for _ in range(3):
        results = wrap(lambda: strategy.experimental_local_results(strategy.run(step)))()
        assert plain(results) == [[0, 10], [1, 20]]


def test_an_unset_attr_has_the_running_default(cli):
    typed = 'type_attr: "T"'
    alpha = attr("alpha", "float", default("f: 0.5"))
    dtype = attr("T", "type", default("type: DT_DOUBLE"))
    project(
        op("LeakyRelu", arg("features", typed), out("activations", typed), alpha, dtype),
        op("MatMul", arg("a", typed), arg("b", typed), out("product", typed), attr("T", "type")),
        config="all = true",
    )
    e, variable = import_generated(cli).eager, tf.Variable([[-10.0]])

    def observe(leaky_relu, mat_mul):
        with tf.GradientTape() as tape:
            y = mat_mul(leaky_relu(variable), variable)  # Its gradient reads attrs that we lack.
        return plain([y, tape.gradient(y, variable)]), leaky_relu(1).dtype

    expected = observe(lambda x: tf.raw_ops.LeakyRelu(features=x), tf.matmul)
    assert [observe(e.leaky_relu, e.mat_mul) for _ in range(5)] == [expected] * 5
    assert plain(tf.function(lambda: e.leaky_relu(variable))()) == [[-2.0]]


def test_threads_do_not_share_a_dataset_kernel():
    spec = tf.data.DatasetSpec(tf.TensorSpec([], tf.int64))
    branches = [tf.function(lambda d: d).get_concrete_function(spec)] * 2
    builder = eager.ChooseFastestBranchDataset().branches(branches).num_elements_per_branch(60)
    source = eager.range_dataset(0, 60, 1)

    def work(ratio):
        handles = [builder.call(None, source, ratio, 1) for _ in range(1000)]
        return {int(eager.dataset_cardinality(handle)) for handle in handles}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, [1, 2, 3, 4])) == [{60}, {120}, {180}, {240}]


def test_an_op_callback_that_is_added_in_a_graph_sees_our_ops():
    seen = []

    def watch(op_type, *args, **kwargs):
        seen.append(op_type)

    with Scope().graph.as_default():
        op_callbacks.add_op_callback(watch)
        try:
            ops.take_dataset(eager.range_dataset(0, 1, 1), 1)
        finally:
            op_callbacks.remove_op_callback(watch)
    assert [name for name in seen if name != "Const"] == ["RangeDataset", "TakeDataset"]


@pytest.mark.parametrize("dummy", [False, True])
def test_two_datasets_from_one_handle_share_its_cache(dummy):
    counter = tf.Variable(0)
    source = eager.map_dataset(eager.range_dataset(0, 2, 1), f=lambda _: counter.assign_add(1))
    memory = eager.dummy_memory_cache() if dummy else eager.anonymous_memory_cache().handle
    cached = eager.cache_dataset_v2(source, "", memory)
    assert [read(eager.take_dataset(cached, 9)), read(eager.skip_dataset(cached, 1))] == [
        [1, 2],
        [2],
    ]


def test_two_datasets_from_one_handle_share_its_seed_generator():
    seeds = tf.compat.v1.random.get_seed(3)
    ours = eager.shuffle_dataset_v3(
        eager.range_dataset(0, 30, 1), 30, *seeds, eager.dummy_seed_generator()
    )
    theirs = tf.data.Dataset.range(30).shuffle(30, 3)
    epochs = [read(eager.take_dataset(ours, 30)), read(eager.skip_dataset(ours, 0))]
    assert epochs == [plain(theirs.take(30)), plain(theirs.skip(0))]
    assert epochs[0] != epochs[1]


def test_a_function_that_is_called_by_name_from_another_is_found():
    spec = tf.TensorSpec([], tf.int64)
    inner = tf.function(lambda x: x + 1).get_concrete_function(spec)

    @tf.function(input_signature=[spec])
    def outer(x):
        return tf.raw_ops.PartitionedCall(args=[x], Tout=[tf.int64], f=inner.name.decode())[0]

    assert read(eager.map_dataset(eager.range_dataset(0, 2, 1), f=outer)) == [1, 2]


def test_a_captured_table_or_variable_is_found_wherever_it_is():
    pairs = tf.lookup.KeyValueTensorInitializer(np.int64([0, 1]), np.int64([5, 6]))
    table = tf.lookup.StaticHashTable(pairs, -1)
    with tf.device("/cpu:1"):
        variable = tf.Variable(np.int64(10))
    source = eager.range_dataset(0, 2, 1)
    looked_up = eager.map_dataset(source, f=table.lookup, preserve_cardinality=True)
    assert (read(looked_up), int(tf.data.experimental.at(to_dataset(looked_up), 1))) == ([5, 6], 6)
    ours = eager.map_dataset(source, f=lambda x: x + variable)
    theirs = tf.data.Dataset.range(2).map(lambda x: x + variable)
    assert ours.device == tf.data.experimental.to_variant(theirs).device
    assert read(ours) == [10, 11]

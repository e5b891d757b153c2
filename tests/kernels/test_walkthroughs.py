"""Five ops with every part of their generated API in use, and output types set by hand."""

import numpy as np
import pytest
import tensorflow as tf
from support import plain, read
from table import INT64_SCALARS, D
from tfops import Context, Input, Scope, eager, ops

INT64 = tf.TensorSpec([], tf.int64)


def concrete(function, *specs):
    return tf.function(function).get_concrete_function(*specs)


def declared(builder):
    return builder.output_types([tf.int64]).output_shapes([[]])


def constants(inputs):
    return [plain(tf.get_static_value(slot.tensor)) for slot in inputs]


def snapshot_builder(namespace):
    shards = tf.data.DatasetSpec(tf.data.DatasetSpec(INT64))
    return (
        declared(namespace.SnapshotDatasetV2.new())
        .compression("GZIP")
        .reader_prefix("")
        .writer_prefix("")
        .hash_valid(True)
        .hash(1234)
        .reader_func(concrete(lambda shards: shards.flat_map(lambda shard: shard), shards))
        .shard_func(concrete(lambda x: x % 2, INT64))
        .Treader_func_args([])
        .Tshard_func_args([])
        .metadata(b"")
    )


@pytest.mark.parametrize("mode", ["graph", "eager"])
def test_snapshot_is_written_and_then_read_in_place_of_its_input(mode, tmp_path):
    def snapshot_of(stop):
        if mode == "eager":
            builder = snapshot_builder(eager).target_device_name("/device:CPU:0")
            return builder.call(Context(), eager.range_dataset(0, stop, 1), str(tmp_path))
        numbers = ops.range_dataset(0, stop, 1, scope=Scope())
        return snapshot_builder(ops).build_instance(numbers, str(tmp_path))

    assert read(snapshot_of(6)) == [0, 1, 2, 3, 4, 5]
    assert len(list((tmp_path / "1234").glob("*/*.shard/*.snapshot"))) == 2
    # The same hash with another input: these elements can only have come from the files.
    assert read(snapshot_of(1)) == [0, 2, 4, 1, 3, 5]


def generator_builder(namespace, counter, finalized):
    def finalize(state, marker):
        finalized.assign(state + marker)
        return state

    return (
        declared(namespace.GeneratorDataset())
        .init_func(concrete(lambda start: start * 10, INT64))
        .next_func(concrete(lambda state, step: state + counter.assign_add(step), INT64, INT64))
        .finalize_func(concrete(finalize, INT64, INT64))
    )


def test_generator_runs_three_functions_with_three_lists_eagerly():
    counter, finalized = tf.Variable(np.int64(0)), tf.Variable(np.int64(0))
    lists = [np.int64(7)], [np.int64(2)], [np.int64(5)]
    handle = generator_builder(eager, counter, finalized).call(Context(), *lists)
    assert read(eager.take_dataset(handle, 3)) == [72, 74, 76]
    assert int(finalized) == 75


@pytest.mark.parametrize("method", ["build", "build_instance"])
def test_generator_runs_after_its_control_input(method):
    scope = Scope()
    with scope.graph.as_default():
        counter, finalized = tf.Variable(np.int64(0)), tf.Variable(np.int64(0))
        reset = counter.assign(100, read_value=False)
        builder = generator_builder(ops, counter, finalized).add_control_input(reset)
    built = getattr(builder, method)([np.int64(7)], [np.int64(2)], [np.int64(5)], scope)
    inst = ops.GeneratorDatasetInst(built) if method == "build" else built
    assert inst.op.control_inputs == [reset]
    assert [slot.index for slot in inst.next_func_other_args()] == [1, 2]
    assert inst.attrs.Tfinalize_func_args == [tf.int64, tf.resource]
    assert read(ops.take_dataset(inst, 3)) == [172, 174, 176]


def test_shuffle_and_repeat_gives_the_order_of_raw_ops():
    raw = tf.raw_ops.ShuffleAndRepeatDatasetV2(
        input_dataset=tf.data.experimental.to_variant(D.range(10)),
        buffer_size=10,
        seed=1,
        seed2=2,
        count=3,
        seed_generator=tf.raw_ops.DummySeedGenerator(),
        reshuffle_each_iteration=False,
        **INT64_SCALARS,
    )
    expected = plain(tf.data.experimental.from_variant(raw, INT64))
    assert sorted(expected) == sorted(3 * list(range(10))) != expected

    builder = declared(eager.ShuffleAndRepeatDatasetV2()).reshuffle_each_iteration(False)
    assert (
        read(builder.call(Context(), D.range(10), 10, 1, 2, 3, eager.dummy_seed_generator()))
        == expected
    )

    scope = Scope()
    numbers = declared(ops.RangeDataset()).build_instance(0, 10, 1, scope)
    generator = ops.dummy_seed_generator(scope=scope)
    builder = declared(ops.ShuffleAndRepeatDatasetV2()).reshuffle_each_iteration(False)
    inst = builder.build_instance(numbers, 10, 1, 2, 3, generator, scope)
    assert read(inst.handle()) == expected
    assert inst.input_dataset().tensor is numbers.handle()
    assert constants([inst.buffer_size(), inst.seed(), inst.seed2(), inst.count()]) == [10, 1, 2, 3]
    assert inst.seed_generator() == Input(inst.op, 5)
    assert inst.seed_generator().tensor is generator.handle()
    assert inst.attrs.reshuffle_each_iteration is False


def test_data_service_serves_a_registered_dataset(service):
    dataset_id = eager.register_dataset(D.range(5), service, "grpc", external_state_policy=1)
    inputs = [int(dataset_id), "parallel_epochs", service, "grpc", "", -1, -1, 4]
    builder = declared(eager.DataServiceDatasetV2()).task_refresh_interval_hint_ms(20)
    assert read(builder.call(Context(), *inputs, eager.dummy_iteration_counter())) == [
        0,
        1,
        2,
        3,
        4,
    ]

    counter = ops.dummy_iteration_counter(scope=Scope())
    builder = declared(ops.DataServiceDatasetV2()).task_refresh_interval_hint_ms(20)
    inst = builder.build_instance(*inputs, counter)
    assert read(inst) == [0, 1, 2, 3, 4]
    slots = [
        *(inst.dataset_id(), inst.processing_mode(), inst.address(), inst.protocol()),
        *(inst.job_name(), inst.consumer_index(), inst.num_consumers()),
        *(inst.max_outstanding_requests(), inst.iteration_counter()),
    ]
    assert [slot.index for slot in slots] == list(range(9))
    assert constants(slots[:8]) == [v.encode() if isinstance(v, str) else v for v in inputs]
    assert slots[8].tensor is counter.handle()


def test_csv_with_header_quotes_missing_values_and_mixed_types(tmp_path):
    file = tmp_path / "table.csv"
    file.write_text('id,name,score\n1,"a, ""b""",0.5\n2,,NA\n,c,2\n')
    inputs = [str(file), "", 1024, True, ",", True, "NA", [], [[-1], ["none"], [9.5]]]
    expected = [[1, b'a, "b"', 0.5], [2, b"none", 9.5], [-1, b"c", 2.0]]
    types = [tf.int32, tf.string, tf.float32]

    builder = eager.ExperimentalCSVDataset().output_types(types).output_shapes([[]] * 3)
    assert read(builder.call(Context(), *inputs)) == expected

    inst = ops.ExperimentalCSVDataset().output_shapes([[]] * 3).build_instance(*inputs, Scope())
    assert read(inst) == expected
    assert inst.record_defaults() == [Input(inst.op, index) for index in (8, 9, 10)]
    assert constants(inst.record_defaults()) == [[-1], [b"none"], [9.5]]
    assert inst.attrs.output_types == types

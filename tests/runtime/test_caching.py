"""Speed changes no result: each test repeats its calls until every cache is in force."""

import gc
import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf
from support import BUILD, plain, read, run_python
from tensorflow.python.eager import context
from tfops import Context, Scope, eager, element_spec, ops

WARM = 5


def test_datasets_from_one_builder_share_no_cache():
    ctx, builder, counter = Context(), eager.CacheDatasetV2(), tf.Variable(0)
    source = eager.map_dataset(eager.range_dataset(0, 1, 1), f=lambda _: counter.assign_add(1))
    memory = eager.dummy_memory_cache()
    cached = [builder.call(ctx, source, "", memory) for _ in range(WARM)]
    cached += [eager.cache_dataset(source, "", ctx=ctx) for _ in range(WARM)]
    assert [read(d) for d in cached] == [read(d) for d in cached] == [[n + 1] for n in range(10)]


def test_datasets_from_one_builder_share_no_seed_state():
    ctx, builder, source = Context(), eager.ShuffleDatasetV3(), eager.range_dataset(0, 50, 1)

    def shuffled(seed):
        return builder.call(ctx, source, 50, seed, seed, eager.dummy_seed_generator())

    epochs = [(read(d), read(d)) for d in [shuffled(7) for _ in range(WARM)]]
    assert epochs == [epochs[0]] * WARM
    assert epochs[0][0] != epochs[0][1]
    assert len({tuple(read(shuffled(0))) for _ in range(WARM)}) == WARM


def test_static_shapes_follow_the_values():
    source = eager.range_dataset(0, 9, 1)
    for size in [2] * WARM + [3, 2]:
        for drop in (True, False):
            spec = element_spec(eager.batch_dataset_v2(source, size, drop))
            assert spec.shape.as_list() == [size if drop else None]


def test_a_scalar_is_checked_however_often_its_type_has_passed(allops):
    small = tf.constant(1, tf.int32)
    for _ in range(WARM):
        assert int(allops.eager.add_v2(small, 1)) == 2
        assert [allops.eager.identity(n).dtype for n in (2**40, 1)] == [tf.int64, tf.int32]
    with pytest.raises(ValueError, match="out of range"):
        allops.eager.add_v2(small, 2**31)


def test_a_repeated_call_follows_dtypes_and_lengths_and_still_explains_mistakes(allops):
    eager, whole, real = allops.eager, tf.constant([1]), tf.constant([1.5])
    for _ in range(WARM):
        for x in (whole, real):
            assert plain(eager.add_v2(x, x)) == plain(x * 2)
            assert (
                plain(eager.add_v2(x, 1))
                == plain(eager.add_v2(tf.Variable(x), [1]))
                == plain(x + 1)
            )
            assert [len(eager.concat_v2([x] * n, 0)) for n in (2, 3)] == [2, 3]
            assert plain(eager.concat_v2([x, [2]], 0)) == [*plain(x), 2]
            assert plain(eager.identity_n([x, whole])) == plain([x, whole])
        eager.neg(real, T=tf.float32)
    for mistake in (
        lambda: eager.add_v2(whole, real),
        lambda: eager.add_v2(whole > 0, whole > 0),
        lambda: eager.concat_v2([whole, real], 0),
        lambda: eager.concat_v2([whole, [1.5]], 0),
        lambda: eager.neg(whole, T=tf.float32),
    ):
        with pytest.raises(TypeError, match="input '.*expected"):
            mistake()


def test_a_kernels_error_reads_the_same_on_a_repeated_call(allops):
    ctx, messages = allops.Context(), set()
    for _ in range(WARM):
        with pytest.raises(tf.errors.InvalidArgumentError) as caught:
            allops.eager.add_v2(tf.ones(2), tf.ones(3), ctx=ctx)
        messages.add(caught.value.message)
        allops.eager.add_v2(tf.ones(2), tf.ones(2), ctx=ctx)
    assert len(messages) == 1


def test_the_thousandth_call_is_like_the_first(allops):
    ctx, x = Context(), tf.constant(3.0)
    source = eager.range_dataset(0, 3, 1)

    def observe():
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = allops.eager.mul(x, x)
        with tf.device("/cpu:1"):
            devices = [eager.take_dataset(source, 1, ctx=ctx).device, allops.eager.neg(x).device]
        devices.append(eager.take_dataset(source, 1, ctx=ctx).device)
        devices.append(eager.TakeDataset().target_device_name("CPU:1").call(ctx, source, 1).device)
        return float(tape.gradient(y, x)), [device[-5:] for device in devices]

    def error():
        with pytest.raises(tf.errors.InvalidArgumentError) as caught:
            eager.range_dataset(0, 1, 0, ctx=ctx)
        return caught.value.message

    first_error = error()
    for _ in range(1000):
        assert observe() == (6.0, ["CPU:1", "CPU:1", "CPU:0", "CPU:1"])
        eager.range_dataset(0, 1, 1, ctx=ctx)
    assert error() == first_error

    traced = tf.function(lambda: eager.take_dataset(source, 1, ctx=ctx)).get_concrete_function()
    assert "TakeDataset" in [op.type for op in traced.graph.get_operations()]
    assert traced.captured_inputs == [source]


def test_a_builders_device_overrides_its_contexts():
    ctx = Context("/cpu:1")
    for _ in range(WARM):
        assert eager.range_dataset(0, 1, 1, ctx=ctx).device.endswith("CPU:1")
        pinned = eager.RangeDataset().target_device_name("/cpu:0")
        assert pinned.call(ctx, 0, 1, 1).device.endswith("CPU:0")


def test_threads_share_a_context_while_its_table_turns_over(allops, monkeypatch):
    monkeypatch.setattr("allops._runtime.execute.outcomes.MAX_OUTCOMES", 4)
    ctx, double = allops.Context(), tf.function(lambda x: x * 2)

    def work(index):
        e, size = allops.eager, index // 16 % 9 + 1
        doubled = e.map_dataset(e.range_dataset(index, index + 9, 1, ctx=ctx), f=double, ctx=ctx)
        batches = e.batch_dataset_v2(doubled, size, True, ctx=ctx)
        (first,) = e.dataset_to_single_element(e.take_dataset(batches, 1))
        numbers = e.unpack(first, num=size, ctx=ctx)
        return plain(numbers) == [2 * n for n in range(index, index + size)]

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(1000)))


def test_a_dropped_context_frees_its_functions_but_not_its_datasets():
    def ours():
        return {name for name in context.context().list_function_names() if "successor" in name}

    @tf.function
    def successor(x):
        return x + 1

    source, ctx = eager.range_dataset(0, 2, 1), Context()
    successor.get_concrete_function(tf.TensorSpec([], tf.int64))
    before = ours()
    eager.map_dataset(source, f=successor, ctx=ctx)
    gc.collect()
    assert len(ours() - before) == 1
    del ctx
    gc.collect()
    assert ours() == before
    handle = eager.map_dataset(source, f=successor, ctx=Context())
    gc.collect()
    assert read(handle) == [1, 2]


def test_a_function_that_two_others_call_outlasts_either():
    inner, source = tf.function(lambda x: x + 1), eager.range_dataset(0, 2, 1)
    spec = tf.TensorSpec([], tf.int64)
    outer = [tf.function(lambda x, n=n: inner(x) * n).get_concrete_function(spec) for n in (2, 3)]
    assert [read(eager.map_dataset(source, f=f)) for f in outer] == [[2, 4], [3, 6]]
    del outer[0]
    gc.collect()
    assert read(eager.map_dataset(source, f=outer[0])) == [3, 6]


def test_no_table_keeps_a_tensor_alive(allops):
    ctx, references = allops.Context(), []
    for _ in range(WARM):
        things = tf.ones(2), tf.Variable([1.0]), np.ones(2, np.float32)
        references += map(weakref.ref, things)
        for thing in things:
            allops.eager.neg(thing, ctx=ctx)
    del things, thing
    gc.collect()
    assert [reference() for reference in references] == [None] * 3 * WARM


def test_no_cache_keeps_a_function_a_variable_or_a_graph_alive():
    def use():
        variable, scope = tf.Variable(np.int64(1)), Scope()
        function = tf.function(lambda x: x + variable)
        for _ in range(WARM):
            eager.map_dataset(eager.range_dataset(0, 1, 1), f=function)
        ops.map_dataset(ops.range_dataset(0, 1, 1, scope=scope), f=lambda x: x)
        return [weakref.ref(thing) for thing in (variable, function, scope.graph)]

    references = use()
    for _ in range(4):
        gc.collect()
    assert [reference() for reference in references] == [None] * 3


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="reads memory use from /proc")
def test_memory_is_flat_over_100_000_calls_with_ever_new_attrs():
    code = """
        import os
        from tfops import eager

        def megabytes_after(start, stop):
            for n in range(start, stop):
                eager.prefetch_dataset(source, 1, buffer_size_min=n)
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20

        source = eager.range_dataset(0, 1, 1)
        sizes = [megabytes_after(n, n + 1000) for n in range(0, 100_000, 1000)]
        # Use rises and falls as the caches fill and are emptied, so it is the peaks that compare.
        print(max(sizes[25:]) - max(sizes[:25]))
    """
    assert int(run_python(code, BUILD)) < 12

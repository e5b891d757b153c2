"""Eager calls and graph building, against tf.raw_ops and tf.data."""

from __future__ import annotations

import gc
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import first_trace
import numpy as np
import tensorflow as tf
from allops import Context, Scope, eager, ops, to_dataset
from timing import Job, Row, repeated

raw, D = tf.raw_ops, tf.data.Dataset
SCALARS = {"output_types": [tf.int64], "output_shapes": [[]]}
BATCHES = {"output_types": [tf.int64], "output_shapes": [[None]]}
INT64 = tf.TensorSpec([], tf.int64)
Call = Callable[[int], object]


def pair(name: str, ours: Call, peer: Call, goal: float, count: int) -> Row:
    return Row(name, repeated(ours, count), repeated(peer, count), goal, count)


def dataset_calls() -> Iterator[Row]:
    ctx, source = Context(), eager.range_dataset(0, 100, 1)
    batch, seeds = eager.BatchDatasetV2(), eager.dummy_seed_generator()
    double = tf.function(lambda x: x * 2).get_concrete_function(INT64)
    wide = [tf.zeros([1000, 100]) for _ in range(50)]
    wide_attrs = {"output_types": [tf.float32] * 50, "output_shapes": [[None, 100]] * 50}
    wide_source = eager.tensor_slice_dataset(wide)
    variable, rows, dataset = tf.Variable(np.int64(1)), np.zeros([100, 4], np.float32), D.range(9)
    shift = tf.function(lambda x: x + variable)
    step = tf.function(lambda state, x: (state + x, state))
    shifted, stepped = shift.get_concrete_function(INT64), step.get_concrete_function(INT64, INT64)
    counting = tf.function(lambda n: D.range(n)).get_concrete_function(INT64)
    variant, zero = tf.data.experimental.to_variant, tf.constant(0, tf.int64)
    calls: dict[str, tuple[Call, Call]] = {
        "`BatchDatasetV2`, builder": (
            lambda i: batch.call(ctx, source, i + 1, False),
            lambda i: raw.BatchDatasetV2(
                input_dataset=source, batch_size=i + 1, drop_remainder=False, **BATCHES
            ),
        ),
        "`BatchDatasetV2`, shorthand, static sizes": (
            lambda i: eager.batch_dataset_v2(source, i % 16 + 1, True),
            lambda i: raw.BatchDatasetV2(
                input_dataset=source, batch_size=i % 16 + 1, drop_remainder=True, **BATCHES
            ),
        ),
        "`BatchDatasetV2`, 50 components": (
            lambda i: eager.batch_dataset_v2(wide_source, i + 1, False),
            lambda i: raw.BatchDatasetV2(
                input_dataset=wide_source, batch_size=i + 1, drop_remainder=False, **wide_attrs
            ),
        ),
        "`RangeDataset`, attrs by hand": (
            lambda i: eager.range_dataset(0, i, 1, **SCALARS),
            lambda i: raw.RangeDataset(start=0, stop=i, step=1, **SCALARS),
        ),
        "`ShuffleDatasetV3`": (
            lambda i: eager.shuffle_dataset_v3(source, 9, i, 1, seeds),
            lambda i: raw.ShuffleDatasetV3(
                input_dataset=source,
                buffer_size=9,
                seed=i,
                seed2=1,
                seed_generator=seeds,
                **SCALARS,
            ),
        ),
        "`ZipDataset`": (
            lambda i: eager.zip_dataset([source, source]),
            lambda i: raw.ZipDataset(
                input_datasets=[source, source], output_types=[tf.int64] * 2, output_shapes=[[]] * 2
            ),
        ),
        "`TextLineDataset`": (
            lambda i: eager.text_line_dataset("file", "", i),
            lambda i: raw.TextLineDataset(filenames="file", compression_type="", buffer_size=i),
        ),
        "`TensorSliceDataset`": (
            lambda i: eager.tensor_slice_dataset(wide[:2]),
            lambda i: raw.TensorSliceDataset(components=wide[:2], output_shapes=[[100]] * 2),
        ),
        "`MapDataset`, concrete function": (
            lambda i: eager.map_dataset(source, f=double),
            lambda i: raw.MapDataset(input_dataset=source, other_arguments=[], f=double, **SCALARS),
        ),
        "`MapDataset`, `tf.function` with a variable": (
            lambda i: eager.map_dataset(source, f=shift),
            lambda i: raw.MapDataset(
                input_dataset=source, other_arguments=shifted.captured_inputs, f=shifted, **SCALARS
            ),
        ),
        "`ScanDataset`, `tf.function`": (
            lambda i: eager.scan_dataset(source, [zero], f=step),
            lambda i: raw.ScanDataset(
                input_dataset=source, initial_state=[zero], other_arguments=[], f=stepped, **SCALARS
            ),
        ),
        "`FlatMapDataset`, concrete function": (
            lambda i: eager.flat_map_dataset(source, f=counting),
            lambda i: raw.FlatMapDataset(
                input_dataset=source, other_arguments=[], f=counting, **SCALARS
            ),
        ),
        "`TensorSliceDataset`, dict of arrays": (
            lambda i: eager.tensor_slice_dataset({"x": rows, "y": rows}),
            lambda i: raw.TensorSliceDataset(components=[rows, rows], output_shapes=[[4]] * 2),
        ),
        "`TakeDataset`, from a `tf.data.Dataset`": (
            lambda i: eager.take_dataset(dataset, i),
            lambda i: raw.TakeDataset(input_dataset=variant(dataset), count=i, **SCALARS),
        ),
        "`PaddedBatchDatasetV2`": (
            lambda i: eager.padded_batch_dataset_v2(source, i + 1, [[]], [0], False),
            lambda i: raw.PaddedBatchDatasetV2(
                input_dataset=source,
                batch_size=i + 1,
                padded_shapes=[[]],
                padding_values=[zero],
                drop_remainder=False,
                output_shapes=[[None]],
            ),
        ),
        "`OptimizeDataset`": (
            lambda i: eager.optimize_dataset(source, ["noop_elimination"]),
            lambda i: raw.OptimizeDataset(
                input_dataset=source, optimizations=["noop_elimination"], **SCALARS
            ),
        ),
    }
    goals = {"`ShuffleDatasetV3`": 0.9, "`OptimizeDataset`": 0.9, "`FlatMapDataset`": 3}
    goals |= {"`MapDataset`": 3, "`ScanDataset`": 3}
    for name, (ours, peer) in calls.items():
        yield pair(f"Repeated {name}", ours, peer, goals.get(name.partition(",")[0], 8), 100)


def first_calls() -> Iterator[Row]:
    """No call of a row has the attrs of an earlier one."""
    source, fresh = eager.range_dataset(0, 100, 1), itertools.count(1)

    def batches(size: int) -> Any:
        attrs = {"output_types": [tf.int64], "output_shapes": [[size]]}
        return raw.BatchDatasetV2(
            input_dataset=source, batch_size=size, drop_remainder=True, **attrs
        )

    def slices(width: int) -> Any:
        return raw.TensorSliceDataset(components=[np.zeros([0, width])], output_shapes=[[width]])

    calls: dict[str, tuple[Call, Call]] = {
        "`PrefetchDataset`": (
            lambda i: eager.prefetch_dataset(source, 1, buffer_size_min=next(fresh)),
            lambda i: raw.PrefetchDataset(
                input_dataset=source, buffer_size=1, buffer_size_min=next(fresh), **SCALARS
            ),
        ),
        "`BatchDatasetV2`, a new shape": (
            lambda i: eager.batch_dataset_v2(source, next(fresh), True),
            lambda i: batches(next(fresh)),
        ),
        "`TensorSliceDataset`, a new shape": (
            lambda i: eager.tensor_slice_dataset([np.zeros([0, next(fresh)])]),
            lambda i: slices(next(fresh)),
        ),
    }
    for name, (ours, peer) in calls.items():
        yield pair(f"First {name}", ours, peer, 6, 100)

    def mapping(call: Callable[[Any], object]) -> Callable[[], Job]:
        def prepare() -> Job:
            functions = [
                tf.function(lambda x: x * 2).get_concrete_function(INT64) for _ in range(20)
            ]
            return lambda: [call(function) for function in functions]

        return prepare

    yield Row(
        "First `MapDataset`, a new concrete function",
        mapping(lambda f: eager.map_dataset(source, f=f)),
        mapping(lambda f: raw.MapDataset(input_dataset=source, other_arguments=[], f=f, **SCALARS)),
        3,
        20,
        15,
    )


def iterator_calls(label: str, dataset: Any) -> Iterator[Row]:
    ctx, get_next = Context(), eager.IteratorGetNext()
    handle = eager.anonymous_iterator_v3(**SCALARS)
    eager.make_iterator(dataset, handle)
    yield pair(
        f"`IteratorGetNext`{label}",
        lambda i: get_next.call(ctx, handle),
        lambda i: raw.IteratorGetNext(iterator=handle, **SCALARS),
        0.9,
        1000,
    )


def taped(call: Call, tensor: Any, count: int) -> Callable[[], Job]:
    def job() -> None:
        with tf.GradientTape() as tape:
            tape.watch(tensor)
            for index in range(count):
                call(index)

    return lambda: job


def cheap_calls() -> Iterator[Row]:
    untuned = tf.data.Options()
    untuned.autotune.enabled = False
    yield from iterator_calls("", D.range(10**12))
    yield from iterator_calls(", autotuning off", D.range(10**12).with_options(untuned))
    ctx, add = Context(), eager.AddV2()
    x, m, many = tf.ones([4]), tf.ones([4, 4]), [tf.ones([4]) for _ in range(100)]
    variable, array, numbers = tf.Variable(x), np.ones(4, np.float32), list(range(10_000))
    image, double = tf.ones([1, 4, 4, 1]), tf.function(lambda x: x * 2).get_concrete_function(x)
    calls: dict[str, tuple[Call, Call]] = {
        "`AddV2`, builder": (lambda i: add.call(ctx, x, x), lambda i: raw.AddV2(x=x, y=x)),
        "`AddV2`, shorthand": (lambda i: eager.add_v2(x, x), lambda i: raw.AddV2(x=x, y=x)),
        "`AddV2`, Python scalar": (lambda i: eager.add_v2(x, 1.5), lambda i: raw.AddV2(x=x, y=1.5)),
        "`AddV2`, NumPy array": (
            lambda i: eager.add_v2(x, array),
            lambda i: raw.AddV2(x=x, y=array),
        ),
        "`AddV2`, variable": (
            lambda i: eager.add_v2(x, variable),
            lambda i: raw.AddV2(x=x, y=variable),
        ),
        "`AssignAddVariableOp`": (
            lambda i: eager.assign_add_variable_op(variable.handle, x),
            lambda i: raw.AssignAddVariableOp(resource=variable.handle, value=x),
        ),
        "`ConcatV2`, 2 tensors": (
            lambda i: eager.concat_v2([x, x], 0),
            lambda i: raw.ConcatV2(values=[x, x], axis=0),
        ),
        "`ConcatV2`, 100 tensors": (
            lambda i: eager.concat_v2(many, 0),
            lambda i: raw.ConcatV2(values=many, axis=0),
        ),
        "`MatMul`, attr set": (
            lambda i: eager.mat_mul(m, m, transpose_a=True),
            lambda i: raw.MatMul(a=m, b=m, transpose_a=True),
        ),
        "`MaxPool`, list attrs": (
            lambda i: eager.max_pool(image, ksize=[1, 2, 2, 1], strides=[1] * 4, padding="SAME"),
            lambda i: raw.MaxPool(input=image, ksize=[1, 2, 2, 1], strides=[1] * 4, padding="SAME"),
        ),
        "`Split`": (
            lambda i: eager.split(0, x, num_split=2),
            lambda i: raw.Split(axis=0, value=x, num_split=2),
        ),
        "`NoOp`": (lambda i: eager.no_op(), lambda i: raw.NoOp()),
        "`OptionalFromValue`": (
            lambda i: eager.optional_from_value([x]),
            lambda i: raw.OptionalFromValue(components=[x]),
        ),
        "`PartitionedCall`": (
            lambda i: eager.partitioned_call([x], f=double),
            lambda i: raw.PartitionedCall(args=[x], Tout=[tf.float32], f=double),
        ),
        "`Reshape`, Python list": (
            lambda i: eager.reshape(x, [2, 2]),
            lambda i: raw.Reshape(tensor=x, shape=[2, 2]),
        ),
    }
    for name, (mine, peer) in calls.items():
        yield pair(name, mine, peer, 0.9, 1000)
    mine, peer = (taped(call, x, 1000) for call in calls["`AddV2`, shorthand"])
    yield Row("`AddV2`, recorded on a tape", mine, peer, 0.9, 1000)
    yield pair(
        "`Identity`, list of 10,000",
        lambda i: eager.identity(numbers),
        lambda i: raw.Identity(input=numbers),
        0.9,
        20,
    )


def graph_building() -> Iterator[Row]:
    def building(call: Callable[..., object], count: int) -> Callable[[], Job]:
        def prepare() -> Job:
            scope = Scope()
            with scope.graph.as_default():
                source = ops.range_dataset(0, 9, 1).handle()
                inputs = source, tf.constant(4, tf.int64), tf.constant(False), tf.ones([4, 4])

            def job() -> None:
                with scope.graph.as_default():
                    for index in range(count):
                        call(scope, index, *inputs)

            gc.collect()  # The last round's graph.
            return job

        return prepare

    batch = ops.BatchDatasetV2()
    calls: dict[str, tuple[Any, Any, float]] = {
        "`BatchDatasetV2`, tensors": (
            lambda s, i, d, n, b, m: batch.build(d, n, b, s),
            lambda s, i, d, n, b, m: raw.BatchDatasetV2(
                input_dataset=d, batch_size=n, drop_remainder=b, **BATCHES
            ),
            3,
        ),
        "`BatchDatasetV2`, shorthand with no scope": (
            lambda s, i, d, n, b, m: ops.batch_dataset_v2(d, n, b),
            lambda s, i, d, n, b, m: raw.BatchDatasetV2(
                input_dataset=d, batch_size=n, drop_remainder=b, **BATCHES
            ),
            3,
        ),
        "`BatchDatasetV2`, Python scalars": (
            lambda s, i, d, n, b, m: batch.build(d, i + 1, False, s),
            lambda s, i, d, n, b, m: raw.BatchDatasetV2(
                input_dataset=d, batch_size=i + 1, drop_remainder=False, **BATCHES
            ),
            2,
        ),
        "`MatMul`, tensors": (
            lambda s, i, d, n, b, m: ops.mat_mul(m, m, scope=s),
            lambda s, i, d, n, b, m: raw.MatMul(a=m, b=m),
            3,
        ),
        "`AddV2`, tensors": (
            lambda s, i, d, n, b, m: ops.add_v2(m, m, scope=s),
            lambda s, i, d, n, b, m: raw.AddV2(x=m, y=m),
            3,
        ),
    }
    double = tf.function(lambda x: x * 2).get_concrete_function(INT64)
    others: dict[str, tuple[Any, Any, float]] = {
        "`AddN`, tensors": (
            lambda s, i, d, n, b, m: ops.add_n([m, m, m], scope=s),
            lambda s, i, d, n, b, m: raw.AddN(inputs=[m, m, m]),
            3,
        ),
        "`TensorSliceDataset`, tensors": (
            lambda s, i, d, n, b, m: ops.tensor_slice_dataset([m, m], scope=s),
            lambda s, i, d, n, b, m: raw.TensorSliceDataset(
                components=[m, m], output_shapes=[[4]] * 2
            ),
            3,
        ),
        "`MapDataset`, concrete function": (
            lambda s, i, d, n, b, m: ops.map_dataset(d, f=double, scope=s),
            lambda s, i, d, n, b, m: raw.MapDataset(
                input_dataset=d, other_arguments=[], f=double, **SCALARS
            ),
            3,
        ),
        "`Reshape`, Python list": (
            lambda s, i, d, n, b, m: ops.reshape(m, [2, 8], scope=s),
            lambda s, i, d, n, b, m: raw.Reshape(tensor=m, shape=[2, 8]),
            2,
        ),
    }
    sized = [
        *itertools.product(calls.items(), (100, 10_000)),
        *[(row, 1000) for row in others.items()],
    ]
    for (name, (ours, peer, goal)), count in sized:
        rounds = {100: 15, 1000: 7, 10_000: 3}[count]
        yield Row(
            f"Graph {name}, {count:,} nodes",
            building(ours, count),
            building(peer, count),
            goal,
            count,
            rounds,
        )


def tracing() -> Iterator[Row]:
    """Each `tf.function` is new, and has AutoGraph on."""
    yield pair(
        "Tracing 30 ops",
        lambda i: tf.function(first_trace.ours).get_concrete_function(),
        lambda i: tf.function(first_trace.peer).get_concrete_function(),
        1.5,
        1,
    )


def pipelines() -> Iterator[Row]:
    seeds = tf.compat.v1.random.get_seed(1)  # As `shuffle` derives them.

    def ours(f: Any, keep: Any, stop: int = 1000) -> Any:
        handle = eager.range_dataset(0, stop, 1)
        handle = eager.map_dataset(handle, f=f, preserve_cardinality=True)
        handle = eager.filter_dataset(handle, predicate=keep)
        handle = eager.shuffle_dataset_v3(handle, 16, *seeds, eager.dummy_seed_generator())
        handle = eager.repeat_dataset(eager.shard_dataset(eager.skip_dataset(handle, 1), 2, 0), 2)
        handle = eager.batch_dataset_v2(eager.take_dataset(handle, stop), 8, False)
        return to_dataset(eager.prefetch_dataset(handle, 1, legacy_autotune=False))

    def peer(f: Any, keep: Any, stop: int = 1000) -> Any:
        dataset = D.range(stop).map(f).filter(keep).shuffle(16, 1).skip(1).shard(2, 0)
        return dataset.repeat(2).take(stop).batch(8).prefetch(1)

    plain = (lambda x: x * 2), (lambda y: y % 3 > 0)
    traced = tuple(map(tf.function, plain))
    yield pair(
        "Ten-stage pipeline, `tf.function`s",
        lambda i: ours(*traced),
        lambda i: peer(*traced),
        3,
        5,
    )
    yield pair(
        "Ten-stage pipeline, Python callables",
        lambda i: ours(*plain),
        lambda i: peer(*plain),
        1,
        5,
    )

    numbers = D.range(9)
    yield pair(
        "A map with a Python callable",
        lambda i: eager.map_dataset(numbers, f=plain[0]),
        lambda i: numbers.map(plain[0]),
        2,
        5,
    )
    yield pair(
        "A filter with a Python callable",
        lambda i: eager.filter_dataset(numbers, predicate=plain[1]),
        lambda i: numbers.filter(plain[1]),
        2,
        5,
    )

    images, gain = D.from_tensors({"image": np.zeros([8, 8, 3]), "label": 1}), tf.Variable(2.0)

    def prepare(row: dict[str, Any]) -> Any:
        image = tf.cast(row["image"], tf.float32) / 255 * gain
        if tf.reduce_mean(image) > 0.5:
            image = 1 - image
        return image, row["label"]

    yield pair(
        "A map with a callable that branches and reads a variable",
        lambda i: eager.map_dataset(images, f=prepare),
        lambda i: images.map(prepare),
        0,
        2,
    )

    def iterating(start: Callable[[], Any]) -> Callable[[], Job]:
        return repeated(lambda i: sum(1 for _ in start()), 1)

    mine, theirs = ours(*plain), peer(*plain)
    assert [b.numpy().tolist() for b in mine] == [b.numpy().tolist() for b in theirs]
    name = "A loop over the ten stages, 1,000 numbers"
    yield Row(name, iterating(mine.__iter__), iterating(theirs.__iter__), 1)
    row = np.zeros(3)
    ten = {"x": (row, row, row), "y": {key: row for key in "abcdef"}, "z": 1}
    for label, source, goal in [
        ("scalars", D.range(50_000), 2),
        ("ten tensors", D.from_tensors(ten).repeat(), 2.5),
        ("a ragged tensor", D.from_tensors(tf.ragged.range([1, 2])).repeat(), 0),
    ]:
        for size in (2_000, 20_000):
            data = source.take(size)
            for how, method in (("A loop", "__iter__"), ("A NumPy loop", "as_numpy_iterator")):
                ours_, peer_ = (iterating(getattr(d, method)) for d in (to_dataset(data), data))
                rounds = (9 if size > 2_000 else 31) if goal else 3
                yield Row(f"{how}, {size:,} elements, {label}", ours_, peer_, goal, size, rounds)


def rows() -> Iterator[Row]:
    return itertools.chain(
        first_calls(), dataset_calls(), cheap_calls(), graph_building(), tracing(), pipelines()
    )

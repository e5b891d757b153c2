import gc
import weakref

import numpy as np
import pytest
import tensorflow as tf
from support import plain, read
from tfops import Scope, eager, element_spec, ops

INT64 = tf.TensorSpec([], tf.int64)
FORMS = {
    "callable": lambda f, *specs: f,
    "tf.function": lambda f, *specs: tf.function(f),
    "concrete": lambda f, *specs: tf.function(f).get_concrete_function(*specs),
}


@pytest.fixture(params=FORMS)
def form(request):
    return FORMS[request.param]


def test_tensors_variables_and_tables_are_captured(m, form):
    offsets, scale = tf.range(200, dtype=tf.int64) * 10, tf.Variable(2, dtype=tf.int64)
    pairs = tf.lookup.KeyValueTensorInitializer(np.int64([1]), ["one"])
    table = tf.lookup.StaticHashTable(pairs, "?")
    f = form(lambda x: (offsets[x] * scale, table.lookup(x)), INT64)
    assert read(m.MapDataset(m.range(3), f=f)) == [[0, b"?"], [20, b"one"], [40, b"?"]]


def test_extra_arguments_come_after_the_element_and_before_captures(m, form):
    scale = tf.Variable(10, dtype=tf.int64)
    f = form(lambda x, extra: x * scale + extra, INT64, INT64)
    assert read(m.MapDataset(m.range(3), [np.int64(5)], f=f)) == [5, 15, 25]
    assert read(m.MapDataset(m.range(3), [5], f=f, Targuments=[tf.int64])) == [5, 15, 25]


@pytest.mark.parametrize("attr", ["concrete", "tf.function"])
def test_captures_passed_by_hand_are_not_doubled(m, attr):
    scale = tf.Variable(3, dtype=tf.int64)
    function = tf.function(lambda x: x * scale)
    concrete = function.get_concrete_function(INT64)
    f = concrete if attr == "concrete" else function
    assert read(m.MapDataset(m.range(3), concrete.captured_inputs, f=f)) == [0, 3, 6]


def test_a_function_by_name(m):
    concrete = tf.function(lambda x: x + 1).get_concrete_function(INT64)
    concrete.add_to_graph(m.graph)
    assert read(m.MapDataset(m.range(2), f=concrete.name.decode(), output_shapes=[[]])) == [1, 2]
    with pytest.raises(ValueError, match="MapDataset: attr 'f': no function named 'absent'"):
        m.MapDataset(m.range(2), f="absent")


def test_an_eager_capture_is_copied_into_a_graph():
    offsets = tf.range(200, dtype=tf.int64) * 10
    mapped = ops.map_dataset(ops.range_dataset(0, 3, 1, scope=Scope()), f=lambda x: offsets[x])
    assert read(mapped) == [0, 10, 20]


@pytest.mark.parametrize(
    "inner",
    [
        tf.data.Dataset.range,
        lambda x: eager.range_dataset(0, x, 1),
        lambda x: ops.range_dataset(0, x, 1).handle(),
        lambda x: tf.raw_ops.RangeDataset(
            start=0, stop=x, step=1, output_types=[tf.int64], output_shapes=[[]]
        ),
    ],
)
def test_a_function_may_return_a_dataset_or_a_handle(m, form, inner):
    handle = m.FlatMapDataset(m.range(4), f=form(lambda x: inner(x), INT64))
    assert element_spec(handle) == INT64
    assert read(handle) == [0, 0, 1, 0, 1, 2]


def test_a_callable_may_return_an_inst(m):
    assert read(m.FlatMapDataset(m.range(3), f=lambda x: ops.range_dataset(0, x, 1))) == [0, 0, 1]


def test_python_control_flow_is_converted(m):
    def pick(x):
        if x > 0:
            handle = eager.range_dataset(0, x, 1)
        else:
            handle = eager.range_dataset(7, 8, 1)
        return handle

    assert read(m.FlatMapDataset(m.range(3), f=pick)) == [7, 0, 0, 1]


def test_composite_elements_reach_and_leave_any_form_of_function(m, form):
    rows = m.TensorSliceDataset([tf.sparse.eye(2)])
    f = form(lambda row: {"twice": row * 2}, tf.SparseTensorSpec([2], tf.float32))
    assert [row["twice"]["values"] for row in read(m.MapDataset(rows, f=f))] == [[2.0], [2.0]]


def test_a_changed_closure_never_gets_an_old_trace(m):
    settings = {}

    def f(x):
        return x + settings["offset"]

    for settings["offset"] in range(5):
        assert read(m.MapDataset(m.range(1), f=f)) == [settings["offset"]]


def test_a_reused_tf_function_follows_its_input_and_its_variables():
    scale = tf.Variable(1)
    builder = eager.MapDataset().f(tf.function(lambda x: x * tf.cast(scale, x.dtype)))
    for factor in range(1, 5):
        scale.assign(factor)
        for values in ([1, 2], [[1.5]]):
            handle = builder.call(None, eager.tensor_slice_dataset([values]))
            assert read(handle) == plain(np.array(values) * factor)


def test_a_tf_function_is_wrapped_once_in_each_graph():
    def two_maps(double):
        first = ops.map_dataset(ops.range_dataset(0, 2, 1, scope=Scope()), f=double)
        second = ops.map_dataset(first, f=double)
        assert first.attrs.f == second.attrs.f
        assert read(second) == [0, 4]
        return first.attrs.f, weakref.ref(first.op.graph)

    (name, graph), (other_name, _) = map(two_maps, [tf.function(lambda x: x * 2)] * 2)
    for _ in range(4):
        gc.collect()
    assert name != other_name
    assert graph() is None


def test_each_branch_gets_its_own_share_of_the_list(m):
    two = tf.Variable(2, dtype=tf.int64)
    branches = [lambda d: d.map(lambda x: x * two), lambda d, k: d.map(lambda x: x * k)]
    handle = m.ChooseFastestBranchDataset(
        *(m.range(), 1, 1, [np.int64(2)]),
        branches=branches,
        other_arguments_lengths=[0, 1],
        num_elements_per_branch=2,
    )
    assert read(handle) == [0, 2, 4, 6, 8, 10]

"""A call that is recognized as a repeat ends as it would in a context that has seen nothing."""

import collections
import gc
import weakref

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain, read
from tensorflow.python.framework import op_callbacks
from tfops import Context, eager, element_spec, output_attrs, to_dataset

WARM = 4
Pair = collections.namedtuple("Pair", "first second")


def outcome(call, *args, **kwargs):
    """What a call gives, in a form that compares dtypes, structure and errors too."""
    try:
        result = call(*args, **kwargs)
        if isinstance(result, tf.Tensor) and result.dtype == tf.variant:
            return repr(element_spec(result)), repr(read(result))
        return repr([(t.dtype, t.shape, plain(t)) for t in tf.nest.flatten(result)])
    except (TypeError, ValueError) as error:
        return type(error), str(error)
    except tf.errors.OpError as error:
        return type(error), error.message


def values():
    """Inputs that are easily taken for one another."""
    tensors = [tf.constant([1, 2]), tf.constant([1.5, 2.5]), tf.constant([1, 2, 3], tf.int64)]
    return [
        *tensors,
        *map(tf.Variable, tensors[:2]),
        *(1, 2, True, 1.0, 0.0, -0.0, 2**31, 2**25 + 1, 1e39, "a", b"a", None),
        *([1, 2], [1.0, 2.0], [1, 2.5], [1, 2**31], [], (1, 2), [[1], [2]], [[1], [2, 3]], ["a"]),
        *(np.array([1, 2]), np.array([1.5, 1e39]), np.float32([1, 2]), np.array([1, 2], object)),
        *(np.array([1.5, 2], object), np.int64(1), np.array(["a", "bc"]), [tf.constant(1), 2]),
        *([tensors[0], tensors[0]], [tensors[2], tensors[2]]),
    ]


def structures(a, b):
    flat = [[a], [a, b], (a, b), [b] * 4 + [a], [a] + [b] * 5]
    return [*flat, {"x": a, "y": b}, {"y": a, "x": b}, [Pair(a, b)], [{"x": (a, b)}], [(a, b)]]


CALLS = {
    "binary": lambda e, a, b, n, ctx: e.add_v2(a, b, ctx=ctx),
    "set dtype": lambda e, a, b, n, ctx: e.neg(a, T=[tf.int64, tf.float32][n % 2], ctx=ctx),
    "own dtype": lambda e, a, b, n, ctx: e.identity(a, ctx=ctx),
    "default dtype": lambda e, a, b, n, ctx: e.gather_v2(a, b, 0, ctx=ctx),
    "list": lambda e, a, b, n, ctx: e.pack(structures(a, b)[n], ctx=ctx),
    "mixed list": lambda e, a, b, n, ctx: e.identity_n(structures(a, b)[n], ctx=ctx),
    "structure": lambda e, a, b, n, ctx: eager.tensor_slice_dataset(structures(a, b)[n], ctx=ctx),
}


@pytest.mark.parametrize("name", CALLS)
def test_whatever_came_before_a_call_ends_as_a_first_one_does(allops, name):
    pool, new = values(), Context if name == "structure" else allops.Context
    picks = st.integers(0, len(pool) - 1)

    @settings(max_examples=12 if name == "structure" else 40)
    @given(picks, picks, st.integers(0, 9), st.lists(st.tuples(picks, st.integers(0, 9))))
    def check(a, b, n, others):
        ctx, call = new(), CALLS[name]
        for _ in range(WARM):
            outcome(call, allops.eager, pool[a], pool[a], n, ctx)
            outcome(call, allops.eager, pool[a], pool[b], n, ctx)
        variants = [(a, c, n) for c, _ in others] + [(c, b, n) for c, _ in others]
        for i, j, k in [(a, a, n), (a, b, n), *variants, *[(a, b, m) for _, m in others]]:
            arguments = allops.eager, pool[i], pool[j], k
            assert outcome(call, *arguments, ctx) == outcome(call, *arguments, new())

    check()


def test_one_context_serves_every_value_in_turn(allops):
    ctx, pool = allops.Context(), values()
    for call in (CALLS["own dtype"], CALLS["set dtype"], CALLS["binary"]):
        cases = [(allops.eager, a, b, 1) for a in pool for b in (a, pool[1])]
        expected = [outcome(call, *case, allops.Context()) for case in cases]
        for _ in range(3):
            assert [outcome(call, *case, ctx) for case in cases] == expected


def test_cheap_ops_skip_binding(allops, monkeypatch):
    e, x, variable = allops.eager, tf.ones(2), tf.Variable(np.int64(1))
    source = e.range_dataset(0, 9, 1)
    iterator = e.anonymous_iterator_v3(**allops.output_attrs(source))
    e.make_iterator(source, iterator)
    calls = [
        lambda n: e.add_v2(x, n / 3),
        lambda n: e.add_v2(variable, np.array([n])),
        lambda n: e.assign_add_variable_op(variable, np.int64(n)),
        lambda n: e.concat_v2([x] * 9, 0),
        lambda n: e.iterator_get_next(iterator),
    ]
    for call in calls:
        for n in range(WARM):
            call(n)
    monkeypatch.setattr(
        allops._runtime.execute.eager, "bind_call", lambda op, *_: pytest.fail(op.name)
    )
    with tf.GradientTape():
        for call in calls:
            call(WARM)


def test_shorthand_attrs_are_checked_however_often_their_like_has_passed(allops):
    e, x = allops.eager, tf.ones([1, 2, 1])
    dims = [0]
    for _ in range(WARM):
        assert e.squeeze(x, squeeze_dims=dims).shape == [2, 1]
        assert e.pack([x], axis=1).shape == [1, 1, 2, 1]
        assert e.sum(x, 0, keep_dims=True).shape == [1, 2, 1]
        for zero in (0.0, -0.0):
            inst = allops.ops.leaky_relu(1.0, alpha=zero, scope=allops.Scope())
            assert str(inst.attrs.alpha) == str(zero)
    dims[0] = 2
    assert e.squeeze(x, squeeze_dims=dims).shape == [1, 2]
    for mistake in (
        lambda: e.pack([x], axis=True),
        lambda: e.pack([x], axis=1.0),
        lambda: e.sum(x, 0, keep_dims=1),
        lambda: e.squeeze(x, squeeze_dims=[False]),
    ):
        with pytest.raises(TypeError, match="attr"):
            mistake()


def test_a_repeat_passes_what_the_function_captures_now():
    ctx, source = Context(), eager.range_dataset(0, 2, 1)
    ten, twenty = tf.Variable(np.int64(10)), tf.Variable(np.int64(20))
    spec = tf.TensorSpec([], tf.int64)
    function = tf.function(lambda x, y: x + y + ten).get_concrete_function(spec, spec)

    def mapped(*extras):
        return read(eager.map_dataset(source, extras, f=function, ctx=ctx))

    for n in range(WARM):
        assert mapped(np.int64(n)) == mapped(np.int64(n), ten.handle) == [10 + n, 11 + n]
    function.set_external_captures([twenty.handle])
    assert mapped(np.int64(1)) == [21, 22]
    with pytest.raises(TypeError, match="captures"):
        mapped(np.int64(1), ten.handle)


def test_each_function_gets_its_own_captures_in_a_repeat():
    ctx, source = Context(), eager.range_dataset(0, 4, 1)
    modulus, size, offset = (tf.constant(n, tf.int64) for n in (2, 5, 100))
    functions = {
        "key_func": tf.function(lambda x: x % modulus),
        "reduce_func": tf.function(lambda key, window: window.map(lambda x: x + offset)),
        "window_size_func": tf.function(lambda key: size),
    }
    for _ in range(WARM):
        grouped = eager.group_by_window_dataset(source, **functions, ctx=ctx)
        assert read(grouped) == [100, 102, 101, 103]


def test_a_repeat_follows_the_shapes_and_values_that_inference_reads():
    ctx, source = Context(), eager.range_dataset(0, 1, 1)
    rows, extra = eager.tensor_dataset([[1]]), tf.function(lambda x, y: y)
    for size in [2] * WARM + [3]:
        ones, room = tf.ones(size), np.array([size])
        handles = [
            eager.tensor_dataset([ones], ctx=ctx),
            eager.tensor_dataset({"a": ones.numpy()}, ctx=ctx),
            eager.map_dataset(source, [ones], f=extra, ctx=ctx),
            eager.padded_batch_dataset_v2(rows, 1, [room], [0], False, ctx=ctx),
            eager.dense_to_sparse_batch_dataset(rows, 1, room, ctx=ctx),
        ]
        assert [tf.nest.flatten(element_spec(h))[0].shape[-1] for h in handles] == [size] * 5


def test_a_repeat_follows_what_an_encoded_value_holds():
    ctx = Context()
    for value in [1] * WARM + [1.5]:
        graph = eager.dataset_to_graph_v2(eager.tensor_dataset([value]), ctx=ctx)
        assert repr(read(eager.dataset_from_graph(graph, ctx=ctx))) == repr([value])


def test_a_new_function_is_not_taken_for_a_dead_one():
    ctx, source = Context(), eager.range_dataset(0, 1, 1)

    def shifted(n):
        function = tf.function(lambda x: x + n)
        return [eager.map_dataset(source, f=function, ctx=ctx) for _ in range(WARM)][-1]

    for n in range(8):
        handle = shifted(n)
        gc.collect()
        assert read(handle) == [n]
        del handle
        gc.collect()


def test_a_function_is_traced_once_for_a_structure_however_that_was_made():
    traces = []

    @tf.function
    def step(state, x):
        traces.append(state)
        return {"sum": state["sum"] + x}, x

    ctx, source = Context(), eager.range_dataset(0, 2, 1)
    handles = [eager.scan_dataset(source, {"sum": np.int64(n)}, f=step, ctx=ctx) for n in (1, 2)]
    policy = tf.data.experimental.ExternalStatePolicy.FAIL.value
    graphs = [eager.dataset_to_graph_v2(h, external_state_policy=policy) for h in handles]
    libraries = [tf.compat.v1.GraphDef.FromString(graph.numpy()).library for graph in graphs]
    names = [{function.signature.name for function in lib.function} for lib in libraries]
    assert names[0] == names[1]
    assert len(traces) == 1


def test_a_repeat_keeps_its_inputs_alive_and_the_context_does_not():
    ctx = Context()

    def make():
        dataset = tf.data.Dataset.from_generator(lambda: [7], tf.int64, [])
        return eager.take_dataset(dataset, 1, ctx=ctx), weakref.ref(dataset)

    handle, reference = [make() for _ in range(WARM)][-1]
    gc.collect()
    assert read(handle) == [7]
    del handle
    gc.collect()
    assert reference() is None


def test_changing_a_structure_changes_no_other_pipeline():
    spec = {"a": tf.TensorSpec([], tf.int32, "changed")}
    to_dataset(eager.tensor_dataset([1]), spec)
    named = tf.data.experimental.from_variant(eager.tensor_dataset([1]), dict(spec))
    spec["b"] = spec["a"]
    element_spec(named).clear()
    to_dataset(named).element_spec.clear()
    assert read(eager.take_dataset(named, 1)) == [{"a": 1}]


def test_an_iterator_takes_on_each_datasets_structure_in_a_repeat():
    ctx, one = Context(), tf.constant(1)
    sources = [eager.tensor_dataset({key: one}) for key in "ab"]
    iterator = eager.anonymous_iterator_v3(**output_attrs(sources[0]))
    for _ in range(WARM):
        for key, source in zip("ab", sources, strict=True):
            eager.make_iterator(source, iterator, ctx=ctx)
            assert list(element_spec(iterator)) == [key]
    with pytest.raises(TypeError, match="expected an iterator of"):
        eager.make_iterator(eager.tensor_dataset([1.5]), iterator, ctx=ctx)


@pytest.mark.parametrize("size", [4, 2**16])
def test_changing_an_array_changes_no_tensor(allops, size):
    ctx = allops.Context()
    arrays = [np.ones(size + n, np.float32)[n:] for n in range(16)]  # At every alignment.
    tensors = [allops.eager.identity(array, ctx=ctx) for array in arrays]
    for array in arrays:
        array[:] = 2
    assert {float(tf.reduce_max(tensor)) for tensor in tensors} == {1.0}


def test_gradients_of_a_repeat_are_those_of_raw_ops(allops):
    e, raw, ctx = allops.eager, tf.raw_ops, allops.Context()
    x, variable = tf.constant([[1.0, 2.0], [3.0, 4.0]]), tf.Variable([[5.0, 6.0], [7.0, 8.0]])

    def ours():
        rows = e.unpack(e.mat_mul(x, variable, transpose_a=True, ctx=ctx), num=2, ctx=ctx)
        joined = e.concat_v2([*rows, *rows, rows.pop()], 0, ctx=ctx)
        return e.top_kv2(e.mul(joined, 2, ctx=ctx), 5, ctx=ctx).values

    def theirs():
        rows = raw.Unpack(value=raw.MatMul(a=x, b=variable, transpose_a=True), num=2)
        joined = raw.ConcatV2(values=[*rows, *rows, rows.pop()], axis=0)
        return raw.TopKV2(input=raw.Mul(x=joined, y=2), k=5).values

    def derivatives(compute):
        forward = tf.autodiff.ForwardAccumulator(x, tf.ones_like(x))
        with forward, tf.GradientTape() as tape:
            tape.watch(x)
            y = compute()
        return plain([*tape.gradient(y, [x, variable]), forward.jvp(y)])

    assert [derivatives(ours) for _ in range(WARM)] == [derivatives(theirs)] * WARM


def test_a_list_of_tensors_is_not_taken_for_the_list_of_numbers_before_it(allops):
    ctx, x, one = allops.Context(), tf.constant([3.0]), tf.constant(1.0)

    def calls(rows):
        return allops.eager.neg(rows, ctx=ctx) + allops.eager.mul(one, rows, ctx=ctx) * 3

    for _ in range(WARM):
        calls([[1.0], [2.0]])
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = calls([x, x])
    assert plain(tape.gradient(y, x)) == [4.0]
    assert plain(tf.function(lambda row: calls([row, row]))(x)) == [[6.0], [6.0]]


def test_an_op_callback_sees_a_repeat_once_even_if_it_raises(allops):
    ctx, seen, variable = allops.Context(), [], tf.Variable(0)
    source = allops.eager.range_dataset(0, 1, 1)

    def calls():
        allops.eager.take_dataset(source, 1, ctx=ctx)
        allops.eager.assign_add_variable_op(variable, 1, ctx=ctx)

    def watch(op_type, *args, **kwargs):
        seen.append(op_type)
        if len(seen) == 2:
            raise TypeError("from the callback")

    for _ in range(WARM):
        calls()
    op_callbacks.add_op_callback(watch)
    try:
        with pytest.raises(TypeError, match="from the callback"):
            calls()
    finally:
        op_callbacks.remove_op_callback(watch)
    assert (seen, int(variable)) == (["TakeDataset", "AssignAddVariableOp"], WARM + 1)


def test_repeats_inside_a_function_are_captured_and_run_in_order(allops):
    e, variable, one = allops.eager, tf.Variable(1), tf.constant(1)

    def step():
        e.assign_add_variable_op(variable, one)
        e.assign_variable_op(variable, e.mul(variable, 2))
        return e.add_v2(variable, one)

    traced = tf.function(step)
    for run in [step] * WARM + [traced] * WARM:
        before = int(variable)
        assert int(run()) == (before + 1) * 2 + 1

"""Input conversion never loses anything, and every attr value comes back as it was set."""

import math

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from support import plain

INTEGERS = [tf.int8, tf.uint8, tf.int16, tf.int32, tf.uint32, tf.int64, tf.uint64]
INT64S = st.integers(-(2**63), 2**63 - 1)
DIMS = st.none() | st.lists(st.none() | st.integers(0, 1000), max_size=4)
ATTRS = {
    "string": st.binary() | st.text(),
    "int": INT64S,
    "float": st.floats(width=32),
    "bool": st.booleans(),
    "type": st.sampled_from([*INTEGERS, tf.string, tf.variant, tf.bfloat16]),
    "shape": DIMS,
    "tensor": st.lists(INT64S, max_size=3).map(lambda items: np.array(items, np.int64)),
}


def comparable(kind, value):
    if kind == "string":
        return value if isinstance(value, bytes) else value.encode("utf-8", "surrogateescape")
    if kind == "shape":
        return repr(tf.TensorShape(value))
    return repr(plain(value))


@pytest.mark.parametrize("kind", ATTRS)
@given(data=st.data())
def test_attrs_round_trip_and_match_tensorflows_encoding(allops, kind, data):
    one, many = data.draw(ATTRS[kind]), data.draw(st.lists(ATTRS[kind], max_size=3))
    builder = getattr(allops.ops.DefaultAttrs(), f"{kind}_val")(one)
    builder = getattr(builder, f"{kind}_list_val")(many)
    assert builder == getattr(builder, f"{kind}_val")(one)
    inst = builder.build_instance(allops.Scope())
    assert comparable(kind, getattr(inst.attrs, f"{kind}_val")) == comparable(kind, one)
    read_back = getattr(inst.attrs, f"{kind}_list_val")
    assert [comparable(kind, v) for v in read_back] == [comparable(kind, v) for v in many]

    from tensorflow.python.framework import op_def_library

    given_as = [tf.make_tensor_proto(v) for v in many] if kind == "tensor" else many
    expected = op_def_library.value_to_attr_value(given_as, f"list({kind})", "x")
    actual = inst.op.node_def.attr[f"{kind}_list_val"]
    assert actual.list.SerializeToString() == expected.list.SerializeToString()


def test_a_shape_of_unknown_rank_is_a_value_eagerly(allops):
    x = tf.constant([2.0])
    for _ in range(3):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = allops.eager.EnsureShape().shape(None).call(None, x)
        assert plain([y, tape.gradient(y, x)]) == [[2.0], [1.0]]


def test_tensor_attrs_work_eagerly(allops):
    for value in ([[1.5, 2.5]], [[0.0, 1.0]]):
        assert plain(allops.eager.const(value=value, dtype=tf.float32)) == value


@given(
    dtype=st.sampled_from([*INTEGERS, tf.float16, tf.float32, tf.float64]),
    number=st.integers(-300, 300) | st.integers(-(2**65), 2**65),
    form=st.sampled_from([lambda n: n, lambda n: [n], lambda n: np.array([n])]),
)
def test_an_integer_arrives_exactly_or_is_refused(allops, dtype, number, form):
    with np.errstate(all="ignore"):
        if dtype.is_integer:
            fits = dtype.min <= number <= dtype.max
        else:
            fits = float(dtype.as_numpy_dtype(number)) == number
    if fits:
        assert plain(allops.eager.identity(form(number), T=dtype)) in (number, [number])
    else:
        with pytest.raises(ValueError, match="Identity: input 'input'"):
            allops.eager.identity(form(number), T=dtype)


@pytest.mark.parametrize(
    "value",
    [
        1,
        2**40,
        1.5,
        True,
        1j,
        "é",
        b"a\0",
        [],
        [[1], [2]],
        [1, 2.5],
        [b"\0", "x"],
        np.uint8(3),
        np.zeros(2),
        np.array(["a"]),
        [np.zeros(1), np.ones(1)],
        range(3),
        math.inf,
        tf.TensorShape([2, 3]),
    ],
    ids=repr,
)
def test_untyped_values_convert_as_in_tensorflow(allops, value):
    expected = tf.convert_to_tensor(value)
    in_graph = allops.ops.identity(value, scope=allops.Scope()).input().tensor
    assert (in_graph.dtype, plain(tf.get_static_value(in_graph))) == (
        expected.dtype,
        plain(expected),
    )
    actual = allops.eager.identity(value)
    assert (actual.dtype, plain(actual)) == (expected.dtype, plain(expected))


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (np.float32(1.5), tf.int32),
        (1e300, tf.float32),
        (1j, tf.float32),
        (1, tf.bool),
        ("1", tf.int32),
        (1, tf.string),
        (["a", 1], tf.string),
        ([[1], [1, 2]], tf.int32),
        ({"a": 1}, tf.int32),
        ([True, 2], tf.int32),
    ],
    ids=repr,
)
def test_lossy_and_malformed_values_are_refused(allops, value, dtype):
    with pytest.raises((TypeError, ValueError), match="Identity: input 'input'"):
        allops.eager.identity(value, T=dtype)


@given(
    dtype=st.sampled_from([tf.int32, tf.int64, tf.float32, tf.float64]),
    shape=st.lists(st.integers(0, 3), max_size=3),
    start=st.integers(-9, 9),
    form=st.sampled_from([np.asarray, np.transpose, np.ndarray.tolist]),
)
def test_constants_are_encoded_as_tensorflow_does(allops, dtype, shape, start, form):
    value = form(np.arange(start, start + math.prod(shape)).reshape(shape))
    constant = allops.ops.identity(value, T=dtype, scope=allops.Scope()).input().tensor
    expected = tf.make_tensor_proto(np.array(value, dtype.as_numpy_dtype))
    assert constant.op.get_attr("value") == expected


@given(
    items=st.lists(st.floats(), min_size=1, max_size=3),
    form=st.sampled_from([list, np.array, lambda row: [row, row], lambda row: np.tile(row, 200)]),
)
def test_floats_are_rounded_or_refused_in_any_form(allops, items, form):
    with np.errstate(all="ignore"):
        expected = np.array(form(items), np.float32)
    if (np.isfinite(expected) == np.isfinite(form(items))).all():
        np.testing.assert_array_equal(allops.eager.identity(form(items), T=tf.float32), expected)
    else:
        with pytest.raises(ValueError, match="float32 cannot hold"):
            allops.eager.identity(form(items), T=tf.float32)


def test_tensors_decide_the_dtype_of_other_inputs(allops):
    assert allops.eager.add_v2(1, tf.constant(2, tf.float64)).dtype == tf.float64
    assert plain(allops.eager.fill([tf.constant(1, tf.int64), 2], 7)) == [[7, 7]]
    with pytest.raises(TypeError, match=r"AddV2: input 'y': expected float32.*got int32"):
        allops.eager.add_v2(tf.constant(1.0), tf.constant(1))


def test_an_array_may_be_changed_after_the_call(allops):
    array = np.zeros(4096, np.float32)
    tensor = allops.eager.identity(array)
    array += 1
    assert not tensor.numpy().any()

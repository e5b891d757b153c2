"""Padded shapes and values are matched against the element, as in tf.data."""

import collections

import numpy as np
import pytest
import tensorflow as tf
from support import read
from tfops import element_spec

D = tf.data.Dataset
Row = collections.namedtuple("Row", "tokens labels")  # Not in sorted order.


def ramp(n):
    return tf.range(n + 1)


ELEMENTS = {
    "one": ramp,
    "dict": lambda n: {"tokens": ramp(n), "labels": ramp(n) * 2},
    "named": lambda n: Row(ramp(n), ramp(n) * 2),
    "nested": lambda n: ({"ids": ramp(n)}, n),
    "mixed": lambda n: (ramp(n), tf.as_string(ramp(n)), ramp(n) > 0, tf.cast(ramp(n), tf.half)),
}
I = np.int64


def padded(m, element, shapes, values):
    return m.PaddedBatchDatasetV2(
        m.MapDataset(m.range(3), f=ELEMENTS[element]), 3, shapes, values, False
    )


@pytest.mark.parametrize(
    ("element", "shapes", "values"),
    [
        ("one", [None], I(7)),
        ("one", (4,), None),
        ("one", 5, I(7)),
        ("one", tf.TensorShape([None]), I(7)),
        ("one", np.int64([4]), I(7)),
        ("one", None, None),
        ("dict", {"tokens": [4], "labels": [None]}, {"tokens": I(0), "labels": I(-100)}),
        ("dict", None, I(9)),
        ("dict", None, {"tokens": None, "labels": I(1)}),
        ("named", Row([4], (5,)), Row(I(1), I(2))),
        ("nested", ({"ids": [None]}, []), ({"ids": I(8)}, I(0))),
        ("nested", ({"ids": (4,)}, ()), I(8)),
        ("mixed", None, None),
        ("mixed", ([4], [None], [5], (3,)), (I(1), "?", True, np.float16(0.5))),
    ],
)
def test_like_tf_data(m, element, shapes, values):
    ours = padded(m, element, shapes, values)
    theirs = D.range(3).map(ELEMENTS[element]).padded_batch(3, shapes, values)
    assert element_spec(ours) == theirs.element_spec
    assert m.evaluate(ours) == read(theirs)


@pytest.mark.parametrize(
    ("element", "shapes", "values", "expected"),
    [
        (
            "named",
            {"labels": [2], "tokens": [3]},
            {"labels": -1, "tokens": -2},
            [[0, -2, -2], [0, -1]],
        ),
        ("dict", Row([3], [2]), Row(-2, -1), {"tokens": [0, -2, -2], "labels": [0, -1]}),
        ("dict", [[2], [3]], [-1, -2], {"tokens": [0, -2, -2], "labels": [0, -1]}),
        ("dict", ([2], [3]), (-1, -2), {"tokens": [0, -2, -2], "labels": [0, -1]}),
        ("one", [[2]], [-1], [0, -1]),
    ],
)
def test_fields_match_by_name_and_lists_by_position(m, element, shapes, values, expected):
    source = m.MapDataset(m.range(1), f=ELEMENTS[element])
    rows = m.UnbatchDataset(m.PaddedBatchDatasetV2(source, 1, shapes, values, False))
    assert m.evaluate(rows) == [expected]


def test_a_shape_may_have_tensors_in_it(m):
    size = tf.constant(4, tf.int64)
    for shape in ([size], tf.stack([size]), [tf.stack([size])]):
        assert m.evaluate(padded(m, "one", shape, 9))[0][0] == [0, 9, 9, 9]


@pytest.mark.parametrize(
    ("element", "shapes", "values", "message"),
    [
        ("dict", None, {"tokens": 0, "y": -100}, "'padding_values': the element has no 'y'"),
        ("named", {"tokens": [3], "y": [3]}, 0, "'padded_shapes': the element has no 'y'"),
        ("dict", None, {"tokens": 0}, "'padding_values': the element's 'labels' is missing"),
        ("one", None, {"tokens": 0}, "'padding_values': expected one for each component"),
        ("nested", [None], 0, "'padded_shapes': expected one for each component"),
        ("mixed", None, 0, "'padding_values': expected string, got int"),
        ("one", None, np.int64([1, 2]), "'padding_values': expected scalars"),
    ],
)
def test_what_does_not_match_is_named(m, element, shapes, values, message):
    with pytest.raises((TypeError, ValueError), match=message):
        padded(m, element, shapes, values)


def test_ragged_rows_are_blamed_and_not_the_padding(m):
    rows = m.TensorSliceDataset([tf.ragged.constant([[1], [2, 3]])])
    with pytest.raises(TypeError, match="'input_dataset': expected dense .*RaggedTensorSpec"):
        m.PaddedBatchDatasetV2(rows, 2, [[None]], [0], False)

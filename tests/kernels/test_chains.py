"""Random chains of ops have the values and the element_spec of the same tf.data chain."""

import pytest
import tensorflow as tf
from driver import driving
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support import plain, read
from table import D
from tfops import element_spec

SOURCES = [
    lambda: (tf.range(7, dtype=tf.int64),),
    lambda: {"x": tf.reshape(tf.range(12.0), [6, 2]), "y": (list("abcdef"), [True, False] * 3)},
    lambda: {"r": tf.ragged.constant([[1], [], [2, 3], [4]]), "s": tf.sparse.eye(4)},
]


def regroup(*parts):
    return {"all": parts, "count": len(parts)}


def pair(*parts):
    return D.from_tensors(parts).repeat(2)


def numbered(count, element):
    return count + 1, (count, element)


# Each step is a pair: through the bindings, and through tf.data.
STEPS = {
    "take": (lambda m, d, n: m.TakeDataset(d, n + 2), lambda d, n: d.take(n + 2)),
    "skip": (lambda m, d, n: m.SkipDataset(d, n - 1), lambda d, n: d.skip(n - 1)),
    "repeat": (lambda m, d, n: m.RepeatDataset(d, n), lambda d, n: d.repeat(n)),
    "shard": (lambda m, d, n: m.ShardDataset(d, n, 0), lambda d, n: d.shard(n, 0)),
    "prefetch": (lambda m, d, n: m.PrefetchDataset(d, n), lambda d, n: d.prefetch(n)),
    "cache": (lambda m, d, n: m.CacheDataset(d, ""), lambda d, n: d.cache()),
    "batch": (lambda m, d, n: m.BatchDatasetV2(d, n, True), lambda d, n: d.batch(n, True)),
    "batch, unbatch": (
        lambda m, d, n: m.UnbatchDataset(m.BatchDataset(d, n)),
        lambda d, n: d.batch(n).unbatch(),
    ),
    "map": (lambda m, d, n: m.MapDataset(d, f=regroup), lambda d, n: d.map(regroup)),
    "flat_map": (lambda m, d, n: m.FlatMapDataset(d, f=pair), lambda d, n: d.flat_map(pair)),
    "scan": (lambda m, d, n: m.ScanDataset(d, [n], f=numbered), lambda d, n: d.scan(n, numbered)),
    "zip": (
        lambda m, d, n: m.ZipDataset({"d": d, "i": m.range(9)}),
        lambda d, n: D.zip({"d": d, "i": D.range(9)}),
    ),
    "concatenate": (lambda m, d, n: m.ConcatenateDataset(d, d), lambda d, n: d.concatenate(d)),
    "window": (
        lambda m, d, n: m.FlatMapDataset(m.WindowDataset(d, n, 1, 1, True), f=lambda *w: D.zip(w)),
        lambda d, n: d.window(n, 1, 1, True).flat_map(lambda *w: D.zip(w)),
    ),
}
CHAINS = st.lists(st.tuples(st.sampled_from(sorted(STEPS)), st.integers(1, 3)), max_size=5)


@pytest.mark.parametrize("mode", ["graph", "eager"])
@settings(max_examples=40)
@given(source=st.sampled_from(SOURCES), chain=CHAINS)
def test_chain_equals_tf_data(mode, source, chain):
    expected = D.from_tensor_slices(source())
    for name, number in chain:
        expected = STEPS[name][1](expected, number)
    try:
        values = plain(expected)
    except tf.errors.InvalidArgumentError:  # Such as a batch of rows of different lengths.
        reject()
    with driving(mode) as m:
        handle = m.TensorSliceDataset(source())
        for name, number in chain:
            handle = STEPS[name][0](m, handle, number)
        actual = read(handle)
    assert element_spec(handle) == expected.element_spec
    assert actual == values

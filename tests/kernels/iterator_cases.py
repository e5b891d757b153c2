"""Cases for iterators, optionals and the ops that read a value off a dataset."""

import tensorflow as tf
from table import INT64_SCALARS, D, Fails, case, cased, iterator_over, six

CPU = "/device:CPU:0"


def first_two(m, iterator, get="IteratorGetNext"):
    return m.run(get, iterator) + m.run(get, iterator)


def started(m, iterator):
    m.MakeIterator(m.RangeDataset(3, 9, 1), iterator)
    return iterator


def named(m):
    return {"shared_name": m.tmp.name, "container": "", **INT64_SCALARS}


case("Iterator IteratorV2", lambda m, op: first_two(m, started(m, op(**named(m)))), [3, 4])
case(
    "AnonymousIterator AnonymousIteratorV3",
    lambda m, op: first_two(m, started(m, op(**INT64_SCALARS))),
    [3, 4],
)
case(
    "MakeIterator IteratorGetNext", lambda m, op: first_two(m, iterator_over(m, m.range())), [0, 1]
)
case(
    "IteratorGetNextSync",
    lambda m, op: first_two(m, iterator_over(m, m.range()), "IteratorGetNextSync"),
    [0, 1],
)
case(
    "OneShotIterator",
    lambda m, op: first_two(m, op(dataset_factory=lambda: m.RangeDataset(3, 9, 1))),
    [3, 4],
)
case(
    "~IteratorGetDevice",
    lambda m, op: op(iterator_over(m, m.range())),
    b"/job:localhost/replica:0/task:0/device:CPU:0",
)


@cased("AnonymousIteratorV2 DeleteIterator", [3, 4])
def _(m, op):
    iterator, deleter = m.AnonymousIteratorV2(**INT64_SCALARS)
    result = first_two(m, started(m, iterator))
    m.DeleteIterator(iterator, deleter)
    return result


def through_string(m, from_string):
    iterator = started(m, m.IteratorV2(**named(m)))
    return first_two(m, from_string(m.IteratorToStringHandle(iterator)))


case("IteratorFromStringHandle IteratorFromStringHandleV2", through_string, [3, 4])
case(
    "IteratorToStringHandle", lambda m, op: through_string(m, m.IteratorFromStringHandleV2), [3, 4]
)


@cased("SerializeIterator DeserializeIterator", [2, 3])
def _(m, op):
    original, restored = iterator_over(m, m.range()), iterator_over(m, m.range())
    first_two(m, original)
    m.DeserializeIterator(restored, m.SerializeIterator(original))
    return first_two(m, restored)


@cased("IteratorGetModelProto", True)
def _(m, op):
    iterator = iterator_over(m, m.ParallelMapDatasetV2(m.range(), [], -1, f=lambda x: x + 1))
    first_two(m, iterator)
    return tf.size(tf.strings.split(op(iterator), "ParallelMap")) > 1


def from_shard(m, iterator):
    incarnation = m.MultiDeviceIteratorInit(m.range(), iterator, 1)
    return [m.MultiDeviceIteratorGetNextFromShard(iterator, 0, incarnation)[0] for _ in range(2)]


case(
    "MultiDeviceIterator MultiDeviceIteratorInit MultiDeviceIteratorGetNextFromShard",
    lambda m, op: from_shard(m, m.MultiDeviceIterator(devices=[CPU], **named(m))),
    [0, 1],
)
case(
    "AnonymousMultiDeviceIteratorV3",
    lambda m, op: from_shard(m, op(devices=[CPU], **INT64_SCALARS)),
    [0, 1],
)


@cased("AnonymousMultiDeviceIterator DeleteMultiDeviceIterator", [0, 1])
def _(m, op):
    iterator, deleter = m.AnonymousMultiDeviceIterator(devices=[CPU], **INT64_SCALARS)
    result = from_shard(m, iterator)
    m.DeleteMultiDeviceIterator(iterator, [], deleter)
    return result


@cased("MultiDeviceIteratorToStringHandle MultiDeviceIteratorFromStringHandle", [0, 1])
def _(m, op):
    text = m.MultiDeviceIteratorToStringHandle(m.MultiDeviceIterator(devices=[CPU], **named(m)))
    return from_shard(m, m.MultiDeviceIteratorFromStringHandle(text))


@cased("IteratorGetNextAsOptional OptionalHasValue", [True, [0], False])
def _(m, op):
    iterator = iterator_over(m, m.range(1))
    first, second = m.IteratorGetNextAsOptional(iterator), m.IteratorGetNextAsOptional(iterator)
    return m.OptionalHasValue(first), m.OptionalGetValue(first), m.OptionalHasValue(second)


case("OptionalNone", lambda m, op: m.OptionalHasValue(op()), False)
case(
    "OptionalFromValue OptionalGetValue",
    lambda m, op: m.OptionalGetValue(m.OptionalFromValue([[1, 2], "a"])),
    [[1, 2], b"a"],
)
case(
    "CompressElement UncompressElement",
    lambda m, op: m.UncompressElement(m.CompressElement([[1, 2], "a"])),
    [[1, 2], b"a"],
)
case("~DatasetCardinality", lambda m, op: op(m.range()), lambda: six().cardinality())
case("ComputeBatchSize", lambda m, op: op(m.BatchDatasetV2(m.range(), 3, True)), 3)
case(
    "GetElementAtIndex", lambda m, op: op(m.range(), 4), lambda: [tf.data.experimental.at(six(), 4)]
)
case(
    "DatasetToSingleElement",
    lambda m, op: op(m.BatchDataset(m.range(), 6)),
    lambda: [six().batch(6).get_single_element()],
)
case(
    "DatasetFingerprint",
    lambda m, op: [tf.equal(op(m.range()), op(m.range(stop))) for stop in (6, 7)],
    [True, False],
)
case("CheckPinned", lambda m, op: op([1.0]), Fails(tf.errors.OpError, "pinned"))


@cased("InitializeTableFromDataset", [b"b", b"?"])
def _(m, op):
    table = tf.raw_ops.AnonymousHashTable(key_dtype=tf.int32, value_dtype=tf.string)
    op(table, D.from_tensor_slices(([1, 2], ["a", "b"])))
    with tf.control_dependencies([m.DummySeedGenerator()]):
        return tf.raw_ops.LookupTableFindV2(table_handle=table, keys=[2, 3], default_value="?")

"""Correct code, in which a type checker must flag nothing."""

from pathlib import Path
from typing import Any

import numpy as np
import tfops
from allops import (
    Context,
    DatasetHandle,
    DatasetLike,
    Input,
    Int64Like,
    Int64Tensor,
    Scope,
    eager,
    element_spec,
    ops,
    output_attrs,
    to_dataset,
    wrap,
)
from allops._runtime import tf

scope = Scope().new_sub_scope("input").with_device("/cpu:0")
numbers = (
    ops.RangeDataset().output_types([tf.int64]).output_shapes([[]]).build_instance(0, 9, 1, scope)
)
batches = ops.BatchDatasetV2.new().parallel_copy(True).add_control_input(numbers).clone()
batch: ops.BatchDatasetV2Inst = batches.build_instance(numbers, batch_size=2, drop_remainder=False)
slot: Input = batch.batch_size()
index: int = slot.index
copies: bool = batch.attrs.parallel_copy
rank = batch.attrs.output_shapes[0].rank
again = wrap(batch.op)
lists: list[Input] = ops.zip_dataset([numbers, batch], scope=scope).input_datasets()

ctx = Context(device="/cpu:0")
handle = (
    eager.RangeDataset().output_types([np.int64]).target_device_name("/cpu:0").call(ctx, 0, 9, 1)
)
handle = eager.MapDataset().f(lambda x: x * 2).output_shapes([tf.TensorShape([])]).call(ctx, handle)
handle = eager.batch_dataset_v2(handle, 4, False, output_shapes=[[None]], metadata=b"")
handle = eager.zip_dataset({"a": handle, "b": eager.tensor_slice_dataset([np.zeros(3)])})
iterator = eager.anonymous_iterator_v3(**output_attrs(handle))
eager.make_iterator(handle, iterator)
first = eager.iterator_get_next(iterator)[0]
for element in to_dataset(handle, element_spec(handle)):
    print(element)

image = np.ones([1, 2, 2, 1], np.float32)
eager.Conv2D().strides((1, 1, 1, 1)).padding("SAME").call(ctx, image, image[0, :1, :1, None])
values, positions = eager.unique([1, 1])
positions = eager.unique([1, 1], out_idx=tf.int64).idx
eager.AnonymousMultiDeviceIteratorV3().devices(["/cpu:0"]).devices(("/cpu:0",))

# The objects of another package.
other = tfops.Scope(scope.graph)
taken = tfops.ops.take_dataset(numbers, batch.batch_size(), scope=scope)
ops.SkipDataset().add_control_input(taken).build(taken, taken.count(), other)
eager.RangeDataset().call(tfops.Context(), 0, 1, 1)


class Two:
    def __tf_tensor__(self, dtype: Any = None, name: Any = None) -> Any:
        return tf.constant(2, tf.int64)


class Three:
    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(3)


def head(data: DatasetLike, count: Int64Like) -> DatasetHandle:
    return eager.take_dataset(data, count)


size: Int64Tensor = eager.dataset_cardinality(handle)
plain: tf.Tensor = size
doubled: Int64Tensor = eager.add_v2(size, size)
head(tf.data.Dataset.range(3), np.int64(2))
head(eager.identity(handle), eager.mul(doubled, 2))
head(head(handle, Two()), Three())
head(head(handle, plain), tf.Variable(plain))
head(head(handle, size + 1), eager.cast(1.5, DstT=tf.int64))
head(head(handle, eager.neg(plain)), eager.neg(np.int64(1)))
head(eager.unwrap_dataset_variant(eager.wrap_dataset_variant(handle)), tf.add(size, size))
eager.batch_dataset_v2(handle, eager.add_n([size, size]), eager.logical_not(True))
eager.iterator_get_next(iter(tf.data.Dataset.range(3)))
eager.optional_has_value(iter(tf.data.Dataset.range(3)).get_next_as_optional())
eager.text_line_dataset([Path("a"), "b"], b"", 0)
eager.text_line_dataset(Path("a"), eager.string_join([""]), 0)
eager.sampling_dataset(handle, 1, 1, 2)
eager.shuffle_dataset_v3(handle, 2, 1, 2, eager.dummy_seed_generator())
eager.shuffle_dataset_v3(handle, 2, 1, 2, None)
eager.parallel_batch_dataset(handle, 1, 1, False, deterministic="false")
eager.dense_to_sparse_batch_dataset(tf.data.Dataset.from_tensors([1]), 1, tf.TensorShape([1]))
eager.reshape(range(4), (2, eager.rank([[1]])))
eager.read_variable_op(tf.Variable(tf.constant(1.0)), dtype=tf.float32)
eager.destroy_resource_op(eager.dummy_memory_cache())
total: int = int(size) + int(np.asarray(size))
ops.take_dataset(batch.op, batch.batch_size().tensor)
producer: ops.RangeDatasetInst = wrap(batch.input_dataset(), ops.RangeDatasetInst)
insts: list[tfops.Inst] = [taken, tfops.wrap(taken.handle())]

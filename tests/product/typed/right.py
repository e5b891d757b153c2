"""Correct code, in which a type checker must flag nothing."""

import numpy as np
import tfops
from allops import Context, Input, Scope, eager, element_spec, ops, output_attrs, to_dataset, wrap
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

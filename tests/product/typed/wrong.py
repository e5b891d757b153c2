"""Mistakes. A type checker must flag exactly the lines that say what is wrong with them."""

from allops import Context, Scope, eager, ops

ctx, scope = Context(), Scope()
inst = ops.range_dataset(0, 9, 1, scope=scope)

ops.RangeDatset()  # wrong: op
eager.range_datset(0, 9, 1)  # wrong: shorthand
ops.BatchDatasetV2().paralel_copy(True)  # wrong: setter
eager.take_dataset(inst, 1, metdata="")  # wrong: keyword
inst.handel()  # wrong: accessor
print(inst.attrs.output_type)  # wrong: attr field
print(eager.unique([1]).index_of)  # wrong: output field
eager.TakeDataset().call(ctx, inst)  # wrong: missing input
eager.map_dataset(inst)  # wrong: missing attr
ops.BatchDatasetV2().parallel_copy("yes")  # wrong: not a bool
ops.PrefetchDataset().slack_period(1.5)  # wrong: not an int
ops.RangeDataset().output_types([3])  # wrong: not a dtype
ops.RangeDataset().output_shapes([3])  # wrong: not a shape
ops.MultiDeviceIterator().devices("/cpu:0")  # wrong: not a list
eager.Conv2D().padding("SOME")  # wrong: not an allowed string
ops.MapDataset().f(3)  # wrong: not callable
eager.RangeDataset().call(scope, 0, 9, 1)  # wrong: not a Context
ops.Old()  # wrong: deprecated

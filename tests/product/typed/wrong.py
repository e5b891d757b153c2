"""Mistakes. A type checker must flag exactly the lines that say what is wrong with them."""

from allops import Context, DatasetHandle, Int64Tensor, Scope, eager, ops, to_dataset, wrap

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

d = eager.range_dataset(0, 9, 1)
iterator = eager.anonymous_iterator_v3(output_types=[], output_shapes=[])
optional = eager.optional_none()
count, text = eager.dataset_cardinality(d), eager.dataset_to_graph_v2(d)

eager.batch_dataset_v2(32, 2, True)  # wrong: an int for a dataset
eager.batch_dataset_v2(d, "32", True)  # wrong: a str for an int
eager.batch_dataset_v2(d, 32, None)  # wrong: None for a bool
eager.batch_dataset_v2(d, 32, 1)  # wrong: an int for a bool
eager.take_dataset(d, 2.5)  # wrong: a float for an int
eager.take_dataset(d, None)  # wrong: None for an int
eager.take_dataset(d, b"2")  # wrong: bytes for an int
eager.take_dataset([1, 2], 1)  # wrong: a list for a dataset
eager.take_dataset("file", 1)  # wrong: a str for a dataset
eager.take_dataset(eager.RangeDataset(), 1)  # wrong: a builder as an input
eager.text_line_dataset(3, "", 0)  # wrong: an int for a path
eager.text_line_dataset("file", None, 0)  # wrong: None for a string
eager.sampling_dataset(d, "half", 1, 2)  # wrong: a str for a float
eager.iterator_get_next(0)  # wrong: an int for an iterator
eager.add_v2(1, None)  # wrong: None for a tensor
eager.add_v2(1, {"a": 1})  # wrong: a dict for a tensor
eager.add_v2(1, ctx)  # wrong: a Context for a tensor
ops.take_dataset(inst.handle, 1)  # wrong: a method that is not called
ops.TakeDataset().build(inst, scope, scope)  # wrong: a Scope for an int
ops.choose_fastest_dataset([1, 2], num_experiments=1)  # wrong: ints for datasets
to_dataset(3)  # wrong: an int for a dataset
eager.ParallelMapDatasetV2().deterministic("False")  # wrong: not the kernel's spelling
eager.parallel_batch_dataset(d, 1, 1, True, deterministic="no")  # wrong: likewise
eager.SnapshotDataset().mode("append")  # wrong: likewise
eager.DataServiceDatasetV4().target_workers("ALL")  # wrong: likewise
wrap(inst.op, ops.RangeDatasetInst).no_such_method()  # wrong: accessor
wrap(inst.op, ops.RangeDataset)  # wrong: not an Inst class
eager.anonymous_iterator_v3()  # wrong: missing attrs

eager.make_iterator(iterator, d)  # wrong kind: swapped
eager.iterator_get_next(d)  # wrong kind: a dataset for an iterator
eager.take_dataset(iterator, 1)  # wrong kind: an iterator for a dataset
eager.take_dataset(optional, 1)  # wrong kind: an optional for a dataset
eager.optional_has_value(d)  # wrong kind: a dataset for an optional
eager.take_dataset(count, 1)  # wrong kind: a number for a dataset
eager.take_dataset(d, d)  # wrong kind: a dataset for an int
eager.take_dataset(d, text)  # wrong kind: a string for an int
eager.batch_dataset_v2(d, 2, count)  # wrong kind: an int for a bool
eager.dataset_from_graph(count)  # wrong kind: an int for a string
eager.shuffle_dataset_v3(d, 1, 1, 1, eager.dummy_memory_cache())  # wrong kind: a cache
eager.cache_dataset_v2(d, "", eager.dummy_seed_generator())  # wrong kind: a seed generator
eager.multi_device_iterator_init(d, iterator, 1)  # wrong kind: one device's iterator
eager.read_variable_op(d, dtype=inst.attrs.output_types[0])  # wrong kind: not a resource
eager.choose_fastest_dataset([d, iterator], num_experiments=1)  # wrong kind: in a list
eager.take_dataset(d, eager.rank([1]))  # wrong kind: int32 for int64
eager.dataset_from_graph(eager.add_v2(count, 1))  # wrong kind: the dtype is kept
ops.dataset_from_graph(ops.neg(count))  # wrong kind: by an Inst too
ops.iterator_get_next(inst)  # wrong kind: a dataset's Inst
ops.iterator_get_next(inst.handle())  # wrong kind: its output
to_dataset(iterator)  # wrong kind: an iterator
mine: DatasetHandle = iterator  # wrong kind: in an annotation
number: Int64Tensor = text  # wrong kind: likewise

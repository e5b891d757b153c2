"""Which op uses which rule. An `Experimental` op shares the entry of its namesake.

The ops that call functions have their table in `higher_order`.
"""

from __future__ import annotations

from functools import cache
from typing import Any

from ...elements.element import DATASET, ENCODED, ITERATOR, OPTIONAL
from ...elements.handles import STRING_READERS
from ...op.opdef import Op
from ...values.convert import HANDLES, RESOURCE
from ..call import Call
from . import guards, sources, transforms
from .examples import examples
from .rule import COMPONENTS, Rule, by_name

# The iterator of this one kernel releases datasets that it does not own.
_UNREADABLE = "a SnapshotNestedDatasetReader, which crashes TensorFlow when read; use ListDataset"


def _undetermined(call: Call) -> None:
    return None


_same, _content = transforms.same, transforms.content

_TABLE: list[tuple[Rule, str]] = [
    # Sources
    (Rule(sources.numbers), "RangeDataset"),
    (Rule(sources.integers), "RandomDataset RandomDatasetV2"),
    (Rule(sources.strings), STRING_READERS + "ListSnapshotChunksDataset"),
    (Rule(sources.string_pairs), "LMDBDataset"),
    (Rule(sources.columns), "CSVDataset CSVDatasetV2 SqlDataset"),
    (Rule(sources.whole, prepare=sources.spread_first), "TensorDataset"),
    (Rule(sources.slices, prepare=sources.spread_batched), "TensorSliceDataset"),
    (Rule(sources.items, prepare=sources.spread_items), "ListDataset WindowOp"),
    (Rule(sources.sparse_slices), "SparseTensorSliceDataset"),
    # Transformations
    (
        Rule(_same),
        """
        AssertCardinalityDataset AssertNextDataset AssertPrevDataset AutoShardDataset
        BytesProducedStatsDataset CacheDataset CacheDatasetV2 FinalizeDataset GlobalShuffleDataset
        IgnoreErrorsDataset LatencyStatsDataset MaxIntraOpParallelismDataset ModelDataset
        NonSerializableDataset OptimizeDataset OptimizeDatasetV2 OptionsDataset PrefetchDataset
        PrivateThreadPoolDataset RepeatDataset RewriteDataset SamplingDataset
        SetStatsAggregatorDataset ShardDataset ShuffleAndRepeatDataset ShuffleAndRepeatDatasetV2
        ShuffleDataset ShuffleDatasetV2 ShuffleDatasetV3 SkipDataset SleepDataset SnapshotDataset
        TakeDataset ThreadPoolDataset
        """,
    ),
    (Rule(transforms.unique), "UniqueDataset"),
    (Rule(transforms.batch), "BatchDataset BatchDatasetV2 ParallelBatchDataset"),
    (
        Rule(transforms.padded_batch, prepare=transforms.spread_padding),
        "PaddedBatchDataset PaddedBatchDatasetV2",
    ),
    (Rule(transforms.sparse_batch), "DenseToSparseBatchDataset"),
    (Rule(transforms.sliding), "SlidingWindowDataset"),
    (Rule(transforms.window), "WindowDataset"),
    (Rule(transforms.unbatch), "UnbatchDataset"),
    (Rule(transforms.rebatch), "RebatchDataset RebatchDatasetV2"),
    (Rule(examples), "ParseExampleDataset ParseExampleDatasetV2"),
    # Several datasets in one
    (Rule(transforms.zipped, prepare=transforms.spread_datasets), "ZipDataset"),
    (Rule(transforms.concatenated), "ConcatenateDataset"),
    (Rule(transforms.mixed("input_datasets")), "ChooseFastestDataset WeightedFlatMapDataset"),
    (Rule(transforms.directed), "DirectedInterleaveDataset"),
    (Rule(transforms.nested_datasets, _UNREADABLE), "SnapshotNestedDatasetReader"),
    # Iterators and optionals
    (Rule(transforms.initializes, None), "MakeIterator MultiDeviceIteratorInit"),
    (
        Rule(_content(ITERATOR), COMPONENTS, reads_only_tags=True),
        "IteratorGetNext IteratorGetNextSync MultiDeviceIteratorGetNextFromShard",
    ),
    (Rule(_content(ITERATOR), OPTIONAL), "IteratorGetNextAsOptional"),
    (Rule(sources.whole, OPTIONAL, sources.spread_first), "OptionalFromValue"),
    (Rule(_undetermined, OPTIONAL), "OptionalNone"),
    (Rule(_content(OPTIONAL), COMPONENTS, reads_only_tags=True), "OptionalGetValue"),
    (Rule(_same, COMPONENTS), "DatasetToSingleElement GetElementAtIndex"),
    (Rule(transforms.records, None), "DatasetToTFRecord"),
    (Rule(_undetermined, None), "DeserializeIterator InitializeTableFromDataset"),
    # Encodings, and the ops that undo them
    (
        Rule(_same, ENCODED),
        "DatasetToGraph DatasetToGraphV2 RegisterDataset RegisterDatasetV2 WrapDatasetVariant",
    ),
    (
        Rule(_content(ENCODED)),
        "DataServiceDataset DataServiceDatasetV2 DatasetFromGraph UnwrapDatasetVariant",
    ),
    (Rule(_content(ITERATOR), ENCODED), "IteratorToStringHandle MultiDeviceIteratorToStringHandle"),
    (
        Rule(_content(ENCODED), ITERATOR),
        "IteratorFromStringHandle IteratorFromStringHandleV2 MultiDeviceIteratorFromStringHandle",
    ),
    (Rule(sources.whole, ENCODED, sources.spread_first), "CompressElement"),
    (Rule(_content(ENCODED), COMPONENTS), "UncompressElement"),
]
RULES = by_name(_TABLE)

# Before it iterates, tf.data serializes a dataset, optimizes the graph and runs that. These
# kernels write a graph that is invalid or that gets folded to a constant, so iteration fails.
# A pipeline with one of them is shielded from the optimizer by whatever iterates over it.
_FRAGILE = """
    BatchDataset ExperimentalRandomDataset FixedLengthRecordDataset PaddedBatchDataset
    ParallelFilterDataset SnapshotChunkDataset SnapshotDatasetReader TFRecordDatasetV2
"""
_ITERATING = (
    "DatasetToSingleElement DatasetToTFRecord MakeIterator MultiDeviceIteratorInit ReduceDataset"
)
# The kernels that only store their arguments, and so make the same dataset in either eager context.
# Left out are those that take or make a resource (shuffles, caches, random numbers), that run or
# rewrite a graph, and FlatMapDataset, which keeps its context to work out its cardinality in.
_BARE = """
    AssertCardinalityDataset AssertNextDataset AssertPrevDataset BatchDataset BatchDatasetV2
    BytesProducedStatsDataset CSVDataset CSVDatasetV2 ChooseFastestBranchDataset
    ChooseFastestDataset ConcatenateDataset DenseToSparseBatchDataset DirectedInterleaveDataset
    FilterDataset FixedLengthRecordDataset FixedLengthRecordDatasetV2 GeneratorDataset
    GroupByReducerDataset GroupByWindowDataset IgnoreErrorsDataset InterleaveDataset
    LatencyStatsDataset LegacyParallelInterleaveDatasetV2 ListDataset MapAndBatchDataset MapDataset
    MatchingFilesDataset MaxIntraOpParallelismDataset ModelDataset NonSerializableDataset
    OptionsDataset PaddedBatchDataset PaddedBatchDatasetV2 ParallelBatchDataset
    ParallelFilterDataset ParallelInterleaveDataset ParallelInterleaveDatasetV2
    ParallelInterleaveDatasetV3 ParallelInterleaveDatasetV4 ParallelMapDataset ParallelMapDatasetV2
    ParseExampleDataset ParseExampleDatasetV2 PrefetchDataset PrivateThreadPoolDataset RangeDataset
    RebatchDataset RebatchDatasetV2 RepeatDataset SamplingDataset ScanDataset ShardDataset
    SkipDataset SleepDataset SlidingWindowDataset SparseTensorSliceDataset SqlDataset
    TFRecordDataset TFRecordDatasetV2 TakeDataset TakeWhileDataset TensorDataset TensorSliceDataset
    TextLineDataset UnbatchDataset UniqueDataset WindowDataset ZipDataset
"""
_GUARDS = {
    "ChooseFastestDataset": guards.experiments,
    "DeserializeIterator": guards.ranks(serialized=1),
    "InitializeTableFromDataset": guards.table_entries,
    "MultiDeviceIteratorGetNextFromShard": guards.ranks(shard_num=0, incarnation_id=0),
    "MultiDeviceIteratorInit": guards.ranks(max_buffer_size=0),
    "ParallelBatchDataset": guards.parallelism,
    "ParallelFilterDataset": guards.parallelism,
}


@cache
def rule_for(op: Op[Any]) -> Rule | None:
    """The op's rule. Without one, a dataset or iterator still remembers what was declared."""
    name = op.name.removeprefix("Experimental")
    rule = RULES.get(name)
    if op.functions:
        from . import higher_order  # Late, with all of tracing, to keep the import short.

        rule = higher_order.RULES.get(name, rule)
    declares = op.types_attr in op.attr_index and "output_shapes" in op.attr_index
    if rule is None and declares and op.outputs and op.outputs[0].dtype in HANDLES:
        rule = Rule(_undetermined, ITERATOR if op.outputs[0].dtype == RESOURCE else DATASET)
    if rule is None:
        return None
    is_fragile, iterates = op.name in _FRAGILE.split(), name in _ITERATING.split()
    is_bare, guard = name in _BARE.split() and not op.library, _GUARDS.get(name)
    return rule._replace(is_fragile=is_fragile, iterates=iterates, guard=guard, is_bare=is_bare)

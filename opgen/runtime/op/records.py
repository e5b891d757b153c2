"""One record for each op of which more is known than its OpDef says.

This module is data and imports nothing of the package, since opgen reads it too: the generated
signatures promise what the records state.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

# What an op gives. The first five are the kinds of handle, worded as errors name them.
DATASET = "a dataset"
ITERATOR = "an iterator"
OPTIONAL = "an optional"
ENCODED = "an encoded value"  # A serialized, wrapped or registered dataset, a string handle.
UNREADABLE = "a SnapshotNestedDatasetReader, which crashes TensorFlow when read; use ListDataset"
COMPONENTS = "an element's components"
NO_ELEMENT = "no element"


class Record(NamedTuple):
    """`rule`, `prepare` and `guard` name functions in `binding.rules`."""

    rule: str = ""  # Works out the element, and binds the functions.
    gives: str = DATASET
    infers: tuple[str, ...] = ("output_types", "output_shapes")  # The attrs that the rule can set.
    prepare: str = ""  # Rewrites the inputs before they are converted.
    structured: tuple[str, ...] = ()  # The list inputs that also take a tf.data structure.
    captures: tuple[str, ...] = ()  # The list inputs that take what a function captures.

    # The arguments on which the kernel would abort the process or hang, where others raise.
    guard: str = ""
    ranks: Mapping[str, int] = {}

    bare: bool = False
    """The kernel only stores its arguments, and so may run in the second eager context. One that
    takes or makes a resource, or runs a function or a graph, may not."""
    by_tags: bool = False
    """The rule reads only the inputs' tags, so an eager call's outcome may be remembered."""
    fragile: bool = False
    """Before it iterates, tf.data serializes a dataset, optimizes the graph and runs that. This
    kernel writes a graph that is invalid or gets folded to a constant, so that would fail."""
    iterates: bool = False
    """It runs its first input, which it has to shield from the optimizer if that is fragile."""


_OTHER = ("other_arguments",)
_SAME = Record("transforms.same")
_PLAIN = _SAME._replace(bare=True)
_STRINGS = Record("sources.strings", bare=True)
_COLUMNS = Record("sources.columns", bare=True)
_WHOLE = Record("sources.whole", prepare="sources.spread_first", structured=("components",))
_ITEMS = Record("sources.items", prepare="sources.spread_items")
_DECLARED = Record(infers=())
_BATCH = Record("transforms.batch", bare=True)
_PADDED = Record(
    "transforms.padded_batch",
    prepare="transforms.spread_padding",
    structured=("padded_shapes", "padding_values"),
    bare=True,
)
_REBATCH = Record("transforms.rebatch", bare=True)
_EXAMPLES = Record("examples.examples", bare=True)
_MAP = Record("higher_order.mapped", captures=_OTHER, bare=True)
_INTERLEAVE = _MAP._replace(rule="higher_order.flat_mapped")
_FILTER = _MAP._replace(rule="higher_order.filtered")
_STATEFUL = Record(
    prepare="higher_order.spread_state", structured=("initial_state",), captures=_OTHER
)
_SAVE = Record("higher_order.saved", captures=("shard_func_other_args",))
_CALL = Record("higher_order.called", NO_ELEMENT, infers=("Tout",))
_LOOP = Record("higher_order.looped", NO_ELEMENT, infers=())
_START = Record("transforms.initializes", NO_ELEMENT, iterates=True)
_NEXT = Record("transforms.iterated", COMPONENTS, by_tags=True)
_ENCODE = Record("transforms.same", ENCODED)
_DECODE = Record("transforms.decoded")
_TO_STRING = Record("transforms.iterated", ENCODED)
_FROM_STRING = Record("transforms.decoded", ITERATOR)

RECORDS = {
    # Sources
    "CSVDataset": _COLUMNS,
    "CSVDatasetV2": _COLUMNS,
    "FixedLengthRecordDataset": _STRINGS._replace(fragile=True),
    "FixedLengthRecordDatasetV2": _STRINGS,
    "LMDBDataset": Record("sources.string_pairs"),
    "ListDataset": _ITEMS._replace(bare=True),
    "ListSnapshotChunksDataset": Record("sources.strings"),
    "MatchingFilesDataset": _STRINGS,
    "RandomDataset": Record("sources.integers"),
    "ExperimentalRandomDataset": Record("sources.integers", fragile=True),
    "RandomDatasetV2": Record("sources.integers"),
    "RangeDataset": Record("sources.numbers", bare=True),
    "SnapshotChunkDataset": _DECLARED._replace(fragile=True),
    "SnapshotDatasetReader": _DECLARED._replace(fragile=True),
    "SparseTensorSliceDataset": Record("sources.sparse_slices", bare=True),
    "SqlDataset": _COLUMNS._replace(infers=("output_shapes",)),
    "TFRecordDataset": _STRINGS,
    "TFRecordDatasetV2": _STRINGS._replace(fragile=True),
    "TensorDataset": _WHOLE._replace(bare=True),
    "TensorSliceDataset": _WHOLE._replace(
        rule="sources.slices", prepare="sources.spread_batched", bare=True
    ),
    "TextLineDataset": _STRINGS,
    "WindowOp": _ITEMS,
    # Transformations that keep the element
    "AssertCardinalityDataset": _PLAIN,
    "AssertNextDataset": _PLAIN,
    "AssertPrevDataset": _PLAIN,
    "AutoShardDataset": _SAME,
    "BytesProducedStatsDataset": _PLAIN,
    "CacheDataset": _SAME,
    "CacheDatasetV2": _SAME,
    "FinalizeDataset": _SAME,
    "GlobalShuffleDataset": _SAME,
    "IgnoreErrorsDataset": _PLAIN,
    "LatencyStatsDataset": _PLAIN,
    "MaxIntraOpParallelismDataset": _PLAIN,
    "ModelDataset": _PLAIN,
    "NonSerializableDataset": _PLAIN,
    "OptimizeDataset": _SAME,
    "OptimizeDatasetV2": _SAME,
    "OptionsDataset": _PLAIN,
    "PrefetchDataset": _PLAIN,
    "PrivateThreadPoolDataset": _PLAIN,
    "RepeatDataset": _PLAIN,
    "RewriteDataset": _SAME,
    "SamplingDataset": _PLAIN,
    "SetStatsAggregatorDataset": _SAME,
    "ShardDataset": _PLAIN,
    "ShuffleAndRepeatDataset": _SAME,
    "ShuffleAndRepeatDatasetV2": _SAME,
    "ShuffleDataset": _SAME,
    "ShuffleDatasetV2": _SAME,
    "ShuffleDatasetV3": _SAME,
    "SkipDataset": _PLAIN,
    "SleepDataset": _PLAIN,
    "SnapshotDataset": _SAME,
    "TakeDataset": _PLAIN,
    "ThreadPoolDataset": _SAME,
    "UniqueDataset": Record("transforms.unique", bare=True),
    # Batches, windows and parsing
    "BatchDataset": _BATCH._replace(fragile=True),
    "BatchDatasetV2": _BATCH,
    "DenseToSparseBatchDataset": Record("transforms.sparse_batch", bare=True),
    "PaddedBatchDataset": _PADDED._replace(fragile=True),
    "PaddedBatchDatasetV2": _PADDED,
    "ParallelBatchDataset": _BATCH._replace(guard="guards.parallelism"),
    "ParseExampleDataset": _EXAMPLES,
    "ParseExampleDatasetV2": _EXAMPLES,
    "RebatchDataset": _REBATCH,
    "RebatchDatasetV2": _REBATCH,
    "SlidingWindowDataset": Record("transforms.sliding", bare=True),
    "UnbatchDataset": Record("transforms.unbatch", bare=True),
    "WindowDataset": Record("transforms.window", bare=True),
    # Several datasets in one
    "ChooseFastestDataset": Record("transforms.mixed", guard="guards.experiments", bare=True),
    "ConcatenateDataset": Record("transforms.concatenated", bare=True),
    "DirectedInterleaveDataset": Record("transforms.directed", bare=True),
    # Its iterator releases datasets that it does not own.
    "SnapshotNestedDatasetReader": Record("transforms.nested_datasets", UNREADABLE),
    "WeightedFlatMapDataset": Record("transforms.mixed"),
    "ZipDataset": Record(
        "transforms.zipped",
        prepare="transforms.spread_datasets",
        structured=("input_datasets",),
        bare=True,
    ),
    # Datasets that call functions
    "ChooseFastestBranchDataset": _MAP._replace(
        rule="higher_order.fastest_branch",
        infers=("output_types", "output_shapes", "other_arguments_lengths"),
    ),
    "DataServiceDatasetV3": Record("higher_order.served"),
    "DataServiceDatasetV4": Record("higher_order.served"),
    "FilterDataset": _FILTER,
    "FlatMapDataset": _INTERLEAVE._replace(bare=False),  # It runs `f` to find its cardinality.
    "GeneratorDataset": Record(
        "higher_order.generated",
        captures=("init_func_other_args", "next_func_other_args", "finalize_func_other_args"),
        bare=True,
    ),
    "GroupByReducerDataset": Record(
        "higher_order.grouped_by_reducer",
        captures=tuple(f"{f}_func_other_arguments" for f in ("key", "init", "reduce", "finalize")),
        bare=True,
    ),
    "GroupByWindowDataset": Record(
        "higher_order.grouped_by_window",
        captures=tuple(f"{f}_func_other_arguments" for f in ("key", "reduce", "window_size")),
        bare=True,
    ),
    "IndexFlatMapDataset": Record(
        "higher_order.index_mapped", captures=("map_func_other_args", "index_map_func_other_args")
    ),
    "InterleaveDataset": _INTERLEAVE,
    "LegacyParallelInterleaveDatasetV2": _INTERLEAVE,
    "LoadDataset": Record("higher_order.loaded", infers=(), captures=("reader_func_other_args",)),
    "MapAndBatchDataset": _MAP._replace(rule="higher_order.mapped_batch"),
    "MapDataset": _MAP,
    "ParallelFilterDataset": _FILTER._replace(guard="guards.parallelism", fragile=True),
    "ParallelInterleaveDataset": _INTERLEAVE,
    "ParallelInterleaveDatasetV2": _INTERLEAVE,
    "ParallelInterleaveDatasetV3": _INTERLEAVE,
    "ParallelInterleaveDatasetV4": _INTERLEAVE,
    "ParallelMapDataset": _MAP,
    "ParallelMapDatasetV2": _MAP,
    "SaveDatasetV2": _SAVE,
    "ScanDataset": _STATEFUL._replace(rule="higher_order.scanned", bare=True),
    "SnapshotDatasetV2": Record(
        "higher_order.snapshot", captures=("reader_func_other_args", "shard_func_other_args")
    ),
    "TakeWhileDataset": _FILTER,
    # Ops that run a dataset
    "DatasetToSingleElement": Record("transforms.same", COMPONENTS, iterates=True),
    "DatasetToTFRecord": Record("transforms.records", NO_ELEMENT, iterates=True),
    "GetElementAtIndex": Record("transforms.same", COMPONENTS),
    "InitializeTableFromDataset": Record(gives=NO_ELEMENT, guard="guards.table_entries"),
    "ReduceDataset": _STATEFUL._replace(
        rule="higher_order.reduced", gives=COMPONENTS, iterates=True
    ),
    "SaveDataset": _SAVE._replace(gives=NO_ELEMENT),
    # Iterators and optionals
    "DeserializeIterator": Record(gives=NO_ELEMENT, ranks={"serialized": 1}),
    "IteratorGetNext": _NEXT,
    "IteratorGetNextAsOptional": Record("transforms.iterated", OPTIONAL),
    "IteratorGetNextSync": _NEXT,
    "MakeIterator": _START,
    "MultiDeviceIteratorGetNextFromShard": Record(
        "transforms.iterated", COMPONENTS, ranks={"shard_num": 0, "incarnation_id": 0}
    ),
    "MultiDeviceIteratorInit": _START._replace(ranks={"max_buffer_size": 0}),
    "OneShotIterator": Record("higher_order.factory", ITERATOR),
    "OptionalFromValue": _WHOLE._replace(gives=OPTIONAL),
    "OptionalGetValue": Record("transforms.contained", COMPONENTS, by_tags=True),
    "OptionalNone": Record(gives=OPTIONAL),
    # Encodings, and the ops that undo them
    "CompressElement": _WHOLE._replace(gives=ENCODED),
    "DataServiceDataset": _DECODE,
    "DataServiceDatasetV2": _DECODE,
    "DatasetFromGraph": _DECODE,
    "DatasetToGraph": _ENCODE,
    "DatasetToGraphV2": _ENCODE,
    "IteratorFromStringHandle": _FROM_STRING,
    "IteratorFromStringHandleV2": _FROM_STRING,
    "IteratorToStringHandle": _TO_STRING,
    "MultiDeviceIteratorFromStringHandle": _FROM_STRING,
    "MultiDeviceIteratorToStringHandle": _TO_STRING,
    "RegisterDataset": _ENCODE,
    "RegisterDatasetV2": _ENCODE,
    "UncompressElement": Record("transforms.decoded", COMPONENTS),
    "UnwrapDatasetVariant": _DECODE,
    "WrapDatasetVariant": _ENCODE,
    # Function calls and control flow
    "Case": _CALL,
    "If": _CALL,
    "MapDefun": Record("higher_order.mapped_rows", NO_ELEMENT, captures=("captured_inputs",)),
    "PartitionedCall": _CALL,
    "StatefulPartitionedCall": _CALL,
    "StatelessCase": _CALL,
    "StatelessIf": _CALL,
    "StatelessWhile": _LOOP,
    "While": _LOOP,
}

# These ops have an older twin, whose name starts with `Experimental`.
_TWINNED = """
    AssertNextDataset AutoShardDataset BytesProducedStatsDataset CSVDataset ChooseFastestDataset
    DatasetToTFRecord DenseToSparseBatchDataset DirectedInterleaveDataset GroupByReducerDataset
    GroupByWindowDataset IgnoreErrorsDataset LMDBDataset LatencyStatsDataset MapAndBatchDataset
    MapDataset MatchingFilesDataset MaxIntraOpParallelismDataset NonSerializableDataset
    ParallelInterleaveDataset ParseExampleDataset PrivateThreadPoolDataset RebatchDataset
    ScanDataset SetStatsAggregatorDataset SleepDataset SlidingWindowDataset SqlDataset
    TakeWhileDataset ThreadPoolDataset UnbatchDataset UniqueDataset
"""
RECORDS |= {f"Experimental{name}": RECORDS[name] for name in _TWINNED.split()}

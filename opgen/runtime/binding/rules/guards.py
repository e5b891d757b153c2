"""Checks for the arguments on which a kernel aborts the process or hangs, where others raise."""

from __future__ import annotations

from typing import Any

from ...base.private.tensors import EagerTensor, dims_of, dtype_of, flatten_inputs
from ...base.release import Tensor, tf
from ...elements.element import Tag, scalars, tag_of
from ...elements.shield import advice, fragile_op, shielded
from ...op.attrs import UNSET
from ...op.opdef import Arg
from ...op.records import DATASET, MOST_ELEMENTS, RECORDS, Record
from ...values.convert import VARIANT
from ..call import Call
from .transforms import expect_source


def stated(call: Call, record: Record) -> None:
    """Holds the arguments to the ranks and the limits in the op's record."""
    for name, rank in record.ranks.items():
        for dims in map(dims_of, flatten_inputs([call.tensor(name)])):
            if dims is not None and len(dims) != rank:
                error = ValueError(f"expected a tensor of rank {rank}, got shape {list(dims)}")
                raise call.blame(error, name)
    for name, most in record.most.items():
        at_most(call, name, _number(call, name), most)
    for name in record.positive:
        if (number := _number(call, name)) is not None and number < 1 and number != -1:
            raise call.blame(ValueError(f"expected 1 or more, or -1, got {number}"), name)


def at_most(call: Call, name: str, size: int | None, most: int) -> None:
    if size is not None and size > most:
        problem = f"expected at most {most}, as the kernel makes room for all at once, got {size}"
        raise call.blame(ValueError(problem), name)


def _number(call: Call, name: str) -> int | None:
    """An input or an attr, where it is an integer that is known now."""
    value = call.static(name) if name in call.op.input_index else call.attr(name)
    return value if type(value) is int else None


def full_batches(call: Call) -> None:
    """A batch that may be short grows as it is filled, so any size is legal for it."""
    if call.static("drop_remainder"):
        at_most(call, "batch_size", _number(call, "batch_size"), MOST_ELEMENTS)


def consumers(call: Call) -> None:
    count, index = _number(call, "num_consumers"), _number(call, "consumer_index")
    if count is not None and index is not None and index < 0 <= count:
        problem = ValueError(f"expected -1, as consumer_index is {index}, got {count}")
        raise call.blame(problem, "num_consumers")


def experiments(call: Call) -> None:
    count = call.attr("num_experiments")
    if count is not UNSET and count < 1:
        raise call.blame(ValueError(f"expected at least 1, got {count}"), "num_experiments")


def table_entries(call: Call) -> None:
    """The dataset must yield a key and a value of the table's dtypes."""
    table: Any = call.inputs[0]
    source = call.holds(call.inputs[1], "dataset")
    if source is None:
        return
    if len(source.types) != 2:
        raise call.blame(TypeError(f"expected pairs of key and value, got {source}"), "dataset")
    types = source.types
    if hasattr(call.values[0], "key_dtype"):
        dtypes = call.values[0].key_dtype, call.values[0].value_dtype
        types = tuple(dtype.as_datatype_enum for dtype in dtypes)
    elif tf.is_symbolic_tensor(table) and "key_dtype" in table.op.node_def.attr:
        types = tuple(table.op.node_def.attr[name].type for name in ("key_dtype", "value_dtype"))
    elif call.mode.graph is None:
        _try_lookup(call, table, *types)
    expect_source(call, scalars(*types), 1)


def _try_lookup(call: Call, table: Any, key_type: int, value_type: int) -> None:
    """An eager handle does not tell its table's dtypes, but a look-up with others is refused."""
    try:
        keys, default = tf.zeros([0], key_type), tf.zeros([], value_type)
        tf.raw_ops.LookupTableFindV2(table_handle=table, keys=keys, default_value=default)
    except tf.errors.InvalidArgumentError as error:
        problem = TypeError(f"expected keys and values that suit the table: {error.message}")
        raise call.blame(problem, "dataset") from None
    except tf.errors.FailedPreconditionError:
        pass  # The table is not initialized yet, as is to be expected.


def shield(call: Call) -> None:
    """Replaces each fragile dataset among the inputs by one that the optimizer leaves alone."""
    for index, arg in enumerate(call.op.inputs):
        tensors = call.inputs[index] if arg.is_list else [call.inputs[index]]
        for position, tensor in enumerate(tensors):
            if tag := _dataset_tag(call, arg, tensor):
                if not tag.element and (name := fragile_op(tensor, None)):
                    problem = ValueError(f"nothing tells what this dataset holds{advice(name)}")
                    raise call.blame(problem, arg.name)
                with call.mode.active():
                    tensors[position] = shielded(tensor, tag)
        call.inputs[index] = tensors if arg.is_list else tensors[0]


def serializable(call: Call) -> None:
    arg, handle = call.op.inputs[0], call.inputs[0]
    tag = _dataset_tag(call, arg, handle)
    name = fragile_op(handle, tag.element) if tag else ""
    if name and not RECORDS[name].folds and not call.attr("hash_valid", False):
        raise call.blame(ValueError(f"the op needs its dataset's graph{advice(name)}"), arg.name)


def _dataset_tag(call: Call, arg: Arg, tensor: Tensor) -> Tag | None:
    """The tag of a dataset that may be fragile. What tf.data made eagerly is not."""
    if dtype_of(tensor) != VARIANT or dims_of(tensor):
        return None
    if type(tensor) is EagerTensor and not tag_of(tensor) and id(tensor) in (call.tags or ()):
        return None
    tag = call.known_tag(tensor)
    if tag is None and arg.dtype:
        is_same = call.record and call.record.rule == "transforms.same"
        tag = Tag(DATASET, call.declared() if is_same else None)
    return tag if tag and tag.kind == DATASET else None


def unstarted(call: Call) -> None:
    """The rule of a new multi-device iterator. In a graph, a named one may be started later."""
    call.is_new = call.mode.graph is None or "shared_name" not in call.op.attr_index


def started(call: Call) -> None:
    """The kernel crashes on a multi-device iterator that has not been started."""
    handle = call.inputs[0]
    tag, number = call.known_tag(handle), _number(call, "incarnation_id")
    users = [] if type(handle) is EagerTensor else [op.type for op in handle.consumers()]
    is_new = tag and tag.is_new and "MultiDeviceIteratorInit" not in users
    if is_new or (number is not None and number < 1):
        problem = "expected what this package's MultiDeviceIteratorInit returned for the iterator"
        raise call.blame(ValueError(problem), "incarnation_id")

"""Lets an eager call skip binding when an earlier call was like it.

Binding notes each thing that it reads off an input. Those readings, after the op, its attrs and
the inputs' Python types, form a path through a tree of functions, the last of which runs the op.
A later call takes the same readings. If they lead that far, binding would end as it did before.

A tensor's dtype is read only where something depends on it. If it is wrong, TensorFlow refuses
the op before running it, and the call is then bound in full to explain why.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .attrs import UNSET
from .context import Tree
from .convert import HANDLES, SCALARS, has_own_dtype, natural_dtype
from .elements import Tag, kept_by, tag_of, tag_outputs
from .invocation import Call, Reading
from .plans import Plan
from .rules.table import rule_for
from .targets import converter_for
from .tf_private import (
    EagerTensor,
    ResourceVariable,
    Runner,
    eager_dtype,
    flatten_inputs,
)


def remember(tree: Tree, key: Any, call: Call, values: Any, plan: Plan) -> None:
    """Files a call that has succeeded under `key`, if its inputs are of forms that can repeat."""
    constants = []
    for index, (arg, value) in enumerate(zip(call.op.inputs, values, strict=True)):
        kind = type(value)
        if arg.is_list:
            if kind not in (list, tuple) or any(type(item) is not EagerTensor for item in value):
                return
        elif kind is ResourceVariable:
            if call.op.makes_dataset or eager_dtype(call.inputs[index]) in HANDLES:
                return
        elif kind in SCALARS or _own_dtype(value):
            if kind is int and not arg.dtype and abs(value) >= 2**31:
                return  # It is int64 by its size alone, which says nothing of the next int.
            constants.append((index, converter_for(kind), eager_dtype(call.inputs[index])))
        elif kind is not EagerTensor:
            return
    converted = {index for index, _, _ in constants}
    branches = tree.with_room()
    for reading in [*_readings(call, values, converted), *call.readings]:
        fork: Any = branches.get(key)
        if getattr(fork, "reading", None) != reading:
            fork = branches[key] = _fork(reading)
        branches, key = fork.branches, reading[0](values[reading[1]])
    run = plan.run if ResourceVariable in map(type, values) else plan.runner()
    if constants or call.output:
        run = _with_steps(run, constants, call.output, keeps=bool(call.keep))
    branches[key] = run


def _fork(reading: Reading) -> Runner:
    """Takes a reading and goes on by its result. Raises KeyError for a result that is new."""
    read, index = reading
    branches: dict[Any, Runner] = {}

    def fork(values: Any) -> Any:
        return branches[read(values[index])](values)

    vars(fork).update(reading=reading, branches=branches)
    return fork


def _with_steps(run: Runner, constants: list[Any], output: Tag | None, keeps: bool) -> Runner:
    """Adds the conversion of Python values before `run`, and the tagging of outputs after it."""

    def repeat(values: Any) -> Any:
        inputs = [*values]
        for index, convert, dtype in constants:
            inputs[index] = convert(inputs[index], dtype)
        result = run(inputs)
        if output:
            tag_outputs(result, output, keeps and kept_by(flatten_inputs(inputs)))
        return result

    return repeat


def _readings(call: Call, values: Any, converted: set[int]) -> Iterator[Reading]:
    """What conversion and the plan depend on, and what a rule reads of any handle."""
    op = call.op
    reads_tags = op.makes_dataset or rule_for(op) is not None
    shared = {op.inputs[index].type_attr for index in converted} - {""}
    others = (arg for index, arg in enumerate(op.inputs) if index not in converted)
    by_tensors = {arg.type_attr for arg in others if not arg.is_list}
    for index, (arg, value) in enumerate(zip(op.inputs, values, strict=True)):
        if index in converted:
            if not (arg.dtype or type(value) in SCALARS or arg.type_attr in by_tensors):
                yield _own_dtype, index
        elif arg.is_list:
            yield _describe_items if reads_tags or arg.type_list_attr else _describe_head, index
        elif reads_tags and (not arg.dtype or arg.dtype in HANDLES):
            yield tag_of if arg.dtype else _describe, index
        elif arg.type_attr:
            is_set = call.held[op.attr_index[arg.type_attr]] is not UNSET
            if is_set or op.has_list_inputs or arg.type_attr in shared:
                yield eager_dtype if type(value) is EagerTensor else _describe, index


def _describe(value: Any) -> Any:
    if type(value) is not EagerTensor:
        return value.dtype if type(value) is ResourceVariable else None
    return tag_of(value), eager_dtype(value)


def _describe_items(values: Any) -> Any:
    return tuple(map(_describe, values))


def _describe_head(values: Any) -> Any:
    if values and type(values[0]) is EagerTensor:
        return len(values), eager_dtype(values[0])
    return len(values)


def _own_dtype(value: Any) -> Any:
    """The dtype of an array or a list of plain values. None for anything else."""
    if has_own_dtype(value):
        return value.dtype.char
    try:
        return natural_dtype(value) if type(value) in (list, tuple) and value else None
    except (TypeError, ValueError):
        return None

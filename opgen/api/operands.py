"""The types of an op's inputs and outputs. Each is code, with imported names in braces."""

from __future__ import annotations

import re

from ..sources import values
from ..sources.schema import ArgDef, OpDef, dtype_name
from ..sources.selection import in_dataset_family
from .naming import snake_case

_NAMED_DTYPES = ("bool", "int32", "int64", "float32", "string", "variant")
_WRAPPED_KINDS = ("dataset", "iterator", "optional", "resource")  # tf.data has objects for these.
_RESOURCES = re.compile(
    "multi_device_iterator|seed_generator|cache|iteration_counter|stats_aggregator|thread_pool"
    "|iterator"
)
# These arguments are named for nothing, or for the wrong thing, so their op's name tells.
_VAGUE = ("handle", "resource", "resource_handle", "iterator")
_DATASETS = {
    ("FilterByLastComponentDataset", "output"),
    ("SnapshotNestedDatasetReader", "inputs"),
    ("UnwrapDatasetVariant", "output_handle"),
    ("WrapDatasetVariant", "input_handle"),
}


def kind_of(op: OpDef, arg: ArgDef) -> str:
    """For an argument of a fixed dtype: the kind of handle that it is, or else that dtype."""
    dtype = dtype_name(arg.type)
    if dtype not in ("variant", "resource") or not in_dataset_family(op):
        return dtype
    if dtype == "resource":
        found = _RESOURCES.search(snake_case(op.name) if arg.name in _VAGUE else arg.name)
        return found[0] if found else dtype
    if "dataset" in arg.name or arg.name == "handle" or (op.name, arg.name) in _DATASETS:
        return "dataset"
    return "optional" if arg.name == "optional" else dtype


def kept_attr(op: OpDef) -> str:
    """The type attr that an op's only output takes from its inputs, if there is one."""
    if len(op.output_arg) != 1 or in_dataset_family(op):
        return ""
    name = op.output_arg[0].type_attr
    return name if name in values.inferred_attrs(op) else ""


def accepts(op: OpDef, arg: ArgDef) -> str:
    """What an input takes, or for a list each of its items."""
    if not arg.type:
        is_kept = arg.type_attr and arg.type_attr == kept_attr(op)
        return "{rt}.Like[{rt}.T]" if is_kept else "{rt}.TensorLike"
    kind = kind_of(op, arg)
    if kind in (*_NAMED_DTYPES, *_WRAPPED_KINDS):
        return f"{{rt}}.{kind.title()}Like"
    if kind != dtype_name(arg.type):
        family = "Handle"
    else:
        family = "Ints" if "int" in kind else "Floats" if "float" in kind else "Like"
    return f'{{rt}}.{family}[{{Literal}}["{kind}"]]'


def gives(op: OpDef, arg: ArgDef) -> str:
    """What an output is, or for a list each of its items."""
    if not arg.type:
        return "{rt}.Typed[{rt}.T]" if kept_attr(op) else "{tf}.Tensor"
    kind = kind_of(op, arg)
    if kind in _NAMED_DTYPES:
        return f"{{rt}}.{kind.title()}Tensor"
    if kind == "resource" or kind != dtype_name(arg.type):
        return f"{{rt}}.{kind.title().replace('_', '')}Handle"
    return f'{{rt}}.Typed[{{Literal}}["{kind}"]]'

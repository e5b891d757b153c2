"""Puts the facts of an OpDef into sentences, for docstrings and `opgen show`."""

from __future__ import annotations

from typing import Any

from ..sources import values
from ..sources.releases import newest_graph_version
from ..sources.schema import ArgDef, AttrDef, OpDef, dtype_name
from .escape import literal
from .records import (
    allowed,
    also_takes,
    default,
    is_required,
    list_type,
    may_be_inferred,
    omitted,
    takes_captures,
)

_ALSO = {
    "name": "A name, or a serialized Metadata",
    "options": "A `tf.data.Options`, or a serialized one",
}


def attr_facts(op: OpDef, attr: AttrDef) -> str:
    one, many = _ALSO.get(also_takes(op, attr), values.kind(attr).noun), values.kind(attr).plural
    least = values.minimum(attr)
    if values.is_list(attr):
        text = f"A list of {'' if least is None else f'{least} or more '}{many}"
    else:
        text = one if least is None else f"{one} of at least {least}"
    if limited := allowed(op, attr):
        each = "each " if values.is_list(attr) else ""
        text += f", {each}one of {', '.join(show_value(attr, item) for item in limited)}"
    if source := values.inferred_attrs(op).get(attr.name):
        text += f". Inferred from `{source}`"
    elif may_be_inferred(op, attr):
        text += ". Inferred if possible"
    if values.has_default(attr):
        text += f". Default: {show_value(attr, default(op, attr))}"
    return text + (". Required." if is_required(op, attr) else ".")


def show_value(attr: AttrDef, value: Any) -> str:
    kind = values.item_kind(attr)
    if isinstance(value, list) and kind in ("type", "tensor"):
        return f"[{', '.join(show_value(attr, item) for item in value)}]"
    if kind == "tensor":
        return "a tensor that the op defines"
    return str(value) if kind == "type" else literal(value)


def arg_facts(op: OpDef, arg: ArgDef) -> str:
    tensor = "mutable tensor" if arg.is_ref else "tensor"
    if list_type(op, arg) == "LikeElement":
        return "One for each component, flat or nested like the element. None for the usual."
    if omitted(op, arg) == "None":
        return "A resource. By default, the dummy that tf.data passes."
    if arg.type_list_attr:
        if takes_captures(op, arg):
            return "Further arguments for the function. What it captures is appended."
        return f"A list of {tensor}s of the dtypes `{arg.type_list_attr}`."
    dtype = f"`{arg.type_attr}`" if arg.type_attr else dtype_name(arg.type)
    if arg.number_attr:
        return f"A list of `{arg.number_attr}` {tensor}s of dtype {dtype}."
    if dtype == "variant" and "dataset" in arg.name:
        return "A dataset, or a dataset's handle."
    if dtype == "variant" and arg.name == "handle" and "Dataset" in op.name:
        return "The dataset's handle, a variant tensor."
    return f"A {tensor} of dtype {dtype}."


def result_facts(op: OpDef) -> str:
    if len(op.output_arg) == 1:
        return arg_facts(op, op.output_arg[0])
    names = ", ".join(f"`{arg.name}`" for arg in op.output_arg)
    return f"A named tuple of {names}." if names else ""


def deprecation(op: OpDef, graph_version: int | None = None) -> str:
    if not op.HasField("deprecation"):
        return ""
    advice = " ".join(op.deprecation.explanation.split())
    is_removed = values.is_removed(op, graph_version or newest_graph_version())
    state = "Removed in" if is_removed else "To be removed in"
    return f"{state} GraphDef version {op.deprecation.version}. {advice}".strip()


def notes(op: OpDef) -> tuple[str, ...]:
    has_refs = any(arg.is_ref for arg in (*op.input_arg, *op.output_arg))
    sentences = (
        deprecation(op),
        "The op is stateful." if op.is_stateful else "",
        "It has ref arguments, and so runs only in a graph." if has_refs else "",
    )
    return tuple(filter(None, sentences))

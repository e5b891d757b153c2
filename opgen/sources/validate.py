"""Finds what is wrong with OpDefs, by the rules that TensorFlow applies when it registers one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from . import values
from .kinds import KINDS
from .schema import ArgDef, AttrDef, AttrValue, OpDef

_OP_NAME = re.compile(r"[A-Z][A-Za-z0-9_]*(>[A-Z][A-Za-z0-9_]*)*")
_MEMBER_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_LONGEST_NAME = 200  # An op's name becomes a file's.


def find_faults(ops: Sequence[OpDef]) -> list[tuple[str, str]]:
    """Each fault, as the op's name and what is wrong."""
    counts = Counter(op.name for op in ops)
    faults = [(name, f"is defined {count} times") for name, count in counts.items() if count > 1]
    faults += [(op.name, fault) for op in ops for fault in _faults(op)]
    return list(dict.fromkeys(faults))


def _faults(op: OpDef) -> Iterator[str]:
    if not _OP_NAME.fullmatch(op.name) or len(op.name) > _LONGEST_NAME:
        yield f"is not a valid op name: a capital, then up to {_LONGEST_NAME} letters and digits"
    names = Counter(item.name for item in values.members(op))
    for name, count in names.items():
        if not _MEMBER_NAME.fullmatch(name):
            yield f"has an argument or attr with the invalid name {name!r}"
        if count > 1:
            yield f"uses the name {name!r} {count} times"
    for attr in op.attr:
        yield from (f"attr {attr.name!r} {fault}" for fault in _attr_faults(attr))
    types = {attr.name: attr.type for attr in op.attr}
    for arg in (*op.input_arg, *op.output_arg):
        yield from (f"argument {arg.name!r} {fault}" for fault in _arg_faults(arg, types))


def _attr_faults(attr: AttrDef) -> Iterator[str]:
    kind, is_list = values.item_kind(attr), values.is_list(attr)
    if kind not in KINDS:
        yield f"has the unknown type {attr.type[:60]!r}"
        return
    field = KINDS[kind].field
    if attr.has_minimum and not (is_list or kind == "int"):
        yield f"has a minimum, which a {kind} cannot have"
    if attr.HasField("allowed_values") and not _is_list_of(attr.allowed_values, field):
        yield f"has allowed values that are not a list of {kind}"
    elif attr.allowed_values.list.ListFields() and kind not in ("string", "type", "int"):
        yield f"has allowed values, which a {kind} cannot have"
    if values.has_default(attr):
        given = attr.default_value
        if not (_is_list_of(given, field) if is_list else given.WhichOneof("value") == field):
            yield f"has a default that is not of type {attr.type}"


def _is_list_of(value: AttrValue, field: str) -> bool:
    filled = {descriptor.name for descriptor, _ in value.list.ListFields()}
    return value.WhichOneof("value") in ("list", None) and filled <= {field}


def _arg_faults(arg: ArgDef, types: dict[str, str]) -> Iterator[str]:
    if sum(map(bool, (arg.type, arg.type_attr, arg.type_list_attr))) != 1:
        yield "needs exactly one of type, type_attr and type_list_attr"
    elif arg.number_attr and arg.type_list_attr:
        yield "has both number_attr and type_list_attr"
    for name, kind in (
        (arg.type_attr, "type"),
        (arg.number_attr, "int"),
        (arg.type_list_attr, "list(type)"),
    ):
        if name and types.get(name) != kind:
            yield f"refers to {name!r}, which is not an attr of type {kind}"

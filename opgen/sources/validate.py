"""Finds what is wrong with OpDefs, by the rules that TensorFlow applies when it registers one.

Three rules are opgen's own: a name must suit Python, an op's must suit a file, and only a string, a
dtype or an int may have allowed values, as TensorFlow refuses every node of any other such attr.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from . import values
from .kinds import KINDS
from .schema import DTYPES, PYTHON_NAMES, REF, ArgDef, AttrDef, AttrValue, OpDef

_OP_NAME = re.compile(r"[A-Z][A-Za-z0-9_]*(>[A-Z][A-Za-z0-9_]*)*")
_MEMBER_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_LONGEST_NAME = 200  # An op's name becomes a file's.
_DTYPE_NAMES = {*DTYPES.values(), *PYTHON_NAMES.values()} - {"invalid"}


def find_faults(ops: Sequence[OpDef], *, is_stored: bool = False) -> list[tuple[str, str]]:
    """Each fault, as the op's name and what is wrong.

    A package's snapshot `is_stored`: it has to open, so only what opgen relies on is checked.
    """
    counts = Counter(op.name for op in ops)
    faults = [(name, f"is defined {count} times") for name, count in counts.items() if count > 1]
    faults += [(op.name, fault) for op in ops for fault in _faults(op, is_stored)]
    return list(dict.fromkeys(faults))


def _faults(op: OpDef, is_stored: bool) -> Iterator[str]:
    if not _OP_NAME.fullmatch(op.name) or len(op.name) > _LONGEST_NAME:
        yield f"is not a valid op name: a capital, then up to {_LONGEST_NAME} letters and digits"
    names = Counter(item.name for item in values.members(op))
    for name, count in names.items():
        if not _MEMBER_NAME.fullmatch(name):
            yield f"has an argument or attr with the invalid name {name!r}"
        if count > 1:
            yield f"uses the name {name!r} {count} times"
    for attr in op.attr:
        found = [*_attr_faults(attr)] or ([] if is_stored else _limit_faults(attr))
        yield from (f"attr {attr.name!r} {fault}" for fault in found)
    attrs = {attr.name: attr for attr in op.attr}
    for arg in (*op.input_arg, *op.output_arg):
        found = [*_arg_faults(arg, attrs)] or ([] if is_stored else _arg_limit_faults(arg, attrs))
        yield from (f"argument {arg.name!r} {fault}" for fault in found)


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


def _limit_faults(attr: AttrDef) -> Iterator[str]:
    kind, is_list = values.item_kind(attr), values.is_list(attr)
    if attr.name.removesuffix("_ref") in _DTYPE_NAMES:
        yield "has the name of a dtype"
    if attr.minimum and not attr.has_minimum:
        yield "has a minimum, but not has_minimum"
    if is_list and attr.has_minimum and attr.minimum < 0:
        yield "has a negative minimum length"
    dtypes = [*attr.allowed_values.list.type, *attr.default_value.list.type]
    dtypes += [attr.default_value.type] if attr.default_value.HasField("type") else []
    if not all(0 < dtype < REF for dtype in dtypes):
        yield "has a ref dtype or DT_INVALID among its values"
    if not values.has_default(attr):
        return
    default = values.default(attr)
    if attr.has_minimum and (len(default) if is_list else default) < attr.minimum:
        yield f"has a default below its minimum of {attr.minimum}"
    if not attr.HasField("allowed_values"):
        return
    if kind not in ("string", "type"):
        yield f"has both allowed values and a default, which a {kind} cannot have"
    elif not set(default if is_list else [default]) <= set(values.allowed(attr)):
        yield "has a default that is not among its allowed values"


def _arg_limit_faults(arg: ArgDef, attrs: Mapping[str, AttrDef]) -> Iterator[str]:
    if arg.type >= REF:
        yield "has a ref dtype, where it should set is_ref"
    length = attrs.get(arg.number_attr)
    if length and not (length.has_minimum and length.minimum >= 0):
        yield f"has the length {length.name!r}, which needs a minimum of 0 or more"


def _is_list_of(value: AttrValue, field: str) -> bool:
    filled = {descriptor.name for descriptor, _ in value.list.ListFields()}
    return value.WhichOneof("value") in ("list", None) and filled <= {field}


def _arg_faults(arg: ArgDef, attrs: Mapping[str, AttrDef]) -> Iterator[str]:
    if sum(map(bool, (arg.type, arg.type_attr, arg.type_list_attr))) != 1:
        yield "needs exactly one of type, type_attr and type_list_attr"
    elif arg.number_attr and arg.type_list_attr:
        yield "has both number_attr and type_list_attr"
    for name, kind in (
        (arg.type_attr, "type"),
        (arg.number_attr, "int"),
        (arg.type_list_attr, "list(type)"),
    ):
        if name and (name not in attrs or attrs[name].type != kind):
            yield f"refers to {name!r}, which is not an attr of type {kind}"

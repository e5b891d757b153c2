"""Attr values of an OpDef as plain Python values."""

from __future__ import annotations

import math
import struct
from typing import Any

from .schema import OpDef, dtype_name

FIELDS = {
    "string": "s",
    "int": "i",
    "float": "f",
    "bool": "b",
    "type": "type",
    "shape": "shape",
    "tensor": "tensor",
    "func": "func",
}


def item_kind(attr: Any) -> str:
    """The attr's type without any `list()` around it."""
    return str(attr.type[5:-1] if is_list(attr) else attr.type)


def is_list(attr: Any) -> bool:
    return bool(attr.type.startswith("list(") and attr.type.endswith(")"))


def has_default(attr: Any) -> bool:
    return bool(attr.HasField("default_value"))


def default(attr: Any) -> Any:
    if is_list(attr):
        return _items(attr, attr.default_value)
    return _plain(item_kind(attr), getattr(attr.default_value, FIELDS[item_kind(attr)]))


def allowed(attr: Any) -> list[Any]:
    """The values that the attr is limited to. Empty if it is not limited."""
    return list(dict.fromkeys(_items(attr, attr.allowed_values)))


def minimum(attr: Any) -> int | None:
    """The least value or length, where that rules anything out."""
    return attr.minimum if attr.has_minimum and (attr.minimum or not is_list(attr)) else None


def arg_attrs(arg: Any) -> list[str]:
    return [name for name in (arg.type_attr, arg.number_attr, arg.type_list_attr) if name]


def inferred_attrs(op: OpDef) -> dict[str, str]:
    """The attrs that inputs determine, each with the first input that does."""
    return {name: arg.name for arg in reversed(op.input_arg) for name in arg_attrs(arg)}


def is_list_arg(arg: Any) -> bool:
    return bool(arg.number_attr or arg.type_list_attr)


def _items(attr: Any, value: Any) -> list[Any]:
    kind = item_kind(attr)
    return [_plain(kind, item) for item in getattr(value.list, FIELDS[kind])]


def _plain(kind: str, value: Any) -> Any:
    if kind == "string":
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value
    if kind == "float":
        return _shortest(value)
    if kind == "type":
        return dtype_name(value)
    if kind == "shape":
        return None if value.unknown_rank else [None if d.size < 0 else d.size for d in value.dim]
    if kind == "tensor":
        return value.SerializeToString(deterministic=True)
    return value.name if kind == "func" else value


def _shortest(value: float) -> float:
    """The shortest decimal that is the same float32: 0.1, not 0.10000000149011612."""
    if not math.isfinite(value) or abs(value) > 3.4e38:
        return value
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((c for c in candidates if struct.pack("f", c) == struct.pack("f", value)), value)

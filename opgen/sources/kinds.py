"""One record for each kind of attr. A list attr has the kind of its items."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from .schema import TensorShapeProto, dtype_name


class Kind(NamedTuple):
    field: str  # Of an AttrValue.
    noun: str
    plural: str
    accepts: str  # Code, with imported names in braces: the type that a setter takes.
    holds: str  # Likewise, the type that an Inst reads back.
    sample: str  # Code: a value for `opgen show`.
    plain: Callable[[Any], Any] = lambda value: value  # From the field to a Python value.


def _text(value: bytes) -> str | bytes:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value


def _shortest(value: float) -> float:
    """The shortest decimal that is the same float32: 0.1, not 0.10000000149011612."""
    if not math.isfinite(value) or abs(value) > 3.4e38:
        return value
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return next((c for c in candidates if struct.pack("f", c) == struct.pack("f", value)), value)


def _sizes(shape: TensorShapeProto) -> list[int | None] | None:
    return None if shape.unknown_rank else [None if d.size < 0 else d.size for d in shape.dim]


KINDS = {
    "string": Kind("s", "A string", "strings", "{str} | {bytes}", "{str}", '"..."', _text),
    "int": Kind("i", "An int", "ints", "{int}", "{int}", "1"),
    "float": Kind("f", "A float", "floats", "{float}", "{float}", "1.0", _shortest),
    "bool": Kind("b", "A bool", "bools", "{bool}", "{bool}", "True"),
    "type": Kind(
        "type", "A dtype", "dtypes", "{rt}.DTypeLike", "{tf}.DType", "tf.float32", dtype_name
    ),
    "shape": Kind("shape", "A shape", "shapes", "{rt}.ShapeLike", "{tf}.TensorShape", "[]", _sizes),
    "tensor": Kind(
        "tensor",
        "A constant tensor",
        "constant tensors",
        "{rt}.ConstantLike",
        "{rt}.Array",
        "[1.0]",
        lambda tensor: tensor.SerializeToString(deterministic=True),
    ),
    "func": Kind(
        "func",
        "A function",
        "functions",
        "{rt}.FunctionLike",
        "{str}",
        "function",
        lambda function: function.name,
    ),
}

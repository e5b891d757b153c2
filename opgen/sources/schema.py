"""The message types of ops and graphs, which need no TensorFlow.

Importing TensorFlow's own classes takes seconds, and would make a package's snapshot unreadable
on a release that lacks one of its dtypes.
"""

from __future__ import annotations

from typing import TypeAlias

from .messages import (
    DESCRIPTOR,
    ApiDef,
    ApiDefs,
    AttrValue,
    GraphDef,
    MetaGraphDef,
    NodeDef,
    OpDef,
    OpList,
    RawOpList,
    SavedModel,
    TensorShapeProto,
    VersionDef,
)

__all__ = [
    "ApiDef",
    "ApiDefs",
    "AttrValue",
    "GraphDef",
    "MetaGraphDef",
    "NodeDef",
    "OpDef",
    "OpList",
    "RawOpList",
    "SavedModel",
    "TensorShapeProto",
    "VersionDef",
]

ArgDef: TypeAlias = OpDef.ArgDef
AttrDef: TypeAlias = OpDef.AttrDef

REF = 100  # What a dtype's number is raised by in its ref dtype.
DTYPES: dict[int, str] = {
    value.number: value.name.removeprefix("DT_").lower()
    for value in DESCRIPTOR.enum_types_by_name["DataType"].values
    if value.number < REF
}
"""The names that the dtypes have in C++."""
PYTHON_NAMES = {"float": "float32", "double": "float64", "half": "float16"}


def dtype_name(number: int) -> str:
    """A dtype's name in Python, or its number if it is newer than this schema."""
    name = DTYPES.get(number % REF, str(number))
    return PYTHON_NAMES.get(name, name)

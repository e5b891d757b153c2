"""What the runtime's records say of an op's signature.

Their module is plain data. It is run on its own, since importing it would import TensorFlow.
"""

from __future__ import annotations

import re
import runpy
from collections.abc import Mapping
from functools import cache
from typing import Protocol

from ..base.config import RUNTIME
from ..sources import values
from ..sources.schema import ArgDef, AttrDef, OpDef

# TensorFlow's convention, which is all there is to go by for an op with no record.
_CAPTURE_LIST = re.compile(r"other_arg(ument)?s$|^captured_(inputs|tensors)$")


class Record(Protocol):
    infers: tuple[str, ...]
    structured: tuple[str, ...]
    captures: tuple[str, ...]


@cache
def _records() -> Mapping[str, Record]:
    records: Mapping[str, Record] = runpy.run_path(str(RUNTIME / "op" / "records.py"))["RECORDS"]
    return records


def takes_captures(op: OpDef, arg: ArgDef) -> bool:
    """Whether the input is where a function's captured tensors go."""
    if record := _records().get(op.name):
        return arg.name in record.captures
    has_function = any(values.item_kind(attr) == "func" for attr in op.attr)
    return bool(has_function and arg.type_list_attr and _CAPTURE_LIST.search(arg.name))


def takes_structure(op: OpDef, arg: ArgDef) -> bool:
    record = _records().get(op.name)
    return record is not None and arg.name in record.structured


def may_be_inferred(op: OpDef, attr: AttrDef) -> bool:
    """Whether the runtime can work the attr out from the op's inputs and functions."""
    record = _records().get(op.name)
    return record is not None and attr.name in record.infers


def is_required(op: OpDef, attr: AttrDef) -> bool:
    return not (
        values.has_default(attr)
        or attr.name in values.inferred_attrs(op)
        or may_be_inferred(op, attr)
    )

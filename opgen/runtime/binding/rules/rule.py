"""An op's record, with the functions that it names."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from ...elements.element import Element
from ...op.opdef import Op
from ...op.records import DATASET, ITERATOR, RECORDS, Record
from ...values.convert import HANDLES, RESOURCE
from ..call import Call
from . import examples, guards, padding, sources, transforms


class Rule:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.prepare: Callable[[Call], None] | None = _function(record.prepare)
        self.guard: Callable[[Call], None] | None = _function(record.guard)
        self.infer: Callable[[Call], Element | None] | None = _function(record.rule)


@cache
def rule_for(op: Op[Any]) -> Rule | None:
    """The op's rule. Without a record, a dataset or iterator still remembers what was declared."""
    record = RECORDS.get(op.name)
    declares = op.types_attr in op.attr_index and "output_shapes" in op.attr_index
    if record is None and declares and op.outputs and op.outputs[0].dtype in HANDLES:
        record = Record(gives=ITERATOR if op.outputs[0].dtype == RESOURCE else DATASET)
    return record and Rule(record)


def _function(path: str) -> Any:
    module, _, name = path.partition(".")
    if module == "higher_order":
        from . import higher_order  # Late, with all of tracing, to keep the import short.

        return getattr(higher_order, name)
    others = {
        m.__name__.rpartition(".")[2]: m for m in (examples, guards, padding, sources, transforms)
    }
    return getattr(others[module], name) if path else None

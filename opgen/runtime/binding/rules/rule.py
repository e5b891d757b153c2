"""What the runtime knows of an op beyond its OpDef."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...elements.element import DATASET, Element
from ..call import Call

COMPONENTS = ""


class Rule(NamedTuple):
    infer: Callable[[Call], Element | None]
    output: str | None = DATASET  # The kind of handle, COMPONENTS, or None for any other output.
    prepare: Callable[[Call], None] | None = None  # Runs before the inputs are converted.
    is_fragile: bool = False
    iterates: bool = False
    guard: Callable[[Call], None] | None = None
    is_bare: bool = False  # Whether the op may run in the second eager context.
    reads_only_tags: bool = False  # Whether the outcome of a call may be remembered by them.


def by_name(table: Iterable[tuple[Rule, str]]) -> dict[str, Rule]:
    """Each entry of `table` has a rule and the names of its ops."""
    return {name: rule for rule, names in table for name in names.split()}

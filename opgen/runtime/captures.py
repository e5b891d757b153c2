"""Passes what a function captures to a repeated call, as binding passed it to the first."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from .forms import Unrepeatable
from .invocation import Call
from .plans import resource_devices
from .tf_private import Tensor, Unsuited, captures_of


class Wiring(NamedTuple):
    """Where a function's captures go. They are read on each call, since they can be replaced."""

    function: Callable[[], Any]  # A weak reference to the ConcreteFunction.
    position: int  # Among the flat inputs: the end of what the caller put in the list.
    by_hand: bool  # Whether the caller's own tensors end with the captures.
    devices: tuple[str, ...]  # Of the resources among them, which decide where the op runs.

    def apply(self, tensors: list[Tensor]) -> None:
        captures, end = captures_of(self.function()), self.position
        if resource_devices(captures) != self.devices:
            raise Unsuited
        if not self.by_hand:
            tensors[end:end] = captures
        elif not all(map(operator.is_, captures, tensors[end - len(captures) : end])):
            raise Unsuited


def find_captures(call: Call, counts: list[int]) -> list[Wiring]:
    """The wirings of a call whose inputs had `counts` tensors, in the order to apply them."""
    wirings = []
    for bound in call.bound.values():
        if not bound.captures:
            continue
        index = call.op.input_index.get(bound.list_name)
        sharing = sum(other.list_name == bound.list_name for other in call.bound.values())
        if index is None or (counts[index] and sharing > 1):
            raise Unrepeatable
        by_hand = len(call.inputs[index]) == counts[index]
        position, devices = sum(counts[: index + 1]), resource_devices(bound.captures)
        wirings.append((index, Wiring(weakref.ref(bound.function), position, by_hand, devices)))
    # From the last to the first, so that none moves the place of another.
    wirings.sort(key=lambda pair: pair[0])
    return [wiring for _, wiring in reversed(wirings)]

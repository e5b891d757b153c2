"""Describes the inputs of a call that has been bound, so that a later call can be compared with it.

A form is a `Case` that tests the inputs' Python types and converts them as binding did, with a key
made of everything else that binding read off them. A call with the same form and the same key
would be bound in the same way.

Of the tensors that share a type attr, only the first one's dtype is read. If another is wrong,
TensorFlow refuses the op before running it, and the call is then bound in full to explain why.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import PurePath
from typing import Any

from . import tf_private
from .constants import converter_for
from .convert import (
    HANDLES,
    RESOURCE,
    SCALARS,
    has_own_dtype,
    holds_tensors,
    natural_dtype,
    usual_dtype,
)
from .elements import TAG, tag_of
from .handles import dataset_element
from .invocation import Call
from .matching import Case
from .opdef import Arg
from .rules.table import rule_for
from .tf_private import EagerTensor, ResourceVariable, Tensor, dims_of, eager_dtype, tf

_SHORT_LIST = 4  # A longer list of tensors is read in a loop, so that one form fits all lengths.
_MAX_ITEMS = 64  # Of a list or structure with anything but tensors in it.
_DATA = (*SCALARS, list, tuple, range, complex, PurePath, tf.TensorShape)
_resource_handle = attrgetter("resource_handle")


class Unrepeatable(Exception):
    """An input is of a kind that no form describes."""


class Form(Case):
    """The inputs are called `v0`, `v1` and so on. Raises `Unrepeatable`."""

    def __init__(self, call: Call, values: Sequence[Any]) -> None:
        super().__init__()
        self.steps: list[str] = []  # The statements that convert the inputs.
        self.key_sources: list[str] = []
        self.key: list[Any] = []  # What `key_sources` come to for this call.
        self.tensors: list[str] = []  # All inputs, flat and converted, without captures.
        self.owners: list[str] = []  # The datasets, variables and tables that handles came from.
        self.counts: list[int] = []  # How many tensors each input became.
        self.has_long_lists = self.has_variables = False
        op = call.op
        self._call, self._values = call, values
        self._reads_tags = op.makes_dataset or bool(op.functions) or rule_for(op) is not None
        # By type attr: its first tensor and whether that came as one, or None for a variable.
        self._decided: dict[str, tuple[str, Tensor, bool] | None] = {}
        self._waiting: list[tuple[Arg, str, Any]] = []  # The Python values of no fixed dtype.
        converted = [self._input(index, arg) for index, arg in enumerate(op.inputs)]
        self.grouped = [source for source, _ in converted]  # Like `tensors`, by argument.
        if self.has_variables and (self._reads_tags or self.has_long_lists):
            raise Unrepeatable
        self._settle_dtypes()
        for reader, index in dict.fromkeys(call.readings):
            source, tensors = converted[index]
            if type(values[index]) in SCALARS:
                source, tensors = f"v{index}", values[index]
            self.read(reader, source, tensors)

    def add_key(self, source: str, value: Any) -> None:
        self.key_sources.append(source)
        self.key.append(value)

    def read(self, reader: Callable[[Any], Any], source: str, value: Any) -> None:
        result = reader(value)
        is_tagged = reader is tag_of and result  # An attribute is quick to read if it is there.
        self.add_key(f"{source}.{TAG}" if is_tagged else self.apply(reader, source), result)

    def _input(self, index: int, arg: Arg) -> tuple[str, Any]:
        """Describes one input. Gives the source and the value of what it is converted to."""
        source, value, bound = f"v{index}", self._values[index], self._call.inputs[index]
        if not arg.is_list:
            self.counts.append(1)
            return self._item(index, source, value, bound), bound
        if _is_long_list(value):
            self.counts.append(len(value))
            self._long_list(arg, source, value)
            return source, value
        items = self._leaves(source, value, index in self._call.nested)
        if len(items) > _MAX_ITEMS or len(items) != len(self._call.values[index]):
            raise Unrepeatable
        self.counts.append(len(items))
        names = [self._item(index, *item, bound[place]) for place, item in enumerate(items)]
        return f"[{', '.join(names)}]", bound[: len(items)]

    def _leaves(self, source: str, value: Any, is_nested: bool) -> list[tuple[str, Any]]:
        """The items of a list or, in tf.data's order, the leaves of a structure."""
        if type(value) is dict and {str}.issuperset(map(type, value)):
            self.expect_type(source, value)
            self.tests.append(f"tuple({source}) == {self.name(tuple(value))}")
            items = [(f"{source}[{self.name(key)}]", value[key]) for key in sorted(value)]
        elif isinstance(value, (list, tuple)) and len(value) <= _MAX_ITEMS:
            items = self.expect_items(source, value)
        else:
            raise Unrepeatable
        leaves = []
        for item in items:
            is_inner = is_nested and isinstance(item[1], (dict, tuple))
            leaves += self._leaves(*item, is_nested) if is_inner else [item]
        return leaves

    def _long_list(self, arg: Arg, source: str, tensors: Sequence[Tensor]) -> None:
        """Only the first item is tested. TensorFlow refuses any other that is no tensor."""
        self.has_long_lists = True
        self.expect_type(source, tensors)
        self.tests.append(f"len({source}) > {_SHORT_LIST}")
        self.expect_type(f"{source}[0]", tensors[0])
        self.tensors.append(f"*{source}")
        self.add_key(f"len({source})", len(tensors))
        if arg.type_attr:
            self._decided.setdefault(arg.type_attr, (f"{source}[0]", tensors[0], True))
        for reader in self._readers(arg):
            each = f"tuple(map({self.name(reader)}, {source}))"
            self.add_key(each, tuple(map(reader, tensors)))

    def _item(self, index: int, source: str, value: Any, tensor: Tensor) -> str:
        """Describes a value that became `tensor`. Gives the name of the converted value."""
        arg, name = self._call.op.inputs[index], source
        is_data = isinstance(value, _DATA) or has_own_dtype(value)
        if type(value) is EagerTensor:
            self.expect_type(source, value)
        elif type(value) is ResourceVariable and eager_dtype(tensor) not in HANDLES:
            self._variable(arg, source, value)
            return source
        else:
            name = f"x{len(self.steps)}"
            convert = self._constant if is_data else self._unwrapped
            self.steps.append(f"{name} = {convert(index, source, value, tensor)}")
        self.tensors.append(name)
        if arg.type_attr and not is_data:
            self._decided.setdefault(arg.type_attr, (name, tensor, name == source))
        for reader in self._readers(arg):
            if reader is dims_of or not is_data:
                self.read(reader, name, tensor)
        return name

    def _variable(self, arg: Arg, source: str, variable: Any) -> None:
        """A variable that stands for its value, which the runner is left to read."""
        self.has_variables = True
        self.expect_type(source, variable)
        if not arg.dtype and arg.type_attr not in self._decided:
            self.tests.append(f"{source}.dtype is {self.name(variable.dtype)}")
            if arg.type_attr:
                self._decided[arg.type_attr] = None

    def _readers(self, arg: Arg) -> list[Callable[[Tensor], Any]]:
        """What binding may read of any tensor of `arg` without noting it."""
        readers: list[Callable[[Tensor], Any]] = [eager_dtype] if arg.type_list_attr else []
        if self._reads_tags and (not arg.dtype or arg.dtype in HANDLES):
            readers.append(tag_of)
        if self._call.op.functions and arg.is_list:
            readers.append(dims_of)
        return readers

    def _constant(self, index: int, source: str, value: Any, tensor: Tensor) -> str:
        arg, adapt = self._call.op.inputs[index], self._call.adapters.get(index)
        self.expect_type(source, value)
        if not arg.dtype:
            self._waiting.append((arg, source, value))
        if adapt:
            source, value = self.apply(adapt, source), adapt(value)
        return self.apply(converter_for(type(value)), source, eager_dtype(tensor))

    def _unwrapped(self, index: int, source: str, value: Any, tensor: Tensor) -> str:
        """The source that gets a tensor out of a dataset, an iterator, a variable or a table."""
        for kind, handle_of in (
            (tf.data.Dataset, tf.data.experimental.to_variant),
            (tf.data.Iterator, tf_private.iterator_handle),
        ):
            if isinstance(value, kind):
                self.tests.append(f"isinstance({source}, {self.name(kind)})")
                self.read(dataset_element, source, value)
                self.owners.append(source)
                return self.apply(handle_of, source)
        self.expect_type(source, value)
        self.owners.append(source)
        if type(value) is ResourceVariable and self._call.op.inputs[index].dtype == RESOURCE:
            return self.apply(tf_private.variable_handle, source)
        if hasattr(value, "resource_handle"):
            return self.apply(_resource_handle, source)
        raise Unrepeatable

    def _settle_dtypes(self) -> None:
        """Reads what decides each type attr, and so the dtype that Python values were given."""
        followed = {arg.type_attr for arg, _, _ in self._waiting}
        for attr, first in self._decided.items():
            if first is None:
                continue
            source, tensor, is_given = first
            if attr in followed and is_given:
                # As a test, it spares converting a value for another dtype's form.
                self.tests.append(f"{self.apply(eager_dtype, source)} == {eager_dtype(tensor)}")
            else:
                self.read(eager_dtype, source, tensor)
        for arg, source, value in self._waiting:
            if arg.type_attr in self._decided:
                continue
            if type(value) is int and -(2**31) <= value < 2**31:
                self.tests.append(f"{-(2**31)} <= {source} < {2**31}")
            elif type(value) is int or type(value) not in SCALARS:
                own = self.name(_own_dtype(value))
                self.tests.append(f"{self.apply(_own_dtype, source)} == {own}")


def _is_long_list(value: Any) -> bool:
    if type(value) not in (list, tuple) or len(value) <= _SHORT_LIST:
        return False
    return {EagerTensor}.issuperset(map(type, value))


def _own_dtype(value: Any) -> Any:
    """Tells apart the values that would be given different dtypes if nothing else decided."""
    if has_own_dtype(value) and value.dtype.char != "O":
        return value.dtype.char
    if usual := usual_dtype(value):
        return usual
    if isinstance(value, (list, tuple)) and (not value or holds_tensors(value)):
        return "tensors" if value else "empty"
    try:
        return natural_dtype(value)
    except (TypeError, ValueError):
        return None

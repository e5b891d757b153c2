"""What the runtime knows of an op: the facts that its generated module states."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from ..base.errors import blame
from ..base.release import Tensor
from .adapters import ADAPTERS
from .attrs import UNSET, Attr, declared_dtype
from .libraries import Library
from .records import RECORDS

Result = TypeVar("Result")
Held: TypeAlias = tuple[Any, ...]
"""A held value, or UNSET, for each attr of an op."""


class Arg:
    """An input or output. It has a fixed `dtype`, or takes one from a type attr."""

    def __init__(
        self,
        name: str,
        dtype: str = "",
        *,
        type_attr: str = "",
        number_attr: str = "",
        type_list_attr: str = "",
        is_ref: bool = False,
        takes_captures: bool = False,
    ) -> None:
        self.name = name
        self.dtype = declared_dtype(dtype) if dtype else 0
        self.type_attr = type_attr
        self.number_attr = number_attr
        self.type_list_attr = type_list_attr
        self.is_ref = is_ref
        self.takes_captures = takes_captures
        self.attr_names = type_attr, number_attr, type_list_attr
        self.is_list = bool(number_attr or type_list_attr)


class Op(Generic[Result]):
    """An op, typed by what its eager call returns. `result` is its named tuple, if it has one."""

    def __init__(
        self,
        name: str,
        *,
        inputs: Sequence[Arg] = (),
        outputs: Sequence[Arg] = (),
        attrs: Sequence[Attr] = (),
        result: Callable[..., Any] = tuple,
        library: Library | None = None,
    ) -> None:
        self.name = name
        self.inputs = inputs
        self.outputs = outputs
        self.attrs = attrs
        self.result = result
        self.library = library
        self.unset: Held = (UNSET,) * len(attrs)
        self.attr_index = {attr.name: index for index, attr in enumerate(attrs)}
        for attr_name, kind in RECORDS[name].takes.items() if name in RECORDS else ():
            if attr_name in self.attr_index:
                attrs[self.attr_index[attr_name]].hold = ADAPTERS[kind]
        self.input_index = {arg.name: index for index, arg in enumerate(inputs)}
        self.functions = [attr.name for attr in attrs if attr.kind.field == "func"]
        self.type_lists = [index for index, arg in enumerate(inputs) if arg.type_list_attr]
        self.types_attr = "Toutput_types" if "Toutput_types" in self.attr_index else "output_types"
        self.tensor_attrs = [i for i, attr in enumerate(attrs) if attr.kind.field == "tensor"]
        self.has_several_outputs = len(outputs) > 1
        self.has_refs = any(arg.is_ref for arg in (*inputs, *outputs))

    def with_attr(self, held: Held, name: str, value: Any) -> Held:
        """Checks a setter's value, and puts its held form in place."""
        index = self.attr_index[name]
        try:
            return (*held[:index], self.attrs[index].hold(value), *held[index + 1 :])
        except (TypeError, ValueError) as error:
            raise self._blame(error, index) from None

    def given(self, *values: Any) -> Held:
        """Checks and holds a shorthand's attr arguments, among which None means unset."""
        held, index = None, 0
        try:
            for value in values:
                if value is not None:
                    held = held or [*self.unset]
                    held[index] = self.attrs[index].hold(value)
                index += 1
        except (TypeError, ValueError) as error:
            raise self._blame(error, index) from None
        return tuple(held) if held else self.unset

    def _blame(self, error: Exception, index: int) -> Exception:
        return blame(error, f"{self.name}: attr {self.attrs[index].name!r}")

    def pack(self, tensors: Sequence[Tensor], lengths: Sequence[int | None]) -> Any:
        """Groups flat outputs as an eager call returns them."""
        groups, start = [], 0
        for length in lengths:
            end = start + (1 if length is None else length)
            groups.append(tensors[start] if length is None else list(tensors[start:end]))
            start = end
        return self.result(*groups) if len(groups) > 1 else groups[0] if groups else None


def sizes(args: Sequence[Arg], attr_value: Callable[[str], Any]) -> list[int | None]:
    """The length of each list argument, and None for each single one."""
    lengths: list[int | None] = []
    for arg in args:
        if arg.number_attr:
            lengths.append(attr_value(arg.number_attr))
        else:
            lengths.append(len(attr_value(arg.type_list_attr)) if arg.is_list else None)
    return lengths


def total(lengths: Sequence[int | None]) -> int:
    return sum([1 if length is None else length for length in lengths])

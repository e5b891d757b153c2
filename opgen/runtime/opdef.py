"""What the runtime knows of an op: the facts that its generated module states."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from .attrs import UNSET, Attr, declared_dtype
from .convert import RESOURCE, VARIANT
from .errors import blame
from .keywords import Keywords
from .libraries import Library
from .tf_private import Tensor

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
        stateful: bool = False,
        result: Callable[..., Any] = tuple,
        library: Library | None = None,
    ) -> None:
        self.name = name
        self.inputs = inputs
        self.outputs = outputs
        self.attrs = attrs
        self.stateful = stateful
        self.result = result
        self.library = library
        self.unset: Held = (UNSET,) * len(attrs)
        self.attr_index = {attr.name: index for index, attr in enumerate(attrs)}
        self.input_index = {arg.name: index for index, arg in enumerate(inputs)}
        self.required = [index for index, attr in enumerate(attrs) if attr.default is UNSET]
        self.functions = [attr.name for attr in attrs if attr.kind.field == "func"]
        self.output_attrs = {name for arg in outputs for name in arg.attr_names}
        self.type_lists = [index for index, arg in enumerate(inputs) if arg.type_list_attr]
        self.types_attr = "Toutput_types" if "Toutput_types" in self.attr_index else "output_types"
        self.tensor_attrs = [i for i, attr in enumerate(attrs) if attr.kind.field == "tensor"]
        self.resource_slots = [i for i, arg in enumerate(inputs) if arg.dtype in (0, RESOURCE)]
        self.has_list_inputs = any(arg.is_list for arg in inputs)
        self.has_refs = any(arg.is_ref for arg in (*inputs, *outputs))
        self.given: Callable[..., Held] = self._hold_keywords
        """Holds a shorthand's attr arguments, among which None means unset."""
        self._keywords = Keywords(attrs, self.hold, self._hold_keywords)
        # The same test by which TensorFlow decides not to cache an op's kernel.
        self.makes_dataset = [arg.dtype for arg in outputs] == [VARIANT] and bool(
            re.search(r"Dataset(V\d+)?$|^DatasetFromGraph$", name)
        )

    def hold(self, index: int, value: Any) -> Any:
        """Checks a value for the attr at `index` and returns its held form."""
        attr = self.attrs[index]
        try:
            return attr.hold(value)
        except (TypeError, ValueError) as error:
            raise blame(error, f"{self.name}: attr {attr.name!r}") from None

    def _hold_keywords(self, *values: Any) -> Held:
        pairs = enumerate(values)
        held = tuple([UNSET if value is None else self.hold(i, value) for i, value in pairs])
        held = self.unset if held == self.unset else held
        self.given = self._keywords.learn(values, held) or self.given
        return held

    def value(self, held: Sequence[Any], name: str) -> Any:
        """An attr's held value, or else its default, or else UNSET."""
        index = self.attr_index[name]
        return self.attrs[index].default if held[index] is UNSET else held[index]

    def gradient_attrs(self, held: Sequence[Any]) -> tuple[Any, ...]:
        """Alternating names and values of every attr: gradient functions read defaults too."""
        return self.eager_attrs([self.value(held, attr.name) for attr in self.attrs])

    def eager_attrs(self, held: Sequence[Any]) -> tuple[Any, ...]:
        """Alternating names and values of the attrs that are set."""
        flat: list[Any] = []
        for attr, value in zip(self.attrs, held, strict=True):
            if value is not UNSET:
                flat += (attr.name, attr.each(attr.kind.to_eager, value))
        return tuple(flat)

    def output_sizes(self, held: Sequence[Any]) -> list[int | None]:
        return sizes(self.outputs, lambda name: self.value(held, name))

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

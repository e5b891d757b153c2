"""One call of an op on its way from the caller's arguments to tensors and attrs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .attrs import UNSET
from .convert import SCALARS
from .elements import DATASET, ENCODED, Element, Tag, dense, tag_of
from .errors import blame
from .handles import find_tag
from .opdef import Held, Op
from .targets import Target
from .tf_private import Dims, EagerTensor, SymbolicTensor, Tensor, dims_of, tf

_STATIC = "_opgen_static_value"
_Result = TypeVar("_Result")
Reading: TypeAlias = tuple[Callable[[Any], Any], int]


class Call:
    """The state that conversion, the op's rule and function binding fill in, in that order."""

    # What most calls never set is defined once, on the class.
    tags: dict[int, Tag] | None = None  # By `id` of the handle, for tf.data objects.
    layout: Any = None  # The structure of a nested input.
    nested: tuple[int, ...] = ()  # The inputs whose values were flattened as structures.
    adapters: Mapping[int, Callable[[Any], Any]] = {}  # By input: what was done to each item.
    list_types: tuple[int, ...] = ()  # Dtypes for the Python values in a list of mixed dtypes.
    is_fragile = False  # Whether an input dataset is; see `Tag`.
    output: Tag | None = None  # For `tag_outputs`.
    # It gets the caller's values and the tensors that they became.
    on_success: Callable[[Sequence[Any], Sequence[Tensor]], None] | None = None
    repeatable = True  # False once the outcome depends on more than dtypes, tags and readings.
    reusable = True  # False if no later call can have the same attrs and functions.

    def __init__(self, op: Op[Any], held: Held, values: Sequence[Any], target: Target) -> None:
        self.op = op
        self.held = held  # As the caller set them.
        self.attrs = list(held)
        self.values = list(values)
        self.inputs: list[Any] = []  # For each value, a tensor or a list of them.
        self.target = target
        self.bound: dict[tuple[str, int], Any] = {}  # The functions, by attr and branch.
        self.readings: list[Reading] = []
        self.keep: list[Any] = []  # What must live as long as the output, besides `functions`.
        self.functions: list[Any] = []  # As given and as traced.

    def blame(self, error: Exception, name: str) -> Exception:
        role = "input" if name in self.op.input_index else "attr"
        return blame(error, f"{self.op.name}: {role} {name!r}")

    def about(self, name: str, action: Callable[..., _Result], *args: Any) -> _Result:
        """Runs `action`, and lays a TypeError or ValueError at the argument `name`."""
        try:
            return action(*args)
        except (TypeError, ValueError) as error:
            raise self.blame(error, name) from None

    def attr(self, name: str, missing: Any = UNSET) -> Any:
        """An attr's held value or default, or `missing` where the op has no such attr."""
        return self.op.value(self.attrs, name) if name in self.op.attr_index else missing

    def tensor(self, name: str) -> Any:
        return self.inputs[self.op.input_index[name]]

    def read(self, reader: Callable[[Any], _Result], index: int) -> _Result:
        """Reads something off an input. `reader` must give the same for its unconverted value."""
        self.readings.append((reader, index))
        value = self.values[index]
        return reader(value if type(value) in SCALARS else self.inputs[index])

    def static(self, name: str, missing: Any = None) -> Any:
        """An input's value as a number or tuples of them, where it is known now. Otherwise None."""
        index = self.op.input_index.get(name)
        return missing if index is None else self.read(static_value, index)

    def dims(self, name: str) -> Dims:
        return self.read(_dims, self.op.input_index[name])

    def holds(self, handle: Tensor, name: str, kind: str = DATASET) -> Element | None:
        """What a handle given as input `name` holds, if that can be known."""
        if kind == ENCODED:
            self.read(_own_tag, self.op.input_index[name])  # Unasked, only handles' are read.
        tag = self.tag(handle)
        if tag is None:
            return None
        if tag.kind != kind:
            raise self.blame(TypeError(f"expected {kind}, got {tag.kind}"), name)
        self.is_fragile = self.is_fragile or tag.is_fragile
        return tag.element

    def known_tag(self, tensor: Tensor) -> Tag | None:
        return (self.tags.get(id(tensor)) if self.tags else None) or find_tag(tensor)

    def tag(self, tensor: Tensor) -> Tag | None:
        """Like `known_tag`, but it goes as far as serializing if the call cannot do without."""
        tag = self.known_tag(tensor)
        if tag is None and (self.op.functions or self.declared() is None):
            self.repeatable = False
            return find_tag(tensor, serialize=True)
        return tag

    def source(self, kind: str = DATASET) -> Element | None:
        """What the first input holds."""
        return self.holds(self.inputs[0], self.op.inputs[0].name, kind)

    def declared(self) -> Element | None:
        """The element that `output_types` and `output_shapes` state, if both are set and agree."""
        types, shapes = self.attr(self.op.types_attr), self.attr("output_shapes")
        if types is UNSET or shapes is UNSET or not types or len(types) != len(shapes):
            return None
        return dense(types, shapes)


def missing_attr(call: Call, name: str) -> ValueError:
    attr = call.op.attrs[call.op.attr_index[name]]
    return ValueError(
        f"{call.op.name}: attr {name!r} is required, and nothing here determines it; set it with "
        f".{attr.setter}(...) or as a keyword of the shorthand"
    )


def _own_tag(value: Any) -> Tag | None:
    return None if type(value) in SCALARS else tag_of(value)


def _dims(value: Any) -> Dims:
    return () if type(value) in SCALARS else dims_of(value)


def static_value(value: Any) -> Any:
    if type(value) in SCALARS:
        return value
    if type(value) is not SymbolicTensor:
        return _frozen(value.numpy() if type(value) is EagerTensor else value)
    known = value.__dict__.get(_STATIC, UNSET)
    if known is UNSET:
        setattr(value, _STATIC, known := _frozen(tf.get_static_value(value)))
    return known


def _frozen(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return tuple(map(_frozen, value))
    return value if type(value) in SCALARS else None

"""The types that generated signatures use.

The protocols describe TensorFlow's classes by shape, so that a wrong attr is flagged also where
no TensorFlow stubs are installed and those classes are `Any` to the type checker.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar

import numpy as np
import tensorflow as tf  # type: ignore[import-untyped, unused-ignore]
from typing_extensions import Self, deprecated

__all__ = ["Self", "Sequence", "dataclass", "deprecated", "tf"]


class _DType(Protocol):
    @property
    def as_numpy_dtype(self) -> Any: ...


class _Shape(Protocol):
    def as_list(self) -> Any: ...


class AnyScope(Protocol):
    """The `Scope` of any generated package. Without one, an op goes to the graph being built, or
    else to its inputs'."""

    def new_sub_scope(self, name: str) -> Any: ...


class AnyContext(Protocol):
    """The `Context` of any generated package. Without one, a shorthand uses its package's own."""

    _outcomes: dict[Any, dict[Any, Any]]


class AnyInst(Protocol):
    """An Inst of any generated package."""

    def _attr_values(self) -> list[Any]: ...


class _Options(Protocol):
    def merge(self, options: Any) -> Any: ...


class _Flattens(Protocol):
    def __tf_flatten__(self) -> Any: ...


class _AttrsInstance(Protocol):
    __attrs_attrs__: ClassVar[Any]


class _Composite(Protocol):
    @property
    def _type_spec(self) -> Any: ...


_Item_co = TypeVar("_Item_co", covariant=True)


class ListOf(Protocol[_Item_co]):
    """A list or a tuple, but not a str, whose `__contains__` takes only strings."""

    def __iter__(self) -> Iterator[_Item_co]: ...

    def __contains__(self, item: object, /) -> bool: ...

    def __reversed__(self) -> Iterator[_Item_co]: ...


DTypeLike: TypeAlias = _DType | np.dtype[Any] | type[np.generic]
ShapeLike: TypeAlias = _Shape | Sequence[int | None] | None
FunctionLike: TypeAlias = Callable[..., object] | str
OptionsLike: TypeAlias = _Options | str | bytes
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

ConstantLike: TypeAlias = Any  # An eager tensor, an array, a Python value or a TensorProto.
Components: TypeAlias = Sequence[Any] | Mapping[str, Any] | _Flattens | _AttrsInstance | _Composite
LikeElement: TypeAlias = Any  # A structure like the element's, one value for all of it, or None.

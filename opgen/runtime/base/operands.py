"""The types of inputs and outputs. At run time, an input's is `Any` and an output's `tf.Tensor`.

An input's type must take every plain tensor, and yet refuse an output of the wrong kind, which is a
tensor too. So an output narrows a method that all objects have, `__delattr__`, to the names of its
kinds, and every protocol of an input asks that method to take the name of the kind that it needs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeAlias

from typing_extensions import TypeVar

from .hints import tf

T = TypeVar("T", bound=str, default=Any)
_Kind_contra = TypeVar("_Kind_contra", bound=str, contravariant=True, default=Any)
_Output_co = TypeVar("_Output_co", covariant=True, default=Any)

if TYPE_CHECKING:
    _StubOptional: TypeAlias = tf.experimental.Optional[Any]  # It has no methods to go by.

    class Typed(tf.Tensor, Generic[_Kind_contra]):  # type: ignore[misc, unused-ignore]
        """A tensor of the dtype, or a handle of the kinds, that a `Literal` names."""

        def __delattr__(self, name: _Kind_contra, /) -> None: ...  # type: ignore[override, unused-ignore]

        def __tf_tensor__(self, dtype: Any = None, name: Any = None) -> tf.Tensor: ...

    class Giving(Generic[_Output_co]):
        def _only_output(self) -> _Output_co: ...

    class _Of(Protocol[_Kind_contra]):
        def __delattr__(self, name: _Kind_contra, /) -> None: ...  # type: ignore[override]

    class _Tensor(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def __tf_tensor__(self) -> Any: ...

    class _Array(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def __array__(self) -> Any: ...

    class _Inst(_Of[_Kind_contra], Protocol[_Kind_contra, _Output_co]):
        def _only_output(self) -> _Output_co: ...

    class _Input(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def operation(self) -> Any: ...

    class _Operation(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def outputs(self) -> Any: ...

    class _List(_Of[_Kind_contra], Protocol[_Kind_contra]):
        """Not a str, whose `__contains__` takes only strings."""

        def __contains__(self, item: object, /) -> bool: ...

        def index(self, item: Any, /) -> int: ...

    class _Composite(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def dense_shape(self) -> Any: ...

    class _Shape(_Of[_Kind_contra], Protocol[_Kind_contra]):
        def as_list(self) -> Any: ...

    class _Path(_Of[_Kind_contra], Protocol[_Kind_contra]):
        def __fspath__(self) -> Any: ...

    class _Asset(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def asset_path(self) -> Any: ...

    class _Resource(_Of[_Kind_contra], Protocol[_Kind_contra]):
        @property
        def resource_handle(self) -> Any: ...

    class _Dataset(_Of[_Kind_contra], Protocol[_Kind_contra]):
        def as_numpy_iterator(self) -> Any: ...

    class _Iterator(_Of[_Kind_contra], Protocol[_Kind_contra]):
        def get_next(self) -> Any: ...

    class _Optional(_Of[_Kind_contra], Protocol[_Kind_contra]):
        def has_value(self) -> Any: ...

    # What an input takes, by the name of its kind or dtype.
    Handle: TypeAlias = _Tensor[T] | _Array[T] | _Inst[T, _Of[T]] | _Input[T] | _Operation[T]
    Ints: TypeAlias = int | Handle[T] | _List[T] | _Shape[T]
    Floats: TypeAlias = float | Ints[T] | _Composite[T]
    Like: TypeAlias = (
        complex
        | str
        | bytes
        | _Path[T]
        | Floats[T]
        | _Asset[T]
        | _Resource[T]
        | _Dataset[T]
        | _Iterator[T]
        | _Optional[T]
    )

    TensorLike: TypeAlias = Like[Any]
    BoolLike: TypeAlias = bool | Handle[Literal["bool"]] | _List[Literal["bool"]]
    Int32Like: TypeAlias = Ints[Literal["int32"]]
    Int64Like: TypeAlias = Ints[Literal["int64"]]
    Float32Like: TypeAlias = Floats[Literal["float32"]]
    _String: TypeAlias = Literal["string"]
    StringLike: TypeAlias = (
        str | bytes | _Path[_String] | Handle[_String] | _List[_String] | _Asset[_String]
    )
    DatasetLike: TypeAlias = Handle[Literal["dataset"]] | _Dataset[Literal["dataset"]]
    IteratorLike: TypeAlias = Handle[Literal["iterator"]] | _Iterator[Literal["iterator"]]
    OptionalLike: TypeAlias = Handle[Literal["optional"]] | _StubOptional
    _Variant: TypeAlias = Literal["variant"]
    VariantLike: TypeAlias = Handle[_Variant] | _List[_Variant] | _Dataset[_Variant] | _StubOptional
    _Res: TypeAlias = Literal["resource"]
    ResourceLike: TypeAlias = Handle[_Res] | _List[_Res] | _Resource[_Res] | _Iterator[_Res]

else:  # Building those types would take a fifth of the import.

    class Typed:
        def __class_getitem__(cls, kinds: object) -> type:
            return tf.Tensor

    class Giving:
        __slots__ = ()

        def __class_getitem__(cls, output: object) -> type:
            return cls

    class Like:
        def __class_getitem__(cls, kind: object) -> object:
            return Any

    Handle = Ints = Floats = Like
    TensorLike = BoolLike = Int32Like = Int64Like = Float32Like = StringLike = Any
    DatasetLike = IteratorLike = OptionalLike = VariantLike = ResourceLike = Any

BoolTensor: TypeAlias = Typed[Literal["bool"]]
Int32Tensor: TypeAlias = Typed[Literal["int32"]]
Int64Tensor: TypeAlias = Typed[Literal["int64"]]
Float32Tensor: TypeAlias = Typed[Literal["float32"]]
StringTensor: TypeAlias = Typed[Literal["string"]]
VariantTensor: TypeAlias = Typed[Literal["variant", "dataset", "optional"]]  # It may hold any.
ResourceHandle: TypeAlias = Typed[Literal["resource"]]
DatasetHandle: TypeAlias = Typed[Literal["variant", "dataset"]]
OptionalHandle: TypeAlias = Typed[Literal["variant", "optional"]]
IteratorHandle: TypeAlias = Typed[Literal["resource", "iterator"]]
MultiDeviceIteratorHandle: TypeAlias = Typed[Literal["resource", "multi_device_iterator"]]
SeedGeneratorHandle: TypeAlias = Typed[Literal["resource", "seed_generator"]]
CacheHandle: TypeAlias = Typed[Literal["resource", "cache"]]
IterationCounterHandle: TypeAlias = Typed[Literal["resource", "iteration_counter"]]
StatsAggregatorHandle: TypeAlias = Typed[Literal["resource", "stats_aggregator"]]
ThreadPoolHandle: TypeAlias = Typed[Literal["resource", "thread_pool"]]

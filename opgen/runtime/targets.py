"""The two places where a call can happen, eagerly or in a graph, as inputs see them."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from . import tf_private
from .convert import HANDLES, NUMERIC, STRING, is_ready_list, to_array
from .elements import TAG
from .errors import describe
from .handles import find_tag, serialized_dataset
from .scope import Scope
from .tf_private import AttrValue, EagerTensor, Graph, SymbolicTensor, Tensor, tf

Traces: TypeAlias = "WeakKeyDictionary[Any, dict[Any, Any]]"
_ALIGNMENT = 64
_LARGE_ARRAY = 2**17  # Bytes. Below this, a second copy costs less than avoiding it.


def eager_constant(value: Any, dtype: int) -> Tensor:
    if _is_small_scalar(value):
        return _eager_scalar(value, dtype)
    if is_ready_list(value, dtype):
        return EagerTensor(value, None, dtype)
    return _eager_array(value, dtype)


def converter_for(kind: type) -> Callable[[Any, int], Tensor]:
    """The part of `eager_constant` that values of one type need."""
    return _CONVERTERS.get(kind, eager_constant)


def _eager_float(value: float, dtype: int) -> Tensor:
    return _eager_scalar(value, dtype) if value else eager_constant(value, dtype)


def _eager_array(value: Any, dtype: int) -> Tensor:
    # A tensor may share an array's memory, and the caller may go on changing the array.
    array = value
    if type(value) is not np.ndarray or value.dtype is not NUMERIC.get(dtype):
        array = to_array(value, dtype)
    if array.nbytes < _LARGE_ARRAY or array.dtype.hasobject:
        return EagerTensor(array.copy(), None, dtype)
    # TensorFlow would copy the copy, unless that is aligned as its own buffers are.
    room = np.empty(array.nbytes + _ALIGNMENT, np.uint8)
    start = -room.ctypes.data % _ALIGNMENT
    aligned = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    aligned[...] = array
    return EagerTensor(aligned, None, dtype)


def _is_small_scalar(value: Any) -> bool:
    """Whether the value can key a cache. The two zeros of floating point compare equal."""
    kind = type(value)
    if kind is float:
        return bool(value) or math.copysign(1, value) > 0
    return kind is int or kind is bool or ((kind is str or kind is bytes) and len(value) <= 256)


@lru_cache(maxsize=4096, typed=True)
def _eager_scalar(value: Any, dtype: int) -> Tensor:
    # Given a Python number, TensorFlow would keep the tensor for ever. It keeps no array's.
    return EagerTensor(to_array(value, dtype), None, dtype)


_CONVERTERS: dict[type, Callable[[Any, int], Tensor]] = {
    bool: _eager_scalar,
    int: _eager_scalar,
    float: _eager_float,
    np.ndarray: _eager_array,
}


class Target:
    """Eager execution. `traces` holds what is known of each tf.function."""

    __slots__ = ("graph", "traces")

    def __init__(self, traces: Traces) -> None:
        self.graph: Graph | None = None
        self.traces = traces

    def active(self) -> AbstractContextManager[Any]:
        """A block in which TensorFlow's own functions act on this target."""
        return nullcontext()

    def constant(self, value: Any, dtype: int, name: str) -> Tensor:
        return eager_constant(value, dtype)

    def adopt(self, tensor: Tensor, name: str) -> Tensor:
        """Returns `tensor`, or its equal that can be used here."""
        if isinstance(tensor, EagerTensor):
            return tensor
        raise TypeError(f"expected an eager value, got the graph tensor {tensor.name!r}")


_graph_traces: Traces = WeakKeyDictionary()


class GraphTarget(Target):
    """The making of one operation, called `name`, in a scope."""

    __slots__ = ("name", "scope")

    def __init__(self, scope: Scope, op_type: str) -> None:
        self.graph: Graph = scope._graph
        self.traces = _graph_traces
        self.scope = scope
        self.name: str = self.graph.unique_name(scope._prefix + (scope._op_name or op_type))

    def active(self) -> AbstractContextManager[Any]:
        block: AbstractContextManager[Any] = self.graph.as_default()
        return block

    def constant(self, value: Any, dtype: int, name: str) -> Tensor:
        encode = _scalar_attrs if _is_small_scalar(value) else _constant_attrs
        return self._add_constant(encode(value, dtype), name)

    def adopt(self, tensor: Tensor, name: str) -> Tensor:
        graph = self.graph
        if isinstance(tensor, SymbolicTensor):
            while tensor.graph is not graph:
                graph = getattr(graph, "outer_graph", None)
                if graph is None:
                    raise ValueError(f"{tensor.name!r} is from another graph than this op's")
            return tensor
        if graph.building_function:
            return tensor
        dtype = tensor.dtype.as_datatype_enum
        if dtype not in HANDLES:
            return self._add_constant(_constant_attrs(tensor.numpy(), dtype), name)
        if data := serialized_dataset(tensor, tf.data.experimental.ExternalStatePolicy.FAIL):
            with self.active():
                # A silent but stateful identity: a Session cannot run a dataset that it has
                # folded into a constant.
                text = tf.raw_ops.Print(input=self.constant(data, STRING, name), data=[], first_n=0)
                copy = tf.raw_ops.DatasetFromGraph(graph_def=text)
            if tag := find_tag(tensor, serialize=True):
                setattr(copy, TAG, tag)
            return copy
        raise ValueError(
            f"a graph cannot hold {describe(tensor)} that was made eagerly; make its variable, "
            "table or dataset inside `with scope.graph.as_default()`"
        )

    def _add_constant(self, attrs: list[tuple[str, bytes]], name: str) -> Tensor:
        # `unique_name` adds the enclosing name scope, which `self.name` has already.
        outer = len(self.graph.get_name_scope())
        unique = self.graph.unique_name(f"{self.name[outer and outer + 1 :]}/{name}")
        op = tf_private.create_op(self.graph, "Const", unique, (), attrs, self.scope._device)
        return op.outputs[0]


def _constant_attrs(value: Any, dtype: int) -> list[tuple[str, bytes]]:
    tensor = tf.make_tensor_proto(to_array(value, dtype), dtype)
    return [
        ("dtype", AttrValue(type=dtype).SerializeToString()),
        ("value", AttrValue(tensor=tensor).SerializeToString()),
    ]


_scalar_attrs = lru_cache(maxsize=4096, typed=True)(_constant_attrs)

"""The two places where a call can happen, eagerly or in a graph, as inputs see them."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from . import tf_private
from .convert import HANDLES, STRING, is_ready_scalar, to_array
from .elements import TAG
from .errors import describe
from .handles import find_tag, serialized_dataset
from .scope import Scope
from .tf_private import AttrValue, EagerTensor, Graph, SymbolicTensor, Tensor, tf

Traces: TypeAlias = "WeakKeyDictionary[Any, dict[Any, Any]]"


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
        if not is_ready_scalar(value, dtype):
            # A tensor may share an array's memory, and the caller may go on changing the array.
            value = to_array(value, dtype).copy()
        return EagerTensor(value, "", dtype)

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
        if not is_ready_scalar(value, dtype):
            attrs = _constant_attrs(to_array(value, dtype), dtype)
        elif type(value) is float or (isinstance(value, (str, bytes)) and len(value) > 256):
            attrs = _constant_attrs(value, dtype)
        else:
            attrs = _small_constant_attrs(value, dtype)
        return self._add_constant(attrs, name)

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
                copy = tf.raw_ops.DatasetFromGraph(graph_def=self.constant(data, STRING, name))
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
    return [
        ("dtype", AttrValue(type=dtype).SerializeToString()),
        ("value", AttrValue(tensor=tf.make_tensor_proto(value, dtype)).SerializeToString()),
    ]


_small_constant_attrs = lru_cache(maxsize=1024)(_constant_attrs)

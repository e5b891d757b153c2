"""A dataset whose Python iterators do less for each element than tf.data's, and yield the same."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count
from operator import itemgetter
from typing import Any

import numpy as np

from ..release import Tensor, tf
from .data import from_components
from .lookup import all_found, find

_ops = find("framework.ops")
_Dataset: Any = find("data.ops.dataset_ops", "_VariantDataset")
_Iterator: Any = find("data.ops.iterator_ops", "OwnedIterator")
_NumpyIterator: Any = find("data.ops.dataset_ops", "NumpyIterator")
_run: Callable[..., list[Tensor]] = find("pywrap_tfe", "TFE_Py_Execute")
_executor = find("pywrap_tfe", "TFE_ContextGetExecutorForThread")
_is_async = find("pywrap_tfe", "TFE_ExecutorIsAsync")
_delete = find("pywrap_tfe", "TFE_DeleteExecutor")
_get_context = find("eager.context", "context")
_Packer = Callable[[list[Any]], Any]


def dataset_from(handle: Tensor, element_spec: Any) -> Any:
    classes, calls = (_Dataset, _Iterator, _NumpyIterator), (_run, _executor, _is_async, _delete)
    is_possible = all_found(_ops, _get_context, *classes, *calls)
    return (Dataset if is_possible else tf.data.experimental.from_variant)(handle, element_spec)


class Dataset(_Dataset):  # type: ignore[misc]
    def __iter__(self) -> Any:
        if not tf.executing_eagerly():
            return super().__iter__()
        with _ops.colocate_with(self._variant_tensor):
            return OwnedIterator(self)

    def as_numpy_iterator(self) -> Any:
        iterator = super().as_numpy_iterator()
        if iterator._iterator._pack:
            iterator.__class__ = NumpyIterator
        return iterator


class OwnedIterator(_Iterator):  # type: ignore[misc]
    @cached_property
    def _pack(self) -> _Packer | None:
        """None unless the element has only dense tensors, in tuples, named tuples and dicts."""
        try:
            return _packer(self._element_spec, count())
        except TypeError:
            return None

    @cached_property
    def _arguments(self) -> tuple[Any, list[Tensor], tuple[Any, ...], int]:
        types = [dtype.as_datatype_enum for dtype in self._flat_output_types]
        shapes = [s if s.rank is None else tuple(s.as_list()) for s in self._flat_output_shapes]
        attrs = "output_types", types, "output_shapes", shapes
        return _get_context(), [self._iterator_resource], attrs, len(types)

    def _next_components(self) -> list[Tensor] | None:
        """None where tf.data does more: in a graph, a cluster, async mode or for callbacks."""
        context, inputs, attrs, outputs = self._arguments
        state, handle = context._thread_local_data, context._context_handle
        if not state.is_eager or state.op_callbacks or context._server_def is not None:
            return None
        is_async = _is_async(executor := _executor(handle))  # Half the time of `context.is_async`.
        _delete(executor)
        if is_async:
            return None
        try:  # No tape needs to know, as none can be watching the iterator.
            return _run(handle, state.device_name, "IteratorGetNext", inputs, attrs, outputs)
        except tf.errors.OutOfRangeError:
            raise StopIteration from None

    def __next__(self) -> Any:
        if components := self._next_components():
            if self._pack:
                return self._pack(components)
            return from_components(self._element_spec, components)
        return super().__next__()


class NumpyIterator(_NumpyIterator):  # type: ignore[misc]
    __slots__ = ()

    def __next__(self) -> Any:
        iterator, values = self._iterator, []
        components = iterator._next_components()
        if components is None:
            return super().__next__()
        for tensor in components:
            values.append(value := tensor._numpy())
            if type(value) is np.ndarray:
                value.setflags(write=False)  # It shares the tensor's memory.
        return iterator._pack(values)


def _packer(spec: Any, positions: Iterator[int]) -> _Packer:
    kind = type(spec)
    if kind is tf.TensorSpec:
        return itemgetter(next(positions))
    if kind is tuple or (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        items = [_packer(item, positions) for item in spec]
        if kind is tuple:
            return lambda flat: tuple([item(flat) for item in items])
        return lambda flat: kind(*[item(flat) for item in items])
    if kind not in (dict, OrderedDict):
        raise TypeError(kind)
    # The components come in the order of the sorted keys, and a dict keeps its own.
    by_key = {key: _packer(spec[key], positions) for key in sorted(spec)}
    entries = [(key, by_key[key]) for key in spec]
    return lambda flat: kind([(key, item(flat)) for key, item in entries])

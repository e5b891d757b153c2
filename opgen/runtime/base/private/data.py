"""The structures and iterators of tf.data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..release import Tensor, tf
from .lookup import module

_datasets = module("data.ops.dataset_ops")
_nest = module("data.util.nest")
_structure = module("data.util.structure")

CompositeTensor: Any = tf.__internal__.CompositeTensor
flatten: Callable[[Any], list[Any]] = _nest.flatten
is_nested: Callable[[Any], bool] = _nest.is_nested
pack: Callable[[Any, Sequence[Any]], Any] = _nest.pack_sequence_as
flat_specs: Callable[[Any], list[Any]] = _structure.get_flat_tensor_specs
spec_of: Callable[[Any], Any] = _structure.type_spec_from_value
to_components: Callable[[Any, Any], list[Tensor]] = _structure.to_tensor_list
to_batched_components: Callable[[Any, Any], list[Tensor]] = _structure.to_batched_tensor_list
from_components: Callable[[Any, Any], Any] = _structure.from_compatible_tensor_list
with_batched_components: Callable[[Any], Any] = _datasets.normalize_to_dense


def can_batch(spec: Any) -> bool:
    return hasattr(spec, "_batch")


def batch_spec(spec: Any, size: int | None) -> Any:
    return spec._batch(size)


def unbatch_spec(spec: Any) -> Any:
    return spec._unbatch()


def optional_content(spec: Any) -> Any:
    return spec._element_spec


def iterator_handle(iterator: Any) -> Tensor:
    return iterator._iterator_resource

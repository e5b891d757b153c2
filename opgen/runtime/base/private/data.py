"""The structures and iterators of tf.data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..release import Tensor
from .lookup import find

CompositeTensor: Any = find("framework.composite_tensor", "CompositeTensor")
flatten: Callable[[Any], list[Any]] = find("data.util.nest", "flatten")
is_nested: Callable[[Any], bool] = find("data.util.nest", "is_nested")
pack: Callable[[Any, Sequence[Any]], Any] = find("data.util.nest", "pack_sequence_as")
flat_specs: Callable[[Any], list[Any]] = find("data.util.structure", "get_flat_tensor_specs")
spec_of: Callable[[Any], Any] = find("data.util.structure", "type_spec_from_value")
to_components: Callable[[Any, Any], list[Tensor]] = find("data.util.structure", "to_tensor_list")
to_batched_components: Callable[[Any, Any], list[Tensor]] = find(
    "data.util.structure", "to_batched_tensor_list"
)
from_components: Callable[[Any, Any], Any] = find(
    "data.util.structure", "from_compatible_tensor_list"
)
with_batched_components: Callable[[Any], Any] = find("data.ops.dataset_ops", "normalize_to_dense")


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

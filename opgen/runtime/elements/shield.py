"""Keeps tf.data's optimizer away from the datasets that it would fail on. See `Record.fragile`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..base.private.eager import eager_mode
from ..base.private.tensors import EagerTensor
from ..base.release import Tensor, tf
from ..op.records import RECORDS
from .element import KEPT, UNTRIED, Element, Tag, set_tag, tag_of
from .origins import fold, input_datasets


def fragile_op(handle: Tensor, element: Element | None) -> str:
    """The op of a pipeline that the optimizer would fail on, or ""."""
    if type(handle) is EagerTensor:
        tag = tag_of(handle)
        return tag.fragile if tag and tag.fragile != UNTRIED else _try_optimizer(handle, element)

    def first(tensor: Tensor, parents: list[str]) -> str:
        if type(tensor) is EagerTensor:
            return fragile_op(tensor, (tag := tag_of(tensor)) and tag.element)
        return first_fragile([*parents, tensor.op.type])

    return fold(handle, first, input_datasets, lambda t: t.op.type == "NonSerializableDataset")


def shielded(handle: Tensor, tag: Tag | None) -> Tensor:
    """The same dataset, in a form that the optimizer leaves as it is if it would fail on it."""
    if not (tag and tag.element and fragile_op(handle, tag.element)):
        return handle
    shield = tf.raw_ops.NonSerializableDataset(
        input_dataset=handle, output_types=tag.element.types, output_shapes=tag.element.shapes
    )
    set_tag(shield, Tag(tag.kind, tag.element), handle.__dict__.get(KEPT))
    return shield


def advice(op_name: str) -> str:
    """The end of an error about a pipeline with the op in it. Empty for any but a fragile op."""
    if op_name not in RECORDS:
        return ""
    return f"; TensorFlow cannot serialize a {op_name}, so use {RECORDS[op_name].fragile} instead"


def named_in(error: Exception) -> str:
    """The fragile op that TensorFlow's error is about, or ""."""
    return first_fragile(re.findall(r"[A-Z]\w+", str(error)))


def first_fragile(names: Iterable[str]) -> str:
    return next((name for name in names if name in RECORDS and RECORDS[name].fragile), "")


def _try_optimizer(handle: Tensor, element: Element | None) -> str:
    """For a handle that was made elsewhere. Unlike serializing, this copies none of its data."""
    # The attrs only label the result, which is dropped.
    types, shapes = (element.types, element.shapes) if element else ([tf.int64], [None])
    try:
        with eager_mode():
            tf.raw_ops.OptimizeDataset(
                input_dataset=handle, optimizations=[], output_types=types, output_shapes=shapes
            )
    except tf.errors.OpError as error:
        return named_in(error)
    return ""

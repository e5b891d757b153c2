"""Rules for the ops that make elements out of tensors and files."""

from __future__ import annotations

from functools import reduce
from typing import Any

from ...base.errors import dtype_names
from ...base.private.data import flatten
from ...base.release import tf
from ...elements.algebra import common, unbatched
from ...elements.element import Element, dense, element_of, remembered, scalars
from ...op.attrs import UNSET
from ...values.convert import INT64, STRING
from ..call import Call
from ..inputs import as_list, dtypes_of
from ..structures import gathered, spread


def strings(call: Call) -> Element:
    return scalars(STRING)


def string_pairs(call: Call) -> Element:
    return scalars(STRING, STRING)


def integers(call: Call) -> Element:
    return scalars(INT64)


def numbers(call: Call) -> Element:
    """int64 scalars, or those of another numeric dtype that was set."""
    types = call.attr("output_types")
    if types is UNSET:
        return scalars(INT64)
    if len(types) != 1 or not _is_number(types[0]):
        error = TypeError(f"expected one numeric dtype, got {dtype_names(types)}")
        raise call.blame(error, "output_types")
    return scalars(*types)


@remembered
def _is_number(number: int) -> bool:
    dtype = tf.as_dtype(number)
    return bool(dtype.is_integer or dtype.is_floating or dtype.is_complex)


def columns(call: Call) -> Element | None:
    """A scalar for each column, whose dtypes are those of the defaults or were set."""
    if "record_defaults" in call.op.input_index:
        return scalars(*dtypes_of(call.tensor("record_defaults")))
    types = call.attr("output_types")
    return None if types is UNSET else scalars(*types)


def spread_first(call: Call) -> None:
    spread(call, call.op.inputs[0].name)


def spread_batched(call: Call) -> None:
    spread(call, "components", batched=True)


def whole(call: Call) -> Element:
    return gathered(call, "components")


def slices(call: Call) -> Element:
    return call.about("components", unbatched, gathered(call, "components"))


def spread_items(call: Call) -> None:
    name = call.op.inputs[0].name
    call.values[0] = tuple(call.about(name, as_list, call.values[0]))
    spread(call, name)
    types = call.attr("output_types")
    if types is not UNSET:
        call.list_types = types * (len(call.values[0]) // len(types))


def items(call: Call) -> Element | None:
    """An element for each item of the list, or for each run of as many tensors as were declared."""
    name = call.op.inputs[0].name
    if not call.inputs[0]:
        return None
    parts = [element_of(spec) for spec in gathered(call, name).spec]
    types = call.attr("output_types")
    if types is not UNSET and len(types) > len(parts[0].types):
        width, specs = len(types), flatten(tuple(part.spec for part in parts))
        if len(specs) % width:
            error = ValueError(f"expected a multiple of {width} tensors, got {len(specs)}")
            raise call.blame(error, name)
        parts = [element_of(tuple(specs[i : i + width])) for i in range(0, len(specs), width)]
    element: Element = call.about(name, reduce, common, parts)
    return element


def sparse_slices(call: Call) -> Element:
    indices: Any = call.dims("indices") or ()
    shape: Any = call.dims("dense_shape") or ()
    rank = next((size - 1 for size in (*indices[1:2], *shape[:1]) if size), None)
    values = dtypes_of([call.tensor("values")])[0]
    return dense((INT64, values, INT64), ((None, rank), (None,), (rank,)))

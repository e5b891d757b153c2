"""Works out what a handle holds when no call of ours has tagged it."""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

from ..base.private.eager import eager_mode
from ..base.private.functions import FuncGraph, function_outputs
from ..base.private.tensors import EagerTensor
from ..base.release import Tensor, tf
from ..op.attrs import hold_shape
from ..op.records import DATASET, ITERATOR, OPTIONAL, RECORDS
from ..values.convert import HANDLES, STRING, VARIANT
from .algebra import common
from .element import TAG, Element, Tag, dense, element_of, scalars, tag_of

_BRANCHES = ("then_branch", "else_branch")
_of_datasets: WeakKeyDictionary[Any, Element] = WeakKeyDictionary()


def dataset_element(dataset: Any) -> Element:
    """The element of a `tf.data.Dataset` or iterator."""
    element = _of_datasets.get(dataset)
    if element is None:
        element = _of_datasets[dataset] = element_of(dataset.element_spec)
    return element


def find_tag(tensor: Tensor, *, serialize: bool = False) -> Tag | None:
    """A tensor's tag, or what its origin tells.

    An eager dataset handle has no origin to look at. With `serialize`, TensorFlow is asked for
    the dataset's graph, which takes time in proportion to the data in it.
    """
    tag = tag_of(tensor)
    if tag is not None or tensor.dtype.as_datatype_enum not in HANDLES:
        return tag
    if isinstance(tensor, EagerTensor):
        tag = _from_serialized(tensor) if serialize else None
    else:
        tag = _from_origin(tensor, serialize)
    if tag is not None:
        setattr(tensor, TAG, tag)
    return tag


def shielded(handle: Tensor, element: Element | None) -> Tensor:
    """The same dataset, which tf.data's optimizer will now leave as it is."""
    if element is None:
        return handle
    return tf.raw_ops.NonSerializableDataset(
        input_dataset=handle, output_types=element.types, output_shapes=element.shapes
    )


def serialized_dataset(handle: Tensor, policy: Any) -> bytes | None:
    """The graph of an eager dataset, or None if the handle is no dataset or `policy` refuses it."""
    if handle.dtype.as_datatype_enum != VARIANT or handle.shape.rank:
        return None
    try:
        with eager_mode():
            data = tf.raw_ops.DatasetToGraphV2(
                input_dataset=handle, external_state_policy=policy.value
            )
    except tf.errors.OpError:
        return None
    return bytes(data.numpy())


def _from_origin(tensor: Tensor, serialize: bool) -> Tag | None:
    op, graph = tensor.op, tensor.graph
    if op.type == "Identity":
        return find_tag(op.inputs[0], serialize=serialize)
    if op.type == "Placeholder" and isinstance(graph, FuncGraph):
        outer = [outer for outer, inner in graph.captures if inner is tensor]
        return find_tag(outer[0], serialize=serialize) if outer else None
    if op.type in ("PartitionedCall", "StatefulPartitionedCall"):
        return _from_results(tensor, ("f",))
    if op.type in ("If", "StatelessIf"):
        return _from_results(tensor, _BRANCHES)
    if tensor.value_index or op.op_def.output_arg[0].type_list_attr:
        return None
    element = _from_node(op.node_def)
    kind = (
        ITERATOR if tensor.dtype == tf.resource else OPTIONAL if "Optional" in op.type else DATASET
    )
    return Tag(kind, element) if element else None


def _from_results(tensor: Tensor, attrs: tuple[str, ...]) -> Tag | None:
    """What the functions of a call or a conditional all return at the tensor's position."""
    tag = None
    for attr in attrs:
        results = function_outputs(tensor.graph, tensor.op.get_attr(attr).name)
        found = find_tag(results[tensor.value_index]) if results else None
        if found is None or found.element is None:
            return None
        tag = Tag(found.kind, common(tag.element, found.element) if tag else found.element)
    return tag


def _from_serialized(handle: Tensor) -> Tag | None:
    data = serialized_dataset(handle, tf.data.experimental.ExternalStatePolicy.IGNORE)
    if data is None:
        return None
    nodes = {node.name: node for node in tf.compat.v1.GraphDef.FromString(data).node}
    result = next(node for node in nodes.values() if node.op == "_Retval")
    element = _from_node(nodes[result.input[0].partition(":")[0]])
    return Tag(DATASET, element) if element else None


def _from_node(node: Any) -> Element | None:
    if (
        node.op in RECORDS and RECORDS[node.op].rule == "sources.strings"
    ):  # Their attrs do not tell.
        return scalars(STRING)
    name = "Toutput_types" if "Toutput_types" in node.attr else "output_types"
    if name not in node.attr or "output_shapes" not in node.attr:
        return None
    types = tuple(node.attr[name].list.type)
    shapes = tuple(hold_shape(tf.TensorShape(s)) for s in node.attr["output_shapes"].list.shape)
    return dense(types, shapes) if types and len(types) == len(shapes) else None

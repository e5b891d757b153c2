"""From datasets, graphs and models to the state of a pipeline."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from google.protobuf.message import DecodeError

from ..base.errors import blame, wrong_type
from ..base.private.data import dataset_parts
from ..base.private.eager import eager_mode
from ..base.private.functions import FuncGraph
from ..base.private.registry import registered_op
from ..base.private.tensors import EagerTensor
from ..base.release import Graph, Tensor, tf
from ..elements import algebra
from ..elements.element import KEPT, Element, compatible, element_of
from ..elements.handles import find_tag, serialized_dataset
from ..elements.shield import advice, first_fragile, named_in
from ..op.records import DATASET, RECORDS
from ..values.convert import RESOURCE, STRING
from ..views.inst import as_tensor
from .bodies import (
    Body,
    Library,
    Node,
    arguments,
    body_from,
    body_of,
    callees,
    copy,
    is_stage,
    placeholder,
    producer,
    reachable,
    rule_of,
    sources,
)
from .state import Place, State

_FUNCTIONS = tf.types.experimental.ConcreteFunction, tf.types.experimental.PolymorphicFunction
KEEPS_ELEMENT = ("transforms.same", "higher_order.filtered", "higher_order.snapshot")


def read(source: Any) -> State:
    if isinstance(source, (bytes, tf.compat.v1.GraphDef)):
        return _structured(_from_graph(source, None), None, None)
    dataset = source if isinstance(source, tf.data.Dataset) else None
    handle = as_tensor(source) if dataset is None else tf.data.experimental.to_variant(dataset)
    if isinstance(handle, EagerTensor) and handle.dtype == tf.string:
        return read(bytes(handle.numpy()))
    is_variant = isinstance(handle, tf.Tensor) and handle.dtype == tf.variant
    tag = find_tag(handle) if is_variant else None
    if not is_variant or (tag and tag.kind != DATASET):
        raise blame(wrong_type("a dataset, its handle or its GraphDef", source), "Pipeline.read")
    if isinstance(handle, EagerTensor):
        state = replace(_from_graph(serialize(handle), source), device=handle.device)
    else:
        nodes, library = _parts(handle.graph.as_graph_def())
        state = State(body_from(nodes, [handle.name]), library, {}, _live(handle.graph), "", source)
    return _structured(state, dataset, tag and tag.element)


def serialize(handle: Tensor) -> bytes:
    try:
        data = serialized_dataset(handle, tf.data.experimental.ExternalStatePolicy.IGNORE)
    except tf.errors.OpError as error:
        problem = advice(named_in(error)) or f": {error.message}"
        raise ValueError(f"Pipeline: the dataset cannot be serialized{problem}") from None
    if not data:
        raise ValueError("Pipeline: the dataset cannot be serialized: it is past 2 GB, or a batch")
    return data


def _parts(graph: Any) -> tuple[dict[str, Node], Library]:
    return {n.name: n for n in graph.node}, {f.signature.name: f for f in graph.library.function}


def _live(graph: Graph) -> dict[str, Tensor]:
    pairs = graph.captures if isinstance(graph, FuncGraph) else ()
    return {inner.op.name: outer for outer, inner in pairs if isinstance(outer, EagerTensor)}


def _from_graph(graph: Any, origin: Any) -> State:
    data = graph if isinstance(graph, bytes) else graph.SerializeToString()
    nodes: dict[str, Node] = {}
    try:
        nodes, library = _parts(tf.compat.v1.GraphDef.FromString(data))
        (result,) = [node.input[0] for node in nodes.values() if node.op == "_Retval"]
        body = body_from(nodes, [result if ":" in result else f"{result}:0"])
        stages = {name: arguments(n) for name, n in body.nodes.items() if is_stage(n.op)}
    except (DecodeError, ValueError, LookupError, StopIteration, RuntimeError):
        raise ValueError(
            "Pipeline.read: expected a dataset's whole GraphDef, as dataset_to_graph_v2 gives"
            + advice(first_fragile(node.op for node in nodes.values()))
        ) from None
    for node in body.nodes.values():
        _make_readable(node)
    functions, captures = {f.name.decode(): f for f in _functions_in(origin)}, {}
    for name, given in stages.items():
        node = nodes[name] = copy(nodes[name])
        record = RECORDS.get(node.op)
        # The graph names the original's seeds and cache, which an edit must not inherit.
        for arg, dummy in (
            record.dummies.items() if record and node.op != "ShuffleDatasetV2" else ()
        ):
            if nodes[producer(given[arg][0])].op == "Const":
                fresh = nodes[f"{name}/{arg}"] = tf.compat.v1.NodeDef(
                    name=f"{name}/{arg}", op=dummy
                )
                node.input[list(node.input).index(given[arg][0])] = fresh.name
        # It has a copy of each variable and table, where the pipeline is to have the real one.
        for tensor, handle in _captured(node, given, functions):
            nodes[producer(tensor)] = placeholder(producer(tensor), RESOURCE)
            captures[producer(tensor)] = handle
    return State(body_from(nodes, body.outputs), library, {}, captures, "", origin)


def _make_readable(node: Node) -> None:
    """A dataset writes its strings in a packed form, which only TensorFlow's kernels can read."""
    tensor = node.attr["value"].tensor if node.op == "Const" else None
    if tensor and tensor.dtype == STRING and tensor.tensor_content:
        with eager_mode():
            strings = tf.io.parse_tensor(tensor.SerializeToString(), tf.string).numpy()
        tensor.CopyFrom(tf.make_tensor_proto(strings, tf.string))


def function_lists(node: Node) -> dict[str, str]:
    """Each function attr of a stage, with the input that takes its captures."""
    attrs = [a.name for a in registered_op(node.op).attr if a.type == "func"]
    lists = RECORDS[node.op].captures if node.op in RECORDS else ()
    return dict(zip(attrs, lists, strict=False))


def _captured(
    node: Node, given: Mapping[str, list[str]], functions: Mapping[str, Any]
) -> Iterator[tuple[str, Tensor]]:
    for attr, arg in function_lists(node).items():
        if function := functions.get(node.attr[attr].func.name):
            pairs = zip(reversed(given[arg]), reversed(function.captured_inputs), strict=False)
            yield from ((name, tensor) for name, tensor in pairs if tensor.dtype == tf.resource)


def _functions_in(origin: Any) -> Iterator[Any]:
    """The concrete functions that a dataset or a handle keeps alive."""
    pending, seen = [origin], {}
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, (list, tuple)):
            pending += value
        elif isinstance(value, tf.data.Dataset):
            pending += [dataset_parts(value), getattr(value, "_opgen_source", None)]
            pending.append(tf.data.experimental.to_variant(value))
        elif isinstance(value, EagerTensor):
            pending.append(value.__dict__.get(KEPT))
        elif isinstance(value, _FUNCTIONS[0]):
            yield value


def _structured(state: State, dataset: Any, last: Element | None) -> State:
    """Finds the elements' structures: from tf.data's own objects, and back from each known one."""
    elements: dict[Place, Element] = {}
    state = replace(state, elements=elements)

    def learn(place: Place, element: Element | None) -> bool:
        flat = state.element(place) or element
        if not (element and flat and element.types == flat.types):
            return False
        if not compatible(element.shapes, flat.shapes):
            return False
        elements.setdefault(place, element.with_shapes(flat.shapes))
        return True

    learn(state.last, last)
    pending = [] if dataset is None else [(state.last[1], dataset)]
    visited = set()
    while pending:
        name, dataset = pending.pop()
        if name not in visited and learn(("", name), element_of(dataset.element_spec)):
            visited.add(name)
            ours, theirs = sources(state.node(("", name))), _sources(dataset)
            pending += zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
    for function in ["", *reversed(reachable(state.root.nodes.values(), state.library))]:
        for name, node in reversed(state.body(function).nodes.items()):
            element, rule = state.element((function, name)), rule_of(node)
            if element and rule == "higher_order.flat_mapped":
                inner = node.attr["f"].func.name
                learn((inner, producer(state.body(inner).outputs[0])), element)
            elif element and (rule in KEEPS_ELEMENT or node.op == "Identity"):
                learn((function, sources(node)[0]), element)
            elif element and rule == "transforms.batch":
                with suppress(TypeError, ValueError):
                    learn((function, sources(node)[0]), algebra.unbatched(element))
    return state


def _sources(dataset: Any) -> list[Any]:
    """The inputs of a dataset's op. Some of tf.data's classes only relabel another's handle."""
    handle, inputs = tf.data.experimental.to_variant(dataset), dataset_parts(dataset)[0]
    while len(inputs) == 1 and tf.data.experimental.to_variant(inputs[0]) is handle:
        inputs = dataset_parts(inputs[0])[0]
    return inputs


def read_all(source: Any) -> Iterator[State]:
    seen: set[str] = set()
    tops = [(name, graph.as_graph_def(), live) for name, graph, live in _graphs(source)]
    for name, graph, live in tops:
        seen.add(name)
        nodes, library = _parts(graph)
        yield from _ends(body_from(nodes, nodes), library, live, source)
    for _, graph, _ in tops:
        nodes, library = _parts(graph)
        pending = [list(nodes.values())]
        while pending:
            # What a stage calls is part of its pipeline.
            for name in callees([n for n in pending.pop() if not is_stage(n.op)], library):
                if name not in seen:
                    seen.add(name)
                    pending.append(list(library[name].node_def))
                    yield from _ends(body_of(library[name], library), library, {}, source)


def _ends(body: Body, library: Library, live: Mapping[str, Tensor], keep: Any) -> Iterator[State]:
    """A pipeline for each stage that no other goes on from."""
    stages = [name for name, node in body.nodes.items() if is_stage(node.op)]
    inner = body_from(body.nodes, [s for name in stages for s in body.nodes[name].input]).nodes
    for name in stages:
        if name not in inner:
            root = body_from(body.nodes, [f"{name}:0"])
            yield _structured(State(root, library, {}, live, "", keep), None, None)


def _graphs(source: Any) -> Iterator[tuple[str, Graph, dict[str, Tensor]]]:
    if isinstance(source, tf.Graph):
        yield "", source, _live(source)
        return
    if isinstance(source, _FUNCTIONS[0]):
        members = [source]
    elif isinstance(source, _FUNCTIONS[1]) or not hasattr(source, "signatures"):
        expected = "a tf.Graph, a concrete function or a loaded SavedModel"
        raise blame(wrong_type(expected, source), "Pipeline.find_all")
    else:
        owners = tf.train.TrackableView(source).descendants()
        members = [value for owner in owners for value in getattr(owner, "__dict__", {}).values()]
        members += source.signatures.values()
    found: dict[bytes, Any] = {}
    for member in members:
        if isinstance(member, _FUNCTIONS):
            found |= {f.name: f for f in getattr(member, "concrete_functions", [member])}
    for name, function in found.items():
        pairs = zip(reversed(function.inputs), reversed(function.captured_inputs), strict=False)
        live = {inner.op.name: outer for inner, outer in pairs if isinstance(outer, EagerTensor)}
        yield name.decode(), function.graph, live

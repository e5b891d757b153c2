"""The nodes of a graph or of a function, in one form. No node is changed once it is in a body."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ..base.private.registry import registered_op
from ..base.release import AttrValue, Graph, tf
from ..op.records import DATASET, RECORDS
from ..values.convert import VARIANT

_Key = TypeVar("_Key")
Node: TypeAlias = Any  # A NodeDef.
Library: TypeAlias = Mapping[str, Any]  # FunctionDefs by name.


class Body(NamedTuple):
    nodes: dict[str, Node]  # Producers first. A function's arguments are placeholders.
    outputs: tuple[str, ...]


def producer(tensor: str) -> str:
    return tensor.lstrip("^").partition(":")[0]


def copy(message: Any) -> Any:
    other = type(message)()
    other.CopyFrom(message)
    return other


def renamed(node: Node, names: Mapping[str, str]) -> Node:
    """The node, with those of its inputs replaced that `names` has. They are `name:index` there."""
    inputs = [names.get(s if ":" in s or s[0] == "^" else f"{s}:0", s) for s in node.input]
    if inputs != list(node.input):
        node = copy(node)
        node.input[:] = inputs
    return node


def placeholder(name: str, dtype: int) -> Node:
    return tf.compat.v1.NodeDef(name=name, op="Placeholder", attr={"dtype": AttrValue(type=dtype)})


def in_order(roots: Iterable[_Key], before: Callable[[_Key], Iterable[_Key]]) -> list[_Key]:
    """All that the roots depend on, each after what it does. It does not recurse."""
    order, seen, pending = [], set(), [(root, False) for root in reversed(list(roots))]
    while pending:
        name, is_ready = pending.pop()
        if is_ready:
            order.append(name)
        elif name not in seen:
            seen.add(name)
            pending += [(name, True), *[(other, False) for other in reversed(list(before(name)))]]
    return order


def body_from(nodes: Mapping[str, Node], outputs: Iterable[str]) -> Body:
    """Only the nodes that the outputs need."""
    outputs = tuple(outputs)
    order = in_order(map(producer, outputs), lambda name: map(producer, nodes[name].input))
    return Body({name: nodes[name] for name in order}, outputs)


@cache
def is_stage(op_type: str) -> bool:
    """Whether an op makes a dataset."""
    op = registered_op(op_type)
    if op is None or [arg.type for arg in op.output_arg] != [VARIANT]:
        return False
    return RECORDS[op_type].gives == DATASET if op_type in RECORDS else "Dataset" in op_type


def rule_of(node: Node) -> str:
    return RECORDS[node.op].rule if node.op in RECORDS else ""


def references(node: Node) -> Iterator[Any]:
    """The messages in a node's attrs that name functions."""
    for key in sorted(node.attr):
        value = node.attr[key]
        yield from [value.func] if value.HasField("func") else value.list.func


def callees(nodes: Iterable[Node], library: Library) -> list[str]:
    names = (name for node in nodes for name in (node.op, *[f.name for f in references(node)]))
    return [name for name in dict.fromkeys(names) if name in library]


def reachable(nodes: Iterable[Node], library: Library) -> list[str]:
    """The functions that the nodes call, however indirectly, each after those that it calls."""
    return in_order(callees(nodes, library), lambda name: callees(library[name].node_def, library))


def graph_def(body: Body, library: Library) -> Any:
    functions = [library[name] for name in reachable(body.nodes.values(), library)]
    graph = tf.compat.v1.GraphDef(node=body.nodes.values(), library={"function": functions})
    graph.versions.producer = tf.version.GRAPH_DEF_VERSION
    return graph


def importable(body: Body, library: Library) -> tuple[Any, dict[str, str]]:
    """The graph with its functions named by their content, and each one's new name.

    A process has one function of each name, and an edited one must not pass for the original.
    """
    graph = graph_def(body, library)
    names: dict[str, str] = {}
    for function in graph.library.function:
        rename_functions(function.node_def, names)
        name = function.signature.name
        digest = hashlib.sha256(function.SerializeToString(deterministic=True)).hexdigest()
        function.signature.name = names[name] = f"{name}_{digest[:16]}"
    rename_functions(graph.node, names)
    return graph, names


def rename_functions(nodes: Iterable[Node], names: Mapping[str, str]) -> None:
    for node in nodes if names else ():
        node.op = names.get(node.op, node.op)
        for reference in references(node):
            reference.name = names.get(reference.name, reference.name)


def import_into(graph: Graph, body: Body, library: Library) -> dict[str, str]:
    """Returns the names that the functions have there."""
    proto, names = importable(body, library)
    with graph.as_default():
        tf.import_graph_def(proto, name="")
    return names


def body_of(function: Any, library: Library) -> Body:
    arguments = function.signature.input_arg
    nodes = {arg.name: placeholder(arg.name, arg.type) for arg in arguments}
    names = {inner: outer for outer, inner in _tensor_names(function.node_def, library)}
    nodes |= {node.name: renamed(node, names) for node in function.node_def}
    results = (function.ret[arg.name] for arg in function.signature.output_arg)
    outputs = tuple(names.get(result, f"{result}:0") for result in results)
    return Body(body_from(nodes, nodes).nodes, outputs)


def with_body(function: Any, body: Body, library: Library) -> Any:
    """A copy of the function that has those nodes and results."""
    function = copy(function)
    names = {f"{arg.name}:0": arg.name for arg in function.signature.input_arg}
    nodes = [node for node in body.nodes.values() if f"{node.name}:0" not in names]
    names |= _tensor_names(nodes, library)
    function.ClearField("node_def")
    function.node_def.extend(renamed(node, names) for node in nodes)
    for arg, output in zip(function.signature.output_arg, body.outputs, strict=True):
        function.ret[arg.name] = names[output]
        arg.ClearField("experimental_full_type")
    return function


def _tensor_names(nodes: Iterable[Node], library: Library) -> Iterator[tuple[str, str]]:
    """Each output's name in a graph, `node:index`, and in a function, `node:argument:index`."""
    for node in nodes:
        op = library[node.op].signature if node.op in library else registered_op(node.op)
        if op is None:
            raise ValueError(f"Pipeline: the op {node.op!r} is not registered; load its library")
        names = [
            f"{node.name}:{arg.name}:{index}"
            for arg in op.output_arg
            for index in range(length(node, op, arg))
        ]
        yield from ((f"{node.name}:{index}", name) for index, name in enumerate(names))


def length(node: Node, op: Any, arg: Any) -> int:
    """How many tensors an argument of the node has."""
    name = arg.number_attr or arg.type_list_attr
    if not name:
        return 1
    defaults = (attr.default_value for attr in op.attr if attr.name == name)
    value = node.attr[name] if name in node.attr else next(defaults)
    return int(value.i) if arg.number_attr else len(value.list.type)


def arguments(node: Node) -> dict[str, list[str]]:
    """The tensors that feed each of a node's inputs."""
    op, tensors = registered_op(node.op), iter(node.input)
    return {arg.name: [next(tensors) for _ in range(length(node, op, arg))] for arg in op.input_arg}


def sources(node: Node) -> list[str]:
    """The nodes whose datasets a stage transforms, or the one that an identity passes on."""
    if node.op == "Identity":
        return [producer(node.input[0])]
    if not is_stage(node.op):
        return []
    given = zip(registered_op(node.op).input_arg, arguments(node).values(), strict=True)
    return [producer(tensor) for arg, group in given if arg.type == VARIANT for tensor in group]

"""Finds the nodes of a graph that a release refuses, or would run differently.

The rules are those of TensorFlow's graph constructor: it fills in defaults, validates each node
against its OpDef, and checks the op's deprecation against the version that produced the graph.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...api import facts
from ...sources import values
from ...sources.schema import ArgDef, AttrDef, AttrValue, NodeDef, OpDef
from ..usage import Use, shown
from .read import Graph

_NODES_NAMED = 3


@dataclass(frozen=True)
class Target:
    """A release to judge by."""

    ops: Mapping[str, OpDef]
    graph_version: int | None


class _Node(NamedTuple):
    place: str
    proto: NodeDef
    read: set[str]  # The outputs that other nodes take: numbers, or in a function names.


@dataclass
class Judge:
    """For one graph. `known` has every op that some release has, at its fullest."""

    graph: Graph
    known: Mapping[str, OpDef]
    _nodes: dict[str, list[_Node]] = field(default_factory=lambda: defaultdict(list))
    _verdicts: dict[bytes, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        functions = {name for name, _ in self.graph.bodies()}
        returns = {f.signature.name: f.ret.values() for f in self.graph.proto.library.function}
        for function, nodes in self.graph.bodies():
            read: dict[str, set[str]] = defaultdict(set)
            for source in [*(s for node in nodes for s in node.input), *returns.get(function, ())]:
                name, *output = source.split(":")
                read[name].update(output[:1])
            within = f" of function {function}" if function else ""
            for node in nodes:
                if not (node.op in functions or node.op.startswith("_")):
                    self._nodes[node.op].append(_Node(node.name + within, node, read[node.name]))

    def ops(self) -> list[str]:
        return sorted(self._nodes)

    def findings(self, target: Target, ops: Sequence[str]) -> Iterator[Use]:
        """Those of the file as a whole, and of the nodes of `ops`."""
        path, versions = shown(self.graph.path), self.graph.proto.versions
        version = target.graph_version
        if version and (version < versions.min_consumer or version in versions.bad_consumers):
            yield Use(path, None, "", f"the graph refuses GraphDef version {version}")
        for name in ops:
            yield from (Use(path, None, name, text) for text in self._judge(name, target))

    def _judge(self, name: str, target: Target) -> list[str]:
        nodes, op = self._nodes[name], target.ops.get(name)
        if op is None:
            custom = "a custom op, in no release; give its --library or --oplist"
            return [_at("op missing" if name in self.known else custom, nodes)]
        key = op.SerializeToString(deterministic=True)  # Most releases agree on an op.
        if key not in self._verdicts:
            rules, faulty = _Rules(op, self._defaults(name)), defaultdict(list)
            for node in nodes:
                for fault in rules.faults(node):
                    faulty[fault].append(node)
            if values.is_removed(op, self.graph.proto.versions.producer):
                faulty[f"removed in GraphDef version {op.deprecation.version}"] = nodes
            self._verdicts[key] = [_at(fault, nodes) for fault, nodes in faulty.items()]
        return self._verdicts[key]

    def _defaults(self, name: str) -> dict[str, AttrDef]:
        """The attrs that have a default. The producer's word counts over that of any release."""
        ops = [self.known.get(name), *(op for op in self.graph.producers_ops if op.name == name)]
        return {a.name: a for op in ops if op for a in op.attr if values.has_default(a)}


def _at(fault: str, nodes: Sequence[_Node]) -> str:
    places = ", ".join(f"node {node.place}" for node in nodes[:_NODES_NAMED])
    more = f" and {len(nodes) - _NODES_NAMED} more" if len(nodes) > _NODES_NAMED else ""
    return f"{fault} ({places}{more})"


class _Rules:
    """What one OpDef asks of a node."""

    def __init__(self, op: OpDef, defaults: Mapping[str, AttrDef]) -> None:
        self._inputs, self._outputs = list(op.input_arg), list(op.output_arg)
        self._attrs, self._defaults = {attr.name: attr for attr in op.attr}, defaults
        self._allowed = {attr.name: values.allowed(attr) for attr in op.attr}
        self._required = [attr.name for attr in op.attr if not values.has_default(attr)]
        # A node leaves these out where they have the producer's default, which is not this one.
        self._moved = [
            attr.name
            for attr in op.attr
            if values.has_default(attr)
            and not values.is_default(defaults.get(attr.name, attr), attr.default_value)
        ]

    def faults(self, node: _Node) -> Iterator[str]:
        given = node.proto.attr
        for name in sorted(given):
            if name in self._attrs:
                yield from self._value_faults(self._attrs[name], given[name])
            elif not name.startswith("_"):
                known = self._defaults.get(name)
                if known is None or not values.is_default(known, given[name]):
                    yield f"attr {name!r} missing, so its value would be ignored"
        yield from (f"required attr {n!r} not set" for n in self._required if n not in given)
        yield from (f"attr {n!r} has another default" for n in self._moved if n not in given)
        inputs = [source for source in node.proto.input if not source.startswith("^")]
        taken, made = (self._count(args, node.proto) for args in (self._inputs, self._outputs))
        if taken is not None and taken != len(inputs) and not any(map(_is_a_list, inputs)):
            yield f"takes {taken} input(s), not {len(inputs)}"
        for output in sorted(node.read):
            if output.isdecimal():
                is_missing = made is not None and int(output) >= made
            else:
                is_missing = all(arg.name != output for arg in self._outputs)
            if is_missing:
                yield f"output {output!r} missing"

    def _value_faults(self, attr: AttrDef, value: AttrValue) -> Iterator[str]:
        held = value.WhichOneof("value")
        is_list = values.is_list(attr)
        if held == "placeholder" or (held is None and is_list):
            return
        if held != ("list" if is_list else values.kind(attr).field):
            yield f"attr {attr.name!r} must be of type {attr.type}"
        elif (allowed := self._allowed[attr.name]) or attr.has_minimum:
            plain = values.plain(attr, value)
            for item in dict.fromkeys(plain if is_list else [plain]) if allowed else ():
                if item not in allowed:
                    yield f"attr {attr.name!r} does not allow {facts.show_value(attr, item)}"
            if attr.has_minimum and (len(plain) if is_list else plain) < attr.minimum:
                yield f"attr {attr.name!r} is below its minimum of {attr.minimum}"

    def _count(self, args: Sequence[ArgDef], node: NodeDef) -> int | None:
        """How many tensors the arguments come to. None if the node does not say."""
        total = 0
        for arg in args:
            name = arg.number_attr or arg.type_list_attr
            if not name:
                total += 1
                continue
            value = node.attr[name] if name in node.attr else self._attrs[name].default_value
            if value.WhichOneof("value") not in ("i", "list"):
                return None
            total += value.i if arg.number_attr else len(value.list.type)
        return total


def _is_a_list(source: str) -> bool:
    """In a function, `node:output` stands for all the tensors of that output."""
    parts = source.split(":")
    return len(parts) == 2 and not parts[1].isdecimal()

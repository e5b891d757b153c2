"""A pipeline as a tree of text, and as Graphviz text."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterator

from ..base.private.registry import registered_op
from ..base.release import tf
from ..elements.element import show_flat
from ..op.attrs import Attr
from ..values.convert import HANDLES
from .bodies import Node, arguments, callees, is_stage, producer, sources
from .state import Place, State

_LARGEST = 8  # Of the constants that are written out.
_DEEPEST = 20
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


def tree(state: State) -> str:
    """The last stage first. A stage's first input follows it, and its others are indented."""
    lines, seen, pending = [], set(), [(state.last, 0, "")]
    while pending:
        place, depth, mark = pending.pop()
        indent = "    " * min(depth, _DEEPEST)
        indent = indent[: len(indent) - len(mark)] + mark
        if place in seen:
            lines.append(f"{indent}{_text(state.node(place).op)}, as above")
            continue
        seen.add(place)
        name, given, element = _label(state, place)
        lines.append(f"{indent}{name}({', '.join(given)}){element and ' -> '}{element}")
        inputs, called = _before(state, place)
        pending += [(first, depth, "") for first in inputs[:1]]
        pending += [(other, depth + 1, "+ ") for other in reversed(inputs[1:])]
        pending += [(inner, depth + 1, "f ") for inner in reversed(called)]
    return "\n".join(lines)


def dot(state: State) -> str:
    """Solid edges carry elements. A dashed one leads from a function's dataset to its caller."""
    lines, numbers, pending = (
        ["digraph pipeline {", "  node [shape=box];"],
        {state.last: 0},
        [state.last],
    )
    while pending:
        place = pending.pop()
        name, given, element = _label(state, place)
        text = "\\n".join(_escaped(line) for line in (name, *given, element) if line)
        lines.append(f'  n{numbers[place]} [label="{text}"];')
        for others, style in zip(_before(state, place), ("", " [style=dashed]"), strict=True):
            for other in others:
                if other not in numbers:
                    numbers[other] = len(numbers)
                    pending.append(other)
                lines.append(f"  n{numbers[other]} -> n{numbers[place]}{style};")
    return "\n".join([*lines, "}", ""])


def _before(state: State, place: Place) -> tuple[list[Place], list[Place]]:
    """A stage's inputs, and the last stages in its functions."""

    def past_identities(function: str, name: str) -> Place:
        while state.node((function, name)).op == "Identity":
            name = sources(state.node((function, name)))[0]
        return function, name

    node = state.node(place)
    inputs = [past_identities(place[0], name) for name in sources(node)]
    called = []
    for function in callees([node], state.library) if is_stage(node.op) else ():
        nodes = state.body(function).nodes
        stages = [name for name in nodes if is_stage(nodes[name].op)]
        inner = {past_identities(function, s)[1] for name in stages for s in sources(nodes[name])}
        called += [(function, name) for name in stages if name not in inner]
    return inputs, called


def _label(state: State, place: Place) -> tuple[str, list[str], str]:
    node, element = state.node(place), state.element(place)
    given = list(_arguments(state, place)) if is_stage(node.op) else [_SHORT.repr(node.name)]
    return _text(node.op), given, show_flat(element.types, element.shapes) if element else ""


def _arguments(state: State, place: Place) -> Iterator[str]:
    node = state.node(place)
    op = registered_op(node.op)
    hidden = {"output_types", "Toutput_types", "output_shapes", "metadata", "preserve_cardinality"}
    for arg, names in zip(op.input_arg, arguments(node).values(), strict=True):
        hidden |= {arg.type_attr, arg.number_attr, arg.type_list_attr}
        if names and arg.type not in HANDLES:
            values = [_value(state.node((place[0], producer(name)))) for name in names[:_LARGEST]]
            text = ", ".join(values) + ", ..." * (len(names) > _LARGEST)
            is_list = arg.number_attr or arg.type_list_attr
            yield f"{arg.name}=[{text}]" if is_list else f"{arg.name}={text}"
    for attr in op.attr:
        if attr.name in node.attr and attr.name not in hidden and "func" not in attr.type:
            ours = Attr(attr.name, attr.type)
            held = ours.from_proto(node.attr[attr.name])
            if not attr.HasField("default_value") or held != ours.from_proto(attr.default_value):
                yield f"{attr.name}={_SHORT.repr(ours.show(held))}"


def _value(node: Node) -> str:
    if node.op != "Const":
        return "..."
    tensor = node.attr["value"].tensor
    dims = [dim.size for dim in tensor.tensor_shape.dim]
    if tensor.dtype in HANDLES or math.prod(max(size, 1) for size in dims) > _LARGEST:
        return f"<{tf.as_dtype(tensor.dtype).name}{dims}>"
    return _SHORT.repr(tf.make_ndarray(tensor).tolist())


def _text(name: str) -> str:
    return repr(name)[1:-1]


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

"""Edits one body: builds the changed stages anew in a scratch graph, so that the rules see them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..base.private.data import flatten, pack
from ..base.private.functions import FuncGraph, functions_of
from ..base.release import Tensor, tf
from ..elements import algebra
from ..elements.datasets import to_dataset
from ..elements.element import Element, Tag, element_of, set_tag
from ..elements.handles import dataset_element, find_tag
from ..execute.graph import build
from ..op.attrs import UNSET
from ..op.opdef import Op
from ..op.records import DATASET, RECORDS
from ..values.convert import VARIANT
from ..views.inst import as_tensor
from ..views.scope import Scope
from .bodies import (
    Node,
    arguments,
    body_from,
    callees,
    copy,
    import_into,
    is_stage,
    producer,
    reachable,
    rename_functions,
    renamed,
    rule_of,
    sources,
    with_body,
)
from .reading import KEEPS_ELEMENT, function_lists
from .state import Place, State

_DECLARING = ("", "transforms.decoded", "higher_order.served")  # Rules with nothing to go by here.


class Editor:
    """Call one of `rebuild`, `remove` and `insert`, and then `finish`."""

    def __init__(self, state: State, function: str, op_of: Callable[[str], Op[Any]]) -> None:
        self._state, self._function, self._op_of = state, function, op_of
        self._body = state.body(function)
        self._graph = FuncGraph("pipeline")
        self._aliases = import_into(self._graph, self._body, state.library)
        self._scope = Scope(self._graph).new_sub_scope(f"edit_{state.edits + 1}")
        self._elements, self._callables = dict(state.elements), dict(state.callables)
        self._now: dict[str, Tensor] = {}  # What stands for an old node's dataset.
        self._rebuilt: dict[str, str] = {}  # The old name that each new op takes over.
        self._changed: dict[str, bool] = {}  # Whose element has, and whether its structure has.
        for name in self._body.nodes:
            if element := state.element((function, name)):
                set_tag(self._tensor(f"{name}:0"), Tag(DATASET, element))

    def remove(self, name: str) -> None:
        node = self._body.nodes[name]
        if len(sources(node)) != 1:
            raise ValueError(f"Pipeline.remove: {name!r} does not transform exactly one dataset")
        handle = self._tensor(f"{sources(node)[0]}:0")
        self._stand_in(name, handle, _element(handle), [node])

    def insert(self, name: str, make: Callable[[Any], Any]) -> None:
        first = len(self._graph.get_operations())
        with self._graph.as_default(), tf.name_scope(f"edit_{self._state.edits + 1}"):
            dataset = to_dataset(make(self._tensor(f"{name}:0")))
        handle, element = tf.data.experimental.to_variant(dataset), dataset_element(dataset)
        set_tag(handle, Tag(DATASET, element))
        added = [op.node_def for op in self._graph.get_operations()[first:]]
        self._stand_in(name, handle, element, added)

    def rebuild(self, name: str, changes: Mapping[str, Any], result: Element | None = None) -> None:
        """`result` is the element of the datasets that the stage's function now returns."""
        node, place = self._body.nodes[name], (self._function, name)
        op, old = self._op_of(node.op), self._state.element(place)
        if unknown := changes.keys() - op.input_index.keys() - op.attr_index.keys():
            known = ", ".join([*op.input_index, *op.attr_index])
            raise TypeError(f"{op.name} has no input or attr {min(unknown)!r}; it has {known}")
        given = {attr: changes[attr] for attr in op.functions if attr in changes}
        is_fed_anew = any(source in self._changed for source in sources(node))
        if given or is_fed_anew:
            given = self._callables[place] = {**self._callables.get(place, {}), **given}
            if len(given) < len(op.functions):
                raise ValueError(
                    f"Pipeline: {op.name} {name!r} has a function that was traced for its input as "
                    f"it was; first replace {' and '.join(op.functions)} with Python callables"
                )
        keeps_functions = bool(op.functions) and not given
        stated = result or old if keeps_functions or not _can_infer(node) else None
        if stated and rule_of(node) == "higher_order.mapped_batch":
            stated = algebra.batched(algebra.unbatched(stated), self._batch_size(node, changes))
        values, held = self._arguments(node, op, {**changes, **given}, stated)
        handle = build(op, self._scope, values, held).outputs[0]
        self._rebuilt[handle.op.name] = name
        element = _element(handle)
        is_restructured = bool(given) or any(isinstance(v, (dict, tuple)) for v in changes.values())
        if any(self._changed.get(source) for source in sources(node)) and not op.functions:
            is_restructured = True
            self._check_zip(node, old)
        if element and (like := stated or old) and not is_restructured:
            element = _regrouped(element, like, name, bool(stated) or not sources(node))
            set_tag(handle, Tag(DATASET, element))
        self._stand_in(name, handle, element, [] if keeps_functions else [node])

    def _arguments(
        self, node: Node, op: Op[Any], changes: Mapping[str, Any], stated: Element | None
    ) -> tuple[list[Any], tuple[Any, ...]]:
        rename_functions([node := copy(node)], self._aliases)
        stale = [arg for attr, arg in function_lists(node).items() if attr in changes]
        values = []
        for arg, names in zip(op.inputs, arguments(node).values(), strict=True):
            tensors = [] if arg.name in stale else [*map(self._tensor, names)]
            values.append(changes.get(arg.name, tensors if arg.is_list else tensors[0]))
        derived = {name for arg in op.inputs for name in arg.attr_names}
        derived.update(RECORDS[op.name].infers if _can_infer(node) else ())
        held = tuple(
            (
                attr.from_proto(node.attr[attr.name])
                if attr.name in node.attr and attr.name not in derived
                else UNSET
            )
            for attr in op.attrs
        )
        attrs: dict[str, Any] = {}
        if stated and "output_shapes" in op.attr_index:
            attrs = {
                op.types_attr: [*map(tf.as_dtype, stated.types)],
                "output_shapes": stated.shapes,
            }
        for name, value in {**attrs, **changes}.items():
            held = op.with_attr(held, name, value) if name in op.attr_index else held
        return values, held

    def _batch_size(self, node: Node, changes: Mapping[str, Any]) -> int | None:
        size, is_full = (
            tf.get_static_value(
                as_tensor(changes.get(name, self._tensor(arguments(node)[name][0])))
            )
            for name in ("batch_size", "drop_remainder")
        )
        return int(size) if is_full and size is not None else None

    def _check_zip(self, node: Node, old: Element | None) -> None:
        if old and rule_of(node) == "transforms.zipped":
            parts = [self._state.element((self._function, source)) for source in sources(node)]
            if old.spec != tuple(part and part.spec for part in parts):
                raise ValueError(f"Pipeline: the edit changes a structure that {node.name!r} nests")

    def _tensor(self, name: str) -> Tensor:
        if producer(name) in self._now:
            return self._now[producer(name)]
        return self._graph.get_tensor_by_name(name if ":" in name else f"{name}:0")

    def _stand_in(self, name: str, handle: Tensor, new: Element | None, by: list[Node]) -> None:
        """`by` has the ops that come, go or change."""
        old = self._state.element((self._function, name))
        self._now[name] = handle
        if new:
            made = str(handle.op.name)
            self._elements[self._function, self._rebuilt.get(made, made)] = new
        # The flat form of a ragged or sparse component does not show a change of its shape.
        may_reshape = self._changed or any(
            is_stage(node.op) and sources(node) and rule_of(node) not in KEEPS_ELEMENT
            for node in by
        )
        is_opaque = may_reshape and old and old.is_dense and VARIANT in old.types
        if not (old and new):
            self._changed[name] = True
        elif is_opaque or old.spec != new.spec:
            self._changed[name] = _outline(old) != _outline(new)

    def finish(self) -> State:
        """Infers the elements downstream, and in the stages that call the edited function."""
        for name, node in self._body.nodes.items():
            changed = [producer(s) for s in node.input if producer(s) in self._changed]
            if not changed or name in self._now:
                continue
            if node.op == "Identity":
                self._now[name] = self._now[changed[0]]
                self._changed[name] = self._changed[changed[0]]
                self._elements.pop((self._function, name), None)
            elif set(changed) <= set(sources(node)):
                self.rebuild(name, {})
            else:
                raise ValueError(f"Pipeline: the edit changes the element that {name!r} takes")
        state = self._written()
        if self._function and (last := [o for o in self._body.outputs if o[:-2] in self._changed]):
            handle = self._tensor(last[0])
            for caller in _callers(state, self._function):
                node = state.node(caller)
                if rule_of(node) != "higher_order.flat_mapped":
                    raise ValueError(f"Pipeline: the edit changes what {caller[1]!r} is given back")
                editor = Editor(state, caller[0], self._op_of)
                editor.rebuild(caller[1], {}, _element(handle))
                state = editor.finish()
        return state

    def _written(self) -> State:
        state, whole, old = self._state, self._graph.as_graph_def(), self._body.nodes
        names = {f"{new}:0": f"{name}:0" for new, name in self._rebuilt.items()}
        wires = {f"{name}:0": str(tensor.name) for name, tensor in self._now.items()}
        wires = {source: names.get(tensor, tensor) for source, tensor in wires.items()}
        nodes = {name: renamed(node, wires) for name, node in old.items()}
        originals = {alias: name for name, alias in self._aliases.items()}
        for node in whole.node:
            if node.name not in old:
                rename_functions([node := copy(renamed(node, names))], originals)
                if node.name in self._rebuilt:
                    _succeed(node, old[self._rebuilt[node.name]])
                nodes[node.name] = node
        outputs = [wires.get(output, output) for output in self._body.outputs]
        added = (f for f in whole.library.function if f.signature.name not in originals)
        library = {**state.library, **{function.signature.name: function for function in added}}
        captures = {inner.op.name: outer for outer, inner in self._graph.captures}
        root = state.root
        if not self._function:
            root = body_from(nodes, outputs)
        elif captures:
            raise ValueError("Pipeline: a stage in a function cannot capture a variable or a table")
        else:
            function = library[self._function]
            body = body_from(nodes, [*outputs, *function.control_ret.values()])
            library[self._function] = with_body(
                function, body._replace(outputs=tuple(outputs)), library
            )
        return replace(
            state,
            root=root,
            library=library,
            elements=self._elements,
            captures={**state.captures, **captures},
            keep=(state.keep, list(self._callables.values()), functions_of(self._graph)),
            callables=self._callables,
            edits=state.edits + 1,
        )


def _succeed(node: Node, old: Node) -> None:
    node.name, node.device = old.name, old.device
    node.input.extend(source for source in old.input if source.startswith("^"))
    for key in old.attr:
        if key.startswith("_") and key not in ("_output_shapes", "_handle_data"):
            node.attr[key].CopyFrom(old.attr[key])


def _callers(state: State, function: str) -> list[Place]:
    names = ["", *reachable(state.root.nodes.values(), state.library)]
    nodes = ((name, node) for name in names for node in state.body(name).nodes.values())
    return [(name, node.name) for name, node in nodes if function in callees([node], state.library)]


def _can_infer(node: Node) -> bool:
    return rule_of(node) not in _DECLARING and "output_shapes" in RECORDS[node.op].infers


def _element(handle: Tensor) -> Element | None:
    tag = find_tag(handle)
    return tag.element if tag else None


def _outline(element: Element) -> Any:
    return pack(element.spec, [None] * len(flatten(element.spec)))


def _regrouped(new: Element, old: Element, name: str, is_same: bool) -> Element:
    """`new`, nested as `old` is. With `is_same`, its flat sparse and ragged parts are as they were."""
    ours, theirs = flatten(new.spec), flatten(old.spec)
    if len(ours) != len(theirs):
        return new
    for index, (leaf, was) in enumerate(zip(ours, theirs, strict=True)):
        if type(leaf) is tf.TensorSpec and leaf.dtype == tf.variant and type(was) is not type(leaf):
            if not is_same:
                raise ValueError(f"Pipeline: the new shape of {was} in {name!r} cannot be told")
            ours[index] = was
    return element_of(pack(old.spec, ours))

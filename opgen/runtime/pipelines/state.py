"""All that a pipeline is, and how that becomes a dataset again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from ..base.release import Tensor, tf
from ..elements.datasets import to_dataset
from ..elements.element import Element
from ..elements.handles import node_element
from .bodies import (
    Body,
    Library,
    Node,
    body_of,
    importable,
    is_stage,
    producer,
)

Place: TypeAlias = tuple[str, str]
"""The name of a function, or "" outside any, and the name of a node."""


@dataclass(frozen=True, eq=False)
class State:
    root: Body
    library: Library
    elements: Mapping[Place, Element]  # A node's attrs tell only the flat components.
    captures: Mapping[str, Tensor]  # The variables and tables that placeholders stand for.
    device: str
    keep: Any  # What must live as long as the dataset, such as its Python functions.
    callables: Mapping[Place, Mapping[str, Any]] = field(default_factory=dict)  # Given by edits.
    lineage: object = field(default_factory=object)  # Shared with the edits of this pipeline.
    edits: int = 0

    @cached_property
    def _bodies(self) -> dict[str, Body]:
        return {"": self.root}

    def body(self, function: str) -> Body:
        if function not in self._bodies:
            self._bodies[function] = body_of(self.library[function], self.library)
        return self._bodies[function]

    def node(self, place: Place) -> Node:
        return self.body(place[0]).nodes[place[1]]

    def element(self, place: Place) -> Element | None:
        node = self.node(place)
        return self.elements.get(place) or (node_element(node) if is_stage(node.op) else None)

    @property
    def last(self) -> Place:
        name = producer(self.root.outputs[0])
        while self.root.nodes[name].op == "Identity":
            name = producer(self.root.nodes[name].input[0])
        return "", name

    def check_runnable(self) -> None:
        for name, node in self.root.nodes.items():
            if node.op == "Placeholder" and name not in self.captures:
                raise ValueError(
                    f"Pipeline: it depends on {name!r}, an argument of the graph or function that "
                    "it is in, and so cannot run alone; replace the inputs that take that"
                )

    def dataset(self) -> Any:
        self.check_runnable()
        element = self.element(self.last)
        if element is None:
            raise ValueError(f"Pipeline: its last stage, {self.last[1]!r}, states no element")
        graph, _ = importable(self.root, self.library)
        live = {f"{name}:0": t for name, t in self.captures.items() if name in self.root.nodes}

        def build() -> Any:
            inputs = {name: tf.identity(tensor) for name, tensor in live.items()}
            return tf.import_graph_def(graph, inputs, list(self.root.outputs), name="pipeline")[0]

        function = tf.compat.v1.wrap_function(build, [])
        with tf.device(self.device):
            dataset: Any = to_dataset(function(), element.spec)
        dataset._opgen_source = getattr(dataset, "_opgen_source", None), function, self.keep
        return dataset

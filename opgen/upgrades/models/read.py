"""Reads the graphs in a SavedModel, a MetaGraphDef or a GraphDef, binary or text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.message import DecodeError

from ...base.errors import OpgenError
from ...base.files import read_limited
from ...sources.oplist import CONTROL, decode, parse_text
from ...sources.schema import GraphDef, MetaGraphDef, NodeDef, OpDef, SavedModel

MAX_BYTES = 2**31  # Of a binary file, which protobuf allows no more.
SAVED_MODELS = ("saved_model.pb", "saved_model.pbtxt")
SUFFIXES = (".pb", ".binpb", ".pbtxt", ".txtpb", ".textproto", ".meta", ".graphdef")
_Saved = SavedModel | MetaGraphDef | GraphDef
_FIRST_FIELDS: dict[type[_Saved], bytes] = {
    SavedModel: b"saved_model_schema_version|meta_graphs",
    MetaGraphDef: b"meta_info_def|graph_def",
    GraphDef: b"node|library|versions",
}
_TEXT_START = rb"(\xef\xbb\xbf)?(\s|#[^\r\n]*[\r\n])*(%b)\s*(:?\s*[{<]|:\s*\d)"
_OP_NAME = re.compile(r"[\w>./\-]+", re.ASCII)
_HEAD = 2**16


@dataclass(frozen=True)
class Graph:
    path: Path
    proto: GraphDef
    producers_ops: Sequence[OpDef]  # As the release that saved it had them, if it says.

    def bodies(self) -> Iterator[tuple[str, Sequence[NodeDef]]]:
        """The nodes of the graph itself, under an empty name, and those of each function."""
        yield "", self.proto.node
        for function in self.proto.library.function:
            yield function.signature.name, function.node_def


class NoModel(OpgenError):
    """The file does not even start as a model does."""


def looks_like_a_model(path: Path) -> bool:
    """Whether a file that was named is meant as a model, not as source."""
    head = _head(path)
    return path.suffix.lower() in SUFFIXES or bool(
        _text_kind(head) or b"\0" in head or _binary(head)
    )


def read_model(path: Path) -> list[Graph]:
    head = _head(path)
    if kind := _text_kind(head):
        text = decode(read_limited(path), path)
        graphs = _graphs(path, parse_text(text, kind(), path, partial=True))
    else:
        graphs = _binary_graphs(path) if _binary(head) else []
    if not graphs:
        # A binary graph starts with the length and name of its first node, and then that node's op.
        is_damaged = kind or re.match(rb"\n[\x80-\xff]*.\n.[\w./\-]+\x12.[A-Z_]\w", head, re.DOTALL)
        raise (OpgenError if is_damaged else NoModel)(
            f"{path} is truncated, or is not a SavedModel, a MetaGraphDef or a GraphDef. Save it "
            "again; export a Keras model as a SavedModel."
        )
    for graph in graphs:
        if absent := next(_dangling(graph), None):
            raise OpgenError(f"{path} is not a whole graph: it lacks the {absent}. Save it again.")
    return graphs


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def _text_kind(head: bytes) -> type[_Saved] | None:
    kinds = (kind for kind, names in _FIRST_FIELDS.items() if re.match(_TEXT_START % names, head))
    return next(kinds, None)


def _binary(head: bytes) -> bool:
    """The tags and lengths at the start of a binary message are control bytes."""
    return bool(CONTROL.search(head[:256]))


def _binary_graphs(path: Path) -> list[Graph]:
    data = read_limited(path, MAX_BYTES)
    for kind in _FIRST_FIELDS:
        try:
            graphs = _graphs(path, kind.FromString(data))
        except DecodeError:
            continue
        if graphs:
            return graphs
    return []


def _graphs(path: Path, saved: _Saved) -> list[Graph]:
    """Nothing, unless it has nodes and each has an op: bytes of one kind often parse as another."""
    if isinstance(saved, GraphDef):
        graphs = [Graph(path, saved, ())]
    else:
        metas = saved.meta_graphs if isinstance(saved, SavedModel) else [saved]
        graphs = [Graph(path, m.graph_def, m.meta_info_def.stripped_op_list.op) for m in metas]
    ops = {node.op for graph in graphs for _, nodes in graph.bodies() for node in nodes}
    return graphs if ops and all(map(_OP_NAME.fullmatch, ops)) else []


def _dangling(graph: Graph) -> Iterator[str]:
    """A file that is cut between two nodes, or before its functions, still parses."""
    names = {node.name for node in graph.proto.node}
    functions = {name for name, _ in graph.bodies()}
    for node in graph.proto.node:
        for source in node.input:
            if (name := source.lstrip("^").partition(":")[0]) not in names:
                yield f"node {name!r}"
        for key in node.attr:
            name = node.attr[key].func.name
            if name not in functions and not (key.startswith("_") or name[0].isupper()):
                yield f"function {name!r}"

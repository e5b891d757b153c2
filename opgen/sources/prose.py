"""Descriptions of ops and their arguments, merged into copies of their OpDefs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..base.errors import OpgenError
from ..base.files import files_under, read_limited
from . import probe
from .oplist import decode, parse_text
from .schema import ApiDef, ApiDefs, ArgDef, AttrDef, OpDef, OpList
from .values import members

_PLACEHOLDER = re.compile(r"\s*(TODO\b[^\n]*|Documentation for \w+\.?)\s*")
_HEREDOC = re.compile(r"^([^\n\"#]*:)[ \t]*<<(\w+)[ \t]*\n(.*?)\n?^\2", re.DOTALL | re.MULTILINE)


def without_prose(ops: Sequence[OpDef]) -> list[OpDef]:
    copies = list(OpList(op=ops).op)
    for op in copies:
        op.summary = ""
        for item in _described(op):
            item.description = ""
    return copies


def has_prose(op: OpDef) -> bool:
    return bool(op.summary) or any(item.description for item in _described(op))


def with_prose(
    ops: Sequence[OpDef],
    tensorflow: Path | None,
    api_defs: Path | None,
    warn: Callable[[str], None],
) -> list[OpDef]:
    """ApiDef files come first, then the OpDefs' own text, then the wrappers in `tensorflow`."""
    copies = {op.name: op for op in OpList(op=ops).op}
    _drop_placeholders(copies)
    for wrapper in probe.read_wrappers(str(tensorflow), copies) if tensorflow else ():
        _add_from_wrapper(wrapper, copies[wrapper.op])
    if api_defs:
        files = files_under(api_defs, ".pbtxt")
        if not files:
            raise OpgenError(f"{api_defs} has no .pbtxt files. Name the folder of ApiDef files.")
        for file in files:
            _add_from_api_defs(file, copies, warn)
    _drop_placeholders(copies)
    return list(copies.values())


def _described(op: OpDef) -> list[OpDef | ArgDef | AttrDef]:
    return [op, *members(op)]


def _drop_placeholders(ops: Mapping[str, OpDef]) -> None:
    for op in ops.values():
        for item, field in ((op, "summary"), *((i, "description") for i in _described(op))):
            if _PLACEHOLDER.fullmatch(getattr(item, field)):
                setattr(item, field, "")


def _add_from_wrapper(wrapper: probe.Wrapper, op: OpDef) -> None:
    if not (op.summary or op.description):
        op.summary, op.description = wrapper.summary, wrapper.description
    items: list[ArgDef | AttrDef] = [*op.input_arg, *op.attr]
    for item in items:
        text = wrapper.arguments.get(item.name) or wrapper.arguments.get(f"{item.name}_")
        if text and not item.description and item.name != "name":
            item.description = text


def _add_from_api_defs(file: Path, ops: Mapping[str, OpDef], warn: Callable[[str], None]) -> None:
    text = _HEREDOC.sub(_as_string, decode(read_limited(file), file))
    for api in parse_text(text, ApiDefs(), file, partial=True).op:
        op = ops.get(api.graph_op_name)
        if op is None:
            continue
        op.summary = api.summary or op.summary
        parts = (api.description_prefix, api.description or op.description, api.description_suffix)
        op.description = "\n".join(filter(None, parts))
        named = {item.name: item for item in members(op)}
        entries: list[ApiDef.Arg | ApiDef.Attr] = [*api.in_arg, *api.out_arg, *api.attr]
        for entry in entries:
            if entry.name not in named:
                warn(f"{file} describes {entry.name!r}, which {op.name} does not have.")
            elif entry.description:
                named[entry.name].description = entry.description


def _as_string(heredoc: re.Match[str]) -> str:
    """A `<<END` block as a quoted string, padded so that later lines keep their numbers."""
    quoted = "".join(f"\\{byte:03o}" for byte in heredoc[3].encode())
    return f'{heredoc[1]} "{quoted}"' + "\n" * heredoc[0].count("\n")

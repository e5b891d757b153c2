"""Descriptions of ops and their arguments, merged into copies of their OpDefs."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import OpgenError
from .files import read_limited
from .oplist import decode, parse_text
from .schema import ApiDefs, OpDef, OpList

_PLACEHOLDER = re.compile(r"\s*(TODO\b[^\n]*|Documentation for \w+\.?)\s*")
_WRAPPER = re.compile(r'^def \w+\([^\n]*\n  r"""(.*?)\n  """\n', re.DOTALL | re.MULTILINE)
_HELPER_CALL = re.compile(r'_apply_op_helper\(\s*"([^"]+)",([^)]*)\)')
# The sentences with which a wrapper's docstring restates an argument's type and default.
_SENTENCE = r"(?:`[^`]*`|[^`.])*\."
_TYPE_FACTS = re.compile(
    rf"An? {_SENTENCE}(?: (?:Must be one of the following types|Must have the same type as"
    rf"|Defaults to|Each element must be){_SENTENCE})*"
)
_HEREDOC = re.compile(r"^([^\n\"#]*:)[ \t]*<<(\w+)[ \t]*\n(.*?)\n?^\2", re.DOTALL | re.MULTILINE)


def without_prose(ops: Sequence[OpDef]) -> list[OpDef]:
    copies = list(OpList(op=ops).op)
    for op in copies:
        op.summary = ""
        for item in (op, *_members(op)):
            item.description = ""
    return copies


def has_prose(op: OpDef) -> bool:
    return bool(op.summary) or any(item.description for item in (op, *_members(op)))


def with_prose(
    ops: Sequence[OpDef],
    tensorflow: Path | None,
    api_defs: Path | None,
    warn: Callable[[str], None],
) -> list[OpDef]:
    """ApiDef files come first, then the OpDefs' own text, then the wrappers in `tensorflow`."""
    copies = {op.name: op for op in OpList(op=ops).op}
    _drop_placeholders(copies)
    for file in _wrapper_files(tensorflow) if tensorflow else ():
        _add_from_wrappers(file.read_text("utf-8"), copies)
    if api_defs:
        files = sorted(api_defs.rglob("*.pbtxt"))
        if not files:
            raise OpgenError(f"{api_defs} has no .pbtxt files. Name the folder of ApiDef files.")
        for file in files:
            _add_from_api_defs(file, copies, warn)
    _drop_placeholders(copies)
    return list(copies.values())


def _members(op: OpDef) -> tuple[Any, ...]:
    return (*op.input_arg, *op.output_arg, *op.attr)


def _drop_placeholders(ops: Mapping[str, OpDef]) -> None:
    for op in ops.values():
        for item, field in ((op, "summary"), *((i, "description") for i in (op, *_members(op)))):
            if _PLACEHOLDER.fullmatch(getattr(item, field)):
                setattr(item, field, "")


def _wrapper_files(tensorflow: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(tensorflow):
        subfolders[:] = sorted(set(subfolders) - {"include", "_api", "__pycache__"})
        for name in sorted(names):
            if re.fullmatch(r"gen_\w+\.py|(test|xla)_ops\.py", name):
                yield Path(folder, name)


def _add_from_wrappers(source: str, ops: Mapping[str, OpDef]) -> None:
    for call in _HELPER_CALL.finditer(source):
        op = ops.get(call[1])
        wrapper = op and _WRAPPER.match(source, source.rfind("\ndef ", 0, call.start()) + 1)
        if not (op and wrapper):
            continue
        head, _, tail = wrapper[1].rpartition("\n\n  Args:\n")
        summary, _, description = head.partition("\n")
        if not (op.summary or op.description):
            op.summary, op.description = summary, textwrap.dedent(description).strip("\n")
            if op.description[:1].islower():  # The summary ran on into a second line.
                op.summary, _, op.description = f"{summary}\n{op.description}".partition("\n\n")
        entries = re.split(r"^    (\w+): ", tail.partition("\n\n  Returns:")[0], flags=re.MULTILINE)
        texts = dict(zip(entries[1::2], entries[2::2], strict=True))
        parameters = dict(re.findall(r"(\w+)=(\w+)", call[2]))
        for item in (*op.input_arg, *op.attr):
            text = texts.get(parameters.get(item.name) or parameters.get(f"{item.name}_", ""), "")
            if text and not item.description and item.name != "name":
                facts = _TYPE_FACTS.match(text)
                first, _, rest = text[facts.end() if facts else 0 :].partition("\n")
                item.description = f"{first.strip()}\n{textwrap.dedent(rest)}".strip()


def _add_from_api_defs(file: Path, ops: Mapping[str, OpDef], warn: Callable[[str], None]) -> None:
    text = _HEREDOC.sub(_as_string, decode(read_limited(file), file))
    for api in parse_text(text, ApiDefs(), file, partial=True).op:
        op = ops.get(api.graph_op_name)
        if op is None:
            continue
        op.summary = api.summary or op.summary
        parts = (api.description_prefix, api.description or op.description, api.description_suffix)
        op.description = "\n".join(filter(None, parts))
        members = {item.name: item for item in _members(op)}
        for entry in (*api.in_arg, *api.out_arg, *api.attr):
            if entry.name not in members:
                warn(f"{file} describes {entry.name!r}, which {op.name} does not have.")
            elif entry.description:
                members[entry.name].description = entry.description


def _as_string(heredoc: re.Match[str]) -> str:
    """A `<<END` block as a quoted string, padded so that later lines keep their numbers."""
    quoted = "".join(f"\\{byte:03o}" for byte in heredoc[3].encode())
    return f'{heredoc[1]} "{quoted}"' + "\n" * heredoc[0].count("\n")

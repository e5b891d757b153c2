"""The Python names of an op and its members. Each depends on that op alone."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..base.errors import OpgenError, listing
from ..sources.schema import OpDef

BUILDER_MEMBERS = frozenset(
    {"new", "clone", "add_control_input", "build", "build_instance", "target_device_name", "call"}
)
INST_MEMBERS = frozenset({"op", "attrs", "clone"})
TUPLE_MEMBERS = frozenset({"count", "index"})
OWN_PARAMETERS = frozenset({"self", "scope", "ctx"})
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^>])(?=[A-Z][a-z])")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@dataclass(frozen=True)
class OpNames:
    builder: str
    inst: str
    attrs: str
    outputs: str
    shorthand: str
    module: str


@dataclass(frozen=True)
class MemberNames:
    """Each maps the OpDef's names to Python's."""

    setters: dict[str, str]
    fields: dict[str, str]  # Of an Inst's `attrs`.
    parameters: dict[str, str]
    accessors: dict[str, str]
    results: dict[str, str]  # Of the named tuple that an eager call returns.


def snake_case(name: str) -> str:
    """As TensorFlow names its wrappers: `TFRecordDatasetV2` is `tf_record_dataset_v2`."""
    return _WORD_START.sub("_", name).replace(">", "_").lower()


def op_names(name: str) -> OpNames:
    stem, shorthand = name.replace(">", "_"), _unreserved(snake_case(name))
    module = f"{shorthand}_" if _WINDOWS_DEVICE.fullmatch(shorthand) else shorthand
    return OpNames(
        _unreserved(stem), f"{stem}Inst", f"{stem}Attrs", f"{stem}Outputs", shorthand, module
    )


def member_names(op: OpDef) -> MemberNames:
    inputs, outputs, attrs = (
        [item.name for item in items] for items in (op.input_arg, op.output_arg, op.attr)
    )
    own = op_names(op.name)
    return MemberNames(
        setters=_distinct(attrs, BUILDER_MEMBERS),
        fields=_distinct(attrs, ()),
        parameters=_distinct(inputs + attrs, {*OWN_PARAMETERS, own.inst}),
        accessors=_distinct(outputs + inputs, {*INST_MEMBERS, own.attrs}),
        results=_distinct(outputs, TUPLE_MEMBERS),
    )


def check_distinct(names: Iterable[str]) -> None:
    """Raises if two ops would share a class, a function or a file."""
    owners: dict[str, str] = {}
    clashes: dict[tuple[str, str], str] = {}
    for name in names:
        own = op_names(name)
        for taken in (own.builder, own.inst, own.shorthand, f"{own.module}.py"):
            if owners.setdefault(taken, name) != name:
                clashes.setdefault((owners[taken], name), taken)
    if clashes:
        lines = (f"{a} and {b} would both be {taken}" for (a, b), taken in clashes.items())
        raise OpgenError(f"Some ops share a name. Leave one out with --exclude:{listing(lines)}")


def _unreserved(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def _distinct(names: Sequence[str], reserved: Collection[str]) -> dict[str, str]:
    """Adds underscores to the reserved names, never taking a name that needs none."""
    chosen, taken = {}, set(names)
    for name in names:
        python = name
        if keyword.iskeyword(name) or name in reserved:
            while python in taken:
                python += "_"
            taken.add(python)
        chosen[name] = python
    return chosen

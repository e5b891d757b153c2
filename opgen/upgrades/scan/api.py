"""The generated API as the scan follows it: what each name, attribute and call gives."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from ...api import naming
from ...sources.schema import OpDef
from ..usage import Access


class Kind(Enum):
    MODULE = auto()  # Any other module. `name` is its dotted path.
    PACKAGE = auto()
    NAMESPACE = auto()  # `ops` or `eager`.
    BUILDER_CLASS = auto()
    BUILDER = auto()
    COPIER = auto()  # A method that returns the builder or Inst with the same attrs.
    SETTER = auto()
    RUNNER = auto()  # `build`, `build_instance` or `call`; `name` says which.
    SHORTHAND = auto()
    INST_CLASS = auto()
    INST = auto()
    ATTRS = auto()
    RESULT = auto()
    WRAP = auto()


@dataclass(frozen=True)
class Ref:
    """Something that an expression may be."""

    kind: Kind
    op: str = ""
    name: str = ""
    is_eager: bool = False
    attrs_set: frozenset[str] = frozenset()
    attrs_known: bool = True


class Api:
    """The names that a package called one of `packages` has for `ops`."""

    def __init__(self, ops: Sequence[OpDef], packages: Collection[str]) -> None:
        self.ops = {op.name: op for op in ops}
        self.packages = packages
        self.exports: dict[bool, dict[str, Ref]] = {False: {}, True: {}}
        for name in self.ops:
            own = naming.op_names(name)
            self.exports[False][own.inst] = Ref(Kind.INST_CLASS, name)
            for is_eager, exports in self.exports.items():
                exports[own.builder] = Ref(Kind.BUILDER_CLASS, name, is_eager=is_eager)
                exports[own.shorthand] = Ref(Kind.SHORTHAND, name, is_eager=is_eager)
        self.members = cache(self._members)

    def _members(self, op: str, group: str) -> dict[str, str]:
        """From Python's names to the OpDef's, for one field of `MemberNames`."""
        names: dict[str, str] = getattr(naming.member_names(self.ops[op]), group)
        return {python: original for original, python in names.items()}

    def is_attr(self, op: str, name: str) -> bool:
        return any(attr.name == name for attr in self.ops[op].attr)

    def attribute(self, ref: Ref, name: str) -> tuple[Ref | None, Access | None, str]:
        """What `ref.name` is, what accessing it amounts to, and the OpDef's name for it."""
        kind = ref.kind
        if kind is Kind.MODULE:
            path = f"{ref.name}.{name}" if ref.name else name
            return Ref(Kind.PACKAGE if name in self.packages else kind, name=path), None, ""
        if kind is Kind.PACKAGE:
            if name in ("ops", "eager"):
                return Ref(Kind.NAMESPACE, is_eager=name == "eager"), None, ""
            if name == "wrap":
                return Ref(Kind.WRAP), None, ""
            return ref if name in self.packages else None, None, ""  # As in `tfops.tfops`.
        if kind is Kind.NAMESPACE:
            found = self.exports[ref.is_eager].get(name)
            return found, Access.NAME if found else None, ""
        if kind is Kind.BUILDER_CLASS and name == "new":
            return ref, None, ""
        if kind is Kind.BUILDER:
            if name in ("build", "build_instance", "call"):
                return replace(ref, kind=Kind.RUNNER, name=name), None, ""
            if name in naming.BUILDER_MEMBERS:
                return replace(ref, kind=Kind.COPIER, name=Kind.BUILDER.name), None, ""
            attr = self.members(ref.op, "setters").get(name, name)
            return replace(ref, kind=Kind.SETTER, name=attr), None, ""
        if kind is Kind.INST and name == "attrs":
            return replace(ref, kind=Kind.ATTRS), None, ""
        if kind is Kind.INST and name == "clone":
            return replace(ref, kind=Kind.COPIER, name=Kind.INST.name), None, ""
        if kind in _MEMBERS and (original := self.members(ref.op, _MEMBERS[kind][0]).get(name)):
            return None, _MEMBERS[kind][1], original
        return None, None, ""


_MEMBERS = {
    Kind.INST: ("accessors", Access.ARG),
    Kind.ATTRS: ("fields", Access.READ),
    Kind.RESULT: ("results", Access.ARG),
}

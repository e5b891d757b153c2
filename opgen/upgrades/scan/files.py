"""Finds the lines of the user's code that breaking changes affect."""

from __future__ import annotations

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...base.errors import OpgenError, listing
from ...sources.schema import OpDef
from ..changes import Change
from ..usage import Access, Usage
from .api import Api, Kind, Ref
from .roots import python_files
from .walker import NOTHING, Refs, Walker

_MEMBER = re.compile(rb"""(?<!keras\.)\b(ops|eager)(?:\.|, ["'])(\w+)""")


@dataclass(frozen=True, order=True)
class Use:
    path: str
    line: int
    op: str  # Empty for a file that could not be scanned.
    message: str


def scan(
    roots: Sequence[Path],
    old: Sequence[OpDef],
    changes: Sequence[Change],
    packages: Collection[str],
) -> list[Use]:
    """The affected lines under `roots`, which call a package of `old` named one of `packages`."""
    breaking: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        if change.affects:
            breaking[change.op].append(change)
    project = _Project(
        python_files(roots, "--scan"), Api([op for op in old if op.name in breaking], packages)
    )
    verdicts: dict[tuple[Path, int, Change], bool] = {}
    for usage in project.usages():
        for change in breaking[usage.op]:
            answer = change.affects and change.affects(usage)
            if answer is not False:
                key = (usage.path, usage.line, change)
                verdicts[key] = verdicts.get(key, False) or bool(answer and usage.is_certain)
    uses = [
        Use(_shown(path), line, c.op, c.message if is_sure else f"possibly affected: {c.message}")
        for (path, line, c), is_sure in verdicts.items()
    ]
    return sorted([*uses, *project.unreadable.values()])


def used_ops(roots: Sequence[Path], ops: Sequence[OpDef], packages: Collection[str]) -> set[str]:
    """The ops that the source under `roots` names. Where it is in doubt, an op counts."""
    files, api = python_files(roots, "--used-by"), Api(ops, packages)
    project = _Project(files, api)
    used = {usage.op for usage in project.usages() if usage.access is Access.NAME}
    if project.unreadable:
        lines = (f"{u.path}, line {u.line}: {u.message}" for u in project.unreadable.values())
        raise OpgenError(f"Some of the source under --used-by cannot be read:{listing(lines)}")
    # However `ops` or `eager` was come by, `ops.x` in a file that names the package is meant so.
    for data in (file.read_bytes() for file in files):
        if any(re.search(rb"\b%b\b" % re.escape(name.encode()), data) for name in packages):
            for space, name in _MEMBER.findall(data):
                if ref := api.exports[space == b"eager"].get(name.decode()):
                    used.add(ref.op)
    return used


class _Project:
    """The scanned modules. One is walked again when a module that it imports turns out to have
    some of the API in it."""

    def __init__(self, files: Sequence[Path], api: Api) -> None:
        self.unreadable: dict[Path, Use] = {}
        self._files, self._api = files, api
        self._exports: dict[Path, dict[str, Refs]] = {}
        self._importers: dict[Path, dict[Path, None]] = defaultdict(dict)
        self._by_dotted_path: dict[str, list[Path]] = defaultdict(list)
        for file in files:
            parts = file.resolve().with_suffix("").parts[1:]
            parts = parts[:-1] if parts[-1] == "__init__" else parts
            for start in range(len(parts)):
                self._by_dotted_path[".".join(parts[start:])].append(file)

    def usages(self) -> Iterator[Usage]:
        walkers = self._walk_all()
        # A member of something that was lost may turn up on any object of unknown type.
        members: dict[tuple[bool, str], list[tuple[str, Access, str]]] = defaultdict(list)
        for ref in set().union(*(walker.lost for walker in walkers.values())):
            for is_attr, python, access, name in self._members(ref):
                members[is_attr, python].append((ref.op, access, name))
        for file, walker in walkers.items():
            yield from walker.usages
            for line, owner, python in walker.unknown:
                for op, access, name in members.get((owner == "attrs", python), ()):
                    yield Usage(file, line, op, access, name, is_certain=False)

    def _members(self, ref: Ref) -> Iterator[tuple[bool, str, Access, str]]:
        groups = {
            Kind.BUILDER: [(False, "setters", Access.SET)],
            Kind.INST: [(False, "accessors", Access.ARG), (True, "fields", Access.READ)],
            Kind.ATTRS: [(False, "fields", Access.READ)],
            Kind.RESULT: [(False, "results", Access.ARG)],
        }
        for is_attr, group, access in groups.get(ref.kind, ()):
            for python, name in self._api.members(ref.op, group).items():
                yield is_attr, python, access, name

    def _walk_all(self) -> dict[Path, Walker]:
        walkers: dict[Path, Walker] = {}
        waiting = dict.fromkeys(self._files)
        while waiting:
            del waiting[file := next(iter(waiting))]
            walkers[file] = self._walk(file)
            exports = self._exports.setdefault(file, {})
            for name, refs in walkers[file].names.maps[-1].items():
                # Exports only grow, so modules that import each other come to rest.
                if new := {r for r in refs if r.kind is not Kind.MODULE} - exports.get(
                    name, NOTHING
                ):
                    exports[name] = exports.get(name, NOTHING) | new
                    waiting |= self._importers[file]
        return walkers

    def _walk(self, file: Path) -> Walker:
        walker = Walker(file, self._api, partial(self._globals_of, importer=file))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Those about the user's code are not ours.
                walker.walk(ast.parse(file.read_bytes()))
        except (SyntaxError, ValueError, OSError, RecursionError, MemoryError) as error:
            reason = getattr(error, "msg", None) or getattr(error, "strerror", None) or error
            line = getattr(error, "lineno", None) or 1
            message = f"not scanned, as it does not parse: {reason}"
            self.unreadable[file] = Use(_shown(file), line, "", message)
        return walker

    def _globals_of(self, dotted_path: str, importer: Path) -> dict[str, Refs]:
        merged: dict[str, Refs] = {}
        for file in self._by_dotted_path.get(dotted_path, ()):
            self._importers[file][importer] = None
            for name, refs in self._exports.get(file, {}).items():
                merged[name] = merged.get(name, NOTHING) | refs
        return merged


def _shown(path: Path) -> str:
    inside = path.is_absolute() and path.is_relative_to(Path.cwd())
    return (path.relative_to(Path.cwd()) if inside else path).as_posix()

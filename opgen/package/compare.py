"""Compares a package on disk with what it should be."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.config import MARK
from ..base.errors import OpgenError
from ..base.files import walk
from ..sources.releases import minor
from .manifest import RELEASE, STAGING, Entry, Manifest, check_inside, content_hash, read_manifest

MISSING = "missing"
STALE = "stale"
EDITED = "edited"
LEFTOVER = "leftover"
FOREIGN = "foreign"  # A user's own file, where a generated one belongs.
_OWN_MODULE = re.compile(rf'(?ms)^{re.escape(MARK)}$.*?^_OP: .*?\.Op\(\s*"([\w>]+)"')


@dataclass(frozen=True)
class Folder:
    """A package's folder as it is now."""

    path: Path
    manifest: Manifest | None
    hashes: Mapping[str, str]  # Of opgen's files that exist: those in the manifest, and strays.

    def is_intact(self) -> bool:
        manifest = self.manifest
        if manifest is None or manifest.pending or (self.path / STAGING).exists():
            return False
        return self.hashes == {path: entry.sha256 for path, entry in manifest.files.items()}

    def edited(self) -> list[str]:
        manifest = self.manifest
        return [p for p, sha in self.hashes.items() if manifest and not manifest.wrote(p, sha)]


@dataclass(frozen=True)
class Update:
    """What it takes to bring a folder up to date."""

    manifest: Manifest
    texts: Mapping[str, str]  # The files to write.
    drift: Mapping[str, str]  # For each file to write or delete, what is wrong with it now.


def read_folder(path: Path) -> Folder:
    if path.exists() and not path.is_dir():
        raise OpgenError(f"{path} is a file. Give --out a folder.")
    manifest = read_manifest(path)
    if manifest is None:
        if path.exists() and _has_files(path):
            raise OpgenError(
                f"{path} is not empty and has no manifest, so it is not a package of opgen's. "
                "Give --out a new or empty folder."
            )
        return Folder(path, None, {})
    present = [name for name in sorted(manifest.paths()) if (path / name).exists()]
    present += _strays(path, manifest)
    return Folder(path, manifest, {p: content_hash((path / p).read_bytes()) for p in present})


def _has_files(path: Path) -> bool:
    """Python's caches outlast a package that version control has removed."""
    for _, subfolders, names in walk(path):
        subfolders[:] = set(subfolders) - {"__pycache__", STAGING}
        if names:
            return True
    return False


def _strays(path: Path, manifest: Manifest) -> list[str]:
    """The op modules that opgen wrote but the manifest does not list, as after a merge.

    A user's copy of one has the mark too, but not the name that goes with its op.
    """
    listed, found = manifest.paths(), []
    for file in sorted((path / "_ops").glob("*.py")):
        if f"_ops/{file.name}" not in listed and file.is_file():
            from ..api.naming import op_names  # Brings in protobuf.

            op = _OWN_MODULE.search(file.read_text("utf-8", "replace"))
            if op and op_names(op[1]).module == file.stem:
                found.append(f"_ops/{file.name}")
    return found


class Comparison:
    """Of a folder with the files that it should have, which come as pairs of path and text."""

    def __init__(self, folder: Folder, line_length: int) -> None:
        self._folder, self._line_length = folder, line_length
        self._current: dict[str, Entry] = {}
        self.to_format: dict[str, str] = {}  # The hash of each one's source.

    def changed(self, sources: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Those that need formatting, because their source or their content on disk has changed."""
        folder = self._folder
        recorded = folder.manifest.files if folder.manifest else {}
        for path, text in sources:
            source = content_hash(f"{self._line_length}\n{text}".encode())
            if recorded.get(path) == (folder.hashes.get(path), source):
                self._current[path] = recorded[path]
            else:
                self.to_format[path] = source
                yield path, text

    def update(self, formatted: Iterable[tuple[str, str]], made: Manifest) -> Update:
        """`made` says what the new manifest is to say of opgen and the source."""
        folder, entries = self._folder, dict(self._current)
        check_inside(folder.path, {*entries, *self.to_format})
        edited = set(folder.edited())
        texts, drift = {}, {}
        for path, text in formatted:
            entries[path] = Entry(content_hash(text.encode()), self.to_format[path])
            file = folder.path / path
            if path in folder.hashes:
                now, state = folder.hashes[path], EDITED if path in edited else STALE
            elif file.exists():
                now, state = content_hash(file.read_bytes()), FOREIGN
            else:
                now, state = "", MISSING
            if now != entries[path].sha256:
                texts[path], drift[path] = text, state
        drift |= dict.fromkeys(folder.hashes.keys() - entries.keys(), LEFTOVER)
        old = folder.manifest
        if old and old.files == entries and _is_same_release(old, made):
            made = old  # Another opgen, or another way to the same ops, is no drift.
        return Update(replace(made, files=entries, pending={}), texts, dict(sorted(drift.items())))


def _is_same_release(old: Manifest, new: Manifest) -> bool:
    if new.source == RELEASE and old.tensorflow and new.tensorflow:
        return minor(old.tensorflow) == minor(new.tensorflow)
    return old.tensorflow == new.tensorflow

"""Compares a package on disk with what it should be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import OpgenError
from .manifest import STAGING, Entry, Manifest, check_inside, content_hash, read_manifest

Format = Callable[[Mapping[str, str]], Iterable[tuple[str, str]]]

MISSING = "missing"
STALE = "stale"
EDITED = "edited"
LEFTOVER = "leftover"
FOREIGN = "foreign"  # A user's own file, where a generated one belongs.


@dataclass(frozen=True)
class Folder:
    """A package's folder as it is now."""

    path: Path
    manifest: Manifest | None
    hashes: Mapping[str, str]  # Of the files that the manifest lists and that exist.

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
        if path.exists() and any(entry.name != STAGING for entry in path.iterdir()):
            raise OpgenError(
                f"{path} is not empty and has no manifest, so it is not a package of opgen's. "
                "Give --out a new or empty folder."
            )
        return Folder(path, None, {})
    present = [name for name in sorted(manifest.paths()) if (path / name).exists()]
    return Folder(path, manifest, {p: content_hash((path / p).read_bytes()) for p in present})


def compare(
    folder: Folder, sources: Mapping[str, str], version: str | None, line_length: int, fmt: Format
) -> Update:
    """Only a file whose source or content has changed goes through `fmt`."""
    check_inside(folder.path, set(sources))
    recorded = folder.manifest.files if folder.manifest else {}
    source_hashes = {p: content_hash(f"{line_length}\n{t}".encode()) for p, t in sources.items()}
    entries = {
        path: recorded[path]
        for path, source in source_hashes.items()
        if path in recorded and recorded[path] == (folder.hashes.get(path), source)
    }
    edited = set(folder.edited())
    texts, drift = {}, {}
    for path, text in fmt({path: text for path, text in sources.items() if path not in entries}):
        entries[path] = Entry(content_hash(text.encode()), source_hashes[path])
        file = folder.path / path
        if path in folder.hashes:
            now, state = folder.hashes[path], EDITED if path in edited else STALE
        elif file.exists():
            now, state = content_hash(file.read_bytes()), FOREIGN
        else:
            now, state = "", MISSING
        if now != entries[path].sha256:
            texts[path], drift[path] = text, state
    drift |= dict.fromkeys(folder.hashes.keys() - sources.keys(), LEFTOVER)
    return Update(Manifest(version, entries), texts, dict(sorted(drift.items())))

"""The manifest: which files of a package are opgen's, and what they held when it wrote them."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..base.config import GIT_ATTRIBUTES
from ..base.errors import OpgenError

MANIFEST = "opgen-manifest.json"
SNAPSHOT = "opdefs.pbtxt"
STAGING = ".opgen-staging"
FORMAT = 2  # Format 1 has no `opgen` or `source`, and lists no .gitattributes.
INSTALLED, RELEASE, OPLIST = "installed", "release", "oplist"
_SEGMENT = re.compile(r"\w[\w.\-]*", re.ASCII)


class Entry(NamedTuple):
    sha256: str  # Of the file, with LF line ends.
    source: str  # Of its text before black. Another black release does not change it.


@dataclass(frozen=True)
class Manifest:
    opgen: str | None
    source: str
    tensorflow: str | None
    files: Mapping[str, Entry]
    # Present while a run is replacing files: other contents that opgen may have left in each.
    pending: Mapping[str, list[str]] = field(default_factory=dict)

    def paths(self) -> set[str]:
        return {*self.files, *self.pending}

    def wrote(self, path: str, sha256: str) -> bool:
        recorded = path in self.files and self.files[path].sha256 == sha256
        return recorded or sha256 in self.pending.get(path, ())

    def to_text(self) -> str:
        files = {path: self.files[path]._asdict() for path in sorted(self.files)}
        made = {"opgen": self.opgen, "source": self.source, "tensorflow": self.tensorflow}
        content = {"format": FORMAT, **made, "files": files}
        pending = {"pending": self.pending} if self.pending else {}
        return json.dumps(content | pending, indent=2) + "\n"


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def read_manifest(folder: Path) -> Manifest | None:
    """The package's manifest, or None if it has none."""
    file = folder / MANIFEST
    if not file.exists():
        return None
    data = file.read_bytes()
    if re.search(rb"(?m)^<<<<<<< ", data):
        raise OpgenError(
            f"{file} has a merge conflict. Take either side, and run opgen generate --force."
        )
    try:
        content = json.loads(data)
        version = content["format"]
        if type(version) is int and version > FORMAT:
            raise OpgenError(
                f"{file} has format {version}, and this opgen knows only up to {FORMAT}. "
                "Upgrade opgen."
            )
        manifest = _parse(content)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        reason = f"no {error}" if isinstance(error, KeyError) else error
        raise OpgenError(
            f"{file} is damaged ({reason}). Restore it from version control, or move your own "
            f"files out of {folder}, delete the folder and generate again."
        ) from None
    for path in sorted(manifest.paths()):
        is_plain = path == GIT_ATTRIBUTES or all(map(_SEGMENT.fullmatch, path.split("/")))
        if path == MANIFEST or not is_plain:
            raise OpgenError(
                f"{file} lists {path!r}, which is outside the package or no file of opgen's. "
                "Restore it from version control."
            )
    check_inside(folder, manifest.paths())
    return manifest


def check_inside(folder: Path, paths: set[str]) -> None:
    """Raises if a link would lead a write to one of `paths` out of the package."""
    root = folder.resolve()
    for parent in sorted({path.rpartition("/")[0] for path in paths}):
        if not (folder / parent).resolve().is_relative_to(root):
            raise OpgenError(
                f"{folder / parent} is a link to a place outside the package. Remove the link."
            )


def _parse(content: Any) -> Manifest:
    files = {path: Entry(e["sha256"], e["source"]) for path, e in content["files"].items()}
    pending = {path: list(hashes) for path, hashes in content.get("pending", {}).items()}
    texts = [text for group in (*files.values(), *pending.values()) for text in group]
    opgen, tensorflow = None, content["tensorflow"]
    source = INSTALLED if tensorflow else OPLIST
    if content["format"] != 1:
        opgen, source = content["opgen"], content["source"]
    texts += [opgen or "", source, tensorflow or ""]
    if content["format"] not in (1, FORMAT) or not all(isinstance(text, str) for text in texts):
        raise ValueError("a field has a value that opgen never writes")
    return Manifest(opgen, source, tensorflow, files, pending)

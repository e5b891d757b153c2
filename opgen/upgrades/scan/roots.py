"""Lists the user's own Python files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...base.errors import OpgenError
from ...base.files import walk
from ...package.manifest import MANIFEST, STAGING

_NOT_THE_USERS = {MANIFEST, STAGING, "pyvenv.cfg", "conda-meta"}  # They mark a folder as such.


def python_files(roots: Sequence[Path], option: str) -> list[Path]:
    files = []
    for root in roots:
        if not root.exists():
            raise OpgenError(f"{option} {root} does not exist. Give a Python file or a folder.")
        found = [root] if root.is_file() else list(_under(root))
        if not found:
            raise OpgenError(f"{option} {root} has no Python files of yours. Give another folder.")
        files += found
    return list({file.resolve(): file for file in reversed(files)}.values())[::-1]


def _under(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in walk(root):
        if _NOT_THE_USERS & {*names, *subfolders}:
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (folder / name for name in names if name.endswith(".py"))

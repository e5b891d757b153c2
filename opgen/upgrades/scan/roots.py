"""Lists the user's own files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...base.errors import OpgenError
from ...base.files import walk
from ...package.manifest import MANIFEST, STAGING

CODE = (".py", ".pyw", ".ipynb")
_NOT_THE_USERS = {MANIFEST, STAGING, "pyvenv.cfg", "conda-meta"}  # They mark a folder as such.


def python_files(roots: Sequence[Path]) -> list[Path]:
    files = []
    for root in roots:
        if not root.exists():
            raise OpgenError(f"--used-by {root} does not exist. Give a Python file or a folder.")
        found = [root] if root.is_file() else [f for f in users_files(root) if f.suffix in CODE]
        if not found:
            raise OpgenError(f"--used-by {root} has no Python files of yours. Give another folder.")
        files += found
    return distinct(files)


def distinct(files: Sequence[Path]) -> list[Path]:
    """Each file once, by the first of its names."""
    return list({file.resolve(): file for file in reversed(files)}.values())[::-1]


def users_files(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in walk(root):
        if _NOT_THE_USERS & {*names, *subfolders}:
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (folder / name for name in names)

"""Lists input files, and reads them within the size limit."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from .errors import OpgenError

MAX_BYTES = 64 * 2**20


def read_limited(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # That of a pipe is 0.
            data = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise OpgenError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if max(size, len(data)) > limit:
        raise OpgenError(f"{path} is larger than the limit of {limit >> 20:,} MiB. Split it.")
    return data


def walk(root: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, in order and through links. It raises where it cannot read a folder."""

    def fail(error: OSError) -> None:
        raise error

    seen = set()
    for folder, subfolders, names in os.walk(root, onerror=fail, followlinks=True):
        subfolders.sort()
        if (real := os.path.realpath(folder)) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        yield Path(folder), subfolders, sorted(names)


def files_under(root: Path, suffixes: str | tuple[str, ...] = "") -> list[Path]:
    found = (folder / name for folder, _, names in walk(root) for name in names)
    return sorted(file for file in found if file.name.endswith(suffixes) and file.is_file())

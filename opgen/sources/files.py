"""Reads an input file within the size limit."""

from __future__ import annotations

from pathlib import Path

from ..base.errors import OpgenError

MAX_BYTES = 64 * 2**20


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise OpgenError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_BYTES:
        raise OpgenError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")
    return data

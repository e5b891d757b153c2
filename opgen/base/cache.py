"""A cache that can be lost, damaged or read-only at no cost but time.

A slot holds one entry, so the cache grows with the number of environments and packages, not runs.
"""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).hexdigest()


def load(slot: str, key: str) -> bytes | None:
    """What was stored in `slot`, if it was stored under `key` and is intact."""
    try:
        seal, _, data = _file(slot).read_bytes().partition(b"\n")
    except OSError:
        return None
    return data if seal == _seal(key, data) else None


def store(slot: str, key: str, data: bytes) -> None:
    # A write that is cut short, or mixed with another, fails the seal when it is read.
    with suppress(OSError):
        file = _file(slot)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_seal(key, data) + b"\n" + data)


def _seal(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).hexdigest().encode()


def _file(slot: str) -> Path:
    return Path(os.environ.get("OPGEN_CACHE_DIR") or platformdirs.user_cache_dir("opgen"), slot)

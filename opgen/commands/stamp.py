"""Remembers that a package was up to date, so that a run with nothing to do can stop early."""

from __future__ import annotations

import hashlib

from ..base import cache
from ..base.config import GENERATOR, Settings, builtin_templates
from ..package.compare import Folder
from ..package.manifest import Manifest
from ..sources import installed
from ..sources.files import read_limited


class Stamp:
    """Keyed by everything that the output depends on, read before the run uses any of it."""

    def __init__(self, settings: Settings) -> None:
        self._slot = "package-" + cache.digest(settings.out)
        if settings.oplist:
            # A pipe can be read only once, so it gets no stamp.
            source = _hash(read_limited(settings.oplist)) if settings.oplist.is_file() else ""
        else:
            libraries = installed.libraries_fingerprint(settings.libraries)
            source = installed.locate(settings.python).fingerprint + libraries
        folders = [
            (GENERATOR, "*.py"),
            (GENERATOR, "*.binpb"),
            (builtin_templates(), "*.j2"),
            (settings.templates, "*"),
            (settings.api_defs, "*.pbtxt"),
        ]
        contents = [
            (file, _hash(file.read_bytes()))
            for folder, pattern in folders
            if folder
            for file in sorted(folder.rglob(pattern))
            if file.is_file()
        ]
        self._key = source and cache.digest(settings, settings.out.resolve(), source, contents)

    def holds_for(self, folder: Folder) -> bool:
        if not (self._key and folder.manifest and folder.is_intact()):
            return False
        return cache.load(self._slot, self._key) == _seal(folder.manifest)

    def record(self, manifest: Manifest) -> None:
        cache.store(self._slot, self._key, _seal(manifest))


def _seal(manifest: Manifest) -> bytes:
    return cache.digest(manifest.tensorflow, sorted(manifest.files.items())).encode()


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

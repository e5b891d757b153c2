"""Applies an update to a package so that no failure or kill loses anything.

1. All new files are written to a staging folder. A full disk strikes here, with the package whole.
2. An interim manifest that vouches for both the old and the new contents is moved into place.
3. The files are moved into place, and the old ones into the staging folder.
4. The final manifest is moved into place, and the staging folder is deleted.

An error undoes the moves. After a kill, every file is one that the manifest vouches for.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ..base.errors import OpgenError, listing
from .compare import FOREIGN, Folder, Update
from .manifest import MANIFEST, STAGING, Manifest


def check_overwrites(folder: Folder, update: Update, force: bool) -> None:
    if foreign := [path for path, state in update.drift.items() if state == FOREIGN]:
        raise OpgenError(
            f"Files of your own are where generated ones belong in {folder.path}. "
            f"Move or rename them:{listing(foreign)}"
        )
    edited = [path for path in folder.edited() if path in update.drift]
    if edited and not force:
        raise OpgenError(
            f"Generated files in {folder.path} were edited by hand, or merged. `opgen check` shows "
            f"how; --force discards the edits:{listing(edited)}"
        )


def apply(folder: Folder, update: Update) -> None:
    root, staging = folder.path, folder.path / STAGING
    if staging.exists():
        shutil.rmtree(staging)
    if not update.drift and update.manifest == folder.manifest:
        return
    with ExitStack() as undo:
        make_folder(root, undo)
        staging.mkdir()
        undo.callback(shutil.rmtree, staging, ignore_errors=True)
        contents = {**update.texts, "interim": _interim(folder, update).to_text()}
        contents["final"] = update.manifest.to_text()
        staged = {path: staging / f"new-{number}" for number, path in enumerate(contents)}
        for path, text in contents.items():
            staged[path].write_bytes(text.encode())

        # The manifest is copied, not moved, aside: the package must never be without one.
        if folder.manifest:
            shutil.copy2(root / MANIFEST, staging / "manifest")
            undo.callback(os.replace, staging / "manifest", root / MANIFEST)
        else:
            undo.callback((root / MANIFEST).unlink, missing_ok=True)
        os.replace(staged["interim"], root / MANIFEST)
        for number, path in enumerate(update.drift):
            file, aside = root / path, staging / f"old-{number}"
            make_folder(file.parent, undo)
            undo.callback(_put_back, aside, file, existed=path in folder.hashes)
            if path in folder.hashes:
                os.replace(file, aside)
            if path in staged:
                os.replace(staged[path], file)
        os.replace(staged["final"], root / MANIFEST)
        undo.pop_all()
    shutil.rmtree(staging, ignore_errors=True)
    for path in update.drift.keys() - update.texts.keys():
        for parent in Path(path).parents[:-1]:
            _remove_if_empty(root / parent)


def replace_file(path: Path, data: bytes) -> None:
    """Writes one file whole or not at all."""
    with ExitStack() as undo:
        make_folder(path.parent, undo)
        with tempfile.TemporaryDirectory(prefix=STAGING, dir=path.parent) as staging:
            Path(staging, "new").write_bytes(data)
            os.replace(Path(staging, "new"), path)
        undo.pop_all()


def _interim(folder: Folder, update: Update) -> Manifest:
    pending = {path: [sha256] for path, sha256 in folder.hashes.items() if path in update.drift}
    for path in update.texts:
        pending.setdefault(path, []).append(update.manifest.files[path].sha256)
    return replace(update.manifest, pending=pending)


def make_folder(path: Path, undo: ExitStack) -> None:
    if not path.is_dir():
        make_folder(path.parent, undo)
        path.mkdir(exist_ok=True)
        undo.callback(_remove_if_empty, path)


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        path.rmdir()


def _put_back(aside: Path, file: Path, existed: bool) -> None:
    if not existed:
        file.unlink(missing_ok=True)
    elif os.path.lexists(aside):
        os.replace(aside, file)

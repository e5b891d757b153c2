"""Makes runs on one package wait for each other."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .writer import make_folder

if sys.platform == "win32":
    import platformdirs
    from filelock import FileLock

    from ..base.cache import digest

    def _hold(folder: Path, held: ExitStack) -> bool:
        name = f"{digest(folder.resolve())[:32]}.lock"
        held.enter_context(FileLock(platformdirs.user_state_path("opgen") / name))
        return folder.is_dir()

else:
    import fcntl

    def _hold(folder: Path, held: ExitStack) -> bool:
        """Locks the folder itself, which every run finds, whatever its user and environment."""
        try:
            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            return os.path.samestat(os.fstat(descriptor), folder.stat())
        except FileNotFoundError:
            return False


@contextmanager
def locked(folder: Path, *, create: bool) -> Iterator[None]:
    """With `create`, a missing folder is made, and removed again if it stays empty."""
    while True:
        with ExitStack() as held, ExitStack() as undo:
            if create and not folder.exists():
                make_folder(folder, undo)
            # The run that held it may have failed, and removed it.
            if _hold(folder, held) or not (create or folder.exists()):
                yield
                return

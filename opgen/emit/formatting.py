"""Runs black over many files, on all cores."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial

import black
from black.mode import TargetVersion

from ..base.errors import OpgenError, printable
from .header import GUARD

_FILES_PER_WORKER = 8
_MOST_WORKERS = 8


def format_files(sources: Mapping[str, str], line_length: int) -> Iterator[tuple[str, str]]:
    """Yields each path with its formatted text."""
    work = partial(_format, line_length=line_length)
    workers = min(os.cpu_count() or 1, len(sources) // _FILES_PER_WORKER, _MOST_WORKERS)
    if workers < 2:
        yield from map(work, sources.items())
        return
    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    try:
        yield from pool.map(work, sources.items(), chunksize=4)
    except BrokenProcessPool:
        raise OpgenError(
            "A process running black was killed. Free some memory and retry."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _format(file: tuple[str, str], line_length: int) -> tuple[str, str]:
    path, source = file
    if not path.endswith((".py", ".pyi")):
        return file
    mode = black.Mode({TargetVersion.PY310}, line_length, is_pyi=path.endswith(".pyi"))
    header, guard, code = source.partition(GUARD)
    try:
        return path, header + guard + black.format_str(code, mode=mode)
    except Exception as error:  # noqa: BLE001 - black's errors share no class.
        raise OpgenError(
            f"The templates made invalid Python for {path}: {printable(str(error)[:300])}. "
            "Correct the template."
        ) from None


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    gc.freeze()
    gc.set_threshold(50_000)  # black allocates many nodes, and few of them are garbage.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Keeps a killed run from leaving workers behind, which would hold its lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

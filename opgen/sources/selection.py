"""Chooses the ops to generate."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from ..base.config import Selection
from ..base.errors import OpgenError, near
from .registry import Registry
from .schema import OpDef, dtype_name

_FAMILY_NAME = re.compile(
    r"Dataset|Iterator|^Optional|SeedGenerator|MemoryCache|StatsAggregator|ThreadPool"
    r"|IterationCounter|ompressElement|^(CheckPinned|MapDefun|WindowOp)(V\d+)?$"
)


def in_dataset_family(op: OpDef) -> bool:
    """Whether the op makes or takes a dataset, or is one of those needed to run datasets."""
    return bool(_FAMILY_NAME.search(op.name)) or any(
        dtype_name(arg.type) == "variant" and "dataset" in arg.name
        for arg in (*op.input_arg, *op.output_arg)
    )


def select(registry: Registry, selection: Selection) -> list[OpDef]:
    """The selected ops, sorted by name. Raises if a pattern or the whole selection finds none."""
    check_patterns(selection, [op.name for op in registry.ops], registry.origin)
    chosen = matching(registry, selection)
    if chosen:
        return chosen
    if selection.exclude and matching(registry, Selection(selection.include, (), selection.all)):
        raise OpgenError("--exclude leaves no ops. Narrow it, or add an --include.")
    raise OpgenError(
        f"Nothing in {registry.origin} matched the default selection, the dataset ops. "
        "Use --all or --include."
    )


def matching(registry: Registry, selection: Selection) -> list[OpDef]:
    def is_chosen(op: OpDef) -> bool:
        if _matches(op.name, selection.include):
            return True
        if op.name in registry.self_tests:
            return False
        if selection.all or selection.include:
            return selection.all
        return op.name in registry.libraries if registry.libraries else in_dataset_family(op)

    return [op for op in registry.ops if is_chosen(op) and not _matches(op.name, selection.exclude)]


def check_patterns(selection: Selection, names: list[str], origin: str) -> None:
    for glob in selection.include:
        if not any(fnmatchcase(name, glob) for name in names):
            hint = near(glob.strip("*"), names) or " `opgen list --all` shows the names."
            raise OpgenError(f"--include {glob!r} matches no op in {origin}.{hint}")


def _matches(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)

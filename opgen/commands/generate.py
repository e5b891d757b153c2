"""The `generate` command."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ..base.config import Settings
from ..base.console import short_path
from ..base.errors import OpgenError, printable
from ..package import writer
from ..package.compare import LEFTOVER, MISSING, STALE, Folder
from ..package.manifest import SNAPSHOT
from .drift import drift_of, inspect

if TYPE_CHECKING:
    from .pipeline import Outcome

_FILES_NAMED = 20


def generate(settings: Settings, force: bool) -> None:
    with writer.lock(settings.out):
        folder, stamp, outcome = inspect(settings)
        if outcome is None or (folder.is_intact() and not drift_of(folder, outcome.update)):
            click.echo(f"{short_path(settings.out)} is up to date.")
            return
        writer.check_overwrites(folder, outcome.update, force)
        report = [*_op_changes(folder, outcome), *_file_changes(folder, outcome)]
        try:
            writer.apply(folder, outcome.update)
        except OSError as error:
            raise OpgenError(
                f"Cannot write {settings.out}: {error.strerror}. Nothing was changed; free some "
                "space or correct the permissions, and retry."
            ) from None
        stamp.record(outcome.update.manifest)
    click.echo("\n".join(report))


def _file_changes(folder: Folder, outcome: Outcome) -> Iterator[str]:
    verbs = {MISSING: "added", LEFTOVER: "removed"}
    changes = [(verbs.get(s, "changed"), p) for p, s in drift_of(folder, outcome.update).items()]
    changes.sort(key=lambda change: change[0], reverse=True)
    if folder.manifest:
        yield from (f"{verb:8}{path}" for verb, path in changes[:_FILES_NAMED])
        if len(changes) > _FILES_NAMED:
            yield f"and {len(changes) - _FILES_NAMED} more"
    counts = ", ".join(
        f"{sum(verb == kind for verb, _ in changes)} {kind}"
        for kind in ("added", "changed", "removed")
    )
    origin = printable(outcome.origin)
    yield f"{short_path(folder.path)}: {len(outcome.ops)} op(s) from {origin}. Files: {counts}."


def _op_changes(folder: Folder, outcome: Outcome) -> list[str]:
    if outcome.update.drift.get(SNAPSHOT) != STALE:
        return []
    from ..sources.oplist import read_oplist
    from ..upgrades.changes import compare_ops
    from ..upgrades.reports import summary

    return summary(compare_ops(read_oplist(folder.path / SNAPSHOT, is_stored=True), outcome.ops))

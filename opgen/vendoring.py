"""The `generate` and `check` commands."""

from __future__ import annotations

import difflib
import keyword
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from . import writer
from .config import Settings
from .console import short_path
from .errors import OpgenError, printable
from .manifest import MANIFEST, SNAPSHOT
from .package import LEFTOVER, MISSING, STALE, Folder, Update, read_folder
from .stamp import Stamp

if TYPE_CHECKING:
    from .pipeline import Outcome

_FILES_NAMED = 20
_DIFF_LINES = 400


def generate(settings: Settings, force: bool) -> None:
    with writer.lock(settings.out):
        folder, stamp, outcome = _inspect(settings)
        if outcome is None or (folder.is_intact() and not _drift(folder, outcome.update)):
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


def check(settings: Settings) -> bool:
    """Reports any drift, and returns whether there was none."""
    with writer.lock(settings.out):
        folder, _, outcome = _inspect(settings)
        drift = _drift(folder, outcome.update) if outcome else {}
        if not (outcome and drift):
            click.echo(f"{short_path(settings.out)} is up to date.")
            return True
        lines = [f"{state:9}{printable(path)}" for path, state in drift.items()]
        lines += _diff(folder, outcome.update, drift)
    force = " --force, which discards the edits" if set(folder.edited()) & set(drift) else ""
    lines.append(
        f"{short_path(settings.out)} differs from {outcome.origin} in {len(drift)} file(s). "
        f"Run opgen generate{force}."
    )
    click.echo("\n".join(lines))
    return False


def _inspect(settings: Settings) -> tuple[Folder, Stamp, Outcome | None]:
    """The outcome is None where the stamp shows that there is nothing to do."""
    name = settings.out.name
    if not name.isidentifier() or keyword.iskeyword(name):
        raise OpgenError(
            f"{name!r} cannot be imported, and the last part of --out is the package's name. "
            "Use letters, digits and underscores."
        )
    folder, stamp = read_folder(settings.out), Stamp(settings)
    if stamp.holds_for(folder):
        return folder, stamp, None
    from .pipeline import plan_update  # Brings in protobuf and Jinja.

    outcome = plan_update(settings, folder)
    if not _drift(folder, outcome.update):
        stamp.record(outcome.update.manifest)
    return folder, stamp, outcome


def _drift(folder: Folder, update: Update) -> dict[str, str]:
    if folder.manifest == update.manifest or update.drift:
        return dict(update.drift)
    return {MANIFEST: STALE}


def _diff(folder: Folder, update: Update, drift: dict[str, str]) -> Iterator[str]:
    texts = {**update.texts, MANIFEST: update.manifest.to_text()}
    shown = 0
    for path, state in drift.items():
        if state in (MISSING, LEFTOVER):
            continue
        if shown > _DIFF_LINES:
            yield "(further diffs left out)"
            return
        old = (folder.path / path).read_text("utf-8", "replace").split("\n")
        names = f"{path} (on disk)", f"{path} (expected)"
        for line in difflib.unified_diff(old, texts[path].split("\n"), *names, lineterm=""):
            shown += 1
            # The bar keeps a CI runner from reading a line of a file as a command.
            yield f"| {printable(line)}"


def _file_changes(folder: Folder, outcome: Outcome) -> Iterator[str]:
    verbs = {MISSING: "added", LEFTOVER: "removed"}
    changes = [(verbs.get(s, "changed"), p) for p, s in _drift(folder, outcome.update).items()]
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
    from .sources.oplist import read_oplist
    from .upgrades.changes import compare_ops
    from .upgrades.reports import summary

    return summary(compare_ops(read_oplist(folder.path / SNAPSHOT), outcome.ops))

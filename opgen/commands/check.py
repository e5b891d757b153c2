"""The `check` command."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence

import click

from ..base.config import Settings
from ..base.console import short_path
from ..base.errors import printable
from ..package.compare import LEFTOVER, MISSING, Folder, Update
from ..package.lock import locked
from ..package.manifest import MANIFEST
from .drift import drift_of, inspect

_DIFF_LINES = 400


def check(packages: Sequence[Settings]) -> bool:
    """Reports any drift, and returns whether there was none."""
    verdicts = [_check(settings) for settings in packages]
    return all(verdicts)


def _check(settings: Settings) -> bool:
    with locked(settings.out, create=False):
        folder, _, _, outcome = inspection = inspect(settings)
        drift = drift_of(folder, outcome.update) if outcome else {}
        if not (outcome and drift):
            click.echo(inspection.up_to_date())
            return True
        lines = [f"{state:9}{printable(path)}" for path, state in drift.items()]
        lines += _diff(folder, outcome.update, drift)
    force = " --force, which discards the edits" if set(folder.edited()) & set(drift) else ""
    lines.append(
        f"{short_path(settings.out)} differs from {printable(outcome.origin)} in {len(drift)} "
        f"file(s). Run opgen generate{force}."
    )
    click.echo("\n".join(lines))
    return False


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

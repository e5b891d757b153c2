"""The `snapshot` command."""

from __future__ import annotations

from pathlib import Path

import click

from ..base.config import Settings
from ..base.console import short_path
from ..base.errors import printable
from ..package import writer
from ..sources import prose
from ..sources.oplist import serialize
from ..sources.registry import load_registry
from .selecting import selected
from .source import with_source


def snapshot(settings: Settings, file: Path) -> None:
    serialize([], file)  # Refuses an unknown suffix before the slow part.
    registry = load_registry(with_source(settings))
    ops = selected(registry, settings)
    writer.replace_file(file, serialize(ops if settings.prose else prose.without_prose(ops), file))
    click.echo(f"{short_path(file)}: {len(ops)} op(s) from {printable(registry.origin)}.")

"""The `list` command."""

from __future__ import annotations

import sys

import click

from ..api.naming import op_names
from ..base.config import Settings
from ..sources.registry import load_registry
from ..sources.selection import select


def list_ops(settings: Settings) -> None:
    registry = load_registry(settings)
    ops = select(registry, settings.selection)
    if not sys.stdout.isatty():
        click.echo("\n".join(op.name for op in ops))
        return
    width = max(len(op.name) for op in ops)
    for op in ops:
        click.echo(f"{op.name:{width}}  {op_names(op.name).shorthand}")
    click.echo(f"{len(ops)} op(s) from {registry.origin}")

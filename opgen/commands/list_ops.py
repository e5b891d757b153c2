"""The `list` command."""

from __future__ import annotations

import sys

import click

from ..api.naming import op_names
from ..base.config import Settings
from ..sources.registry import load_registry
from .selecting import selected, tell_release
from .source import with_source


def list_ops(settings: Settings) -> None:
    registry = load_registry(with_source(settings))
    ops = selected(registry, settings)
    if not sys.stdout.isatty():
        tell_release(registry)
        click.echo("\n".join(op.name for op in ops))
        return
    width = max(len(op.name) for op in ops)
    for op in ops:
        click.echo(f"{op.name:{width}}  {op_names(op.name).shorthand}")
    click.echo(f"{len(ops)} op(s) from {registry.origin}")

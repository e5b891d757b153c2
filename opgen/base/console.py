"""What goes to the terminal besides a command's result."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from .errors import printable

Item = TypeVar("Item")


def warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def progress(items: Iterable[Item], count: int, label: str) -> Iterator[Item]:
    """Shows a bar on a terminal, and the label alone elsewhere."""
    with click.progressbar(items, length=count, label=label, file=sys.stderr) as bar:
        yield from bar


def short_path(path: Path) -> str:
    """`path` from the working folder, if it is inside it."""
    return printable(os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path))

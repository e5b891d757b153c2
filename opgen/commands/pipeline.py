"""Source, selection, model, render, format: from settings to the update that a package needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..api.build_model import model_package
from ..base import console
from ..base.config import Settings
from ..emit.render import Renderer
from ..package.compare import Folder, Update, compare
from ..package.manifest import SNAPSHOT
from ..sources import prose
from ..sources.oplist import to_text
from ..sources.registry import Registry, load_registry
from ..sources.schema import OpDef
from ..sources.selection import select

_SNAPSHOT_HEADER = "# The OpDefs that this package was generated from. `opgen diff` reads them.\n"


@dataclass(frozen=True)
class Outcome:
    origin: str
    ops: Sequence[OpDef]
    update: Update


def described(ops: Sequence[OpDef], registry: Registry, settings: Settings) -> list[OpDef]:
    """The ops with the descriptions that the settings ask for, or with none."""
    if not settings.prose:
        return prose.without_prose(ops)
    tensorflow = registry.install.folder if registry.install else None
    return prose.with_prose(ops, tensorflow, settings.api_defs, console.warn)


def plan_update(settings: Settings, folder: Folder) -> Outcome:
    renderer = Renderer(settings.templates, settings.line_length)
    registry = load_registry(settings)
    ops = described(select(registry, settings.selection), registry, settings)
    package = model_package(ops, registry, settings.out)
    sources = renderer.package(package, has_prose=any(map(prose.has_prose, ops)))
    sources[SNAPSHOT] = _SNAPSHOT_HEADER + to_text(prose.without_prose(ops))

    def formatted(files: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        if files:
            from ..emit.formatting import format_files  # Importing black is slow.

            results = format_files(files, settings.line_length)
            yield from console.progress(results, len(files), f"Formatting {len(files)} file(s)")

    update = compare(folder, sources, registry.version, settings.line_length, formatted)
    return Outcome(registry.origin, ops, update)

"""Source, selection, model, render, format: from settings to the update that a package needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .. import __version__
from ..api.build_model import model_package
from ..base import console
from ..base.config import Settings
from ..base.errors import OpgenError
from ..emit.header import header_comments
from ..emit.render import Renderer
from ..package.compare import Folder, Update, compare
from ..package.manifest import INSTALLED, OPLIST, RELEASE, SNAPSHOT, Manifest
from ..sources import prose
from ..sources.oplist import to_text
from ..sources.registry import Registry, load_registry
from ..sources.releases import OLDEST, minor
from ..sources.schema import OpDef
from .selecting import selected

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
    if registry.version and minor(registry.version) < OLDEST:
        raise OpgenError(
            f"A package runs only on TensorFlow {'.'.join(map(str, OLDEST))} or later, so none is "
            f"made for {registry.version}. Other commands do read that release."
        )
    ops = described(selected(registry, settings), registry, settings)
    package = model_package(ops, registry, settings.out)
    header, has_prose = header_comments(settings.header), any(map(prose.has_prose, ops))
    sources = renderer.package(package, has_prose=has_prose, header=header)
    sources[SNAPSHOT] = _SNAPSHOT_HEADER + to_text(prose.without_prose(ops))

    def formatted(files: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        if files:
            from ..emit.formatting import format_files  # Importing black is slow.

            results = format_files(files, settings.line_length)
            yield from console.progress(results, len(files), f"Formatting {len(files)} file(s)")

    source = OPLIST if settings.oplist else INSTALLED if registry.install else RELEASE
    made = Manifest(__version__, source, registry.version, {})
    update = compare(folder, sources, made, settings.line_length, formatted)
    return Outcome(registry.origin, ops, update)

"""How a package differs from what it should be, for `generate` and `check` alike."""

from __future__ import annotations

import keyword
from typing import TYPE_CHECKING

from ..base.config import Settings
from ..base.errors import OpgenError
from ..package.compare import STALE, Folder, Update, read_folder
from ..package.manifest import MANIFEST
from .stamp import Stamp

if TYPE_CHECKING:
    from .pipeline import Outcome


def inspect(settings: Settings) -> tuple[Folder, Stamp, Outcome | None]:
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
    if not drift_of(folder, outcome.update):
        stamp.record(outcome.update.manifest)
    return folder, stamp, outcome


def drift_of(folder: Folder, update: Update) -> dict[str, str]:
    if folder.manifest == update.manifest or update.drift:
        return dict(update.drift)
    return {MANIFEST: STALE}

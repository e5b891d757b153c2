"""The ops that a run can choose from."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ..base.config import Settings
from ..base.console import short_path
from ..base.errors import OpgenError, listing
from . import installed, probe
from .oplist import public_ops, read_oplist
from .releases import find_release
from .schema import OpDef, OpList, VersionDef
from .validate import find_faults


@dataclass(frozen=True)
class Registry:
    ops: Sequence[OpDef]  # Sorted by name.
    origin: str  # As messages name it.
    version: str | None = None
    install: installed.Install | None = None
    self_tests: Collection[str] = ()
    libraries: Mapping[str, Path] = field(default_factory=dict)  # By the name of each op in one.
    graph_version: int | None = None


def load_registry(settings: Settings, wanted: Collection[str] = ()) -> Registry:
    """Reads the configured source. `wanted` names ops to look for besides the selected ones."""
    if settings.oplist:
        return file_registry(settings.oplist)
    if settings.python is None:
        return release_registry(settings.release or "")
    install = installed.locate(settings.python)
    self_tests = probe.self_test_ops(str(install.folder))
    needs_self_tests = not self_tests.isdisjoint(wanted) or any(
        fnmatchcase(name, glob) for glob in settings.selection.include for name in self_tests
    )
    answer = installed.read_registry(install, settings.libraries, needs_self_tests)
    origin = f"TensorFlow {answer['version']}"
    if install.python != sys.executable:
        origin += f" of {short_path(Path(install.python))}"
    ops = _decode(answer["ops"])
    libraries: dict[str, Path] = {}
    for path, data in zip(settings.libraries, answer["libraries"], strict=True):
        added = _decode(data)
        if not added and not any(map(path.samefile, set(libraries.values()))):
            raise OpgenError(
                f"{path} adds no ops to {origin}. Check that it is the library with the "
                "REGISTER_OP calls, and that it was built for that release."
            )
        if faults := find_faults(added):
            raise OpgenError(
                f"{path} has invalid ops. Correct them:{listing(map(' '.join, faults))}"
            )
        libraries = {op.name: path for op in added} | libraries
    graph_version = VersionDef.FromString(bytes.fromhex(answer["graph_versions"])).producer
    return Registry(ops, origin, answer["version"], install, self_tests, libraries, graph_version)


def release_registry(name: str) -> Registry:
    release = find_release(name)
    origin = f"TensorFlow {release.version} (built in)"
    return Registry(release.ops(), origin, release.version, graph_version=release.graph_def_version)


def file_registry(path: Path, *, is_stored: bool = False) -> Registry:
    return Registry(read_oplist(path, is_stored=is_stored), str(path))


def _decode(data: str) -> list[OpDef]:
    return public_ops(OpList.FromString(bytes.fromhex(data)))

"""The registries of TensorFlow's releases that opgen ships. `make registries` writes them.

Each is a compressed OpList without descriptions, named for its release and its GraphDef version.
"""

from __future__ import annotations

import lzma
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import OpgenError

if TYPE_CHECKING:
    from .schema import OpDef

FOLDER = Path(__file__).with_name("registries")
NAME = re.compile(r"\d+\.\d+(\.\d+)?")  # As users write a release.
OLDEST = (2, 16)  # Of the releases that the runtime supports.


@dataclass(frozen=True)
class Release:
    version: str
    graph_def_version: int

    @property
    def file(self) -> Path:
        return FOLDER / f"{self.version}-graph{self.graph_def_version}.binpb.xz"

    @property
    def name(self) -> str:
        return self.version.rpartition(".")[0]

    def ops(self) -> list[OpDef]:
        from .schema import OpList  # Brings in protobuf.

        return list(OpList.FromString(lzma.decompress(self.file.read_bytes())).op)


def minor(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def releases() -> list[Release]:
    """From the oldest to the newest."""
    names = [file.name.removesuffix(".binpb.xz").split("-graph") for file in FOLDER.glob("*.xz")]
    return sorted((Release(v, int(graph)) for v, graph in names), key=lambda r: minor(r.version))


@cache
def newest_graph_version() -> int:
    return releases()[-1].graph_def_version


def release_like(version: str) -> Release | None:
    """The registry for a version's minor release, such as 2.18. Patch releases share it."""
    return next((each for each in releases() if minor(each.version) == minor(version)), None)


def find_release(name: str) -> Release:
    if NAME.fullmatch(name) and (release := release_like(name)):
        return release
    first, last = releases()[0].name, releases()[-1].name
    raise OpgenError(
        f"opgen has no registry for the release {name!r}, only for {first} to {last}. Install "
        "that TensorFlow, or upgrade opgen."
    )

"""Settings: the command's flags over `[tool.opgen]` of the nearest pyproject.toml."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import tomli

from .errors import OpgenError, near

DEFAULT_OUT = "generated/tfops"
GIT_ATTRIBUTES = ".gitattributes"
GENERATOR = Path(__file__).parents[1]  # The folder of all of opgen's code.
RUNTIME = GENERATOR / "runtime"
_TYPES: dict[str, type] = {
    "out": str,
    "include": list,
    "exclude": list,
    "all": bool,
    "oplist": str,
    "library": list,
    "python": str,
    "prose": bool,
    "api-defs": str,
    "templates": str,
}
_EXPECTED = {str: "a string", list: "a list of strings", bool: "true or false"}
# A flag also sets aside the keys that would otherwise overrule or contradict it.
_DISPLACES = {
    "include": ("all",),
    "oplist": ("python", "library"),
    "python": ("oplist",),
    "library": ("oplist",),
}


def builtin_templates() -> Path:
    return Path(str(resources.files("opgen.templates")))


@dataclass(frozen=True)
class Selection:
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    all: bool = False


@dataclass(frozen=True)
class Settings:
    """Everything that decides the output. Paths are absolute."""

    out: Path
    selection: Selection = Selection()
    oplist: Path | None = None
    libraries: tuple[Path, ...] = ()
    python: str | None = None
    prose: bool = True
    api_defs: Path | None = None
    templates: Path | None = None
    line_length: int = 88


def load_settings(flags: Mapping[str, Any]) -> Settings:
    """Merges `flags`, in which None and () mean not given, with the config file."""
    cwd = Path.cwd()
    candidates = (folder / "pyproject.toml" for folder in (cwd, *cwd.parents))
    file = next(filter(Path.is_file, candidates), None)
    tool = _read_tools(file) if file else {}
    values: dict[str, Any] = {"out": cwd / DEFAULT_OUT}
    if file and "opgen" in tool:
        values = _anchored({"out": DEFAULT_OUT} | _checked(tool["opgen"], file), file.parent)
    given = {key.replace("_", "-"): v for key, v in flags.items() if v is not None and v != ()}
    for key in given:
        for other in _DISPLACES.get(key, ()):
            values.pop(other, None)
    values |= _anchored(given, cwd)
    for key in ("python", "library"):
        if values.get("oplist") and values.get(key):
            raise OpgenError(f"`oplist` and `{key}` name different sources of ops. Give only one.")
    for key in ("api-defs", "templates"):
        if key in values and not values[key].is_dir():
            raise OpgenError(f"`{key}` must name a folder, and {values[key]} is not one.")
    return Settings(
        out=values["out"],
        selection=selection_of(values),
        oplist=values.get("oplist"),
        libraries=tuple(sorted(set(values.get("library", ())))),
        python=values.get("python"),
        prose=values.get("prose", True),
        api_defs=values.get("api-defs"),
        templates=values.get("templates"),
        line_length=_line_length(tool.get("black"), file),
    )


def selection_of(values: Mapping[str, Any]) -> Selection:
    include, exclude = values.get("include", ()), values.get("exclude", ())
    return Selection(tuple(include), tuple(exclude), bool(values.get("all")))


def _read_tools(file: Path) -> dict[str, Any]:
    try:
        tool = tomli.loads(file.read_bytes().decode("utf-8-sig")).get("tool", {})
    except UnicodeDecodeError:
        raise OpgenError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except tomli.TOMLDecodeError as error:
        raise OpgenError(f"{file} is not valid TOML: {error}. Correct it.") from None
    return tool if isinstance(tool, dict) else {}


def _checked(table: Any, file: Path) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise OpgenError(f"{file}: tool.opgen must be a table. Write it as [tool.opgen].")
    checked = {}
    for key, value in table.items():
        if key not in _TYPES:
            hint = near(key, _TYPES) or f" The keys are {', '.join(_TYPES)}."
            raise OpgenError(f"{file}: [tool.opgen] has no key {key!r}.{hint}")
        kind = _TYPES[key]
        checked[key] = value = [value] if kind is list and isinstance(value, str) else value
        items = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            raise OpgenError(
                f"{file}: [tool.opgen] {key} must be {_EXPECTED[kind]}, not {value!r}."
            )
    return checked


def _anchored(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    def path(text: str) -> Path:
        # Not resolved: a virtual environment's python is a link to another.
        return Path(os.path.abspath(folder / os.path.expanduser(text)))

    anchored = dict(values)
    for key in values.keys() & {"out", "oplist", "api-defs", "templates"}:
        anchored[key] = path(values[key])
    if "library" in values:
        anchored["library"] = [path(text) for text in values["library"]]
    if os.path.dirname(values.get("python", "")):
        anchored["python"] = str(path(values["python"]))
    return anchored


def _line_length(black: Any, file: Path | None) -> int:
    table = black if isinstance(black, dict) else {}
    value: Any = table.get("line-length", table.get("line_length", Settings.line_length))
    if not (str(value).isdecimal() and int(value) > 0):
        raise OpgenError(f"{file}: [tool.black] line-length must be a number, not {value!r}.")
    return int(value)

"""Reads a Python file or a notebook as one module."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# `%time`, `!ls` and `files = !ls`, and `name?`.
_IPYTHON = re.compile(r"(\s*)(?:(?:[\w, ]+=\s*)?(?:%+\w+|!|\?)\s*(?:-\w+ ?\d*\s+)*(.*)|(.*?)\?+)")


@dataclass(frozen=True)
class Source:
    code: str | bytes
    places: list[tuple[int, str]] = field(default_factory=list)  # For each line of a notebook's.

    def place(self, line: int) -> tuple[int, str]:
        """The line of the file, and words that find it in a notebook."""
        return self.places[min(line, len(self.places)) - 1] if self.places else (line, "")


def read_source(path: Path) -> Source:
    if path.suffix != ".ipynb":
        return Source(path.read_bytes())
    text = path.read_text("utf-8-sig")
    try:
        cells = [(n, "".join(c["source"])) for n, c in _code_cells(json.loads(text)["cells"])]
    except (KeyError, TypeError):
        raise ValueError("it is no notebook of format 4") from None
    code, places, position, line_of_file = [], [], 0, 1
    for number, cell in cells:
        lines = re.split(r"\r\n?|\n", cell)
        code += _as_python(lines)
        for index, line in enumerate(lines, 1):
            found = max(text.find(json.dumps(line, ensure_ascii=False)[:-1], position), position)
            line_of_file += text.count("\n", position, found)
            position = found
            places.append((line_of_file, f"cell {number}, line {index}"))
    return Source("\n".join(code), places)


def _code_cells(cells: list[dict[str, str]]) -> Iterator[tuple[int, dict[str, str]]]:
    return ((n, cell) for n, cell in enumerate(cells, 1) if cell["cell_type"] == "code")


def _as_python(lines: list[str]) -> list[str]:
    """As many lines, with the Python that IPython's own syntax has in it."""
    if _parses("\n".join(lines)):
        return lines
    plain = []
    for line in lines:
        if found := _IPYTHON.fullmatch(line):
            rest = found[2] or found[3] or ""
            line = found[1] + (rest if rest and _parses(rest) else "pass")
        plain.append(line)
    is_another_language = lines[0].startswith("%%") and not _parses("\n".join(plain))
    return [""] * len(lines) if is_another_language else plain


def _parses(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True

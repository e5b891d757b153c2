"""The comments at the top of every Python file of a package."""

from __future__ import annotations

import re
from pathlib import Path

from ..base.config import MARK
from ..base.errors import OpgenError, printable
from ..base.files import read_limited
from ..sources.oplist import decode

# From here on, the project's own formatters and import sorters leave a file as it is.
GUARD = f"{MARK}\n# isort: skip_file\n# fmt: off\n"
_ENCODING = re.compile(r"coding[:=][ \t]*([-\w.]+)")
_LONGEST = 2**14


def header_comments(file: Path | None) -> str:
    """The user's text as comments that no formatter would change, and then the guard."""
    text = decode(read_limited(file), file) if file else ""
    if len(text) > _LONGEST:
        raise OpgenError(f"{file} is longer than the limit of {_LONGEST:,} characters. Shorten it.")
    text = re.sub(r"[^\S\n]", " ", text.rstrip().expandtabs())  # Pasted text has no-break spaces.
    lines = [printable(line.rstrip()) for line in text.split("\n")]
    while lines and not lines[0]:
        del lines[0]
    for line in lines[:2]:
        if (found := _ENCODING.search(line)) and found[1].lower() not in ("utf-8", "utf8"):
            raise OpgenError(
                f"{file}: Python would take {found[0]!r} for each file's encoding. Reword it, or "
                "move it below the second line."
            )
    comments = [line if re.match("#([ #!]|$)", line) else f"# {line}".rstrip() for line in lines]
    return "".join(f"{comment}\n" for comment in comments) + GUARD

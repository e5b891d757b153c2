"""The error that users see, and the pieces its messages are made of."""

from __future__ import annotations

from collections.abc import Iterable


class OpgenError(Exception):
    """Something the user can put right. The message gives the cause and the remedy."""


def near(word: str, names: Iterable[str]) -> str:
    """A sentence that offers the names most like `word`, or nothing."""
    import difflib

    by_lower = {name.lower(): name for name in names}
    found = difflib.get_close_matches(word.lower(), by_lower, n=4)
    return f" Did you mean {', '.join(by_lower[name] for name in found)}?" if found else ""


def listing(lines: Iterable[str]) -> str:
    return "".join(f"\n  {printable(line)}" for line in lines)


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out so that they do nothing."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)

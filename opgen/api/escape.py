"""The one way by which text from an OpDef or a user enters generated code."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

# Stated as ranges, since what `str.isprintable` admits changes with Python's Unicode tables.
_UNSAFE = re.compile(
    "[\\\\\x00-\x09\x0b-\x1f\x7f-\xa0\xad\u061c\u1680\u180e\u2000-\u200f\u2028-\u202f"
    "\u205f-\u206f\u3000\ud800-\udfff\ufeff\ufff0-\uffff]"
)


def literal(value: Any, float_name: Callable[[], str] = lambda: "float") -> str:
    """A Python expression for None, a bool, a number, a str, bytes or a list of them."""
    if isinstance(value, list):
        return f"[{', '.join(literal(item, float_name) for item in value)}]"
    if isinstance(value, float):
        text = repr(value).replace("e+", "e")
        return text if math.isfinite(value) else f'{float_name()}("{text}")'
    text = ascii(value)
    if isinstance(value, (str, bytes)) and text.endswith("'") and '"' not in text:
        return text.replace("'", '"', 1)[:-1] + '"'  # As black would write it.
    return text


def docstring(text: str, indent: int = 0) -> str:
    """`text` as a docstring whose lines are indented by `indent` spaces."""
    text = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.strip(" \n"))
    text = re.sub(r'"(?="")|(?<="")"|^"|"\Z', r'\\"', text)
    margin = " " * indent
    lines = [line.rstrip(" ") for line in text.split("\n")]
    if len(lines) == 1:
        return f'{margin}"""{lines[0]}"""'
    body = "\n".join(line and margin + line for line in lines[1:])
    return f'{margin}"""{lines[0]}\n{body}\n{margin}"""'

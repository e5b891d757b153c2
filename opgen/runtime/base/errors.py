"""The wording that all of the runtime's errors share."""

from __future__ import annotations

import reprlib
from typing import Any

from .release import tf

_brief = reprlib.Repr()
_brief.maxother = _brief.maxstring = 80


def describe(value: Any) -> str:
    """A value as an error message shows it: its type, and no more than a line of content."""
    if value is None:
        return "None"
    if isinstance(value, tf.Tensor):
        return f"a tensor of dtype {value.dtype.name} and shape {value.shape}"
    kind, text = type(value).__name__, " ".join(_brief.repr(value).split("\n"))
    return text if text.startswith(kind) else f"{kind} {text}"


def wrong_type(expected: str, value: object) -> TypeError:
    return TypeError(f"expected {expected}, got {describe(value)}")


def blame(error: Exception, culprit: str) -> Exception:
    """A TypeError or ValueError like `error`, whose message starts with `culprit`."""
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"{culprit}: {error}")


def dtype_name(dtype: int) -> str:
    return str(tf.as_dtype(dtype).name)


def dtype_names(dtypes: tuple[int, ...]) -> str:
    return f"[{', '.join(map(dtype_name, dtypes))}]"

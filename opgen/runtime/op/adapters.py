"""String attrs that hold a serialized proto also take what tf.data takes. See `Record.takes`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..base.errors import describe
from ..base.private.data import serialized_name, serialized_options
from ..base.release import tf
from .attrs import hold_string


def _hold_name(value: Any) -> bytes:
    held = hold_string(value)
    if not held or held.startswith(b"\n"):  # A serialized name starts with the tag of its field.
        return held
    name = held.decode(errors="replace")
    if not name.isidentifier():
        raise ValueError(f"expected an identifier or a serialized Metadata, got {describe(value)}")
    return serialized_name(name)


def _hold_options(value: Any) -> bytes:
    return serialized_options(value) if isinstance(value, tf.data.Options) else hold_string(value)


ADAPTERS: dict[str, Callable[[Any], bytes]] = {"name": _hold_name, "options": _hold_options}

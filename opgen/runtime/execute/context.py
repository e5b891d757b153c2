"""The owner of everything that eager calls remember."""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

from ..base.shared import Shared
from ..binding.modes import EagerMode
from ..views.scope import checked_device


class Context(metaclass=Shared, role="Context"):
    """Runs eager calls, on `device` if one is given. Dropping it frees what they cached.

    Threads may share a context. Datasets made with it outlive it.
    """

    __slots__ = ("__weakref__", "_device", "_mode", "_outcomes")

    def __init__(self, device: str | None = None) -> None:
        self._device = "" if device is None else checked_device(device, "Context")
        self._outcomes: dict[Any, dict[Any, Any]] = {}
        self._mode = EagerMode(WeakKeyDictionary())

    @property
    def device(self) -> str | None:
        """The device that calls run on, unless a builder names another."""
        return self._device or None

    def __repr__(self) -> str:
        return f"Context(device={self.device!r})"

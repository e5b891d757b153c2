"""The owner of everything that eager calls cache."""

from __future__ import annotations

import threading
from typing import Any
from weakref import WeakKeyDictionary

from .scope import checked_device
from .targets import Target

CACHE_SIZE = 1024


class Cache(dict[Any, Any]):
    """A dict that drops its oldest entry when it is full. Reading takes no lock."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()

    def put(self, key: Any, value: Any) -> None:
        with self._lock:
            dropped = self.pop(next(iter(self))) if len(self) >= CACHE_SIZE else None
            self[key] = value
        del dropped  # Its finalizer runs here, outside the lock.


class Repeats:
    """The calls that `repeats.remember` has filed."""

    def __init__(self) -> None:
        self.matchers: dict[Any, Any] = {}
        """For each op: what finds a call's runner and that runner's argument, or raises Unsuited."""
        self.forms: dict[Any, Any] = {}
        """For each op: what its matcher was compiled from."""
        self.count = 0
        self.lock = threading.RLock()

    def make_room(self) -> None:
        """Forgets all calls if there is no room for one more."""
        if self.count >= CACHE_SIZE:
            self.count = 0
            self.matchers.clear()
            self.forms.clear()


class Context:
    """Runs eager calls, on `device` if one is given. Dropping it frees what they cached.

    Threads may share a context. Datasets made with it outlive it.
    """

    __slots__ = ("__weakref__", "_device", "_matchers", "_plans", "_repeats", "_target")

    def __init__(self, device: str | None = None) -> None:
        self._device = "" if device is None else checked_device(device, "Context")
        self._plans = Cache()
        self._repeats = Repeats()
        # With a device of its own, a context first has to enter that device's block.
        self._matchers = {} if self._device else self._repeats.matchers
        self._target = Target(WeakKeyDictionary())

    @property
    def device(self) -> str | None:
        """The device that calls run on, unless a builder names another."""
        return self._device or None

    def _without_device(self) -> Context:
        """A context with the same caches."""
        view = object.__new__(Context)
        view._device, view._target = "", self._target
        view._plans, view._repeats = self._plans, self._repeats
        view._matchers = self._repeats.matchers
        return view

    def __repr__(self) -> str:
        return f"Context(device={self.device!r})"

"""What each name in a module may hold.

Only along straight code and `if` branches is the last assignment trusted. Anywhere else, a name may
possibly hold whatever the module ever gives to a name of that spelling. So no form of control flow or
of scoping needs a rule of its own.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from .api import NOTHING, Kind, Refs

_MOST_STATES = 32  # Of one variable. Each optional setter doubles them.


class Variables:
    """`ever` outlasts a walk, which is repeated until it stops growing."""

    def __init__(self, ever: dict[str, Refs], shared: Collection[str]) -> None:
        self.scopes: ChainMap[str, Refs] = ChainMap()
        self.has_grown = False
        self._ever, self._shared = ever, shared  # `shared`: declared `global` or `nonlocal`.
        self._trusted: set[str] = set()

    def bind(self, name: str, refs: Refs) -> None:
        self.scopes[name] = refs
        if name not in self._shared:
            self._trusted.add(name)
        if refs:
            held = self._ever.get(name, NOTHING)
            new = {replace(r, is_certain=False) for r in refs if r.kind is not Kind.MODULE}
            if (more := _bounded(held | new)) - held:
                self._ever[name], self.has_grown = held | more, True

    def read(self, name: str) -> Refs:
        refs = self.scopes.get(name, NOTHING)
        if name in self._trusted or name not in self._ever:
            return refs
        return refs | (self._ever[name] - {replace(ref, is_certain=False) for ref in refs})

    def distrust(self) -> None:
        """For a place that the code may reach by more than one way."""
        self._trusted = set()

    def either(self, branches: Iterable[Callable[[], None]]) -> None:
        """Runs alternatives. Afterwards, a name may be what it is at the end of any of them."""
        scope = self.scopes.maps[0]
        before, trusted, ends = dict(scope), self._trusted, []
        changed: dict[str, Refs] = {}
        for branch in branches:
            scope.clear()
            scope.update(before)
            self._trusted = set(trusted)
            branch()
            ends.append(self._trusted)
            for name, refs in scope.items():
                held = changed.setdefault(name, refs)
                if held is not refs:
                    changed[name] = _bounded(held | refs)
        scope.update(changed)
        self._trusted = set.intersection(*ends)


def _bounded(refs: Refs) -> Refs:
    if len(refs) <= _MOST_STATES:
        return refs
    return frozenset(replace(ref, attrs_set=frozenset(), attrs_known=False) for ref in refs)

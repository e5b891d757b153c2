"""Loads an op's module when one of its names is first used."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from .errors import blame, wrong_type
from .tf_private import tf

_REMEDY = "add it with `opgen generate --include`"


class Catalog:
    """A package's ops. Each line of `table` is an op's name, class, shorthand and module."""

    def __init__(self, package: str, table: str) -> None:
        self._package = package
        self._rows = {row[0]: row[1:] for row in map(str.split, table.strip().splitlines())}

    def graph_names(self) -> dict[str, tuple[str, str]]:
        """For each name in `ops`: its module, and its name there."""
        return {
            name: (module, name)
            for op, (builder, shorthand, module) in self._rows.items()
            for name in (builder, _inst_name(op), shorthand)
        }

    def eager_names(self) -> dict[str, tuple[str, str]]:
        """For each name in `eager`: its module, and its name there."""
        return {
            name: (module, prefix + name)
            for builder, shorthand, module in self._rows.values()
            for prefix, name in (("Eager", builder), ("eager_", shorthand))
        }

    def export(
        self, namespace: dict[str, Any], names: Mapping[str, tuple[str, str]]
    ) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
        """The `__all__`, `__getattr__` and `__dir__` of a module that offers `names`."""

        def load(name: str) -> Any:
            if name not in names:
                near = [] if name.startswith("_") else difflib.get_close_matches(name, names)
                hint = f"did you mean {' or '.join(near)}? If not, " if near else "if it is an op, "
                raise AttributeError(f"{namespace['__name__']} has no {name!r}; {hint}{_REMEDY}")
            module, member = names[name]
            namespace[name] = value = getattr(self._module(module), member)
            return value

        return list(names), load, lambda: sorted(names)

    def wrap(self, op: Any) -> Any:
        if not isinstance(op, tf.Operation):
            raise blame(wrong_type("a tf.Operation", op), "wrap")
        if op.type not in self._rows:
            raise ValueError(f"wrap: {self._package} has no bindings for {op.type}; {_REMEDY}")
        return getattr(self._module(self._rows[op.type][2]), _inst_name(op.type))(op)

    def _module(self, name: str) -> Any:
        return import_module(f"._ops.{name}", self._package)


def _inst_name(op: str) -> str:
    return op.replace(">", "_") + "Inst"

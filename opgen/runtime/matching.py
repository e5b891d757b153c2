"""Compiles the tests that recognize a repeated call into one function.

A loop over such tests costs more than a cheap op does, so they are written out as source, as
`dataclasses` writes out a class's methods. The source has only our own words and integers.
Everything else, such as a caller's string, is an object that it refers to by name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

_PREFIX = "@"


class Case:
    """A branch of a compiled function: if all its `tests` hold, its `body` runs."""

    def __init__(self) -> None:
        self.tests: list[str] = []
        self.body: list[str] = []
        self.objects: list[Any] = []

    def name(self, thing: Any) -> str:
        """The name by which this case's source refers to `thing`."""
        self.objects.append(thing)
        return f"{_PREFIX}{len(self.objects) - 1}"

    def apply(self, function: Callable[..., Any], *arguments: str | int) -> str:
        return f"{self.name(function)}({', '.join(map(str, arguments))})"

    def expect_type(self, source: str, value: Any) -> None:
        self.tests.append(f"type({source}) is {self.name(type(value))}")

    def expect_items(self, source: str, value: Any) -> list[tuple[str, Any]]:
        """Tests for a list or tuple as long as `value`. Gives each item's source and value."""
        self.expect_type(source, value)
        self.tests.append(f"len({source}) == {len(value)}")
        return [(f"{source}[{index}]", item) for index, item in enumerate(value)]


def compiled(parameters: str, cases: Iterable[Case]) -> Callable[..., Any]:
    """A function that tries each case in turn, until the body of one returns."""
    lines = [f"def match({parameters}):"]
    namespace: dict[str, Any] = {}
    for number, case in enumerate(cases):
        prefix = f"_{number}_"
        lines.append(f" if {' and '.join(case.tests) or True}:".replace(_PREFIX, prefix))
        lines += [f"  {line}".replace(_PREFIX, prefix) for line in case.body]
        namespace |= {f"{prefix}{index}": thing for index, thing in enumerate(case.objects)}
    exec(compile("\n".join(lines), "<repeated call>", "exec"), namespace)  # noqa: S102
    # Left in its own globals, the function would be freed only by the cycle collector.
    function: Callable[..., Any] = namespace.pop("match")
    return function

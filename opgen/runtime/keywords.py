"""Checks the attrs that are given to a shorthand, and recognizes those that come again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .attrs import UNSET, Attr
from .matching import Case, compiled
from .tf_private import tf

_MAX_CASES = 16  # For each op. Other values are checked on every call.
_MAX_TESTS = 1000
_MAX_SEEN = 256
_BY_VALUE = (int, str, bytes, float)
_IMMUTABLE = (type(None), bool, float, type, tf.DType, tf.TensorShape, np.dtype, np.number)


class Keywords:
    """Learns the attr values that one op is given twice.

    `hold` checks one value, by its position. `check` checks them all.
    """

    def __init__(
        self, attrs: Sequence[Attr], hold: Callable[[int, Any], Any], check: Callable[..., Any]
    ) -> None:
        self._names = [f"a{index}" for index in range(len(attrs))]
        # Nothing here may keep a function or a tensor alive, so those are held anew each time.
        self._fleeting = [
            i for i, attr in enumerate(attrs) if attr.kind.field in ("func", "tensor")
        ]
        self._hold, self._check = hold, check
        self._cases: list[Case] = []
        self._seen: dict[int, int] = {}

    def learn(self, values: tuple[Any, ...], held: tuple[Any, ...]) -> Callable[..., Any] | None:
        """A stand-in for `check` that also knows `values`, if they are now worth knowing."""
        if len(self._cases) >= _MAX_CASES:
            return None
        if len(self._seen) >= _MAX_SEEN:
            self._seen.clear()
        fleeting = [index for index in self._fleeting if held[index] is not UNSET]
        key = hash(tuple([None if i in fleeting else item for i, item in enumerate(held)]))
        self._seen[key] = count = self._seen.get(key, 0) + 1
        case = self._case(values, held, fleeting) if count == 2 else None
        if case is None:
            return None
        self._cases.append(case)
        otherwise, parameters = Case(), ", ".join(self._names)
        otherwise.body.append(f"return {otherwise.apply(self._check, parameters)}")
        return compiled(parameters, [*self._cases, otherwise])

    def _case(self, values: Sequence[Any], held: Sequence[Any], fleeting: list[int]) -> Case | None:
        case, results = Case(), []
        for index, source in enumerate(self._names):
            if index in fleeting:
                case.tests.append(f"{source} is not None")
                results.append(case.apply(self._hold, index, source))
            elif _expect(case, source, values[index]):
                results.append(case.name(held[index]))
            else:
                return None
        case.body.append(
            f"return {', '.join(results)}," if fleeting else f"return {case.name(held)}"
        )
        return case


def _expect(case: Case, source: str, value: Any) -> bool:
    """Tests for a value that cannot be told from `value`. False if there is no cheap test."""
    if type(value) in (list, tuple):
        return len(case.tests) + len(value) < _MAX_TESTS and all(
            _expect(case, *item) for item in case.expect_items(source, value)
        )
    if type(value) in _BY_VALUE and not (type(value) is float and value == 0):  # -0.0 == 0.0
        case.expect_type(source, value)
        case.tests.append(f"{source} == {case.name(value)}")
        return True
    case.tests.append(f"{source} is {case.name(value)}")
    return isinstance(value, _IMMUTABLE)

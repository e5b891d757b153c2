"""Checks the attrs that are given to a shorthand, and recognizes those that come again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .matching import Case, compiled
from .tf_private import tf

_MAX_CASES = 16  # For each op. Other values are checked on every call.
_MAX_TESTS = 1000
_MAX_SEEN = 256
_BY_VALUE = (int, str, bytes, float)
_IMMUTABLE = (type(None), bool, float, type, tf.DType, tf.TensorShape, np.dtype, np.number)


class Keywords:
    """Learns the attr values that one op is given twice."""

    def __init__(self, count: int, check: Callable[..., Any]) -> None:
        self._names = [f"a{index}" for index in range(count)]
        self._check = check
        self._cases: list[Case] = []
        self._seen: dict[int, int] = {}

    def learn(self, values: tuple[Any, ...], held: Any) -> Callable[..., Any] | None:
        """A stand-in for `check` that also knows `values`, if they are now worth knowing."""
        if len(self._cases) >= _MAX_CASES:
            return None
        if len(self._seen) >= _MAX_SEEN:
            self._seen.clear()
        key = hash(held)
        self._seen[key] = count = self._seen.get(key, 0) + 1
        if count != 2:
            return None
        case, otherwise, parameters = Case(), Case(), ", ".join(self._names)
        if not all(_expect(case, *pair) for pair in zip(self._names, values, strict=True)):
            return None
        case.body.append(f"return {case.name(held)}")
        otherwise.body.append(f"return {otherwise.apply(self._check, parameters)}")
        self._cases.append(case)
        return compiled(parameters, [*self._cases, otherwise])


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

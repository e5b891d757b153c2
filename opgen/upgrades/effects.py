"""Tests for whether a kind of change affects a usage."""

from __future__ import annotations

from collections.abc import Callable

from ..sources import values
from ..sources.schema import AttrDef
from .usage import Access, Usage

Test = Callable[[Usage], "bool | None"]
"""Whether a change affects a usage; None if that cannot be told."""


def any_mention(usage: Usage) -> bool:
    return usage.access is Access.NAME


def either(first: Test, second: Test) -> Test:
    def test(usage: Usage) -> bool | None:
        answer = first(usage)
        return second(usage) if answer is False else answer

    return test


def calls(usage: Usage) -> bool | None:
    return None if usage.access is Access.ESCAPE else usage.access is Access.CALL


def eager_calls(usage: Usage) -> bool | None:
    return usage.is_eager and calls(usage)


def by_position(first_moved: int) -> Test:
    def test(usage: Usage) -> bool | None:
        if usage.access is not Access.CALL:
            return calls(usage)
        return None if usage.positional is None else usage.positional > first_moved

    return test


def names(arg: str) -> Test:
    """For code that spells an argument's name: as a keyword, an accessor or a result's field."""

    def test(usage: Usage) -> bool | None:
        if usage.access is Access.ESCAPE:
            return None
        return usage.access is Access.ARG and (usage.name == arg if usage.name else None)

    return test


def mentions(attr: str) -> Test:
    def test(usage: Usage) -> bool | None:
        if usage.access is Access.ESCAPE:
            return None
        is_attr = usage.access in (Access.SET, Access.READ)
        return is_attr and (usage.name == attr if usage.name else None)

    return test


def leaves_unset(attr: str, is_inferred: bool = False) -> Test:
    def test(usage: Usage) -> bool | None:
        if attr in usage.attrs_set:
            return False
        answer = calls(usage)
        return None if answer and (is_inferred or not usage.attrs_known) else answer

    return test


def sets_invalid(attr: AttrDef, is_inferred: bool) -> Test:
    allowed, least = values.allowed(attr), values.minimum(attr)

    def test(usage: Usage) -> bool | None:
        if usage.access is not Access.SET:
            if is_inferred and usage.is_guess:  # Neither the op nor the value is in sight.
                return False
            may_set = usage.access is Access.ESCAPE or (is_inferred and calls(usage))
            return None if may_set and attr.name not in usage.attrs_set else False
        if usage.name not in ("", attr.name):
            return False
        value = usage.value
        if value is None or isinstance(value, list) != values.is_list(attr):
            return None
        items = value if isinstance(value, list) else [value]
        size = len(value) if isinstance(value, list) else value
        if least is not None and isinstance(size, int) and size < least:
            return True
        if allowed and any(item is not None and item not in allowed for item in items):
            return True
        return None if allowed and None in items else False

    return test

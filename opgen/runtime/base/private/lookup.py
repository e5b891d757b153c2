"""Finds private names, so that on a release that lacks one only what needs it fails."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from functools import reduce, wraps
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from ..release import mismatch

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


class _Missing(type):
    """Stands for a module, a function or a class, and raises on any use."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        raise _lacking(cls.__name__)

    def __instancecheck__(cls, instance: Any) -> bool:
        raise _lacking(cls.__name__)

    def __getattr__(cls, name: str) -> Any:
        raise AttributeError(name) if name.startswith("__") else _lacking(cls.__name__)


def _lacking(name: object) -> ValueError:
    return ValueError(mismatch(f"lacks the private {name}, which this call needs"))


def find(module: str, name: str = "") -> Any:
    """A module of `tensorflow.python`, or what has the dotted `name` in it."""
    try:
        found = import_module(f"tensorflow.python.{module}")
        return reduce(getattr, name.split("."), found) if name else found
    except (ImportError, AttributeError):
        return _Missing(f"{module}.{name}".rstrip("."), (Exception,), {})


def all_found(*things: Any) -> bool:
    return not any(type(thing) is _Missing for thing in things)


def as_mismatch(error: AttributeError) -> Exception:
    """The error about versions if `error` arose in this package, and otherwise `error` itself."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    if frame.f_globals.get("__package__") != __package__:
        return error
    return _lacking(error.name)


def entry_point(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    @wraps(function)
    def entry(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        try:
            return function(*args, **kwargs)
        except AttributeError as error:
            raise as_mismatch(error)

    return entry

"""Finds private modules."""

from __future__ import annotations

from importlib import import_module
from typing import Any


def module(name: str) -> Any:
    return import_module(f"tensorflow.python.{name}")

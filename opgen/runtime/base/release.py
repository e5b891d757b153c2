"""The running TensorFlow."""

from __future__ import annotations

from importlib import import_module
from typing import Any, TypeAlias

# TensorFlow ships no types, and its third-party stubs cover little of what is used here.
tf: Any = import_module("tensorflow")
Tensor: TypeAlias = Any
Graph: TypeAlias = Any
Operation: TypeAlias = Any
Dims: TypeAlias = "tuple[int | None, ...] | None"

"""The registered ops."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from .lookup import module

_registry = module("framework.op_def_registry")

AttrValue: Any = import_module("tensorflow.core.framework.attr_value_pb2").AttrValue
registered_op: Callable[[str], Any] = _registry.get

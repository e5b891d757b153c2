"""The registered ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .lookup import find

registered_op: Callable[[str], Any] = find("framework.op_def_registry", "get")

"""Eager execution."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .lookup import find

_context = find("eager.context")
_core = find("eager.core")

eager_mode: Callable[[], Any] = find("eager.context", "eager_mode")
recording_is_off: Callable[[], bool] = find("pywrap_tfe", "TFE_Py_TapeSetIsEmpty")
record_gradient: Callable[..., None] = find("eager.backprop", "record_gradient")
execute: Callable[..., Any] = find("pywrap_tfe", "TFE_Py_FastPathExecute")
"""The entry point of tf.raw_ops. It reads variables, tells tapes and op callbacks, and groups the
outputs. It takes a context, the op's name, None, each input, then the attrs' names and values."""
FAILURES: tuple[type[Exception], ...] = (
    find("eager.core", "_NotOkStatusException"),
    find("eager.core", "_FallbackException"),
)


def explained(failure: Exception, op_name: str) -> Exception:
    """The public error for one that `execute` raised."""
    if isinstance(failure, _core._FallbackException):
        return ValueError(f"{op_name}: {failure}")
    error: Exception = _core._status_to_exception(failure)
    return error


def eager_context() -> Any:
    """TensorFlow's eager context, ready for use, or None while a graph is being built."""
    context = _context._context or _context.context()
    if not context._thread_local_data.is_eager:
        return None
    if not context._initialized:
        context.ensure_initialized()
    return context

"""Turns Python and NumPy values into arrays of a given dtype, refusing any loss."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base.errors import describe, wrong_type
from ..base.hints import Array
from ..base.release import tf

BOOL: int = tf.bool.as_datatype_enum
FLOAT32: int = tf.float32.as_datatype_enum
FLOAT64: int = tf.float64.as_datatype_enum
INT32: int = tf.int32.as_datatype_enum
INT64: int = tf.int64.as_datatype_enum
RESOURCE: int = tf.resource.as_datatype_enum
STRING: int = tf.string.as_datatype_enum
VARIANT: int = tf.variant.as_datatype_enum
HANDLES = frozenset({RESOURCE, VARIANT})
SCALARS = frozenset({bool, int, float, str, bytes})

# The Python scalars that each dtype takes as they are: (type, dtype) -> (lowest, highest).
_SCALAR_RANGES: dict[tuple[type, int], tuple[Any, Any]] = {
    (bool, BOOL): (False, True),
    (int, INT32): (-(2**31), 2**31 - 1),
    (int, INT64): (-(2**63), 2**63 - 1),
    (int, FLOAT32): (-(2**24), 2**24),
    (int, FLOAT64): (-(2**53), 2**53),
    (float, FLOAT32): (-3.4e38, 3.4e38),
    (float, FLOAT64): (-math.inf, math.inf),
}
_NATURAL: dict[str, int] = {
    "b": BOOL,
    "f": FLOAT32,
    "c": tf.complex128.as_datatype_enum,
    "S": STRING,
}
_USUAL: dict[type, int] = {bool: BOOL, int: INT32, float: FLOAT32, str: STRING, bytes: STRING}
_LISTS = (list, tuple)
_MAX_RANK = 8  # Of the lists that are converted the quick way.
_SMALL_ARRAY = 128  # Up to this size, Python finds the least and the greatest item sooner.
_NUMPY = (np.ndarray, np.generic)
NUMERIC = {
    tf.as_dtype(name).as_datatype_enum: np.dtype(name)
    for name in ("bool", "uint8", "int32", "int64", "float32", "float64")
}
_OF_ARRAYS: dict[Any, int] = {storage: dtype for dtype, storage in NUMERIC.items()}
# The kinds of value, in NumPy's letters, that convert to each kind of dtype.
_SOURCES = {"b": "b", "i": "i", "f": "if", "c": "ifc", "S": "S"}
_PYTHON_KINDS: dict[Any, str] = {bool: "b", int: "i", float: "f", complex: "c", (str, bytes): "S"}


def is_ready_scalar(value: Any, dtype: int) -> bool:
    """Whether `value` is a Python scalar that TensorFlow converts to `dtype` without loss."""
    kind = type(value)
    if dtype == STRING:
        return kind is str or kind is bytes
    limits = _SCALAR_RANGES.get((kind, dtype))
    return limits is not None and limits[0] <= value <= limits[1]


def is_ready_list(value: Any, dtype: int) -> bool:
    """Whether `value` is a list, or equally long lists, of one type of such scalars."""
    return _are_ready(_plain_items(value), dtype)


def _plain_items(value: Any) -> Sequence[Any]:
    """The items of a rectangular nest of lists, if they are scalars of one type. Else none."""
    items: Sequence[Any] = value if type(value) in _LISTS else []
    for _ in range(_MAX_RANK):
        if len(set(map(type, items))) != 1:
            break
        if type(items[0]) not in _LISTS:
            return items if type(items[0]) in SCALARS else ()
        if len(set(map(len, items))) != 1:
            break
        items = [item for row in items for item in row]
    return ()


def _are_ready(items: Sequence[Any], dtype: int) -> bool:
    if not items or not is_ready_scalar(items[0], dtype):
        return False
    return dtype == STRING or (
        is_ready_scalar(min(items), dtype) and is_ready_scalar(max(items), dtype)
    )


def holds_tensors(rows: Any, others: tuple[type, ...] = ()) -> bool:
    """Whether a nest of lists has a tensor, a variable or one of the `others` in it."""
    if not rows or _plain_items(rows):
        return False
    kinds = set(map(type, tf.nest.flatten(rows)))
    return any(issubclass(kind, (tf.Tensor, tf.Variable, *others)) for kind in kinds)


def has_own_dtype(value: object) -> bool:
    return isinstance(value, _NUMPY)


def usual_dtype(value: Any) -> int:
    """`natural_dtype` of a scalar or a list of one type of them, where that is plain. Else 0."""
    items = (value,) if type(value) in SCALARS else _plain_items(value)
    usual = _USUAL[type(items[0])] if items else 0
    return usual if usual != INT32 or _are_ready(items, INT32) else 0


def natural_dtype(value: Any) -> int:
    """The dtype that `tf.constant` gives the value."""
    if type(value) is np.ndarray and value.dtype in _OF_ARRAYS:
        return _OF_ARRAYS[value.dtype]
    if usual := usual_dtype(value):
        return usual
    array, kind = _as_array(value)
    if kind != "S" and (own := _numpy_dtypes(value)):
        return int(tf.as_dtype(np.result_type(*own)).as_datatype_enum)
    if kind == "i":
        return INT32 if _in_range(array, np.int32) else INT64
    return _NATURAL[kind]


def to_array(value: Any, dtype: int) -> Array:
    """Converts `value`. Floats round to the nearest of `dtype`; any other change is an error."""
    if is_ready_scalar(value, dtype):
        return np.array(value, NUMERIC.get(dtype, object))
    if dtype == STRING and isinstance(value, os.PathLike):
        return np.array(os.fspath(value), object)
    if (ready := _ready_array(value, dtype)) is not None:
        return ready
    target = tf.as_dtype(dtype)
    if dtype in HANDLES:
        raise wrong_type(f"a {target.name} tensor", value)
    array, kind = _as_array(value)
    wanted = _dtype_kind(target)
    if array.size and kind not in _SOURCES[wanted]:
        raise wrong_type(target.name, value)
    storage = np.dtype(target.as_numpy_dtype)
    if array.dtype == storage:
        return array
    number = storage[0] if target.is_quantized else storage
    if wanted == "i" and not _in_range(array, number):
        raise ValueError(f"{describe(value)} is out of range for {target.name}")
    with np.errstate(all="ignore"):
        try:
            result: Array = array.astype(number).view(storage)
        except OverflowError:
            raise ValueError(f"{describe(value)} is out of range for {target.name}") from None
        if wanted in "fc" and array.size:
            if kind == "i":
                lost = (np.real(result).astype(np.float64).astype(array.dtype) != array).any()
            else:
                lost = (np.isfinite(array.astype(np.complex128)) & ~np.isfinite(result)).any()
            if lost:
                raise ValueError(f"{target.name} cannot hold {describe(value)}")
    return result


def _ready_array(value: Any, dtype: int) -> Array | None:
    """The quick way for lists and for NumPy's numbers, where they plainly fit."""
    storage = NUMERIC.get(dtype)
    if type(value) in _LISTS and (storage is not None or dtype == STRING):
        is_ready = not value or is_ready_list(value, dtype)
        return np.array(value, object if storage is None else storage) if is_ready else None
    if storage is None or not (type(value) is np.ndarray or isinstance(value, np.number)):
        return None
    array: Array = np.asarray(value)
    if array.dtype is storage:
        return array
    if array.dtype.kind not in "iuf" or not array.size:
        return None
    extremes = array if array.size <= _SMALL_ARRAY else np.array([array.min(), array.max()])
    return array.astype(storage) if _are_ready(extremes.ravel().tolist(), dtype) else None


def _as_array(value: Any) -> tuple[Array, str]:
    """The value at full precision, and the kind of its items."""
    if isinstance(value, tf.TensorShape):
        if not value.is_fully_defined():
            raise ValueError(f"the shape {value} is partly unknown; write -1 for an unknown size")
        return np.array(value.as_list(), np.int64), "i"
    if not isinstance(value, (list, tuple, range, int, float, complex, str, bytes, os.PathLike)):
        if not hasattr(value, "__array__"):
            raise wrong_type("a tensor, an array or a Python value", value)
        array = np.asarray(value)
        if array.dtype.kind in "US":
            return array.astype(object), "S"
        if array.dtype != object:
            return array, _dtype_kind(tf.as_dtype(array.dtype))
        value = array.tolist()
    # An object array keeps what NumPy would lose: a string's trailing NULs, a mix of kinds.
    items = np.array(value, dtype=object)
    kinds = {_item_kind(kind, value) for kind in set(map(type, items.flat))}
    if "?" in kinds:
        items = np.array(tf.nest.map_structure(_plain, items.tolist()), dtype=object)
        kinds = {_item_kind(kind, value) for kind in set(map(type, items.flat))}
    kind = next((kind for kind, sources in _SOURCES.items() if kinds <= set(sources)), "")
    if not kind:
        raise wrong_type("items of one type in rows of one length", value)
    if not kinds:
        return items, "f"
    if kind == "S":
        return items, kind
    try:
        return items.astype({"b": bool, "i": np.int64, "f": float, "c": complex}[kind]), kind
    except OverflowError:
        return items, kind


def _numpy_dtypes(value: Any) -> set[Any]:
    """The dtypes of the arrays and NumPy scalars in `value`."""
    leaves = tf.nest.flatten(value)
    if not any(hasattr(kind, "__array__") for kind in set(map(type, leaves))):
        return set()
    dtypes = {np.asarray(leaf).dtype for leaf in leaves if hasattr(leaf, "__array__")}
    return dtypes - {np.dtype(object)}


def _plain(item: Any) -> Any:
    if isinstance(item, os.PathLike):
        return os.fspath(item)
    return item.tolist() if has_own_dtype(item) else item


def _item_kind(item_type: type, value: object) -> str:
    for python_type, kind in _PYTHON_KINDS.items():
        if issubclass(item_type, python_type):
            return kind
    if issubclass(item_type, (*_NUMPY, list, tuple)) or hasattr(item_type, "__fspath__"):
        return "?"
    raise TypeError(f"expected numbers or strings, got {item_type.__name__} in {describe(value)}")


def _dtype_kind(dtype: Any) -> str:
    if dtype.is_integer or dtype.is_quantized:
        return "i"
    if dtype.is_floating:
        return "f"
    return "c" if dtype.is_complex else "b" if dtype.is_bool else "S"


def _in_range(array: Array, number: Any) -> bool:
    if not array.size:
        return True
    if np.issubdtype(number, np.integer):
        limits = np.iinfo(number)
        return limits.min <= int(array.min()) and int(array.max()) <= limits.max
    return bool((array.astype(number).astype(array.dtype) == array).all())

"""Compares an op as it was generated with the op that the running TensorFlow has."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from .attrs import KINDS, Attr
from .libraries import PACKAGE_FOLDER
from .opdef import Op
from .tf_private import registered_op, tf


@cache
def lacking_attrs(op: Op[Any]) -> tuple[int, ...]:
    """The positions of the attrs that this TensorFlow lacks. Raises if the op cannot work."""
    if op.library and registered_op(op.name) is None:
        op.library.load(op.name)
    actual = registered_op(op.name)
    if actual is None:
        raise skew_error(op, "does not have this op")
    for side, ours, theirs in (
        ("inputs", op.inputs, actual.input_arg),
        ("outputs", op.outputs, actual.output_arg),
    ):
        shapes = [(arg.name, bool(arg.number_attr or arg.type_list_attr)) for arg in theirs]
        if shapes != [(arg.name, arg.is_list) for arg in ours]:
            raise skew_error(op, f"gives it other {side}: {[arg.name for arg in theirs]}")
    for attr in actual.attr:
        if attr.name not in op.attr_index and not attr.HasField("default_value"):
            raise skew_error(op, f"requires the attr {attr.name!r}")
    types = {attr.name: attr.type for attr in actual.attr}
    return tuple(i for i, attr in enumerate(op.attrs) if not _is_of(attr, types.get(attr.name)))


def _is_of(attr: Attr, attr_type: str | None) -> bool:
    name = next(name for name, kind in KINDS.items() if kind is attr.kind)
    return attr_type == (f"list({name})" if attr.is_list else name)


def skew_error(op: Op[Any], problem: str) -> ValueError:
    return ValueError(
        f"{op.name}: TensorFlow {tf.__version__} {problem}. This package was generated from "
        f"{_origin()}; regenerate it with `opgen generate`."
    )


def _origin() -> str:
    try:
        manifest = json.loads((PACKAGE_FOLDER / "opgen-manifest.json").read_bytes())
    except (OSError, ValueError):  # A wheel of the user's may leave data files out.
        return "another release"
    version = manifest.get("tensorflow")
    return f"TensorFlow {version}" if version else "an OpList file"

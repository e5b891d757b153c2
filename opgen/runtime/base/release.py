"""The running TensorFlow, and the one that the package was made from."""

from __future__ import annotations

import json
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

# TensorFlow ships no types, and its third-party stubs cover little of what is used here.
tf: Any = import_module("tensorflow")
AttrValue: Any = tf.compat.v1.AttrValue
Tensor: TypeAlias = Any
Graph: TypeAlias = Any
Operation: TypeAlias = Any
Dims: TypeAlias = "tuple[int | None, ...] | None"

PACKAGE_FOLDER = Path(__file__).resolve().parents[2]


def mismatch(problem: str) -> str:
    return (
        f"TensorFlow {tf.__version__} {problem}. This package was generated from {_origin()}; "
        "regenerate it with `opgen generate`, by a current opgen."
    )


def _origin() -> str:
    try:
        manifest = json.loads((PACKAGE_FOLDER / "opgen-manifest.json").read_bytes())
    except (OSError, ValueError):  # A wheel of the user's may leave data files out.
        return "another release"
    version = manifest.get("tensorflow")
    return f"TensorFlow {version}" if version else "an OpList file"

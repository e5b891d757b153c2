"""Finds and loads custom-op libraries without knowing an absolute path."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path

from ..base.release import PACKAGE_FOLDER, tf


@dataclass(frozen=True)
class Library:
    """A library's path: from a folder on `sys.path` if `installed`, else from this package."""

    path: str
    installed: bool = False

    def load(self, op_name: str) -> None:
        roots = [Path(entry) for entry in sys.path] if self.installed else [PACKAGE_FOLDER]
        found = next((root / self.path for root in roots if (root / self.path).is_file()), None)
        if found is None:
            place = "on sys.path" if self.installed else f"relative to {PACKAGE_FOLDER}"
            raise ValueError(
                f"{op_name}: its library {self.path} was not found {place}. Put it there, or "
                "load it with tf.load_op_library before the first use."
            )
        try:
            tf.load_op_library(str(found.resolve()))
        except tf.errors.OpError as error:
            raise ValueError(
                f"{op_name}: TensorFlow {tf.__version__} cannot load {found}: {error.message}. "
                "Rebuild the library for this release."
            ) from None

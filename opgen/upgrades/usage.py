"""One thing that a line of the user's code does with an op."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any


class Access(Enum):
    NAME = auto()  # Imports or names the op's class or shorthand.
    SET = auto()  # Sets the attr `name`.
    READ = auto()  # Reads the attr `name` of an Inst.
    ARG = auto()  # Names the input or output `name`.
    CALL = auto()  # Builds or runs the op.
    ESCAPE = auto()  # Hands a builder or shorthand to code that the scan cannot follow.


@dataclass(frozen=True)
class Usage:
    path: Path
    line: int
    op: str
    access: Access
    name: str = ""  # As in the OpDef. Empty where it is computed, as in `**options`.
    value: Any = None  # What is set: a literal or a dtype's name, a list of them, or None.
    is_eager: bool = False
    positional: int | None = 0  # How many inputs a call passes by position; None for `*args`.
    attrs_set: frozenset[str] = frozenset()
    attrs_known: bool = True  # Whether `attrs_set` is all that can have been set.
    is_certain: bool = True  # False if the receiver only might belong to this op.

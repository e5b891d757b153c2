"""What a line of the user's code does with an op, and a finding about such a line or a model."""

from __future__ import annotations

from dataclasses import dataclass, field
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
    # What is set: a literal or a dtype's name, a list of them, or None.
    value: Any = field(default=None, hash=False)
    is_eager: bool = False
    is_raw: bool = False  # Through TensorFlow's own wrappers, not a generated package.
    positional: int | None = 0  # How many inputs a call passes by position; None for `*args`.
    attrs_set: frozenset[str] = frozenset()
    attrs_known: bool = True  # Whether `attrs_set` is all that can have been set.
    is_certain: bool = True  # False if the receiver only might belong to this op.
    is_guess: bool = False  # True if nothing but a name's spelling says that it might.
    cell: str = ""  # The place in a notebook.


@dataclass(frozen=True)
class Use:
    path: str
    line: int | None  # None in a model.
    op: str  # Empty for a file that could not be scanned, or that is refused whole.
    message: str

    def order(self) -> tuple[str, int, str, str]:
        return self.path, self.line or 0, self.op, self.message


def shown(path: Path) -> str:
    inside = path.is_absolute() and path.is_relative_to(Path.cwd())
    return (path.relative_to(Path.cwd()) if inside else path).as_posix()

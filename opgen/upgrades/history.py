"""The ops of all the built-in releases, side by side."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from ..sources.releases import releases
from ..sources.schema import OpDef
from .changes import Change, compare_ops
from .models.judge import Target


@cache
def targets() -> dict[str, Target]:
    """By minor release, from the oldest."""
    return {
        release.name: Target({op.name: op for op in release.ops()}, release.graph_def_version)
        for release in releases()
    }


@cache
def fullest() -> dict[str, OpDef]:
    """Each op as it last was, with the attrs that it ever had, and not removed."""
    merged: dict[str, OpDef] = {}
    for target in reversed(targets().values()):
        for name, op in target.ops.items():
            if name not in merged:
                merged[name] = OpDef()
                merged[name].CopyFrom(op)
                merged[name].ClearField("deprecation")
            elif merged[name].attr != op.attr:
                have = {attr.name for attr in merged[name].attr}
                merged[name].attr.extend(attr for attr in op.attr if attr.name not in have)
    return merged


def shortfalls(known: dict[str, OpDef], target: Target) -> list[Change]:
    """What a release lacks of the `known` ops."""
    changes = compare_ops(list(known.values()), list(target.ops.values()), target.graph_version)
    return [replace(c, message=_as_a_lack(c.message)) for c in changes if c.affects]


def _as_a_lack(message: str) -> str:
    """An earlier release has not removed what it never had."""
    if message.endswith(" removed"):
        return f"{message.removesuffix('removed')}missing"
    return message.replace(" no longer allows ", " does not allow ")

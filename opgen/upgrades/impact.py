"""What going from one set of ops to another does to the scanned code and models."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ..base import console
from . import history
from .changes import Change, compare_ops
from .models.judge import Judge, Target
from .survey import Survey, affected
from .usage import Use


def scan(
    survey: Survey,
    old: Target,
    new: Target,
    selected: Collection[str],
    changes: Sequence[Change],
    packages: Collection[str],
) -> tuple[list[Use], list[Change]]:
    """The findings, and `changes`, which are those of the `selected` ops, with any other that is met."""
    whole = compare_ops(list(old.ops.values()), list(new.ops.values()), new.graph_version)
    # A package loses an op that leaves the selection. TensorFlow's own wrappers do not.
    breaking = {
        True: _by_op(whole),
        False: _by_op([*changes, *(change for change in whole if change.op not in selected)]),
    }
    usages = survey.usages(list(old.ops.values()), packages, {*breaking[True], *breaking[False]})
    uses, met = affected((usage, breaking[usage.is_raw][usage.op]) for usage in usages)
    for graph in survey.graphs():
        known = history.fullest() | dict(old.ops)
        judge = Judge(graph, known)
        ops = judge.ops()
        if new.graph_version is None:  # A file may have only some of the ops.
            unseen = {op for op in ops if op in known and op not in old.ops and op not in new.ops}
            ops = [op for op in ops if op not in unseen]
            if unseen:
                console.warn(
                    f"{len(unseen)} op(s) of {graph.path} are on neither side, and not judged."
                )
        uses += judge.findings(new, ops)
    listed = {(change.op, change.message) for change in changes}
    others = sorted((c for c in met if (c.op, c.message) not in listed), key=lambda c: c.op)
    return sorted({*uses, *survey.unreadable}, key=Use.order), [*others, *changes]


def _by_op(changes: Iterable[Change]) -> dict[str, list[Change]]:
    found = defaultdict(list)
    for change in changes:
        if change.affects:
            found[change.op].append(change)
    return found

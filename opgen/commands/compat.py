"""The `compat` command."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from ..base.config import Settings
from ..sources.releases import find_release
from ..sources.schema import OpDef
from ..sources.values import is_removed
from ..upgrades import history
from ..upgrades.changes import Change
from ..upgrades.models.judge import Judge, Target
from ..upgrades.reports import compat_report
from ..upgrades.survey import Survey, affected
from ..upgrades.usage import Use
from .selecting import custom_ops


def compat(roots: Sequence[Path], packages: Sequence[Settings], style: str) -> bool:
    """Prints the report, and returns whether the required releases have no finding."""
    required = {find_release(name).name for settings in packages for name in settings.require}
    survey = Survey(roots)
    built_in = history.fullest()
    custom = {
        op.name: op for each in packages for op in custom_ops(each) if op.name not in built_in
    }
    known = built_in | custom
    targets = {name: replace(t, ops={**t.ops, **custom}) for name, t in history.targets().items()}
    findings: dict[str, list[Use]] = {name: [] for name in targets}
    if survey.has_code():
        findings = _in_code(survey, known, targets, {each.out.name for each in packages})
    for graph in survey.graphs():
        judge = Judge(graph, known)
        for name, target in targets.items():
            findings[name] += judge.findings(target, judge.ops())
    click.echo(compat_report(style, findings, required))
    return not any(findings[name] for name in required)


def _in_code(
    survey: Survey, known: dict[str, OpDef], targets: dict[str, Target], packages: set[str]
) -> dict[str, list[Use]]:
    lacks: dict[str, dict[str, list[Change]]] = {name: defaultdict(list) for name in targets}
    for name, target in targets.items():
        for change in history.shortfalls(known, target):
            lacks[name][change.op].append(change)
    watched = {op for by_op in lacks.values() for op in by_op}
    usages = survey.usages(list(known.values()), packages, watched)
    # Code that has ever run does not mean these by `top_k` or "TensorArray".
    dead = {op for op in watched if all(_is_dead(op, target) for target in targets.values())}
    usages = [usage for usage in usages if not (usage.is_guess and usage.op in dead)]
    return {
        name: [*survey.unreadable, *affected((u, by_op.get(u.op, ())) for u in usages)[0]]
        for name, by_op in lacks.items()
    }


def _is_dead(op: str, target: Target) -> bool:
    return op not in target.ops or is_removed(target.ops[op], target.graph_version or 0)

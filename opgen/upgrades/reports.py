"""Writes changes and affected lines for a terminal, a pull request, a CI runner or a program."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby

from ..base.errors import printable
from .changes import Change
from .usage import Use

_SUMMARY_LINES = 10


def summary(changes: Sequence[Change]) -> list[str]:
    """A few lines for `opgen generate`."""
    lines = [f"  {_line(change)}" for change in changes[:_SUMMARY_LINES]]
    if len(changes) > _SUMMARY_LINES:
        lines.append(f"  and {len(changes) - _SUMMARY_LINES} more; `opgen diff` lists them all")
    return [f"Ops: {_totals(changes, None)}", *lines] if changes else []


def _totals(changes: Sequence[Change], uses: Sequence[Use] | None) -> str:
    breaking = sum(change.severity == "breaking" for change in changes)
    text = f"{breaking} breaking and {len(changes) - breaking} compatible change(s)."
    text = text if changes else "No changes."
    if uses is None:
        return text
    places = {(use.path, use.line) for use in uses if use.op or use.line is None}
    models = sum(line is None for _, line in places)
    text += f" {len(places) - models} scanned line(s){f' and {models} model(s)' * bool(models)}"
    text += " affected."
    unread = sum(not use.op and use.line is not None for use in uses)
    return f"{text} {unread} file(s) not scanned." if unread else text


def _line(change: Change) -> str:
    return printable(f"{change.severity:11}{change.op}: {change.message}")


def _place(use: Use) -> str:
    return use.path if use.line is None else f"{use.path}:{use.line}"


def _annotation(level: str, use: Use, text: str) -> str:
    line = "" if use.line is None else f",line={use.line}"
    return f"::{level} file={_property(use.path)}{line}::{_data(text)}"


def _said(use: Use) -> str:
    return f"{use.op}: {use.message}" if use.op else use.message


def _text(changes: Sequence[Change], uses: Sequence[Use] | None) -> list[str]:
    places = [printable(f"{_place(use)}: {_said(use)}") for use in uses or ()]
    return [*map(_line, changes), *places, _totals(changes, uses)]


def _markdown(changes: Sequence[Change], uses: Sequence[Use] | None) -> list[str]:
    lines = ["## TensorFlow op changes", "", _totals(changes, uses)]
    if uses:
        lines += ["", "| Line | Op | Why |", "| --- | --- | --- |"]
        lines += [_row(_place(use), use.op, use.message) for use in uses]
    if changes:
        lines += ["", "| Severity | Op | Change |", "| --- | --- | --- |"]
        lines += [_row(change.severity, change.op, change.message) for change in changes]
    return lines


def _row(*cells: str) -> str:
    """Each cell is text: no markup, HTML, link or mention survives."""
    markup = r"[\\`*\[\]<>|~&@#$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=//)|(?<=www)\."
    escaped = (re.sub(markup, lambda m: f"&#{ord(m[0])};", printable(cell)) for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _github(changes: Sequence[Change], uses: Sequence[Use] | None) -> list[str]:
    # With a scan, only the user's lines are errors, as only they decide the exit status.
    levels = {"breaking": "error" if uses is None else "warning", "compatible": "notice"}
    lines = [_annotation("error", use, _said(use)) for use in uses or ()]
    lines += [
        f"::{levels[c.severity]} title={c.severity} change::{_data(f'{c.op}: {c.message}')}"
        for c in changes
    ]
    return [*lines, _totals(changes, uses)]


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _json(changes: Sequence[Change], uses: Sequence[Use] | None) -> list[str]:
    rows = [{"op": c.op, "severity": c.severity, "message": c.message} for c in changes]
    return [json.dumps({"changes": rows, "uses": list(map(asdict, uses or ()))}, indent=2)]


_STYLES: dict[str, Callable[[Sequence[Change], Sequence[Use] | None], list[str]]] = {
    "text": _text,
    "markdown": _markdown,
    "github": _github,
    "json": _json,
}


def report(style: str, changes: Sequence[Change], uses: Sequence[Use] | None) -> str:
    """`uses` is None where nothing was scanned."""
    return "\n".join(_STYLES[style](changes, uses))


def compat_report(
    style: str, findings: Mapping[str, Sequence[Use]], required: Collection[str]
) -> str:
    """`findings` has every release, from the oldest. A finding is listed once, for all that have it."""
    if style == "json":
        releases = {name: list(map(asdict, uses)) for name, uses in findings.items()}
        return json.dumps({"releases": releases}, indent=2)
    having: dict[Use, list[str]] = {}
    for name, uses in findings.items():
        for use in dict.fromkeys(uses):
            having.setdefault(use, []).append(name)
    groups: dict[str, list[Use]] = {}
    for use in sorted(having, key=lambda use: (-len(having[use]), use.order())):
        groups.setdefault(_spans(having[use], list(findings)), []).append(use)
    clear = _spans([name for name in findings if not findings[name]], list(findings))
    verdict = f"Runs on TensorFlow {clear}." if clear else "Every release has a finding."
    if failed := [name for name in findings if name in required and findings[name]]:
        verdict += f" Required, but with findings: {', '.join(failed)}."
    rows = [(span, use) for span, uses in groups.items() for use in uses]
    if style == "markdown":
        head = ["", "| Not on | Where | Op | Why |", "| --- | --- | --- | --- |"] if rows else []
        table = [_row(span, _place(use), use.op, use.message) for span, use in rows]
        return "\n".join(["## TensorFlow releases", "", verdict, *head, *table])
    lines = []
    if style == "github":
        for span, use in rows:
            level = "warning" if set(required).isdisjoint(having[use]) else "error"
            lines.append(_annotation(level, use, f"Not on {span}: {_said(use)}"))
    else:
        for span, uses in groups.items():
            lines += [f"Not on {span}:", *(printable(f"  {_place(u)}: {_said(u)}") for u in uses)]
    return "\n".join([*lines, verdict])


def _spans(names: Sequence[str], releases: Sequence[str]) -> str:
    """As in "2.12 to 2.15, 2.18"."""
    runs = [list(run) for is_in, run in groupby(releases, key=names.__contains__) if is_in]
    return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else run[0] for run in runs)

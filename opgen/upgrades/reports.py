"""Writes changes and affected lines for a terminal, a pull request, a CI runner or a program."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict

from ..base.errors import printable
from .changes import Change
from .scan.files import Use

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
    text += f" {len({(use.path, use.line) for use in uses if use.op})} scanned line(s) affected."
    unread = sum(not use.op for use in uses)
    return f"{text} {unread} file(s) not scanned." if unread else text


def _line(change: Change) -> str:
    return printable(f"{change.severity:11}{change.op}: {change.message}")


def _said(use: Use) -> str:
    return f"{use.op}: {use.message}" if use.op else use.message


def _text(changes: Sequence[Change], uses: Sequence[Use] | None) -> list[str]:
    places = [printable(f"{use.path}:{use.line}: {_said(use)}") for use in uses or ()]
    return [*map(_line, changes), *places, _totals(changes, uses)]


def _markdown(changes: Sequence[Change], uses: Sequence[Use] | None) -> list[str]:
    lines = ["## TensorFlow op changes", "", _totals(changes, uses)]
    if uses:
        lines += ["", "| Line | Op | Why |", "| --- | --- | --- |"]
        lines += [_row(f"{use.path}:{use.line}", use.op, use.message) for use in uses]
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
    lines = [
        f"::error file={_property(use.path)},line={use.line}::{_data(_said(use))}"
        for use in uses or ()
    ]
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

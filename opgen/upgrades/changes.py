"""Classifies the differences between two sets of OpDefs by what they do to calling code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..api import facts
from ..sources import values
from ..sources.releases import newest_graph_version
from ..sources.schema import ArgDef, AttrDef, OpDef, dtype_name
from . import effects
from .effects import Test

_Found = Iterator[tuple[str, "Test | None"]]


@dataclass(frozen=True)
class Change:
    op: str
    message: str
    affects: Test | None = None  # None for a compatible change.

    @property
    def severity(self) -> str:
        return "breaking" if self.affects else "compatible"


def compare_ops(
    old: Sequence[OpDef], new: Sequence[OpDef], graph_version: int | None = None
) -> list[Change]:
    """The breaking changes, then the compatible ones, each in the order of the ops' names.

    `graph_version` is that of `new`, by default the newest that opgen knows.
    """
    version = graph_version or newest_graph_version()
    before, after = {op.name: op for op in old}, {op.name: op for op in new}
    changes = []
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            changes.append(Change(name, "op removed", effects.any_mention))
        elif name not in before:
            changes.append(Change(name, "op added"))
        elif before[name] != after[name]:
            found = _op_changes(before[name], after[name], version)
            changes += [Change(name, *each) for each in found]
    return sorted(changes, key=lambda change: change.affects is None)


def _op_changes(old: OpDef, new: OpDef, version: int) -> _Found:
    yield from _arg_changes("input", old, new)
    yield from _arg_changes("output", old, new)
    before, after = {a.name: a for a in old.attr}, {a.name: a for a in new.attr}
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            yield f"attr {name!r} removed", effects.mentions(name)
        elif name in before:
            yield from _attr_changes(before[name], after[name], new)
        elif values.has_default(after[name]):
            yield f"attr {name!r} added, with default {_default(after[name])}", None
        elif name in values.inferred_attrs(new):
            yield f"attr {name!r} added, inferred from the inputs", None
        else:
            yield f"required attr {name!r} added", effects.leaves_unset(name)
    was, now = ((op.HasField("deprecation"), values.is_removed(op, version)) for op in (old, new))
    if was != now:
        message = facts.deprecation(new, version) or "no longer deprecated"
        yield message[0].lower() + message[1:], (
            effects.any_mention if values.is_removed(new, version) else None
        )
    if old.is_stateful != new.is_stateful:
        yield "now stateful" if new.is_stateful else "no longer stateful", None


def _arg_changes(side: str, old: OpDef, new: OpDef) -> _Found:
    old_args, new_args = (op.input_arg if side == "input" else op.output_arg for op in (old, new))
    before, new_names = {arg.name: arg for arg in old_args}, {arg.name for arg in new_args}
    renamed = {
        now.name: was.name
        for was, now in zip(old_args, new_args, strict=False)
        if was.name not in new_names and now.name not in before
    }
    after = {renamed.get(arg.name, arg.name): arg for arg in new_args}
    # Other inputs affect every call. Other outputs affect what eager calls return.
    calls = effects.calls if side == "input" else effects.eager_calls
    for now, was in renamed.items():
        yield f"{side} {was!r} renamed to {now!r}", effects.names(was)
    for name, arg in before.items():
        if name not in after:
            yield f"{side} {name!r} removed", effects.either(calls, effects.names(name))
        elif _type(arg) != _type(after[name]):
            message = f"{side} {name!r} changed from {_type(arg)} to {_type(after[name])}"
            is_widened = _only_widens(arg, after[name], new, old)
            yield message, None if is_widened else effects.either(calls, effects.names(name))
    for name in after:
        if name not in before:
            yield f"{'required input' if side == 'input' else side} {name!r} added", calls
    was_order = [name for name in before if name in after]
    now_order = [name for name in after if name in before]
    if was_order != now_order:
        message = f"{side}s reordered from ({', '.join(was_order)}) to ({', '.join(now_order)})"
        moved = next(a for a, b in zip(was_order, now_order, strict=True) if a != b)
        yield message, effects.by_position(list(before).index(moved)) if side == "input" else calls


def _type(arg: ArgDef) -> str:
    text = arg.type_attr or arg.type_list_attr or dtype_name(arg.type)
    if values.is_list_arg(arg):
        text = f"a list of {arg.number_attr + ' ' if arg.number_attr else 'the dtypes '}{text}"
    return f"{text} ref" if arg.is_ref else text


def _only_widens(old: ArgDef, new: ArgDef, op: OpDef, former: OpDef) -> bool:
    """Whether a fixed dtype became a new type attr that defaults to it.

    An attr that was there already may be set to another dtype, which the argument now has to have.
    """
    added = {attr.name for attr in op.attr} - {attr.name for attr in former.attr}
    attr = next((a for a in op.attr if a.name == new.type_attr and a.name in added), None)
    if not (old.type and attr and values.has_default(attr)):
        return False
    same_form = (old.number_attr, old.is_ref) == (new.number_attr, new.is_ref)
    return same_form and bool(values.default(attr) == dtype_name(old.type))


def _attr_changes(old: AttrDef, new: AttrDef, op: OpDef) -> _Found:
    name, label = old.name, f"attr {old.name!r}"
    if old.type != new.type:
        yield f"{label} changed from {old.type} to {new.type}", effects.mentions(name)
        return
    is_inferred = name in values.inferred_attrs(op)
    if not values.has_default(old):
        if values.has_default(new):
            yield f"{label} gained the default {_default(new)}", None
    elif not values.has_default(new):
        yield f"{label} lost its default {_default(old)}", effects.leaves_unset(name, is_inferred)
    elif not values.is_default(old, new.default_value):
        message = f"{label} default changed from {_default(old)} to {_default(new)}"
        yield message, effects.leaves_unset(name, is_inferred)

    was, now = values.allowed(old), values.allowed(new)
    if now and (not was or set(was) - set(now)):
        lost = (
            f"no longer allows {_list(old, was, now)}" if was else f"only allows {_list(new, now)}"
        )
        yield f"{label} {lost}", effects.sets_invalid(new, is_inferred)
    if was and (not now or set(now) - set(was)):
        yield f"{label} now allows {_list(new, now, was) if now else 'any value'}", None

    least, floor = values.minimum(old), values.minimum(new)
    if floor is not None and (least is None or floor > least):
        message = f"{label} minimum raised {'' if least is None else f'from {least} '}to {floor}"
        yield message, effects.sets_invalid(new, is_inferred)
    elif floor != least:
        yield f"{label} minimum {'removed' if floor is None else f'lowered to {floor}'}", None


def _default(attr: AttrDef) -> str:
    return facts.show_value(attr, values.default(attr))


def _list(attr: AttrDef, items: list[Any], but: Sequence[Any] = ()) -> str:
    return ", ".join(facts.show_value(attr, item) for item in items if item not in but)

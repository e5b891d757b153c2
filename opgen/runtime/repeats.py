"""Lets an eager call skip binding when an earlier call was like it.

Each op has one compiled function, with a case for each form that its inputs have come in. The
case looks up its key, and finds the runner of the plan that binding chose for that key before.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .attrs import FunctionRef
from .captures import find_captures
from .context import Repeats
from .elements import kept_by, tag_outputs
from .forms import Form, Unrepeatable
from .invocation import Call
from .matching import Case, compiled
from .opdef import Op
from .plans import Plan
from .tf_private import Runner, Tensor, Unsuited, eager_device, tf

_MAX_FORMS = 64  # For each op. Calls of other forms are bound in full.
# Values that one form cannot convert or find may fit another.
# If none fits, binding tells what is amiss.
_UNFIT = (AttributeError, KeyError, TypeError, ValueError)
_run_eagerly = tf.config.functions_run_eagerly


class _Known(NamedTuple):
    case: Case
    runners: dict[Any, Runner]  # By key.
    has_long_lists: bool


def remember(repeats: Repeats, call: Call, values: Sequence[Any], plan: Plan) -> None:
    """Files a call that `plan` has carried out, if its inputs are of a form that can repeat."""
    op = call.op
    try:
        form = Form(call, values)
        runner, argument = _runner(call, form, plan)
    except Unrepeatable:
        return
    if call.held is op.unset:
        form.tests.insert(0, f"held is {form.name(op.unset)}")
    else:
        form.add_key("held", _detached(call.held))
    if op.makes_dataset:  # Its plan is for one device.
        form.add_key(form.apply(eager_device), eager_device())
    if op.functions:  # While this is on, a tf.function is traced anew for each call.
        form.add_key(form.apply(_run_eagerly), _run_eagerly())
    key = form.key[0] if len(form.key) == 1 else tuple(form.key)
    identity = (argument, *form.tests, *form.steps, *form.key_sources, *form.objects)
    with repeats.lock:
        repeats.make_room()
        forms: dict[Any, _Known] = repeats.forms.setdefault(op, {})
        if identity not in forms:
            if len(forms) >= _MAX_FORMS:
                return
            runners: dict[Any, Runner] = {}
            forms[identity] = _Known(_case(form, runners, argument), runners, form.has_long_lists)
            repeats.matchers[op] = _matcher(op, list(forms.values()))
        repeats.count += key not in forms[identity].runners
        forms[identity].runners[key] = runner


def _runner(call: Call, form: Form, plan: Plan) -> tuple[Runner, str]:
    """What carries out a repeat, and the source of its argument."""
    if form.has_variables:
        if (run := plan.variable_runner()) is None:
            raise Unrepeatable
        return run, f"({', '.join(form.grouped)},)"
    tensors = f"[{', '.join(form.tensors)}]"
    if call.output or call.on_success or call.functions:
        return (
            _with_steps(plan.run, call, form.counts),
            f"({tensors}, [{', '.join(form.owners)}], values)",
        )
    return plan.run, tensors


def _case(form: Form, runners: object, argument: str) -> Case:
    case = Case()
    case.tests, case.objects = form.tests, form.objects[:]
    case.body = [
        "try:",
        *[f" {step}" for step in form.steps],
        f" return {case.name(runners)}[({', '.join(form.key_sources)})], {argument}",
        f"except {case.name(_UNFIT)}:",
        " pass",
    ]
    return case


def _matcher(op: Op[Any], forms: list[_Known]) -> Callable[..., Any]:
    first, last = Case(), Case()
    last.body.append(f"raise {last.name(Unsuited)}")
    first.body.append(f"[{', '.join(f'v{index}' for index in range(len(op.inputs)))}] = values")
    # A long list is taken for tensors by its first item, so exact forms go before it.
    forms.sort(key=lambda known: known.has_long_lists)
    return compiled("values, held", [first, *[known.case for known in forms], last])


def _with_steps(run: Runner, call: Call, counts: list[int]) -> Runner:
    """Adds the wiring of captured tensors before `run`, and the tagging of handles after it."""
    output, on_success, keeps = call.output, call.on_success, bool(call.keep or call.functions)
    functions = [weakref.ref(function) for function in call.functions]
    captures = find_captures(call, counts)

    def repeat(argument: tuple[list[Tensor], list[Any], Sequence[Any]]) -> Any:
        tensors, keep, values = argument
        for reference in functions:
            keep.append(function := reference())
            if function is None:
                raise Unsuited
        for wiring in captures:
            wiring.apply(tensors)
        result = run(tensors)
        if output:
            tag_outputs(result, output, keeps and keep + kept_by(tensors))
        if on_success:
            on_success(values, tensors)
        return result

    return repeat


def _detached(held: Any) -> Any:
    """An equal of `held` that keeps no function alive. The runner tells if one has died."""
    if type(held) is tuple:
        return tuple(map(_detached, held))
    return held.detached() if type(held) is FunctionRef else held

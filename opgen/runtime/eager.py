"""Runs ops eagerly.

A call is bound in full the first time. Where the outcome depended on nothing but the attrs and the
inputs' dtypes and tags, it is kept as a `Repeat`, and the next call like it skips the binding.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from . import tf_private
from .binding import bind_call
from .context import Context
from .convert import HANDLES, RESOURCE, SCALARS, is_ready_scalar
from .elements import TAG, Tag, tag_outputs
from .errors import blame, wrong_type
from .graph import build
from .invocation import Call
from .opdef import Held, Op, Result, sizes
from .plans import Plan
from .scope import Scope
from .tf_private import EagerTensor, eager_device, eager_dtype, tf

_default_context = Context()


class Repeat(NamedTuple):
    plan: Plan
    scalars: list[tuple[int, int]]  # The flat position and dtype of each Python scalar.
    output: Tag | None


def call(
    op: Op[Result], ctx: Context | None, values: Sequence[Any], held: Held, on: str = ""
) -> Result:
    """Runs `op` with `values` as its inputs, on the device `on` if one is given."""
    if ctx is None:
        ctx = _default_context
    elif type(ctx) is not Context and not isinstance(ctx, Context):
        raise blame(wrong_type("a Context as the first argument", ctx), op.name)
    result: Result
    device = eager_device()
    on = on or ctx._device
    if device is None:
        result = _call_in_graph(op, values, held, on)
        return result
    if on:
        device = _merged_device(device, on)

    key: list[Any] = [op, held, device]
    flat: list[Any] = []
    keep: list[Any] = []
    repeat = None
    if _describe(values, key, flat, keep):
        repeat = ctx._repeats.get(signature := tuple(key))
    else:
        signature = ()
    if repeat is not None:
        plan, scalars, output = repeat
        for position, dtype in scalars:
            if not is_ready_scalar(flat[position], dtype):
                break
            flat[position] = EagerTensor(flat[position], "", dtype)
        else:
            outputs = plan.run(device, flat)
            if output:
                tag_outputs(outputs, output, keep)
            result = outputs[0] if plan.is_single else op.pack(outputs, plan.sizes)
            return result
    if on:
        with tf.device(device):
            result = _bind_and_run(op, ctx, values, held, device, signature)
    else:
        result = _bind_and_run(op, ctx, values, held, device, signature)
    return result


def _describe(values: Sequence[Any], key: list[Any], flat: list[Any], keep: list[Any]) -> bool:
    """Adds what a Repeat depends on to `key`. False unless all are tensors, scalars or lists."""
    for value in values:
        kind = type(value)
        if kind is EagerTensor:
            key.append(dtype := eager_dtype(value))
            if dtype in HANDLES and (tag := getattr(value, TAG, None)):
                key.append(tag[:3])
                if tag.keep:
                    keep.append(tag.keep)
            flat.append(value)
        elif kind in SCALARS:
            key.append(kind)
            flat.append(value)
        elif (kind is list or kind is tuple) and (not value or type(value[0]) is EagerTensor):
            key.append((kind, len(value)))
            if not _describe(value, key, flat, keep):
                return False
        else:
            return False
    return True


def _bind_and_run(
    op: Op[Any], ctx: Context, values: Sequence[Any], held: Held, device: str, signature: Any
) -> Any:
    if op.has_refs:
        raise ValueError(
            f"{op.name}: it has ref arguments, which exist only in graphs; build it with `ops`, "
            "or use the op's counterpart for resource variables"
        )
    tf_private.start_eager()
    bound = bind_call(op, held, values, ctx._target)
    inputs = tf_private.flatten_inputs(bound.inputs)
    key: tuple[Any, ...] = (op, device, *bound.attrs)
    if op.makes_dataset and op.takes_resources:
        # TensorFlow runs an op where its resources are, and a dataset's plan fixes the device.
        key += tuple([tensor.device for tensor in inputs if eager_dtype(tensor) == RESOURCE])
        bound.repeatable = False
    plan = ctx._plans.get(key)
    if plan is None:
        plan = Plan(op, bound.attrs)
        if bound.reusable and not plan.needs_function:
            ctx._plans.put(key, plan)
    outputs = plan.run(device, inputs)
    if bound.output:
        tag_outputs(outputs, bound.output, bound.keep)
    if bound.on_success:
        bound.on_success()
    if signature and bound.repeatable and not plan.needs_function:
        _remember(ctx, signature, bound, plan)
    return outputs[0] if plan.is_single else op.pack(outputs, plan.sizes)


def _remember(ctx: Context, signature: Any, bound: Call, plan: Plan) -> None:
    scalars = []
    given: list[Any] = []
    for arg, value in zip(bound.op.inputs, bound.values, strict=True):
        if not arg.is_list and isinstance(value, (list, tuple)):
            return  # The list was packed into one tensor.
        given += [(arg, item) for item in value] if arg.is_list else [(arg, value)]
    for position, tensor in enumerate(tf_private.flatten_inputs(bound.inputs)):
        arg, value = given[position]
        if value is not tensor:
            # A large int is int64 by its size alone, so it says nothing of the next int.
            is_large = not arg.dtype and type(value) is int and abs(value) >= 2**31
            if is_large or type(value) not in SCALARS:
                return
            scalars.append((position, eager_dtype(tensor)))
    ctx._repeats.put(signature, Repeat(plan, scalars, bound.output))


@lru_cache(maxsize=256)
def _merged_device(enclosing: str, requested: str) -> str:
    with tf.device(requested):
        return eager_device() or ""


def _call_in_graph(op: Op[Any], values: Sequence[Any], held: Held, device: str) -> Any:
    """Inside `tf.function` an eager call adds its op to the function, as TensorFlow's own do."""
    scope = Scope(tf.compat.v1.get_default_graph())
    created: Any = build(op, scope.with_device(device) if device else scope, values, held)
    return op.pack(created.outputs, sizes(op.outputs, created.get_attr))

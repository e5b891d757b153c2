"""Runs ops eagerly."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import tf_private
from .binding import bind_call
from .context import Context
from .convert import RESOURCE
from .elements import tag_outputs
from .errors import blame, wrong_type
from .graph import build
from .opdef import Held, Op, Result, sizes
from .plans import make_plan
from .repeats import remember
from .scope import Scope
from .tf_private import EagerTensor, OpError, Unsuited, eager_dtype, tf

_default_context = Context()
# A repeat raises these before it runs anything. Binding then tells what is amiss, if anything is.
_NOT_REPEATED = (KeyError, AttributeError, TypeError, ValueError, Unsuited)


def call(
    op: Op[Result], ctx: Context | None, values: Sequence[Any], held: Held, device: str = ""
) -> Result:
    """Runs `op` with `values` as its inputs, on `device` if one is given.

    Some ops take only ten microseconds, so each line on the way to a repeated call counts.
    """
    key: Any = op if held is op.unset else (op, held)
    for value in values:
        if type(value) is not EagerTensor:
            key = (key, *map(type, values))
            break
    if ctx is None:
        ctx = _default_context
    try:
        if not (device or ctx._device):
            return ctx._repeats[key](values)  # type: ignore[no-any-return]
    except _NOT_REPEATED:
        pass
    except OpError as error:
        raise _find_mistake(op, ctx, values, held) or error from None
    if not isinstance(ctx, Context):
        raise blame(wrong_type("a Context as the first argument", ctx), op.name)
    if device or ctx._device:
        with tf.device(device or ctx._device):
            return call(op, ctx._without_device(), values, held)
    return _bind_and_run(op, ctx, values, held, key)  # type: ignore[no-any-return]


def _find_mistake(op: Op[Any], ctx: Context, values: Sequence[Any], held: Held) -> Exception | None:
    try:
        bind_call(op, held, values, ctx._target)
    except (TypeError, ValueError) as error:
        return error
    return None


def _bind_and_run(op: Op[Any], ctx: Context, values: Sequence[Any], held: Held, key: Any) -> Any:
    device = tf_private.eager_device()
    if device is None:
        # Inside `tf.function` the op is added to the function, as TensorFlow's own are.
        created: Any = build(op, Scope(tf.compat.v1.get_default_graph()), values, held)
        return op.pack(created.outputs, sizes(op.outputs, created.get_attr))
    if op.has_refs:
        raise ValueError(
            f"{op.name}: it has ref arguments, which exist only in graphs; build it with `ops`, "
            "or use the op's counterpart for resource variables"
        )
    tf_private.start_eager()
    bound = bind_call(op, held, values, ctx._target)
    plan_key: tuple[Any, ...] = (op, device, *bound.attrs)
    if op.makes_dataset:
        # TensorFlow runs an op where its resources are, and a dataset's plan fixes the device.
        for index in op.resource_slots:
            plan_key += (bound.read(_resource_devices, index),)
    plan = ctx._plans.get(plan_key)
    if plan is None:
        plan = make_plan(op, bound.attrs, bound.inputs)
        if bound.reusable and plan.is_reusable:
            ctx._plans.put(plan_key, plan)
    result = plan.run(bound.inputs)
    if bound.output:
        tag_outputs(result, bound.output, bound.keep)
    if bound.on_success:
        bound.on_success()
    if bound.repeatable and plan.is_repeatable:
        remember(ctx._tree, key, bound, values, plan)
    return result


def _resource_devices(value: Any) -> tuple[str, ...]:
    tensors = value if isinstance(value, (list, tuple)) else [value]
    return tuple(
        [t.device for t in tensors if type(t) is EagerTensor and eager_dtype(t) == RESOURCE]
    )

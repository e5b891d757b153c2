"""Runs ops eagerly."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import tf_private
from .binding import bind_call
from .context import Context
from .elements import tag_outputs
from .errors import blame, wrong_type
from .graph import build
from .opdef import Held, Op, Result, sizes
from .plans import Plan, resource_devices
from .scope import Scope
from .tf_private import OpError, Unsuited, flatten_inputs, tf

_default_context = Context()
_NONE: dict[Any, Any] = {}  # The matchers of a call that has yet to enter its device block.


def call(
    op: Op[Result], ctx: Context | None, values: Sequence[Any], held: Held, device: str = ""
) -> Result:
    """Runs `op` with `values` as its inputs, on `device` if one is given.

    Some ops take only ten microseconds, so each step on the way to a repeated call counts.
    TensorFlow notes the line of every frame, which takes longer the further down that line is.
    """
    if ctx is None:
        ctx = _default_context
    try:
        run, argument = (_NONE if device else ctx._matchers)[op](values, held)
    except (AttributeError, KeyError, Unsuited):
        pass
    else:
        try:
            return run(argument)  # type: ignore[no-any-return]
        except Unsuited:
            pass
        except OpError as error:
            raise _find_mistake(op, ctx, values, held) or error from None
    if not isinstance(ctx, Context):
        raise blame(wrong_type("a Context as the first argument", ctx), op.name)
    if device or ctx._device:
        with tf.device(device or ctx._device):
            return call(op, ctx._without_device(), values, held)
    return _bind_and_run(op, ctx, values, held)  # type: ignore[no-any-return]


def _find_mistake(op: Op[Any], ctx: Context, values: Sequence[Any], held: Held) -> Exception | None:
    try:
        bind_call(op, held, values, ctx._target)
    except (TypeError, ValueError) as error:
        return error
    return None


def _bind_and_run(op: Op[Any], ctx: Context, values: Sequence[Any], held: Held) -> Any:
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
    key: tuple[Any, ...] = (op, *bound.attrs)
    if op.makes_dataset:
        # TensorFlow runs an op where its resources are, and a dataset's plan fixes the device.
        key += (device, *[bound.read(resource_devices, index) for index in op.resource_slots])
    tensors = flatten_inputs(bound.inputs)
    plan = ctx._plans.get(key)
    if plan is None:
        plan = Plan(op, bound.attrs)
        result = plan.run(tensors)
        if bound.reusable and plan.is_reusable:
            ctx._plans.put(key, plan)
    else:
        # Preparing for more costs as much as a few calls, so it waits for this sign of them.
        result = plan.run(tensors)
        if not plan.is_quick:
            plan.quicken(tensors, result)
        if bound.repeatable:
            from .repeats import remember  # Late, to keep the import short.

            remember(ctx._repeats, bound, values, plan)
    if bound.output:
        tag_outputs(result, bound.output, bound.keep + bound.functions)
    if bound.on_success:
        bound.on_success(values, tensors)
    return result

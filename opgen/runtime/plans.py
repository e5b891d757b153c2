"""An op with its attrs settled, ready to be executed eagerly again and again."""

from __future__ import annotations

import uuid
import weakref
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from . import tf_private
from .attrs import UNSET
from .opdef import Op, total
from .skew import lacking_attrs
from .tf_private import (
    FunctionDef,
    Runner,
    Tensor,
    flatten_inputs,
    recording_is_off,
    run_op,
)

# Registering a function costs about as much as the next two plain calls would.
_CALLS_BEFORE_FUNCTION = 2


def make_plan(op: Op[Any], held: Sequence[Any], inputs: Sequence[Any]) -> Plan:
    if any(held[index] is not UNSET for index in op.tensor_attrs):
        return TensorAttrPlan(op, held, inputs)
    if None in held:
        return FlatPlan(op, held, inputs)
    return (DatasetPlan if op.makes_dataset else Plan)(op, held, inputs)


class Plan:
    """Runs the op itself. TensorFlow infers again the attrs that the inputs determine."""

    is_reusable = True
    is_repeatable = True  # Whether a call is worth filing for `repeats`.

    def __init__(self, op: Op[Any], held: Sequence[Any], inputs: Sequence[Any]) -> None:
        self._op, self._held, self._name = op, held, op.name
        self._result = op.result if len(op.outputs) > 1 else None
        pairs = zip(op.inputs, inputs, strict=True)
        filled = [arg for arg, value in pairs if not arg.is_list or value]
        self._inferred = {name for arg in filled for name in arg.attr_names}
        # TensorFlow fills in every default but those that it needs to lay out the outputs.
        self._attrs = self._flat_attrs(op.output_attrs)
        self._all_attrs: tuple[Any, ...] | None = None

    def run(self, inputs: Sequence[Any]) -> Any:
        """Takes a tensor or a list of them for each input, and returns the call's result."""
        if recording_is_off():
            outputs = run_op(self._name, inputs, self._attrs)
        else:
            if self._all_attrs is None:  # Gradient functions read defaults too.
                self._all_attrs = self._flat_attrs(self._op.attr_index)
            outputs = run_op(self._name, inputs, self._all_attrs)
        return outputs if self._result is None else self._result(*outputs)

    def runner(self) -> Runner:
        """Like `run` and quicker, but it takes no variables, and lists only as they were."""
        op, sizes = self._op, self._op.output_sizes(self._held)
        has_lists = op.has_list_inputs
        # On this route TensorFlow infers nothing once there is a list among the inputs.
        attrs = self._flat_attrs(op.output_attrs, with_inferred=has_lists)
        pack: Runner | None = partial(op.pack, lengths=sizes)
        if len(sizes) == 1:
            pack = None if sizes[0] is None else list
        return tf_private.quick_runner(op.name, attrs, total(sizes), has_lists, pack, self.run)

    def _flat_attrs(
        self, defaulted: Collection[str], with_inferred: bool = False
    ) -> tuple[Any, ...]:
        op, held = self._op, list(self._held)
        for index, attr in enumerate(op.attrs):
            if (attr.name in self._inferred and not with_inferred) or index in op.tensor_attrs:
                held[index] = UNSET
            elif held[index] is UNSET and attr.name in defaulted:
                is_known = index not in lacking_attrs(op) and attr.name not in op.functions
                held[index] = attr.default if is_known else UNSET
        return op.eager_attrs(held)

    def _register(self, inputs: list[Tensor]) -> str:
        """Registers a function of this one op, for as long as the plan lives."""
        op, function = self._op, FunctionDef()
        node = function.node_def.add(name=op.name.replace(">", "_"), op=op.name)
        signature = function.signature
        signature.name = name = f"opgen_{node.name}_{uuid.uuid4().hex}"
        signature.is_stateful = op.stateful
        for attr, value in zip(op.attrs, self._held, strict=True):
            if value is not UNSET:
                node.attr[attr.name].CopyFrom(attr.to_proto(value))
        for index, tensor in enumerate(inputs):
            signature.input_arg.add(name=f"in{index}", type=tensor.dtype.as_datatype_enum)
            node.input.append(f"in{index}")
        for arg, size in zip(op.outputs, op.output_sizes(self._held), strict=True):
            dtypes: Any = arg.dtype or op.value(self._held, arg.type_attr or arg.type_list_attr)
            for index in range(total([size])):
                dtype = dtypes[index] if arg.type_list_attr else dtypes
                result = signature.output_arg.add(name=f"out{len(function.ret)}", type=dtype)
                function.ret[result.name] = f"{node.name}:{arg.name}:{index}"
        if not op.outputs:
            signature.control_output.append("ran")
            function.control_ret["ran"] = node.name
        weakref.finalize(self, tf_private.add_function(function)).atexit = False
        return name


class DatasetPlan(Plan):
    """TensorFlow builds a dataset op's kernel anew on every call, but keeps that of a function.

    So a dataset op that is called repeatedly runs as a function, on the device that TensorFlow
    chose for the op.
    """

    is_repeatable = False  # Until a second call shows that there may be more.
    _calls = 0
    _function: tuple[str, str] | None = None  # Its name and its device.

    def run(self, inputs: Sequence[Any]) -> Any:
        if self._function:
            return self.runner()(inputs)
        handle = super().run(inputs)
        self._calls += 1
        self.is_repeatable = self._calls >= _CALLS_BEFORE_FUNCTION
        if self.is_repeatable and "/device:CPU:" in handle.device:
            self._function = self._register(flatten_inputs(inputs)), handle.device
        return handle

    def runner(self) -> Runner:
        if not self._function:
            return super().run
        # Where the function fails, the op itself fails the same way with a message that names it.
        return tf_private.function_runner(*self._function, self._op.has_list_inputs, super().run)


class FlatPlan(Plan):
    """Passes flat inputs and every attr. The usual route takes an unknown rank for no value."""

    is_repeatable = False  # It would record one dtype's attrs for another's gradient.

    def run(self, inputs: Sequence[Any]) -> Any:
        device = tf_private.eager_device() or ""
        op, flat, sizes = self._op, flatten_inputs(inputs), self._op.output_sizes(self._held)
        name, attrs = self._callee(flat)
        outputs = tf_private.run_function(name, device, flat, attrs, total(sizes))
        if not recording_is_off() and outputs:
            tf_private.record_gradient(op.name, flat, op.gradient_attrs(self._held), outputs)
        return op.pack(outputs, sizes)

    def _callee(self, inputs: list[Tensor]) -> tuple[str, tuple[Any, ...]]:
        return self._name, self._flat_attrs(self._op.output_attrs, with_inferred=True)


class TensorAttrPlan(FlatPlan):
    """Eager execution cannot pass a tensor attr to an op, but a function can."""

    is_reusable = False  # The tensor may be large.

    def _callee(self, inputs: list[Tensor]) -> tuple[str, tuple[Any, ...]]:
        return self._register(inputs), ()

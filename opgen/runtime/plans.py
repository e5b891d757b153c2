"""An op with all its attrs settled, ready to be executed eagerly again and again."""

from __future__ import annotations

import uuid
import weakref
from collections.abc import Sequence
from typing import Any

from . import tf_private
from .attrs import UNSET
from .opdef import Op, total
from .tf_private import FunctionDef, Tensor, execute, recording_is_off, tf

# Registering a function costs about as much as the next two plain calls would.
_CALLS_BEFORE_FUNCTION = 2
_INLINE = ("executor_type", "SINGLE_THREADED_EXECUTOR")


class Plan:
    """Runs one op. The result is its flat outputs.

    TensorFlow builds a dataset op's kernel anew on every call, but keeps that of a function.
    So a dataset op that is called repeatedly is wrapped in a function of that one node.
    """

    def __init__(self, op: Op[Any], held: Sequence[Any]) -> None:
        self.op = op
        self.held = held
        self.attrs = op.eager_attrs(held)
        self.sizes = op.output_sizes(held)
        self.count = total(self.sizes)
        self.is_single = self.sizes == [None]
        # Eager execution cannot pass a tensor attr; a function can.
        self.needs_function = op.has_tensor_attrs and any(
            attr.kind.field == "tensor" and value is not UNSET
            for attr, value in zip(op.attrs, held, strict=True)
        )
        self.is_plain = not (op.makes_dataset or self.needs_function)
        self._calls = 0
        self._function = ""
        self._device = ""

    def run(self, device: str, inputs: list[Tensor]) -> list[Tensor]:
        if self.is_plain:
            outputs = execute(self.op.name, device, inputs, self.attrs, self.count)
        elif self.needs_function:
            outputs = execute(
                self._function or self._register(inputs), device, inputs, (), self.count
            )
        else:
            outputs = self._make_dataset(device, inputs)
        if not recording_is_off() and outputs:
            attrs = self.op.gradient_attrs(self.held)
            tf_private.record_gradient(self.op.name, inputs, attrs, outputs)
        return outputs

    def _make_dataset(self, device: str, inputs: list[Tensor]) -> list[Tensor]:
        if self._device and not tf_private.has_callbacks():
            try:
                return execute(
                    self._function or self._register(inputs), self._device, inputs, _INLINE, 1
                )
            except tf.errors.OpError:
                pass  # The op itself fails the same way below, with a message that names it.
        outputs = execute(self.op.name, device, inputs, self.attrs, 1)
        self._calls += 1
        if self._calls == _CALLS_BEFORE_FUNCTION and outputs[0].device.count("/device:CPU:"):
            self._device = outputs[0].device  # The function goes where TensorFlow put the op.
        return outputs

    def _register(self, inputs: list[Tensor]) -> str:
        op = self.op
        function = FunctionDef()
        signature = function.signature
        signature.name = name = f"opgen_{op.name.replace('>', '_')}_{uuid.uuid4().hex}"
        signature.is_stateful = op.stateful
        node = function.node_def.add(name=op.name.replace(">", "_"), op=op.name)
        for attr, value in zip(op.attrs, self.held, strict=True):
            if value is not UNSET:
                node.attr[attr.name].CopyFrom(attr.to_proto(value))
        for index, tensor in enumerate(inputs):
            signature.input_arg.add(name=f"in{index}", type=tensor.dtype.as_datatype_enum)
            node.input.append(f"in{index}")
        for arg, size in zip(op.outputs, self.sizes, strict=True):
            dtypes: Any = arg.dtype or op.value(self.held, arg.type_attr or arg.type_list_attr)
            for index in range(total([size])):
                dtype = dtypes[index] if arg.type_list_attr else dtypes
                result = signature.output_arg.add(name=f"out{len(function.ret)}", type=dtype)
                function.ret[result.name] = f"{node.name}:{arg.name}:{index}"
        if not op.makes_dataset:
            signature.control_output.append("ran")
            function.control_ret["ran"] = node.name
        weakref.finalize(self, tf_private.add_function(function)).atexit = False
        self._function = name
        return name

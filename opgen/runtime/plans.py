"""An op with its attrs settled, ready to be executed eagerly again and again."""

from __future__ import annotations

import hashlib
import weakref
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from . import tf_private
from .attrs import UNSET
from .convert import RESOURCE
from .opdef import Op, sizes, total
from .skew import lacking_attrs
from .tf_private import EagerTensor, FunctionDef, Runner, Tensor, eager_dtype

_MAX_OUTPUTS = 2**31 - 1
# The functions whose kernels TensorFlow keeps for good. None of them refers to a user's function.
_inlined: set[tuple[str, str]] = set()
_MAX_INLINED = 256


class Plan:
    """`run` takes the flat input tensors, and returns the call's result."""

    def __init__(self, op: Op[Any], held: Sequence[Any]) -> None:
        self._op, self._held = op, held
        self._lengths = op.output_sizes(held)
        if (count := total(self._lengths)) > _MAX_OUTPUTS:
            raise ValueError(f"{op.name}: its attrs ask for {count} outputs")
        self.is_quick = False
        # A tensor attr may be large.
        self.is_reusable = not _has_tensor_attrs(op, held)
        # No runner refers to its plan: a cycle would delay freeing a dropped context's functions.
        self.run: Runner = partial(_run, op, held, self._lengths)

    def quicken(self, tensors: list[Tensor], result: Any) -> None:
        """Prepares for more calls like the one that took `tensors` and gave `result`.

        TensorFlow builds a dataset op's kernel anew on every call, but keeps that of a function.
        So from now on such an op runs as a function, on the device that was chosen for the op.
        """
        op, held, lengths = self._op, self._held, self._lengths
        pack: Runner | None = partial(op.pack, lengths=lengths)
        if lengths == [None]:
            pack = None
        elif len(lengths) == 1:
            pack = list
        elif not lengths:
            pack = _nothing
        elif set(lengths) == {None}:
            pack = op.result._make  # type: ignore[attr-defined]
        # TensorFlow infers type attrs from the inputs, but not once there is a list among them.
        inferred = () if op.has_list_inputs else {arg.type_attr for arg in op.inputs}
        callee = tf_private.Callee(op.name, _attrs(op, held, inferred))
        function = None
        if op.makes_dataset and "/device:CPU:" in result.device:
            function = _function(op, held, tensors)
            callee = _function_callee(op, function, result.device)
        recorded = op.name, op.gradient_attrs(held)
        run = tf_private.quick_runner(callee, total(lengths), recorded, pack, self.run)
        if function is not None:
            weakref.finalize(run, tf_private.add_function(function)).atexit = False
        self.run, self.is_quick = run, True

    def variable_runner(self) -> Runner | None:
        """Like `run`, for inputs that are grouped by argument and have variables among them."""
        op, held = self._op, self._held
        if None in held:  # That route takes an unknown rank for no value.
            return None
        pairs = zip(op.inputs, sizes(op.inputs, partial(op.value, held)), strict=True)
        inferred = {name for arg, size in pairs if size != 0 for name in arg.attr_names}
        # Gradient functions read defaults too.
        attrs = _attrs(op, held, inferred, op.attr_index.keys() - op.functions)
        result = op.result if len(op.outputs) > 1 else None
        return tf_private.variable_runner(op.name, attrs, result)


def _nothing(outputs: list[Tensor]) -> None:
    return None


def _function_callee(op: Op[Any], function: Any, device: str) -> tf_private.Callee:
    """Inlining halves the time of a call, but its memory is never returned, so it is rationed."""
    key = function.signature.name, device
    if not op.functions and len(_inlined) < _MAX_INLINED:
        _inlined.add(key)
    choose = tf_private.inlined_callee if key in _inlined else tf_private.function_callee
    return choose(function, device)


def resource_devices(value: Any) -> tuple[str, ...]:
    """Where the resources are, of an input that is a tensor or a list of them."""
    tensors = value if isinstance(value, (list, tuple)) else [value]
    return tuple(
        [t.device for t in tensors if type(t) is EagerTensor and eager_dtype(t) == RESOURCE]
    )


def _has_tensor_attrs(op: Op[Any], held: Sequence[Any]) -> bool:
    return any(held[index] is not UNSET for index in op.tensor_attrs)


def _run(op: Op[Any], held: Sequence[Any], lengths: list[int | None], tensors: list[Tensor]) -> Any:
    if not _has_tensor_attrs(op, held):
        outputs = tf_private.run_op(op.name, tensors, _attrs(op, held), total(lengths))
    else:
        # Eager execution cannot pass a tensor attr to an op, but a function can.
        function = _function(op, held, tensors)
        remove = tf_private.add_function(function)
        try:
            outputs = tf_private.run_op(function.signature.name, tensors, (), total(lengths))
        finally:
            remove()
    if outputs and not tf_private.recording_is_off():
        tf_private.record_gradient(op.name, tensors, op.gradient_attrs(held), outputs)
    return op.pack(outputs, lengths)


def _attrs(
    op: Op[Any], held: Sequence[Any], inferred: Collection[str] = (), defaults: Collection[str] = ()
) -> tuple[Any, ...]:
    """The attrs that are set but not `inferred`, and the `defaults` of the others.

    TensorFlow fills in every default but those that it needs to lay out the outputs.
    """
    sent = list(held)
    for index, attr in enumerate(op.attrs):
        if attr.name in inferred:
            sent[index] = UNSET
        elif sent[index] is UNSET and (attr.name in op.output_attrs or attr.name in defaults):
            sent[index] = UNSET if index in lacking_attrs(op) else attr.default
    return op.eager_attrs(sent)


def _function(op: Op[Any], held: Sequence[Any], tensors: list[Tensor]) -> Any:
    """A FunctionDef of this one op. Equal ones share a name, and TensorFlow counts their users."""
    function = FunctionDef()
    node = function.node_def.add(name=op.name.replace(">", "_"), op=op.name)
    signature = function.signature
    signature.is_stateful = op.stateful
    for attr, value in zip(op.attrs, held, strict=True):
        if value is not UNSET:
            node.attr[attr.name].CopyFrom(attr.to_proto(value))
    for index, tensor in enumerate(tensors):
        signature.input_arg.add(name=f"in{index}", type=tensor.dtype.as_datatype_enum)
        node.input.append(f"in{index}")
    for arg, size in zip(op.outputs, op.output_sizes(held), strict=True):
        dtypes: Any = arg.dtype or op.value(held, arg.type_attr or arg.type_list_attr)
        for index in range(total([size])):
            dtype = dtypes[index] if arg.type_list_attr else dtypes
            result = signature.output_arg.add(name=f"out{len(function.ret)}", type=dtype)
            function.ret[result.name] = f"{node.name}:{arg.name}:{index}"
    if not op.outputs:
        signature.control_output.append("ran")
        function.control_ret["ran"] = node.name
    digest = hashlib.sha256(function.SerializeToString(deterministic=True)).hexdigest()
    signature.name = f"opgen_{node.name}_{digest[:32]}"
    return function

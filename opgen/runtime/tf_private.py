"""Every use of TensorFlow's private API. The rest of the runtime goes through this module."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

# TensorFlow ships no types, and its third-party stubs cover little of what is used here.
tf: Any = import_module("tensorflow")
Tensor: TypeAlias = Any
Graph: TypeAlias = Any
Operation: TypeAlias = Any
Runner: TypeAlias = Callable[[Any], Any]
Dims: TypeAlias = "tuple[int | None, ...] | None"


def _module(name: str) -> Any:
    return import_module(f"tensorflow.python.{name}")


_c_api = _module("client.pywrap_tf_session")
_callbacks = _module("framework.op_callbacks")
_context = _module("eager.context")
_core = _module("eager.core")
_datasets = _module("data.ops.dataset_ops")
_execute = _module("eager.execute")
_nest = _module("data.util.nest")
_ops = _module("framework.ops")
_registry = _module("framework.op_def_registry")
_stack = _module("util.tf_stack")
_structure = _module("data.util.structure")
_tfe = _module("pywrap_tfe")
_variables = _module("ops.resource_variable_ops")

AttrValue: Any = import_module("tensorflow.core.framework.attr_value_pb2").AttrValue
FunctionDef: Any = import_module("tensorflow.core.framework.function_pb2").FunctionDef
ConcreteFunction: Any = tf.types.experimental.ConcreteFunction
PolymorphicFunction: Any = tf.types.experimental.PolymorphicFunction
CompositeTensor: Any = tf.__internal__.CompositeTensor
FuncGraph: Any = tf.__internal__.FuncGraph
EagerTensor: Any = _ops.EagerTensor
ResourceVariable: Any = _variables.ResourceVariable
SymbolicTensor: Any = _ops.SymbolicTensor

registered_op: Callable[[str], Any] = _registry.get

# Tensors and tf.data structures

eager_dtype: Callable[[Tensor], int] = EagerTensor._datatype_enum
flatten: Callable[[Any], list[Any]] = _nest.flatten
pack: Callable[[Any, Sequence[Any]], Any] = _nest.pack_sequence_as
flat_specs: Callable[[Any], list[Any]] = _structure.get_flat_tensor_specs
spec_of: Callable[[Any], Any] = _structure.type_spec_from_value
to_components: Callable[[Any, Any], list[Tensor]] = _structure.to_tensor_list
to_batched_components: Callable[[Any, Any], list[Tensor]] = _structure.to_batched_tensor_list
from_components: Callable[[Any, Any], Any] = _structure.from_compatible_tensor_list
with_batched_components: Callable[[Any], Any] = _datasets.normalize_to_dense


def dims_of(tensor: Tensor) -> Dims:
    dims: Dims = tensor._shape_tuple() if type(tensor) is EagerTensor else tensor.shape._dims
    return dims


def can_batch(spec: Any) -> bool:
    return hasattr(spec, "_batch")


def batch_spec(spec: Any, size: int | None) -> Any:
    return spec._batch(size)


def unbatch_spec(spec: Any) -> Any:
    return spec._unbatch()


def optional_content(spec: Any) -> Any:
    return spec._element_spec


def iterator_handle(iterator: Any) -> Tensor:
    return iterator._iterator_resource


def variable_handle(variable: Any) -> Tensor:
    _variables.variable_accessed(variable)
    return variable.handle


def as_ref(variable: Any) -> Tensor:
    return _ops.convert_to_tensor(variable, as_ref=True)


# Functions


def trace_data_function(body: Callable[..., Any], name: str, specs: Sequence[Any]) -> Any:
    """Traces `body`, marked so that TensorFlow optimizes it as a tf.data function."""
    body.__name__ = name
    attributes = {"_tf_data_function": True}
    function = tf.function(
        body, input_signature=specs, autograph=False, experimental_attributes=attributes
    )
    return function.get_concrete_function()


def with_autograph(function: Callable[..., Any]) -> Any:
    autograph = tf.__internal__.autograph
    return autograph.tf_convert(function, autograph.control_status_ctx())


def captures_of(function: Any) -> list[Tensor]:
    """A ConcreteFunction's `captured_inputs`, sooner where they are plain tensors."""
    captures = [*function._captured_inputs]
    for capture in captures:
        if type(capture) is not EagerTensor:
            return [*function.captured_inputs]
    return captures


def function_signature(name: str, graph: Graph | None) -> Any:
    """The OpDef of the function registered as `name`, or None."""
    while graph is not None:
        if function := graph._get_function(name):
            return function.definition.signature
        if not isinstance(graph, FuncGraph):
            return None
        with graph.as_default():
            if _ops.executing_eagerly_outside_functions() and _context.context().has_function(name):
                break
        graph = graph.outer_graph
    context = _context.context()
    return context.get_function_def(name).signature if context.has_function(name) else None


def function_outputs(graph: Graph, name: str) -> list[Tensor]:
    """The tensors that a function of `graph` returns, in the function's own graph."""
    body = getattr(graph._get_function(name), "graph", None)
    return list(body.outputs) if body is not None else []


def add_function(definition: Any) -> Callable[[], None]:
    """Registers a FunctionDef for eager calls and returns what removes it."""
    context, name = _context.context(), definition.signature.name
    context.add_function_def(definition)
    return lambda: context.remove_function(name)


# Eager execution

eager_mode: Callable[[], Any] = _context.eager_mode
recording_is_off: Callable[[], bool] = _tfe.TFE_Py_TapeSetIsEmpty
record_gradient: Callable[..., None] = _module("eager.backprop").record_gradient
_plain_execute = _execute.quick_execute
OpError: Any = tf.errors.OpError


class Unsuited(Exception):
    """Raised, before anything runs, where an op cannot be run eagerly on the given values."""


class Callee(NamedTuple):
    """What to execute, with alternating names and values of attrs. A function has a device."""

    name: str
    attrs: tuple[Any, ...]
    device: str = ""


def function_callee(definition: Any, device: str) -> Callee:
    """Runs a function on a thread of TensorFlow's pool. Its kernel goes when it is removed."""
    return Callee(definition.signature.name, ("executor_type", b"SINGLE_THREADED_EXECUTOR"), device)


def inlined_callee(definition: Any, device: str) -> Callee:
    """Runs a function on the caller's thread, as TensorFlow does only for single ops.

    It puts the function's body in the op's place, and keeps that kernel until the process ends.
    """
    signature = definition.signature
    takes, gives = (
        [arg.type for arg in args] for args in (signature.input_arg, signature.output_arg)
    )
    return Callee(
        "StatefulPartitionedCall", ("Tin", takes, "Tout", gives, "f", signature.name), device
    )


def eager_device() -> str | None:
    """The device of the enclosing `tf.device` block, or None while a graph is being built."""
    state = (_context._context or _context.context())._thread_local_data
    return state.device_name if state.is_eager else None


def start_eager() -> None:
    _context.ensure_initialized()


def run_op(name: str, tensors: list[Tensor], attrs: tuple[Any, ...], count: int) -> Any:
    """Runs an op or a function in the enclosing `tf.device` block, and tells op callbacks."""
    return _execute.execute(name, count, tensors, attrs, _context._context)


def quick_runner(
    callee: Callee,
    count: int,
    recorded: tuple[str, tuple[Any, ...]],
    pack: Runner | None,
    otherwise: Runner,
) -> Runner:
    """The cheapest way to run `callee` on a list of tensors, for `count` outputs.

    Gradient tapes are told of the op and attrs in `recorded`. `pack` groups the outputs; None
    stands for a single one. `otherwise` serves while op callbacks watch. It also serves where a
    function fails, as the op itself then fails with a message that names it.
    """
    context, execute, record = _context._context, _tfe.TFE_Py_Execute, _tfe.TFE_Py_RecordGradient
    handle, state = context._context_handle, context._thread_local_data
    name, device, (op_name, op_attrs) = callee.name, callee.device, recorded
    attrs = tuple(item if index % 2 else item.encode() for index, item in enumerate(callee.attrs))

    def run(tensors: list[Tensor]) -> Any:
        if state.is_eager and _execute.execute is _plain_execute and _context._context is context:
            try:
                outputs = execute(handle, device or state.device_name, name, tensors, attrs, count)
            except TypeError:  # Not all of `tensors` are.
                raise Unsuited from None
            except OpError:
                if not device:
                    raise
            else:
                if not recording_is_off() and count:
                    record(op_name, tensors, op_attrs, outputs[:], None)
                return outputs[0] if pack is None else outputs if pack is list else pack(outputs)
        if eager_device() is None or not {EagerTensor}.issuperset(map(type, tensors)):
            raise Unsuited
        return otherwise(tensors)

    return run


def variable_runner(name: str, attrs: tuple[Any, ...], result: Callable[..., Any] | None) -> Runner:
    """Runs an op as tf.raw_ops does, which is the cheapest way to read variables for it.

    The runner takes a tensor, a variable or a list of them for each input, and infers what attrs
    it can from them. `result` makes a named tuple of several outputs.
    """
    context, execute = _context._context, _tfe.TFE_Py_FastPathExecute
    state, head = context._thread_local_data, (context, name, None)

    def run(inputs: tuple[Any, ...]) -> Any:
        if not state.is_eager or _context._context is not context:
            raise Unsuited
        try:
            outputs = execute(*head + inputs + attrs)
        except _core._FallbackException:
            raise Unsuited from None
        except _core._NotOkStatusException as error:
            raise _core._status_to_exception(error) from None
        return outputs if result is None else result(*outputs)

    return run


# Graph building

_PLAIN_GRAPHS = (tf.Graph._create_op_internal, FuncGraph._create_op_internal)
_NO_LOCK = nullcontext()


def graph_being_built() -> Graph | None:
    """The graph of the enclosing `tf.function` or `as_default` block."""
    stack = _ops._default_graph_stack.stack
    return stack[-1] if stack and eager_device() is None else None


def create_op(
    graph: Graph,
    op_type: str,
    name: str,
    inputs: Sequence[Any],
    attrs: Sequence[tuple[str, bytes]],
    device: str = "",
    after: Sequence[Operation] = (),
    refs: Sequence[Tensor] = (),
) -> Operation:
    """Adds an op under a name that is already unique.

    `inputs` has a tensor or a list for each argument, and `attrs` has serialized AttrValues.
    Graphs that customize op creation get it their own way; others go straight to the C API.
    """
    is_function = graph.building_function
    if (
        refs
        or type(graph)._create_op_internal not in _PLAIN_GRAPHS
        or graph._control_flow_context is not None
        or (is_function and graph.capture_by_value)
        or _execute.execute is not _plain_execute
    ):
        return _create_op_in_python(graph, op_type, name, inputs, attrs, device, after, refs)

    graph._check_not_finalized()
    if is_function:
        inputs = [
            [_capture(graph, t) for t in item] if type(item) is list else _capture(graph, item)
            for item in inputs
        ]
    producers = [tensor._op for tensor in flatten_inputs(inputs)]
    if controllers := graph._control_dependencies_stack:
        inherited = graph._control_dependencies_for_inputs(set(producers))
        after = list(dict.fromkeys([*after, *inherited]))
    # The lock keeps a Session from seeing a half-made op, and no Session runs a function's graph.
    with _NO_LOCK if is_function else graph._mutation_lock():
        with graph._c_graph.get() as c_graph:
            description = _c_api.TF_NewOperation(c_graph, op_type, name)
        if device:
            _c_api.TF_SetDevice(description, device)
        for item in inputs:
            if type(item) is list:
                _c_api.TF_AddInputList(description, [t._as_tf_output() for t in item])
            else:
                _c_api.TF_AddInput(description, item._as_tf_output())
        for control in after:
            _c_api.TF_AddControlInput(description, control._c_op)
        for key, value in attrs:
            _c_api.TF_SetAttrValueProto(description, key, value)
        try:
            c_op = _c_api.TF_FinishOperation(description)
        except tf.errors.InvalidArgumentError as error:
            raise ValueError(f"{op_type}: {error.message}") from None
        _c_api.TF_SetOpStackTrace(c_op, _stack.extract_stack(stacklevel=3))
        op = _ops.Operation._from_c_op(c_op, graph)
        op._original_op = graph._default_original_op
        for producer in producers:
            if producer._control_flow_context is not None:  # It is inside a v1 cond or loop.
                op._control_flow_post_processing()
                break
        if controllers or _is_in_a_block(graph):
            graph._create_op_helper(op)
    return op


def _is_in_a_block(graph: Graph) -> Any:
    """Whether a `tf.device` block, or any other that changes new ops, is open."""
    return (
        graph._device_function_stack._stack
        or graph._colocation_stack._stack
        or graph._attr_scope_map
        or graph._op_to_kernel_label_map
        or graph._gradient_function_map
        or graph._gradient_override_map
        or graph._container
    )


def flatten_inputs(inputs: Sequence[Any]) -> list[Tensor]:
    flat: list[Tensor] = []
    for item in inputs:
        if type(item) is list or type(item) is tuple:
            flat += item
        else:
            flat.append(item)
    return flat


def _capture(graph: Graph, tensor: Tensor) -> Tensor:
    if type(tensor) is SymbolicTensor and tensor.graph is graph:
        return tensor
    with graph.as_default():
        return graph.capture(tensor)


def _create_op_in_python(
    graph: Graph,
    op_type: str,
    name: str,
    inputs: Sequence[Any],
    attrs: Sequence[tuple[str, bytes]],
    device: str,
    after: Sequence[Operation],
    refs: Sequence[Tensor],
) -> Operation:
    protos = {key: AttrValue.FromString(value) for key, value in attrs}
    with ExitStack() as blocks:
        blocks.enter_context(graph.as_default())
        blocks.enter_context(graph.control_dependencies(after))
        blocks.enter_context(graph.device(device))
        for ref in refs:
            blocks.enter_context(graph.colocate_with(ref))
        op = graph._create_op_internal(
            op_type, flatten_inputs(inputs), name=f"{name}/", attrs=protos
        )
        if _callbacks.should_invoke_op_callbacks():
            _callbacks.invoke_op_callbacks(
                op_type, tuple(op.inputs), protos, tuple(op.outputs), op_name=name, graph=graph
            )
    return op

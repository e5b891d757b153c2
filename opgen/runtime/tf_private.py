"""Every use of TensorFlow's private API. The rest of the runtime goes through this module."""

from __future__ import annotations

import ctypes
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from functools import cache, lru_cache
from importlib import import_module
from types import FunctionType
from typing import Any, TypeAlias

# TensorFlow ships no types, and its third-party stubs cover little of what is used here.
tf: Any = import_module("tensorflow")
Tensor: TypeAlias = Any
Graph: TypeAlias = Any
Operation: TypeAlias = Any
Dims: TypeAlias = "tuple[int | None, ...] | None"


def _module(name: str) -> Any:
    return import_module(f"tensorflow.python.{name}")


_c_api = _module("client.pywrap_tf_session")
_callbacks = _module("framework.op_callbacks")
_context = _module("eager.context")
_core = _module("eager.core")
_datasets = _module("data.ops.dataset_ops")
_function_context = _module("eager.polymorphic_function.function_context")
_nest = _module("data.util.nest")
_ops = _module("framework.ops")
_registry = _module("framework.op_def_registry")
_stack = _module("util.tf_stack")
_structure = _module("data.util.structure")
_tfe = _module("pywrap_tfe")
_variables = _module("ops.resource_variable_ops")

AttrValue: Any = import_module("tensorflow.core.framework.attr_value_pb2").AttrValue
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
is_nested: Callable[[Any], bool] = _nest.is_nested
pack: Callable[[Any, Sequence[Any]], Any] = _nest.pack_sequence_as
flat_specs: Callable[[Any], list[Any]] = _structure.get_flat_tensor_specs
spec_of: Callable[[Any], Any] = _structure.type_spec_from_value
to_components: Callable[[Any, Any], list[Tensor]] = _structure.to_tensor_list
to_batched_components: Callable[[Any, Any], list[Tensor]] = _structure.to_batched_tensor_list
from_components: Callable[[Any, Any], Any] = _structure.from_compatible_tensor_list
with_batched_components: Callable[[Any], Any] = _datasets.normalize_to_dense


def dtype_of(tensor: Tensor) -> int:
    """The number of a tensor's dtype. That of a ref dtype is its base dtype's plus 100."""
    number: int = eager_dtype(tensor) if type(tensor) is EagerTensor else tensor.dtype._type_enum
    return number % 100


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


def exempt_from_autograph(module: str) -> None:
    """Has AutoGraph call the functions and methods of a module, and its exports, as they are.

    Unlike `do_not_convert`, this adds no frame, and leaves AutoGraph on for the user's callables.
    """
    for value in [*vars(sys.modules[module]).values()]:
        home = value.__module__ if isinstance(value, (type, FunctionType)) else ""
        if f"{home}.".startswith(f"{module}."):
            for member in vars(value).values() if isinstance(value, type) else [value]:
                function = member.__func__ if type(member) is classmethod else member
                if type(function) is FunctionType:
                    function.__dict__["autograph_info__"] = None


def tracing_context() -> Any:
    """What TensorFlow traces a tf.function anew for, besides its arguments: a replica, say."""
    return _function_context.make_function_context()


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


# Eager execution

eager_mode: Callable[[], Any] = _context.eager_mode
recording_is_off: Callable[[], bool] = _tfe.TFE_Py_TapeSetIsEmpty
record_gradient: Callable[..., None] = _module("eager.backprop").record_gradient
execute: Callable[..., Any] = _tfe.TFE_Py_FastPathExecute
"""The entry point of tf.raw_ops. It reads variables, tells tapes and op callbacks, and groups the
outputs. It takes a context, the op's name, None, each input, then the attrs' names and values."""
FAILURES: tuple[type[Exception], ...] = _core._NotOkStatusException, _core._FallbackException


def explained(failure: Exception, op_name: str) -> Exception:
    """The public error for one that `execute` raised."""
    if isinstance(failure, _core._FallbackException):
        return ValueError(f"{op_name}: {failure}")
    error: Exception = _core._status_to_exception(failure)
    return error


def eager_context() -> Any:
    """TensorFlow's eager context, ready for use, or None while a graph is being built."""
    context = _context._context or _context.context()
    if not context._thread_local_data.is_eager:
        return None
    if not context._initialized:
        context.ensure_initialized()
    return context


# The second eager context. TensorFlow's own wraps each op in a function, and for a dataset op does
# so anew on every call. This one runs the bare kernel, twenty times as fast.

_HOST = "/job:localhost/replica:0/task:0/device:CPU:0"
_ENTRY_POINTS = """
    TFE_ContextAddFunctionDef TFE_ContextOptionsSetConfig TFE_ContextOptionsSetRunEagerOpAsFunction
    TFE_ContextRemoveFunction TFE_DeleteContextOptions TFE_NewContext TFE_NewContextOptions
    TFE_Py_Execute
"""
_lent: weakref.WeakKeyDictionary[Any, bool] = weakref.WeakKeyDictionary()


def run_bare(
    name: str, inputs: Sequence[Any], attrs: tuple[Any, ...], functions: Sequence[Any]
) -> Tensor | None:
    """Makes a dataset in the second context. None if the call belongs in TensorFlow's own."""
    tensors = flatten_inputs(inputs)
    if (bare := _second_context()) and _may_leave(_context._context, tensors, functions):
        try:
            return _tfe.TFE_Py_Execute(bare, "", name, tensors, attrs, 1)[0]
        except FAILURES as error:
            raise explained(error, name) from None
    return None


def _may_leave(main: Any, tensors: list[Tensor], functions: Sequence[Any]) -> bool:
    state = main._thread_local_data
    if (
        state.device_name not in ("", _HOST)
        or state.op_callbacks
        or not recording_is_off()
        or main._log_device_placement
        or main._server_def is not None
        or main._collective_ops_server_def is not None
    ):
        return False
    for tensor in tensors:
        # The first tells where a resource is, and the second where any other value is.
        if tensor.device != _HOST or tensor.backing_device != _HOST:
            return False
    for function in functions:
        if function is None:  # It was given by name, and the name may pass to another function.
            return False
        if function not in _lent:
            _lent[function] = _lend(function, main)
        if not _lent[function]:
            return False
    return True


@cache
def _second_context() -> Any:
    """One for all generated packages in the process. None where it cannot be made."""
    if not all(hasattr(_tfe, name) for name in _ENTRY_POINTS.split()):
        return None
    if {device.device_type for device in tf.config.list_physical_devices()} - {"CPU", "GPU"}:
        return None  # A new context may claim such a device, whatever its config says.
    if not hasattr(_tfe, "_opgen_context_1"):
        config = tf.compat.v1.ConfigProto(device_count={"GPU": 0}, inter_op_parallelism_threads=1)
        options = _tfe.TFE_NewContextOptions()
        _tfe.TFE_ContextOptionsSetConfig(options, config.SerializeToString())
        _tfe.TFE_ContextOptionsSetRunEagerOpAsFunction(options, False)
        made = _tfe.TFE_NewContext(options)
        _tfe.TFE_DeleteContextOptions(options)
        # Its tensors point into it, so it must outlast even the interpreter's shutdown.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(made))
        vars(_tfe).setdefault("_opgen_context_1", made)
    return _tfe._opgen_context_1


def _lend(function: Any, main: Any) -> bool:
    """Copies a function and those it calls to the second context, for as long as it lives."""
    definitions: dict[str, Any] = {}
    pending = [tf.compat.as_str(function.name)]
    while pending:
        name = pending.pop()
        if name in definitions:
            continue
        if not main.has_function(name):
            return False
        definitions[name] = main.get_function_def(name)
        if "api_implements" in definitions[name].attr:  # It has twins that nothing here names.
            return False
        pending += _callees(definitions[name])
    bare = _second_context()
    for name, definition in definitions.items():
        data = definition.SerializeToString()
        _tfe.TFE_ContextAddFunctionDef(bare, data, len(data))  # It counts a function's users.
        weakref.finalize(function, _tfe.TFE_ContextRemoveFunction, bare, name).atexit = False
    return True


def _callees(definition: Any) -> Iterator[str]:
    for node in definition.node_def:
        attrs = _function_attrs(node.op)
        if attrs is None:
            yield node.op
        for name in attrs or ():
            if name in node.attr:
                functions = node.attr[name].func, *node.attr[name].list.func
                yield from (function.name for function in functions if function.name)


@lru_cache(maxsize=4096)
def _function_attrs(op_type: str) -> list[str] | None:
    """None if no op has the name, which is then a function's."""
    op = registered_op(op_type)
    return op and [attr.name for attr in op.attr if "func" in attr.type]


# Graph building

_PLAIN_GRAPHS = (tf.Graph._create_op_internal, FuncGraph._create_op_internal)
_NO_LOCK = nullcontext()


def graph_being_built() -> Graph | None:
    """The graph of the enclosing `tf.function` or `as_default` block."""
    stack = _ops._default_graph_stack.stack
    return stack[-1] if stack and not _context.context()._thread_local_data.is_eager else None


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
        or _context.context()._thread_local_data.op_callbacks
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

"""Calls 1 to 5 of ops outside the dataset family against tf.raw_ops, on seeded made-up inputs."""

import random
import re

import numpy as np
import pytest
import tensorflow as tf
from driver import raw_op
from support import plain
from tensorflow.python.framework import op_def_registry

from opgen.api.naming import member_names, op_names
from opgen.sources import values
from opgen.sources.selection import in_dataset_family

# These need a device, a peer or a file, change their inputs, or abort on arguments that make no sense.
LEFT_OUT = re.compile(
    "TPU|Xla|Collective|Nccl|Infeed|Outfeed|Send|Recv|Debug|File|Checkpoint|Save|Restore|Abort"
    "|[Qq]uant|Sparse|Ragged|Boosted|Sdca|Conv|Pool|RNN|LSTM|GRU|Stage|Map|Summary|Copy"
    "|Inplace|Draw|Unbatch|UnicodeEncode"
)
DTYPES = [tf.float32, tf.int32, tf.bool, tf.string, tf.int64, tf.float64, tf.complex64]
SHAPES = [(), (), (2,), (2,), (2, 2), (2, 2), (1, 2, 2, 3)]
ITEMS = {"int": 1, "float": 0.5, "bool": True, "string": "a", "shape": [2]}
FORMS = {
    "tensors": tf.constant,
    "variables": tf.Variable,
    "arrays": lambda array: array,
    "Python values": lambda array: array.tolist(),
}


def is_candidate(op):
    is_seeded = {"seed", "seed2"} <= {attr.name for attr in op.attr}
    return (
        not (LEFT_OUT.search(op.name) or in_dataset_family(op) or op.HasField("deprecation"))
        and (is_seeded or not op.is_stateful)
        and op.input_arg
        and not any(arg.is_ref or arg.type_list_attr for arg in (*op.input_arg, *op.output_arg))
        and all(not arg.type or arg.type in DTYPES for arg in op.input_arg)
        and all(arg.type not in (tf.variant, tf.resource) for arg in op.output_arg)
        and all(values.has_default(a) or a.type in (*ITEMS, "type") for a in op.attr)
    )


def made_up(op, rng):
    attrs = {}
    for attr in op.attr:
        allowed = values.allowed(attr)
        if attr.type == "type":
            dtypes = [dtype for dtype in DTYPES if not allowed or dtype.name in allowed]
            if dtypes and (attr.name in values.inferred_attrs(op) or not values.has_default(attr)):
                attrs[attr.name] = rng.choice(dtypes[:2])
        elif attr.name == "seed" or not values.has_default(attr):
            attrs[attr.name] = rng.choice(allowed) if allowed else ITEMS[attr.type]
        if attr.type == "int" and attr.name in attrs:
            attrs[attr.name] = max(attrs[attr.name], attr.minimum)
    usual, numbers = rng.choice(SHAPES), np.random.default_rng(rng.randrange(2**32))

    def array(arg):
        dtype = tf.as_dtype(arg.type or attrs[arg.type_attr])
        shape = usual if rng.random() < 0.7 else rng.choice(SHAPES)
        drawn = numbers.integers(0, 2 if dtype.is_bool else 3, shape)
        if dtype == tf.string:
            return np.asarray(drawn.astype("S")).astype(object)
        drawn = drawn + numbers.random(shape) if dtype.is_floating else drawn
        return np.asarray(drawn, dtype.as_numpy_dtype)

    inputs = [
        [array(arg) for _ in range(attrs[arg.number_attr])] if arg.number_attr else array(arg)
        for arg in op.input_arg
    ]
    return inputs, {k: v for k, v in attrs.items() if k not in values.inferred_attrs(op)}


def five(call, *arguments):
    tf.random.set_seed(None)  # It drops the kernels, and with them their streams.
    results = [tf.nest.flatten(call(*arguments)) for _ in range(5)]
    return [[(t.dtype, t.shape, repr(plain(t))) for t in each] for each in results]


def usable_inputs(op):
    """The first inputs and attrs that the kernel takes."""
    rng = random.Random(op.name)
    for _ in range(12):
        try:
            inputs, attrs = made_up(op, rng)
            raw_op(op.name, tf.nest.map_structure(tf.constant, inputs), attrs)
        except (KeyError, tf.errors.OpError):
            continue
        return inputs, attrs
    return None


def keep_their_dtypes(op, arrays):
    """Whether the arrays, as Python values, would be given the dtypes that they have."""
    defaults = {a.name: a.default_value.type for a in op.attr if a.default_value.type}
    for arg, group in zip(op.input_arg, arrays, strict=True):
        for array in tf.nest.flatten(group):
            own, natural = tf.constant(array).dtype, tf.constant(array.tolist()).dtype
            if not arg.type and not own == natural == defaults.get(arg.type_attr, own):
                return False
    return True


@pytest.mark.parametrize("form", FORMS)
def test_calls_1_to_5(allops, form):
    compared, seeded, differing = 0, 0, []
    for name in sorted(name for name in dir(tf.raw_ops) if name[0].isupper()):
        op = op_def_registry.get(name)
        if not (op and is_candidate(op) and (usable := usable_inputs(op))):
            continue
        arrays, attrs = usable
        inputs = tf.nest.map_structure(FORMS[form], arrays)
        if form == "Python values" and not keep_their_dtypes(op, arrays):
            continue
        tensors = tf.nest.map_structure(tf.constant, arrays)
        builder = getattr(allops.eager, op_names(name).builder)()
        for key, value in attrs.items():
            builder = getattr(builder, member_names(op).setters[key])(value)
        if five(builder.call, allops.Context(), *inputs) != five(raw_op, name, tensors, attrs):
            differing.append(name)
        compared, seeded = compared + 1, seeded + ("seed" in attrs)
    assert differing == []
    assert compared > (150 if form == "Python values" else 250) and seeded >= 3

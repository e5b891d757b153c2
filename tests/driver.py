"""Lets one test body run through `ops` or through `eager`."""

from contextlib import contextmanager
from functools import partial

import tensorflow as tf
import tfops
from support import plain, read


class Driver:
    """`m.BatchDataset(source, 4, metadata="")` sets the attrs on a builder, and builds or calls it.

    The result has the form of an eager call's. In a graph, each op runs after the one before it.
    """

    def __init__(self, graph, ctx):
        self.graph, self.ctx = graph, ctx
        self.used = set()
        self._last = None

    def __getattr__(self, name):
        return partial(self.run, name)

    def run(self, name, /, *inputs, **attrs):
        self.used.add(name)
        builder = getattr(tfops.eager if self.graph is None else tfops.ops, name)()
        for key, value in attrs.items():
            builder = getattr(builder, key)(value)
        if self.graph is None:
            return builder.call(self.ctx, *inputs)
        at_top = tf.compat.v1.get_default_graph() is self.graph
        if at_top and self._last:
            builder = builder.add_control_input(self._last)
        inst = builder.build_instance(*inputs)
        self._last = inst if at_top else self._last
        outputs = [getattr(inst, arg.name)() for arg in inst.op.op_def.output_arg]
        return outputs[0] if len(outputs) == 1 else tuple(outputs) or None

    def range(self, stop=6):
        return self.RangeDataset(0, stop, 1)

    def evaluate(self, result):
        """A dataset handle's elements, or the values of other tensors."""
        if isinstance(result, tf.Tensor) and result.dtype == tf.variant:
            return read(result)
        if self.graph is None:
            return plain(result)
        with tf.compat.v1.Session(graph=self.graph) as session:
            session.run(tf.compat.v1.global_variables_initializer())
            return plain(session.run([() if result is None else result, self._last.op])[0])


@contextmanager
def driving(mode, ctx=None):
    if mode == "eager":
        yield Driver(None, ctx or tfops.Context())
    else:
        with tf.Graph().as_default() as graph:
            yield Driver(graph, None)

"""How `tf.raw_ops` and TensorFlow's `gen_*_ops` modules spell an op."""

from __future__ import annotations

import keyword
import re

from ...api.naming import snake_case
from ...sources import values
from ...sources.schema import OpDef

NAMESPACE = re.compile(r"raw_ops|gen_\w*_ops?(_v\d+)?")
_REDUCTIONS = ("All", "Any", "EuclideanNorm", "Max", "Mean", "Min", "Prod", "Sum")
# TensorFlow's ApiDefs rename these.
_RENAMED = {
    **{name: {"reduction_indices": "axis"} for name in _REDUCTIONS},
    "ExpandDims": {"dim": "axis"},
    "Select": {"t": "x", "e": "y"},
    "Split": {"split_dim": "axis"},
    "SplitV": {"split_dim": "axis"},
    "Squeeze": {"squeeze_dims": "axis"},
    "Where": {"input": "condition"},
}


def functions(op: str) -> list[str]:
    """A name that is hidden, or that Python has, gets an underscore before it."""
    name = snake_case(op)
    return [op.replace(">", "_"), name, f"_{name}", f"{name}_eager_fallback"]


def parameters(op: OpDef) -> dict[str, str]:
    """From each keyword to the OpDef's name, in the order of the positional parameters."""
    inferred, renamed = values.inferred_attrs(op), _RENAMED.get(op.name, {})
    attrs = sorted((a for a in op.attr if a.name not in inferred), key=values.has_default)
    names = [*(arg.name for arg in op.input_arg), *(attr.name for attr in attrs)]
    return {f"{n}_" if keyword.iskeyword(n) else renamed.get(n, n): n for n in names}

"""What generated op modules run on. It imports nothing from the generator."""

from .attrs import Attr
from .builders import Builder, EagerBuilder, GraphBuilder
from .context import Context
from .datasets import element_spec, output_attrs, to_dataset
from .eager import call
from .graph import build
from .hints import (
    Array,
    Components,
    DTypeLike,
    FunctionLike,
    ListOf,
    Self,
    ShapeLike,
    TensorLike,
    deprecated,
    tf,
)
from .inst import Input, Inst
from .lazy import Catalog
from .libraries import Library
from .opdef import Arg, Op
from .scope import Scope
from .tf_private import exempt_from_autograph

__all__ = [
    "Arg",
    "Array",
    "Attr",
    "Builder",
    "Catalog",
    "Components",
    "Context",
    "DTypeLike",
    "EagerBuilder",
    "FunctionLike",
    "GraphBuilder",
    "Input",
    "Inst",
    "Library",
    "ListOf",
    "Op",
    "Scope",
    "Self",
    "ShapeLike",
    "TensorLike",
    "build",
    "call",
    "deprecated",
    "element_spec",
    "exempt_from_autograph",
    "output_attrs",
    "tf",
    "to_dataset",
]

exempt_from_autograph(__name__)

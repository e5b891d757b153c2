"""What generated op modules run on. It imports nothing from the generator."""

from .base.hints import (
    AnyContext,
    AnyScope,
    Array,
    Components,
    DTypeLike,
    FunctionLike,
    LikeElement,
    ListOf,
    OptionsLike,
    Self,
    Sequence,
    ShapeLike,
    TensorLike,
    dataclass,
    deprecated,
    tf,
)
from .base.private.functions import exempt_from_autograph
from .builders import Builder, EagerBuilder, GraphBuilder
from .catalog import Catalog
from .elements.datasets import element_spec, output_attrs, to_dataset
from .execute.context import Context
from .execute.eager import call
from .execute.graph import add, build
from .op.attrs import Attr
from .op.libraries import Library
from .op.opdef import Arg, Op
from .views.inst import Input, Inst
from .views.scope import Scope

__all__ = [
    "AnyContext",
    "AnyScope",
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
    "LikeElement",
    "ListOf",
    "Op",
    "OptionsLike",
    "Scope",
    "Self",
    "Sequence",
    "ShapeLike",
    "TensorLike",
    "add",
    "build",
    "call",
    "dataclass",
    "deprecated",
    "element_spec",
    "exempt_from_autograph",
    "output_attrs",
    "tf",
    "to_dataset",
]

exempt_from_autograph(__name__)

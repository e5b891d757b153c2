"""Element structures, and the tags by which a handle remembers the structure it holds."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

from . import tf_private
from .attrs import hold_shape
from .errors import dtype_name
from .tf_private import Dims, EagerTensor, flatten, pack, tf

Types: TypeAlias = tuple[int, ...]
Shapes: TypeAlias = tuple[Dims, ...]

# Elements hash by identity, so the functions that derive them remember their results. The same
# pipeline then meets the same objects again, and inference costs a dictionary look-up a stage.
remembered = lru_cache(maxsize=512)


class Element:
    """A tf.data `element_spec`, with the dtypes and shapes of its flat components."""

    def __init__(self, spec: Any) -> None:
        self.spec = copied(spec)
        flat = tf_private.flat_specs(spec)
        self.types: Types = tuple(item.dtype.as_datatype_enum for item in flat)
        self.shapes: Shapes = tuple(hold_shape(item.shape) for item in flat)

    def __repr__(self) -> str:
        return repr(self.spec)

    def map(self, change: Callable[[Any], Any]) -> Element:
        return element_of(pack(self.spec, [change(leaf) for leaf in flatten(self.spec)]))

    def with_shapes(self, shapes: Shapes) -> Element:
        """The same structure, with its dense components reshaped."""
        if shapes == self.shapes:
            return self
        leaves = [
            tf.TensorSpec(shapes[index], leaf.dtype) if isinstance(leaf, tf.TensorSpec) else leaf
            for index, leaf in self._leaves()
        ]
        return element_of(pack(self.spec, leaves))

    @cached_property
    def is_dense(self) -> bool:
        return all(isinstance(leaf, tf.TensorSpec) for leaf in flatten(self.spec))

    @cached_property
    def handles(self) -> list[tuple[int, str, Element]]:
        """The components that are datasets or optionals: position, kind and what they hold."""
        found = []
        for index, leaf in self._leaves():
            if isinstance(leaf, tf.data.DatasetSpec):
                found.append((index, DATASET, element_of(leaf.element_spec)))
            elif isinstance(leaf, tf.OptionalSpec):
                found.append((index, OPTIONAL, element_of(tf_private.optional_content(leaf))))
        return found

    def _leaves(self) -> list[tuple[int, Any]]:
        """Each leaf spec, with the position of its first flat component."""
        leaves, index = [], 0
        for leaf in flatten(self.spec):
            leaves.append((index, leaf))
            index += len(tf_private.flat_specs(leaf))
        return leaves


def element_of(spec: Any) -> Element:
    """The element of `spec`: the same object as for the last one that was like it."""
    slot = _slot(_likeness(spec))
    if not slot:
        slot.append(Element(spec))
    return slot[0]


@remembered
def _slot(likeness: Any) -> list[Element]:
    return []


def _likeness(spec: Any) -> Any:
    """A key for a structure. `==` would not do: it takes a named tuple for a plain one."""
    kind = type(spec)
    if kind is tf.TensorSpec:
        return spec.dtype.as_datatype_enum, hold_shape(spec.shape), spec.name
    if isinstance(spec, tuple):
        return kind, *map(_likeness, spec)
    if isinstance(spec, Mapping):
        return kind, *[(type(key), key, _likeness(item)) for key, item in spec.items()]
    if kind is tf.SparseTensorSpec or kind is tf.RaggedTensorSpec:
        return spec
    if kind is tf.data.DatasetSpec:
        return kind, _likeness(tf_private.flat_specs(spec)[0]), _likeness(spec.element_spec)
    # The element in the slot keeps a spec's id from being reused. Anything else may change.
    return id(spec) if isinstance(spec, tf.TypeSpec) else object()


def copied(spec: Any) -> Any:
    """Many pipelines share an element, so its dicts are never a caller's."""
    return spec if type(spec) is tf.TensorSpec else pack(spec, flatten(spec))


@remembered
def dense(types: Types, shapes: Shapes) -> Element:
    """The element of flat components: one alone, or a tuple of them."""
    specs = tuple(tf.TensorSpec(dims, dtype) for dtype, dims in zip(types, shapes, strict=True))
    return element_of(specs[0] if len(specs) == 1 else specs)


def scalars(*types: int) -> Element:
    return dense(types, ((),) * len(types))


@remembered
def dataset_of(element: Element) -> Element:
    return element_of(tf.data.DatasetSpec(element.spec))


@remembered
def refined(element: Element, shapes: Shapes) -> Element:
    """`element`, with whatever sizes `shapes` knows besides. The two must be compatible."""
    pairs = zip(element.shapes, shapes, strict=True)
    merged = (tf.TensorShape(ours).merge_with(theirs) for ours, theirs in pairs)
    return element.with_shapes(tuple(map(hold_shape, merged)))


def compatible(ours: Shapes, theirs: Shapes) -> bool:
    return ours == theirs or (len(ours) == len(theirs) and all(map(_dims_agree, ours, theirs)))


def fits(element: Element, other: Element) -> bool:
    return element.types == other.types and compatible(element.shapes, other.shapes)


def _dims_agree(ours: Dims, theirs: Dims) -> bool:
    if ours is None or theirs is None:
        return True
    return len(ours) == len(theirs) and all(
        a is None or b is None or a == b for a, b in zip(ours, theirs, strict=True)
    )


def show_shapes(shapes: Shapes) -> str:
    return str([None if dims is None else list(dims) for dims in shapes])


def show_flat(types: Sequence[int], shapes: Shapes) -> str:
    pairs = zip(types, shapes, strict=True)
    return f"({', '.join(dtype_name(t) + ('' if s is None else str(list(s))) for t, s in pairs)})"


DATASET = "a dataset"
ITERATOR = "an iterator"
OPTIONAL = "an optional"
ENCODED = "an encoded value"  # A serialized, wrapped or registered dataset, a string handle.


class Tag(NamedTuple):
    """What a handle holds."""

    kind: str
    element: Element | None
    is_fragile: bool = False  # Whether tf.data's optimizer would fail on the dataset.
    keeps: bool = False  # Whether the handle keeps something alive, such as a py_function.


# Attributes of tensors. All generated packages in a process share them.
TAG = "_opgen_tag_1"
KEPT = "_opgen_kept"


def tag_of(tensor: Any) -> Tag | None:
    # Not `getattr`, which is slow to fail on a tensor.
    return tensor.__dict__.get(TAG)  # type: ignore[no-any-return]


def kept_by(tensors: Sequence[Any]) -> list[Any]:
    return [tensor.__dict__[KEPT] for tensor in tensors if KEPT in tensor.__dict__]


@remembered
def _keeping(tag: Tag) -> Tag:
    return tag._replace(keeps=True)


def set_tag(handle: Any, tag: Tag, keep: Any = None) -> None:
    if keep:
        handle.__dict__[KEPT] = keep
    handle.__dict__[TAG] = _keeping(tag) if keep else tag


def tag_outputs(outputs: Any, tag: Tag, keep: Any = None) -> None:
    """Tags an op's first output or, for a tag with no kind, the handles among its components."""
    if tag.kind:
        set_tag(outputs if type(outputs) is EagerTensor else outputs[0], tag, keep)
    elif tag.element is not None:
        for index, kind, element in tag.element.handles:
            set_tag(outputs[index], Tag(kind, element), keep)

"""TensorFlow's message classes, made from their descriptors. `messages.pyi` has their types."""

from __future__ import annotations

from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_FILES = descriptor_pb2.FileDescriptorSet.FromString(
    Path(__file__).with_name("schema.binpb").read_bytes()
)
_POOL = descriptor_pool.DescriptorPool()
DESCRIPTOR = _POOL.AddSerializedFile(_FILES.file[0].SerializeToString())
globals().update(
    (name, message_factory.GetMessageClass(descriptor))
    for name, descriptor in DESCRIPTOR.message_types_by_name.items()
)

"""The OpList and ApiDefs message types, stated here so that reading them needs no TensorFlow.

Importing TensorFlow's own classes takes seconds, and would make a package's snapshot unreadable
on a release that lacks one of its dtypes. A test compares this schema with TensorFlow's.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

OpDef: TypeAlias = Any

# In the order of their numbers, from 0. The ref dtype of each is its number plus 100.
_DTYPES = """
    INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32
    BFLOAT16 QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2
    FLOAT8_E4M3FN FLOAT8_E4M3FNUZ FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2
    FLOAT4_E2M1FN
"""
_FULL_TYPES = """
    UNSET=0 VAR=1 ANY=2 PRODUCT=3 NAMED=4 FOR_EACH=20 CALLABLE=100 BOOL=200 UINT8=201 UINT16=202
    UINT32=203 UINT64=204 INT8=205 INT16=206 INT32=207 INT64=208 HALF=209 FLOAT=210 DOUBLE=211
    COMPLEX64=212 COMPLEX128=213 STRING=214 BFLOAT16=215 TENSOR=1000 ARRAY=1001 OPTIONAL=1002
    LITERAL=1003 ENCODED=1004 SHAPE_TENSOR=1005 DATASET=10102 RAGGED=10103 ITERATOR=10104
    MUTEX_LOCK=10202 LEGACY_VARIANT=10203
"""
# Each field is number:name:type. After the type, * means repeated and | one of a kind.
_MESSAGES = {
    "OpList": "1:op:OpDef*",
    "RawOpList": "1:op:bytes*",
    "OpDef": """1:name:string 2:input_arg:ArgDef* 3:output_arg:ArgDef* 4:attr:AttrDef*
        5:summary:string 6:description:string 8:deprecation:OpDeprecation 16:is_aggregate:bool
        17:is_stateful:bool 18:is_commutative:bool 19:allows_uninitialized_input:bool
        20:control_output:string* 21:is_distributed_communication:bool""",
    "ArgDef": """1:name:string 2:description:string 3:type:DataType 4:type_attr:string
        5:number_attr:string 6:type_list_attr:string 7:handle_data:DtypeAndShape* 16:is_ref:bool
        17:experimental_full_type:FullTypeDef""",
    "AttrDef": """1:name:string 2:type:string 3:default_value:AttrValue 4:description:string
        5:has_minimum:bool 6:minimum:int64 7:allowed_values:AttrValue""",
    "OpDeprecation": "1:version:int32 2:explanation:string",
    "DtypeAndShape": "1:dtype:DataType 2:shape:TensorShapeProto",
    "FullTypeDef": "1:type_id:FullTypeId 2:args:FullTypeDef* 3:s:string| 4:i:int64|",
    "AttrValue": """1:list:ListValue| 2:s:bytes| 3:i:int64| 4:f:float| 5:b:bool| 6:type:DataType|
        7:shape:TensorShapeProto| 8:tensor:TensorProto| 9:placeholder:string|
        10:func:NameAttrList|""",
    "ListValue": """2:s:bytes* 3:i:int64* 4:f:float* 5:b:bool* 6:type:DataType*
        7:shape:TensorShapeProto* 8:tensor:TensorProto* 9:func:NameAttrList*""",
    "NameAttrList": "1:name:string 2:attr:AttrEntry*",
    "AttrEntry": "1:key:string 2:value:AttrValue",
    "TensorShapeProto": "2:dim:Dim* 3:unknown_rank:bool",
    "Dim": "1:size:int64 2:name:string",
    "TensorProto": """1:dtype:DataType 2:tensor_shape:TensorShapeProto 3:version_number:int32
        4:tensor_content:bytes 5:float_val:float* 6:double_val:double* 7:int_val:int32*
        8:string_val:bytes* 9:scomplex_val:float* 10:int64_val:int64* 11:bool_val:bool*
        12:dcomplex_val:double* 13:half_val:int32* 16:uint32_val:uint32* 17:uint64_val:uint64*
        18:float8_val:bytes""",
    # Of an ApiDef, only what carries descriptions.
    "ApiDefs": "1:op:ApiDef*",
    "ApiDef": """1:graph_op_name:string 4:in_arg:ApiArg* 5:out_arg:ApiArg* 6:attr:ApiAttr*
        7:summary:string 8:description:string 9:description_prefix:string
        10:description_suffix:string""",
    "ApiArg": "1:name:string 3:description:string",
    "ApiAttr": "1:name:string 4:description:string",
}


def _build_pool() -> Any:
    file: Any = descriptor_pb2.FileDescriptorProto(name="opgen.proto", syntax="proto3")
    dtypes, full_types = file.enum_type.add(name="DataType"), file.enum_type.add(name="FullTypeId")
    for number, name in enumerate(_DTYPES.split()):
        dtypes.value.add(name=f"DT_{name}", number=number)
        if number:
            dtypes.value.add(name=f"DT_{name}_REF", number=number + 100)
    for entry in _FULL_TYPES.split():
        name, _, digits = entry.partition("=")
        full_types.value.add(name=f"TFT_{name}", number=int(digits))
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        if "|" in fields:
            message.oneof_decl.add(name="value")
        for entry in fields.split():
            digits, field_name, kind = entry.rstrip("*|").split(":")
            field = message.field.add(name=field_name, number=int(digits))
            field.label = "LABEL_REPEATED" if entry.endswith("*") else "LABEL_OPTIONAL"
            if entry.endswith("|"):
                field.oneof_index = 0
            if kind.islower():
                field.type = f"TYPE_{kind.upper()}"
            else:
                field.type = "TYPE_MESSAGE" if kind in _MESSAGES else "TYPE_ENUM"
                field.type_name = f".{kind}"
    pool: Any = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


_POOL = _build_pool()
OpList: Any = message_factory.GetMessageClass(_POOL.FindMessageTypeByName("OpList"))
RawOpList: Any = message_factory.GetMessageClass(_POOL.FindMessageTypeByName("RawOpList"))
ApiDefs: Any = message_factory.GetMessageClass(_POOL.FindMessageTypeByName("ApiDefs"))

_PYTHON_NAMES = {"FLOAT": "float32", "DOUBLE": "float64", "HALF": "float16"}
_NAMES = dict(enumerate(_PYTHON_NAMES.get(name, name.lower()) for name in _DTYPES.split()))


def dtype_name(number: int) -> str:
    """A dtype's name in Python, or its number if it is newer than this schema."""
    return _NAMES.get(number % 100, str(number))

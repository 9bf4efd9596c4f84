from warpside.v1 import warpside_pb2 as _warpside_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ChainRequest(_message.Message):
    __slots__ = ["bases", "degree", "field", "points", "scalars", "split_prime"]
    BASES_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SCALARS_FIELD_NUMBER: _ClassVar[int]
    SPLIT_PRIME_FIELD_NUMBER: _ClassVar[int]
    bases: _containers.RepeatedScalarFieldContainer[bytes]
    degree: str
    field: str
    points: _containers.RepeatedScalarFieldContainer[bytes]
    scalars: _containers.RepeatedScalarFieldContainer[bytes]
    split_prime: bool
    def __init__(self, field: _Optional[str] = ..., degree: _Optional[str] = ..., bases: _Optional[_Iterable[bytes]] = ..., scalars: _Optional[_Iterable[bytes]] = ..., points: _Optional[_Iterable[bytes]] = ..., split_prime: bool = ...) -> None: ...

class ChainResponse(_message.Message):
    __slots__ = ["results"]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[ChainResult]
    def __init__(self, results: _Optional[_Iterable[_Union[ChainResult, _Mapping]]] = ...) -> None: ...

class ChainResult(_message.Message):
    __slots__ = ["curve", "j_invariant", "points", "status"]
    CURVE_FIELD_NUMBER: _ClassVar[int]
    J_INVARIANT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    curve: bytes
    j_invariant: bytes
    points: bytes
    status: _warpside_pb2.ItemStatus
    def __init__(self, status: _Optional[_Union[_warpside_pb2.ItemStatus, _Mapping]] = ..., curve: _Optional[bytes] = ..., j_invariant: _Optional[bytes] = ..., points: _Optional[bytes] = ...) -> None: ...

class CompressRequest(_message.Message):
    __slots__ = ["degree", "field", "scalars"]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    SCALARS_FIELD_NUMBER: _ClassVar[int]
    degree: str
    field: str
    scalars: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, field: _Optional[str] = ..., degree: _Optional[str] = ..., scalars: _Optional[_Iterable[bytes]] = ...) -> None: ...

class CompressResponse(_message.Message):
    __slots__ = ["results"]
    class Result(_message.Message):
        __slots__ = ["compressed", "status"]
        COMPRESSED_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        compressed: bytes
        status: _warpside_pb2.ItemStatus
        def __init__(self, status: _Optional[_Union[_warpside_pb2.ItemStatus, _Mapping]] = ..., compressed: _Optional[bytes] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[CompressResponse.Result]
    def __init__(self, results: _Optional[_Iterable[_Union[CompressResponse.Result, _Mapping]]] = ...) -> None: ...

class DecompressRequest(_message.Message):
    __slots__ = ["bases", "degree", "field"]
    BASES_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    bases: _containers.RepeatedScalarFieldContainer[bytes]
    degree: str
    field: str
    def __init__(self, field: _Optional[str] = ..., degree: _Optional[str] = ..., bases: _Optional[_Iterable[bytes]] = ...) -> None: ...

class DecompressResponse(_message.Message):
    __slots__ = ["results"]
    class Result(_message.Message):
        __slots__ = ["points", "status"]
        POINTS_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        points: bytes
        status: _warpside_pb2.ItemStatus
        def __init__(self, status: _Optional[_Union[_warpside_pb2.ItemStatus, _Mapping]] = ..., points: _Optional[bytes] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[DecompressResponse.Result]
    def __init__(self, results: _Optional[_Iterable[_Union[DecompressResponse.Result, _Mapping]]] = ...) -> None: ...

class DualRequest(_message.Message):
    __slots__ = ["bases", "degree", "field", "points", "scalars", "split_prime"]
    BASES_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SCALARS_FIELD_NUMBER: _ClassVar[int]
    SPLIT_PRIME_FIELD_NUMBER: _ClassVar[int]
    bases: _containers.RepeatedScalarFieldContainer[bytes]
    degree: str
    field: str
    points: _containers.RepeatedScalarFieldContainer[bytes]
    scalars: _containers.RepeatedScalarFieldContainer[bytes]
    split_prime: bool
    def __init__(self, field: _Optional[str] = ..., degree: _Optional[str] = ..., bases: _Optional[_Iterable[bytes]] = ..., scalars: _Optional[_Iterable[bytes]] = ..., points: _Optional[_Iterable[bytes]] = ..., split_prime: bool = ...) -> None: ...

class DualResponse(_message.Message):
    __slots__ = ["results"]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[ChainResult]
    def __init__(self, results: _Optional[_Iterable[_Union[ChainResult, _Mapping]]] = ...) -> None: ...

class ListFieldsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListFieldsResponse(_message.Message):
    __slots__ = ["fields"]
    class Field(_message.Message):
        __slots__ = ["compressed_bytes", "element_bytes", "even_basis", "even_degree", "name", "odd_basis", "odd_degree", "prime_bits"]
        COMPRESSED_BYTES_FIELD_NUMBER: _ClassVar[int]
        ELEMENT_BYTES_FIELD_NUMBER: _ClassVar[int]
        EVEN_BASIS_FIELD_NUMBER: _ClassVar[int]
        EVEN_DEGREE_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        ODD_BASIS_FIELD_NUMBER: _ClassVar[int]
        ODD_DEGREE_FIELD_NUMBER: _ClassVar[int]
        PRIME_BITS_FIELD_NUMBER: _ClassVar[int]
        compressed_bytes: int
        element_bytes: int
        even_basis: bytes
        even_degree: str
        name: str
        odd_basis: bytes
        odd_degree: str
        prime_bits: int
        def __init__(self, name: _Optional[str] = ..., prime_bits: _Optional[int] = ..., element_bytes: _Optional[int] = ..., compressed_bytes: _Optional[int] = ..., even_degree: _Optional[str] = ..., odd_degree: _Optional[str] = ..., even_basis: _Optional[bytes] = ..., odd_basis: _Optional[bytes] = ...) -> None: ...
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    fields: _containers.RepeatedCompositeFieldContainer[ListFieldsResponse.Field]
    def __init__(self, fields: _Optional[_Iterable[_Union[ListFieldsResponse.Field, _Mapping]]] = ...) -> None: ...

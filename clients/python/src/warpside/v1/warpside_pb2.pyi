from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
ITEM_CODE_BASE_CURVE_AS_PEER: ItemCode
ITEM_CODE_CORRUPT_BASIS: ItemCode
ITEM_CODE_CURVE_ON_SURFACE: ItemCode
ITEM_CODE_DEPENDENT_BASIS: ItemCode
ITEM_CODE_DEVICE_FAILURE: ItemCode
ITEM_CODE_NON_CANONICAL_CURVE: ItemCode
ITEM_CODE_NON_CANONICAL_ELEMENT: ItemCode
ITEM_CODE_OK: ItemCode
ITEM_CODE_ORDINARY_CURVE: ItemCode
ITEM_CODE_OUTSIDE_KEY_SPACE: ItemCode
ITEM_CODE_OUT_OF_ROUNDS: ItemCode
ITEM_CODE_RANDOM_FAILURE: ItemCode
ITEM_CODE_SINGULAR_CURVE: ItemCode
ITEM_CODE_UNSPECIFIED: ItemCode
ITEM_CODE_WRONG_LENGTH: ItemCode
ITEM_CODE_WRONG_ORDER: ItemCode
ITEM_CODE_ZERO_PRIVATE_KEY: ItemCode

class ActPublicVartimeRequest(_message.Message):
    __slots__ = ["curves", "exponents", "set", "wide_exponents"]
    CURVES_FIELD_NUMBER: _ClassVar[int]
    EXPONENTS_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    WIDE_EXPONENTS_FIELD_NUMBER: _ClassVar[int]
    curves: _containers.RepeatedScalarFieldContainer[bytes]
    exponents: _containers.RepeatedScalarFieldContainer[bytes]
    set: str
    wide_exponents: bool
    def __init__(self, set: _Optional[str] = ..., exponents: _Optional[_Iterable[bytes]] = ..., curves: _Optional[_Iterable[bytes]] = ..., wide_exponents: bool = ...) -> None: ...

class ActPublicVartimeResponse(_message.Message):
    __slots__ = ["results"]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[CurveResult]
    def __init__(self, results: _Optional[_Iterable[_Union[CurveResult, _Mapping]]] = ...) -> None: ...

class ActRequest(_message.Message):
    __slots__ = ["bounds", "curves", "exponents", "set", "wide_exponents"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    CURVES_FIELD_NUMBER: _ClassVar[int]
    EXPONENTS_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    WIDE_EXPONENTS_FIELD_NUMBER: _ClassVar[int]
    bounds: _containers.RepeatedScalarFieldContainer[int]
    curves: _containers.RepeatedScalarFieldContainer[bytes]
    exponents: _containers.RepeatedScalarFieldContainer[bytes]
    set: str
    wide_exponents: bool
    def __init__(self, set: _Optional[str] = ..., exponents: _Optional[_Iterable[bytes]] = ..., curves: _Optional[_Iterable[bytes]] = ..., bounds: _Optional[_Iterable[int]] = ..., wide_exponents: bool = ...) -> None: ...

class ActResponse(_message.Message):
    __slots__ = ["results"]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[CurveResult]
    def __init__(self, results: _Optional[_Iterable[_Union[CurveResult, _Mapping]]] = ...) -> None: ...

class CurveResult(_message.Message):
    __slots__ = ["curve", "status"]
    CURVE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    curve: bytes
    status: ItemStatus
    def __init__(self, status: _Optional[_Union[ItemStatus, _Mapping]] = ..., curve: _Optional[bytes] = ...) -> None: ...

class DerivePublicKeysRequest(_message.Message):
    __slots__ = ["private_keys", "set"]
    PRIVATE_KEYS_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    private_keys: _containers.RepeatedScalarFieldContainer[bytes]
    set: str
    def __init__(self, set: _Optional[str] = ..., private_keys: _Optional[_Iterable[bytes]] = ...) -> None: ...

class DerivePublicKeysResponse(_message.Message):
    __slots__ = ["results"]
    class Result(_message.Message):
        __slots__ = ["public_key", "status"]
        PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        public_key: bytes
        status: ItemStatus
        def __init__(self, status: _Optional[_Union[ItemStatus, _Mapping]] = ..., public_key: _Optional[bytes] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[DerivePublicKeysResponse.Result]
    def __init__(self, results: _Optional[_Iterable[_Union[DerivePublicKeysResponse.Result, _Mapping]]] = ...) -> None: ...

class DeriveSharedSecretsRequest(_message.Message):
    __slots__ = ["key_name", "private_keys", "public_keys", "set", "shake256"]
    KEY_NAME_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_KEYS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    SHAKE256_FIELD_NUMBER: _ClassVar[int]
    key_name: str
    private_keys: _containers.RepeatedScalarFieldContainer[bytes]
    public_keys: _containers.RepeatedScalarFieldContainer[bytes]
    set: str
    shake256: bool
    def __init__(self, set: _Optional[str] = ..., private_keys: _Optional[_Iterable[bytes]] = ..., public_keys: _Optional[_Iterable[bytes]] = ..., shake256: bool = ..., key_name: _Optional[str] = ...) -> None: ...

class DeriveSharedSecretsResponse(_message.Message):
    __slots__ = ["held_public_key", "results"]
    class Result(_message.Message):
        __slots__ = ["shared_secret", "status"]
        SHARED_SECRET_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        shared_secret: bytes
        status: ItemStatus
        def __init__(self, status: _Optional[_Union[ItemStatus, _Mapping]] = ..., shared_secret: _Optional[bytes] = ...) -> None: ...
    HELD_PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    held_public_key: bytes
    results: _containers.RepeatedCompositeFieldContainer[DeriveSharedSecretsResponse.Result]
    def __init__(self, results: _Optional[_Iterable[_Union[DeriveSharedSecretsResponse.Result, _Mapping]]] = ..., held_public_key: _Optional[bytes] = ...) -> None: ...

class GenerateKeyPairsRequest(_message.Message):
    __slots__ = ["count", "set"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    count: int
    set: str
    def __init__(self, set: _Optional[str] = ..., count: _Optional[int] = ...) -> None: ...

class GenerateKeyPairsResponse(_message.Message):
    __slots__ = ["results"]
    class Result(_message.Message):
        __slots__ = ["private_key", "public_key", "status"]
        PRIVATE_KEY_FIELD_NUMBER: _ClassVar[int]
        PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        private_key: bytes
        public_key: bytes
        status: ItemStatus
        def __init__(self, status: _Optional[_Union[ItemStatus, _Mapping]] = ..., private_key: _Optional[bytes] = ..., public_key: _Optional[bytes] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[GenerateKeyPairsResponse.Result]
    def __init__(self, results: _Optional[_Iterable[_Union[GenerateKeyPairsResponse.Result, _Mapping]]] = ...) -> None: ...

class GetPublicKeyRequest(_message.Message):
    __slots__ = ["key_name"]
    KEY_NAME_FIELD_NUMBER: _ClassVar[int]
    key_name: str
    def __init__(self, key_name: _Optional[str] = ...) -> None: ...

class GetPublicKeyResponse(_message.Message):
    __slots__ = ["key"]
    KEY_FIELD_NUMBER: _ClassVar[int]
    key: HeldKey
    def __init__(self, key: _Optional[_Union[HeldKey, _Mapping]] = ...) -> None: ...

class HeldKey(_message.Message):
    __slots__ = ["name", "public_key", "set"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    name: str
    public_key: bytes
    set: str
    def __init__(self, name: _Optional[str] = ..., set: _Optional[str] = ..., public_key: _Optional[bytes] = ...) -> None: ...

class ItemStatus(_message.Message):
    __slots__ = ["code", "message"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: ItemCode
    message: str
    def __init__(self, code: _Optional[_Union[ItemCode, str]] = ..., message: _Optional[str] = ...) -> None: ...

class ListKeysRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListKeysResponse(_message.Message):
    __slots__ = ["keys"]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    keys: _containers.RepeatedCompositeFieldContainer[HeldKey]
    def __init__(self, keys: _Optional[_Iterable[_Union[HeldKey, _Mapping]]] = ...) -> None: ...

class ListSetsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListSetsResponse(_message.Message):
    __slots__ = ["backend", "batch_items", "max_queue", "sets"]
    class Set(_message.Message):
        __slots__ = ["compatible_with", "group_bounds", "group_sizes", "has_plain_curves", "log2_keys", "name", "odd_primes", "p", "prime_bits", "primes", "private_key_bytes", "public_key_bytes", "security"]
        COMPATIBLE_WITH_FIELD_NUMBER: _ClassVar[int]
        GROUP_BOUNDS_FIELD_NUMBER: _ClassVar[int]
        GROUP_SIZES_FIELD_NUMBER: _ClassVar[int]
        HAS_PLAIN_CURVES_FIELD_NUMBER: _ClassVar[int]
        LOG2_KEYS_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        ODD_PRIMES_FIELD_NUMBER: _ClassVar[int]
        PRIMES_FIELD_NUMBER: _ClassVar[int]
        PRIME_BITS_FIELD_NUMBER: _ClassVar[int]
        PRIVATE_KEY_BYTES_FIELD_NUMBER: _ClassVar[int]
        PUBLIC_KEY_BYTES_FIELD_NUMBER: _ClassVar[int]
        P_FIELD_NUMBER: _ClassVar[int]
        SECURITY_FIELD_NUMBER: _ClassVar[int]
        compatible_with: str
        group_bounds: _containers.RepeatedScalarFieldContainer[int]
        group_sizes: _containers.RepeatedScalarFieldContainer[int]
        has_plain_curves: bool
        log2_keys: float
        name: str
        odd_primes: _containers.RepeatedScalarFieldContainer[int]
        p: bytes
        prime_bits: int
        primes: int
        private_key_bytes: int
        public_key_bytes: int
        security: str
        def __init__(self, name: _Optional[str] = ..., prime_bits: _Optional[int] = ..., primes: _Optional[int] = ..., private_key_bytes: _Optional[int] = ..., public_key_bytes: _Optional[int] = ..., log2_keys: _Optional[float] = ..., compatible_with: _Optional[str] = ..., security: _Optional[str] = ..., has_plain_curves: bool = ..., p: _Optional[bytes] = ..., odd_primes: _Optional[_Iterable[int]] = ..., group_sizes: _Optional[_Iterable[int]] = ..., group_bounds: _Optional[_Iterable[int]] = ...) -> None: ...
    BACKEND_FIELD_NUMBER: _ClassVar[int]
    BATCH_ITEMS_FIELD_NUMBER: _ClassVar[int]
    MAX_QUEUE_FIELD_NUMBER: _ClassVar[int]
    SETS_FIELD_NUMBER: _ClassVar[int]
    backend: str
    batch_items: int
    max_queue: int
    sets: _containers.RepeatedCompositeFieldContainer[ListSetsResponse.Set]
    def __init__(self, sets: _Optional[_Iterable[_Union[ListSetsResponse.Set, _Mapping]]] = ..., backend: _Optional[str] = ..., batch_items: _Optional[int] = ..., max_queue: _Optional[int] = ...) -> None: ...

class StreamRequest(_message.Message):
    __slots__ = ["act", "act_public_vartime", "derive_public_keys", "derive_shared_secrets", "generate_key_pairs", "id", "twist", "validate_public_keys"]
    ACT_FIELD_NUMBER: _ClassVar[int]
    ACT_PUBLIC_VARTIME_FIELD_NUMBER: _ClassVar[int]
    DERIVE_PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    DERIVE_SHARED_SECRETS_FIELD_NUMBER: _ClassVar[int]
    GENERATE_KEY_PAIRS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    TWIST_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    act: ActRequest
    act_public_vartime: ActPublicVartimeRequest
    derive_public_keys: DerivePublicKeysRequest
    derive_shared_secrets: DeriveSharedSecretsRequest
    generate_key_pairs: GenerateKeyPairsRequest
    id: int
    twist: TwistRequest
    validate_public_keys: ValidatePublicKeysRequest
    def __init__(self, id: _Optional[int] = ..., generate_key_pairs: _Optional[_Union[GenerateKeyPairsRequest, _Mapping]] = ..., derive_public_keys: _Optional[_Union[DerivePublicKeysRequest, _Mapping]] = ..., validate_public_keys: _Optional[_Union[ValidatePublicKeysRequest, _Mapping]] = ..., derive_shared_secrets: _Optional[_Union[DeriveSharedSecretsRequest, _Mapping]] = ..., act: _Optional[_Union[ActRequest, _Mapping]] = ..., act_public_vartime: _Optional[_Union[ActPublicVartimeRequest, _Mapping]] = ..., twist: _Optional[_Union[TwistRequest, _Mapping]] = ...) -> None: ...

class StreamResponse(_message.Message):
    __slots__ = ["act", "act_public_vartime", "derive_public_keys", "derive_shared_secrets", "failure", "generate_key_pairs", "id", "twist", "validate_public_keys"]
    class Failure(_message.Message):
        __slots__ = ["code", "message"]
        CODE_FIELD_NUMBER: _ClassVar[int]
        MESSAGE_FIELD_NUMBER: _ClassVar[int]
        code: int
        message: str
        def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...
    ACT_FIELD_NUMBER: _ClassVar[int]
    ACT_PUBLIC_VARTIME_FIELD_NUMBER: _ClassVar[int]
    DERIVE_PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    DERIVE_SHARED_SECRETS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    GENERATE_KEY_PAIRS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    TWIST_FIELD_NUMBER: _ClassVar[int]
    VALIDATE_PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    act: ActResponse
    act_public_vartime: ActPublicVartimeResponse
    derive_public_keys: DerivePublicKeysResponse
    derive_shared_secrets: DeriveSharedSecretsResponse
    failure: StreamResponse.Failure
    generate_key_pairs: GenerateKeyPairsResponse
    id: int
    twist: TwistResponse
    validate_public_keys: ValidatePublicKeysResponse
    def __init__(self, id: _Optional[int] = ..., generate_key_pairs: _Optional[_Union[GenerateKeyPairsResponse, _Mapping]] = ..., derive_public_keys: _Optional[_Union[DerivePublicKeysResponse, _Mapping]] = ..., validate_public_keys: _Optional[_Union[ValidatePublicKeysResponse, _Mapping]] = ..., derive_shared_secrets: _Optional[_Union[DeriveSharedSecretsResponse, _Mapping]] = ..., act: _Optional[_Union[ActResponse, _Mapping]] = ..., act_public_vartime: _Optional[_Union[ActPublicVartimeResponse, _Mapping]] = ..., twist: _Optional[_Union[TwistResponse, _Mapping]] = ..., failure: _Optional[_Union[StreamResponse.Failure, _Mapping]] = ...) -> None: ...

class TwistRequest(_message.Message):
    __slots__ = ["curves", "set"]
    CURVES_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    curves: _containers.RepeatedScalarFieldContainer[bytes]
    set: str
    def __init__(self, set: _Optional[str] = ..., curves: _Optional[_Iterable[bytes]] = ...) -> None: ...

class TwistResponse(_message.Message):
    __slots__ = ["results"]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[CurveResult]
    def __init__(self, results: _Optional[_Iterable[_Union[CurveResult, _Mapping]]] = ...) -> None: ...

class ValidatePublicKeysRequest(_message.Message):
    __slots__ = ["public_keys", "set"]
    PUBLIC_KEYS_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    public_keys: _containers.RepeatedScalarFieldContainer[bytes]
    set: str
    def __init__(self, set: _Optional[str] = ..., public_keys: _Optional[_Iterable[bytes]] = ...) -> None: ...

class ValidatePublicKeysResponse(_message.Message):
    __slots__ = ["results"]
    class Result(_message.Message):
        __slots__ = ["status"]
        STATUS_FIELD_NUMBER: _ClassVar[int]
        status: ItemStatus
        def __init__(self, status: _Optional[_Union[ItemStatus, _Mapping]] = ...) -> None: ...
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[ValidatePublicKeysResponse.Result]
    def __init__(self, results: _Optional[_Iterable[_Union[ValidatePublicKeysResponse.Result, _Mapping]]] = ...) -> None: ...

class ItemCode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

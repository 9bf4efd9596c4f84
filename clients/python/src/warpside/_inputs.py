"""Reads the forms in which callers hold keys, curves, vectors and scalars. Arrays are read through the buffer
protocol, so NumPy is never imported.

A value of the wrong type raises TypeError. One of the right type that cannot be encoded fails only its item.
"""

import math
import operator
import struct
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from mmap import mmap
from typing import Any, SupportsIndex, TypeAlias

from ._errors import CallError, ItemError
from ._results import Results

# Before Python 3.12 no type stands for a buffer.
Values: TypeAlias = Any  # a single value, which serves every item, or one for each
Vectors: TypeAlias = Any
# An integer is encoded once its set or field is known.
Value: TypeAlias = bytes | int | ItemError

MAX_EXPONENT = 32767
MAX_NARROW_EXPONENT = 127
# A longer value is wrong in every set and field, and three of them could make a whole call too large.
MAX_VALUE_BYTES = 1280
SIGNED_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}  # by size


@dataclass(frozen=True)
class Kind:
    name: str
    code_of_misfit: str  # for an array that has a number which is no byte
    may_be_integer: bool = False
    may_have_parts: bool = False


PRIVATE_KEY = Kind("private key", "OUTSIDE_KEY_SPACE")
CURVE = Kind("curve", "NON_CANONICAL_CURVE", may_be_integer=True)
SCALAR = Kind("scalar", "OUTSIDE_KEY_SPACE", may_be_integer=True)
POINTS = Kind("basis or point", "NON_CANONICAL_ELEMENT", may_have_parts=True)
COMPRESSED_BASIS = Kind("compressed basis", "CORRUPT_BASIS")


@dataclass(frozen=True)
class Array:
    """Integers of one type, in row-major order."""

    data: bytes
    shape: tuple[int, ...]
    order: str  # and the code, as for struct
    code: str

    def rows(self) -> list["Array"]:
        count, size = self.shape[0], math.prod(self.shape[1:]) * struct.calcsize(self.order + self.code)
        return [
            Array(self.data[i * size : (i + 1) * size], self.shape[1:], self.order, self.code)
            for i in range(count)
        ]

    def numbers(self) -> Sequence[int]:
        return struct.unpack(f"{self.order}{math.prod(self.shape)}{self.code}", self.data)

    @property
    def has_bytes(self) -> bool:
        return self.code in "bB"


def as_integer(value: Any) -> int | None:
    try:
        return operator.index(value)
    except TypeError:
        return None


def as_array(value: Any) -> Array | None:
    """Plain bytes count as signed, as the exponents of a private key are."""
    if isinstance(value, Array):
        return value
    if hasattr(value, "__bytes__"):  # highctidh's keys are buffers too, but in the machine's byte order.
        value = bytes(value)
    try:
        view = memoryview(value)
    except TypeError:
        return None
    with view:
        shape, code = view.shape or (), view.format[-1]
        if code == "O":
            return None
        if code in "sx":  # NumPy's strings, whose trailing zeros it drops when it is iterated.
            return Array(view.tobytes(), (*shape, view.itemsize), "<", "b")
        if code not in "bBhHiIlLqQnNc?":
            raise TypeError("an array must have an integer type; for floats, use .astype(int)")
        is_plain = view.format == "B" and isinstance(view.obj, bytes | bytearray | mmap)
        signed = SIGNED_CODES[view.itemsize]
        is_big_endian = view.format[0] in ">!" or (view.format[0] != "<" and sys.byteorder == "big")
        order = ">" if is_big_endian else "<"
        return Array(
            view.tobytes(), shape, order, signed if is_plain or code in "bhilqnc" else signed.upper()
        )


def is_collection(value: Any) -> bool:
    return not isinstance(value, str) and (isinstance(value, Iterable) or hasattr(value, "__getitem__"))


def entries(values: Any) -> list[Any]:
    """An item that failed in one call thus fails in the next, and costs the others nothing."""
    if isinstance(values, Results):
        return [values.errors.get(i) or values[i] for i in range(len(values))]
    return list(values)


def read_values(values: Values, kind: Kind) -> list[Value]:
    if isinstance(values, list):  # Trying the other forms raises exceptions, which a lone item would feel.
        return [read_value(value, kind) for value in values]
    if isinstance(values, bytes) or as_integer(values) is not None:
        return [read_value(values, kind)]
    if (array := as_array(values)) is None:
        return [read_value(value, kind) for value in (entries(values) if is_collection(values) else [values])]
    if len(array.shape) > 1:
        return [read_value(row, kind) for row in array.rows()]
    if kind.may_be_integer and not array.has_bytes:
        return list(array.numbers())
    return [read_value(array, kind)]


def read_value(value: Any, kind: Kind) -> Value:
    if type(value) is bytes:
        return within_limit(value, kind)
    if isinstance(value, ItemError):
        return value
    if (number := as_integer(value)) is not None:
        if kind.may_be_integer:
            return number
    elif (array := as_array(value)) is not None:
        if array.has_bytes:
            return within_limit(array.data, kind)
        if all(-128 <= number < 256 for number in array.numbers()):
            return within_limit(bytes(number & 255 for number in array.numbers()), kind)
        return ItemError(kind.code_of_misfit, f"the array of the {kind.name} has a number that fits no byte")
    elif kind.may_have_parts and isinstance(value, list | tuple):
        parts = [read_value(part, kind) for part in value]
        joined = b"".join(part for part in parts if isinstance(part, bytes))
        return next((part for part in parts if isinstance(part, ItemError)), within_limit(joined, kind))
    forms = "bytes, a buffer or an integer" if kind.may_be_integer else "bytes or a buffer"
    hint = "; for hex, use bytes.fromhex" if isinstance(value, str) else ""
    raise TypeError(f"a {kind.name} must be {forms}, not {type(value).__name__}{hint}")


def within_limit(value: bytes, kind: Kind) -> bytes | ItemError:
    if len(value) <= MAX_VALUE_BYTES:
        return value
    return ItemError("WRONG_LENGTH", f"the {kind.name} has more than {MAX_VALUE_BYTES} bytes")


Vector: TypeAlias = Array | list[int] | ItemError


def read_vectors(vectors: Vectors) -> list[Vector]:
    if (array := as_array(vectors)) is not None:
        rows: list[Any] = array.rows() if len(array.shape) > 1 else [array]
    else:
        rows = entries(vectors) if is_collection(vectors) else [vectors]
        if rows and as_integer(rows[0]) is not None:
            rows = [rows]
    return [read_vector(row) for row in rows]


def read_vector(vector: Any) -> Vector:
    if isinstance(vector, ItemError):
        return vector
    if (array := as_array(vector)) is None:
        if is_collection(vector):
            return [operator.index(exponent) for exponent in vector]
    elif len(array.shape) == 1:
        return array
    raise TypeError("vectors must be integers, in one flat list or array or in a list of them")


def fits_bytes_vartime(vector: Vector) -> bool:
    if isinstance(vector, ItemError):
        return True
    exponents = vector.numbers() if isinstance(vector, Array) else vector
    return max(map(abs, exponents), default=0) <= MAX_NARROW_EXPONENT


def encode_vector(vector: Vector, is_wide: bool) -> Value:
    """An array of the type that is sent is only copied, and no exponent of it becomes a Python integer."""
    if isinstance(vector, ItemError):
        return vector
    code = "h" if is_wide else "b"
    count = vector.shape[0] if isinstance(vector, Array) else len(vector)
    if count * struct.calcsize(code) > MAX_VALUE_BYTES:
        return ItemError("WRONG_LENGTH", f"the vector has {count} exponents, which is too many for any set")
    if isinstance(vector, Array) and (vector.order, vector.code) == ("<", code):
        return vector.data
    layout = f"<{count}{code}"
    try:
        return struct.pack(layout, *(vector.numbers() if isinstance(vector, Array) else vector))
    except struct.error:
        # The least number of the type is outside every bound, so the engine gives the cause.
        return struct.pack(layout, *[-1 - (MAX_EXPONENT if is_wide else MAX_NARROW_EXPONENT)] * count)


def read_bounds(bound: SupportsIndex | Iterable[SupportsIndex]) -> list[int]:
    given: Any = bound if as_integer(bound) is None and is_collection(bound) else [bound]
    bounds = [operator.index(one) for one in given]
    if not all(0 <= one <= MAX_EXPONENT for one in bounds):
        raise CallError("INVALID_ARGUMENT", f"a bound must be from 0 to {MAX_EXPONENT}")
    return bounds


def read_count(count: SupportsIndex) -> int:
    if (number := operator.index(count)) < 0:
        raise ValueError("the count is negative")
    return number


def read_name(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a set or field is named by a str, not by {type(name).__name__}")
    return name


def read_degree(degree: str | SupportsIndex) -> str:
    if isinstance(degree, str):
        return degree
    number = operator.index(degree)
    if not 0 < number < 2**768:  # Every field's p is smaller.
        raise CallError("INVALID_ARGUMENT", "the degree does not divide p + 1")
    return str(number)

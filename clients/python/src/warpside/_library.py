"""Finds libwarpside, and declares what warpside.h does. ctypes releases the GIL around every call."""

import ctypes
import functools
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import CallError, ItemError
from ._version import __version__

ITEM_CODES = {
    1: "WRONG_LENGTH",
    2: "OUTSIDE_KEY_SPACE",
    3: "NON_CANONICAL_CURVE",
    4: "SINGULAR_CURVE",
    5: "ORDINARY_CURVE",
    6: "BASE_CURVE_AS_PEER",
    7: "RANDOM_FAILURE",
    8: "DEVICE_FAILURE",
    9: "OUT_OF_ROUNDS",
    19: "NON_CANONICAL_ELEMENT",
    20: "WRONG_ORDER",
    21: "DEPENDENT_BASIS",
    22: "CORRUPT_BASIS",
    23: "ZERO_PRIVATE_KEY",
    25: "CURVE_ON_SURFACE",
}
# As a server gives them, in service/status_codes.cpp.
CALL_CODES = {
    10: "NOT_FOUND",
    11: "INVALID_ARGUMENT",
    12: "INVALID_ARGUMENT",
    14: "DEADLINE_EXCEEDED",
    15: "CANCELLED",
    16: "UNAVAILABLE",
    17: "RESOURCE_EXHAUSTED",
}


class Status(ctypes.Structure):
    _fields_ = (("code", c_int), ("message", c_char * 380))

    def of_item(self) -> ItemError:
        return ItemError(ITEM_CODES.get(self.code, "UNSPECIFIED"), self.message.decode(errors="replace"))

    def of_call(self) -> CallError:
        return CallError(CALL_CODES.get(self.code, "INTERNAL"), self.message.decode(errors="replace"))


class Set(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("prime_bits", c_size_t),
        ("private_key_bytes", c_size_t),
        ("public_key_bytes", c_size_t),
        ("log2_keys", c_double),
        ("compatible_with", c_char_p),
        ("security", c_char_p),
        ("has_plain_curves", c_bool),
        ("p", POINTER(c_char)),
        ("prime_count", c_size_t),
        ("primes", POINTER(c_uint32)),
        ("group_count", c_size_t),
        ("group_sizes", POINTER(c_uint32)),
        ("group_bounds", POINTER(c_uint32)),
    )


class Field(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("prime_bits", c_size_t),
        ("element_bytes", c_size_t),
        ("compressed_bytes", c_size_t),
        ("even_degree", c_char_p),
        ("odd_degree", c_char_p),
        ("even_basis", POINTER(c_char)),
        ("odd_basis", POINTER(c_char)),
    )


class EngineOptions(ctypes.Structure):
    _fields_ = (("backend", c_char_p), ("threads", c_int), ("require_gpu", c_bool))


class List(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("count", c_size_t), ("size", c_size_t), ("sizes", POINTER(c_size_t)))


class Buffer(ctypes.Structure):
    _fields_ = (("data", POINTER(c_char)), ("count", c_size_t), ("size", c_size_t))


class Request(ctypes.Structure):
    _fields_ = (
        ("set", c_char_p),
        ("operation", c_int),
        ("items", c_size_t),
        ("secrets", List),
        ("curves", List),
        ("shake256", c_bool),
        ("wide_exponents", c_bool),
        ("bounds", POINTER(c_uint32)),
        ("bound_count", c_size_t),
        ("degree", c_char_p),
        ("points", List),
        ("split_prime", c_bool),
        ("timeout_ms", c_uint64),
    )


class Results(ctypes.Structure):
    _fields_ = (
        ("statuses", POINTER(Status)),
        ("private_keys", Buffer),
        ("curves", Buffer),
        ("j_invariants", Buffer),
        ("points", Buffer),
        ("call_status", POINTER(Status)),
    )


ReadStream = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)

# The result, and then the arguments.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "warpside_version": (c_char_p,),
    "warpside_set_at": (POINTER(Set), c_size_t),
    "warpside_field_at": (POINTER(Field), c_size_t),
    "warpside_load_set": (POINTER(Set), c_char_p, c_size_t, POINTER(Status)),
    "warpside_load_set_file": (POINTER(Set), c_char_p, POINTER(Status)),
    "warpside_engine_new": (c_void_p, POINTER(EngineOptions), POINTER(Status)),
    "warpside_engine_free": (None, c_void_p),
    "warpside_engine_backend": (c_char_p, c_void_p),
    "warpside_start": (c_void_p, c_void_p, POINTER(Request), POINTER(Results)),
    "warpside_wait": (c_bool, c_void_p, c_uint32, POINTER(c_size_t)),
    "warpside_end": (c_int, c_void_p),
    "warpside_private_keys_from_stream": (c_int, c_char_p, ReadStream, c_void_p, Buffer, POINTER(Status)),
}

RELEASE = ".".join(__version__.split(".")[:2])
HOW_TO_GET_IT = (
    "This install of warpside is the client alone. For an Engine, uninstall it and install the repository's "
    "git URL without '#subdirectory=clients/python', or a wheel from `make wheel`; or install the library, "
    "or set WARPSIDE_LIBRARY to the path of a libwarpside.so."
)
WHAT_IT_NEEDS = "It needs libsodium and OpenSSL's libcrypto: on Debian or Ubuntu, libsodium23 and libssl3."


def locate() -> tuple[str, str]:
    """The library's name for dlopen, and what to do if that fails."""
    if path := os.environ.get("WARPSIDE_LIBRARY"):
        return path, f"WARPSIDE_LIBRARY names that file. {WHAT_IT_NEEDS}"
    if (own := Path(__file__).with_name("libwarpside.so")).exists():
        return str(own), WHAT_IT_NEEDS
    return f"libwarpside.so.{RELEASE}", HOW_TO_GET_IT


@functools.cache
def load() -> ctypes.CDLL:
    """Raises OSError, which says what to do."""
    name, advice = locate()
    try:
        library = ctypes.CDLL(name)
    except OSError as error:
        raise OSError(f"cannot load {name} ({error}). {advice}") from None
    mismatch = f"this package needs libwarpside {RELEASE} with its C API, and {name}"
    for function, (result, *arguments) in FUNCTIONS.items():
        if not hasattr(library, function):
            raise OSError(f"{mismatch} has no {function}")
        declared = getattr(library, function)
        declared.restype, declared.argtypes = result, arguments
    # The layout of the structs may differ between releases.
    if not (version := library.warpside_version().decode()).startswith(RELEASE + "."):
        raise OSError(f"{mismatch} is {version}")
    return library


def c_string(text: str) -> bytes:
    """C would stop at a zero byte, and might find a valid name before it."""
    return text.replace("\0", "?").encode()


def list_of(values: list[bytes]) -> List:
    sizes = list(map(len, values))
    if len({*sizes}) == 1:
        return List(b"".join(values), len(values), sizes[0])
    return List(b"".join(values), len(values), 0, (c_size_t * len(sizes))(*sizes))


def room_for(count: int, size: int) -> Buffer:
    return Buffer((c_char * (count * size))(), count, size) if count * size else Buffer()


def take_values(buffer: Buffer, count: int) -> list[bytes]:
    """Wipes the buffer, which leaves only the copies that the caller gets."""
    if not buffer.data:
        return [b""] * count
    data, size = buffer.data, buffer.size
    values = [data[first : first + size] for first in range(0, count * size, size)]
    ctypes.memset(data, 0, count * size)
    return values

"""The sets and fields of the library."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ._library import load
from ._values import Field, ParameterSet


def entries(entry_at: Callable[[int], Any]) -> Iterator[Any]:
    return (pointer.contents for pointer in itertools.takewhile(bool, map(entry_at, itertools.count())))


@functools.cache
def sets() -> dict[str, ParameterSet]:
    return {
        entry.name.decode(): ParameterSet(
            name=entry.name.decode(),
            prime_bits=entry.prime_bits,
            primes=entry.prime_count,
            private_key_bytes=entry.private_key_bytes,
            public_key_bytes=entry.public_key_bytes,
            log2_keys=entry.log2_keys,
            compatible_with=entry.compatible_with.decode(),
            security=entry.security.decode(),
            has_plain_curves=entry.has_plain_curves,
            p=int.from_bytes(entry.p[: entry.public_key_bytes], "little"),
            odd_primes=tuple(entry.primes[: entry.prime_count]),
            group_sizes=tuple(entry.group_sizes[: entry.group_count]),
            group_bounds=tuple(entry.group_bounds[: entry.group_count]),
        )
        for entry in entries(load().warpside_set_at)
    }


@functools.cache
def fields() -> dict[str, Field]:
    return {
        entry.name.decode(): Field(
            name=entry.name.decode(),
            prime_bits=entry.prime_bits,
            element_bytes=entry.element_bytes,
            compressed_bytes=entry.compressed_bytes,
            even_degree=entry.even_degree.decode(),
            odd_degree=entry.odd_degree.decode(),
            even_basis=entry.even_basis[: 3 * entry.element_bytes],
            odd_basis=entry.odd_basis[: 3 * entry.element_bytes],
        )
        for entry in entries(load().warpside_field_at)
    }

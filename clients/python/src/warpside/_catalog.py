"""The sets and fields of the library."""

import functools
import itertools
import json
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ._library import Status, load
from ._values import Field, ParameterSet

known_sets: dict[str, ParameterSet] = {}


def entries(entry_at: Callable[[int], Any], first: int = 0) -> Iterator[Any]:
    return (pointer.contents for pointer in itertools.takewhile(bool, map(entry_at, itertools.count(first))))


def set_of(entry: Any) -> ParameterSet:
    return ParameterSet(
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


def sets() -> list[ParameterSet]:
    """The library's list only grows."""
    for entry in entries(load().warpside_set_at, len(known_sets)):
        known_sets[entry.name.decode()] = set_of(entry)
    return list(known_sets.values())


def find_set(name: str) -> ParameterSet | None:
    if name not in known_sets:
        sets()
    return known_sets.get(name)


def load_set(source: str | os.PathLike[str] | Mapping[str, Any]) -> ParameterSet:
    """Adds a set for every Engine of this process, from the path of its JSON file or from a dict of the same
    keys. Loading the same set again changes nothing. Raises CallError with the cause if it is refused."""
    status = Status()
    if isinstance(source, Mapping):
        text = json.dumps(dict(source), default=as_plain_numbers).encode()
        loaded = load().warpside_load_set(text, len(text), status)
    elif b"\0" in (path := os.fsencode(source)):
        raise ValueError("the path has a zero byte")
    else:
        loaded = load().warpside_load_set_file(path, status)
    if not loaded:
        raise status.of_call()
    return set_of(loaded.contents)


def as_plain_numbers(value: Any) -> int | list[Any]:
    """NumPy's, Sage's and SymPy's integers, and any collection of them."""
    return list(value) if isinstance(value, Iterable) else operator.index(value)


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

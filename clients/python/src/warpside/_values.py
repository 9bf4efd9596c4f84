"""What an engine or a server offers."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import SupportsIndex, TypeVar

from ._errors import CallError, ItemError


@dataclass(frozen=True)
class HeldKey:
    """A key that the server holds. To derive with it, the name is enough."""

    name: str
    set: str = ""
    public: bytes = b""


@dataclass(frozen=True)
class ParameterSet:
    name: str
    prime_bits: int
    primes: int  # the length of a vector
    private_key_bytes: int
    public_key_bytes: int  # of shared secrets and of all curves too
    log2_keys: float
    compatible_with: str
    security: str
    # Whether a curve's bytes are A itself, rather than A * 2^(8 * public_key_bytes) mod p.
    has_plain_curves: bool = False
    p: int = field(default=0, repr=False)
    odd_primes: tuple[int, ...] = field(default=(), repr=False)  # of p + 1, ascending
    # Runs of consecutive primes. In a private key, the |exponents| of a run sum to its bound at most.
    group_sizes: tuple[int, ...] = field(default=(), repr=False)
    group_bounds: tuple[int, ...] = field(default=(), repr=False)

    def curve_from_integer(self, a: SupportsIndex) -> bytes:
        """The bytes of y^2 = x^3 + Ax^2 + x. Like all arithmetic on Python's integers, it is not constant
        time. Raises ItemError unless 0 <= A < p."""
        radix = self._radix()
        return (self._canonical(operator.index(a)) * radix % self.p).to_bytes(self.public_key_bytes, "little")

    def curve_to_integer(self, curve: bytes) -> int:
        """The inverse of `curve_from_integer`."""
        data, size = bytes(curve), self.public_key_bytes
        if len(data) != size:
            raise ItemError("WRONG_LENGTH", f"the curve has {len(data)} bytes, and needs {size}")
        return pow(self._radix(), -1, self.p) * self._canonical(int.from_bytes(data, "little")) % self.p

    def _radix(self) -> int:
        if not self.p:
            raise CallError("UNIMPLEMENTED", "the server does not give p, so curves must be bytes")
        return 1 if self.has_plain_curves else 1 << 8 * self.public_key_bytes

    def _canonical(self, value: int) -> int:
        if not 0 <= value < self.p:
            fault = "negative" if value < 0 else "not below p"
            raise ItemError("NON_CANONICAL_CURVE", f"the curve is not canonical: its value is {fault}")
        return value


@dataclass(frozen=True)
class Field:
    """Of isogeny chains. p + 1 is the product of the two degrees, except in p257, where the even one is
    p + 1 and the odd one is (p - 1) / 2."""

    name: str
    prime_bits: int
    element_bytes: int
    compressed_bytes: int  # zero if the field has no compression
    even_degree: str
    odd_degree: str
    even_basis: bytes = field(repr=False)
    odd_basis: bytes = field(repr=False)


Named = TypeVar("Named", ParameterSet, Field)


def named(entries: Sequence[Named], name: str, kind: str) -> Named:
    for entry in entries:
        if entry.name == name:
            return entry
    names = " ".join(entry.name for entry in entries)
    raise CallError("NOT_FOUND", f"unknown {kind}; the {kind.split()[-1]}s are {names}")

"""Shortest differential addition chains of the continued-fraction kind."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Chain:
    """Steps from (1, 2, 3): bit i set takes (a, b, c) to (a, c, a + c), clear to (b, c, b + c)."""

    bits: int
    length: int


def chain_through(a: int, b: int) -> Chain:
    """The only chain that ends at (a, b, a + b), for coprime a < b. It is Euclid's algorithm reversed."""
    bits = length = 0
    while b > 2:
        rest = b - a
        bits, length = bits << 1 | (a < rest), length + 1
        a, b = min(a, rest), max(a, rest)
    return Chain(bits, length)


@cache
def shortest_chain(prime: int) -> Chain:
    """Tries every way to write the odd prime as a + b."""
    return min((chain_through(a, prime - a) for a in range(1, prime // 2 + 1)), key=lambda c: c.length)

"""A prime p = 2^twos * product(primes) - 1, and what follows from it alone."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

MAX_PRIMES = 255  # kMaxPrimes of plan.h
MAX_BYTES = 256  # 4 * kMaxWords
MAX_DEGREE = 4095  # The coin of kernels/isogeny/coin.h multiplies two degrees in 24 bits.
LOG_SCALE = 256


class DescriptionError(Exception):
    """A description that cannot be served, and why."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise DescriptionError(complaint)


def is_small_prime(n: int) -> bool:
    return isinstance(n, int) and n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


def is_probable_prime(p: int) -> bool:
    """Miller and Rabin's test, for p = 3 mod 4."""
    return all(pow(base, p // 2, p) in (1, p - 1) for base in range(2, min(p, 18)))


def scaled_log2(n: int) -> int:
    """The floor of LOG_SCALE * log2(n), exactly."""
    return int(n**LOG_SCALE).bit_length() - 1


def tries_for(failure: float | Fraction) -> int:
    """The tries that all fail with a chance below 2^-128."""
    return math.floor(128 / -math.log2(failure)) + 1


@dataclass(frozen=True)
class Validation:
    first_prime: int
    log2_order: int
    max_rounds: int


@dataclass(frozen=True)
class Field:
    name: str
    primes: tuple[int, ...]
    twos: int = 2

    def __post_init__(self) -> None:
        require(
            type(self.twos) is int and 2 <= self.twos < 8 * MAX_BYTES,
            f'"twos" must be a whole number from 2 to {8 * MAX_BYTES - 1}',
        )
        require(0 < len(self.primes) <= MAX_PRIMES, f"there must be from 1 to {MAX_PRIMES} primes")
        for prime in self.primes:
            require(
                2 < prime <= MAX_DEGREE and is_small_prime(prime), f"{prime} is not an odd prime below 4096"
            )
        require(list(self.primes) == sorted(set(self.primes)), "the primes must be distinct and ascending")
        require(self.size <= MAX_BYTES, f"p has {self.bits} bits, and may have {8 * MAX_BYTES - 1} at most")
        require(is_probable_prime(self.p), f"p = 2^{self.twos} * product(primes) - 1 is composite")
        require(self.proof.max_rounds < 2**16, "p is too small to validate")

    @cached_property
    def p(self) -> int:
        return (math.prod(self.primes) << self.twos) - 1

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def size(self) -> int:
        """The bytes of an encoded curve: whole 64-bit words with room for 2p."""
        return 8 * (self.bits // 64 + 1)

    @property
    def false_witnesses(self) -> Fraction:
        """The most that p + 1 kills on an ordinary curve, as a share of the abscissas that are drawn.

        It kills at most 4 sqrt(p) points on each of the curve and its twist, and a point shares its abscissa
        with its negative. Abscissas are drawn from half of F_p or more."""
        return Fraction(8 * (math.isqrt(self.p) + 1), self.p)

    def validation(self, is_derandomized: bool) -> Validation:
        """One point that p + 1 kills is enough, if p is large and the peer cannot predict the point."""
        if is_derandomized or self.false_witnesses >= Fraction(1, 2**128):
            return self.proof
        return Validation(first_prime=len(self.primes) - 1, log2_order=0, max_rounds=1)

    @cached_property
    def proof(self) -> Validation:
        """The fewest large primes that prove a curve supersingular even if a point lacks two of them."""
        needed = scaled_log2(16 * self.p) // 2 + 1
        logs = [scaled_log2(prime) for prime in self.primes]
        require(sum(logs) >= needed, "validation needs the product of the primes to exceed 4 sqrt(p)")
        first = max((i for i in range(len(logs)) if sum(logs[i:-2]) >= needed), default=0)
        # A supersingular curve stays undecided only if the point lacks more primes than can be spared.
        spare = max(k for k in range(3) if sum(logs[first : len(logs) - k]) >= needed)
        lacks = [Fraction(1)] + [Fraction(0)] * spare
        for prime in self.primes[first:]:
            one_fewer = [Fraction(0), *lacks[:-1]]
            lacks = [(now * (prime - 1) + fewer) / prime for now, fewer in zip(lacks, one_fewer, strict=True)]
        # An ordinary one does only if p + 1 kills the point.
        undecided = max(1 - sum(lacks), self.false_witnesses)
        require(undecided < 1, "p is too small to validate")
        return Validation(first, needed, tries_for(undecided))

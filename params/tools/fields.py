"""A prime p = 2^twos * product(primes) - 1, and what follows from it alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

WIDTHS = (512, 1024, 2048, 4096)  # kWidths of modulus.h
TOP_WORD_LIMIT = 0x7FFF0000  # kTopWordLimit
MAX_PRIMES = WIDTHS[-1] // 10 + 32  # kMaxPrimes of plan.h
MAX_DEGREE = 65535
LOG_SCALE = 256


class DescriptionError(Exception):
    """A description that cannot be served, and why."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise DescriptionError(complaint)


def is_small_prime(n: int) -> bool:
    return isinstance(n, int) and n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


@cache
def is_probable_prime(p: int) -> bool:
    """Miller and Rabin's test, for p = 3 mod 4."""
    return all(pow(base, p // 2, p) in (1, p - 1) for base in (2, 3, 5, 7) if base < p)


def scaled_log2(n: int) -> int:
    """The floor of LOG_SCALE * log2(n), exactly."""
    return int(n**LOG_SCALE).bit_length() - 1


def tries_for(failure: float | Fraction) -> int:
    """The tries that all fail with a chance below 2^-128."""
    return math.floor(128 / -math.log2(max(failure, 2**-256))) + 1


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
    known_curves: tuple[int, ...] = ()  # for the self-test: see FieldData in catalog.h

    def __post_init__(self) -> None:
        require(
            type(self.twos) is int and 2 <= self.twos < WIDTHS[-1],
            f'"twos" must be a whole number from 2 to {WIDTHS[-1] - 1}',
        )
        require(0 < len(self.primes) <= MAX_PRIMES, f"there must be from 1 to {MAX_PRIMES} primes")
        for prime in self.primes:
            require(
                2 < prime <= MAX_DEGREE and is_small_prime(prime),
                f"{prime} is not an odd prime below {MAX_DEGREE + 1}",
            )
        require(list(self.primes) == sorted(set(self.primes)), "the primes must be distinct and ascending")
        self.width()
        require(is_probable_prime(self.p), f"p = 2^{self.twos} * product(primes) - 1 is composite")
        require(self.false_witnesses < 1, "p is too small to validate")

    @cached_property
    def p(self) -> int:
        return (math.prod(self.primes) << self.twos) - 1

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def size(self) -> int:
        """The bytes of an encoded curve: whole 64-bit words."""
        return 8 * -(-self.bits // 64)

    def width(self, widths: Sequence[int] = WIDTHS) -> int:
        """That of the kernels which compute in this field."""
        fitting = [width for width in widths if self.p >> width - 32 < TOP_WORD_LIMIT]
        require(
            bool(fitting),
            f"p has {self.bits} bits, and must be below 2^{widths[-1] - 1} - 2^{widths[-1] - 16}",
        )
        return fitting[0]

    @property
    def false_witnesses(self) -> Fraction:
        """The most that p + 1 kills on an ordinary curve, as a share of the abscissas that are drawn.

        It kills at most 4 sqrt(p) points on each of the curve and its twist, and a point shares its abscissa
        with its negative. Abscissas are drawn from half of F_p or more."""
        return Fraction(8 * (math.isqrt(self.p) + 1), self.p)

    def validation(self, is_derandomized: bool) -> Validation:
        """Random points that p + 1 kills are enough, if the peer cannot predict them. That is quicker than a
        proof if one point will do."""
        points = tries_for(self.false_witnesses)
        if (is_derandomized or points > 1) and self.proof:
            return self.proof
        require(not is_derandomized, "a derandomized set needs the product of the primes to exceed 4 sqrt(p)")
        return Validation(first_prime=len(self.primes) - 1, log2_order=0, max_rounds=points)

    @cached_property
    def proof(self) -> Validation | None:
        """The fewest large primes that prove a curve supersingular even if a point lacks two of them."""
        needed = scaled_log2(16 * self.p) // 2 + 1
        logs = [scaled_log2(prime) for prime in self.primes]
        if sum(logs) < needed:
            return None
        first = max((i for i in range(len(logs)) if sum(logs[i:-2]) >= needed), default=0)
        # A supersingular curve stays undecided only if the point lacks more primes than can be spared.
        spare = max(k for k in range(3) if sum(logs[first : len(logs) - k]) >= needed)
        lacks = [Fraction(1)] + [Fraction(0)] * spare
        for prime in self.primes[first:]:
            one_fewer = [Fraction(0), *lacks[:-1]]
            lacks = [(now * (prime - 1) + fewer) / prime for now, fewer in zip(lacks, one_fewer, strict=True)]
        # An ordinary one does only if p + 1 kills the point.
        undecided = max(1 - sum(lacks), self.false_witnesses)
        return Validation(first, needed, tries_for(undecided))

"""A field for chains with large primes, whose degrees divide p + 1 on the curve or p - 1 on its twist."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path

from chain_fields import PRIMES, ChainField, Side, read_chain_field
from descriptions import reading
from fields import is_probable_prime, require
from quadratic import Element, finite
from strategy import Carrying, Strategy

MAX_LARGE_PRIMES = 32  # kMaxLargePrimes of params/chain_field.h
MAX_POINTS_KEPT = 4  # kMaxPointsKeptInLargeStep
SMALLEST_WITH_SQRT_VELU = 100  # for the self-test


@dataclass(frozen=True)
class LargeField(ChainField):
    """`exponents` are those of p + 1. given_bases[0] is the basis of p + 1, and [1] that of (p - 1) / 2."""

    twist_exponents: dict[int, int]

    @property
    def large_primes(self) -> list[int]:
        return sorted({*self.exponents, *self.twist_exponents} - set(PRIMES))

    def steps(self) -> dict[str, list[int]]:
        def odd(exponents: dict[int, int]) -> list[int]:
            return sorted(prime for prime, count in exponents.items() for _ in range(count) if prime > 2)

        return {"2": super().steps()["2"], "odd": odd(self.exponents), "twist": odd(self.twist_exponents)}

    def sides(self) -> list[Side]:
        both = (self.exponents, self.twist_exponents)
        return [(exponents, self.elements(self.given_bases[k])) for k, exponents in enumerate(both)]

    @property
    def known_degree(self) -> int:
        return 8 * min(prime for prime in self.exponents if prime > SMALLEST_WITH_SQRT_VELU)

    def known_j_invariant(self) -> Element:
        p, q = self.decode(self.given_bases[0])
        generator = self.curve.add(p, self.curve.multiple(q, 11))
        return self.curve.j_invariant_after(
            finite(self.curve.multiple(generator, (self.p + 1) // self.known_degree))
        )

    def root_of_unity(self) -> Element:
        """Its order is the power of 2 in p + 1."""
        order = self.order(2)
        powers = (Element(self.p, r, 1) ** ((self.p**2 - 1) // order) for r in itertools.count(1))
        return next(root for root in powers if root ** (order // 2) + 1 == Element(self.p, 0))


def read_large_steps(path: Path, field: ChainField, strategies: dict[str, Strategy]) -> list[list[int]]:
    """For each large prime: its babies, chunk and giants, whether it uses a tree, and its two costs."""
    with reading(path) as data:
        for strategy in strategies.values():
            kept = zip(strategy.steps, strategy.edges(Carrying(1))[1], strict=True)
            require(
                all(count <= MAX_POINTS_KEPT for degree, count in kept if degree in field.large_primes),
                f"a step of large degree may map {MAX_POINTS_KEPT} of a strategy's points at most",
            )
        steps = [[int(value) for value in data[str(prime)]] for prime in field.large_primes]
        for prime, (babies, chunk, giants, *_) in zip(field.large_primes, steps, strict=True):
            require(
                (babies == 0 or 0 < chunk <= giants == prime // (4 * babies)) and max(babies, chunk) <= 2**14,
                f"{prime} has a bad shape",
            )
        return steps


def read_tower(path: Path) -> ChainField:
    """A field of either kind."""
    with reading(path) as data:
        if "sides" not in data:
            return read_chain_field(path)
        even, odd = ({int(prime): count for prime, count in side["degree"].items()} for side in data["sides"])
        bases = {k: bytes.fromhex("".join(side["basis"])) for k, side in enumerate(data["sides"])}
        field = LargeField(path.stem, even, bases, odd)
        require(
            field.p.bit_length() < 768 and is_probable_prime(field.p), "p must be a prime of under 768 bits"
        )
        require(
            2 * math.prod(prime**count for prime, count in odd.items()) == field.p - 1,
            "the degrees must be p + 1 and (p - 1) / 2",
        )
        require(
            0 < len(field.large_primes) <= MAX_LARGE_PRIMES
            and all((even | odd)[prime] == 1 and prime < 2**24 for prime in field.large_primes),
            f"give up to {MAX_LARGE_PRIMES} primes between 7 and 2^24, each with the exponent 1",
        )
        require(even.get(2, 0) >= 16, "Fourier transforms need 2^16 to divide p + 1")
        q = field.decode(bases[0])[1]
        require(not finite(field.curve.multiple(q, (field.p + 1) // 2))[0], "Q must lie above (0, 0)")
        return field

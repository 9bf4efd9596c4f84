"""A field for isogeny chains: F_p^2 for p = 2^a 3^b 5^c 7^d - 1, with torsion bases of the curve A = 6."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from descriptions import reading, whole_numbers
from fields import is_probable_prime, require
from quadratic import Affine, Curve, Element, Point, finite, negative
from strategy import MAX_IMAGES, Carrying, Strategy

PRIMES = (2, 3, 5, 7)
MAX_STEPS = 255  # kMaxChainSteps of params/chain_field.h
WINDOWS = {2: 4, 3: 3}  # digits that one step of a logarithm finds
Basis = tuple[Affine, Affine]
Side = tuple[dict[int, int], list[Element]]  # the exponents of a degree, and the abscissas of its basis


@dataclass(frozen=True)
class ChainField:
    name: str
    exponents: dict[int, int]
    given_bases: dict[int, bytes]

    @cached_property
    def p(self) -> int:
        return math.prod(int(prime**exponent) for prime, exponent in self.exponents.items()) - 1

    @property
    def size(self) -> int:
        return (self.p.bit_length() + 7) // 8

    @property
    def compresses(self) -> bool:
        return list(self.exponents) == [2, 3]

    @property
    def large_primes(self) -> list[int]:
        return []

    @property
    def curve(self) -> Curve:
        return Curve(Element(self.p, 6))

    def order(self, prime: int) -> int:
        return int(prime ** self.exponents[prime])

    def steps(self) -> dict[str, list[int]]:
        """The degrees that each strategy must take, by its name. A logarithm's steps are its windows."""
        odd = {str(prime): [prime] * count for prime, count in self.exponents.items() if prime > 2}
        steps = {"2": [4] * -(-self.exponents[2] // 2), **odd}
        if len(odd) > 1:
            steps["odd"] = list(itertools.chain(*odd.values()))
        if self.compresses:
            steps |= {
                f"log{prime}": [prime] * -(-self.exponents[prime] // width)
                for prime, width in WINDOWS.items()
            }
        return steps

    def prime_order_multiple(self, point: Point, prime: int) -> Point:
        """Of a point of this prime's torsion. It is the identity unless the point has full order."""
        return self.curve.multiple(point, self.order(prime) // prime)

    @cached_property
    def bases(self) -> dict[int, Basis]:
        return {
            prime: self.decode(self.given_bases[prime])
            if prime in self.given_bases
            else self.first_basis(prime)
            for prime in self.exponents
        }

    def elements(self, data: bytes) -> list[Element]:
        parts = [int.from_bytes(data[i * self.size : (i + 1) * self.size], "little") for i in range(6)]
        return [Element(self.p, *parts[i : i + 2]) for i in (0, 2, 4)]

    def decode(self, data: bytes) -> Basis:
        p, q, difference = (finite(self.curve.point(x)) for x in self.elements(data))
        return (p, negative(q)) if finite(self.curve.add(p, q))[0] == difference[0] else (p, q)

    def first_basis(self, prime: int) -> Basis:
        """From the abscissas 1 + i, 2 + i, ... Of the even basis, Q lies above (0, 0)."""
        points = (self.curve.point(Element(self.p, r, 1)) for r in itertools.count(1))
        parts = (self.curve.multiple(point, (self.p + 1) // self.order(prime)) for point in points)
        full = (
            (finite(part), multiple) for part in parts if (multiple := self.prime_order_multiple(part, prime))
        )
        q, multiple_of_q = next((part, multiple) for part, multiple in full if prime > 2 or not multiple[0])
        subgroup = [self.curve.multiple(multiple_of_q, k) for k in range(prime)]
        return next(part for part, multiple in full if multiple not in subgroup), q

    def abscissas(self, basis: Basis) -> list[Element]:
        p, q = basis
        return [p[0], q[0], finite(self.curve.add(p, negative(q)))[0]]

    def odd_basis(self) -> Basis:
        p, q = self.bases[3]
        for prime in list(self.exponents)[2:]:
            p, q = (finite(self.curve.add(*pair)) for pair in zip((p, q), self.bases[prime], strict=True))
        return p, q

    def sides(self) -> list[Side]:
        """See SidePlan in params/chain_field.h."""
        odd = {prime: count for prime, count in self.exponents.items() if prime > 2}
        return [
            ({2: self.exponents[2]}, self.abscissas(self.bases[2])),
            (odd, self.abscissas(self.odd_basis())),
        ]

    @property
    def known_degree(self) -> int:
        return 24

    def known_j_invariant(self) -> Element:
        """For the self-test: of the scalar 11 and the known degree."""
        kernel: Point = None
        for prime, degree in ((2, 8), (3, 3)):
            p, q = self.bases[prime]
            generator = self.curve.add(p, self.curve.multiple(q, 11))
            kernel = self.curve.add(kernel, self.curve.multiple(generator, self.order(prime) // degree))
        return self.curve.j_invariant_after(finite(kernel))


def read_chain_field(path: Path) -> ChainField:
    with reading(path) as data:
        exponents = data["exponents"]
        require(
            2 <= len(exponents) <= 4 and whole_numbers(exponents, 0, 2 * MAX_STEPS), "give 2 to 4 exponents"
        )
        require(exponents[0] >= 64 and exponents[1] >= 1, "p + 1 must be a multiple of 2^64 * 3")
        bases = {int(prime): bytes.fromhex("".join(parts)) for prime, parts in data.get("bases", {}).items()}
        field = ChainField(
            path.stem, {prime: e for prime, e in zip(PRIMES, exponents, strict=False) if e}, bases
        )
        require(
            field.p.bit_length() < 768 and is_probable_prime(field.p), "p must be a prime of under 768 bits"
        )
        require(
            max(map(len, field.steps().values())) <= MAX_STEPS,
            f"a strategy may have {MAX_STEPS} steps at most",
        )
        for prime in bases:
            p, q = (finite(field.prime_order_multiple(point, prime)) for point in field.bases[prime])
            multiples = [field.curve.multiple(q, k) for k in range(1, prime + 1)]
            is_basis = p not in multiples and multiples[-1] is field.curve.multiple(p, prime) is None
            require(is_basis and (prime > 2 or not q[0]), "give bases, the even one with Q above (0, 0)")
        return field


def read_strategies(path: Path, field: ChainField) -> dict[str, Strategy]:
    with reading(path) as data:
        strategies = {name: Strategy.from_nested(data[name]) for name in field.steps()}
        for name, strategy in strategies.items():
            require(sorted(strategy.steps) == field.steps()[name], f"the strategy {name} has the wrong steps")
            require(
                max(strategy.edges(Carrying(1))[1]) <= MAX_IMAGES, f"the strategy {name} maps too many points"
            )
        return strategies

"""Reads and checks the descriptions in fields/ and sets/."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

MAX_BOUND = 127
MAX_DEGREE = 4095  # The coin of kernels/isogeny/coin.h multiplies two degrees in 24 bits.
MAX_BATCH = 48  # kMaxBatch of plan.h
LOG_SCALE = 256


class DescriptionError(Exception):
    """A description that cannot be served, and why."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise DescriptionError(complaint)


def is_small_prime(n: int) -> bool:
    return n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


def is_probable_prime(p: int) -> bool:
    """Miller and Rabin's test, for p = 3 mod 4."""
    return all(pow(base, p // 2, p) in (1, p - 1) for base in range(2, min(p, 18)))


def scaled_log2(n: int) -> int:
    """The floor of LOG_SCALE * log2(n), exactly."""
    return int(n**LOG_SCALE).bit_length() - 1


@dataclass(frozen=True)
class Round:
    steps: list[int]  # indices of groups
    width: int


@dataclass(frozen=True)
class Group:
    first: int
    size: int
    bound: int

    @property
    def keys(self) -> int:
        """The integer vectors of this size whose absolute values sum to at most the bound."""
        return sum(2**k * math.comb(self.size, k) * math.comb(self.bound, k) for k in range(self.size + 1))


@dataclass(frozen=True)
class Validation:
    first_prime: int
    log2_order: int
    max_rounds: int


@dataclass(frozen=True)
class Field:
    name: str
    size: int  # bytes of an encoded curve
    primes: list[int]
    batch_width: int  # of raw actions

    @cached_property
    def p(self) -> int:
        return 4 * math.prod(self.primes) - 1

    @cached_property
    def validation(self) -> Validation:
        """The fewest large primes that prove a curve supersingular even if a point lacks two of them."""
        needed = scaled_log2(16 * self.p) // 2 + 1
        logs = [scaled_log2(prime) for prime in self.primes]
        require(sum(logs) >= needed, "p is too small: no point has an odd order above 4 sqrt(p)")
        first = max((i for i in range(len(logs)) if sum(logs[i:-2]) >= needed), default=0)
        # A supersingular curve stays undecided only if the point lacks more primes than can be spared.
        spare = max(k for k in range(3) if sum(logs[first : len(logs) - k]) >= needed)
        lacks = [Fraction(1)] + [Fraction(0)] * spare
        for prime in self.primes[first:]:
            lacks = [
                (now * (prime - 1) + fewer) / prime for now, fewer in zip(lacks, [0, *lacks], strict=False)
            ]
        # An ordinary one does only if p + 1 kills the point, as it does at most 4 sqrt(p) on each of
        # the curve and its twist. Abscissas are drawn from half of F_p or more, hence the factor 2.
        undecided = max(1 - sum(lacks), Fraction(8 * (math.isqrt(self.p) + 1), self.p))
        require(undecided < 1, "p is too small to validate")
        return Validation(first, needed, math.floor(128 / -math.log2(undecided)) + 1)

    def raw_groups(self) -> list[Group]:
        return [Group(i, 1, MAX_BOUND) for i in range(len(self.primes))]

    def raw_rounds(self) -> list[Round]:
        return [Round(list(reversed(range(len(self.primes)))), self.batch_width)]


@dataclass(frozen=True)
class ParameterSet:
    name: str
    field: Field
    key_format: str
    compatible_with: str
    security: str
    groups: list[Group]
    rounds: list[Round]

    @property
    def log2_keys(self) -> float:
        return math.log2(math.prod(group.keys for group in self.groups))


@contextmanager
def reading(path: Path) -> Iterator[Any]:
    """Gives the file's JSON, and names the file in any complaint about it."""
    try:
        yield json.loads(path.read_text(encoding="utf-8-sig"))
    except KeyError as error:
        raise DescriptionError(f"{path}: {error} is missing or unknown") from error
    except (DescriptionError, OSError, TypeError, ValueError) as error:
        raise DescriptionError(f"{path}: {error}") from error


def read_field(path: Path) -> Field:
    with reading(path) as data:
        field = Field(path.stem, data["bytes"], data["primes"], data["batch_width"])
        for prime in field.primes:
            require(
                is_small_prime(prime) and 2 < prime <= MAX_DEGREE, f"{prime} is not an odd prime below 4096"
            )
        require(field.primes == sorted(set(field.primes)), "the primes must be distinct and ascending")
        require(is_probable_prime(field.p), "p = 4 * product(primes) - 1 is composite")
        size = 8 * (field.p.bit_length() // 64 + 1)
        require(field.size == size, f'"bytes" must be {size}, the 64-bit words that hold 2p')
        require(1 <= field.batch_width <= MAX_BATCH, f'"batch_width" must be from 1 to {MAX_BATCH}')
        require(field.validation.max_rounds < 2**16, "p is too small to validate")
        return field


def read_groups(data: Any, field: Field) -> list[Group]:
    count = len(field.primes)
    sizes = data.get("group_sizes", [1] * count)
    bounds = data["group_bounds"] if "group_bounds" in data else [data["bound"]] * len(sizes)
    require(
        min(sizes) > 0 and sum(sizes) == count, f"the groups must cover the {count} primes of {field.name}"
    )
    require(len(bounds) == len(sizes), f"there are {len(sizes)} groups and {len(bounds)} bounds")
    largest = 7 if data["private_key"] == "int4" else MAX_BOUND
    require(all(0 <= bound <= largest for bound in bounds), f"a bound must be from 0 to {largest}")
    groups = [Group(sum(sizes[:i]), size, bounds[i]) for i, size in enumerate(sizes)]
    require(all(group.keys < 2**63 for group in groups), "a group must have fewer than 2^63 keys")
    return groups


def read_rounds(plan: Any, field: Field, groups: list[Group]) -> list[Round]:
    """A round names each group by its smallest prime."""
    index = {field.primes[group.first]: i for i, group in enumerate(groups)}
    rounds = [Round([index[p] for p in entry["steps"]], entry.get("width", MAX_BATCH)) for entry in plan]
    for number, entry in enumerate(rounds, 1):
        require(len(set(entry.steps)) == len(entry.steps), f"round {number} names a group twice")
        require(1 <= entry.width <= MAX_BATCH, f"the width of round {number} must be from 1 to {MAX_BATCH}")
    missed = [p for p, i in index.items() if groups[i].bound and not (rounds and i in rounds[-1].steps)]
    require(not missed, f"the last round must name every group, and misses {missed}")
    return rounds


def read_set(path: Path, fields: dict[str, Field]) -> ParameterSet:
    with reading(path) as data:
        field, key_format = fields[data["field"]], data["private_key"]
        require(key_format in ("int4", "int8"), '"private_key" must be "int4" or "int8"')
        require(key_format == "int8" or len(field.primes) % 2 == 0, "int4 keys need an even number of primes")
        groups = read_groups(data, field)
        rounds = read_rounds(data["plan"], field, groups)
        return ParameterSet(
            path.stem, field, key_format, data["compatible_with"], data["security"], groups, rounds
        )


def read_catalog(folder: Path) -> tuple[list[Field], list[ParameterSet]]:
    """Everything in the folder, by size and then by name."""
    fields = sorted(map(read_field, folder.glob("fields/*.json")), key=lambda field: field.p)
    by_name = {field.name: field for field in fields}
    sets = [read_set(path, by_name) for path in folder.glob("sets/*.json")]
    return fields, sorted(sets, key=lambda entry: (entry.field.p, entry.name))

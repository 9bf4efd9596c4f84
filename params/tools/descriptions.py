"""Reads and checks a folder's fields/, sets/ and plans/. docs/own-sets.md describes the formats."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fields import DescriptionError, Field, Validation, require, tries_for
from strategy import MAX_IMAGES, Carrying, Strategy

MAX_BOUND = 127
MAX_ROUNDS = 128  # kMaxRounds of plan.h
MAX_STEPS = 4096  # kMaxSteps
VARIANTS = ("signed", "positive", "dummy-free")
FIELD_KEYS = {"primes", "twos"}
SET_KEYS = {"field", "private_key", "variant", "derandomized", "group_sizes", "bounds", "log2_keys"}
SET_KEYS |= {"curves", "compatible_with", "security", "name", "group_bounds", "plan", *FIELD_KEYS}
SHIPPED_FIELDS = Path(__file__).parents[1] / "fields"
MAX_DEGREE_IN_GROUP = 4095  # kLargestDegreeInGroup


@dataclass(frozen=True)
class Group:
    first: int
    size: int
    bound: int

    def keys(self, variant: str) -> int:
        if variant != "signed":
            return self.bound + 1
        return sum(2**k * math.comb(self.size, k) * math.comb(self.bound, k) for k in range(self.size + 1))


@dataclass(frozen=True)
class Search:
    screened: int = 0
    end: int = 0
    max_rounds: int = 0


@dataclass(frozen=True)
class KeySpace:
    field: Field
    groups: tuple[Group, ...]
    variant: str = "signed"
    derandomized: bool = False

    @property
    def sides(self) -> int:
        return 1 if self.variant == "positive" else 2

    @property
    def names(self) -> list[int]:
        """A plan calls each group by its smallest prime."""
        return [self.field.primes[group.first] for group in self.groups]

    @property
    def used(self) -> list[int]:
        return [i for i, group in enumerate(self.groups) if group.bound]

    @property
    def log2_keys(self) -> float:
        return math.log2(math.prod(group.keys(self.variant) for group in self.groups))

    @property
    def validation(self) -> Validation:
        return self.field.validation(self.derandomized)

    @property
    def search(self) -> Search:
        if not self.derandomized:
            return Search()
        end = self.used[-1] + 1
        full_order = math.prod(1 - 1 / self.field.primes[i] for i in self.used)
        # Two points are sought, and a candidate takes up to two rounds.
        return Search(max(1, end // 5), end, 4 * (tries_for(1 - full_order) + 1))

    def with_bounds(self, bounds: Sequence[int]) -> "KeySpace":
        groups = tuple(Group(g.first, g.size, bound) for g, bound in zip(self.groups, bounds, strict=True))
        return KeySpace(self.field, groups, self.variant, self.derandomized)


@dataclass(frozen=True)
class ParameterSet:
    name: str
    space: KeySpace
    has_bounds: bool  # if not, they are all zero, and for the planner to choose
    declared_log2_keys: float
    key_format: str
    curve_format: str
    compatible_with: str
    security: str

    @property
    def largest_bound(self) -> int:
        return 1 if self.space.derandomized else 7 if self.key_format == "int4" else MAX_BOUND


@contextmanager
def reading(path: Path) -> Iterator[Any]:
    """Gives the file's JSON, and names the file in any complaint about it."""
    try:
        yield json.loads(path.read_text(encoding="utf-8-sig"))
    except KeyError as error:
        raise DescriptionError(f"{path}: {error} is missing") from error
    except (DescriptionError, OSError, TypeError, ValueError, AttributeError) as error:
        raise DescriptionError(f"{path}: {error}") from error


def field_from(name: str, data: Any) -> Field:
    require(not set(data) - FIELD_KEYS, f"unknown keys {sorted(set(data) - FIELD_KEYS)} in the field")
    return Field(name, tuple(data["primes"]), data.get("twos", 2))


def read_field(path: Path) -> Field:
    with reading(path) as data:
        known_curves = tuple(int(a, 16) for a in data.pop("known_curves", []))
        return replace(field_from(path.stem, data), known_curves=known_curves)


def whole_numbers(values: Sequence[Any], least: int, most: int) -> bool:
    return all(type(value) is int and least <= value <= most for value in values)


def read_key_space(data: Any, field: Field) -> KeySpace:
    count = len(field.primes)
    sizes = data.get("group_sizes", [1] * count)
    covers = whole_numbers(sizes, 1, count) and sum(sizes) == count
    require(covers, f"the group sizes must sum to the {count} primes of the field")
    require(not {"bounds", "group_bounds"} <= set(data), 'give either "group_bounds" or "bounds"')
    bounds = data.get("group_bounds", data.get("bounds", 0))
    bounds = bounds if isinstance(bounds, list) else [bounds] * len(sizes)
    require(len(bounds) == len(sizes), f"there are {len(sizes)} groups and {len(bounds)} bounds")
    groups = tuple(Group(sum(sizes[:i]), size, bounds[i]) for i, size in enumerate(sizes))
    require(
        all(g.size == 1 or field.primes[g.first + g.size - 1] <= MAX_DEGREE_IN_GROUP for g in groups),
        f"a prime above {MAX_DEGREE_IN_GROUP} must have a group to itself",
    )

    space = KeySpace(field, groups, data.get("variant", "signed"), data.get("derandomized", False))
    require(space.variant in VARIANTS, f'"variant" must be one of {", ".join(VARIANTS)}')
    require(isinstance(space.derandomized, bool), '"derandomized" must be true or false')
    is_plain = space.variant == "signed" and not space.derandomized
    require(
        is_plain or len(sizes) == count, "only the signed, randomized variant has groups of several primes"
    )
    field.validation(space.derandomized)
    return space


def field_of_set(path: Path, name: str, data: Any) -> Field:
    own = {key: data[key] for key in FIELD_KEYS & set(data)}
    require("field" not in data or not own, 'give either "field" or "primes" and "twos"')
    if not isinstance(field := data.get("field", own), str):
        return field_from(f"field-of-{name}", field)
    folder = path.parent.parent / "fields" if is_in_catalog(path) else SHIPPED_FIELDS
    require(
        field in [known.stem for known in folder.glob("*.json")], f"there is no field {field} in {folder}"
    )
    return read_field(folder / f"{field}.json")


def is_in_catalog(path: Path) -> bool:
    """Whether it is one of a folder of sets for the build, whose plans lie apart."""
    folder = path.resolve().parent
    return folder.name == "sets" and (folder.parent / "plans").is_dir()


def read_set(path: Path) -> ParameterSet:
    with reading(path) as data:
        require(not set(data) - SET_KEYS, f"unknown keys {sorted(set(data) - SET_KEYS)}")
        name = data.get("name", path.stem)
        require(bool(re.fullmatch("[a-z][a-z0-9-]*", name)), "a name is a-z, then any of a-z, 0-9 and -")
        field = field_of_set(path, name, data)
        space = read_key_space(data, field)
        has_bounds = "bounds" in data or "group_bounds" in data
        require(
            has_bounds or "log2_keys" in data, 'give "group_bounds", or "log2_keys" for the planner to reach'
        )
        entry = ParameterSet(
            name,
            space,
            has_bounds,
            float(data.get("log2_keys", 1)),
            data.get("private_key", "int8"),
            data.get("curves", "montgomery"),
            str(data.get("compatible_with", "any set's public keys on its prime")),
            str(data.get("security", "nobody has vouched for this set")),
        )
        require(entry.key_format in ("int4", "int8"), '"private_key" must be "int4" or "int8"')
        require(entry.curve_format in ("montgomery", "plain"), '"curves" must be "montgomery" or "plain"')
        require(
            entry.key_format == "int8" or len(field.primes) % 2 == 0,
            "int4 keys need an even number of primes",
        )
        bounds = [group.bound for group in space.groups]
        require(
            whole_numbers(bounds, 0, entry.largest_bound), f"a bound must be from 0 to {entry.largest_bound}"
        )
        require(entry.declared_log2_keys > 0, '"log2_keys" must be positive')
        if entry.has_bounds:
            require(
                all(g.keys(space.variant) < 2**63 for g in space.groups), "a group must have under 2^63 keys"
            )
            require(
                space.log2_keys >= entry.declared_log2_keys,
                f"there are 2^{space.log2_keys:.3f} keys, below the 2^{entry.declared_log2_keys:g} declared",
            )
            require(
                len(space.used) > 1 or not space.derandomized,
                "a derandomized set needs two primes with bounds",
            )
        return entry


def check_plan(space: KeySpace, rounds: Sequence[Strategy]) -> None:
    require(0 < len(rounds) <= MAX_ROUNDS, f"a plan must have from 1 to {MAX_ROUNDS} rounds")
    require(sum(len(r.steps) for r in rounds) <= MAX_STEPS, f"a plan may have {MAX_STEPS} steps at most")
    require(len(rounds) == 1 or not space.derandomized, "a derandomized plan has one round")
    for number, strategy in enumerate(rounds, 1):
        require(
            0 < len(strategy.steps) == len(set(strategy.steps)),
            f"round {number} is empty or has a leaf twice",
        )
        require(max(strategy.depths) < 255, f"round {number} is nested too deeply")
        images = max(strategy.edges(Carrying(space.sides))[1])
        require(
            images <= MAX_IMAGES, f"round {number} keeps {images} points, and the stack holds {MAX_IMAGES}"
        )
    missed = [space.names[i] for i in space.used if i not in rounds[-1].steps]
    require(not missed, f"the strategy of the last round, which repeats, misses the leaves {missed}")


def plan_path(set_path: Path) -> Path:
    return set_path.parent.parent / "plans" / set_path.name if is_in_catalog(set_path) else set_path


def read_plan(set_path: Path, space: KeySpace) -> list[Strategy]:
    path = plan_path(set_path)
    require(path.exists(), f"{path} is missing: run `make plan SET={path.stem}`")
    with reading(path) as data:
        rounds = []
        for strategy in map(Strategy.from_nested, (data["plan"] if path == set_path else data)["rounds"]):
            strangers = [name for name in strategy.steps if name not in space.names]
            require(not strangers, f"the leaves {strangers} are not the smallest primes of groups")
            rounds.append(Strategy(tuple(map(space.names.index, strategy.steps)), strategy.depths))
        check_plan(space, rounds)
        return rounds


def read_catalog(folder: Path) -> list[tuple[ParameterSet, list[Strategy]]]:
    """Every set with its plan, by prime and then by name."""
    sets = {path: read_set(path) for path in folder.glob("sets/*.json")}
    for entry in sets.values():
        require(entry.has_bounds, f"{entry.name} has no bounds yet: run `make plan SET={entry.name}`")
    planned = [(entry, read_plan(path, entry.space)) for path, entry in sets.items()]
    return sorted(planned, key=lambda pair: (pair[0].space.field.p, pair[0].name))

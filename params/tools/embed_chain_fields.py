"""Writes the fields of isogeny chains as C++: OUTPUT.h with their types, and OUTPUT.cpp with their tables."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from chain_fields import PRIMES, WINDOWS, ChainField, read_strategies
from embed import array, braces
from fields import DescriptionError
from large_fields import LargeField, read_large_steps, read_tower
from pairing_tables import logarithm_rows, miller_lines
from quadratic import Element, finite
from strategy import Strategy


def words(field: ChainField, *numbers: int) -> list[str]:
    return [hex(n >> 32 * i & 0xFFFFFFFF) for n in numbers for i in range(-(-field.size // 4))]


def element(field: ChainField, x: Element) -> str:
    return array(array(words(field, part)) for part in (x.re, x.im))


def field_type(field: ChainField) -> str:
    primes = field.large_primes
    large = f"  static constexpr std::array<uint32_t, {len(primes)}> kLargePrimes{braces(*primes)};\n"
    return f"""struct {field.name.title()} {{
  static constexpr int kBits = {field.p.bit_length()};
  static constexpr int kWords = {len(words(field, 0))};
  static constexpr bool kCompresses = {json.dumps(field.compresses)};
  static constexpr std::array<uint32_t, kWords> kModulus{braces(*words(field, field.p))};
  static constexpr std::array<uint32_t, kWords> kEncodedOne{{1}};
{large if primes else ""}}};
"""


def plan_and_tables(index: int, field: ChainField, path: Path) -> tuple[str, list[str]]:
    strategies = read_strategies(path, field)
    primes = [*PRIMES, *field.large_primes]
    tables: list[str] = []

    def steps(name: str) -> str:
        strategy = strategies.get(name, Strategy((), ()))
        names = (degree if degree <= 7 else 8 + field.large_primes.index(degree) for degree in strategy.steps)
        return braces(len(strategy.steps), array(names), array(strategy.depths))

    def table(entries: Sequence[Element]) -> int:
        start = len(tables)
        tables.extend(word for x in entries for word in words(field, x.re, x.im))
        return start

    def torsion(prime: int) -> str:
        if field.large_primes:
            return braces(field.exponents[2], steps("2"), "{}", "{}") if prime == 2 else "{}"
        if prime not in field.exponents:
            return "{}"
        basis = field.bases[prime]
        multiple = finite(field.prime_order_multiple(basis[1], prime))[0]
        points = array(element(field, x) for x in field.abscissas(basis))
        return braces(field.exponents[prime], steps(str(prime)), points, element(field, multiple))

    def pairing(prime: int) -> str:
        lines = [
            table([x for line in miller_lines(field, point, prime) for x in line])
            for point in field.bases[prime]
        ]
        return braces(WINDOWS[prime], steps(f"log{prime}"), array(lines), table(logarithm_rows(field, prime)))

    def side(exponents: dict[int, int], basis: list[Element]) -> str:
        return braces(
            array(exponents.get(prime, 0) for prime in primes), array(element(field, x) for x in basis)
        )

    large = [
        braces(braces(*shape, json.dumps(bool(by_tree))), cost, cost_of_image)
        for *shape, by_tree, cost, cost_of_image in read_large_steps(path, field, strategies)
    ]
    return braces(
        index,
        array(map(torsion, PRIMES)),
        steps("odd" if "odd" in strategies else "3"),
        array(map(pairing, WINDOWS)) if field.compresses else "{}",
        array(side(*each) for each in field.sides()),
        steps("twist"),
        array(large),
        element(field, field.root_of_unity()) if isinstance(field, LargeField) else "{}",
    ), tables


def header(fields: list[ChainField]) -> str:
    return f"""// Written by params/tools/embed_chain_fields.py.
#pragma once

#include "params/chain_field.h"
#include "params/modulus.h"

namespace warpside {{

{"".join(map(field_type, fields))}
using ChainFields = FieldList<{", ".join(field.name.title() for field in fields)}>;

extern const std::span<const ChainFieldData> kChainFields;

}}  // namespace warpside
"""


def source(include: str, fields: list[ChainField], plans: Path) -> str:
    definitions, rows = [], []
    for i, field in enumerate(fields):
        plan, tables = plan_and_tables(i, field, plans / f"{field.name}.json")
        definitions.append(f"constexpr ChainPlan kPlan{i}{plan};\n")
        definitions.append(f"const uint32_t kTables{i}[] = {braces(*tables or ['0'])};\n")
        large = f"{field.name.title()}::kLargePrimes" if field.large_primes else "{}"
        known = element(field, field.known_j_invariant())
        about = (
            json.dumps(field.name),
            field.p.bit_length(),
            f"{field.name.title()}::kModulus",
            json.dumps(field.compresses),
        )
        rows.append(braces(*about, f"&kPlan{i}", f"kTables{i}", large, field.known_degree, known))
    return f"""// Written by params/tools/embed_chain_fields.py.
#include "{include}"

namespace warpside {{

{"".join(definitions)}
constexpr ChainFieldData kAll[] = {braces(*rows)};
constinit const std::span<const ChainFieldData> kChainFields = kAll;

}}  // namespace warpside
"""


def write_pair(output: Path, header_text: str, source_text: str) -> None:
    """Leaves the header alone when only a plan changed, so that no kernel is compiled again."""
    path = output.with_suffix(".h")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != header_text:
        path.write_text(header_text)
    output.with_suffix(".cpp").write_text(source_text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds towers/ and tower-plans/")
    parser.add_argument("output", type=Path)
    parser.add_argument("names", nargs="+")
    options = parser.parse_args()
    try:
        fields = [read_tower(options.folder / f"towers/{name}.json") for name in options.names]
        fields.sort(key=lambda field: bool(field.large_primes))
        text = source(options.output.with_suffix(".h").name, fields, options.folder / "tower-plans")
    except DescriptionError as error:
        sys.exit(f"error: {error}")
    write_pair(options.output, header(fields), text)


if __name__ == "__main__":
    main()

"""Writes the fields of isogeny chains as C++: OUTPUT.h with their types, and OUTPUT.cpp with their tables."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from embed import array, braces, write_pair
from fields import DescriptionError
from pairing_tables import logarithm_rows, miller_lines
from quadratic import Element, finite
from strategy import Strategy
from towers import PRIMES, WINDOWS, Tower, read_strategies, read_tower


def words(tower: Tower, *numbers: int) -> list[str]:
    return [hex(n >> 32 * i & 0xFFFFFFFF) for n in numbers for i in range(-(-tower.size // 4))]


def element(tower: Tower, x: Element) -> str:
    return array(array(words(tower, part)) for part in (x.re, x.im))


def field_type(tower: Tower) -> str:
    return f"""struct {tower.name.title()} {{
  static constexpr int kBits = {tower.p.bit_length()};
  static constexpr int kWords = {len(words(tower, 0))};
  static constexpr bool kCompresses = {json.dumps(tower.compresses)};
  static constexpr std::array<uint32_t, kWords> kModulus{braces(*words(tower, tower.p))};
  static constexpr std::array<uint32_t, kWords> kEncodedOne{{1}};
}};
"""


def plan_and_tables(index: int, tower: Tower, strategies: dict[str, Strategy]) -> tuple[str, list[str]]:
    tables: list[str] = []

    def steps(name: str) -> str:
        strategy = strategies.get(name, Strategy((), ()))
        return braces(len(strategy.steps), array(strategy.steps), array(strategy.depths))

    def table(entries: Sequence[Element]) -> int:
        start = len(tables)
        tables.extend(word for x in entries for word in words(tower, x.re, x.im))
        return start

    def torsion(prime: int) -> str:
        if prime not in tower.exponents:
            return "{}"
        basis = tower.bases[prime]
        low = finite(tower.low(basis[1], prime))[0]
        points = array(element(tower, x) for x in tower.abscissas(basis))
        return braces(tower.exponents[prime], steps(str(prime)), points, element(tower, low))

    def pairing(prime: int) -> str:
        lines = [
            table([x for line in miller_lines(tower, point, prime) for x in line])
            for point in tower.bases[prime]
        ]
        return braces(WINDOWS[prime], steps(f"log{prime}"), array(lines), table(logarithm_rows(tower, prime)))

    pairings = array(map(pairing, WINDOWS)) if tower.compresses else "{}"
    return braces(
        index, array(map(torsion, PRIMES)), steps("odd" if "odd" in strategies else "3"), pairings
    ), tables


def header(towers: list[Tower]) -> str:
    return f"""// Written by params/tools/embed_towers.py.
#pragma once

#include "params/catalog.h"
#include "params/tower.h"

namespace warpside {{

{"".join(map(field_type, towers))}
using TowerFields = FieldList<{", ".join(tower.name.title() for tower in towers)}>;

extern const std::span<const TowerData> kTowers;

}}  // namespace warpside
"""


def source(include: str, towers: list[tuple[Tower, dict[str, Strategy]]]) -> str:
    definitions, rows = [], []
    for i, (tower, strategies) in enumerate(towers):
        plan, tables = plan_and_tables(i, tower, strategies)
        definitions.append(f"constexpr TowerPlan kPlan{i}{plan};\n")
        definitions.append(f"const uint32_t kTables{i}[] = {braces(*tables or ['0'])};\n")
        odd_basis = array(element(tower, x) for x in tower.abscissas(tower.odd_basis()))
        known = element(tower, tower.known_j_invariant())
        about = (
            json.dumps(tower.name),
            tower.p.bit_length(),
            f"{tower.name.title()}::kModulus",
            json.dumps(tower.compresses),
        )
        rows.append(braces(*about, f"&kPlan{i}", f"kTables{i}", odd_basis, known))
    return f"""// Written by params/tools/embed_towers.py.
#include "{include}"

namespace warpside {{

{"".join(definitions)}
constexpr TowerData kAll[] = {braces(*rows)};
constinit const std::span<const TowerData> kTowers = kAll;

}}  // namespace warpside
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds towers/ and tower-plans/")
    parser.add_argument("output", type=Path)
    parser.add_argument("names", nargs="+")
    options = parser.parse_args()
    try:
        towers = [read_tower(options.folder / f"towers/{name}.json") for name in options.names]
        planned = [(t, read_strategies(options.folder / f"tower-plans/{t.name}.json", t)) for t in towers]
    except DescriptionError as error:
        sys.exit(f"error: {error}")
    write_pair(options.output, header(towers), source(options.output.with_suffix(".h").name, planned))


if __name__ == "__main__":
    main()

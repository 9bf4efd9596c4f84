"""Writes a folder's sets as C++: OUTPUT.h with the field types, and OUTPUT.cpp with the catalog."""

import argparse
import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path

import known_answer
from chains import shortest_chain
from descriptions import MAX_BOUND, Group, KeySpace, ParameterSet, read_catalog
from fields import MAX_PRIMES, DescriptionError, Field, scaled_log2
from strategy import Strategy

Catalog = list[tuple[ParameterSet, list[Strategy]]]


def braces(*values: object) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def array(values: Iterable[object]) -> str:
    return braces(braces(*values))


def type_name(field: Field) -> str:
    return field.name.title().replace("-", "")


def encoding(field: Field, a: int) -> str:
    return words(field, a * 256**field.size % field.p)


def words(field: Field, n: int) -> str:
    return braces(*(hex(n >> 32 * i & 0xFFFFFFFF) for i in range(field.size // 4)))


def field_type(field: Field) -> str:
    return f"""struct {type_name(field)} {{
  static constexpr int kBits = {field.bits};
  static constexpr int kWords = {field.size // 4};
  static constexpr int kPrimes = {len(field.primes)};
  static constexpr int kLargestDegree = {field.primes[-1]};
  static constexpr std::array<uint32_t, kWords> kModulus{words(field, field.p)};
  static constexpr std::array<uint32_t, kWords> kEncodedOne{encoding(field, 1)};
  static_assert(kWords <= kMaxWords);
}};
"""


def plan(index: int, space: KeySpace, rounds: list[Strategy], width: int = MAX_PRIMES) -> str:
    primes, check, search = space.field.primes, space.validation, space.search
    chains = map(shortest_chain, primes)
    starts = [sum(len(earlier.steps) for earlier in rounds[:i]) for i in range(len(rounds))]
    return braces(
        index,
        space.field.twos,
        len(primes),
        len(space.groups),
        len(rounds),
        f"Variant::k{space.variant.title().replace('-', '')}",
        braces(check.first_prime, check.log2_order, check.max_rounds),
        braces(search.screened, search.end, search.max_rounds),
        array(braces(p, scaled_log2(p), c.bits, c.length) for p, c in zip(primes, chains, strict=True)),
        array(braces(group.first, group.size, group.bound, "{}") for group in space.groups),
        array(braces(start, len(r.steps), width) for start, r in zip(starts, rounds, strict=True)),
        array(step for strategy in rounds for step in strategy.steps),
        array(depth for strategy in rounds for depth in strategy.depths),
    )


def raw_plan(index: int, field: Field) -> str:
    """For bounds that are known only at run time. A batch of sqrt(bits) steps balances the cost of
    drawing points against that of a multiplication-based strategy."""
    indices = range(len(field.primes))
    space = KeySpace(field, tuple(Group(i, 1, MAX_BOUND) for i in indices))
    return plan(index, space, [Strategy.flat(indices[::-1])], math.isqrt(field.bits))


def header(namespace: str, fields: list[Field]) -> str:
    newline = "\n"
    return f"""// Written by params/tools/embed.py.
#pragma once

#include "params/catalog.h"

namespace {namespace} {{

{newline.join(map(field_type, fields))}
using Fields = FieldList<{", ".join(map(type_name, fields))}>;

extern const Catalog kCatalog;

}}  // namespace {namespace}
"""


def source(namespace: str, include: str, fields: list[Field], sets: Catalog) -> str:
    plans = [raw_plan(i, field) for i, field in enumerate(fields)]
    plans += [plan(fields.index(entry.space.field), entry.space, rounds) for entry, rounds in sets]
    field_rows = [
        braces(
            json.dumps(field.name),
            field.bits,
            f"{type_name(field)}::kModulus",
            f"{type_name(field)}::kEncodedOne",
            f"kRadix{i}",
            f"kKnown{i}[0]",
            f"kKnown{i}[1]",
            f"&kPlans[{i}]",
        )
        for i, field in enumerate(fields)
    ]
    set_rows = [
        braces(
            *map(json.dumps, (entry.name, entry.compatible_with, entry.security)),
            entry.space.log2_keys,
            f"KeyFormat::k{entry.key_format.title()}",
            f"CurveFormat::k{entry.curve_format.title()}",
            f"&kFields[{fields.index(entry.space.field)}]",
            f"&kPlans[{i}]",
        )
        for i, (entry, _) in enumerate(sets, len(fields))
    ]
    known = "".join(
        f"constexpr uint32_t kRadix{i}[] = {encoding(field, 256**field.size)};\n"
        f"constexpr uint32_t kKnown{i}[2][{field.size // 4}] = "
        f"{braces(*(encoding(field, a) for a in known_answer.curves(field)))};\n"
        for i, field in enumerate(fields)
    )
    rows = ",\n".join
    return f"""// Written by params/tools/embed.py.
#include "{include}"

namespace {namespace} {{

{known}constexpr Plan kPlans[] = {{\n{rows(plans)}}};
constexpr FieldData kFields[] = {{\n{rows(field_rows)}}};
constexpr SetData kSets[] = {{\n{rows(set_rows)}}};
constinit const Catalog kCatalog{{kFields, kSets}};

}}  // namespace {namespace}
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
    parser.add_argument("folder", type=Path, help="holds fields/, sets/ and plans/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--namespace", default="warpside")
    options = parser.parse_args()
    try:
        sets = read_catalog(options.folder)
    except DescriptionError as error:
        sys.exit(f"error: {error}")
    fields = list(dict.fromkeys(entry.space.field for entry, _ in sets))
    include = options.output.with_suffix(".h").name
    write_pair(
        options.output, header(options.namespace, fields), source(options.namespace, include, fields, sets)
    )


if __name__ == "__main__":
    main()

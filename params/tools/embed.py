"""Writes the fields and sets of a folder as C++: OUTPUT.h with the field types, OUTPUT.cpp with the catalog."""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path

from chains import shortest_chain
from descriptions import DescriptionError, Field, Group, ParameterSet, Round, read_catalog, scaled_log2


def braces(*values: object) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def array(values: Iterable[object]) -> str:
    return braces(braces(*values))


def type_name(field: Field) -> str:
    return field.name.title().replace("-", "")


def field_type(field: Field) -> str:
    count = field.size // 4

    def words(n: int) -> str:
        return braces(*(hex(n >> 32 * i & 0xFFFFFFFF) for i in range(count)))

    return f"""struct {type_name(field)} {{
  static constexpr int kBits = {field.p.bit_length()};
  static constexpr int kWords = {count};
  static constexpr int kLargestDegree = {field.primes[-1]};
  static constexpr std::array<uint32_t, kWords> kModulus{words(field.p)};
  static constexpr std::array<uint32_t, kWords> kEncodedOne{words(pow(256, field.size, field.p))};
  static_assert(kWords <= kMaxWords);
}};
"""


def plan(index: int, field: Field, groups: list[Group], rounds: list[Round]) -> str:
    check = field.validation
    chains = map(shortest_chain, field.primes)
    starts = [sum(len(earlier.steps) for earlier in rounds[:i]) for i in range(len(rounds))]
    return braces(
        index,
        len(field.primes),
        len(groups),
        len(rounds),
        braces(check.first_prime, check.log2_order, check.max_rounds),
        array(braces(p, scaled_log2(p), c.bits, c.length) for p, c in zip(field.primes, chains, strict=True)),
        array(braces(group.first, group.size, group.bound, "{}") for group in groups),
        array(braces(start, len(r.steps), r.width) for start, r in zip(starts, rounds, strict=True)),
        array(step for entry in rounds for step in entry.steps),
    )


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


def source(namespace: str, include: str, fields: list[Field], sets: list[ParameterSet]) -> str:
    plans = [plan(i, field, field.raw_groups(), field.raw_rounds()) for i, field in enumerate(fields)]
    plans += [plan(fields.index(entry.field), entry.field, entry.groups, entry.rounds) for entry in sets]
    field_rows = [
        braces(
            json.dumps(field.name),
            field.p.bit_length(),
            f"{type_name(field)}::kModulus",
            f"{type_name(field)}::kEncodedOne",
            f"&kPlans[{i}]",
        )
        for i, field in enumerate(fields)
    ]
    set_rows = [
        braces(
            *map(json.dumps, (entry.name, entry.compatible_with, entry.security)),
            entry.log2_keys,
            f"KeyFormat::k{entry.key_format.title()}",
            f"&kFields[{fields.index(entry.field)}]",
            f"&kPlans[{i}]",
        )
        for i, entry in enumerate(sets, len(fields))
    ]
    rows = ",\n".join
    return f"""// Written by params/tools/embed.py.
#include "{include}"

namespace {namespace} {{

constexpr Plan kPlans[] = {{\n{rows(plans)}}};
constexpr FieldData kFields[] = {{\n{rows(field_rows)}}};
constexpr SetData kSets[] = {{\n{rows(set_rows)}}};
constinit const Catalog kCatalog{{kFields, kSets}};

}}  // namespace {namespace}
"""


def write_if_changed(path: Path, text: str) -> None:
    """Leaves the header alone when only a plan changed, so that no kernel is compiled again."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds fields/*.json and sets/*.json")
    parser.add_argument("output", type=Path)
    parser.add_argument("--namespace", default="warpside")
    options = parser.parse_args()
    try:
        fields, sets = read_catalog(options.folder)
    except DescriptionError as error:
        sys.exit(f"error: {error}")
    header_path = options.output.with_suffix(".h")
    header_path.parent.mkdir(parents=True, exist_ok=True)
    write_if_changed(header_path, header(options.namespace, fields))
    options.output.with_suffix(".cpp").write_text(source(options.namespace, header_path.name, fields, sets))


if __name__ == "__main__":
    main()

"""Writes a folder's sets as a catalog in C++."""

import argparse
import json
import math
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from chains import shortest_chain
from descriptions import MAX_BOUND, Group, KeySpace, ParameterSet, read_catalog
from fields import MAX_PRIMES, WIDTHS, DescriptionError, Field, scaled_log2
from strategy import Strategy

Catalog = list[tuple[ParameterSet, list[Strategy]]]


def braces(*values: object) -> str:
    return "{" + ", ".join(map(str, values)) + "}"


def array(values: Iterable[object]) -> str:
    return braces(braces(*values))


def encoding(field: Field, a: int) -> str:
    return words(field, a * 256**field.size % field.p)


def words(field: Field, n: int) -> str:
    return braces(*(hex(n >> 32 * i & 0xFFFFFFFF) for i in range(field.size // 4)))


def plan(
    index: int, widths: Sequence[int], space: KeySpace, rounds: list[Strategy], most_steps: int = MAX_PRIMES
) -> str:
    primes, check, search = space.field.primes, space.validation, space.search
    chains = map(shortest_chain, primes)
    starts = [sum(len(earlier.steps) for earlier in rounds[:i]) for i in range(len(rounds))]
    return braces(
        index,
        widths.index(space.field.width(widths)),
        braces(space.field.bits, words(space.field, space.field.p), encoding(space.field, 1)),
        space.field.twos,
        len(primes),
        len(space.groups),
        len(rounds),
        f"Variant::k{space.variant.title().replace('-', '')}",
        braces(check.first_prime, check.log2_order, check.max_rounds),
        braces(search.screened, search.end, search.max_rounds),
        array(braces(p, scaled_log2(p), c.bits, c.length) for p, c in zip(primes, chains, strict=True)),
        array(braces(group.first, group.size, group.bound, "{}") for group in space.groups),
        array(braces(start, len(r.steps), most_steps) for start, r in zip(starts, rounds, strict=True)),
        array(step for strategy in rounds for step in strategy.steps),
        array(depth for strategy in rounds for depth in strategy.depths),
    )


def raw_plan(index: int, widths: Sequence[int], field: Field) -> str:
    """For bounds that are known only at run time. A batch of sqrt(bits) steps balances the cost of
    drawing points against that of a multiplication-based strategy."""
    indices = range(len(field.primes))
    space = KeySpace(field, tuple(Group(i, 1, MAX_BOUND) for i in indices))
    return plan(index, widths, space, [Strategy.flat(indices[::-1])], math.isqrt(field.bits))


def source(namespace: str, include: str, widths: Sequence[int], sets: Catalog) -> str:
    fields = list(dict.fromkeys(entry.space.field for entry, _ in sets))
    plans = [raw_plan(i, widths, field) for i, field in enumerate(fields)]
    plans += [plan(fields.index(entry.space.field), widths, entry.space, rounds) for entry, rounds in sets]
    field_rows = [
        braces(
            json.dumps(field.name),
            field.bits,
            braces(f"kPlans[{i}].modulus.words.data()", field.size // 4),
            braces(f"kPlans[{i}].modulus.encoded_one.data()", field.size // 4),
            f"kRadix{i}",
            *(f"kKnown{i}[{k}]" if field.known_curves else "{}" for k in (0, 1)),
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
        for i, field in enumerate(fields)
    )
    known += "".join(
        f"constexpr uint32_t kKnown{i}[2][{field.size // 4}] = "
        f"{braces(*(encoding(field, a) for a in field.known_curves))};\n"
        for i, field in enumerate(fields)
        if field.known_curves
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds fields/, sets/ and plans/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--header", default="params/embedded.h", help="declares kCatalog")
    parser.add_argument("--namespace", default="warpside")
    parser.add_argument("--widths", type=int, nargs="+", default=WIDTHS, help="those of the kernels, in bits")
    options = parser.parse_args()
    try:
        sets = read_catalog(options.folder)
    except DescriptionError as error:
        sys.exit(f"error: {error}")
    options.output.parent.mkdir(parents=True, exist_ok=True)
    options.output.write_text(source(options.namespace, options.header, options.widths, sets))


if __name__ == "__main__":
    main()

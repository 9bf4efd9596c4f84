"""Strategies and primes for isogeny chains: LeGrow, Koziel and Azarderakhsh, "Multiprime Strategies for
Serial Evaluation of eSIDH-Like Isogenies". Costs are multiplications in F_p^2, as in its Table 1."""

import argparse
import itertools
import json
import math
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from chain_fields import WINDOWS, ChainField
from fields import DescriptionError, is_probable_prime
from large_fields import MAX_POINTS_KEPT, read_tower
from optimal import Weights, best_strategy, improved
from planner import write_json
from strategy import Carrying, Strategy

# By degree: a multiplication, an image, and the codomain. Those of 4 and 7 count our own formulas alike.
COSTS = {3: (10.8, 5.52, 4.63), 4: (11.04, 7.62, 2.89), 5: (15.66, 9.72, 9.96), 7: (22.1, 13.9, 23.1)}
# In F_p: a squaring or a cubing, and a product with an entry of the table.
POWER_COSTS, ENTRY_COST = {2: 2, 3: 4}, 3.5
COMPLEX_PRODUCT = 3.7  # in multiplications of F_p, with its sums, as kernel_costs counts it


def weights_of(costs: dict[int, tuple[float, float]]) -> Weights:
    f, g = np.array([costs.get(degree, (0, 0)) for degree in range(8)], dtype=float).T
    return Weights(f, g, Carrying(sides=1))


WALK = weights_of({degree: costs[:2] for degree, costs in COSTS.items()})
LOGARITHM = weights_of({prime: (WINDOWS[prime] * cost, ENTRY_COST) for prime, cost in POWER_COSTS.items()})


def cost_of(strategy: Strategy) -> float:
    return WALK.cost(strategy) + sum(COSTS[degree][2] for degree in strategy.steps)


def unbounded_order(steps: Sequence[int], weights: Weights) -> list[int]:
    """The best of all orders if the stack has no limit. A subtree's cost depends only on how many steps of
    each degree it has, so with few degrees one recurrence covers orders and strategies together."""
    degrees = sorted(set(steps))
    whole = tuple(steps.count(degree) for degree in degrees)
    counts = np.indices([count + 1 for count in whole])
    f, g = (np.tensordot(w[degrees], counts, 1) for w in (weights.f, weights.g))
    least, earlier = np.zeros(f.shape), {}
    for node in np.ndindex(f.shape):
        if sum(node) > 1:
            within = tuple(slice(count + 1) for count in node)
            costs = (least[within] + g[within]) + np.flip(least[within] + f[within])
            costs.flat[0] = costs.flat[-1] = np.inf
            least[node], earlier[node] = costs.min(), np.unravel_index(costs.argmin(), costs.shape)

    def order(node: tuple[int, ...]) -> list[int]:
        if sum(node) == 1:
            return [degrees[node.index(1)]]
        first = tuple(map(int, earlier[node]))
        return order(first) + order(tuple(a - b for a, b in zip(node, first, strict=True)))

    return order(whole)


def plan(steps: Sequence[int], weights: Weights, tries: int, seed: int) -> Strategy:
    """Section 4.2: the best strategy and the best order in turn, from random orders and from that one."""
    generator = random.Random(seed)
    starts = [unbounded_order(steps, weights)]
    starts += [generator.sample(steps, len(steps)) for _ in range(tries if len(set(steps)) > 1 else 0)]
    return min((improved([best_strategy(order, weights)], weights)[0] for order in starts), key=weights.cost)


def balanced_primes(security: int, most_bits: int) -> Iterator[tuple[int, int, int, int]]:
    """Section 4.4: the exponents of each prime whose even and odd torsion both have `security` bits."""
    for c, d in itertools.product(range(1, security // 4), range(security // 16)):
        fewest = math.ceil((security - math.log2(5**c * 7**d)) / math.log2(3))
        for b in range(max(fewest, 1), fewest + most_bits):
            odd = 3**b * 5**c * 7**d
            for a in range(security, most_bits - odd.bit_length() + 1):
                if is_probable_prime((odd << a) - 1):
                    yield a, b, c, d


def search(options: argparse.Namespace) -> None:
    found = [e for e in balanced_primes(options.security, options.bits) if e[3] >= options.sevens]

    def cost(exponents: tuple[int, ...], tries: int) -> float:
        steps = [prime for prime, count in zip((3, 5, 7), exponents[1:], strict=True) for _ in range(count)]
        return cost_of(plan(steps, WALK, tries, options.seed))

    # The size of the odd torsion, with larger primes weighed as dearer, picks those worth planning.
    found.sort(
        key=lambda e: sum(
            count * sum(COSTS[prime][:2]) for prime, count in zip((3, 5, 7), e[1:], strict=True)
        )
    )
    for total, (a, b, c, d) in sorted((cost(e, options.tries), e) for e in found[:8]):
        print(f"2^{a} * 3^{b} * 5^{c} * 7^{d} - 1: {total:.0f}")


def plans_with_large_primes(field: ChainField, options: argparse.Namespace) -> dict[str, object]:
    """The kernels count the cost of each large step, and find its best shape."""
    request = json.dumps({"bits": field.p.bit_length(), "large_primes": field.large_primes})
    done = subprocess.run(
        [options.kernel_costs], input=request, stdout=subprocess.PIPE, text=True, check=True
    )
    counted = dict(zip(field.large_primes, json.loads(done.stdout), strict=True))
    costs = {degree: np.multiply(cost, COMPLEX_PRODUCT) for degree, cost in COSTS.items()}
    costs |= {prime: np.array([c["multiple"], c["image"], c["codomain"]]) for prime, c in counted.items()}
    degrees = list(costs)
    f, g, codomain = np.array(list(costs.values())).T
    weights, generator = Weights(f, g, Carrying(sides=1)), random.Random(options.seed)

    plans: dict[str, object] = {}
    for name, wanted in field.steps().items():
        steps = [degrees.index(degree) for degree in wanted]
        starts = [steps, *(generator.sample(steps, len(steps)) for _ in range(options.tries))]
        found = [
            improved([best_strategy(order, weights, MAX_POINTS_KEPT)], weights, MAX_POINTS_KEPT)[0]
            for order in starts
        ]
        best = min(found, key=weights.cost)
        plans[name] = best.to_nested(degrees)
        print(f"{field.name}, {name}: {(weights.cost(best) + codomain[steps].sum()) / COMPLEX_PRODUCT:.0f}")
    return plans | {str(prime): [*c["shape"], c["codomain"], c["image"]] for prime, c in counted.items()}


def plans_with_small_primes(field: ChainField, options: argparse.Namespace) -> dict[str, object]:
    strategies = {
        name: plan(steps, LOGARITHM if name.startswith("log") else WALK, options.tries, options.seed)
        for name, steps in field.steps().items()
    }
    for name, strategy in strategies.items():
        if not name.startswith("log"):
            print(f"{field.name}, {name}: {cost_of(strategy):.0f}")
    return {name: strategy.to_nested(range(8)) for name, strategy in strategies.items()}


def write_plans(options: argparse.Namespace) -> None:
    field = read_tower(options.field)
    plans = (plans_with_large_primes if field.large_primes else plans_with_small_primes)(field, options)
    write_json(
        options.field.parent.parent / "tower-plans" / options.field.name,
        {"seed": options.seed, "tries": options.tries, **plans},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tries", type=int, default=10, help="random orders (default: 10)")
    commands = parser.add_subparsers(required=True)
    planning = commands.add_parser("plan", help="write tower-plans/NAME.json")
    planning.add_argument("field", type=Path, help="towers/NAME.json")
    planning.add_argument(
        "--kernel-costs",
        type=Path,
        default=Path(__file__).parents[2] / "build/bin/kernel_costs",
        metavar="PROGRAM",
    )
    planning.set_defaults(run=write_plans)
    searching = commands.add_parser("search", help="list good primes, with the costs of their odd isogenies")
    searching.add_argument(
        "--security", type=int, default=216, help="bits of each torsion, at least (default: 216)"
    )
    searching.add_argument("--bits", type=int, default=447, help="of p, at most (default: 447)")
    searching.add_argument("--sevens", type=int, default=0, help="the least exponent of 7 (default: 0)")
    searching.set_defaults(run=search)
    options = parser.parse_args()
    try:
        options.run(options)
    except (DescriptionError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

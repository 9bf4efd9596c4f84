"""The planner against brute force, and its predictions against the real executor."""

import itertools
import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from bounds import BoundProblem
from chains import shortest_chain
from conftest import BUILD, ROOT, warpside
from costs import COUNT, TIME, KernelCosts, paper_costs
from descriptions import read_catalog, read_set
from optimal import Weights, best_order, best_strategy
from rounds import search_round, weights_of
from strategy import Carrying, Strategy

CARRYINGS = [Carrying(1), Carrying(2), Carrying(2, for_last=2), Carrying(2, staggered=True)]


def trees(leaves):
    if len(leaves) == 1:
        return [leaves[0]]
    return [[a, b] for k in range(1, len(leaves)) for a in trees(leaves[:k]) for b in trees(leaves[k:])]


def leaves_of(tree):
    return [leaf for child in tree for leaf in leaves_of(child)] if isinstance(tree, list) else [tree]


def measure(tree, weights, is_root=True):
    """The cost of a tree by the paper's recursion, and the most points that it maps at once."""
    if not isinstance(tree, list):
        return 0, 0
    carrying = weights.carrying
    left, right = map(leaves_of, tree)
    (left_cost, left_stack), (right_cost, right_stack) = (measure(child, weights, False) for child in tree)
    going = carrying.sides if len(left) > 1 else 1
    waiting = carrying.sides if len(right) > 1 else carrying.for_last
    cost = left_cost + right_cost + going * weights.f[right].sum() + waiting * weights.g[left].sum()
    if is_root and carrying.staggered and len(left) == 1 and len(right) > 1:
        cost += weights.f[left[0]] - weights.g[left[0]]
    return cost, max(left_stack + waiting, right_stack)


def random_weights(count, carrying, seed):
    generator = np.random.default_rng(seed)
    return Weights(
        generator.uniform(1, 10, count), generator.uniform(1, 10, count) * 2.0 ** (seed % 5 - 2), carrying
    )


@pytest.mark.parametrize("carrying", CARRYINGS)
def test_the_dynamic_programme_equals_brute_force(carrying):
    for seed in range(16):
        steps = list(range(1 + seed % 8))
        weights = random_weights(len(steps), carrying, seed)
        measured = [measure(tree, weights) for tree in trees(steps)]
        for stack in (2, 3, 4, 10):
            best = best_strategy(steps, weights, stack)
            assert weights.cost(best) == pytest.approx(min(cost for cost, used in measured if used <= stack))
            assert max(best.edges(carrying)[1]) <= stack


@pytest.mark.parametrize("carrying", CARRYINGS)
def test_the_assignment_equals_brute_force(carrying):
    for seed in range(6):
        weights = random_weights(6, carrying, seed)
        shape = seed % 5

        def batches(order, shape=shape):
            return [trees(list(order[:4]))[shape], list(order[4:])]

        least = min(
            sum(measure(tree, weights)[0] for tree in batches(order))
            for order in itertools.permutations(range(6))
        )
        best = best_order([Strategy.from_nested(tree) for tree in batches(range(6))], weights)
        assert sum(map(weights.cost, best)) == pytest.approx(least)
        assert sorted(step for batch in best for step in batch.steps) == list(range(6))


def test_a_restricted_strategy_is_the_pruned_tree():
    def pruned(tree, wanted):
        if not isinstance(tree, list):
            return tree if wanted[tree] else None
        children = [child for child in (pruned(child, wanted) for child in tree) if child is not None]
        return children if len(children) == 2 else next(iter(children), None)

    names = range(6)
    for tree, wanted in itertools.product(trees(list(names)), itertools.product((False, True), repeat=6)):
        if any(wanted):
            expected = Strategy.from_nested(pruned(tree, wanted)).to_nested(names)
            assert Strategy.from_nested(tree).restricted(wanted).to_nested(names) == expected


def test_rounded_bounds_are_large_enough_and_nearly_optimal():
    generator = np.random.default_rng(3)
    keys = np.tile(np.log2(2 * np.arange(7) + 1), (5, 1))
    for needed in (6, 9.5, 12, 14.2, 17):
        problem = BoundProblem(
            generator.uniform(10, 40, 5), 30, 1 / np.array([2, 4, 6, 10, 12]), keys, needed
        )
        least = min(
            problem.cost(b) for b in itertools.product(range(7), repeat=5) if problem.size(list(b)) >= needed
        )
        bounds = problem.solve()
        assert problem.size(bounds) >= needed
        assert problem.cost(bounds) <= 1.2 * least


def test_chains_are_the_shortest_of_their_kind():
    @cache
    def reached(length):
        pairs = [(1, 2)]
        for _ in range(length):
            pairs = [pair for a, b in pairs for pair in ((b, a + b), (a, a + b))]
        return {a + b for a, b in pairs}

    for prime in json.loads((ROOT / "params/fields/p2048.json").read_text())["primes"]:
        assert shortest_chain(prime).length == next(n for n in itertools.count() if prime in reached(n))


def planner(*arguments, status=0):
    command = [
        sys.executable,
        ROOT / "params/planner/planner.py",
        "--kernel-costs",
        BUILD / "bin/kernel_costs",
    ]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "params/tools")}
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, env=environment)
    assert done.returncode == status, done.stderr
    return done.stderr if status else json.loads(done.stdout)


def test_one_file_and_one_command_make_a_set(tmp_path):
    primes = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 97]
    description = {"field": {"primes": primes}, "variant": "dummy-free", "log2_keys": 30, "security": "none"}
    path = tmp_path / "sets/mine.json"
    path.parent.mkdir()
    (tmp_path / "plans").mkdir()
    plans = []
    for _ in range(2):
        path.write_text(json.dumps(description))
        report = planner(path, "--tries", 5, "--seed", 7, "--svg", tmp_path / "plan.svg")
        plans.append((path.read_text(), (tmp_path / "plans/mine.json").read_text()))
    assert plans[0] == plans[1]
    ((entry, rounds),) = read_catalog(tmp_path)
    assert 30 <= entry.space.log2_keys == pytest.approx(report["log2_keys"], abs=0.001)
    leaves = ElementTree.parse(tmp_path / "plan.svg").findall(".//{*}circle")
    assert len(leaves) == sum(len(strategy.steps) for strategy in set(rounds))

    planner(path, "--tries", 5, "--seed", 8)
    assert path.read_text() == plans[0][0], "a new plan leaves the key space alone"
    path.write_text(json.dumps(description | {"log2_keys": 300}))
    assert "no bounds reach 2^300 keys" in planner(path, status=1)


@pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="this processor has no AVX2")
def test_ctidh_512_takes_at_most_375000_products_in_four_lanes():
    report = warpside(
        "bench", "--params", "ctidh-512", "--backend", "avx2", "--operations", "--json", "--jobs", 64
    )
    counts = json.loads(report.lines[0])
    assert counts["multiplications"] + counts["squarings"] <= 375_000


# The most multiplications and squarings: below those of the papers, which have one lane.
LIMITS = {
    "ctidh-512": 385_000,
    "simba-512": 790_000,
    "simba-512-positive": 1_100_000,
    "simba-512-dummy-free": 1_550_000,
}


@pytest.mark.parametrize("name", [*LIMITS, "csidh-512", "ctidh-511", "ctidh-1024"])
def test_counts_meet_their_limits_and_predictions(name):
    report = json.loads(
        warpside(
            "bench", "--params", name, "--operation", "validate", "--operations", "--json", "--jobs", 1
        ).lines[0]
    )
    if report["lanes"] != 8:
        pytest.skip("plans are made for the eight lanes of AVX-512 IFMA")
    report = json.loads(warpside("bench", "--params", name, "--operations", "--json", "--jobs", 128).lines[0])
    count = report["multiplications"] + report["squarings"]
    predicted = planner(ROOT / f"params/sets/{name}.json", "--keep")[
        "predicted_multiplications_and_squarings"
    ]
    assert count == pytest.approx(predicted, rel=0.03)
    assert count <= LIMITS.get(name, count)


def test_under_the_papers_costs_two_points_do_better_than_multiplication_based_strategies():
    """One pass over all 74 primes in three batches, against every multiplication-based partition."""
    costs = paper_costs(read_set(ROOT / "params/sets/simba-512.json").space, TIME)
    weights = weights_of(costs, np.ones(74))

    def flat_cost(cuts):
        batches = [Strategy.flat(range(first, end)) for first, end in itertools.pairwise((0, *cuts, 74))]
        return sum(map(costs.batch, best_order(batches, weights)))

    flat = min(flat_cost((a, a + b)) for a in range(1, 25) for b in range(a, (74 - a) // 2 + 1))
    best = search_round(costs, np.ones(74), most=3, tries=20, seed=1)
    assert len(best) == 3
    print(f"multiplication-based: {flat:.0f}; any strategy: {sum(map(costs.batch, best)):.0f}")
    assert sum(map(costs.batch, best)) < 0.99 * flat


def test_every_point_pays_a_doubling_for_each_two():
    space = read_set(ROOT / "tests/params/sets/csidh-11.json").space
    costs = KernelCosts(space, BUILD / "bin/kernel_costs")(space, COUNT)
    assert costs.draw - costs.elligator - sum(costs.prime_chain) == 3 * (
        4 + 2
    )  # 4M + 2S, and p + 1 = 8 * 231


def test_many_twos_make_for_fewer_batches():
    costs = paper_costs(read_set(ROOT / "params/sets/csidh-512.json").space, TIME)

    def batches(twos):
        return len(search_round(replace(costs, clear_twos=6 * twos), np.ones(74), most=8, tries=0, seed=1))

    assert batches(2000) < batches(2)

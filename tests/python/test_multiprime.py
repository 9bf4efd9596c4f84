"""The planner of isogeny chains, against brute force and against the multiprime paper."""

import itertools
import json

import pytest

from chain_fields import read_chain_field, read_strategies
from conftest import ROOT
from fields import DescriptionError
from multiprime import WALK, balanced_primes, cost_of, plan

# Table 1 of the paper: a multiplication, an image and a codomain.
COSTS = {3: (10.8, 5.52, 4.63), 5: (15.66, 9.72, 9.96)}


def cost(tree):
    """Of a nested list, in which [a, b, c] is a # (b # c). Also gives its leaves."""
    if isinstance(tree, int):
        return COSTS[tree][2], [tree]
    (first, early), (rest, late) = cost(tree[0]), cost(tree[1] if len(tree) == 2 else tree[1:])
    return first + rest + sum(COSTS[n][0] for n in late) + sum(COSTS[n][1] for n in early), early + late


def trees(leaves):
    if len(leaves) == 1:
        return [leaves[0]]
    return [[a, b] for k in range(1, len(leaves)) for a in trees(leaves[:k]) for b in trees(leaves[k:])]


@pytest.mark.parametrize(
    ("name", "threes", "fives", "table_2"), [("p443", 73, 45, 8506), ("p765", 119, 81, 16060)]
)
def test_the_shipped_plans_cost_no_more_than_the_papers(name, threes, fives, table_2):
    path = ROOT / f"params/tower-plans/{name}.json"
    total, leaves = cost(json.loads(path.read_text())["odd"])
    assert sorted(leaves) == [3] * threes + [5] * fives
    assert total <= table_2
    strategy = read_strategies(path, read_chain_field(ROOT / f"params/towers/{name}.json"))["odd"]
    assert cost_of(strategy) == pytest.approx(total)


def test_a_small_plan_is_the_best_of_all_orders_and_trees():
    steps = [3, 3, 3, 3, 5, 5, 5]
    best = min(cost(tree)[0] for order in set(itertools.permutations(steps)) for tree in trees(order))
    assert cost_of(plan(steps, WALK, tries=2, seed=1)) == pytest.approx(best)


def test_the_search_finds_the_papers_prime_and_ours():
    assert {(222, 73, 45, 0), (219, 127, 4, 2)} <= set(balanced_primes(216, 443))


def test_the_papers_misprint_is_refused(tmp_path):
    (tmp_path / "p.json").write_text('{"exponents": [391, 119, 81]}')
    with pytest.raises(DescriptionError, match="must be a prime"):
        read_chain_field(tmp_path / "p.json")


def test_a_fixed_basis_must_suit_the_formulas(tmp_path):
    description = json.loads((ROOT / "params/towers/p434.json").read_text())
    text = "".join(description["bases"]["2"])
    description["bases"]["2"] = [text[220:440], text[:220], text[440:]]
    (tmp_path / "p.json").write_text(json.dumps(description))
    with pytest.raises(DescriptionError, match="Q above"):
        read_chain_field(tmp_path / "p.json")

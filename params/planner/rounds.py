"""The SIMBA batches of each round: Algorithm 2 and section 3.4 of the strategies paper, with failures."""

import itertools
import math
import random
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from costs import Costs
from descriptions import MAX_ROUNDS, MAX_STEPS
from optimal import Weights, best_strategy, improved
from strategy import Strategy

# A group that a pack is less likely than this to owe waits for the last round.
WORTH_A_PLACE = 0.3


def weights_of(costs: Costs, chances: NDArray[np.float64]) -> Weights:
    """A step that no lane owes is skipped, so its costs count only by the chance that one does."""
    images = [costs.image(g) for g in range(len(chances))]
    return Weights(chances * costs.chain, chances * images, costs.carrying)


def random_partition(count: int, parts: int, generator: random.Random) -> list[int]:
    """Sizes within half of an even share."""
    jitter = count // parts // 4
    cuts = [count * i // parts + generator.randint(-jitter, jitter) for i in range(1, parts)]
    return [end - first for first, end in itertools.pairwise([0, *cuts, count])]


def search_batches(
    steps: Sequence[int], weights: Weights, overhead: float, most: int, tries: int, generator: random.Random
) -> list[Strategy]:
    """Up to `most` batches, each of which costs `overhead` besides its strategy."""

    def cost(batches: list[Strategy]) -> float:
        return sum(overhead + weights.cost(batch) for batch in batches)

    def start(parts: int, shuffled: bool) -> list[Strategy]:
        order = iter(generator.sample(list(steps), len(steps)) if shuffled else steps)
        runs = [
            list(itertools.islice(order, size)) for size in random_partition(len(steps), parts, generator)
        ]
        # The assignment keeps a tree's shape, so random trees reach optima that flat ones do not.
        return [best_strategy(run, weights) if shuffled else Strategy.flat(run) for run in runs]

    most = max(1, min(most, len(steps) // 4))
    best = min((improved(start(parts, shuffled=False), weights) for parts in range(1, most + 1)), key=cost)
    for _ in range(tries):
        parts = min(max(1, len(best) + generator.choice((-1, 0, 0, 0, 1))), most)
        best = min(best, improved(start(parts, shuffled=True), weights), key=cost)
    return best


def search_round(
    costs: Costs, chances: NDArray[np.float64], most: int, tries: int, seed: int
) -> list[Strategy]:
    steps = [int(g) for g in np.flatnonzero(chances)]
    overhead = costs.space.sides * costs.draw
    return search_batches(steps, weights_of(costs, chances), overhead, most, tries, random.Random(seed))


def most_batches(costs: Costs) -> int:
    return 1 if costs.space.derandomized else math.isqrt(len(costs.space.groups))


def plan_rounds(
    costs: Costs, lanes: int, tries: int, seed: int, report: Callable[[str], None]
) -> list[Strategy]:
    """A different set of batches for each pass over the debts, and then the round that repeats."""
    space = costs.space
    bounds = np.array([group.bound for group in space.groups])
    failure = 1 / np.array(space.names)[:, None]
    # debts[g, k] is the chance that a job still owes k steps of group g.
    debts = np.eye(bounds.max() + 1)[bounds]
    searched: dict[bytes, list[Strategy]] = {}
    rounds: list[Strategy] = []
    while True:
        owed = 1 - debts[:, 0]
        chances = np.round(1 - debts[:, 0] ** lanes, 1)
        if space.derandomized or owed.max() < 0.5:
            break
        report(f"pass {len(searched) + 1}, round {len(rounds) + 1}")
        wanted = np.where(chances >= WORTH_A_PLACE, chances, 0)
        if wanted.tobytes() not in searched:
            searched[wanted.tobytes()] = search_round(costs, wanted, most_batches(costs), tries, seed)
        longer = rounds + searched[wanted.tobytes()]
        if len(longer) >= MAX_ROUNDS or sum(len(r.steps) for r in longer) + len(bounds) > MAX_STEPS:
            break
        rounds = longer
        paid = np.where(wanted[:, None] > 0, (1 - failure) * debts[:, 1:], 0)
        debts[:, 1:] -= paid
        debts[:, :-1] += paid
    report("the last round")
    return rounds + search_round(costs, np.where(bounds > 0, np.maximum(chances, 0.01), 0), 1, tries, seed)

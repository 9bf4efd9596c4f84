"""The best strategy for an order of steps, and the best order for strategies: sections 3.1 and 3.2 of
the strategies paper (Hutchinson, LeGrow, Koziel and Azarderakhsh, "Further Optimizations of CSIDH")."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from strategy import MAX_IMAGES, Carrying, Strategy


@dataclass(frozen=True)
class Weights:
    """The paper's measure, by group: f for a multiplication by its degree, and g for an image."""

    f: NDArray[np.float64]
    g: NDArray[np.float64]
    carrying: Carrying

    def cost(self, strategy: Strategy) -> float:
        multiplications, images = strategy.edges(self.carrying)
        steps = list(strategy.steps)
        return float(self.f[steps] @ multiplications + self.g[steps] @ images)


def best_strategy(steps: Sequence[int], weights: Weights, stack: int = MAX_IMAGES) -> Strategy:
    """Equations 4 and 5, among the strategies that never map more than `stack` points."""
    n, sides, for_last = len(steps), weights.carrying.sides, weights.carrying.for_last
    f, g = (np.concatenate(([0], np.cumsum(w[list(steps)]))) for w in (weights.f, weights.g))
    # least[room, i, j] is the cost of steps [i, j) with room for that many images, less 2. The two
    # lowest rows stand for a stack that has overflowed.
    least = np.zeros((stack + 3, n + 1, n + 1))
    least[:2] = np.inf
    splits = np.zeros(least.shape, dtype=int)
    rooms = np.arange(2, stack + 3)[:, None, None]
    for length in range(2, n + 1):
        first = np.arange(n - length + 1)[:, None]
        middle, end = first + np.arange(1, length), first + length
        going = np.where(middle - first > 1, sides, 1)
        waiting = np.where(end - middle > 1, sides, for_last)
        costs = going * (f[end] - f[middle]) + waiting * (g[middle] - g[first])
        costs = costs + least[rooms - waiting, first, middle] + least[rooms, middle, end]
        if weights.carrying.staggered and length == n > 2:
            costs[:, 0, 0] += f[1] - g[1]
        least[2:, first[:, 0], end[:, 0]] = costs.min(axis=2)
        splits[2:, first[:, 0], end[:, 0]] = costs.argmin(axis=2) + first[:, 0] + 1

    depths = [0] * n
    pending = [(stack + 2, 0, n, 0)]
    while pending:
        room, i, j, depth = pending.pop()
        if j - i > 1:
            m = int(splits[room, i, j])
            depths[m] = depth
            pending += [(room - (sides if j - m > 1 else for_last), i, m, depth + 1), (room, m, j, depth)]
    return Strategy(tuple(steps), tuple(depths))


def best_order(batches: Sequence[Strategy], weights: Weights) -> list[Strategy]:
    """Problem 6: the same trees, with their steps permuted within and among them."""
    steps = [step for batch in batches for step in batch.steps]
    multiplications, images = np.hstack([batch.edges(weights.carrying) for batch in batches])
    _, chosen = linear_sum_assignment(
        np.outer(multiplications, weights.f[steps]) + np.outer(images, weights.g[steps])
    )
    order = iter(chosen)
    return [Strategy(tuple(steps[next(order)] for _ in batch.steps), batch.depths) for batch in batches]


def improved(batches: list[Strategy], weights: Weights, stack: int = MAX_IMAGES) -> list[Strategy]:
    """The best order and the best strategies in turn, until neither gains."""
    while True:
        better = [best_strategy(batch.steps, weights, stack) for batch in best_order(batches, weights)]
        if sum(map(weights.cost, better)) > sum(map(weights.cost, batches)) - 1e-6:
            return batches
        batches = better

"""Bound vectors by convex relaxation and iterative rounding: section 3.3 of the strategies paper."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from costs import Costs
from descriptions import Group
from fields import require
from strategy import Strategy


@dataclass(frozen=True)
class BoundProblem:
    """Problems 8 and 9. Minimise <per_step, b> + per_round * (max b + max(b * retries)), while the
    sum of log2_keys[g, b[g]] is at least `needed`."""

    per_step: NDArray[np.float64]
    per_round: float
    retries: NDArray[np.float64]
    log2_keys: NDArray[np.float64]
    needed: float

    def cost(self, bounds: Sequence[int]) -> float:
        b = np.array(bounds)
        return float(self.per_step @ b + self.per_round * (b.max() + (b * self.retries).max()))

    def size(self, bounds: Sequence[int]) -> float:
        return float(self.log2_keys[np.arange(len(bounds)), bounds].sum())

    def relaxed(self, fixed: dict[int, int]) -> NDArray[np.float64] | None:
        """Between whole numbers the concave logarithm is taken as linear, which makes this a linear
        programme in the fractions of each unit of each bound, and the two maxima."""
        gains = np.diff(self.log2_keys)
        count, units = gains.shape
        totals = sparse.kron(sparse.eye(count), np.ones((1, units)))
        minus = -np.ones((count, 1))
        rows = [
            [totals, minus, None],
            [sparse.diags(self.retries) @ totals, None, minus],
            [-gains.reshape(1, -1), None, None],
        ]
        limits = [(k < fixed[g],) * 2 if g in fixed else (0, 1) for g in range(count) for k in range(units)]
        solution = linprog(
            np.concatenate((np.repeat(self.per_step, units), [self.per_round] * 2)),
            A_ub=sparse.bmat(rows),
            b_ub=[0] * 2 * count + [-self.needed],
            bounds=limits + [(0, None)] * 2,
        )
        return np.asarray(totals @ solution.x[:-2]) if solution.success else None

    def solve(self) -> list[int]:
        """Fixes the entry nearest to a whole number, and solves again. It rounds up if it must."""
        fixed: dict[int, int] = {}
        b = self.relaxed(fixed)
        require(
            b is not None,
            f"no bounds reach 2^{self.needed:g} keys: there are 2^{self.log2_keys[:, -1].sum():.1f}",
        )
        while b is not None and len(fixed) < len(b):
            distances = {g: abs(value - round(value)) for g, value in enumerate(b) if g not in fixed}
            g = min(distances, key=distances.__getitem__)
            fixed[g] = round(b[g])
            if distances[g] > 1e-7 and (b := self.relaxed(fixed)) is None:
                fixed[g] += 1
                b = self.relaxed(fixed)
        bounds = [fixed[g] for g in sorted(fixed)]
        # The solver's tolerance may leave the size a hair short.
        while self.size(bounds) < self.needed:
            bounds[
                min(
                    (g for g in fixed if bounds[g] + 1 < self.log2_keys.shape[1]),
                    key=self.per_step.__getitem__,
                )
            ] += 1
        return bounds


def bound_problems(
    costs: Costs, batches: Sequence[Strategy], needed: float, largest: int
) -> list[BoundProblem]:
    """The paper's problem for a first round with these batches, and variations on it.

    Later rounds give a group other places, and fewer batches, so the variations charge every group
    the average place, and weigh a round differently. The simulation then decides among them.
    """
    space = costs.space
    groups = range(len(space.groups))
    places = np.zeros((len(groups), 2))
    for batch in batches:
        places[list(batch.steps)] = np.transpose(batch.edges(costs.carrying))
    retries = np.array([0.0 if space.derandomized else 1 / (name - 1) for name in space.names])
    per_edge = np.array([(costs.chain[g], costs.image(g)) for g in groups])
    base = np.array(
        [costs.isogeny[g][0] - space.sides * (costs.clear_all(g) - costs.clear_rest[g]) for g in groups]
    )
    keys = [
        [Group(0, group.size, b).keys(space.variant) for b in range(largest + 1)] for group in space.groups
    ]
    log2_keys = np.log2(np.array(keys, dtype=float))

    def problem(edges: NDArray[np.float64], weight: float) -> BoundProblem:
        per_step = np.maximum(base + (per_edge * edges).sum(axis=1), 1) * (1 + retries)
        return BoundProblem(per_step, weight * space.sides * costs.draw, retries, log2_keys, needed)

    return [problem(places, 1)] + [problem(places.mean(axis=0), weight) for weight in (0.5, 1, 2)]

"""Predicts the cost of a plan by playing it as a CPU worker does: failed steps, lanes that drift
apart, regrouping between rounds, validation, and the search for points of full order."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from costs import Costs
from fields import scaled_log2
from strategy import Strategy

BATCH = 64  # kDefaultCpuBatch
KEY_STEPS = 56  # that regrouping_key looks at
FEWEST_BITS_TO_VALIDATE_IN_FIRST_ROUND = 267  # Plan::validates_in_first_round
T = TypeVar("T")


@dataclass(frozen=True)
class Prediction:
    cost: float  # for one job
    rounds: float  # until a job is done


def packs(jobs: Sequence[T], lanes: int) -> Iterator[Sequence[T]]:
    return (jobs[i : i + lanes] for i in range(0, len(jobs), lanes))


def order_tree(costs: Costs, first: int, end: int, lowest: int) -> float:
    """kernels/isogeny/order.h over the primes [first, end), down to the prime `lowest`."""

    def below(i: int, j: int) -> float:
        if j - i == 1 or j <= lowest:
            return 0
        return sum(costs.prime_chain[i:j]) + below(i, (i + j) // 2) + below((i + j) // 2, j)

    return costs.clear_twos + sum(costs.prime_chain) - sum(costs.prime_chain[first:end]) + below(first, end)


def validation(costs: Costs) -> float:
    check = costs.space.validation
    if not check.log2_order and costs.space.field.bits >= FEWEST_BITS_TO_VALIDATE_IN_FIRST_ROUND:
        return costs.prime_chain[-1]
    logs = [scaled_log2(prime) for prime in costs.space.field.primes]
    enough = max(i for i in range(len(logs)) if sum(logs[i:]) >= check.log2_order)
    points = 1 if check.log2_order else check.max_rounds
    return points * (order_tree(costs, check.first_prime, len(logs), enough) + costs.prime_chain[-1])


def play_search(costs: Costs, lanes: int, generator: random.Random) -> float:
    space, search = costs.space, costs.space.search
    ranges = [range(search.screened), range(search.screened, search.end)]
    passing = [math.prod(1 - 1 / space.names[i] for i in space.used if i in part) for part in ranges]
    prices = [costs.elligator + order_tree(costs, part.start, part.stop, 0) for part in ranges]
    total, phases = 0.0, [0] * BATCH
    while phases:
        later = []
        for kind in (0, 1):
            group = [phase for phase in phases if phase % 2 == kind]
            total += prices[kind] * math.ceil(len(group) / lanes)
            later += [phase + 1 if generator.random() < passing[kind] else phase & 2 for phase in group]
        phases = [phase for phase in later if phase < 4]
    return total


def play_action(costs: Costs, plan: Sequence[Strategy], lanes: int, generator: random.Random) -> Prediction:
    """Totals over one batch of jobs."""
    space = costs.space
    failure = [0 if space.derandomized else 1 / name for name in space.names]
    running = [[group.bound for group in space.groups] for _ in range(BATCH)]
    cost, rounds, number = 0.0, 0, 0
    while running:
        strategy = plan[min(number, len(plan) - 1)]
        running.sort(key=lambda debts: [debts[g] == 0 for g in strategy.steps[:KEY_STEPS]])
        for pack in packs(running, lanes):
            owed = strategy.restricted([any(debts) for debts in zip(*pack, strict=True)])
            succeeded = set()
            for debts in pack:
                for g in owed.steps:
                    if debts[g] and generator.random() >= failure[g]:
                        debts[g] -= 1
                        succeeded.add(g)
            cost += costs.batch(owed, succeeded.__contains__) if owed.steps else 0
            cost += costs.inverse if not all(map(any, pack)) else 0
        rounds += len(running)
        running = [debts for debts in running if any(debts)]
        number += 1
    return Prediction(cost, rounds)


def predict(costs: Costs, plan: Sequence[Strategy], lanes: int, seed: int, batches: int = 8) -> Prediction:
    """For `derive`, so with validation."""
    generator = random.Random(seed)
    actions = [play_action(costs, plan, lanes, generator) for _ in range(batches)]
    total = sum(action.cost for action in actions)
    if costs.space.derandomized:
        total += sum(play_search(costs, lanes, generator) for _ in range(8 * batches)) / 8
    jobs = BATCH * batches
    return Prediction(
        total * lanes / jobs + validation(costs), sum(action.rounds for action in actions) / jobs
    )

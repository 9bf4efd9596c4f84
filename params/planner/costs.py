"""What the operations of an action cost: counted in the real kernels, or as the strategies paper has it."""

import json
import math
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from chains import shortest_chain
from descriptions import KeySpace
from strategy import MAX_IMAGES, Carrying, Strategy

# Weights of multiplications, squarings and time.
Measure = tuple[float, float, float]
COUNT: Measure = (1, 1, 0)
TIME: Measure = (0, 0, 1)


@dataclass(frozen=True)
class Costs:
    """The lists are by group, but for `prime_chain`."""

    space: KeySpace
    prime_chain: list[float]
    chain: list[float]  # by a secret degree of the group
    clear_rest: list[float]  # by all the primes of the group but the secret one
    isogeny: list[list[float]]  # by the number of images, with what is done to those points afterwards
    elligator: float
    clear_twos: float  # the doublings that take the power of two in p + 1 out of a point's order
    inverse: float
    carrying: Carrying

    def clear_all(self, index: int) -> float:
        group = self.space.groups[index]
        return sum(self.prime_chain[group.first : group.first + group.size])

    def image(self, index: int) -> float:
        """The cost of one more image, which is nearly the same for all."""
        return (self.isogeny[index][3] - self.isogeny[index][1]) / 2

    @property
    def draw(self) -> float:
        """A point, multiplied by every prime."""
        return self.elligator + self.clear_twos + sum(self.prime_chain)

    def batch(self, strategy: Strategy, is_computed: Callable[[int], bool] = lambda _: True) -> float:
        """A whole batch. An isogeny that no lane has a kernel for is not computed."""
        points = self.carrying.sides if len(strategy.steps) > 1 else self.carrying.for_last
        total = points * (self.draw - sum(self.clear_all(g) - self.clear_rest[g] for g in strategy.steps))
        for g, times, images in zip(strategy.steps, *strategy.edges(self.carrying), strict=True):
            total += times * self.chain[g] + (
                self.isogeny[g][images] if is_computed(g) else images * self.chain[g]
            )
        return total


class KernelCosts:
    def __init__(self, space: KeySpace, program: Path) -> None:
        primes = [(p, shortest_chain(p).bits, shortest_chain(p).length) for p in space.field.primes]
        request = {
            "bits": space.field.bits,
            "primes": primes,
            "groups": [(g.first, g.size) for g in space.groups],
        }
        done = subprocess.run(
            [program], input=json.dumps(request), stdout=subprocess.PIPE, text=True, check=True
        )
        self.counts = json.loads(done.stdout)

    def __call__(self, space: KeySpace, measure: Measure) -> Costs:
        def weigh(cost: Sequence[float]) -> float:
            return sum(weight * part for weight, part in zip(measure, cost, strict=True))

        bits = space.field.bits
        chain = [weigh(cost) for cost in self.counts["chain_of_group"]]
        neighbours = [weigh(cost) for cost in self.counts.get("chain_of_neighbours", [])]
        return Costs(
            space,
            prime_chain=[weigh(cost) for cost in self.counts["chain"]],
            chain=chain,
            clear_rest=[sum(neighbours[g.first : g.first + g.size - 1]) for g in space.groups],
            # Every image is also multiplied by the degree, in case the step was a dummy.
            isogeny=[
                [weigh(cost) + images * by_degree for images, cost in enumerate(by_images)]
                for by_images, by_degree in zip(self.counts["isogeny"], chain, strict=True)
            ],
            # The Jacobi symbol multiplies nothing, and takes the time of a few dozen products.
            elligator=weigh(self.counts["elligator"]) + weigh((0, 0, 50)),
            clear_twos=space.field.twos * weigh(self.counts["times_two"]),
            inverse=weigh((bits / 5, bits, bits)),
            carrying=Carrying(space.sides, staggered=space.sides == 2 and not space.derandomized),
        )


def paper_costs(space: KeySpace, measure: Measure) -> Costs:
    """Table 1 of the strategies paper, where time is M + 0.8 S. Its Elligator is free."""

    def weigh(multiplications: float, squarings: float) -> float:
        return (measure[0] + measure[2]) * multiplications + (measure[1] + 0.8 * measure[2]) * squarings

    ladders, isogenies = [], []
    for degree in space.field.primes:
        t = math.ceil(math.log2(degree))
        ladders.append(weigh(8 * t - 4, 4 * t - 2))
        kernel_and_codomain = weigh(2 * degree - 6, degree - 3) + weigh(degree + t - 1, 2 * t + 6)
        isogenies.append([kernel_and_codomain + k * weigh(2 * degree - 2, 2) for k in range(MAX_IMAGES + 1)])
    return Costs(
        space, ladders, ladders, [0] * len(ladders), isogenies, 0, 0, 0, Carrying(space.sides, space.sides)
    )

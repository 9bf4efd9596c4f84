"""Canonical strategies: binary trees over the steps of a batch, which run from left to right.

In a plan file a strategy is a nested list, and [a, b, c] stands for a # (b # c). A flat list is thus
multiplication-based. Everywhere else it is the depth of the list that parts each step from the one before.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Nested = int | list["Nested"]
MAX_IMAGES = 10  # kMaxImages of plan.h


@dataclass(frozen=True)
class Carrying:
    """Which points an executor carries through a strategy."""

    sides: int  # the points of a node; a leaf needs one
    for_last: int = 1  # the points of a node that waits for its last step
    staggered: bool = (
        False  # whether a first step that is a child of the root runs before the second point is drawn
    )


@dataclass(frozen=True)
class Strategy:
    steps: tuple[int, ...]
    depths: tuple[int, ...]  # the first one means nothing, and is 0

    @staticmethod
    def flat(steps: Sequence[int]) -> "Strategy":
        return Strategy(tuple(steps), (0,) * len(steps))

    @staticmethod
    def from_nested(nested: Nested) -> "Strategy":
        def leaves(node: Nested, depth: int, before: int) -> Iterator[tuple[int, int]]:
            if not isinstance(node, list):
                yield node, before
                return
            for i, child in enumerate(node):
                yield from leaves(child, depth + 1, depth if i else before)

        pairs = list(leaves(nested, 0, 0))
        return Strategy(tuple(step for step, _ in pairs), tuple(depth for _, depth in pairs))

    def to_nested(self, names: Sequence[int]) -> list[Nested]:
        def part(first: int, end: int) -> list[Nested]:
            if end - first == 1:
                return [names[self.steps[first]]]
            middle = self.split(first, end)
            left = part(first, middle)
            return [left if len(left) > 1 else left[0], *part(middle, end)]

        return part(0, len(self.steps))

    def split(self, first: int, end: int) -> int:
        return min(range(first + 1, end), key=self.depths.__getitem__)

    def nodes(self) -> Iterator[tuple[int, int, int]]:
        """Each inner node, as the steps [first, middle) of its left child and [middle, end) of its right."""
        pending = [(0, len(self.steps))]
        while pending:
            first, end = pending.pop()
            if end - first > 1:
                middle = self.split(first, end)
                yield first, middle, end
                pending += [(first, middle), (middle, end)]

    def edges(self, carrying: Carrying) -> tuple[list[int], list[int]]:
        """For each step, the multiplications by its degree, and the points that its isogeny maps."""
        sides, for_last = carrying.sides, carrying.for_last
        multiplications, images = [0] * len(self.steps), [0] * len(self.steps)
        for first, middle, end in self.nodes():
            for i in range(middle, end):
                multiplications[i] += sides if middle - first > 1 else 1
            for i in range(first, middle):
                images[i] += sides if end - middle > 1 else for_last
        if carrying.staggered and len(self.steps) > 2 and self.split(0, len(self.steps)) == 1:
            multiplications[0], images[0] = 1, 1
        return multiplications, images

    def restricted(self, wanted: Sequence[bool]) -> "Strategy":
        """What is left with only the steps of the wanted groups."""
        steps, depths, least = [], [], 0
        for step, depth in zip(self.steps, self.depths, strict=True):
            least = min(least, depth)
            if wanted[step]:
                steps.append(step)
                depths.append(least)
                least = len(self.steps)
        return Strategy(tuple(steps), tuple(depths))

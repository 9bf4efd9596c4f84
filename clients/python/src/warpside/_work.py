"""A call, in the form that the engine and a server both take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Generic, TypeAlias, TypeVar

from ._errors import ItemError
from ._inputs import Value
from ._values import Field, ParameterSet

R = TypeVar("R")
# The values that an item gives, in the order of their class's members, or its failure.
Outcome: TypeAlias = tuple[bytes, ...] | ItemError
Finish: TypeAlias = Callable[[list[Outcome], Sequence[bytes]], R]

# It keeps the place of a value that was refused here. Whatever comes of it is dropped.
STAND_IN = b"\0"


class Operation(IntEnum):
    """With the numbers of warpside.h."""

    GENERATE = 0
    PUBLIC_KEYS = 1
    VALIDATE = 2
    DERIVE = 3
    ACT = 4
    ACT_PUBLIC_VARTIME = 5
    CHAIN = 6
    DUAL = 7
    COMPRESS = 8
    DECOMPRESS = 9
    TWIST = 10


ABOUT_CHAINS = (Operation.CHAIN, Operation.DUAL, Operation.COMPRESS, Operation.DECOMPRESS)


@dataclass
class Work(Generic[R]):
    operation: Operation
    set: str  # or the field of a chain
    items: int
    finish: Finish[R]  # takes the outcomes, and the public keys of the held key that served them
    # Under the names secrets, curves and points. Each has a value for every item, or a single one.
    lists: dict[str, list[Value]] = field(default_factory=dict)
    # Under the names that warpside_request and the messages of gRPC share.
    options: dict[str, Any] = field(default_factory=dict)
    refused: dict[int, ItemError] = field(default_factory=dict)

    @property
    def has_integers(self) -> bool:
        return any(isinstance(value, int) for values in self.lists.values() for value in values)

    def encode(self, details: ParameterSet | Field | None) -> dict[str, list[bytes]]:
        """The lists to send. Only integers need the details of the set or field. If it is unknown, the call
        will fail as a whole."""
        return {name: self._encode_list(values, details) for name, values in self.lists.items()}

    def _encode_list(self, values: list[Value], details: ParameterSet | Field | None) -> list[bytes]:
        encoded = []
        for index, value in enumerate(values if self.items else []):
            if isinstance(value, int):
                value = encode_integer(value, details) if details else STAND_IN
            if isinstance(value, ItemError):
                for item in range(self.items) if len(values) == 1 else [index]:
                    self.refused.setdefault(item, value)
                value = STAND_IN
            encoded.append(value)
        return encoded

    def results(self, outcomes: list[Outcome], held_public_keys: Sequence[bytes] = ()) -> R:
        for item, error in self.refused.items():
            outcomes[item] = error
        return self.finish(outcomes, held_public_keys)


def encode_integer(value: int, details: ParameterSet | Field) -> bytes | ItemError:
    """A curve of a set, or a scalar of a field. The length tells nothing of the value."""
    if isinstance(details, ParameterSet):
        try:
            return details.curve_from_integer(value)
        except ItemError as error:
            return error.with_traceback(None)
    try:
        return value.to_bytes(details.element_bytes // 2, "little")
    except OverflowError:
        fault = "negative" if value < 0 else "not below the degree"
        return ItemError("OUTSIDE_KEY_SPACE", f"the scalar is {fault}")


def count_items(lists: dict[str, list[Value]]) -> int:
    sizes = {len(values) for values in lists.values()} - {1}
    if len(sizes) > 1:
        raise ValueError(
            f"lists of {min(sizes)} and {max(sizes)} do not pair: give as many of each, or a single one"
        )
    return sizes.pop() if sizes else 1

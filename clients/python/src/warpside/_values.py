"""What the client returns and raises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import grpc

T = TypeVar("T")


class CallError(Exception):
    """A whole call has failed, and trying again did not help or would not."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


class ItemError(Exception):
    """One item has failed. `code` is a name such as ORDINARY_CURVE."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    @property
    def blames_input(self) -> bool:
        return self.code not in ("UNSPECIFIED", "RANDOM_FAILURE", "DEVICE_FAILURE", "OUT_OF_ROUNDS")


@dataclass(frozen=True)
class KeyPair:
    private: bytes = field(repr=False)
    public: bytes


@dataclass(frozen=True)
class HeldKey:
    """A key that the server holds. To derive with it, the name is enough."""

    name: str
    set: str = ""
    public: bytes = b""


@dataclass(frozen=True)
class ParameterSet:
    name: str
    prime_bits: int
    primes: int
    private_key_bytes: int
    public_key_bytes: int
    log2_keys: float
    compatible_with: str
    security: str


class Results(Generic[T]):
    """One for each item, in order. Reading a failed one raises its ItemError, so that no error can pass
    for a secret; `errors` and `get` raise nothing."""

    def __init__(self, outcomes: Sequence[T | ItemError], held_public_keys: Sequence[bytes]) -> None:
        self._outcomes = outcomes
        self.errors = {i: outcome for i, outcome in enumerate(outcomes) if isinstance(outcome, ItemError)}
        # Of the held key that served each item. They are all the same.
        self.held_public_keys = held_public_keys

    def __len__(self) -> int:
        return len(self._outcomes)

    def __getitem__(self, index: int) -> T:
        if isinstance(outcome := self._outcomes[index], ItemError):
            raise outcome
        return outcome

    def __iter__(self) -> Iterator[T]:
        return (self[i] for i in range(len(self)))

    def get(self, index: int) -> T | None:
        return None if isinstance(outcome := self._outcomes[index], ItemError) else outcome

    def __repr__(self) -> str:
        return f"<{len(self)} results, of which {len(self.errors)} failed>"

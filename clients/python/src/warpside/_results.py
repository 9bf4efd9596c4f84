"""What the methods return."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar, overload

from ._errors import ItemError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

T = TypeVar("T")
Sliced = TypeVar("Sliced", bound="Results[Any]")


@dataclass(frozen=True)
class KeyPair:
    private: bytes = field(repr=False)
    public: bytes


@dataclass(frozen=True)
class Walk:
    """The end of an isogeny chain. Only a protocol's own proof can say which parts may be revealed."""

    curve: bytes = field(repr=False)  # the codomain's A
    j_invariant: bytes = field(repr=False)
    points: bytes = field(repr=False)  # the images, end to end


class Results(Generic[T]):
    """One for each item, in order. Reading a failed one raises its ItemError, so that no error can pass
    for a secret; `errors` and `get` raise nothing."""

    def __init__(self, outcomes: Sequence[T | ItemError], held_public_keys: Sequence[bytes] = ()) -> None:
        self._outcomes = outcomes
        self.errors = {i: outcome for i, outcome in enumerate(outcomes) if isinstance(outcome, ItemError)}
        # Of the held key that served each item. They are all the same.
        self.held_public_keys = list(held_public_keys)

    def __len__(self) -> int:
        return len(self._outcomes)

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self: Sliced, index: slice) -> Sliced: ...
    def __getitem__(self, index: SupportsIndex | slice) -> "T | Results[T]":
        if isinstance(index, slice):
            return type(self)(self._outcomes[index], self.held_public_keys[index])
        if isinstance(outcome := self._outcomes[index.__index__()], ItemError):
            raise outcome
        return outcome

    def __iter__(self) -> Iterator[T]:
        return (self[i] for i in range(len(self)))

    def get(self, index: int) -> T | None:
        return None if isinstance(outcome := self._outcomes[index], ItemError) else outcome

    def __repr__(self) -> str:
        return f"<{len(self)} results, of which {len(self.errors)} failed>"

    def array(
        self: "Results[bytes]", dtype: "DTypeLike" = "uint8", *, masked: bool = False
    ) -> "NDArray[Any]":
        """A NumPy array with a row for each item, whose bytes are read as `dtype`. A failed item raises its
        ItemError, unless `masked` asks for an array in which its row is masked."""
        import numpy

        rows = [self.get(i) if masked else self[i] for i in range(len(self))]
        if not all(isinstance(row, bytes | None) for row in rows):
            raise TypeError("these results have several parts: choose one, such as .public or .j_invariant")
        size, *other_sizes = {len(row) for row in rows if row is not None} or {0}
        if other_sizes:
            raise ValueError("the results differ in length, and so make no array")
        # Should the mask be lost, zeros would pass for the curve A = 0, while these bytes are no curve.
        data = bytearray().join(row or b"\xff" * size for row in rows)
        array = numpy.frombuffer(data, numpy.uint8).reshape(len(rows), size).view(dtype)
        if not masked:
            return array
        mask = numpy.zeros(array.shape, bool)
        mask[list(self.errors)] = True
        return numpy.ma.MaskedArray(array, mask)

    def __array__(self: "Results[bytes]", dtype: Any = None, copy: bool | None = None) -> "NDArray[Any]":
        """Left to itself, NumPy would make strings of the results, and drop their trailing zeros."""
        if copy is False:
            raise ValueError("results become an array only by a copy")
        return self.array() if dtype is None else self.array().astype(dtype)

    def _part(self, part_of: Callable[[T], bytes]) -> "Results[bytes]":
        return Results([one if isinstance(one, ItemError) else part_of(one) for one in self._outcomes])


class KeyPairs(Results[KeyPair]):
    """`private` and `public` have that part of every pair."""

    @property
    def private(self) -> Results[bytes]:
        return self._part(lambda pair: pair.private)

    @property
    def public(self) -> Results[bytes]:
        return self._part(lambda pair: pair.public)


class Walks(Results[Walk]):
    """`curve`, `j_invariant` and `points` have that part of every walk."""

    @property
    def curve(self) -> Results[bytes]:
        return self._part(lambda walk: walk.curve)

    @property
    def j_invariant(self) -> Results[bytes]:
        return self._part(lambda walk: walk.j_invariant)

    @property
    def points(self) -> Results[bytes]:
        return self._part(lambda walk: walk.points)

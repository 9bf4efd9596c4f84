"""Turns each operation into requests of a size that a server takes, and their responses into results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Generic, TypeVar

import grpc

from ._values import CallError, HeldKey, ItemError, KeyPair, ParameterSet, Results
from .v1 import warpside_pb2 as proto

T = TypeVar("T")
# A single value serves every item.
OneOrMany = bytes | Sequence[bytes]
Vectors = Sequence[Sequence[int]]

MOST_ITEMS = 16384
LONGEST_VALUE = 256  # A longer one is wrong in every set, and could make its whole message too large.


def endpoint(method: str) -> tuple[str, Any, Any]:
    """The arguments of a channel's unary_unary."""
    request, response = (getattr(proto, method + part) for part in ("Request", "Response"))
    return f"/warpside.v1.Warpside/{method}", request.SerializeToString, response.FromString


@dataclass(frozen=True)
class Work(Generic[T]):
    method: str
    items: int
    common: dict[str, Any]
    value_of: Callable[[Any], T]
    lists: dict[str, list[bytes]] = field(default_factory=dict)
    refused: dict[int, ItemError] = field(default_factory=dict)  # before sending

    def requests(self, server: proto.ListSetsResponse) -> Iterator[Any]:
        """With no items there is still one, so that a wrong set or key is reported."""
        size = min(server.batch_items, server.max_queue, MOST_ITEMS)
        for first in range(0, max(self.items, 1), size):
            count = min(size, self.items - first)
            parts: dict[str, Any] = {
                name: values[:count] if len(values) == 1 else values[first : first + count]
                for name, values in self.lists.items()
            }
            yield getattr(proto, self.method + "Request")(**self.common, **(parts or {"count": count}))

    def results(self, responses: Iterable[Any]) -> Results[T]:
        outcomes: list[T | ItemError] = []
        held = []
        for response in responses:
            for result in response.results:
                code = result.status.code
                name = proto.ItemCode.Name(code) if code in proto.ItemCode.values() else "UNSPECIFIED"
                error = ItemError(name.removeprefix("ITEM_CODE_"), result.status.message)
                outcomes.append(
                    self.refused.get(
                        len(outcomes), self.value_of(result) if code == proto.ITEM_CODE_OK else error
                    )
                )
            if key := getattr(response, "held_public_key", b""):
                held += [key] * len(response.results)
        if len({*held}) > 1:
            raise CallError(
                grpc.StatusCode.ABORTED, "the held key was rotated while the secrets were derived"
            )
        return Results(outcomes, held)


def on_lists(
    method: str, common: dict[str, Any], value_of: Callable[[Any], T], **given: OneOrMany
) -> Work[T]:
    lists = {
        name: [values] if isinstance(values, bytes | bytearray) else list(values)
        for name, values in given.items()
    }
    if not all(isinstance(value, bytes | bytearray) for values in lists.values() for value in values):
        raise TypeError("keys and curves must be bytes; for hex, use bytes.fromhex")
    sizes = {len(values) for values in lists.values()} - {1}
    if len(sizes) > 1:
        raise ValueError(
            f"lists of {min(sizes)} and {max(sizes)} do not pair: give as many of each, or a single one"
        )
    items = sizes.pop() if sizes else 1
    too_long = ItemError("WRONG_LENGTH", f"a key, vector or curve has more than {LONGEST_VALUE} bytes")
    refused = {
        i: too_long
        for values in lists.values()
        for i in range(items)
        if len(values[i % len(values)]) > LONGEST_VALUE
    }
    sent = {
        name: [bytes(v) if len(v) <= LONGEST_VALUE else b"" for v in values] for name, values in lists.items()
    }
    return Work(method, items, common, value_of, sent, refused)


def generate(set: str, count: int) -> Work[KeyPair]:
    if count < 0:
        raise ValueError("the count is negative")
    return Work(
        "GenerateKeyPairs", count, {"set": set}, lambda result: KeyPair(result.private_key, result.public_key)
    )


def public_keys(set: str, private: OneOrMany) -> Work[bytes]:
    return on_lists("DerivePublicKeys", {"set": set}, lambda result: result.public_key, private_keys=private)


def validate(set: str, public: OneOrMany) -> Work[bool]:
    return on_lists("ValidatePublicKeys", {"set": set}, lambda _: True, public_keys=public)


def verdicts(results: Results[bool]) -> list[bool]:
    for error in results.errors.values():
        if not error.blames_input:
            raise error
    return [i not in results.errors for i in range(len(results))]


def derive(set: str, private: OneOrMany | HeldKey, peers: OneOrMany, shake256: bool) -> Work[bytes]:
    common: dict[str, Any] = {"set": set, "shake256": shake256}
    lists = {"public_keys": peers}
    if isinstance(private, HeldKey):
        common["key_name"] = private.name
    else:
        lists["private_keys"] = private
    return on_lists("DeriveSharedSecrets", common, lambda result: result.shared_secret, **lists)


def act(
    set: str, vectors: Vectors, curves: OneOrMany | None, bound: int | Sequence[int] | None
) -> Work[bytes]:
    """-128 stands for any exponent that fits no byte, and is outside every bound."""
    lists: dict[str, OneOrMany] = {
        "exponents": [bytes((e if abs(e) < 128 else -128) & 255 for e in v) for v in vectors]
    }
    if curves is not None:
        lists["curves"] = curves
    if bound is None:
        return on_lists("ActPublicVartime", {"set": set}, lambda result: result.curve, **lists)
    bounds = [bound] if isinstance(bound, int) else bound
    return on_lists("Act", {"set": set, "bounds": bounds}, lambda result: result.curve, **lists)


def sets(server: proto.ListSetsResponse) -> list[ParameterSet]:
    return [
        ParameterSet(*(getattr(entry, part.name) for part in fields(ParameterSet))) for entry in server.sets
    ]


def held_key(key: proto.HeldKey) -> HeldKey:
    return HeldKey(key.name, key.set, key.public_key)

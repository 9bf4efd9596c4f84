"""Turns work into requests of a size that a server takes, and their responses into results."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from ._errors import CallError, ItemError
from ._values import Field, HeldKey, ParameterSet
from ._work import ABOUT_CHAINS, Operation, Outcome, Work
from .v1 import chains_pb2 as chains
from .v1 import warpside_pb2 as proto

R = TypeVar("R")

MAX_ITEMS = 16384
MAX_CHAINS = 4096
MAX_BYTES_OF_VALUES = 8 << 20  # Every release takes messages of 9 MiB, which leaves room for the framing.


class Method(NamedTuple):
    name: str
    lists: dict[str, str]  # the request's name for each list of the work
    outputs: tuple[str, ...]


ACTION = {"secrets": "exponents", "curves": "curves"}
WALK = {"secrets": "scalars", "curves": "bases", "points": "points"}
METHODS = {
    Operation.GENERATE: Method("GenerateKeyPairs", {}, ("private_key", "public_key")),
    Operation.PUBLIC_KEYS: Method("DerivePublicKeys", {"secrets": "private_keys"}, ("public_key",)),
    Operation.VALIDATE: Method("ValidatePublicKeys", {"curves": "public_keys"}, ()),
    Operation.DERIVE: Method(
        "DeriveSharedSecrets", {"secrets": "private_keys", "curves": "public_keys"}, ("shared_secret",)
    ),
    Operation.ACT: Method("Act", ACTION, ("curve",)),
    Operation.ACT_PUBLIC_VARTIME: Method("ActPublicVartime", ACTION, ("curve",)),
    Operation.TWIST: Method("Twist", ACTION, ("curve",)),
    Operation.CHAIN: Method("Chain", WALK, ("curve", "j_invariant", "points")),
    Operation.DUAL: Method("Dual", WALK, ("curve", "j_invariant", "points")),
    Operation.COMPRESS: Method("Compress", WALK, ("compressed",)),
    Operation.DECOMPRESS: Method("Decompress", WALK, ("points",)),
}
ITEM_CODES = {number: name.removeprefix("ITEM_CODE_") for name, number in proto.ItemCode.items()}


def service_of(method: str) -> tuple[str, Any]:
    """Its name, and the module of its messages."""
    return ("Chains", chains) if hasattr(chains, method + "Request") else ("Warpside", proto)


def endpoint(method: str) -> tuple[str, Any, Any]:
    """The arguments of a channel's unary_unary."""
    service, messages = service_of(method)
    request, response = (getattr(messages, method + part) for part in ("Request", "Response"))
    return f"/warpside.v1.{service}/{method}", request.SerializeToString, response.FromString


def method_of(work: Work[Any]) -> str:
    return METHODS[work.operation].name


def needs_fields(work: Work[Any]) -> bool:
    return work.operation in ABOUT_CHAINS and work.has_integers


def requests(work: Work[Any], server: proto.ListSetsResponse, fields: list[Field]) -> Iterator[Any]:
    """With no items there is still one, so that a wrong set or key is reported."""
    method, is_about_chains = METHODS[work.operation], work.operation in ABOUT_CHAINS
    if is_about_chains:
        lists = work.encode(next((field for field in fields if field.name == work.set), None))
    else:
        lists = work.encode(next((parameter_set(one) for one in server.sets if one.name == work.set), None))
    bytes_each = sum(max(map(len, values), default=0) for values in lists.values())
    size = min(
        server.batch_items,
        server.max_queue,
        MAX_CHAINS if is_about_chains else MAX_ITEMS,
        MAX_BYTES_OF_VALUES // max(bytes_each, 1),
    )
    request = getattr(service_of(method.name)[1], method.name + "Request")
    common = {"field" if is_about_chains else "set": work.set, **work.options}
    for first in range(0, max(work.items, 1), size):
        count = min(size, work.items - first)
        parts: dict[str, Any] = {
            method.lists[name]: values if len(values) == 1 else values[first : first + count]
            for name, values in lists.items()
        }
        yield request(**common, **(parts or {"count": count}))


def results(work: Work[R], responses: Iterable[Any]) -> R:
    outputs = METHODS[work.operation].outputs
    outcomes: list[Outcome] = []
    held = []
    for response in responses:
        for result in response.results:
            if (code := result.status.code) == proto.ITEM_CODE_OK:
                outcomes.append(tuple(getattr(result, name) for name in outputs))
            else:
                outcomes.append(ItemError(ITEM_CODES.get(code, "UNSPECIFIED"), result.status.message))
        if key := getattr(response, "held_public_key", b""):
            held += [key] * len(response.results)
    if len({*held}) > 1:
        raise CallError("ABORTED", "the held key was rotated while the secrets were derived")
    return work.results(outcomes, held)


def members(kind: type, message: Any) -> dict[str, Any]:
    return {member.name: getattr(message, member.name) for member in dataclasses.fields(kind)}


def parameter_set(entry: proto.ListSetsResponse.Set) -> ParameterSet:
    values: dict[str, Any] = members(ParameterSet, entry) | {"p": int.from_bytes(entry.p, "little")}
    values |= {name: tuple(values[name]) for name in ("odd_primes", "group_sizes", "group_bounds")}
    return ParameterSet(**values)


def sets(server: proto.ListSetsResponse) -> list[ParameterSet]:
    return [parameter_set(entry) for entry in server.sets]


def fields(listing: chains.ListFieldsResponse) -> list[Field]:
    return [Field(**members(Field, entry)) for entry in listing.fields]


def held_key(key: proto.HeldKey) -> HeldKey:
    return HeldKey(key.name, key.set, key.public_key)

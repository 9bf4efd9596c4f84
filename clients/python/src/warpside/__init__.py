"""A client of a Warpside server.

with warpside.Client("localhost:50051") as client:
    alice, bob = client.generate("ctidh-1024", 2)
    (secret,) = client.derive("ctidh-1024", alice.private, bob.public)
"""

from ._client import AsyncClient, Client
from ._tls import Tls
from ._values import CallError, HeldKey, ItemError, KeyPair, ParameterSet, Results

__all__ = [
    "AsyncClient",
    "CallError",
    "Client",
    "HeldKey",
    "ItemError",
    "KeyPair",
    "ParameterSet",
    "Results",
    "Tls",
]

"""Constant-time CSIDH in batches: in this process with Engine, or on a server with Client.

engine = warpside.Engine()
alice, bob = engine.generate("ctidh-1024", 2)
(secret,) = engine.derive("ctidh-1024", alice.private, bob.public)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._catalog import load_set
from ._engine import Engine
from ._errors import CallError, ItemError
from ._results import KeyPair, KeyPairs, Results, Walk, Walks
from ._values import Field, HeldKey, ParameterSet
from ._version import __version__

__all__ = [
    "AsyncClient",
    "CallError",
    "Client",
    "Engine",
    "Field",
    "HeldKey",
    "ItemError",
    "KeyPair",
    "KeyPairs",
    "ParameterSet",
    "Results",
    "Tls",
    "Walk",
    "Walks",
    "__version__",
    "load_set",
]

if TYPE_CHECKING:
    from ._client import AsyncClient, Client
    from ._tls import Tls
else:
    # Importing gRPC takes longer than several exchanges, and an Engine has no use for it.
    _MODULES_WITH_GRPC = {"AsyncClient": "._client", "Client": "._client", "Tls": "._tls"}

    def __getattr__(name: str) -> object:
        if name not in _MODULES_WITH_GRPC:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES_WITH_GRPC[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__

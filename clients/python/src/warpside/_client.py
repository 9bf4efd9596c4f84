"""The two clients, which differ only in how they wait."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any, TypeVar

import grpc

from . import _work as work
from ._attempts import Attempts
from ._blocking import Calls
from ._channel import Options, settings
from ._diagnosis import Diagnosis
from ._tls import Tls
from ._values import CallError, HeldKey, KeyPair, ParameterSet, Results
from ._work import OneOrMany, Vectors, Work
from .v1 import warpside_pb2 as proto

T = TypeVar("T")


class _Connection:
    def __init__(
        self,
        target: str,
        *,
        tls: Tls | None = None,
        insecure_no_tls: bool = False,
        timeout: float | None = None,
        patience: float = 30,
        concurrency: int = 8,
    ) -> None:
        """`target` is HOST:PORT, unix:PATH or ipv4:ADDRESS:PORT,...; calls go round all its addresses.

        A method sends any number of items, in up to `concurrency` calls at a time, within `timeout`
        seconds. It waits while servers are busy, and for `patience` seconds while none can be reached.
        Bad TLS files raise ValueError here, and a fault of TLS at the server is not waited for.
        """
        if concurrency < 1:
            raise ValueError("the concurrency must be at least 1")
        self._timeout, self._patience, self._concurrency = timeout, patience, concurrency
        self._server: proto.ListSetsResponse | None = None
        self._is_closed = False
        credentials, options = settings(target, tls, insecure_no_tls)
        self._diagnosis = Diagnosis(target, tls)
        self._open(target, credentials, options)

    def _open(self, target: str, credentials: grpc.ChannelCredentials | None, options: Options) -> None:
        raise NotImplementedError

    def _deadline(self) -> float | None:
        return None if self._timeout is None else time.monotonic() + self._timeout

    def _attempts(self, deadline: float | None) -> Attempts:
        return Attempts(deadline, self._patience, self._diagnosis)

    def _require_open(self) -> None:
        if self._is_closed:
            raise CallError(grpc.StatusCode.CANCELLED, "the client is closed")


class Client(_Connection):
    """Safe to share between threads. Methods raise CallError. Whatever ends one, such as Ctrl-C, cancels
    its calls."""

    def _open(self, target: str, credentials: grpc.ChannelCredentials | None, options: Options) -> None:
        self._channel = (
            grpc.secure_channel(target, credentials, options)
            if credentials
            else grpc.insecure_channel(target, options)
        )

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._channel.close()

    def _call_all(self, method: str, requests: Sequence[Any], deadline: float | None) -> list[Any]:
        def start(request: Any, timeout: float | None) -> "grpc.Future[Any]":
            self._require_open()
            try:
                return self._channel.unary_unary(*work.endpoint(method)).future(request, timeout=timeout)
            except ValueError:  # Another thread may just have closed the channel.
                self._require_open()
                raise

        return Calls(start, requests, lambda: self._attempts(deadline), self._concurrency).responses()

    def _call(self, method: str, request: Any, deadline: float | None) -> Any:
        return self._call_all(method, [request], deadline)[0]

    def _describe(self, deadline: float | None) -> proto.ListSetsResponse:
        self._server = self._server or self._call("ListSets", proto.ListSetsRequest(), deadline)
        return self._server

    def _run(self, job: Work[T]) -> Results[T]:
        deadline = self._deadline()
        requests = list(job.requests(self._describe(deadline)))
        return job.results(self._call_all(job.method, requests, deadline))

    def sets(self) -> list[ParameterSet]:
        return work.sets(self._describe(self._deadline()))

    def held_keys(self) -> list[HeldKey]:
        """Those that are open to this client."""
        listing = self._call("ListKeys", proto.ListKeysRequest(), self._deadline())
        return [work.held_key(key) for key in listing.keys]

    def held_key(self, name: str) -> HeldKey:
        """With its public key as it is now."""
        response = self._call("GetPublicKey", proto.GetPublicKeyRequest(key_name=name), self._deadline())
        return work.held_key(response.key)

    def generate(self, set: str, count: int) -> Results[KeyPair]:
        return self._run(work.generate(set, count))

    def public_keys(self, set: str, private: OneOrMany) -> Results[bytes]:
        return self._run(work.public_keys(set, private))

    def validate(self, set: str, public: OneOrMany) -> list[bool]:
        return work.verdicts(self._run(work.validate(set, public)))

    def derive(
        self, set: str, private: OneOrMany | HeldKey, peers: OneOrMany, *, shake256: bool = False
    ) -> Results[bytes]:
        """Validates every peer. With `shake256`, the secrets are those of highctidh's `dh()`.

        All come from one version of a held key: a rotation in between raises CallError with ABORTED.
        """
        return self._run(work.derive(set, private, peers, shake256))

    def act(
        self, set: str, vectors: Vectors, curves: OneOrMany | None = None, *, bound: int | Sequence[int]
    ) -> Results[bytes]:
        """The bound is public, so it must not be computed from secret vectors."""
        return self._run(work.act(set, vectors, curves, bound))

    def act_public_vartime(
        self, set: str, vectors: Vectors, curves: OneOrMany | None = None
    ) -> Results[bytes]:
        """THE TIME REVEALS THE EXPONENTS."""
        return self._run(work.act(set, vectors, curves, None))


class AsyncClient(_Connection):
    """As Client, for asyncio. Make it inside the event loop that will use it."""

    def _open(self, target: str, credentials: grpc.ChannelCredentials | None, options: Options) -> None:
        self._channel = (
            grpc.aio.secure_channel(target, credentials, options)
            if credentials
            else grpc.aio.insecure_channel(target, options)
        )

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._is_closed = True
        await self._channel.close(None)

    async def _call(self, method: str, request: Any, deadline: float | None) -> Any:
        attempts = self._attempts(deadline)
        while True:
            self._require_open()
            try:
                return await self._channel.unary_unary(*work.endpoint(method))(
                    request, timeout=attempts.timeout()
                )
            except grpc.aio.AioRpcError as error:
                code, details = error.code(), error.details()
            await asyncio.sleep(attempts.pause_after(code, details))

    async def _describe(self, deadline: float | None) -> proto.ListSetsResponse:
        self._server = self._server or await self._call("ListSets", proto.ListSetsRequest(), deadline)
        return self._server

    async def _run(self, job: Work[T]) -> Results[T]:
        deadline, slots = self._deadline(), asyncio.Semaphore(self._concurrency)

        async def send(request: Any) -> Any:
            async with slots:
                return await self._call(job.method, request, deadline)

        tasks = [
            asyncio.create_task(send(request)) for request in job.requests(await self._describe(deadline))
        ]
        try:
            return job.results(await asyncio.gather(*tasks))
        finally:
            for task in tasks:
                task.cancel()

    async def sets(self) -> list[ParameterSet]:
        return work.sets(await self._describe(self._deadline()))

    async def held_keys(self) -> list[HeldKey]:
        listing = await self._call("ListKeys", proto.ListKeysRequest(), self._deadline())
        return [work.held_key(key) for key in listing.keys]

    async def held_key(self, name: str) -> HeldKey:
        response = await self._call(
            "GetPublicKey", proto.GetPublicKeyRequest(key_name=name), self._deadline()
        )
        return work.held_key(response.key)

    async def generate(self, set: str, count: int) -> Results[KeyPair]:
        return await self._run(work.generate(set, count))

    async def public_keys(self, set: str, private: OneOrMany) -> Results[bytes]:
        return await self._run(work.public_keys(set, private))

    async def validate(self, set: str, public: OneOrMany) -> list[bool]:
        return work.verdicts(await self._run(work.validate(set, public)))

    async def derive(
        self, set: str, private: OneOrMany | HeldKey, peers: OneOrMany, *, shake256: bool = False
    ) -> Results[bytes]:
        return await self._run(work.derive(set, private, peers, shake256))

    async def act(
        self, set: str, vectors: Vectors, curves: OneOrMany | None = None, *, bound: int | Sequence[int]
    ) -> Results[bytes]:
        return await self._run(work.act(set, vectors, curves, bound))

    async def act_public_vartime(
        self, set: str, vectors: Vectors, curves: OneOrMany | None = None
    ) -> Results[bytes]:
        return await self._run(work.act(set, vectors, curves, None))

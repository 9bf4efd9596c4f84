"""The two clients, which differ only in how they wait."""

import asyncio
import os
import time
from collections.abc import Sequence
from typing import Any, TypeVar

import grpc

from . import _wire as wire
from ._attempts import Attempts
from ._blocking import Calls
from ._channel import Options, settings
from ._diagnosis import Diagnosis
from ._errors import CallError
from ._methods import AsyncMethods, BlockingMethods
from ._tls import Tls
from ._values import Field, HeldKey, ParameterSet
from ._work import Work
from .v1 import chains_pb2 as chains
from .v1 import warpside_pb2 as proto

R = TypeVar("R")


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
        self._fields: list[Field] | None = None
        self._is_closed = False
        self._process = os.getpid()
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
        if self._is_inherited():
            raise CallError(
                grpc.StatusCode.UNAVAILABLE,
                "a client does not survive fork(): make it in the process that uses it",
            )

    def _is_inherited(self) -> bool:
        """The child of a fork has the channel, but not the threads that serve it."""
        return os.getpid() != self._process


class Client(_Connection, BlockingMethods):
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
        if not self._is_inherited():
            self._channel.close()

    def _call_all(self, method: str, requests: Sequence[Any], deadline: float | None) -> list[Any]:
        def start(request: Any, timeout: float | None) -> "grpc.Future[Any]":
            self._require_open()
            try:
                return self._channel.unary_unary(*wire.endpoint(method)).future(request, timeout=timeout)
            except ValueError:  # Another thread may just have closed the channel.
                self._require_open()
                raise

        return Calls(start, requests, lambda: self._attempts(deadline), self._concurrency).responses()

    def _call(self, method: str, request: Any, deadline: float | None) -> Any:
        return self._call_all(method, [request], deadline)[0]

    def _describe(self, deadline: float | None) -> proto.ListSetsResponse:
        self._server = self._server or self._call("ListSets", proto.ListSetsRequest(), deadline)
        return self._server

    def _list_fields(self, deadline: float | None) -> list[Field]:
        if self._fields is None:
            self._fields = wire.fields(self._call("ListFields", chains.ListFieldsRequest(), deadline))
        return list(self._fields)

    def _run(self, work: Work[R]) -> R:
        deadline = self._deadline()
        fields = self._list_fields(deadline) if wire.needs_fields(work) else []
        requests = list(wire.requests(work, self._describe(deadline), fields))
        return wire.results(work, self._call_all(wire.method_of(work), requests, deadline))

    def sets(self) -> list[ParameterSet]:
        return wire.sets(self._describe(self._deadline()))

    def fields(self) -> list[Field]:
        return self._list_fields(self._deadline())

    def held_keys(self) -> list[HeldKey]:
        """Those that are open to this client."""
        listing = self._call("ListKeys", proto.ListKeysRequest(), self._deadline())
        return [wire.held_key(key) for key in listing.keys]

    def held_key(self, name: str) -> HeldKey:
        """With its public key as it is now."""
        response = self._call("GetPublicKey", proto.GetPublicKeyRequest(key_name=name), self._deadline())
        return wire.held_key(response.key)


class AsyncClient(_Connection, AsyncMethods):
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
        if not self._is_inherited():
            await self._channel.close(None)

    async def _call(self, method: str, request: Any, deadline: float | None) -> Any:
        attempts = self._attempts(deadline)
        while True:
            self._require_open()
            try:
                return await self._channel.unary_unary(*wire.endpoint(method))(
                    request, timeout=attempts.timeout()
                )
            except grpc.aio.AioRpcError as error:
                code, details = error.code(), error.details()
            await asyncio.sleep(attempts.pause_after(code, details))

    async def _describe(self, deadline: float | None) -> proto.ListSetsResponse:
        self._server = self._server or await self._call("ListSets", proto.ListSetsRequest(), deadline)
        return self._server

    async def _list_fields(self, deadline: float | None) -> list[Field]:
        if self._fields is None:
            self._fields = wire.fields(await self._call("ListFields", chains.ListFieldsRequest(), deadline))
        return list(self._fields)

    async def _run(self, work: Work[R]) -> R:
        deadline, slots = self._deadline(), asyncio.Semaphore(self._concurrency)

        async def send(request: Any) -> Any:
            async with slots:
                return await self._call(wire.method_of(work), request, deadline)

        fields = await self._list_fields(deadline) if wire.needs_fields(work) else []
        requests = list(wire.requests(work, await self._describe(deadline), fields))
        tasks = [asyncio.create_task(send(request)) for request in requests]
        try:
            return wire.results(work, await asyncio.gather(*tasks))
        finally:
            for task in tasks:
                task.cancel()

    async def sets(self) -> list[ParameterSet]:
        return wire.sets(await self._describe(self._deadline()))

    async def fields(self) -> list[Field]:
        return await self._list_fields(self._deadline())

    async def held_keys(self) -> list[HeldKey]:
        listing = await self._call("ListKeys", proto.ListKeysRequest(), self._deadline())
        return [wire.held_key(key) for key in listing.keys]

    async def held_key(self, name: str) -> HeldKey:
        response = await self._call(
            "GetPublicKey", proto.GetPublicKeyRequest(key_name=name), self._deadline()
        )
        return wire.held_key(response.key)

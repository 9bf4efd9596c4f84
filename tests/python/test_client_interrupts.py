"""A method of the Python client that ends early leaves no call behind."""

import asyncio
import os
import signal
import threading
import time

import grpc
import pytest

from servers import impostor
from warpside import AsyncClient, CallError, Client
from warpside.v1 import warpside_pb2 as proto

SECONDS_TO_HANG = 20


class Stalling:
    """Takes one item in a call, and holds each call until it is cancelled. It has one thread, so once it has
    answered `held_keys`, it has dealt with all earlier calls."""

    def __init__(self, on_first_call):
        self.on_first_call = on_first_call
        self.calls = 0
        self.has_hung = False
        self.methods = {
            "ListSets": lambda *_: proto.ListSetsResponse(batch_items=1, max_queue=1),
            "ListKeys": lambda *_: proto.ListKeysResponse(),
            "GenerateKeyPairs": self.generate,
        }

    def generate(self, _, context):
        self.calls += 1
        ended = threading.Event()
        is_open = context.add_callback(ended.set)
        if self.calls == 1:
            self.on_first_call(context)
        self.has_hung = self.has_hung or (is_open and not ended.wait(SECONDS_TO_HANG))
        return proto.GenerateKeyPairsResponse()


@pytest.fixture
def press_ctrl_c():
    """A process that a script started in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda *_: os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("items", [1, 20])
def test_ctrl_c_cancels_the_calls_in_flight(press_ctrl_c, items):
    server = Stalling(press_ctrl_c)
    with impostor(server.methods) as address, Client(address, concurrency=3) as client:
        with pytest.raises(KeyboardInterrupt):
            client.generate("ctidh-511", items)
        assert client.held_keys() == []
    assert not server.has_hung
    assert server.calls <= 3


@pytest.mark.parametrize("code", ["RESOURCE_EXHAUSTED", "UNAVAILABLE"])
@pytest.mark.parametrize("items", [1, 20])
def test_ctrl_c_ends_the_retries(press_ctrl_c, items, code):
    server, end = Stalling(None), time.monotonic() + SECONDS_TO_HANG

    def refuse(_, context):
        server.calls += 1
        if server.calls == 4:  # By now the client spends nearly all its time in pauses.
            threading.Timer(0.02, press_ctrl_c).start()
        server.has_hung = time.monotonic() > end
        context.abort(grpc.StatusCode["INTERNAL" if server.has_hung else code], "not now")

    with (
        impostor(server.methods | {"GenerateKeyPairs": refuse}) as address,
        Client(address, patience=600) as client,
        pytest.raises(KeyboardInterrupt),
    ):
        client.generate("ctidh-511", items)
    assert not server.has_hung


def test_a_failed_call_cancels_the_others():
    server = Stalling(lambda context: context.abort(grpc.StatusCode.NOT_FOUND, "no such set"))
    with impostor(server.methods) as address, Client(address) as client:
        with pytest.raises(CallError, match="NOT_FOUND"):
            client.generate("sike", 20)
        assert client.held_keys() == []
    assert not server.has_hung


def test_cancelling_a_task_cancels_its_calls():
    """It is what asyncio.run does on Ctrl-C."""
    arrived = threading.Event()
    server = Stalling(lambda _: arrived.set())

    async def cancel(address):
        async with AsyncClient(address) as client:
            task = asyncio.create_task(client.generate("ctidh-511", 20))
            await asyncio.to_thread(arrived.wait, SECONDS_TO_HANG)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert await client.held_keys() == []

    with impostor(server.methods) as address:
        asyncio.run(cancel(address))
    assert not server.has_hung

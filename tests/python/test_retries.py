"""The clients and the command, when servers stop, die and return."""

import asyncio
import itertools
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest

from conftest import CASES, PROGRAM, column, derive_lines, serving, warpside
from servers import eventually, impostor
from warpside import AsyncClient, CallError, Client
from warpside.v1 import warpside_pb2 as proto

SET = "ctidh-511"
KEYS, PEERS = column(CASES, "private"), column(CASES, "peer")


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_losing_one_of_three_replicas_costs_no_call(ending):
    def derive():
        assert list(client.derive(SET, KEYS, PEERS)) == column(CASES, "shared")

    def ask_briefly():
        """So many of these are on their way that some meet the server just as it stops."""
        assert client.validate(SET, b"") == [False]

    def repeat_until_after_the_end(call):
        while replicas[1].process.poll() is None:
            call()
        call()

    with (
        serving("--threads", 1) as first,
        serving("--threads", 1) as second,
        serving("--threads", 1) as third,
    ):
        replicas = [first, second, third]
        target = "ipv4:" + ",".join(server.address for server in replicas)
        with Client(target) as client, ThreadPoolExecutor(24) as pool:
            callers = [pool.submit(repeat_until_after_the_end, call) for call in [derive, ask_briefly] * 12]
            try:
                eventually(lambda: all(server.metric("warpside_batches_total") > 2 for server in replicas))
            finally:
                second.process.kill() if ending == "kill" else second.terminate()
            for caller in callers:
                caller.result()


@pytest.mark.parametrize("code", ["CANCELLED", "UNAVAILABLE"])
def test_what_a_stopping_server_turns_away_is_sent_again(code):
    calls = itertools.count()

    def list_sets(_, context):
        # A command that finds no server at all when it starts says so at once.
        if code == "CANCELLED" and next(calls) % 2 == 0:
            context.abort(grpc.StatusCode[code], "stopping")
        return proto.ListSetsResponse(sets=[{"name": SET}], batch_items=1, max_queue=1)

    def validate(request, context):
        if next(calls) % 2 == 0:
            context.abort(grpc.StatusCode[code], "stopping")
        valid = {"status": {"code": proto.ITEM_CODE_OK}}
        return proto.ValidatePublicKeysResponse(results=[valid for _ in request.public_keys])

    async def validate_async(address):
        async with AsyncClient(address) as client:
            return await client.validate(SET, PEERS[0])

    with impostor({"ListSets": list_sets, "ValidatePublicKeys": validate}) as address:
        with Client(address) as client:
            assert client.validate(SET, PEERS[0]) == [True]
        assert asyncio.run(validate_async(address)) == [True]
        verdicts = warpside("validate", "--params", SET, "--server", address, stdin=CASES[0]["peer"])
        assert verdicts.lines == ["valid"]


def test_closing_a_client_ends_its_calls():
    with serving("--max-delay-us", 3_600_000_000) as server, ThreadPoolExecutor() as pool:
        with Client(server.address) as client:
            waiting = pool.submit(client.validate, SET, PEERS[0])
            eventually(lambda: server.metric("warpside_queued_items"))
        with pytest.raises(CallError, match="the client is closed"):
            waiting.result()


def test_a_client_gives_up_on_a_dead_server_but_waits_for_a_late_one(tmp_path):
    target = f"unix:{tmp_path}/socket"
    for limit in ({"patience": 0.2}, {"timeout": 0.2}):
        with Client(target, **limit) as client, pytest.raises(CallError, match=r"UNAVAILABLE|DEADLINE"):
            client.sets()
    with Client(target, patience=600) as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.validate, SET, PEERS[0])
        with serving(listen=target):
            assert waiting.result() == [True]


@contextmanager
def command_that_has_lost_its_server(target, *options):
    """It has answered the first case, and has been given the others since."""
    arguments = [PROGRAM, "derive", "--params", SET, "--server", target, *options]
    with serving(listen=target):
        command = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        print(derive_lines(CASES[:1]), end="", file=command.stdin, flush=True)
        assert command.stdout.readline().strip() == CASES[0]["shared"]
    with command:
        command.stdin.write(derive_lines(CASES[1:]))
        command.stdin.close()
        yield command


def test_a_command_outlives_a_restart_of_its_server(tmp_path):
    target = f"unix:{tmp_path}/socket"
    with command_that_has_lost_its_server(target) as command, serving(listen=target):
        assert command.stdout.read().split() == [case["shared"] for case in CASES[1:]]
    assert command.returncode == 0


def test_a_command_gives_up_on_a_server_that_stays_away(tmp_path):
    with command_that_has_lost_its_server(f"unix:{tmp_path}/socket", "--patience-s", "1") as command:
        assert [line[:7] for line in command.stdout] == ["error: "] * len(CASES[1:])
    assert command.returncode == 1

"""The clients and the command, when servers stop, die, move and return."""

import asyncio
import itertools
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest

from client_forms import FORMS, caller
from conftest import CASES, PROGRAM, column, derive_lines, serving, warpside
from name_server import name_server
from servers import eventually, impostor
from warpside import AsyncClient, CallError, Client
from warpside.v1 import warpside_pb2 as proto

SET = "ctidh-511"
EXCHANGES = [case for case in CASES if int(case["private"], 16)]  # `derive` refuses a key of zeros.
KEYS, PEERS = column(EXCHANGES, "private"), column(EXCHANGES, "peer")


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_losing_one_of_three_replicas_costs_no_call(ending):
    def derive():
        assert list(client.derive(SET, KEYS, PEERS)) == column(EXCHANGES, "shared")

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
            for running in callers:
                running.result()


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
        verdicts = warpside("validate", "--params", SET, "--server", address, stdin=EXCHANGES[0]["peer"])
        assert verdicts.lines == ["valid"]


@pytest.mark.parametrize("form", FORMS)
def test_a_call_with_an_expired_certificate_is_not_sent_again(form):
    calls = itertools.count()

    def list_sets(_, context):
        next(calls)
        context.abort(grpc.StatusCode.UNAUTHENTICATED, "the certificate has expired")

    with impostor({"ListSets": list_sets}) as address, pytest.raises(CallError, match="has expired"):
        caller(form, address)("sets")
    assert next(calls) == 1


def test_a_client_follows_a_name_to_new_addresses():
    """The patience is less than the 30 s for which gRPC keeps addresses by default."""
    addresses = ["127.0.0.2"]
    with name_server(addresses) as dns, serving("--threads", 1, listen="127.0.0.2:0") as old:
        port = old.address.split(":")[1]
        with (
            serving("--threads", 1, listen=f"127.0.0.3:{port}") as new,
            Client(f"dns://{dns}/replicas.test.:{port}", insecure_no_tls=True, patience=20) as client,
        ):
            assert client.validate(SET, PEERS[0]) == [True]
            assert new.metric("warpside_items_total") == 0
            addresses[:] = ["127.0.0.3"]
            old.process.kill()
            old.process.wait()
            assert client.validate(SET, PEERS[0]) == [True]
            new.process.kill()


def test_so_does_the_command(tmp_path):
    wrapper = next(Path("/usr/lib").glob("*/libnss_wrapper.so"), None)
    if not wrapper:
        pytest.skip("this needs the library nss_wrapper, to give the command a hosts file of its own")
    hosts = tmp_path / "hosts"
    hosts.write_text("127.0.0.2 replicas.test\n")
    own_names = {"LD_PRELOAD": str(wrapper), "NSS_WRAPPER_HOSTS": str(hosts), "GRPC_DNS_RESOLVER": "native"}
    with serving("--threads", 1, listen="127.0.0.2:0") as old:
        port = old.address.split(":")[1]
        arguments = ["validate", "--params", SET, "--server", f"replicas.test:{port}", "--insecure-no-tls"]
        with (
            serving("--threads", 1, listen=f"127.0.0.3:{port}"),
            subprocess.Popen(
                [PROGRAM, *arguments, "--patience-s", "20"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=os.environ | own_names,
            ) as command,
        ):
            print(PEERS[0].hex(), file=command.stdin, flush=True)
            assert command.stdout.readline() == "valid\n"
            hosts.write_text("127.0.0.3 replicas.test\n")
            os.utime(hosts, (1, 1))
            old.process.kill()
            old.process.wait()
            assert command.communicate(PEERS[0].hex())[0] == "valid\n"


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
        print(derive_lines(EXCHANGES[:1]), end="", file=command.stdin, flush=True)
        assert command.stdout.readline().strip() == EXCHANGES[0]["shared"]
    with command:
        command.stdin.write(derive_lines(EXCHANGES[1:]))
        command.stdin.close()
        yield command


def test_a_command_outlives_a_restart_of_its_server(tmp_path):
    target = f"unix:{tmp_path}/socket"
    with command_that_has_lost_its_server(target) as command, serving(listen=target):
        assert command.stdout.read().split() == [case["shared"] for case in EXCHANGES[1:]]
    assert command.returncode == 0


def test_a_command_gives_up_on_a_server_that_stays_away(tmp_path):
    with command_that_has_lost_its_server(f"unix:{tmp_path}/socket", "--patience-s", "1") as command:
        assert [line[:7] for line in command.stdout] == ["error: "] * len(EXCHANGES[1:])
    assert command.returncode == 1

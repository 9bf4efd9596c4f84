"""The server under too many connections, unread answers, an unread log, and tight limits of the system."""

import json
import os
import resource
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import grpc
import pytest

import deaf_client
from conftest import CASES, IS_SANITIZED, PROGRAM, column, key_text, serving, warpside, write
from servers import channel_to, eventually, flags
from warpside import Client
from warpside.v1 import warpside_pb2 as proto

SET = ["--params", "ctidh-511"]
CASE = CASES[5]  # Its key is one step.
PEERS = column([CASE], "peer")
VALIDATE = "/warpside.v1.Warpside/ValidatePublicKeys"
EMPTY_KEYS = proto.ValidatePublicKeysRequest(set="ctidh-511", public_keys=[b""] * 16384).SerializeToString()
without_sanitizer = pytest.mark.skipif(IS_SANITIZED, reason="AddressSanitizer needs memory of its own")


@pytest.mark.parametrize("greeting", [b"", b"\x16"])
def test_idle_connections_keep_out_no_client_no_probe_and_no_key(greeting, authority, tmp_path):
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    options = ["--keys", tmp_path, "--health-listen", "127.0.0.1:0", *flags(authority.for_server())]
    tls = authority.issue("client")
    with serving(*options, under=["prlimit", "--nofile=256"]) as server, ExitStack() as stack:
        established = stack.enter_context(Client(server.address, tls=tls, patience=0))
        assert established.held_keys() == []
        for address in [server.address, server.events("health")[0]["address"]] * 300:
            stack.enter_context(deaf_client.connect(address)).send(greeting)
        write(tmp_path / "main.key", key_text(CASE, "allow cn:client"))
        assert stack.enter_context(Client(server.address, tls=tls)).validate("ctidh-511", PEERS) == [True]
        assert eventually(established.held_keys)[0].name == "main"
        assert server.is_healthy("live")
        assert server.metric("warpside_open_connections") < 256
        assert not server.events("bad_file")


def test_past_the_limit_a_client_waits_for_another_to_leave():
    with serving("--max-connections", 1) as server:
        with Client(server.address) as first:
            assert first.held_keys() == []
            assert "no server answers" in warpside("keys", "--server", server.address, status=2).errors
            assert first.held_keys() == []
        with Client(server.address) as second:
            assert second.held_keys() == []


def test_one_client_cannot_keep_every_connection(authority):
    greedy = authority.issue("greedy")
    with serving("--max-connections", 8, *flags(authority.for_server())) as server, ExitStack() as stack:
        for tls in [greedy] * 8 + [authority.issue("other")]:
            assert stack.enter_context(Client(server.address, tls=tls)).held_keys() == []


def test_a_server_that_nobody_can_reach_is_not_live(tmp_path):
    with serving("--health-listen", "127.0.0.1:0", listen=f"unix:{tmp_path}/socket") as server:
        assert server.is_healthy("live")
        (tmp_path / "socket").unlink()
        eventually(lambda: server.events("listener_failed") and not server.is_healthy("live"))
        assert not server.is_healthy()


@without_sanitizer
@pytest.mark.parametrize("method", ["ValidatePublicKeys", "Stream"])
def test_unread_answers_take_bounded_memory_and_leave_room_for_others(method):
    message = EMPTY_KEYS
    if method == "Stream":
        message = proto.StreamRequest(
            validate_public_keys=proto.ValidatePublicKeysRequest.FromString(message)
        ).SerializeToString()
    with serving("--max-queue", 65536) as server, ExitStack() as stack, Client(server.address) as client:
        # A client may have 64 streams, which its answers cannot fill.
        connections = [
            stack.enter_context(deaf_client.open_connection(server.address))
            for _ in range(3 if method == "Stream" else 1)
        ]
        for number in range(64 if method == "Stream" else 200):
            for connection in connections:
                connection.sendall(deaf_client.call(number, method, message))
                eventually(lambda: server.metric("warpside_queued_items") < 32768)
        eventually(lambda: server.metric('warpside_refusals_total{cause="queue_full"}'))
        assert client.validate("ctidh-511", PEERS) == [True]
        assert server.metric("warpside_call_memory_bytes") > 30 << 20
        assert server.peak_memory() < 300
        stack.close()
        eventually(lambda: server.metric("warpside_call_memory_bytes") == 0)


@without_sanitizer
def test_a_connection_that_fills_memory_with_half_calls_is_ended_alone():
    with serving() as server, Client(server.address, patience=0) as client:
        assert client.validate("ctidh-511", PEERS) == [True]
        assert deaf_client.send_half_calls(server.address, 16_000)
        assert server.peak_memory() < 1024
        assert client.validate("ctidh-511", PEERS) == [True]
        assert len(eventually(lambda: server.events("connection_ended"))) == 1


@without_sanitizer
def test_so_is_one_on_a_unix_socket(tmp_path):
    """It does not tell how much it has been sent, so it ends when no TCP connection is to blame."""
    with (
        serving(listen=f"127.0.0.1:0,unix:{tmp_path}/socket") as server,
        Client(server.address, patience=0) as client,
    ):
        assert client.validate("ctidh-511", PEERS) == [True]
        assert deaf_client.send_half_calls(f"unix:{tmp_path}/socket", 16_000)
        assert server.peak_memory() < 1024
        assert [event["peer"] for event in eventually(lambda: server.events("connection_ended"))] == [""]


@without_sanitizer
def test_a_huge_call_is_refused_before_it_is_parsed():
    entries = (16 << 20) // 2 - 16
    packed_bounds = proto.ActRequest(bounds=[0] * 2 * entries).SerializeToString()
    with serving() as server, channel_to(server.address, ("grpc.max_send_message_length", -1)) as channel:
        before = server.peak_memory()
        for method, message in [
            (VALIDATE, EMPTY_KEYS[-2:] * entries),
            (VALIDATE, b"\x78\0" * entries),  # unknown fields
            ("/warpside.v1.Warpside/Act", packed_bounds),
        ]:
            refusal = channel.unary_unary(method).future(message).exception()
            assert (refusal.code().name, "16384 items at most" in refusal.details()) == (
                "INVALID_ARGUMENT",
                True,
            )
        inflating = channel.unary_unary(VALIDATE).future(bytes(100 << 20), compression=grpc.Compression.Gzip)
        assert inflating.code().name == "UNIMPLEMENTED"
        assert server.peak_memory() < before + 60


def test_an_unparsable_request_is_an_invalid_argument():
    with serving() as server, channel_to(server.address) as channel:
        for method in ("Warpside/ValidatePublicKeys", "Warpside/GetPublicKey", "Chains/Chain"):
            for message in (b"\xff", b"\x0a\x05ab", b"\x0a\x01\xff"):  # The last is a name that is not UTF-8.
                refusal = channel.unary_unary(f"/warpside.v1.{method}").future(message).exception()
                assert (refusal.code().name, "is no valid" in refusal.details()) == ("INVALID_ARGUMENT", True)


def test_what_libraries_log_is_json_too(authority):
    with (
        serving(*flags(authority.for_server()), env={"GRPC_VERBOSITY": "INFO"}) as server,
        deaf_client.connect(server.address) as connection,
    ):
        connection.sendall(b"this is no TLS")
        eventually(lambda: any("andshake" in event["message"] for event in server.events("library")))
    assert [json.loads(line)["event"] for line in server.lines][-1] == "stopped"
    assert json.loads(warpside("serve", "--listen", "nowhere", status=2).errors)["event"] == "failed"


def test_a_log_that_nobody_reads_holds_up_nothing(tmp_path):
    """gRPC's trace soon fills the pipe, and then the server's own queue."""
    write(tmp_path / "main.key", key_text(CASE, "allow anonymous"))
    socket = f"unix:{tmp_path}/socket"
    command = [PROGRAM, "serve", *SET, "--listen", socket, "--metrics-listen", "", "--keys", tmp_path]
    noisy = os.environ | {"GRPC_TRACE": "all", "GRPC_VERBOSITY": "DEBUG"}
    for resumes in (True, False):
        with (
            subprocess.Popen(command, stderr=subprocess.PIPE, env=noisy) as process,
            Client(socket, timeout=60) as client,
        ):
            try:
                for _ in range(200 if resumes else 10):
                    client.held_keys()
                if resumes:
                    assert any(json.loads(line)["event"] == "log_dropped" for line in process.stderr)
                    continue
                (tmp_path / "main.key").unlink()
                eventually(lambda: client.held_keys() == [])
                process.terminate()
                assert process.wait(60) == 0
            finally:
                process.kill()


@without_sanitizer
def test_a_small_stack_limit_does_not_matter():
    under = ["prlimit", "--stack=131072"]
    assert warpside("pubkey", *SET, stdin=CASE["private"], under=under).lines == [CASE["public"]]
    assert warpside("bench", *SET, "--jobs", 1, "--operations", under=under).lines
    with serving(under=under) as server, Client(server.address) as client:
        assert client.validate("ctidh-511", PEERS) == [True]


@without_sanitizer
def test_too_little_memory_or_too_few_threads_is_a_clear_error():
    """Each thread's stack counts against the address space, so this runs out of both."""
    statuses = set()
    for mebibytes in range(110, 420, 30):
        for arguments in (
            ["keygen", *SET, "--threads", 24],
            ["keys", "--server", "unix:/nowhere"],
            ["serve", *SET, "--listen", "nowhere"],
        ):
            command = ["prlimit", f"--as={mebibytes << 20}", PROGRAM, *map(str, arguments)]
            done = subprocess.run(command, capture_output=True, text=True, timeout=60)
            if "error while loading shared libraries" not in done.stderr:
                assert done.returncode in (0, 2), done.stderr
                statuses.add((done.returncode, "memory" in done.stderr))
    assert statuses >= {(2, True), (0, False)}


def test_a_second_signal_ends_process_1(namespaces):
    with serving("--drain-delay-s", 3600, under=[*namespaces, "--pid", "--fork", "--kill-child"]) as server:
        pid = int(Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children").read_text())
        os.kill(pid, signal.SIGTERM)
        eventually(lambda: server.events("stopping"))
        os.kill(pid, signal.SIGTERM)
        server.expected_status = 128 + signal.SIGTERM
        assert server.process.wait(60) == server.expected_status

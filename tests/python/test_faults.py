"""Stopping, cancellation and failing devices, under load."""

import grpc
import pytest

from conftest import CASES, column, serving, untuned, warpside
from servers import channel_to, eventually
from warpside import CallError, Client
from warpside.v1 import warpside_pb2 as proto

SET = "ctidh-511"
ON_GPUS = [*untuned("fp64"), "--max-batch", 4, "--health-listen", "127.0.0.1:0"]


def start_derive(channel, copies):
    request = proto.DeriveSharedSecretsRequest(
        set=SET, private_keys=column(CASES, "private") * copies, public_keys=column(CASES, "peer") * copies
    )
    send = channel.unary_unary(
        "/warpside.v1.Warpside/DeriveSharedSecrets", None, proto.DeriveSharedSecretsResponse.FromString
    )
    return send.future(request.SerializeToString())


def is_right(call, copies):
    return [result.shared_secret for result in call.result().results] == column(CASES, "shared") * copies


def test_sigterm_goes_unready_and_finishes_what_was_accepted():
    options = ["--threads", 1, "--max-wait-s", 0, "--drain-delay-s", 2, "--health-listen", "127.0.0.1:0"]
    with serving(*options) as server, channel_to(server.address) as channel:
        calls = [start_derive(channel, 10) for _ in range(20)]
        eventually(lambda: server.metric("warpside_queued_items"))
        server.terminate()
        eventually(lambda: not server.is_healthy())
        assert server.is_healthy("live")
        assert server.metric("warpside_ready") == 0
        assert all(is_right(call, 10) for call in calls)
        assert server.process.wait(120) == 0
        assert start_derive(channel, 1).code() == grpc.StatusCode.UNAVAILABLE


def test_cancelled_calls_cost_their_neighbours_nothing():
    with serving("--threads", 1, "--max-wait-s", 0) as server, channel_to(server.address) as channel:
        calls = [start_derive(channel, copies) for copies in [1, 100] * 30]
        eventually(lambda: server.metric("warpside_queued_items") > 8000)
        for call in calls[1::2]:
            call.cancel()
        assert all(is_right(call, 1) for call in calls[::2])
        cancelled = 'warpside_calls_total{method="DeriveSharedSecrets",outcome="cancelled"}'
        eventually(lambda: server.metric(cancelled) and not server.metric("warpside_queued_items"))


def test_a_gpu_fails_under_load_and_no_answer_is_lost(cudasim):
    faults = {"CUDASIM_DEVICES": "2", "CUDASIM_FAIL": "launch:45"}
    with (
        serving("--backend", "cuda", *ON_GPUS, under=cudasim, env=faults) as server,
        channel_to(server.address) as channel,
    ):
        assert server.is_healthy("devices")
        assert all(is_right(call, 1) for call in [start_derive(channel, 1) for _ in range(2)])
        assert "CUDA failed" in server.events("device_failed")[0]["message"]
        assert server.metric("warpside_device_up") == 1
        assert server.is_healthy()
        assert not server.is_healthy("devices")


def test_a_gpu_that_fails_its_first_test_never_serves(cudasim):
    faults = {"CUDASIM_FAIL": "launch:1"}
    arguments = ["serve", "--params", SET, "--listen", "127.0.0.1:0", "--backend", "cuda", *ON_GPUS]
    errors = warpside(*arguments, under=cudasim, env=faults, status=2).errors
    assert "every GPU has failed" in errors
    assert "listening" not in errors
    with serving(*ON_GPUS, under=cudasim, env=faults) as server, channel_to(server.address) as channel:
        assert [server.metric(f'warpside_device_up{{device="{name}"}}') for name in ("cpu", "gpu0")] == [1, 0]
        assert is_right(start_derive(channel, 1), 1)


def test_a_required_gpu_that_fails_its_first_test_stops_the_server(cudasim):
    arguments = ["serve", "--params", SET, "--listen", "127.0.0.1:0", "--require-gpu", *ON_GPUS]
    errors = warpside(*arguments, under=cudasim, env={"CUDASIM_FAIL": "launch:1"}, status=2).errors
    assert "every GPU has failed" in errors


def test_a_server_whose_last_device_fails_is_not_live(cudasim):
    with serving("--backend", "cuda", *ON_GPUS, under=cudasim, env={"CUDASIM_FAIL": "launch:70"}) as server:
        with (
            Client(server.address, patience=0) as client,
            pytest.raises(CallError, match="every GPU has failed"),
        ):
            for _ in range(100):
                client.validate(SET, bytes(64))
        eventually(lambda: not server.is_healthy("live"))
        assert not server.is_healthy()


def test_calls_outlive_their_connections():
    with (
        serving("--max-connection-age-s", 1, "--threads", 1) as server,
        channel_to(server.address) as channel,
    ):
        states = []
        channel.subscribe(states.append)
        while grpc.ChannelConnectivity.IDLE not in states[1:]:
            assert is_right(start_derive(channel, 40), 40)
        assert is_right(start_derive(channel, 1), 1)

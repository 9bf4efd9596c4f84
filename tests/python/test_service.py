"""The server as another language's gRPC sees it, with messages built from its reflection service."""

import http.client
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import grpc
import pytest
from google.protobuf import descriptor_pool, message_factory
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from conftest import VECTORS, derive_lines, serving, warpside

SERVICE = "warpside.v1.Warpside"
CASE = VECTORS["csidh-512"]["exchanges"][0]


def connect(server):
    return grpc.insecure_channel(server.address, options=[("grpc.enable_http_proxy", 0)])


def call(server, name, **fields):
    with connect(server) as channel:
        pool = descriptor_pool.DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
        method = pool.FindServiceByName(SERVICE).FindMethodByName(name)
        request, response = map(message_factory.GetMessageClass, (method.input_type, method.output_type))
        send = channel.unary_unary(f"/{SERVICE}/{name}", request.SerializeToString, response.FromString)
        return send(request(**fields), timeout=120)


def test_health(server):
    with connect(server) as channel:
        for service in ("", SERVICE):
            answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
            assert answer.status == health_pb2.HealthCheckResponse.SERVING


def test_each_item_has_its_own_status(server):
    key, peer = bytes.fromhex(CASE["private"]), bytes.fromhex(CASE["peer"])
    results = call(
        server, "DeriveSharedSecrets", set="csidh-512", private_keys=[key], public_keys=[bytes(64), peer]
    ).results
    assert [(result.status.code, result.shared_secret.hex()) for result in results] == [
        (7, ""),
        (1, CASE["shared"]),
    ]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"set": "sike"}, grpc.StatusCode.NOT_FOUND),
        ({"set": "csidh-512", "public_keys": [b""] * 16385}, grpc.StatusCode.INVALID_ARGUMENT),
        ({"set": "csidh-512", "public_keys": [bytes(10 << 20)]}, grpc.StatusCode.RESOURCE_EXHAUSTED),
    ],
)
def test_refused_calls(server, fields, code):
    with pytest.raises(grpc.RpcError) as refusal:
        call(server, "ValidatePublicKeys", **fields)
    assert refusal.value.code() == code


def test_metrics_count_calls_items_and_batches():
    with serving() as server:
        call(server, "ValidatePublicKeys", set="csidh-512", public_keys=[bytes(64), bytes(64), b""])
        with pytest.raises(grpc.RpcError):
            call(server, "ValidatePublicKeys", set='sike"}')
        connection = http.client.HTTPConnection(urlsplit(server.metrics).netloc)
        connection.request("GET", "/metrics")
        text = connection.getresponse().read().decode()
    for line in (
        'warpside_calls_total{method="ValidatePublicKeys",outcome="ok"} 1',
        'warpside_calls_total{method="ValidatePublicKeys",outcome="unknown_set"} 1',
        'warpside_items_total{method="ValidatePublicKeys",outcome="ok"} 2',
        'warpside_items_total{method="ValidatePublicKeys",outcome="wrong_length"} 1',
        "warpside_queued_items 0",
    ):
        assert line in text.splitlines()
    assert "warpside_batch_compute_seconds_count{" in text
    assert "sike" not in text


def test_commands_wait_their_turn_at_a_small_queue():
    cases = VECTORS["ctidh-511"]["exchanges"]
    with serving("--max-queue", "4", "--threads", "1") as server, ThreadPoolExecutor() as pool:
        arguments = ["derive", "--params", "ctidh-511", "--server", server.address]
        for run in [pool.submit(warpside, *arguments, stdin=derive_lines(cases)) for _ in range(3)]:
            assert run.result().lines == [case["shared"] for case in cases]
    assert "no server answers" in warpside(*arguments, status=2).errors


def test_a_server_without_a_working_device_is_not_healthy(cudasim):
    # The simulator itself leaks a few bytes after a failure.
    failing_gpu = ["env", "CUDASIM_FAIL=launch:1", "ASAN_OPTIONS=detect_leaks=0", *cudasim]
    with serving("--backend", "cuda", under=failing_gpu) as server:
        with pytest.raises(grpc.RpcError, match="every device has failed"):
            call(server, "GenerateKeyPairs", set="csidh-512", count=1)
        with connect(server) as channel:
            answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert answer.status == health_pb2.HealthCheckResponse.NOT_SERVING

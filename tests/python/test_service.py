"""The server as another language's gRPC sees it, with messages built from its reflection service."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf import descriptor_pool, message_factory
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from conftest import VECTORS, derive_lines, serving, warpside
from servers import channel_to

SERVICE = "warpside.v1.Warpside"
CASE = VECTORS["csidh-512"]["exchanges"][0]


def call(server, name, **fields):
    with channel_to(server.address) as channel:
        pool = descriptor_pool.DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
        method = pool.FindServiceByName(SERVICE).FindMethodByName(name)
        request, response = map(message_factory.GetMessageClass, (method.input_type, method.output_type))
        send = channel.unary_unary(f"/{SERVICE}/{name}", request.SerializeToString, response.FromString)
        return send(request(**fields), timeout=120)


def test_health(server):
    assert all(server.is_healthy(name) for name in ("", SERVICE, "live", "devices"))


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
        ({"set": "csidh-512", "public_keys": [bytes(17 << 20)]}, grpc.StatusCode.RESOURCE_EXHAUSTED),
    ],
)
def test_refused_calls(server, fields, code):
    with pytest.raises(grpc.RpcError) as refusal:
        call(server, "ValidatePublicKeys", **fields)
    assert refusal.value.code() == code


def test_metrics_count_calls_items_and_batches():
    with serving(sets="csidh-512") as server:
        call(server, "ValidatePublicKeys", set="csidh-512", public_keys=[bytes(64), bytes(64), b""])
        with pytest.raises(grpc.RpcError):
            call(server, "ValidatePublicKeys", set='sike"}')
        text = server.metrics_text()
    for line in (
        'warpside_calls_total{method="ValidatePublicKeys",outcome="ok"} 1',
        'warpside_calls_total{method="ValidatePublicKeys",outcome="unknown_set"} 1',
        'warpside_items_total{method="ValidatePublicKeys",outcome="ok"} 2',
        'warpside_items_total{method="ValidatePublicKeys",outcome="wrong_length"} 1',
        'warpside_refusals_total{cause="unknown_set"} 1',
        'warpside_device_up{device="cpu"} 1',
        "warpside_ready 1",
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

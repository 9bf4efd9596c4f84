"""The Stream method."""

import itertools
import threading
import time
from contextlib import contextmanager

import grpc
import pytest

from conftest import CASES, column, import_key, serving
from servers import channel_to, eventually
from warpside.v1 import warpside_pb2 as proto

SET = "ctidh-511"
ANSWERED = "warpside_calls_total"


@contextmanager
def streams(server):
    # Without this, the client's transport would read megabytes ahead of a stalled reader.
    with channel_to(server.address, ("grpc.http2.bdp_probe", 0)) as channel:
        yield channel.stream_stream(
            "/warpside.v1.Warpside/Stream",
            proto.StreamRequest.SerializeToString,
            proto.StreamResponse.FromString,
        )


def derive(number):
    case = CASES[number % len(CASES)]
    call = {"set": SET, "private_keys": column([case], "private"), "public_keys": column([case], "peer")}
    return proto.StreamRequest(id=number, derive_shared_secrets=call)


def is_right(response):
    return (
        response.derive_shared_secrets.results[0].shared_secret.hex()
        == CASES[response.id % len(CASES)]["shared"]
    )


def test_every_kind_of_call_is_answered_under_its_id(tmp_path):
    case = CASES[5]  # Its key is one step.
    key, peer = column([case], "private"), column([case], "peer")
    import_key(tmp_path / "main.key", case, "anonymous")
    calls = [
        {"generate_key_pairs": {"set": SET, "count": 2}},
        {"derive_public_keys": {"set": SET, "private_keys": key}},
        {"validate_public_keys": {"set": SET, "public_keys": [*peer, b""]}},
        {"derive_shared_secrets": {"key_name": "main", "public_keys": peer}},
        {"act": {"set": SET, "exponents": key, "bounds": [1]}},
        {"act_public_vartime": {"set": SET, "exponents": key, "curves": peer}},
        {"derive_shared_secrets": {"key_name": "other", "public_keys": peer}},
        {"act": {"set": "sike"}},
        {},
    ]
    with serving("--keys", tmp_path) as server, streams(server) as stream:
        got = {r.id: r for r in stream(proto.StreamRequest(id=i, **call) for i, call in enumerate(calls))}
    assert [len(result.private_key) for result in got[0].generate_key_pairs.results] == [74, 74]
    assert got[1].derive_public_keys.results[0].public_key.hex() == case["public"]
    assert [result.status.code for result in got[2].validate_public_keys.results] == [1, 2]
    assert got[3].derive_shared_secrets.results[0].shared_secret.hex() == case["shared"]
    assert got[4].act.results[0].curve.hex() == case["public"]
    assert got[5].act_public_vartime.results[0].curve.hex() == case["shared"]
    assert [got[i].failure.code for i in (6, 7, 8)] == [7, 5, 3]


def test_a_stalled_reader_holds_up_only_itself_and_loses_nothing():
    """Each call is refused item by item, at no cost, with an answer of some 50 KiB."""
    total, call = 300, {"set": SET, "public_keys": [b""] * 1000}
    with serving("--threads", 1) as server, streams(server) as stream:
        stalled = stream(proto.StreamRequest(id=i, validate_public_keys=call) for i in range(total))

        def has_stopped():
            before = server.metric(ANSWERED)
            time.sleep(0.5)
            return 0 < before == server.metric(ANSWERED)

        eventually(has_stopped)
        assert server.metric(ANSWERED) < total / 5
        assert [is_right(response) for response in stream(map(derive, range(8)))] == [True] * 8
        assert sorted((r.id, len(r.validate_public_keys.results)) for r in stalled) == [
            (i, 1000) for i in range(total)
        ]


def test_a_cancelled_stream_frees_its_work():
    call = {"set": SET, "count": 16384}
    with serving("--threads", 1) as server, streams(server) as stream:
        responses = stream(proto.StreamRequest(generate_key_pairs=call) for _ in itertools.count())
        eventually(lambda: server.metric("warpside_queued_items"))
        responses.cancel()
        eventually(lambda: server.metric("warpside_open_streams") == 0)
        assert server.metric('warpside_calls_total{method="GenerateKeyPairs",outcome="cancelled"}') == 1
        assert server.metric("warpside_queued_items") == 0


def test_a_stopping_server_answers_all_that_it_has_read():
    with serving("--threads", 1, "--max-batch", 8) as server, streams(server) as stream:
        responses, answers = stream(map(derive, itertools.count())), []
        answers.append(next(responses))
        server.terminate()
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            answers.extend(response for response in responses)
    assert sorted(answer.id for answer in answers) == list(range(len(answers)))
    assert len(answers) > 8
    assert all(map(is_right, answers))


def test_an_old_stream_ends_and_loses_nothing():
    with serving("--threads", 1, "--max-connection-age-s", 1) as server, streams(server) as stream:
        answers = []
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            answers.extend(response for response in stream(map(derive, itertools.count()), timeout=300))
        assert sorted(answer.id for answer in answers) == list(range(int(server.metric(ANSWERED)))) != []
    assert all(map(is_right, answers))


@pytest.mark.parametrize(
    "malformed",
    [derive(2).SerializeToString().replace(b"ctidh", b"\xfftidh"), b"\x07", b"\x08"],
    ids=["in the middle", "from its first byte", "cut short"],
)
def test_a_message_that_does_not_parse_ends_the_stream_with_the_cause(malformed):
    messages = [derive(1).SerializeToString(), malformed]
    with serving() as server, channel_to(server.address) as channel:
        responses = channel.stream_stream("/warpside.v1.Warpside/Stream")(iter(messages))
        assert is_right(proto.StreamResponse.FromString(next(responses)))
        with pytest.raises(grpc.RpcError, match="no valid StreamRequest"):
            next(responses)


def test_a_stalled_reader_cannot_keep_a_server_from_stopping():
    call = {"set": SET, "public_keys": [b""] * 16384}
    with serving() as server, streams(server) as stream:
        stalled = stream(proto.StreamRequest(validate_public_keys=call) for _ in itertools.count())
        eventually(lambda: server.metric(ANSWERED))
        server.terminate()
        assert server.process.wait(120) == 0
        stalled.cancel()


def test_a_caller_has_a_limited_number_of_streams():
    done = threading.Event()

    def silence():
        done.wait()
        yield from ()

    with serving() as server, streams(server) as stream:
        try:
            idle = [stream(silence()) for _ in range(64)]
            eventually(lambda: server.metric("warpside_open_streams") == 64)
            assert stream(silence()).code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        finally:
            done.set()
        assert [list(responses) for responses in idle] == [[]] * 64

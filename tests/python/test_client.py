"""The Python client, in both its forms."""

import hashlib
import subprocess

import grpc
import numpy
import pytest
from google.protobuf import descriptor_pb2

from client_forms import FORMS, caller
from conftest import CASES, ROOT, column, serving
from servers import impostor
from warpside import CallError, HeldKey, ItemError, _methods, _wire
from warpside.v1 import chains_pb2
from warpside.v1 import warpside_pb2 as proto

SET = "ctidh-511"
EXCHANGES = [case for case in CASES if int(case["private"], 16)]  # `derive` refuses a key of zeros.
KEYS, PEERS = column(EXCHANGES, "private"), column(EXCHANGES, "peer")


@pytest.fixture(scope="module")
def small():
    """It takes three items in a call, and refuses many calls at first."""
    with serving("--threads", 1, "--max-queue", 3) as server:
        yield server


@pytest.fixture(params=FORMS)
def call(request, small):
    return caller(request.param, small.address)


def test_large_batches_are_split_and_retried_in_order(call, small):
    assert list(call("derive", SET, KEYS * 3, PEERS * 3)) == column(EXCHANGES, "shared") * 3
    assert small.metric("warpside_refusals_total") > 0
    hashed = [hashlib.shake_256(secret).digest(64) for secret in column(EXCHANGES[4:], "shared")]
    assert list(call("derive", SET, KEYS[4:], PEERS[4], shake256=True)) == hashed


def test_the_other_methods(call):
    pairs = call("generate", SET, 4)
    assert list(call("public_keys", SET, [pair.private for pair in pairs])) == [pair.public for pair in pairs]
    assert len(set(pairs)) == 4
    assert "private" not in repr(pairs[0]) + repr(pairs)
    assert call("validate", SET, [PEERS[0], b"1" * 64, b""]) == [True, False, False]
    vector = [byte - 256 * (byte > 127) for byte in KEYS[0]]
    assert call("act", SET, [vector], PEERS[0], bound=[abs(e) for e in vector])[0].hex() == CASES[0]["shared"]
    assert call("act_public_vartime", SET, [vector])[0].hex() == CASES[0]["public"]
    assert call("act_public_vartime", SET, [[1 << 16] * 74]).errors[0].code == "OUTSIDE_KEY_SPACE"
    assert [(entry.name, entry.primes) for entry in call("sets")] == [(SET, 74)]
    assert call("held_keys") == []
    assert len(call("derive", SET, KEYS[0], [])) == 0


def test_a_bad_item_fails_alone_and_cannot_pass_for_a_secret(call):
    results = call("derive", SET, KEYS[0], [bytes(64), PEERS[0], bytes(10 << 20)])
    assert {i: error.code for i, error in results.errors.items()} == {
        0: "BASE_CURVE_AS_PEER",
        2: "WRONG_LENGTH",
    }
    assert (results.get(0), results[1].hex()) == (None, CASES[0]["shared"])
    with pytest.raises(ItemError):
        list(results)


def test_bad_calls(call):
    with pytest.raises(CallError, match="NOT_FOUND"):
        call("generate", "sike", 20)
    with pytest.raises(ValueError, match="do not pair"):
        call("derive", SET, KEYS, PEERS[:2])
    with pytest.raises(TypeError, match="must be bytes"):
        call("validate", SET, CASES[0]["peer"])


@pytest.mark.parametrize("form", FORMS)
def test_the_secrets_of_one_result_come_from_one_version_of_a_held_key(form):
    versions = iter([b"old"] * 5 + [b"new"] * 4)

    def derive(*_):
        result = {"status": {"code": proto.ITEM_CODE_OK}, "shared_secret": b"secret"}
        return proto.DeriveSharedSecretsResponse(results=[result], held_public_key=next(versions))

    listing = proto.ListSetsResponse(batch_items=1, max_queue=1)
    with impostor({"ListSets": lambda *_: listing, "DeriveSharedSecrets": derive}) as address:
        call = caller(form, address)
        assert call("derive", SET, HeldKey("main"), PEERS[:3]).held_public_keys == [b"old"] * 3
        with pytest.raises(CallError, match="rotated") as failure:
            call("derive", SET, HeldKey("main"), PEERS[:3])
        assert failure.value.code == grpc.StatusCode.ABORTED
        assert call("derive", SET, HeldKey("main"), PEERS[:3]).held_public_keys == [b"new"] * 3


def recorded_actions(send):
    requests = []

    def act(request, _):
        requests.append(request)
        done = {"status": {"code": proto.ITEM_CODE_OK}}
        return proto.ActResponse(results=[done] * len(request.exponents))

    listing = proto.ListSetsResponse(sets=[{"name": SET}], batch_items=1, max_queue=1)
    with impostor({"ListSets": lambda *_: listing, "Act": act, "ActPublicVartime": act}) as address:
        send(caller("sync", address))
    return requests


def test_only_public_values_decide_the_width_of_exponents():
    def send(call):
        call("act", SET, [0, -1], bound=128)
        call("act", SET, [0, -1], bound=127)
        call("act", SET, [0, 300], bound=127)
        call("act_public_vartime", SET, [0, -127])
        call("act_public_vartime", SET, [0, 128])

    assert [(one.wide_exponents, one.exponents[0].hex()) for one in recorded_actions(send)] == [
        (True, "0000ffff"),
        (False, "00ff"),
        (False, "8080"),
        (False, "0081"),
        (True, "00008000"),
    ]


def test_a_server_that_gives_no_p_takes_no_integers():
    with pytest.raises(CallError, match="UNIMPLEMENTED"):
        recorded_actions(lambda call: call("act", SET, [0], 6, bound=1))


def test_wide_vectors_are_split_to_fit_a_servers_largest_message():
    server = proto.ListSetsResponse(batch_items=16384, max_queue=16384)
    work = _methods.act("ctidh-2048", numpy.zeros((16384, 231), "int16"), [bytes(256)] * 16384, bound=200)
    requests = list(_wire.requests(work, server, []))
    assert sum(len(request.curves) for request in requests) == 16384
    assert max(request.ByteSize() for request in requests) <= 9 << 20


def test_a_private_key_of_zeros_is_the_callers_fault():
    assert ItemError("ZERO_PRIVATE_KEY", "").blames_input


@pytest.mark.parametrize("messages", [proto, chains_pb2])
def test_the_generated_messages_are_those_of_the_schema(tmp_path, messages):
    subprocess.run(
        ["protoc", "-I", ROOT / "proto", "-o", tmp_path / "set", messages.DESCRIPTOR.name], check=True
    )
    (schema,) = descriptor_pb2.FileDescriptorSet.FromString((tmp_path / "set").read_bytes()).file
    generated = descriptor_pb2.FileDescriptorProto.FromString(messages.DESCRIPTOR.serialized_pb)

    def plain(file):
        return [line for line in str(file).splitlines() if "json_name" not in line]

    assert plain(generated) == plain(schema), "run `make format`"

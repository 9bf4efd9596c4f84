"""The load command."""

import json
import time
from xml.etree import ElementTree

import grpc
import pytest

from conftest import CASES, import_key, serving, warpside
from servers import impostor
from warpside.v1 import warpside_pb2 as proto

OPERATIONS = ["derive", "keygen", "pubkey", "validate", "act", "act-public-vartime", "twist"]
SETS = proto.ListSetsResponse(sets=[{"name": "ctidh-511", "primes": 74}], batch_items=1)


def load(address, mix, *options, status=0):
    arguments = [
        "load",
        "--server",
        address,
        "--params",
        mix,
        "--seconds",
        1,
        "--timeout-ms",
        0,
        "--json",
        *options,
    ]
    return json.loads(warpside(*arguments, status=status).lines[0])["stages"]


def test_a_mix_in_a_closed_loop_with_a_held_key(tmp_path):
    import_key(tmp_path / "main.key", CASES[0], "anonymous")
    mix = ",".join(f"ctidh-511:{name}={weight}" for weight, name in enumerate(OPERATIONS, 20))
    with serving("--keys", tmp_path) as server:
        (stage,) = load(server.address, mix, "--concurrency", 150, "--call-size", 2, "--key", "main")
        assert stage["right"] == stage["sent"] == server.metric("warpside_calls_total") >= 150
        assert sum(
            'outcome="ok"' in line and line[-2:] != " 0" for line in server.metrics_text().splitlines()
        ) == 2 * len(OPERATIONS)
    assert sorted(stage["latency_ms"].values()) == list(stage["latency_ms"].values())


def test_an_open_loop_keeps_its_schedule_and_counts_a_stall():
    """The server has one thread, which refuses every call, the first of them after the whole stage."""
    pauses = iter([2])

    def validate(_, context):
        time.sleep(next(pauses, 0))
        context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")

    with impostor({"ListSets": lambda *_: SETS, "ValidatePublicKeys": validate}) as address:
        (stalled,) = load(address, "ctidh-511:validate", "--rate", 400)
    assert 250 < stalled["sent"] == stalled["refused"] < 550
    assert stalled["refusal_ms"]["p50"] > 1000


def test_the_plot_has_three_percentiles_of_each_stage(server, tmp_path):
    load(server.address, "ctidh-511:validate", "--rate", "100,50", "--plot", tmp_path / "a.svg")
    assert len(ElementTree.parse(tmp_path / "a.svg").findall("{*}circle")) == 6


def test_refusals_are_counted_apart():
    with serving("--threads", 1, "--max-queue", 4) as server:
        (stage,) = load(server.address, "ctidh-511", "--rate", 2000)
        assert stage["refused"] == server.metric("warpside_refusals_total") > 0
        assert stage["right"] + stage["refused"] == stage["sent"]
        lines = warpside(
            "load", "--server", server.address, "--params", "ctidh-511", "--seconds", 1, "--concurrency", 1
        ).lines
        assert "p99" in lines[0]
        assert "1 in flight" in lines[1]


@pytest.mark.parametrize("operation", ["derive", "validate", "keygen"])
def test_a_lying_server_is_caught(operation):
    ok = {"status": {"code": proto.ITEM_CODE_OK}}
    answers = {
        "ListSets": SETS,
        "DeriveSharedSecrets": proto.DeriveSharedSecretsResponse(results=[ok | {"shared_secret": bytes(64)}]),
        "ValidatePublicKeys": proto.ValidatePublicKeysResponse(results=[ok]),
        "GenerateKeyPairs": proto.GenerateKeyPairsResponse(
            results=[ok | {"private_key": bytes(74), "public_key": b"1" * 64}]
        ),
    }
    with impostor({name: lambda *_, answer=answer: answer for name, answer in answers.items()}) as address:
        assert load(address, f"ctidh-511:{operation}", "--rate", 500, status=1)[0]["wrong"] > 0


@pytest.mark.parametrize(
    ("mix", "complaint"),
    [("ctidh-511=0", "is not SET"), ("sike", "unknown"), ("ctidh-511:sign", "no operation")],
)
def test_a_bad_mix_is_refused(server, mix, complaint):
    assert complaint in warpside("load", "--server", server.address, "--params", mix, status=2).errors

"""Mutual TLS, the identities that may use a key, and Unix sockets."""

import shutil
import stat
from contextlib import ExitStack

import grpc
import pytest

from conftest import CASES, column, import_key, serving, warpside
from servers import Authority, channel_to, eventually, flags
from warpside import CallError, Client, HeldKey
from warpside.v1 import warpside_pb2 as proto

CASE = CASES[0]
SERVE = ["serve", "--params", "ctidh-511", "--metrics-listen", ""]


def outcome(address, tls=None, key="main"):
    with Client(address, tls=tls, patience=0) as client:
        try:
            (secret,) = client.derive("ctidh-511", HeldKey(key), bytes.fromhex(CASE["peer"]))
        except CallError as error:
            return error.code.name
    assert secret.hex() == CASE["shared"]
    return "ok"


def test_only_the_right_authority_and_identity_may_use_a_key(authority, tmp_path):
    import_key(tmp_path / "main.key", CASE, "dns:Mix.example", "uri:spiffe://example/wallet", "cn:Old Box")
    import_key(tmp_path / "open.key", CASE, "anonymous")
    stranger = Authority(authority.folder, "theirs")
    socket = f"unix:{tmp_path}/socket"
    with serving(
        "--keys", tmp_path, *flags(authority.for_server()), listen=f"127.0.0.1:0,{socket}"
    ) as server:
        for name, names, expected in [
            ("a", "DNS:other.example,DNS:mix.EXAMPLE", "ok"),
            ("a", "URI:spiffe://example/wallet", "ok"),
            ("Old Box", None, "ok"),
            ("a", "DNS:mix.example.org", "PERMISSION_DENIED"),
            ("a", "DNS:*.example", "PERMISSION_DENIED"),
            ("mix.example", "URI:mix.example,email:mix.example", "PERMISSION_DENIED"),
            ("dns:mix.example", "URI:spiffe://example/Wallet", "PERMISSION_DENIED"),
        ]:
            assert outcome(server.address, authority.issue(name, names)) == expected, names
        assert (
            outcome(server.address, stranger.issue("a", "DNS:mix.example", trusting=authority))
            == "UNAVAILABLE"
        )
        assert outcome(server.address) == "UNAVAILABLE"

        without_certificate = grpc.ssl_channel_credentials(authority.path.read_bytes())
        with grpc.secure_channel(
            server.address, without_certificate, [("grpc.enable_http_proxy", 0)]
        ) as channel:
            with pytest.raises(grpc.RpcError) as refusal:
                channel.unary_unary("/warpside.v1.Warpside/ListSets")(b"", timeout=60)
            assert refusal.value.code() == grpc.StatusCode.UNAVAILABLE

        assert [outcome(socket, key=key) for key in ("main", "open")] == ["PERMISSION_DENIED", "ok"]
        assert outcome(server.address, authority.issue("anonymous"), "open") == "PERMISSION_DENIED"


def test_a_closed_key_looks_like_a_missing_one(tmp_path):
    import_key(tmp_path / "main.key", CASE, "cn:someone")
    with serving("--keys", tmp_path) as server, Client(server.address) as client:
        assert client.held_keys() == []
        refusals = set()
        for name in ("main", "other", "../main"):
            with pytest.raises(CallError, match="PERMISSION_DENIED") as refusal:
                client.held_key(name)
            refusals.add(str(refusal.value))
        assert len(refusals) == 1


def test_the_commands_speak_mutual_tls_and_check_the_server(authority, tmp_path):
    import_key(tmp_path / "main.key", CASE, "cn:shell")
    own = authority.issue("server", "DNS:localhost,DNS:warpside.example")
    with serving("--keys", tmp_path, "--health-listen", "127.0.0.1:0", *flags(own)) as server:
        by_name = ["--server", server.address.replace("127.0.0.1", "localhost")]
        tls = flags(authority.issue("shell"))
        assert warpside("keys", *by_name, *tls).lines == [f"main ctidh-511 {CASE['public']}"]
        derive = ["derive", "--params", "ctidh-511", "--key", "main"]
        assert warpside(*derive, *by_name, *tls, stdin=CASE["peer"]).lines == [CASE["shared"]]

        by_number = ["keys", "--server", server.address, *tls]
        assert "no server answers" in warpside(*by_number, status=2).errors
        assert warpside(*by_number, "--tls-server-name", "warpside.example").lines
        distrustful = flags(authority.issue("shell", trusting=Authority(authority.folder, "theirs")))
        assert "no server answers" in warpside("keys", *by_name, *distrustful, status=2).errors
        assert "without TLS" in warpside("keys", *by_name, status=2).errors
        assert server.is_healthy(), "a probe needs no certificate"


def test_certificates_and_authorities_reload(authority, tmp_path):
    import_key(tmp_path / "main.key", CASE, "cn:client")
    old, successor = authority.for_server(), Authority(authority.folder, "next")
    old_client = authority.issue("client", trusting=successor)
    with serving("--keys", tmp_path, *flags(old)) as server:
        assert outcome(server.address, authority.issue("client")) == "ok"
        assert outcome(server.address, successor.issue("client")) == "UNAVAILABLE"
        new = successor.for_server()
        shutil.copy(new.cert, old.cert)
        eventually(lambda: server.metric("warpside_bad_files") == 1)
        shutil.copy(new.key, old.key)
        shutil.copy(new.ca, old.ca)
        client = successor.issue("client")
        eventually(
            lambda: outcome(server.address, client) == "ok" and server.metric("warpside_bad_files") == 0
        )
        assert outcome(server.address, old_client) == "UNAVAILABLE"


def test_bad_tls_files_fail_at_start_up(authority):
    own, other = authority.for_server(), authority.issue("other")
    for cert, key, ca, complaint in [
        ("missing", own.key, own.ca, "cannot open missing"),
        (own.cert, own.key, authority.folder, "not a regular file"),
        (own.key, own.key, own.ca, "holds no certificate"),
        (own.cert, own.cert, own.ca, "holds no unencrypted private key"),
        (own.cert, other.key, own.ca, "is not the key of"),
        (own.cert, own.key, own.key, "holds no certificate"),
        (own.cert, own.key, "", "needs all of"),
    ]:
        arguments = ["--listen", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key, "--tls-ca", ca]
        assert complaint in warpside(*SERVE, *arguments, status=2).errors


def test_plaintext_stays_on_this_machine():
    """127.1 is loopback to the system, and a name like any other to the program."""
    for address in ("0.0.0.0:0", "[::]:0", "127.0.0.1:0,127.1:0"):
        assert "--insecure-no-tls" in warpside(*SERVE, "--listen", address, status=2).errors
    assert "--insecure-no-tls" in warpside("params", "--server", "127.1:1", status=2).errors
    with pytest.raises(ValueError, match="insecure_no_tls"):
        Client("ipv4:127.0.0.1:1,127.1:1")
    with serving("--insecure-no-tls", listen="127.1:0") as server:
        assert server.events("listening")[0]["security"] == "plaintext"
        assert len(warpside("params", "--server", server.address.replace("127.1", "127.0.0.1")).lines) == 2


def test_a_unix_socket_is_private_and_never_taken_over(tmp_path):
    path = tmp_path / "a socket"
    for _ in range(2):  # The second server finds the socket of one that was killed.
        with serving(listen=f"unix:{path}") as server:
            assert stat.S_IMODE(path.stat().st_mode) == 0o660
            assert "another server" in warpside(*SERVE, "--listen", f"unix:{path}", status=2).errors
            assert warpside(
                "pubkey", "--params", "ctidh-511", "--server", f"unix:{path}", stdin=CASE["private"]
            ).lines == [CASE["public"]]
            server.process.kill()


@pytest.mark.parametrize("listen", ["127.0.0.1:0", "unix:{}/socket"])
def test_a_flooding_connection_leaves_another_its_share(listen, tmp_path):
    """Nothing fills a batch or falls due, so admitted calls wait until they are withdrawn."""
    options = ["--max-queue", 16, "--max-batch", 64, "--max-delay-us", 3_600_000_000, "--max-wait-s", 0]
    request = proto.ValidatePublicKeysRequest(
        set="ctidh-511", public_keys=column(CASES, "peer")
    ).SerializeToString()
    with serving(*options, listen=listen.format(tmp_path)) as server, ExitStack() as stack:
        flood, modest = (
            stack.enter_context(
                channel_to(server.address, ("grpc.use_local_subchannel_pool", 1))
            ).unary_unary("/warpside.v1.Warpside/ValidatePublicKeys")
            for _ in range(2)
        )
        calls = [flood.future(request) for _ in range(5)]
        eventually(lambda: server.metric('warpside_refusals_total{cause="queue_full"}') == 3)
        calls.append(modest.future(request))
        eventually(lambda: calls[-1].done() or server.metric("warpside_queued_items") == 24)
        assert not calls[-1].done()

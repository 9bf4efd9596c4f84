"""Access to a held key ends when its file or a certificate stops giving it."""

import hashlib
import os
import stat
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc.experimental.session_cache import ssl_session_cache_lru

from conftest import CASES, WITHOUT_PRIVILEGES, import_key, key_text, serving, warpside, write
from servers import eventually, flags
from warpside import CallError, Client, HeldKey
from warpside.v1 import warpside_pb2 as proto

SET = ["--params", "ctidh-511"]
CASE = CASES[5]  # Its key is one step.
PEER = bytes.fromhex(CASE["peer"])
OPEN = key_text(CASE, "allow anonymous")


def names(client):
    return {key.name for key in client.held_keys()}


def test_a_key_is_suspended_while_its_file_is_bad(tmp_path):
    revoked = key_text(CASE, "allow cn:other")
    edits = {
        "exposed": (revoked, 0o644),
        "typo": (revoked.replace("allow", "alow"), 0o600),
        "slashes": (OPEN.replace("allow", "// allow"), 0o600),
        "cut": (OPEN[:60], 0o600),
        "empty": ("", 0o600),
        "other-set": (OPEN.replace("511", "512"), 0o600),
        "outside": (OPEN.replace("private 01", "private 7f"), 0o600),
    }
    for name in [*edits, "untouched"]:
        write(tmp_path / f"{name}.key", OPEN)
    with serving("--keys", tmp_path) as server, Client(server.address) as client:
        for name, (text, mode) in edits.items():
            write(tmp_path / f"{name}.key", text, mode)
        eventually(lambda: names(client) == {"untouched"})
        eventually(lambda: server.metric("warpside_bad_files") == len(edits))
        eventually(lambda: {event["key"] for event in server.events("key_suspended")} == set(edits))
        with pytest.raises(CallError, match="PERMISSION_DENIED"):
            client.derive("", HeldKey("typo"), PEER)

        for name in edits:
            write(tmp_path / f"{name}.key", OPEN)
        eventually(lambda: len(names(client)) == len(edits) + 1 and not server.metric("warpside_bad_files"))
        assert client.derive("", HeldKey("typo"), PEER)[0].hex() == CASE["shared"]


def test_a_name_that_is_cut_short_lets_nobody_else_in(authority, tmp_path):
    text = key_text(CASE, "allow cn:mix10")
    write(tmp_path / "main.key", text)
    with (
        serving("--keys", tmp_path, *flags(authority.for_server())) as server,
        Client(server.address, tls=authority.issue("mix1")) as client,
    ):
        write(tmp_path / "main.key", text[:-2])
        eventually(lambda: server.events("key_suspended") or names(client))
        assert names(client) == set()
        write(tmp_path / "main.key", text[:-2] + "\n")
        eventually(lambda: names(client) == {"main"})


def test_a_common_name_keeps_its_number_sign(authority, tmp_path):
    """0.2.0 wrote such names without quotes."""
    for name, line in {
        "tight": "cn:Rack #2",
        "spaced": "cn:Rack # 2",
        "quoted": '"cn:Rack # 2" # Ours.',
    }.items():
        write(tmp_path / f"{name}.key", key_text(CASE, f"allow {line}"))
    with serving("--keys", tmp_path, *flags(authority.for_server())) as server:
        for caller, keys in {
            "Rack #2": {"tight"},
            "Rack # 2": {"spaced", "quoted"},
            "Rack": {"spaced"},
        }.items():
            with Client(server.address, tls=authority.issue(caller)) as client:
                assert names(client) == keys


def test_a_key_is_suspended_while_its_file_or_its_folder_is_unreadable(tmp_path):
    write(tmp_path / "main.key", OPEN)
    with serving("--keys", tmp_path, under=WITHOUT_PRIVILEGES) as server, Client(server.address) as client:
        for path in (tmp_path / "main.key", tmp_path):
            path.chmod(0)
            eventually(lambda: names(client) == set())
            path.chmod(0o700)
            eventually(lambda: names(client) == {"main"})


def test_a_withdrawal_does_not_wait_for_new_keys_which_load_in_one_batch(tmp_path):
    """No batch falls due, and only all the new keys together fill one."""
    folder, count = tmp_path / "keys", 8
    folder.mkdir()
    for i in range(count):
        write(folder / f"old{i}.key", OPEN)
    options = ["--threads", 1, "--max-batch", count, "--max-delay-us", 3_600_000_000]
    with serving("--keys", folder, *options) as server, Client(server.address) as client:
        assert len(names(client)) == count
        write(folder / "new.key", OPEN)
        eventually(lambda: server.metric("warpside_queued_items") == 1)
        (folder / "old0.key").unlink()
        warpside("revoke", "--key-file", folder / "old1.key", "anonymous")
        eventually(lambda: names(client) == {f"old{i}" for i in range(2, count)})
        assert server.metric("warpside_queued_items") == 1
        assert server.metric("warpside_batches_total") == 1


def test_allow_and_revoke_change_their_lines_and_nothing_else(tmp_path):
    kept = "\ufeff# Ours.\r\n" + key_text(CASE, "allow dns:a.example # first").replace("\n", "\r\n")
    path, link = tmp_path / "main.key", tmp_path / "link"
    write(path, kept + "ALLOW dns:B.example\r\nallow cn:Box #2\r\nallow dns:b.example", 0o640)
    link.symlink_to(path)
    if os.geteuid() == 0:
        os.chown(path, 12, 34)
    before = path.stat()

    warpside("allow", "--key-file", link, "DNS:A.example", "cn:a # b", "cn:a # b")
    assert path.read_bytes().decode().endswith('allow dns:b.example\r\nallow "cn:a # b"\r\n')
    warpside("revoke", "--key-file", link, "dns:b.example", "cn:a # b")
    assert path.read_bytes().decode() == kept + "allow cn:Box #2\r\n"
    assert (
        "does not list cn:Box"
        in warpside("revoke", "--key-file", path, "cn:Box", "cn:Box #2", status=1).errors
    )
    assert path.read_bytes().decode() == kept

    after = path.stat()
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (0o640, before.st_uid, before.st_gid)
    assert link.is_symlink()
    assert set(tmp_path.iterdir()) == {path, link}


def test_edits_at_the_same_time_all_take_effect(tmp_path):
    identities = [f"cn:{i}" for i in range(6)]
    write(tmp_path / "k", key_text(CASE, *(f"allow {identity}" for identity in identities)))
    with ThreadPoolExecutor(len(identities)) as pool:
        list(
            pool.map(lambda identity: warpside("revoke", "--key-file", tmp_path / "k", identity), identities)
        )
    assert (tmp_path / "k").read_text() == key_text(CASE)


def test_a_bad_edit_changes_nothing(tmp_path):
    write(tmp_path / "k", OPEN + "alow cn:a\n")
    assert "k: line 5" in warpside("revoke", "--key-file", tmp_path / "k", "anonymous", status=2).errors
    assert "an identity must be" in warpside("allow", "--key-file", tmp_path / "k", "mix1", status=2).errors
    assert (tmp_path / "k").read_text() == OPEN + "alow cn:a\n"


def test_a_key_may_give_hashed_secrets_only(tmp_path):
    import_key(tmp_path / "main.key", CASE, "anonymous", "--hashed-only")
    assert (tmp_path / "main.key").read_text() == key_text(CASE, "hashed-only", "allow anonymous")
    write(tmp_path / "later.key", OPEN)
    hashed = hashlib.shake_256(bytes.fromhex(CASE["shared"])).hexdigest(64)
    with serving("--keys", tmp_path) as server:
        write(tmp_path / "later.key", key_text(CASE, "hashed-only", "allow anonymous"))
        eventually(lambda: len(server.events("key_loaded")) == 3)
        for name in ("main", "later"):
            derive = ["derive", *SET, "--server", server.address, "--key", name]
            assert warpside(*derive, "--shake256", stdin=CASE["peer"]).lines == [hashed]
            assert "only hashed secrets" in warpside(*derive, stdin=CASE["peer"], status=2).errors


def test_a_refusal_is_logged_with_its_caller_and_key_but_not_without_end(authority, tmp_path):
    import_key(tmp_path / "main.key", CASE, "cn:friend")
    with serving("--keys", tmp_path, *flags(authority.for_server())) as server:
        for caller, keys in [
            ('"a" b', ["main", "main", 'x"\n\x1b', *map(str, range(50))]),
            ("next", ["main"]),
        ]:
            with Client(server.address, tls=authority.issue(caller)) as client:
                for key in keys:
                    with pytest.raises(CallError, match="PERMISSION_DENIED"):
                        client.held_key(key)
    events = [(event["identity"], event["key"]) for event in server.events("refused")]
    assert events[:2] == [('cn:"a" b', "main"), ('cn:"a" b', 'x"\n\x1b')]
    assert events[-1] == ("cn:next", "main")
    assert len(events) < 20
    assert len(events) + sum(int(event["unlogged"]) for event in server.events("refused")) == 54


def test_an_expired_certificate_is_refused_on_every_path(authority, tmp_path):
    import_key(tmp_path / "main.key", CASE, "cn:brief")
    request = proto.DeriveSharedSecretsRequest(key_name="main", public_keys=[PEER])
    with serving("--keys", tmp_path, *flags(authority.for_server())) as server:
        expiry = int(time.time()) + 5
        tls = authority.issue_until("brief", expiry)
        credentials = grpc.ssl_channel_credentials(
            *(path.read_bytes() for path in (tls.ca, tls.key, tls.cert))
        )
        options = [
            ("grpc.enable_http_proxy", 0),
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.ssl_session_cache", ssl_session_cache_lru(1)),
            ("grpc.ssl_target_name_override", "localhost"),  # Sessions are kept by name.
        ]

        def outcome(channel, method="DeriveSharedSecrets", message=request):
            send = channel.unary_unary(f"/warpside.v1.Warpside/{method}")
            return send.future(message.SerializeToString()).code().name

        def expiring():
            message = proto.StreamRequest(derive_shared_secrets=request).SerializeToString()
            yield message
            time.sleep(max(0, expiry + 1 - time.time()))
            yield message

        with grpc.secure_channel(server.address, credentials, options) as channel:
            answers = channel.stream_stream("/warpside.v1.Warpside/Stream")(expiring())
            answer = proto.StreamResponse.FromString(next(answers)).derive_shared_secrets
            assert answer.results[0].shared_secret.hex() == CASE["shared"]
            with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
                next(answers)
            assert (
                outcome(channel) == outcome(channel, "ListKeys", proto.ListKeysRequest()) == "UNAUTHENTICATED"
            )
        with grpc.secure_channel(server.address, credentials, options) as resumed:
            assert outcome(resumed) == "UNAUTHENTICATED", "a whole handshake would give UNAVAILABLE"

"""Key files, and the keys that a server holds."""

import base64
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conftest import CASES, IS_SANITIZED, column, import_key, serving, warpside, write
from servers import channel_to, eventually
from warpside import CallError, Client, HeldKey
from warpside.v1 import warpside_pb2 as proto

SET = ["--params", "ctidh-511"]
CASE, NEXT = CASES[0], CASES[1]
KEY = bytes.fromhex(CASE["private"])
# Every later release must read this.
VERSION_1 = f"warpside-key 1\nset ctidh-511\nprivate {CASE['private']}\nallow anonymous\n"


def test_keygen_writes_a_private_file_and_never_over_another(tmp_path):
    path = tmp_path / "main.key"
    arguments = ["keygen", *SET, "--key-file", path, "--allow", "DNS:A.example", "--allow", "cn:Old Box"]
    (public,) = warpside(*arguments).lines
    text = path.read_text()
    private = re.fullmatch(
        r"warpside-key 1\nset ctidh-511\nprivate (\w+)\nallow dns:a.example\nallow cn:Old Box\n", text
    )[1]
    assert warpside("pubkey", *SET, stdin=private).lines == [public]
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    refused = warpside(*arguments, status=2)
    assert "File exists" in refused.errors
    assert (refused.lines, path.read_text(), list(tmp_path.iterdir())) == ([], text, [path])


@pytest.mark.parametrize(
    ("form", "data"),
    [
        ("raw", KEY),
        ("hex", b"\xef\xbb\xbf " + KEY.hex().upper().encode() + b"\r\n\r\n"),
        ("base64", base64.encodebytes(KEY)),
    ],
)
def test_importing(form, data, tmp_path):
    arguments = ["import-key", *SET, "--format", form, "--key-file", tmp_path / "k", "--allow", "anonymous"]
    assert warpside(*arguments, stdin=data).lines == [CASE["public"]]
    assert (tmp_path / "k").read_text() == VERSION_1


@pytest.mark.parametrize(
    ("form", "data", "identity", "complaint"),
    [
        ("raw", KEY + b"\n", "anonymous", "75 bytes"),
        ("raw", b"\x7f" * 74, "anonymous", "key space"),
        ("raw", bytes(5000), "anonymous", "longer than"),
        ("hex", base64.b64encode(KEY), "anonymous", "not hex"),
        ("base64", b"*", "anonymous", "not standard base64"),
        ("raw", KEY, "mix.example", "an identity must be"),
        ("raw", KEY, "cn:a\nallow anonymous", "control characters"),
    ],
)
def test_a_bad_import_writes_nothing(form, data, identity, complaint, tmp_path):
    arguments = ["import-key", *SET, "--format", form, "--key-file", tmp_path / "k", "--allow", identity]
    assert complaint in warpside(*arguments, stdin=data, status=2).errors
    assert list(tmp_path.iterdir()) == []


def test_files_as_people_save_them(tmp_path):
    variants = {
        "plain": VERSION_1,
        "windows": "\ufeff" + VERSION_1.replace("\n", "\r\n"),
        "shouted": VERSION_1.upper().strip(),
        "commented": VERSION_1.replace("\n", " # Ours.\n") + "allow cn:a\t# b\nallow dns:c #d\n",
        "spaced": "# Ours.\n\n" + VERSION_1.replace(" ", " \t").replace("\n", " \n\n  "),
    }
    for name, text in variants.items():
        write(tmp_path / f"{name}.key", text)
    write(tmp_path / "notes.txt", "not a key")
    with serving("--keys", tmp_path) as server:
        assert warpside("keys", "--server", server.address).lines == [
            f"{name} ctidh-511 {CASE['public']}" for name in sorted(variants)
        ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "empty"),
        (CASE["private"], "line 1: a key file starts with"),
        (VERSION_1.replace("key 1", "key 2"), "only version 1"),
        (VERSION_1.replace("set ctidh-511\n", ""), "no `set` line"),
        (VERSION_1.replace("ctidh-511", CASE["private"]), "unknown parameter set"),
        (VERSION_1.replace("private ", "private 00"), "75 bytes"),
        (VERSION_1 + "hashed-only", "line 5: hashed-only must stand before"),
        (VERSION_1.replace("private ", ""), "line 3: a line must start with"),
        (VERSION_1.replace("private ", "private 0x"), "line 3: the private key is not hex"),
        (VERSION_1 + f"private {CASE['private']}", "line 5: the private key is given twice"),
        (VERSION_1 + f"allow {CASE['private']}", "line 5: an identity must be"),
    ],
)
def test_a_bad_file_stops_the_start_and_is_not_quoted(text, complaint, tmp_path):
    write(tmp_path / "main.key", text)
    errors = warpside("serve", *SET, "--listen", "127.0.0.1:0", "--keys", tmp_path, status=2).errors
    assert "main.key: " in errors
    assert complaint in errors
    assert CASE["private"][:12] not in errors


def test_a_missing_folder_or_an_exposed_file_stops_the_start(tmp_path):
    serve = ["serve", *SET, "--listen", "127.0.0.1:0", "--keys"]
    assert "cannot read the folder" in warpside(*serve, tmp_path / "missing", status=2).errors
    write(tmp_path / "main.key", VERSION_1)
    (tmp_path / "main.key").chmod(0o644)
    assert "open to every user" in warpside(*serve, tmp_path, status=2).errors


def test_keys_are_locked_in_memory_and_never_dumped(tmp_path):
    if IS_SANITIZED:
        pytest.skip("AddressSanitizer turns mlock into nothing")
    write(tmp_path / "main.key", VERSION_1)
    with serving(
        "--keys", tmp_path, under=["sh", "-c", 'ulimit -c "$(ulimit -Hc)"; exec "$@"', "sh"]
    ) as server:
        process = Path(f"/proc/{server.process.pid}")
        assert re.search(r"VmLck:\s+[1-9]", (process / "status").read_text())
        assert re.search(r"Max core file size\s+0\s+0", (process / "limits").read_text())


def test_rotation_under_load_as_kubernetes_does_it(tmp_path):
    """Each answer must be right for the public key that comes with it."""
    for version, case in (("..1", CASE), ("..2", NEXT)):
        (tmp_path / version).mkdir()
        import_key(tmp_path / version / "main.key", case, "anonymous")
    (tmp_path / "..data").symlink_to("..1")
    (tmp_path / "main.key").symlink_to("..data/main.key")
    # The other side of each exchange is the reference.
    peers = [case for case in CASES[2:] if int(case["public"], 16) != 0]
    expected = {
        case["public"]: warpside(
            "derive", *SET, "--peer", case["public"], stdin="\n".join(p["private"] for p in peers)
        ).lines
        for case in (CASE, NEXT)
    }

    with (
        serving("--keys", tmp_path) as server,
        Client(server.address) as client,
        ThreadPoolExecutor() as pool,
    ):
        seen = set()

        def derive_until_rotated():
            while NEXT["public"] not in seen:
                results = client.derive("", HeldKey("main"), column(peers, "public"))
                assert [secret.hex() for secret in results] == expected[results.held_public_keys[0].hex()]
                seen.add(results.held_public_keys[0].hex())

        callers = [pool.submit(derive_until_rotated) for _ in range(3)]
        eventually(lambda: seen or callers[0].done())
        (tmp_path / "..new").symlink_to("..2")
        (tmp_path / "..new").rename(tmp_path / "..data")
        for caller in callers:
            caller.result()
        assert seen == set(expected)
        assert client.held_key("main").public.hex() == NEXT["public"]


def test_a_call_in_flight_keeps_a_key_that_is_removed(tmp_path):
    import_key(tmp_path / "main.key", CASE, "anonymous")
    options = ["--keys", tmp_path, "--max-batch", 2, "--max-delay-us", 5_000_000]
    with serving(*options) as server, Client(server.address) as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.derive, "", HeldKey("main"), column([CASE], "peer"))
        eventually(lambda: server.metric("warpside_queued_items") or waiting.done())
        (tmp_path / "main.key").unlink()
        eventually(lambda: server.events("key_removed"))
        assert waiting.result()[0].hex() == CASE["shared"]
        with pytest.raises(CallError, match="PERMISSION_DENIED"):
            client.derive("", HeldKey("main"), [])


@pytest.mark.parametrize("gone", ["keys", "target"])
def test_a_key_goes_with_its_folder_or_with_the_target_of_its_link(tmp_path, gone):
    write(tmp_path / "target", VERSION_1)
    (tmp_path / "keys").mkdir()
    (tmp_path / "keys/main.key").symlink_to(tmp_path / "target")
    with serving("--keys", tmp_path / "keys") as server, Client(server.address) as client:
        assert len(client.held_keys()) == 1
        (tmp_path / gone).rename(tmp_path / "elsewhere")
        eventually(lambda: client.held_keys() == [] and server.metric("warpside_bad_files"))


def test_no_secret_is_in_the_log_the_metrics_or_an_error(tmp_path):
    import_key(tmp_path / "main.key", CASE, "anonymous")
    secrets = [CASE["private"], CASE["shared"], NEXT["private"], NEXT["shared"]]
    seen = []
    with serving("--keys", tmp_path) as server, Client(server.address) as client:
        seen.append(repr(client.derive("", HeldKey("main"), [bytes.fromhex(CASE["peer"]), KEY]).errors))
        seen.append(
            repr(
                client.derive(
                    "ctidh-511", [KEY + b"1", *column([NEXT], "private")], column([NEXT], "peer")
                ).errors
            )
        )
        with channel_to(server.address) as channel:
            send = channel.unary_unary("/warpside.v1.Warpside/DeriveSharedSecrets")
            for fields in (
                {"set": KEY.hex()},
                {"key_name": KEY.hex()},
                {"key_name": "main", "set": KEY.hex()},
                {"key_name": "main", "private_keys": [KEY]},
            ):
                seen.append(
                    send.future(proto.DeriveSharedSecretsRequest(**fields).SerializeToString())
                    .exception()
                    .details()
                )
        write(tmp_path / 'a"\nb.key', VERSION_1.replace("private ", ""))
        write(tmp_path / "bad.key", VERSION_1.replace("private ", ""))
        eventually(lambda: len(server.events("bad_file")) >= 2)
        seen.append(server.metrics_text())
    assert all(line.startswith('{"time":') for line in server.lines)
    everything = "".join(seen + server.lines).lower()
    assert CASE["public"] in everything, "the search does find what is there"
    for secret in secrets:
        assert secret[:24] not in everything
        assert base64.b64encode(bytes.fromhex(secret)).decode()[:16].lower() not in everything

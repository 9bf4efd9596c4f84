"""The Python clients name a fault of TLS, and wait for a server that is only away or full."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import grpc
import pytest

from client_forms import FORMS, caller
from conftest import serving
from name_server import name_server
from servers import Authority, flags
from tools import run
from warpside import CallError, Client, Tls

# A client that waited for a fault to pass would end with gRPC's own message.
WAITING = {"patience": 600, "timeout": 20}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    ours, theirs = (Authority(tmp_path_factory.mktemp("tls"), name) for name in ("ours", "theirs"))
    return SimpleNamespace(
        server=ours.for_server(), client=ours.issue("client"), stranger=theirs.issue("client")
    )


@pytest.fixture(scope="module")
def secured(files):
    with serving("--threads", 1, *flags(files.server)) as server:
        yield server.address
        server.process.kill()


def expired(tls, folder):
    """A certificate for the same key, with its end before its start."""
    path = folder / "expired.crt"
    signer = ["-CA", tls.ca, "-CAkey", tls.ca.with_suffix(".pem")]
    request = run("openssl", "req", "-new", "-key", tls.key, "-subj", "/CN=client")
    run("openssl", "x509", "-req", *signer, "-days", -1, "-out", path, input=request)
    return replace(tls, cert=path)


@pytest.mark.parametrize("form", FORMS)
def test_a_fault_of_the_handshake_is_named(form, files, secured, server, tmp_path):
    tls, by_name = files.client, secured.replace("127.0.0.1", "localhost")
    assert caller(form, by_name, tls=tls)("held_keys") == []
    for target, wrong, cause in [
        (by_name, replace(tls, ca=files.stranger.ca), "the ca file .*theirs.crt does not vouch"),
        (secured, replace(tls, ca=tls.cert), "the ca file .* does not vouch"),
        (f"dns:///{by_name}", replace(files.stranger, ca=tls.ca), "does not accept the client certificate"),
        (f"ipv4:{secured}", expired(tls, tmp_path), "does not accept the client certificate .*expired.crt"),
        (secured, replace(tls, server_name="other.test"), "does not name 'other.test'"),
        (by_name, None, "the server demands TLS"),
        (server.address, tls, "the server does not speak TLS"),
    ]:
        with pytest.raises(CallError, match=cause) as failure:
            caller(form, target, tls=wrong, **WAITING)("sets")
        assert failure.value.code == grpc.StatusCode.UNAVAILABLE


def test_a_fault_is_named_without_patience_and_behind_a_name_server(files, secured):
    with name_server(["127.0.0.1"]) as dns:
        target = f"dns://{dns}/replicas.test.:{secured.split(':')[1]}"
        with pytest.raises(CallError, match=r"does not name 'replicas\.test\.'"):
            caller("sync", target, tls=files.client, patience=0)("sets")


@pytest.mark.parametrize("form", FORMS)
def test_bad_files_are_named_and_never_quoted(form, files, tmp_path):
    cert, key, ca = files.client.cert, files.client.key, files.client.ca
    encrypted, other_kind, cut_key, cut_cert = (tmp_path / name for name in "abcd")
    run("openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:word", "-out", encrypted)
    run("openssl", "genpkey", "-algorithm", "ed25519", "-out", other_kind)
    cut_key.write_text(key.read_text()[:150])
    cut_cert.write_text(cert.read_text()[:150])
    for tls, cause in [
        (Tls(key, cert, ca), "the cert file .* holds no certificate"),
        (Tls(cert, ca, key), "the key file .* holds no private key"),
        (Tls(cert, key, key), "the ca file .* holds no certificate"),
        (Tls(ca, key, cert), "is not the key of the cert file"),
        (Tls(cert, files.stranger.key, ca), "is not the key of the cert file"),
        (Tls(cert, other_kind, ca), "is not the key of the cert file"),
        (Tls(cert, encrypted, ca), "is encrypted"),
        (Tls(cert, cut_key, ca), "the key file .* is damaged"),
        (Tls(cut_cert, key, ca), "the cert file .* is damaged"),
        (Tls(cert, key, cut_cert), "the ca file .* is damaged"),
        (Tls(cert, key.read_text(), ca), "not its content"),
    ]:
        with pytest.raises(ValueError, match=cause) as failure:
            caller(form, f"unix:{tmp_path}/socket", tls=tls, patience=0)("sets")
        assert not any(line in str(failure.value) for line in key.read_text().splitlines())


def test_a_key_may_come_through_a_pipe(files, secured):
    reader, writer = os.pipe()
    os.write(writer, files.client.key.read_bytes())
    os.close(writer)
    assert caller("sync", secured, tls=replace(files.client, key=f"/dev/fd/{reader}"))("held_keys") == []
    os.close(reader)


def test_a_list_of_addresses_needs_a_server_name(files, secured):
    target = f"ipv4:{secured},{secured}"
    with pytest.raises(ValueError, match="server_name"):
        Client(target, tls=files.client)
    assert caller("sync", target, tls=replace(files.client, server_name="localhost"))("held_keys") == []


def test_a_full_or_absent_replica_is_waited_for_even_beside_a_faulty_one(files, server):
    with socket.create_server(("127.0.0.1", 0)) as full, ThreadPoolExecutor(4) as pool:
        address = f"127.0.0.1:{full.getsockname()[1]}"
        tls = replace(files.client, server_name="localhost")
        waiting = [
            pool.submit(caller(form, target, tls=tls, timeout=60), "held_keys")
            for form in FORMS
            for target in (address, f"ipv4:{server.address},{address}")
        ]
        full.settimeout(60)
        for _ in range(2 * len(waiting)):  # gRPC's connections, and those that look for a fault
            full.accept()[0].close()
        full.close()
        with serving("--threads", 1, *flags(files.server), listen=address) as returned:
            assert [call.result() for call in waiting] == [[]] * len(waiting)
            returned.process.kill()

"""The README's lines and docs/recipes.md, run as printed. Only the server's ports differ."""

import os
import re
import sys

import highctidh
import pytest

from conftest import BUILD, ROOT, warpside
from servers import running
from test_chains import Field
from tools import run

AGREEMENT = "the secrets agree\n"
# The recipes name no ports for the server, so these settings apply.
FREE_PORTS = {"WARPSIDE_LISTEN": "127.0.0.1:0", "WARPSIDE_METRICS_LISTEN": "127.0.0.1:0"}


def blocks(heading, page="docs/recipes.md"):
    """The fenced blocks between this heading and the next."""
    section = (ROOT / page).read_text().split(f"# {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.DOTALL | re.MULTILINE)


def shell(*scripts):
    return run("bash", "-euo", "pipefail", "-c", "".join(scripts), timeout=600)


def serving(line):
    return running(["bash", "-c", f"exec {line}"], os.environ | FREE_PORTS)


def value(path, column=0):
    return path.read_text().split()[column]


def shared_by_highctidh(private, public):
    ctidh = highctidh.ctidh(1024)
    keys = ctidh.private_key_from_hex(private), ctidh.public_key_from_hex(public)
    return bytes(ctidh.blind(*keys)).hex()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, with the command on the PATH."""
    monkeypatch.setenv("PATH", str(BUILD.resolve() / "bin"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_readmes_three_lines_of_python(monkeypatch):
    monkeypatch.setenv("WARPSIDE_LIBRARY", str(BUILD / "lib/libwarpside.so"))
    names = {}
    exec(blocks("Warpside", "README.md")[0], names)
    assert names["secret"].hex() == shared_by_highctidh(
        names["bob"].private.hex(), names["alice"].public.hex()
    )


def test_the_readmes_quick_start(folder):
    _, exchange, serve = blocks("Warpside", "README.md")
    alices, bobs = shell(exchange).split()
    private, public = value(folder / "alice"), value(folder / "bob", 1)
    assert alices == bobs == shared_by_highctidh(private, public)
    with serving(serve) as server:
        derive = ["derive", "--params", "ctidh-1024", "--server", server.address]
        assert warpside(*derive, stdin=f"{private} {public}\n").lines == [alices]


def test_both_sides_of_an_exchange(folder):
    assert shell(*blocks("Both sides of an exchange")) == AGREEMENT
    expected = shared_by_highctidh(value(folder / "alice.private"), value(folder / "bob.public"))
    assert value(folder / "bob.secret") == expected


def test_a_server_with_mutual_tls(folder):
    certificates, key, serve, command, python = blocks("A server with mutual TLS")
    shell(certificates, key)
    with serving(serve) as server:
        port = server.address.rpartition(":")[2]
        assert shell(command.replace("50051", port)) == AGREEMENT
        assert "assert" in python
        client = {"PYTHONPATH": str(ROOT / "clients/python/src")}
        run(sys.executable, "-B", "-c", python.replace("50051", port), env=os.environ | client, timeout=600)
    expected = shared_by_highctidh(value(folder / "peer.pair"), value(folder / "main.public"))
    assert value(folder / "server.secret") == expected


def test_a_chain_and_its_dual(folder):
    field = Field("p434")
    direct, round_trip = shell(*blocks("A chain and its dual")).split()
    assert direct == round_trip
    multiples = [field.data.curve.multiple(point, 2**216) for point in field.data.bases[3]]
    assert value(folder / "returned") == field.text(*field.data.abscissas(multiples))


def test_compressing_a_basis(folder):
    field = Field("p434")
    direct, round_trip = shell(*blocks("Compressing a basis")).split()
    assert direct == round_trip
    assert len(field.elements(direct)) == 1
    sizes = [len(bytes.fromhex(value(folder / name))) for name in ("compressed", "decompressed")]
    assert sizes == [194, 330]
    assert value(folder / "decompressed") != value(folder / "images")

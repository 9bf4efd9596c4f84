"""The schema, grpcurl and Go."""

import base64
import json
import os
import re
import shutil

import pytest

from conftest import CASES, ROOT, import_key, serving
from name_server import name_server
from servers import eventually, flags
from tools import run

# Added to the example, so that it asks the test's name server in place of the system's.
GO_RESOLVER = """package main

import ("context"; "net"; "os")

func init() {
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", os.Getenv("NAME_SERVER"))
	}
}
"""


@pytest.fixture
def secured(authority, tmp_path):
    import_key(tmp_path / "main.key", CASES[0], "cn:client")
    with serving("--keys", tmp_path, *flags(authority.for_server())) as server:
        yield server.address, authority.issue("client")


def test_buf_lint():
    run("buf", "lint", cwd=ROOT / "proto")


def test_the_manuals_grpcurl_call(secured, tmp_path):
    address, tls = secured
    for name, path in (("client.crt", tls.cert), ("client.pem", tls.key), ("ca.crt", tls.ca)):
        shutil.copy(path, tmp_path / name)
    command = re.search(
        r"^    grpcurl .*?[^\\]\n", (ROOT / "docs/clients.md").read_text(), re.DOTALL | re.MULTILINE
    )[0]
    answer = json.loads(run("sh", "-c", command.replace("warpside:50051", address), cwd=tmp_path))
    assert base64.b64decode(answer["key"]["public_key"]).hex() == CASES[0]["public"]


@pytest.fixture(scope="module")
def go_example(tmp_path_factory):
    """Built on Debian's packages."""
    folder = tmp_path_factory.mktemp("go")
    module = folder / "src/warpside"
    shutil.copytree(ROOT / "clients/go", module)
    assert run("gofmt", "-l", module) == ""
    (module / "resolver.go").write_text(GO_RESOLVER)
    run(
        "protoc",
        "-I",
        ROOT / "proto",
        f"--go_out={module.parent}",
        f"--go-grpc_out={module.parent}",
        "warpside/v1/warpside.proto",
    )
    offline = os.environ | {"GO111MODULE": "off", "GOPATH": f"{folder}:/usr/share/gocode"}
    run("go", "build", "-o", folder / "example", cwd=module, env=offline)
    return folder / "example"


@pytest.mark.parametrize("scheme", ["", "dns:///"])
def test_the_go_example_runs_an_exchange(go_example, secured, scheme):
    address, tls = secured
    output = run(go_example, scheme + address, tls.cert, tls.key, tls.ca, "main", env={})
    assert output == "both sides share 64 bytes\n"


def test_the_go_example_spreads_its_calls(go_example, authority, tmp_path):
    import_key(tmp_path / "main.key", CASES[0], "cn:client")
    options = ["--keys", tmp_path, *flags(authority.issue("server", "DNS:replicas.test"))]
    tls = authority.issue("client")

    def one_run_reaches_both():
        before = [server.metric("warpside_items_total") for server in (first, second)]
        run(go_example, f"replicas.test:{port}", tls.cert, tls.key, tls.ca, "main", env={"NAME_SERVER": dns})
        return (
            first.metric("warpside_items_total") > before[0]
            and second.metric("warpside_items_total") > before[1]
        )

    with name_server(["127.0.0.2", "127.0.0.3"]) as dns, serving(*options, listen="127.0.0.2:0") as first:
        port = first.address.split(":")[1]
        with serving(*options, listen=f"127.0.0.3:{port}") as second:
            # A run may end before its second connection is ready.
            assert eventually(one_run_reaches_both, 20)

"""The schema and grpcurl."""

import base64
import json
import re
import shutil

import pytest

from conftest import CASES, ROOT, import_key, serving
from servers import flags
from tools import run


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

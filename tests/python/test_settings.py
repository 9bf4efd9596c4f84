"""Flags, the environment and the file of `serve`."""

import os

import pytest

from conftest import PROGRAM, warpside
from servers import running
from warpside import Client


def test_a_flag_beats_the_environment_which_beats_the_file(tmp_path):
    lines = [
        "\ufeff# Ours.",
        'listen = ["127.0.0.1:0"]',
        "",
        'metrics-listen = ""',
        "  Params = ctidh-511,csidh-512 ",
        "threads=1",
        "max-queue = 11",
        "max-batch = 3",
    ]
    (tmp_path / "settings").write_text("\r\n".join(lines))
    environment = {
        "WARPSIDE_CONFIG": str(tmp_path / "settings"),
        "WARPSIDE_THREADS": "2",
        "WARPSIDE_MAX_BATCH": "4",
    }
    with (
        running([PROGRAM, "serve", "--max-batch", 5], os.environ | environment) as server,
        Client(server.address) as client,
    ):
        assert {entry.name for entry in client.sets()} == {"ctidh-511", "csidh-512"}
        assert (client._server.batch_items, client._server.max_queue) == (10, 11)
        assert not server.events("metrics")


@pytest.mark.parametrize(
    ("text", "environment", "complaint"),
    [
        ("treads = 2", {}, "the file has 'treads'"),
        ("[serve]\nthreads = 2", {}, "without sections"),
        ("# Ours.\rthreads = many\r", {}, "settings: --threads"),
        ("listen = [::]:50051  # All.", {}, "'[::]:50051' is not a loopback address"),
        ("listen = [::1]:0,[::]:1", {}, "'[::]:1' is not a loopback address"),
        ("threads = many", {}, "settings: --threads"),
        ("", {"WARPSIDE_MAX_WAIT_S": "-1"}, "WARPSIDE_MAX_WAIT_S: "),
        ("", {"WARPSIDE_LISTEN": "0.0.0.0:0", "WARPSIDE_INSECURE_NO_TLS": "false"}, "not a loopback address"),
        ("listen = 0.0.0.0:0\ninsecure-no-tls = no", {}, "not a loopback address"),
    ],
)
def test_a_bad_setting_names_its_source(text, environment, complaint, tmp_path):
    (tmp_path / "settings").write_text(text)
    assert complaint in warpside("serve", "--config", tmp_path / "settings", env=environment, status=2).errors

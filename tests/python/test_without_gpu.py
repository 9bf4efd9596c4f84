"""A machine whose NVIDIA driver is there, but does not work."""

import subprocess
from types import SimpleNamespace

import pytest

from conftest import CASES, PROGRAM, derive_lines, serving, warpside

DERIVE = ["derive", "--params", "ctidh-511"]
SOURCE = """
#include <cstdio>
#include <cstdlib>
[[gnu::constructor]] static void announce() { std::fclose(std::fopen(std::getenv("DRIVER_LOADED"), "w")); }
"""


@pytest.fixture
def driver(tmp_path):
    """A libcuda that has no functions, and leaves a file when it is loaded."""
    subprocess.run(
        ["g++", "-shared", "-fPIC", "-xc++", "-", "-o", tmp_path / "libcuda.so.1"],
        input=SOURCE,
        text=True,
        check=True,
    )
    loaded = tmp_path / "loaded"
    return SimpleNamespace(
        env={"LD_LIBRARY_PATH": str(tmp_path), "DRIVER_LOADED": str(loaded)}, loaded=loaded
    )


def test_a_short_command_does_not_start_cuda(driver):
    done = warpside(*DERIVE, stdin=derive_lines(CASES[:1]), env=driver.env)
    assert (done.lines, done.errors) == ([CASES[0]["shared"]], "")
    assert not driver.loaded.exists()


def test_a_long_one_says_why_it_has_no_gpu(driver):
    command = [PROGRAM, "keygen", "--params", "ctidh-511", "--threads", "1", "--count", "1000000000"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=driver.env
    ) as process:
        try:
            assert process.stderr.readline().startswith("warpside: computing without a GPU: ")
        finally:
            process.kill()
    assert driver.loaded.exists()


def test_so_does_a_server(driver):
    with serving(env=driver.env) as server:
        (event,) = server.events("gpu_unused")
        assert event["message"].startswith("computing without a GPU: ")
        assert server.is_healthy()


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [
        ([*DERIVE, "--require-gpu"], {}),
        (["serve", "--listen", "127.0.0.1:0", "--require-gpu=true"], {}),
        (["serve", "--listen", "127.0.0.1:0"], {"WARPSIDE_REQUIRE_GPU": "true"}),
    ],
)
def test_a_required_gpu_is_not_done_without(driver, arguments, settings):
    done = warpside(*arguments, stdin=derive_lines(CASES[:1]), env=driver.env | settings, status=2)
    assert not done.lines
    assert "a GPU is required, but " in done.errors

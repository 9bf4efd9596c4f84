"""Fixtures for the tests of the programs. CTest names the build folder and the simulator."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("WARPSIDE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/warpside"
VECTORS = json.loads((ROOT / "tests/data/vectors.json").read_text())


def warpside(*arguments, stdin="", status=0, under=(), env=None):
    """Runs the command, checks its exit status, and returns its lines and its standard error."""
    done = subprocess.run(
        [*under, PROGRAM, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=600,
    )
    assert done.returncode == status, done.stderr.decode()
    return SimpleNamespace(lines=done.stdout.decode().splitlines(), errors=done.stderr.decode())


def derive_lines(cases):
    return "".join(f"{case['private']} {case['peer']}\n" for case in cases)


def nibbles(key):
    return [(int(digit, 16) ^ 8) - 8 for digit in key]


@contextmanager
def serving(*options, under=()):
    command = [
        *under,
        PROGRAM,
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--metrics-listen",
        "127.0.0.1:0",
        *options,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            metrics = re.search(r"http://\S+", process.stderr.readline())[0]
            address = re.search(r"listening on (\S+)", process.stderr.readline())[1]
            yield SimpleNamespace(address=address, metrics=metrics)
        finally:
            process.terminate()
            log = process.communicate(timeout=60)[1]
        assert process.returncode == 0, log


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture(params=["in process", "through gRPC"])
def where(request):
    return ["--server", request.getfixturevalue("server").address] if request.param == "through gRPC" else []


@pytest.fixture(scope="session")
def cuda_object():
    path = BUILD / "host/CMakeFiles/warpside.dir/cuda/integer_kernels.cu.o"
    if not path.exists():
        pytest.skip("this build has no CUDA back end")
    return path


@pytest.fixture(scope="session")
def cudasim(cuda_object):
    if not os.environ.get("WARPSIDE_CUDASIM"):
        pytest.skip("the simulator cudasim is not there")
    return [sys.executable, os.environ["WARPSIDE_CUDASIM"]]

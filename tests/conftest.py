"""Fixtures for the tests of the programs. CTest names the build folder and the simulator."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from servers import Authority, running

ROOT = Path(__file__).parents[1]
BUILD = Path(os.environ.get("WARPSIDE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/warpside"
VECTORS = json.loads((ROOT / "tests/data/vectors.json").read_text())
# derive refuses the all-zero key, so the next exchange stands in for it. The C++ tests have that case.
for exchanges in (lists["exchanges"] for lists in VECTORS.values()):
    exchanges[:] = [
        case if int(case["private"], 16) else exchanges[i - len(exchanges) + 1]
        for i, case in enumerate(exchanges)
    ]
IS_SANITIZED = PROGRAM.exists() and b"libasan" in PROGRAM.read_bytes()
# A prefix for a command that must be bound by the modes of files.
WITHOUT_PRIVILEGES = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
CASES = VECTORS["ctidh-511"]["exchanges"]


def warpside(*arguments, stdin="", status=0, under=(), env=None, seconds=600):
    """Runs the command, checks its exit status, and returns its lines and its standard error."""
    done = subprocess.run(
        [*under, PROGRAM, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=seconds,
    )
    assert done.returncode == status, done.stderr.decode()
    return SimpleNamespace(lines=done.stdout.decode().splitlines(), errors=done.stderr.decode())


def derive_lines(cases):
    return "".join(f"{case['private']} {case['peer']}\n" for case in cases)


def untuned(multiplier):
    """Options that leave a GPU nothing to measure, and let a simulated one pause only now and then."""
    return ["--gpu-multiplier", multiplier, "--gpu-registers", 255, "--gpu-block", 64, "--gpu-slice-ms", 1000]


def nibbles(key):
    return [(int(digit, 16) ^ 8) - 8 for digit in key]


def serving(*options, sets="ctidh-511", listen="127.0.0.1:0", under=(), env=None):
    where = ["--listen", listen, "--metrics-listen", "127.0.0.1:0", *(["--params", sets] if sets else [])]
    return running([*under, PROGRAM, "serve", *where, *options], os.environ | (env or {}))


def import_key(path, case, *allowed):
    """Writes the case's key of ctidh-511 for a server to hold."""
    arguments = ["import-key", "--params", "ctidh-511", "--format", "hex", "--key-file", path]
    assert warpside(*arguments, "--allow", *allowed, stdin=case["private"]).lines == [case["public"]]


def key_text(case, *lines):
    return "".join(
        f"{line}\n" for line in ["warpside-key 1", "set ctidh-511", f"private {case['private']}", *lines]
    )


def write(path, text, mode=0o600):
    """In one step, since a server may be reading."""
    draft = path.with_name(".draft")
    draft.write_bytes(text.encode())
    draft.chmod(mode)
    draft.rename(path)


def column(cases, name):
    return [bytes.fromhex(case[name]) for case in cases]


@pytest.fixture
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("tls"), "ours")


@pytest.fixture(scope="session")
def namespaces():
    """A prefix for a command, to which options for more namespaces may be added."""
    command = ["unshare", "--user", "--map-root-user"]
    trial = [*command, "--mount", "--pid", "--fork", "mount", "-t", "tmpfs", "none", "/sys/fs/cgroup"]
    if subprocess.run(trial, capture_output=True).returncode != 0:
        pytest.skip("this process may not make namespaces")
    return command


@pytest.fixture(scope="session")
def server():
    with serving(sets=None) as started:
        yield started


@pytest.fixture(params=["in process", "through gRPC"])
def where(request):
    return ["--server", request.getfixturevalue("server").address] if request.param == "through gRPC" else []


@pytest.fixture(scope="session")
def cuda_object():
    path = BUILD / "host/CMakeFiles/warpside.dir/devices/cuda/action_kernels.cu.o"
    if not path.exists():
        pytest.skip("this build has no CUDA back end")
    return path


@pytest.fixture(scope="session")
def cudasim(cuda_object):
    if not os.environ.get("WARPSIDE_CUDASIM"):
        pytest.skip("the simulator cudasim is not there")
    return [sys.executable, os.environ["WARPSIDE_CUDASIM"]]

"""The Python examples, and the programs of docs/python.md."""

import re
import sys

import pytest

from client_forms import ENVIRONMENT
from conftest import ROOT
from tools import run

MANUAL = re.findall(r"```python\n(import .*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
assert MANUAL, "an empty list would only skip the test"
# The end of the one 3-isogeny from A = 0 whose kernel lies on the curve, by an independent implementation.
NEIGHBOUR = (
    "0x53baa451f759835a01933c76bc58c0c203a9b6b02f7f086b30c3469a8452750a"
    "aeca8a4f7c26bff43876f4510f405f4d2a006635d89a42d327d9a2e8c00bf340"
)


def python(*arguments):
    return run(sys.executable, "-B", *arguments, env=ENVIRONMENT, cwd=ROOT).splitlines()


def test_the_notebook():
    lines = python("examples/notebook.py")
    assert lines[1:4] == [
        "eight curves make an array of shape (8, 64)",
        "[b][a]E = [a + b]E: True",
        "the twist negates: True",
    ]
    assert lines[4].endswith(NEIGHBOUR)
    assert [line.split(": ")[1] for line in lines[5:]] == [
        "ORDINARY_CURVE",
        "SINGULAR_CURVE",
        "NON_CANONICAL_CURVE",
    ]


def test_the_wallet_finds_its_payments():
    assert python("examples/wallet_scan.py", 20) == ["scanned 20 payments; ours: [0, 10, 19]; invalid: [1]"]


def test_the_oblivious_evaluation_equals_the_direct_one():
    oblivious, direct = (line.split()[1] for line in python("examples/oprf.py", 6))
    assert oblivious == direct


def test_the_benchmark_prints_a_line_for_each_repeat():
    assert len([float(line) for line in python("bench/bindings/derive.py", "ctidh-511", 2, 3)]) == 3


@pytest.mark.parametrize("program", MANUAL, ids=range(len(MANUAL)))
def test_the_manuals_programs_hold(program, server):
    assert "assert" in program
    python("-c", program.replace("localhost:50051", server.address))

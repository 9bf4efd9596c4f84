"""The machine code that ptxas made for sm_90."""

import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

TOOLS = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/bin"
BRANCH = re.compile(r"\b(BRA|BRX|JMP|JMX|CALL)\b|@!?U?P\d +(RET|EXIT|LD|ST)")
WIDE = re.compile(r"\bIMAD\.(WIDE|HI)")


@pytest.fixture(scope="module")
def function(cuda_object, tmp_path_factory):
    """Finds the lines of the one function whose mangled name matches."""
    folder = tmp_path_factory.mktemp("sass")
    subprocess.run([TOOLS / "cuobjdump", "-xelf", "all", cuda_object], cwd=folder, check=True)
    cubin = next(folder.glob("*sm_90*.cubin"), None) or pytest.skip("this build has no code for sm_90")
    text = subprocess.run([TOOLS / "nvdisasm", cubin], capture_output=True, text=True, check=True).stdout
    parts = re.split(r"^\$\S+\$(\S+):$", text, flags=re.MULTILINE)

    def find(pattern):
        (body,) = [
            body for name, body in zip(parts[1::2], parts[2::2], strict=True) if re.match(pattern, name)
        ]
        return re.split(r"(?<=\n)(?!.*@).*\bRET\.", body)[0].splitlines()

    return find


def primitive(field, name):
    return rf"_ZN8warpside3PtxINS_\d{field}EE{len(name)}{name}E"


def count(pattern, lines):
    return sum(bool(re.search(pattern, line)) for line in lines)


def loops(lines):
    """The body of each backward branch."""
    found = []
    for end, line in enumerate(lines):
        if target := re.search(r"BRA `\((\S+)\)", line):
            found.append(lines[lines.index(target[1] + ":", 0, end) : end])
    return found


def test_the_512_bit_multipliers_are_lean_and_straight(function):
    product, square = function(primitive("P512", "multiply")), function(primitive("P512", "square"))
    assert 512 <= count(WIDE, product) <= 530
    assert 392 <= count(WIDE, square) <= 0.8 * count(WIDE, product)
    assert count(BRANCH, product + square) == 0
    assert count("Spill", product + square) == 0


@pytest.mark.parametrize("field", ["P1024", "P2048"])
@pytest.mark.parametrize("name", ["multiply", "square"])
def test_the_larger_multipliers_only_loop_over_rows_without_spills(function, field, name):
    lines = function(primitive(field, name))
    assert count(WIDE, lines) >= 512
    assert count(BRANCH, lines) == len(loops(lines)) <= 4
    assert sum(count("Spill", rows) for rows in loops(lines) or [lines]) == 0


@pytest.mark.parametrize("field", ["P512", "P1024", "P2048"])
def test_sums_and_selections_have_no_branch(function, field):
    for name in ("add", "subtract", "assign_if"):
        lines = function(primitive(field, name))
        assert count("LOP3|SEL", lines) >= 16
        assert count(BRANCH, lines) == 0


def test_the_patterns_do_find_branches_and_spills(function):
    lines = function(r"_ZN8warpside8SqrtVeluI.*P2048E+5apply")
    assert count(BRANCH, lines) > 0
    assert count("Spill", lines) > 0

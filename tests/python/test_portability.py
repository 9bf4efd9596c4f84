"""Machines without AVX-512 or AVX2, Arm, and other compilers."""

import platform
import re
import shutil
import subprocess

import pytest

from conftest import BUILD, ROOT, VECTORS, derive_lines, nibbles, warpside
from tools import run

CASE = VECTORS["csidh-512"]["exchanges"][0]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="this is about x86-64")
# valgrind's processor has no AVX-512.
OLD_CPU = ["valgrind", "--quiet", "--tool=none"]


@on_x86
def test_the_same_program_runs_without_avx512():
    arguments = ["derive", "--params", "csidh-512"]
    assert warpside(*arguments, stdin=derive_lines([CASE] * 2), under=OLD_CPU).lines == [CASE["shared"]] * 2
    assert "no AVX-512 IFMA" in warpside(*arguments, "--backend", "avx512", under=OLD_CPU, status=2).errors


@on_x86
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="this needs `scripts/install-packages arm`")
def test_the_same_program_runs_without_avx2():
    arguments, under = ["derive", "--params", "csidh-512"], ["qemu-x86_64", "-cpu", "Nehalem"]
    assert warpside(*arguments, stdin=derive_lines([CASE]), under=under).lines == [CASE["shared"]]
    assert "no AVX2" in warpside(*arguments, "--backend", "avx2", under=under, status=2).errors


@on_x86
@pytest.mark.parametrize(
    ("source", "own"),
    [
        ("ifma", r"Ifma|__vector\(8\)"),
        ("avx2", r"Avx2|__vector\(4\)"),
        ("ifma_lone", "IfmaLone|fp50|unsigned long long"),
    ],
)
def test_no_vector_code_can_stand_in_for_shared_code(source, own):
    """The linker keeps any one copy of an inline function, so those in this object must be its own."""
    path = BUILD / f"host/CMakeFiles/warpside.dir/devices/cpu/{source}.cpp.o"
    symbols = subprocess.run(["nm", "--demangle", path], capture_output=True, text=True, check=True).stdout
    functions = re.findall(r" W (.*)", symbols)
    assert len(functions) > 50
    assert [name for name in functions if not re.search(own, name)] == []


@pytest.mark.skipif(
    not (shutil.which("aarch64-linux-gnu-g++") and shutil.which("qemu-aarch64")),
    reason="this needs `scripts/install-packages arm`",
)
def test_the_portable_kernels_on_arm(tmp_path):
    sources = [
        ROOT / "tests/arm/action.cpp",
        ROOT / "kernels/common/ct.cpp",
        BUILD / "generated/params/embedded.cpp",
    ]
    options = [
        "-std=c++20",
        "-O2",
        "-static",
        "-I",
        ROOT,
        "-I",
        BUILD / "generated",
        "-o",
        tmp_path / "action",
    ]
    subprocess.run(["aarch64-linux-gnu-g++", *options, *sources], check=True)
    command = ["qemu-aarch64", tmp_path / "action", *map(str, nibbles(CASE["private"]))]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == CASE["public"]


@on_x86
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_the_compiler_cannot_see_through_two_barriers(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    source = """#include "kernels/common/ct.h"
    unsigned pick(unsigned i, unsigned j, unsigned a, unsigned b) {
      return warpside::ct::select(warpside::ct::equal(i, j), a, b);
    }"""
    code = run(compiler, "-std=c++20", "-O2", "-S", "-I", ROOT, "-xc++", "-", "-o", "-", input=source)
    assert re.findall(r"^\s+(?:cmov|set|j)\w+", code, flags=re.MULTILINE) == []

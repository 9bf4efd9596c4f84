"""What users install, tried outside the checkout."""

import re
import shutil
import sys

import pytest

from conftest import BUILD, CASES, ROOT, derive_lines
from servers import running
from tools import run

MANUAL = (ROOT / "docs/api.md").read_text()
PROGRAMS = re.findall(r"```cpp\n(.*?)```", MANUAL, re.DOTALL)
assert PROGRAMS, "an empty list would only skip the test"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("this needs Debian's packaging tools")
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "-B", folder, cwd=BUILD)
    (package,) = folder.glob("warpside_*.deb")
    assert "libgrpc" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root/usr"


def test_the_packaged_command_needs_nothing_of_the_build(unpacked):
    program = unpacked / "bin/warpside"
    assert not re.search(
        r"not found|/usr/local/cuda|" + re.escape(str(BUILD)),
        run("ldd", program, program.with_name("warpside-grpc")),
    )
    assert run(program, "derive", "--params", "ctidh-511", input=derive_lines(CASES)).split() == [
        c["shared"] for c in CASES
    ]


@pytest.mark.parametrize("program", ["warpside", "warpside-grpc"])
def test_the_built_command_loads_no_library_from_the_current_folder(program, tmp_path):
    for library in re.findall(r"(lib\S+) =>", run("ldd", BUILD / "bin" / program)):
        (tmp_path / library).write_text("This is no library, and loading it fails.")
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", run(BUILD / "bin" / program, "--version", cwd=tmp_path))


@pytest.mark.parametrize("program", PROGRAMS, ids=range(len(PROGRAMS)))
def test_the_manuals_programs_build_with_find_package(unpacked, tmp_path, program):
    (tmp_path / "main.cpp").write_text(program)
    linking = re.search(r"```cmake\n(find_package.*?)```", MANUAL, re.DOTALL)[1]
    start = "cmake_minimum_required(VERSION 3.22)\nproject(mine CXX)\nadd_executable(mine main.cpp)\n"
    (tmp_path / "CMakeLists.txt").write_text(start + linking)
    run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={unpacked}", cwd=tmp_path)
    run("cmake", "--build", "out", cwd=tmp_path)
    run(tmp_path / "out/mine")


def test_the_client_installs_from_git_and_runs_an_exchange(unpacked, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "clients/python", source / "clients/python")
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "A copy"],
    ):
        run("git", *step, cwd=source)
    run(sys.executable, "-m", "venv", tmp_path / "env")
    run(tmp_path / "env/bin/pip", "install", "--quiet", f"git+file://{source}#subdirectory=clients/python")
    assert list(tmp_path.glob("env/lib/*/site-packages/warpside/py.typed"))

    serve = [
        unpacked / "bin/warpside",
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--metrics-listen",
        "",
        "--params",
        "ctidh-511",
    ]
    with running(serve) as server:
        code = f"""import warpside
client = warpside.Client({server.address!r})
key, peer = bytes.fromhex({CASES[0]["private"]!r}), bytes.fromhex({CASES[0]["peer"]!r})
print(client.derive("ctidh-511", key, peer)[0].hex())"""
        assert run(tmp_path / "env/bin/python", "-I", "-c", code).strip() == CASES[0]["shared"]

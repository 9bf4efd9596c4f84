"""The git URL and the wheel, each installed into a fresh virtual environment outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from conftest import ROOT
from tools import run

EXCHANGE = """import highctidh, warpside
engine, ctidh = warpside.Engine(), highctidh.ctidh(511)
(ours,), theirs = engine.generate("ctidh-511", 1), ctidh.generate_secret_key()
(secret,) = engine.derive("ctidh-511", ours.private, theirs.derive_public_key(), shake256=True)
assert secret == ctidh.dh(theirs, ctidh.public_key_from_bytes(ours.public))
print(open("/proc/self/maps").read())
assert warpside.Client"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("wheel")


@pytest.fixture(scope="module")
def source(folder):
    """A repository of the working tree's files."""
    source = folder / "source"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "A copy"]):
        run("git", *step, cwd=source)
    return source


@pytest.fixture(scope="module")
def environment(folder):
    """With ccache, the second build compiles nothing: its sources lie at the same relative paths."""
    settings = {"SKBUILD_CMAKE_ARGS": "-DWARPSIDE_TOWERS=p434", "SKBUILD_BUILD_DIR": "build/cmake"}
    if shutil.which("ccache"):
        settings |= {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CCACHE_BASEDIR": str(folder)}
    own = {name: value for name, value in os.environ.items() if not name.startswith(("WARPSIDE_", "MAKE"))}
    return own | settings | {"TMPDIR": str(folder)}


def libraries_of_an_exchange(package, home, environment):
    run(sys.executable, "-m", "venv", home)
    run(home / "bin/pip", "install", "--quiet", package, "highctidh", env=environment)
    maps = run(home / "bin/python", "-I", "-c", EXCHANGE, cwd=home, env=environment)
    return set(re.findall(r"/\S+/lib(?:warpside|sodium)\S+", maps))


def test_the_git_url(source, environment, tmp_path):
    libraries = libraries_of_an_exchange(f"git+file://{source}", tmp_path, environment)
    assert str(next(tmp_path.glob("lib/*/site-packages/warpside/libwarpside.so"))) in libraries


def test_the_wheel_serves_every_python_and_brings_its_libraries(source, environment, tmp_path):
    run("make", "wheel", cwd=source, env=environment)
    (wheel,) = (source / "build/wheel").iterdir()
    assert "-py3-none-manylinux_" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        assert "warpside/py.typed" in archive.namelist()
        licences = {name.split("/")[2] for name in archive.namelist() if ".dist-info/licenses/" in name}
        assert licences >= {"LICENSE", "libsodium", "nlohmann-json", "openssl"}
        assert all(name.startswith("warpside") for name in archive.namelist())
    libraries = libraries_of_an_exchange(wheel, tmp_path, environment)
    assert [library.startswith(str(tmp_path)) for library in libraries] == [True, True]


def test_a_missing_library_is_named_with_its_package(source, tmp_path):
    done = subprocess.run(
        ["cmake", "-S", source, "-B", tmp_path, "-DSKBUILD=2"],
        env=os.environ | {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert "cannot be built without libsodium" in done.stderr
    assert "libsodium-dev" in done.stderr

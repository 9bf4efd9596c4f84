"""The installed library, as a C program and a foreign language see it."""

import ctypes
import hashlib
import io
import os
import re
import subprocess

import highctidh
import pytest

from conftest import BUILD, ROOT
from tools import run

EXAMPLE = ROOT / "examples/exchange.c"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def library(prefix):
    (path,) = prefix.glob("lib*/**/libwarpside.so")
    return path


def built_with_pkg_config(folder, library):
    env = os.environ | {"PKG_CONFIG_PATH": str(library.parent / "pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", "warpside", env=env).split()
    strict = ["-std=gnu99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    run("cc", *strict, EXAMPLE, *flags, f"-Wl,-rpath,{library.parent}", "-o", folder / "exchange")


def built_with_cmake(folder, library):
    (folder / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.22)
        project(mine C)
        find_package(warpside REQUIRED)
        add_executable(exchange "{EXAMPLE}")
        target_link_libraries(exchange PRIVATE warpside::warpside)"""
    )
    run("cmake", "-G", "Ninja", ".", f"-Dwarpside_DIR={library.parent}/cmake/warpside", cwd=folder)
    run("cmake", "--build", folder)


@pytest.mark.parametrize("build", [built_with_pkg_config, built_with_cmake])
def test_the_example_exchanges_keys_with_highctidh(build, library, tmp_path):
    build(tmp_path, library)
    ctidh = highctidh.ctidh(1024)
    private = ctidh.generate_secret_key()
    public, secret = run(tmp_path / "exchange", bytes(private.derive_public_key()).hex()).split()
    assert bytes(ctidh.blind(private, ctidh.public_key_from_hex(public))).hex() == secret

    refused = subprocess.run([tmp_path / "exchange", "01" + "00" * 127], capture_output=True, text=True)
    assert (refused.returncode, refused.stderr) == (1, "exchange: the curve is ordinary, not supersingular\n")


def test_it_exports_the_names_of_its_headers_and_no_others(prefix, library):
    listing = run("nm", "--dynamic", "--defined-only", "--demangle", library)
    exported = {re.split(r"[(\[]", line.split(maxsplit=2)[2])[0] for line in listing.splitlines()}
    of_c = set(re.findall(r"\b(warpside_\w+)\(", (prefix / "include/warpside.h").read_text()))
    assert {name for name in exported if "::" not in name} == of_c

    headers = "".join(path.read_text() for path in prefix.glob("include/warpside/*.h"))
    words = set(re.findall(r"\w+", re.sub("//.*", "", headers))) - {"Impl"} | {"typeinfo", "vtable"}
    assert [name for name in exported - of_c if not set(re.findall(r"\w+", name)) <= words] == []
    functions = re.findall(r"^(?!inline|using|template)\w[\w:<>]* (\w+)\(", headers, flags=re.MULTILINE)
    assert len(functions) > 10
    assert {f"warpside::{name}" for name in functions} <= exported


class Buffer(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("count", ctypes.c_size_t), ("size", ctypes.c_size_t))


def key_from(library, stream, size, length):
    @ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
    def read(_, to, count):
        ctypes.memmove(to, stream.read(count), count)
        return True

    key = ctypes.create_string_buffer(length)
    draw = ctypes.CDLL(library).warpside_private_keys_from_stream
    assert draw(f"ctidh-{size}".encode(), read, None, Buffer(ctypes.addressof(key), 1, length), None) == 0
    return key.raw


@pytest.mark.parametrize("size", [511, 512, 1024, 2048])
@pytest.mark.parametrize("has_ties", [False, True])
def test_keys_from_a_stream_are_highctidhs(library, size, has_ties):
    data = bytearray(hashlib.shake_256(bytes([has_ties])).digest(1 << 21))
    if has_ties:  # Each word is then one of 256, as far as the order goes.
        data[1::4] = data[2::4] = bytes(len(data) // 4)
        data[0::4] = bytes(byte & 1 for byte in data[0::4])
    ours, theirs = io.BytesIO(data), io.BytesIO(data)

    def fill(buffer, _):
        buffer[:] = theirs.read(len(buffer))

    for _ in range(10):
        expected = bytes(highctidh.ctidh(size).generate_secret_key(rng=fill))
        assert key_from(library, ours, size, len(expected)) == expected
        assert ours.tell() == theirs.tell()

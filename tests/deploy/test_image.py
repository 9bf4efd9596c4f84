"""The steps of the Dockerfile's first stage, without a container engine."""

import os
import shutil

from conftest import BUILD, CASES, ROOT, column, import_key
from servers import flags, running
from tools import run
from warpside import Client, HeldKey


def test_the_images_program_builds_and_serves(authority, tmp_path):
    tools, out = BUILD / "image/tools", BUILD / "image/out"
    if not tools.exists():
        run("micromamba", "create", "-q", "-y", "-p", tools, "-f", ROOT / "deploy/image/environment.yml")
    shutil.rmtree(out, ignore_errors=True)
    run("micromamba", "run", "-p", tools, ROOT / "deploy/image/build", BUILD / "image/build", out)

    moved = shutil.copytree(out, tmp_path / "moved")
    libraries = [line.split() for line in run("ldd", moved / "bin/warpside").splitlines() if "=>" in line]
    outside = {name.split(".so")[0] for name, _, path, *_ in libraries if not path.startswith(str(moved))}
    assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libresolv"}
    assert any(name.startswith("libcudart") for name, *_ in libraries)

    import_key(tmp_path / "main.key", CASES[0], "uri:spiffe://example/client")
    serve = [
        moved / "bin/warpside",
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--metrics-listen",
        "127.0.0.1:0",
        "--keys",
        tmp_path,
    ]
    tls = authority.issue("client", "URI:spiffe://example/client")
    with (
        running([*serve, *flags(authority.for_server())], {"PATH": os.defpath}) as server,
        Client(server.address, tls=tls) as client,
    ):
        assert client.derive("", HeldKey("main"), column(CASES[:1], "peer"))[0].hex() == CASES[0]["shared"]

"""The Go modules, against the installed package, servers with mutual TLS, and highctidh."""

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import highctidh
import pytest

from conftest import BUILD, CASES, ROOT, import_key, serving
from servers import Authority, flags
from tools import run

MODULE = ROOT / "clients/go"
DEBIANS_PACKAGES = Path("/usr/share/gocode")
CTIDH = highctidh.ctidh(511)
# From the separate implementation that computed tests/data/vectors.json.
WIDE = {
    "set": "csidh-512",
    "vector": [130, -128] + [0] * 72,
    "curve": "8b41d622b3e5d0d6235e8a086f3c2cf13e23b5cf012a6ce93b50bc59a3a2a483"
    "3e9d100f3a21530a640071cfbd4d45a56f2bfee29d78a5154f65321faa5de304",
}

pytestmark = pytest.mark.skipif(not shutil.which("go"), reason="Go is missing: scripts/install-packages go")
needs_grpc = pytest.mark.skipif(
    not (DEBIANS_PACKAGES / "src/google.golang.org/grpc").exists(),
    reason="Debian's grpc-go is missing: scripts/install-packages go",
)


def drawn_by_highctidh(bits):
    """Its Go binding passes a reader's bytes to the same function as `rng_bytes` does."""
    stream = io.BytesIO(hashlib.shake_256(b"stream %d" % bits).digest(1 << 17))

    def fill(buffer, _):
        buffer[:] = stream.read(len(buffer))

    keys = [bytes(highctidh.ctidh(bits).generate_secret_key(rng_bytes=fill)).hex() for _ in range(3)]
    return {"stream": stream.getvalue().hex(), "used": stream.tell(), "keys": keys}


def hashed_by_highctidh(public):
    """The secret of the first case's key."""
    private = CTIDH.private_key_from_hex(CASES[0]["private"])
    return CTIDH.dh(private, CTIDH.public_key_from_hex(public)).hex()


@pytest.fixture(scope="module")
def fixtures(tmp_path_factory):
    """The folder that clients/go/internal/suite reads."""
    folder = tmp_path_factory.mktemp("fixtures")
    for path in (ROOT / "tests/data").glob("*.json"):
        shutil.copy(path, folder)
    for name, value in {
        "wide": WIDE,
        "streams": {f"ctidh-{bits}": drawn_by_highctidh(bits) for bits in (511, 512, 1024, 2048)},
        "highctidh": CASES[0] | {"hashed": hashed_by_highctidh(CASES[0]["peer"])},
    }.items():
        (folder / f"{name}.json").write_text(json.dumps(value))
    return folder


@pytest.fixture(scope="module")
def go(tmp_path_factory, fixtures):
    """Runs the go command, offline. Debian's gRPC is no module, so packages are found by GOPATH."""
    prefix = tmp_path_factory.mktemp("go")
    run("cmake", "--install", BUILD, "--prefix", prefix)
    (description,) = prefix.rglob("warpside.pc")
    shutil.copytree(MODULE, prefix / "src/warpside")
    settings = {
        "PKG_CONFIG_PATH": str(description.parent),
        "LD_LIBRARY_PATH": str(description.parents[1]),
        "GOPATH": f"{prefix}:{DEBIANS_PACKAGES}",
        "GO111MODULE": "off",
        "GOPROXY": "off",
        "GOFLAGS": "-buildvcs=false -ldflags=-w",
        "GOGC": "400",  # The compiler spends much of its time on garbage.
        "WARPSIDE_GO_FIXTURES": str(fixtures),
    }
    if re.search(r"go1\.(19|20)\b", run("go", "version")):  # Later ones need another build of the runtime.
        settings["GODEBUG"] = "cgocheck=2"

    def command(*arguments, cwd=prefix, **more):
        done = subprocess.run(
            ["go", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | settings | more,
            text=True,
            capture_output=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return command


def passes(go, *packages, **more):
    output = go("test", "-v", "-count=1", "-vet=off", "-timeout=600s", *packages, **more)
    assert "--- PASS" in output
    assert "--- SKIP" not in output


def check_exchange(path):
    """Go made a key pair, and derived a secret with the first case's public key."""
    made = json.loads(path.read_text())
    assert bytes(CTIDH.private_key_from_hex(made["Private"]).derive_public_key()).hex() == made["Public"]
    assert hashed_by_highctidh(made["Public"]) == made["Hashed"]


def test_the_engine_and_the_nike_scheme(go, fixtures):
    passes(go, "warpside/engine", "warpside/nike")
    check_exchange(fixtures / "engine.out")


@needs_grpc
def test_the_client(go, fixtures, authority, tmp_path, tmp_path_factory):
    other = Authority(tmp_path_factory.mktemp("tls"), "other")
    import_key(tmp_path / "main.key", CASES[0], "cn:client")
    options = ["--threads", 1, "--keys", tmp_path, *flags(authority.for_server())]
    clients = {
        "client": authority.issue("client"),
        "outsider": authority.issue("outsider"),
        "stranger": other.issue("client", trusting=authority),
        "distrustful": authority.issue("client", trusting=other),
    }
    with (
        serving(*options, sets="ctidh-511,csidh-512,p434") as roomy,
        serving(*options, "--max-queue", 8) as cramped,
    ):
        described = {name: {"cert": tls.cert, "key": tls.key, "ca": tls.ca} for name, tls in clients.items()}
        described |= {"roomy": roomy.address, "cramped": cramped.address}
        (fixtures / "servers.json").write_text(json.dumps(described, default=str))
        passes(go, "warpside/client")
        assert cramped.metric('warpside_calls_total{method="DeriveSharedSecrets",outcome="queue_full"') > 0
    check_exchange(fixtures / "client.out")


def test_the_example_runs_as_a_module_of_its_own(go, tmp_path):
    """From a copy, since Go's cache would keep an earlier run's prefix for the same folder."""
    for folder in ("clients/go", "examples/go"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    assert go("run", ".", cwd=tmp_path / "examples/go", GO111MODULE="on") == "both sides share 128 bytes\n"


def test_the_benchmark_prints_a_time_for_each_repeat(go):
    times = go("run", ROOT / "bench/bindings/derive.go", "ctidh-511", 3, 2, "goroutines")
    assert re.fullmatch(r"(\d+\.\d+\n){2}", times)


@needs_grpc
def test_neither_side_needs_what_the_other_does(go):
    assert "grpc" not in go("list", "-deps", "warpside/nike")
    assert "warpside/engine" not in go("list", "-deps", "warpside/client")


@needs_grpc
def test_gofmt_and_vet_find_nothing(go):
    assert run("gofmt", "-l", MODULE, ROOT / "examples", ROOT / "bench") == ""
    go("vet", "warpside/...")


@pytest.mark.skipif(not shutil.which("protoc-gen-go-grpc"), reason="protoc-gen-go-grpc is missing")
def test_the_generated_code_is_that_of_the_schema(tmp_path):
    def code(folder):
        """Without the lines that give the generators' versions."""
        return {
            path.name: re.sub(r"(?m)^// (\t|- )protoc.*\n", "", path.read_text())
            for path in (folder / "client/warpsidev1").iterdir()
        }

    version = run("protoc-gen-go", "--version").strip()
    if version not in (MODULE / "client/warpsidev1/warpside.pb.go").read_text():
        pytest.skip(f"the code is not from {version}")
    outputs = [f"--{plugin}_out=module=warpside:{tmp_path}" for plugin in ("go", "go-grpc")]
    run("protoc", "-I", ROOT / "proto", *outputs, *(ROOT / "proto/warpside/v1").glob("*.proto"))
    assert code(tmp_path) == code(MODULE), "run `make go-stubs`"

"""The command line, in process and through a server."""

import hashlib
import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BUILD, PROGRAM, VECTORS, derive_lines, nibbles, warpside, write

SET = ["--params", "ctidh-511"]
CASES = VECTORS["ctidh-511"]["exchanges"]
SHARED = [case["shared"] for case in CASES]
CSIDH = VECTORS["csidh-512"]


def test_params_lists_every_set(where):
    names = {line.split()[0] for line in warpside("params", *where).lines}
    assert names >= set(VECTORS)


def test_known_answers(where):
    assert warpside("derive", *SET, *where, stdin=derive_lines(CASES)).lines == SHARED
    keys = "\n".join(case["private"] for case in CASES)
    assert warpside("pubkey", *SET, *where, stdin=keys).lines == [case["public"] for case in CASES]


def test_generated_keys_are_distinct_pairs(where):
    pairs = dict(map(str.split, warpside("keygen", *SET, *where, "--count", "010").lines))
    assert len(pairs) == 10
    assert warpside("pubkey", *SET, stdin="\n".join(pairs)).lines == list(pairs.values())


def test_verdicts(where):
    keys = [case["public"] for case in CSIDH["valid_public"] + CSIDH["invalid_public"]]
    lines = warpside(
        "validate", "--params", "csidh-512", *where, stdin="\n".join([*keys, "zz"]), status=1
    ).lines
    assert [line.split(":")[0] for line in lines] == ["valid"] * 3 + ["invalid"] * (len(keys) - 3) + ["error"]


def test_a_bad_line_fails_alone_and_is_not_quoted(where):
    key, peer = CASES[0]["private"], CASES[0]["peer"]
    causes = {
        key: "the peer's key is missing",
        f"{key} {peer} 00": "too many values",
        f"{key}0 {peer}": "the private key is not hex",
        f"0x{key} {peer}": "the private key is not hex",
        f"{key} {peer[:9]}\0{peer[10:]}": "the peer's key is not hex",
        f"{key}00 {peer}": "has 75 bytes, and needs 74",
        f"7f{key[2:]} {peer}": "outside the key space",
        f"{'00' * 74} {peer}": "all zeros",
        f"{key}\r{peer}": "carriage return",
        f"{key} {'00' * 64}": "base curve",
        f"{key} {'ff' * 64}": "not canonical",
        f"{key} 01{'00' * 63}": "ordinary",
        f"{key} {peer}{' ' * 3_000_000}": "longer than 8192 bytes",
    }
    stdin = "".join(f"{line}\n{key} {peer}\n" for line in causes)
    lines = warpside("derive", *SET, *where, stdin=stdin, status=1).lines
    assert lines[1::2] == [SHARED[0]] * len(causes)
    for line, cause in zip(lines[::2], causes.values(), strict=True):
        assert line.startswith("error: ")
        assert cause in line
        assert key[2:18] not in line


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n\r"),
        lambda text: "\ufeff" + text.upper().rstrip(),
        lambda text: "\n \n" + text.replace(" ", " \t ").replace("\n", " \n\n  "),
    ],
)
def test_files_as_people_save_them(resave):
    assert warpside("derive", *SET, stdin=resave(derive_lines(CASES))).lines == SHARED


def test_a_stray_carriage_return_in_the_first_line_shifts_nothing():
    lines = warpside("derive", *SET, stdin=derive_lines(CASES[:3]).replace(" ", "\r", 1), status=1).lines
    assert lines == ["error: the line has a carriage return between its values", *SHARED[1:3]]


def test_a_long_stream_stays_in_order(where):
    # More than the reader's buffer and many windows, with a line that needs no computing in between.
    keys = [CASES[0]["peer"] if i % 97 == 0 else "ab" * (i % 63 + 1) for i in range(20_000)]
    lines = warpside("validate", *SET, *where, stdin="\n".join(keys), status=1).lines
    assert lines == [
        "valid" if len(key) == 128 else f"invalid: the curve has {len(key) // 2} bytes, and needs 64"
        for key in keys
    ]


def test_a_line_is_answered_before_the_next_is_written():
    with subprocess.Popen(
        [PROGRAM, "derive", *SET], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for case in CASES[:2]:
            print(case["private"], case["peer"], file=process.stdin, flush=True)
            assert process.stdout.readline().strip() == case["shared"]


def test_one_key_or_one_peer_for_every_line(where, tmp_path):
    same_peer = CASES[4:]
    keys = "\n".join(case["private"] for case in same_peer)
    assert warpside("derive", *SET, *where, "--peer", same_peer[0]["peer"], stdin=keys).lines == SHARED[4:]

    write(tmp_path / "key", CASES[0]["private"] + "\r\n")
    options = ["--private-key-file", tmp_path / "key", "--shake256"]
    hashed = hashlib.shake_256(bytes.fromhex(SHARED[0])).hexdigest(64)
    assert warpside("derive", *SET, *where, *options, stdin=f"{CASES[0]['peer']}\n" * 3).lines == [hashed] * 3


@pytest.mark.parametrize(
    "command", [["act", "--bound", "5"], ["act", "--bound", ",".join("5" * 74)], ["act-public-vartime"]]
)
def test_raw_actions(where, command):
    case = CSIDH["exchanges"][0]
    vector = nibbles(case["private"])
    plain = ",".join(map(str, vector))
    stdin = f"{plain}\n{vector} {case['peer']}\n{plain},1\n1,2.5\n1,32768\n"
    lines = warpside(*command, "--params", "csidh-512", *where, stdin=stdin, status=1).lines
    assert lines[:2] == [case["public"], case["shared"]]
    assert "has 75 exponents" in lines[2]
    assert all("exponent 2 is not an integer" in line for line in lines[3:])


def test_conversions():
    def convert(kind, to, lines, status=0):
        options = ["--params", "csidh-512", "--kind", kind, "--to", to]
        return warpside("convert", *options, stdin="\n".join(lines), status=status).lines

    key = CSIDH["exchanges"][0]["private"]
    exponents = ",".join(map(str, nibbles(key)))
    assert convert("private-key", "integers", [key]) == [exponents]
    assert convert("private-key", "hex", [exponents]) == [key]
    curves = [case["public"] for case in CSIDH["valid_public"]]
    integers = convert("curve", "integers", curves)
    assert integers[:2] == ["0", "6"]
    assert convert("curve", "hex", integers) == curves
    assert all(
        line.startswith("error: ") for line in convert("curve", "hex", ["-6", "9" * 154, "9" * 900], status=1)
    )


@pytest.mark.parametrize(
    "operation", ["keygen", "pubkey", "validate", "derive", "act-public-vartime", "twist"]
)
def test_bench_checks_its_results(operation):
    report = json.loads(warpside("bench", *SET, "--jobs", 3, "--json", "--operation", operation).lines[0])
    assert (report["jobs"], report["operation"]) == (3, operation)
    assert report["checked"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["derive"], "--params is required"),
        (["derive", "--params", "sike"], "the sets are csidh-512"),
        (["keygen", *SET, "--count", "-1"], "not a whole number"),
        (["act", *SET, "--bound", "32768"], "from 0 to 32767"),
        (["act", *SET, "--bound", "1,2"], "there are 2 bounds"),
        (["derive", *SET, "--private-key-file", "/no/such/file"], "cannot open"),
        (["convert", *SET, "--kind", "curve"], "--to, --from or --to-params is required"),
        (["convert", *SET, "--kind", "curve", "--to-params", "ctidh-1024"], "different primes"),
        (["convert", *SET, "--kind", "private-key", "--to", "reversed"], "a form of curves"),
        (["params", "--params", "sike"], "the sets are csidh-512"),
        (["derive", *SET, "--peer", "xy"], "--peer is not hex"),
    ],
)
def test_a_command_that_cannot_run_says_why(arguments, cause):
    assert cause in warpside(*arguments, status=2).errors


def test_only_a_command_that_needs_grpc_loads_it(server, tmp_path):
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
    assert not any(name in libraries for name in ("grpc", "protobuf", "absl", "prometheus"))

    def run(program, *arguments):
        return subprocess.run([program, "params", *arguments], capture_output=True, text=True)

    (tmp_path / "link").symlink_to(PROGRAM)
    assert run(tmp_path / "link", "--server", server.address).returncode == 0
    (tmp_path / "bin").mkdir()
    (tmp_path / "lib").symlink_to(BUILD.resolve() / "lib")
    alone = shutil.copy(PROGRAM, tmp_path / "bin")
    assert run(alone).returncode == 0
    failed = run(alone, "--server", server.address)
    assert (failed.returncode, "warpside-grpc, which cannot be run" in failed.stderr) == (2, True)
    assert Path(f"/proc/{server.process.pid}/comm").read_text() == "warpside\n"


def test_a_full_disk_is_an_error():
    failed = warpside("keygen", *SET, under=["sh", "-c", 'exec "$0" "$@" >/dev/full'], status=2)
    assert "cannot write to standard output" in failed.errors


def test_progress_goes_to_a_terminal_only():
    arguments = ["keygen", "--params", "csidh-512", "--backend", "portable", "--threads", "1", "--count", "6"]
    assert warpside(*arguments).errors == ""
    reader, terminal = pty.openpty()
    subprocess.run([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.write(terminal, b".")
    assert b"keygen: 6 of 6 jobs" in os.read(reader, 4096)

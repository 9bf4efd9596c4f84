"""Where keys and secrets must not end up: open files, error messages, broken lines, old memory and swap."""

import array
import fcntl
import os
import re
import signal
import stat
import subprocess
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conftest import CASES, IS_SANITIZED, PROGRAM, column, derive_lines, key_text, serving, warpside, write
from servers import eventually
from warpside import Client, HeldKey

SET = ["--params", "ctidh-511"]
CASE = CASES[0]
KEY = CASE["private"]
without_sanitizer = pytest.mark.skipif(
    IS_SANITIZED, reason="AddressSanitizer maps terabytes, and locks nothing"
)


def memory_of(pid):
    """Each mapping that the process can write to, and whether it is locked."""
    try:
        memory = Path(f"/proc/{pid}/mem").open("rb", buffering=0)  # noqa: SIM115
        maps = Path(f"/proc/{pid}/smaps").read_text()
    except PermissionError:
        pytest.skip("only a process with CAP_SYS_PTRACE may read the command's memory")
    with memory:
        for start, end, marks in re.findall(r"^(\w+)-(\w+) rw.*?^VmFlags:(.*?)$", maps, re.M | re.S):
            yield (
                os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16)),
                "lo" in marks.split(),
            )


@pytest.mark.parametrize(
    ("arguments", "line", "mode"),
    [
        (["keygen", *SET], "", 0o600),
        (["derive", *SET], derive_lines([CASE]), 0o600),
        (["act", *SET, "--bound", 0], ",".join("0" * 74), 0o600),
        (["convert", *SET, "--kind", "private-key", "--to", "integers"], KEY, 0o600),
        (["chain", "--field", "p434", "--degree", "2^4"], "- 0x1", 0o600),
        (["pubkey", *SET], KEY, 0o644),
    ],
)
def test_a_file_of_secrets_is_closed_to_others(arguments, line, mode, tmp_path):
    under = ["sh", "-c", 'umask 022; exec "$@" >"$0"', tmp_path / "out"]
    warpside(*arguments, stdin=line, under=under)
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == mode
    assert len((tmp_path / "out").read_text().splitlines()) == 1


def test_a_private_key_comes_from_a_private_file_or_a_pipe(tmp_path):
    write(tmp_path / "key", KEY, 0o644)
    derive = ["derive", *SET, "--private-key-file"]
    assert "open to every user" in warpside(*derive, tmp_path / "key", status=2).errors
    under = ["bash", "-c", '"$@" <(cat "$0")', tmp_path / "key"]
    assert warpside(*derive, stdin=CASE["peer"], under=under).lines == [CASE["shared"]]


def test_a_key_in_the_wrong_place_is_not_echoed(tmp_path):
    write(tmp_path / "bare", KEY)
    write(tmp_path / "main.key", key_text(CASE).partition("\n")[2].partition("\n")[2])
    for arguments, complaint in [
        (["derive", *SET, "--private-key-file", KEY], "takes a path and not a key"),
        (["serve", "--config", tmp_path / "bare"], "no setting"),
        (["serve", "--config", tmp_path / "main.key"], "no setting"),
        (["serve", "--config", KEY], "cannot open [hidden"),
        (["pubkey", *SET, KEY], "not expected"),
        (["pubkey", "--params", KEY], "unknown parameter set"),
    ]:
        errors = warpside(*arguments, status=2).errors
        assert complaint in errors
        assert KEY[:12] not in errors


def test_a_signal_leaves_only_whole_lines_on_a_pipe(tmp_path):
    (tmp_path / "keys").write_text(f"{KEY}\n" * 2000)
    command = [PROGRAM, "convert", *SET, "--kind", "private-key", "--to", "integers"]
    with (
        (tmp_path / "keys").open() as keys,
        subprocess.Popen(command, stdin=keys, stdout=subprocess.PIPE) as process,
    ):
        waiting = array.array("i", [0])
        eventually(lambda: fcntl.ioctl(process.stdout, termios.FIONREAD, waiting) or waiting[0] > 60_000)
        process.kill()
        process.wait()
        lines = process.stdout.read().splitlines(keepends=True)
    assert len(set(lines)) == 1
    assert 100 < len(lines) < 2000


@without_sanitizer
def test_a_line_is_wiped_once_it_is_answered():
    with subprocess.Popen(
        [PROGRAM, "derive", *SET], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        print(derive_lines([CASE]) + "unfinished line", end="", file=process.stdin, flush=True)
        assert process.stdout.readline().strip() == CASE["shared"]

        def holds(part):
            return any(part in pages for pages, _ in memory_of(process.pid))

        assert holds(b"unfinished line"), "the search does find what is there"
        # A freed block loses its first bytes to the allocator.
        for name in ("private", "peer", "shared"):
            for form in (CASE[name].encode()[64:], bytes.fromhex(CASE[name])[32:]):
                eventually(lambda form=form: not holds(form), 20)


@without_sanitizer
def test_every_copy_of_a_held_key_is_locked(tmp_path):
    write(tmp_path / "main.key", key_text(CASE, "allow anonymous"))
    raw = bytes.fromhex(KEY)
    as_in_a_job = bytes(e if e < 128 else 128 + 256 - e for e in raw)
    options = ["--keys", tmp_path, "--threads", 1, "--max-batch", 8]
    with (
        serving(*options) as server,
        Client(server.address, concurrency=64) as client,
        ThreadPoolExecutor() as pool,
    ):
        busy = pool.submit(client.derive, "", HeldKey("main"), column([CASE], "peer") * 256)
        seen = set()
        while not busy.done():
            server.process.send_signal(signal.SIGSTOP)
            os.waitid(os.P_PID, server.process.pid, os.WSTOPPED)
            try:
                for pages, is_locked in memory_of(server.process.pid):
                    found = {form for form in (raw, as_in_a_job, KEY.encode()) if form[-40:] in pages}
                    assert is_locked or not found
                    seen |= found
            finally:
                server.process.send_signal(signal.SIGCONT)
            if seen >= {raw, as_in_a_job}:
                break
            time.sleep(0.02)
        assert seen >= {raw, as_in_a_job}, "the search does find what is there"
        assert {secret.hex() for secret in busy.result()} == {CASE["shared"]}


@without_sanitizer
def test_keys_that_cannot_be_locked_are_held_only_without_swap(tmp_path, namespaces):
    write(tmp_path / "main.key", key_text(CASE, "allow anonymous"))
    # In its own mounts, the server sees this list of swap devices, and no control group.
    script = (
        'mount --bind "$0" /proc/swaps && mount -t tmpfs none /sys/fs/cgroup && ulimit -l 64 && exec "$@"'
    )
    under = [*namespaces, "--mount", "sh", "-c", script, tmp_path / "swaps"]
    (tmp_path / "swaps").write_text("Filename Type Size Used Priority\n/swap file 8 0 -2\n")
    serve = ["serve", *SET, "--listen", "127.0.0.1:0", "--keys", tmp_path]
    assert "cannot keep keys out of swap" in warpside(*serve, under=under, status=2, seconds=60).errors
    (tmp_path / "swaps").write_text("Filename Type Size Used Priority\n")
    with serving("--keys", tmp_path, under=under) as server, Client(server.address) as client:
        assert client.derive("", HeldKey("main"), column([CASE], "peer"))[0].hex() == CASE["shared"]

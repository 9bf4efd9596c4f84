"""What only the in-process Engine does."""

import hashlib
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import highctidh
import pytest

from client_forms import ENVIRONMENT, new_engine
from conftest import CASES, column
from servers import eventually
from tools import run
from warpside import CallError, HeldKey, _progress

SET = "ctidh-511"
KEYS, PEERS, SHARED = (column(CASES, name) for name in ("private", "peer", "shared"))
HOURS_OF_WORK = ("derandomized-2048", 20_000)
SECONDS_TO_HANG = 120


def python(code, **environment):
    return run(sys.executable, "-B", "-c", code, env=ENVIRONMENT | environment, timeout=SECONDS_TO_HANG)


@pytest.fixture
def engine():
    with new_engine(threads=1) as started:
        yield started


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def watch(monkeypatch):
    """Replaces standard error, and shows a bar as soon as a call has had to wait."""

    def watch(stream):
        monkeypatch.setattr(_progress, "SECONDS_BEFORE_A_BAR", 0)
        monkeypatch.setattr(sys, "stderr", stream)
        return stream

    return watch


@pytest.fixture
def press_ctrl_c():
    """A process that a script started in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_ends_long_work_and_leaves_the_engine_usable(engine, watch, press_ctrl_c):
    terminal = watch(Terminal())
    presser = threading.Thread(target=lambda: eventually(terminal.getvalue) and press_ctrl_c())
    presser.start()
    with pytest.raises(KeyboardInterrupt):
        engine.generate(*HOURS_OF_WORK)
    presser.join()
    assert "generate" in terminal.getvalue()
    assert "/20000" in terminal.getvalue()
    assert list(engine.derive(SET, KEYS[0], PEERS[0])) == SHARED[:1]


def test_closing_ends_the_calls_of_other_threads(engine, watch):
    terminal = watch(Terminal())
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(engine.generate, *HOURS_OF_WORK)
        eventually(terminal.getvalue)
        engine.close()
        with pytest.raises(CallError, match="CANCELLED: the engine is closed"):
            waiting.result()
    with pytest.raises(CallError, match="the engine is closed"):
        engine.validate(SET, PEERS)


@pytest.mark.parametrize(
    ("stream", "is_notebook", "is_wanted", "is_shown"),
    [(io.StringIO, False, True, False), (io.StringIO, True, True, True), (Terminal, False, False, False)],
)
def test_a_bar_needs_a_watcher_and_can_be_turned_off(
    watch, monkeypatch, stream, is_notebook, is_wanted, is_shown
):
    monkeypatch.setattr("warpside._engine.MILLISECONDS_BETWEEN_CHECKS", 0)
    if is_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", object())
    output = watch(stream())
    new_engine(progress=is_wanted).generate(SET, 2)
    assert bool(output.getvalue()) == is_shown


def test_a_timeout_ends_a_method():
    with pytest.raises(CallError, match=r"DEADLINE_EXCEEDED|RESOURCE_EXHAUSTED"):
        new_engine(threads=1, timeout=0.01).generate(*HOURS_OF_WORK)
    assert new_engine(timeout=float("inf")).validate(SET, PEERS[0]) == [True]


def test_threads_share_an_engine(engine):
    with ThreadPoolExecutor(len(KEYS)) as pool:
        assert list(pool.map(lambda key, peer: engine.derive(SET, key, peer)[0], KEYS, PEERS)) == SHARED


def test_a_dropped_engine_ends_its_threads():
    before = set(Path("/proc/self/task").iterdir())
    engine = new_engine(backend="portable", threads=3)
    assert engine.backend == "portable (3 threads)"
    started = set(Path("/proc/self/task").iterdir()) - before
    assert len(started) >= 3
    del engine
    eventually(lambda: not any(thread.exists() for thread in started))


def test_what_an_engine_cannot_do_is_named(engine):
    with pytest.raises(CallError, match="unknown back end"):
        new_engine(backend="tpu")
    with pytest.raises(ValueError, match="threads"):
        new_engine(threads=1 << 32)
    with pytest.raises(CallError, match="holds no keys"):
        engine.derive(SET, HeldKey("main"), PEERS)
    with pytest.raises(TypeError, match="another process"):
        pickle.dumps(engine)


def test_after_a_fork_the_old_engine_or_client_says_so_and_a_new_engine_works(server):
    lines = python(f"""import os, sys, warpside
engine, client = warpside.Engine(), warpside.Client({server.address!r})
assert engine.validate("{SET}", 0) == client.validate("{SET}", 0)
if os.fork() == 0:
    for old in (engine, client):
        try:
            old.validate("{SET}", 0)
        except warpside.CallError as error:
            print(error)
        old.close()
    print(warpside.Engine().validate("{SET}", 0), flush=True)
    os._exit(0)
os.wait()
print(engine.validate("{SET}", 0))""").splitlines()
    assert [line.startswith("UNAVAILABLE") and "fork" in line for line in lines[:2]] == [True, True]
    assert lines[2:] == ["[True]"] * 2


def test_a_process_may_exit_while_a_daemon_thread_computes():
    code = f"""import threading, warpside
engine = warpside.Engine(threads=1)
threading.Thread(target=engine.generate, args=("{SET}", 20_000), daemon=True).start()
print(len(engine.generate("{SET}", 1)))"""
    assert python(code) == "1\n"


def test_an_engine_imports_nothing_heavy():
    code = f"""import sys, warpside
try:
    warpside.Engine().validate("{SET}", 0)
    warpside.Engine().validate("sike", 0)
except warpside.CallError as error:
    print(error.code_name, *{{"grpc", "google", "numpy", "tqdm", "asyncio"}} & {{*sys.modules}})"""
    assert python(code) == "NOT_FOUND\n"


@pytest.mark.parametrize(
    ("library", "release", "cause"),
    [
        ("/nowhere/libwarpside.so", None, "WARPSIDE_LIBRARY names that file"),
        ("libm.so.6", None, "has no warpside_version"),
        ("", "99.0", "This install of warpside is the client alone"),
        (ENVIRONMENT["WARPSIDE_LIBRARY"], "99.0", "needs libwarpside 99.0"),
    ],
)
def test_a_missing_or_wrong_library_is_explained(library, release, cause):
    code = f"""import warpside
warpside._library.RELEASE = {release!r} or warpside._library.RELEASE
warpside.Engine()"""
    environment = ENVIRONMENT | {"WARPSIDE_LIBRARY": library}
    errors = subprocess.run([sys.executable, "-B", "-c", code], env=environment, capture_output=True).stderr
    last_line = errors.decode().splitlines()[-1]
    assert last_line.startswith("OSError")
    assert cause in last_line


@pytest.mark.parametrize("size", [511, 512, 1024, 2048])
def test_keys_from_a_stream_equal_highctidhs(engine, size):
    randomness = hashlib.shake_256(b"a stream").digest(1 << 20)
    theirs, ours, trickle = (io.BytesIO(randomness) for _ in range(3))
    ctidh = highctidh.ctidh(size)
    keys = [
        bytes(ctidh.generate_secret_key(rng_bytes=lambda room, _: theirs.readinto(room))) for _ in range(2)
    ]
    assert list(engine.private_keys_from_stream(f"ctidh-{size}", ours, 2)) == keys
    assert ours.tell() == theirs.tell()
    assert engine.private_keys_from_stream(f"ctidh-{size}", lambda n: trickle.read(min(n, 7)))[0] == keys[0]


def test_a_faulty_stream_gives_no_key(engine):
    assert engine.private_keys_from_stream(SET, io.BytesIO(b"short")).errors[0].code == "RANDOM_FAILURE"
    for read, error in [
        (lambda n: 1 / 0, ZeroDivisionError),
        (lambda n: bytes(n + 1), ValueError),
        (int, TypeError),
    ]:
        with pytest.raises(error):
            engine.private_keys_from_stream(SET, read)
    with pytest.raises(TypeError, match="BytesIO"):
        engine.private_keys_from_stream(SET, b"a seed")


def test_ctrl_c_ends_the_wait_for_a_stream(engine, press_ctrl_c):
    caller_has_left = threading.Event()

    def stall(_):
        press_ctrl_c()
        caller_has_left.wait(SECONDS_TO_HANG)
        return b""

    with pytest.raises(KeyboardInterrupt):
        engine.private_keys_from_stream(SET, stall)
    caller_has_left.set()


def test_a_chain_that_finds_no_memory_for_its_scratch_leaves_the_engine_working():
    code = f"""import resource, warpside
engine = warpside.Engine(threads=1, backend="portable")
engine.chain("p257", 5, 1)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**20, resource.RLIM_INFINITY))
try:
    engine.chain("p257", 6548911, 1)
except warpside.CallError as error:
    print(error)
print(engine.derive("{SET}", {KEYS[0]}, {PEERS[0]})[0].hex())"""
    refusal, secret = python(code).splitlines()
    assert "no memory for the call's scratch" in refusal
    assert secret == SHARED[0].hex()

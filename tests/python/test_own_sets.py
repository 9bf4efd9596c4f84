"""Sets that are loaded from a file, through the command, the server and Python."""

import hashlib
import json
import math
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import plain_csidh
from client_forms import LIBRARY, new_engine
from conftest import BUILD, ROOT, VECTORS, derive_lines, serving, warpside, write
from test_recipes import blocks
from tools import run
from warpside import CallError, load_set

# Every later release must read this file, and give these bytes.
STORED = ROOT / "tests/data/own-set.json"
MINE = json.loads(blocks("An example", "docs/own-sets.md")[0])
SMALL_PRIMES = plain_csidh.odd_primes(3000)


@pytest.fixture(autouse=True)
def library(monkeypatch):
    monkeypatch.setenv("WARPSIDE_LIBRARY", str(LIBRARY))


def modulus(description):
    return (math.prod(description["primes"]) << description.get("twos", 2)) - 1


def saved(folder, description, name="set.json"):
    (folder / name).write_text(json.dumps(description))
    return folder / name


def random_field(generator, bits, twos):
    """p has exactly so many bits."""
    while True:
        primes = set()
        while (room := bits - (math.prod(primes) << twos).bit_length()) > 11:
            primes.add(generator.choice(SMALL_PRIMES[: max(40, bits // 4)]))
        for last in SMALL_PRIMES:
            field = {"primes": sorted(primes | {last}), "twos": twos}
            p = modulus(field)
            if last.bit_length() >= room and p.bit_length() == bits and plain_csidh.is_prime(p):
                return field


def backends():
    flags = Path("/proc/cpuinfo").read_text().split()
    return [
        "portable",
        *(name for name, flag in (("avx2", "avx2"), ("avx512", "avx512ifma")) if flag in flags),
    ]


# Each width is met from both sides, and so is the end of a word. Large powers of two make zero tiles.
@pytest.mark.parametrize(
    ("bits", "twos"),
    [
        (16, 2),
        (40, 30),
        (64, 3),
        (65, 2),
        (200, 130),
        (256, 7),
        (511, 3),
        (512, 2),
        (1000, 700),
        (1024, 3),
        (2049, 1800),
    ],
)
def test_a_random_prime_agrees_with_plain_integers(bits, twos):
    generator = random.Random(bits)
    field = random_field(generator, bits, twos)
    p, primes = modulus(field), field["primes"]
    used = generator.sample(range(len(primes)), min(3, len(primes)))
    bounds = [2 if i in used else 0 for i in range(len(primes))]
    name = load_set(field | {"name": f"random-{bits}", "group_bounds": bounds}).name
    size = 8 * math.ceil(bits / 64)
    keys = [[generator.choice((-1, 1)) * (bound // 2) for bound in bounds] for _ in range(2)]
    public = plain_csidh.act(p, primes, keys[0])
    shared = plain_csidh.act(p, primes, keys[1], public)
    encoded = [(a * 256**size % p).to_bytes(size, "little") for a in (public, shared)]
    ordinary = next(
        a
        for a in range(3, p)
        if (y := pow(4 * a + 10, (p + 1) // 4, p)) ** 2 % p == (4 * a + 10) % p
        and plain_csidh.Curve(a, p).times(p + 1, (2, y))
    )
    for backend in backends():
        with new_engine(backend=backend, threads=1) as engine:
            for jobs in (1, 8):  # A lone job has kernels of its own.
                assert list(engine.public_keys(name, np.int8(keys[:1] * jobs))) == encoded[:1] * jobs
                assert list(engine.act(name, keys[1], [public] * jobs, bound=bounds)) == encoded[1:] * jobs
            assert engine.validate(name, [public, ordinary, 2, -public % p]) == [True, False, False, True]


def test_degrees_up_to_the_limit():
    base = [3, 5, 7, 11, 13, 4099, 65521]
    twos = next(k for k in range(2, 200) if plain_csidh.is_prime(modulus({"primes": base, "twos": k})))
    description = {
        "name": "large-degrees",
        "primes": base,
        "twos": twos,
        "group_sizes": [5, 1, 1],
        "group_bounds": 1,
    }
    info = load_set(description | {"curves": "plain"})
    key = [0, 0, 1, 0, 0, -1, 1]
    with new_engine() as engine:
        (public,) = engine.public_keys(info.name, np.int8(key))
    assert int.from_bytes(public, "little") == plain_csidh.act(info.p, base, key)


@pytest.mark.parametrize("name", ["ctidh-511", "csidh-512", "simba-512-positive", "simba-512-dummy-free"])
def test_a_built_in_sets_file_under_another_name_has_its_bytes(name, tmp_path):
    copy = tmp_path / "copy.json"
    copy.write_bytes((ROOT / f"params/sets/{name}.json").read_bytes())
    cases = VECTORS[name]["exchanges"][:2]
    assert warpside("derive", "--params-file", copy, stdin=derive_lines(cases)).lines == [
        c["shared"] for c in cases
    ]


def test_a_stored_file_with_a_plan_keeps_its_bytes():
    description = json.loads(STORED.read_text())
    key = [1, -1, 0, 2, 0, 0, 0, -3, 0, 0, 0, 0, 1, -1]
    a = plain_csidh.act(p := modulus(description), description["primes"], key)
    done = warpside("pubkey", "--params-file", STORED, stdin=np.int8(key).tobytes().hex())
    assert done.lines == [(a * 2**64 % p).to_bytes(8, "little").hex()]


def test_the_manuals_example(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(BUILD.resolve() / "bin"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    text, commands, program = blocks("An example", "docs/own-sets.md")
    (tmp_path / "mine.json").write_text(text)
    alices, bobs = run("bash", "-euo", "pipefail", "-c", commands).split()
    assert alices == bobs and len(alices) == 16
    exec(program, {})


def test_the_listing_says_that_nobody_vouches(tmp_path):
    path = saved(tmp_path, MINE | {"security": "unbreakable"})
    assert re.match(
        r"mine +64 .*nobody has vouched for this set; its file says: unbreakable$",
        warpside("params", "--params-file", path).lines[-1],
    )
    details = json.loads(warpside("params", "--params-file", path, "--params", "mine", "--json").lines[0])
    assert (int(details["p"]), details["public_key_bytes"]) == (modulus(MINE), 8)


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "set.json"
    path.write_text(
        "\r\n" + json.dumps(MINE, indent="\t").replace("\n", " \r\n") + "\r\n\r\n", encoding="utf-8-sig"
    )
    assert (
        warpside("params", "--params-file", path).lines
        == warpside("params", "--params-file", saved(tmp_path, MINE, "b")).lines
    )


LEAVES = [3, 7, 17, 31]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"twos": MINE["twos"] + 1}, "is composite"),
        ({"twos": 4090}, "p has 41.. bits, and must be below 2\\^4095"),
        ({"twos": 1}, "from 2 to 4095"),
        ({"twos": 2.5}, "from 2 to 4095"),
        ({"twos": 10**30}, "from 2 to 4095"),
        ({"primes": [3, 5, 5, 7]}, "the prime 5 is repeated"),
        ({"primes": [3, 7, 5]}, "ascending, and 5 follows 7"),
        ({"primes": [3, 9]}, "9 is not prime"),
        ({"primes": [2, 3]}, "odd primes alone"),
        ({"primes": [3, 65537]}, "from 2 to 65535"),
        ({"primes": [-3]}, "from 2 to 65535"),
        ({"primes": []}, "is empty"),
        ({"primes": plain_csidh.odd_primes(4000)}, "there are 549 primes"),
        ({"primes": [3, 5], "twos": 2, "group_sizes": [2], "group_bounds": 1}, "too small to validate"),
        ({"primes": [3, 4099], "group_sizes": [2]}, "a group to itself"),
        ({"name": "ctidh-512"}, "taken by another set"),
        ({"name": "p434"}, "taken by another field"),
        ({"name": "Mine"}, "a letter from a to z"),
        ({"name": "a\nb"}, "printable"),
        ({"security": "\x1b[2J"}, "printable"),
        ({"field": "p512"}, 'either "field" or'),
        ({"group_size": [14]}, 'unknown key "group_size"'),
        ({"0123456789abcdef" * 4: 1}, "unknown key that is no word"),
        ({"group_sizes": [2, 3]}, "must sum to the 14 primes"),
        ({"group_bounds": [1, 2]}, "4 groups and 2 bounds"),
        ({"group_bounds": [1, 2, 3, 128]}, "from 0 to 127"),
        ({"group_bounds": 0}, "every bound is zero"),
        ({"group_bounds": 8, "private_key": "int4"}, "from 0 to 7"),
        ({"group_sizes": [14], "group_bounds": 127}, "under 2\\^63 keys"),
        ({"bounds": 1}, 'either "group_bounds" or'),
        ({"log2_keys": 100}, "below the 2\\^100 declared"),
        ({"variant": "fast"}, 'must be "signed" or'),
        ({"variant": "positive"}, "groups of several primes"),
        ({"plan": []}, 'no list of "rounds"'),
        ({"plan": {"rounds": [LEAVES[1:]]}}, "misses the leaf 3"),
        ({"plan": {"rounds": [[*LEAVES, 3]]}}, "a leaf twice"),
        ({"plan": {"rounds": [[*LEAVES, 5]]}}, "not the smallest prime of a group"),
        ({"plan": {"rounds": [[], LEAVES]}}, "is empty"),
        ({"plan": {"rounds": [LEAVES] * 129}}, "from 1 to 128 rounds"),
    ],
)
def test_a_wrong_set_is_refused_with_its_cause(change, cause, tmp_path):
    path = saved(tmp_path, MINE | change)
    assert re.fullmatch(
        f"warpside: .*set.json: .*{cause}.*\n", warpside("keygen", "--params-file", path, status=2).errors
    )


def test_a_plan_that_would_overflow_the_stack(tmp_path):
    strategy = MINE["primes"][:2]
    for i in range(2, 14, 2):
        strategy = [strategy, *MINE["primes"][i : i + 2]]
    path = saved(
        tmp_path, MINE | {"group_sizes": [1] * 14, "group_bounds": 1, "plan": {"rounds": [strategy]}}
    )
    assert "more than 10 points" in warpside("keygen", "--params-file", path, status=2).errors


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON, from line 1"),
        (b'{\n"name": "a",\n}', "not JSON, from line 3"),
        (b"warpside-key 1\nprivate 0123456789", "not JSON, from line 1"),
        (b"[3, 5, 7]", "one JSON object"),
        (b'{"twos": 2, "twos": 3}', '"twos" is given twice'),
        (b'{"twos": 1e999}', "out of range"),
        (json.dumps(MINE).encode("utf-16"), "UTF-16"),
        (b'{"primes": [' + b"{}," * 300_000 + b"{}]}", "more JSON objects"),
        (b" " * 2**20 + b"{}", "longer than"),
        (
            json.dumps(MINE).encode()[:-1]
            + b', "plan": {"rounds": ['
            + b"[" * 100_000
            + b"]" * 100_001
            + b"}}",
            "nested too deeply",
        ),
    ],
    ids=range(10),
)
def test_a_wrong_file_is_refused_without_being_quoted(data, cause, tmp_path):
    (tmp_path / "set.json").write_bytes(data)
    errors = warpside("params", "--params-file", tmp_path / "set.json", status=2).errors
    assert cause in errors and "0123456789" not in errors


def test_files_that_cannot_be_read_and_sets_that_are_not_named(tmp_path):
    assert "No such file" in warpside("params", "--params-file", tmp_path / "none", status=2).errors
    assert "Is a directory" in warpside("params", "--params-file", tmp_path, status=2).errors
    two = ["--params-file", saved(tmp_path, MINE), "--params-file", STORED]
    assert "--params is required" in warpside("keygen", *two, status=2).errors
    assert len(warpside("keygen", *two, "--params", "mine").lines) == 1


def test_python_loads_a_set_for_an_engine_that_is_already_there(tmp_path):
    description = MINE | {"name": "late", "primes": np.array(MINE["primes"]), "twos": np.int64(MINE["twos"])}
    with new_engine() as engine:
        with pytest.raises(CallError, match="unknown parameter set"):
            engine.generate("late", 1)
        info = load_set(description)
        assert info == load_set(saved(tmp_path, MINE | {"name": "late"})) == engine.parameter_set("late")
        assert engine.validate("late", engine.generate("late", 3).public) == [True] * 3
    with pytest.raises(CallError, match="taken by another set"):
        load_set(description | {"group_bounds": 1})


@pytest.fixture
def other_prime(tmp_path):
    twos = next(k for k in range(MINE["twos"] + 1, 400) if plain_csidh.is_prime(modulus(MINE | {"twos": k})))
    return saved(tmp_path, MINE | {"twos": twos}, "other.json")


def test_a_server_serves_the_set_and_holds_its_keys(tmp_path, other_prime):
    path, keys = saved(tmp_path, MINE), tmp_path / "keys"
    keys.mkdir()
    (held,) = warpside(
        "keygen", "--params-file", path, "--key-file", keys / "a.key", "--allow", "anonymous"
    ).lines
    digest = hashlib.sha256(modulus(MINE).to_bytes(8, "little")).hexdigest()
    assert f"set mine\nprime-sha256 {digest}\n" in (keys / "a.key").read_text()
    with serving("--keys", keys, sets="mine", env={"WARPSIDE_PARAMS_FILE": str(path)}) as server:
        remote = ["--params", "mine", "--server", server.address]
        private, public = warpside("keygen", *remote).lines[0].split()
        own = warpside("derive", "--params-file", path, stdin=f"{private} {held}").lines
        assert warpside("derive", *remote, "--key", "a", stdin=public).lines == own
        warpside("keygen", *remote, "--key-file", tmp_path / "b.key", "--allow", "anonymous")
        assert digest in (tmp_path / "b.key").read_text()
        assert (
            "is not the one that"
            in warpside("keygen", *remote, "--params-file", other_prime, status=2).errors
        )


def test_a_held_key_is_never_used_under_another_prime(tmp_path, other_prime):
    path, key = saved(tmp_path, MINE), tmp_path / "keys/a.key"
    key.parent.mkdir()
    warpside("keygen", "--params-file", path, "--key-file", key, "--allow", "anonymous")
    serve = [
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--metrics-listen",
        "",
        "--params",
        "mine",
        "--keys",
        key.parent,
    ]
    assert (
        "made for another prime"
        in warpside(*serve, "--params-file", other_prime, status=2, seconds=60).errors
    )
    write(key, re.sub("prime-sha256.*\n", "", key.read_text()))
    assert (
        "needs a `prime-sha256` line" in warpside(*serve, "--params-file", path, status=2, seconds=60).errors
    )


@pytest.mark.skipif(not (BUILD / "bin/kernel_costs").exists(), reason="this build has no planner")
def test_the_installed_planner_writes_a_plan_into_the_file(tmp_path):
    subprocess.run(
        ["cmake", "--install", BUILD, "--prefix", tmp_path / "usr"], check=True, capture_output=True
    )
    plan = [sys.executable, "-I", tmp_path / "usr/bin/warpside-plan", "--tries", 3]
    path = saved(tmp_path, MINE)
    (pair,) = warpside("keygen", "--params-file", path).lines
    run(*plan, path, cwd=tmp_path)
    planned = json.loads(path.read_text())
    assert planned.pop("plan")["rounds"] and planned == MINE
    assert warpside("pubkey", "--params-file", path, stdin=pair.split()[0]).lines == pair.split()[1:]

    path = saved(tmp_path, {"name": "chosen", "field": "p512", "group_sizes": [37, 37], "log2_keys": 20})
    assert "let warpside-plan choose" in warpside("keygen", "--params-file", path, status=2).errors
    run(*plan, path, cwd=tmp_path)
    assert json.loads(warpside("params", "--params-file", path, "--json").lines[0])[-1]["log2_keys"] >= 20
